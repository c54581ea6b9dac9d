"""Reading word2vec text, GloVe, CSV and TSV, in chunks that pyarrow parses on all cores."""

import codecs
import io
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bias_core.errors import InputError
from bias_core.store.stream import MAX_LINE_BYTES, Blocks, Reading, decode_words
from bias_core.store.text_layout import BLANKS, Layout, find_layout, is_number, split_line
from bias_core.text import counted, decode

_CHUNK_BYTES = 4_000_000
_Parsed = tuple[list[bytes], np.ndarray]


class _BadLine(InputError):
    """A fault at a line counted from the start of its chunk."""

    def __init__(self, line: int, fault: str) -> None:
        super().__init__(fault)
        self.line = line


class _LineFeeds(io.RawIOBase):
    """A file whose lines end in a bare carriage return, as Excel for Mac can save them."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer)).replace(b"\r", b"\n")
        buffer[: len(data)] = data
        return len(data)


def read_text(file: IO[bytes], head: bytes, reading: Reading) -> Blocks:
    """Yield the rows of a text file that starts with `head`."""
    if b"\r" in head and b"\n" not in head:
        file, head = io.BufferedReader(_LineFeeds(file)), head.replace(b"\r", b"\n")
    if b"\n" not in head[:MAX_LINE_BYTES] and len(head) > MAX_LINE_BYTES:
        raise _too_long()
    layout = find_layout(head.rpartition(b"\n")[0] if len(head) > MAX_LINE_BYTES else head)
    spreadsheet = layout.quoted
    plain_name = "GloVe text" if layout.promised is None else "word2vec text"
    reading.format = "CSV or TSV" if spreadsheet or layout.separator == "\t" else plain_name
    reading.promised = layout.promised
    if layout.titles:
        reading.notices.append(f"Skipped {counted(layout.titles, 'line')} above the vectors.")
    if head.startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    for _ in range(layout.skipped):
        file.readline()
    lines_before = layout.skipped
    for parsing in _parse_ahead(file, layout):
        try:
            (words, matrix), lines = parsing.result()
        except _BadLine as fault:
            raise InputError(f"line {lines_before + fault.line:,} {fault}") from None
        lines_before += lines
        # Spreadsheets save in the system's code page; the other formats are UTF-8 by definition.
        if spreadsheet and words:
            yield [word.strip(" ") for word in decode(b"\n".join(words)).split("\n")], matrix
        else:
            yield decode_words(words), matrix


def _too_long() -> InputError:
    return InputError(
        f"a line is longer than {MAX_LINE_BYTES:,} bytes: a vector file has one word on each line"
    )


def _parse_ahead(file: IO[bytes], layout: Layout) -> Iterator[Future[tuple[_Parsed, int]]]:
    workers = min(pa.cpu_count(), 6)
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[tuple[_Parsed, int]]] = deque()
        while chunk := file.read(_CHUNK_BYTES):
            tail = file.readline(MAX_LINE_BYTES)
            if len(tail) == MAX_LINE_BYTES:
                raise _too_long()
            pending.append(pool.submit(_parse_chunk, chunk + tail, layout))
            if len(pending) > workers:
                yield pending.popleft()
        yield from pending


def _parse_chunk(chunk: bytes, layout: Layout) -> tuple[_Parsed, int]:
    """Return a chunk's rows and its number of lines."""
    try:
        words, matrix = _parse(chunk, layout)
        if not layout.quoted or not any(b"\n" in word for word in words):
            return (words, matrix), len(words)
    except pa.ArrowInvalid:
        pass
    return _parse_irregular(chunk, layout), chunk.count(b"\n")


def _parse(chunk: bytes, layout: Layout) -> _Parsed:
    """Parse rows that all have the same columns, or raise ArrowInvalid."""
    first_line = chunk[: chunk.find(b"\n") + 1].rstrip(b"\r\n")
    trailing = first_line.endswith(layout.separator.encode())
    names = [str(column) for column in range(layout.width + trailing)]
    numbers = names[layout.first_number : layout.first_number + layout.dimensions]
    types = dict.fromkeys(names, pa.binary()) | dict.fromkeys(numbers, pa.float32())
    # Without quoting, a blank is a doubled separator and the row is one number short.
    blanks = list(BLANKS) if layout.quoted else ["NA"]
    table = csv.read_csv(
        pa.BufferReader(chunk),
        csv.ReadOptions(column_names=names, block_size=len(chunk) + 1, use_threads=False),
        csv.ParseOptions(
            delimiter=layout.separator,
            quote_char='"' if layout.quoted else False,
            ignore_empty_lines=False,
        ),
        csv.ConvertOptions(column_types=types, null_values=blanks, decimal_point=layout.decimal),
    ).combine_chunks()
    words = table[layout.word_column].to_pylist()
    if b"" in words or (trailing and any(table[-1].to_pylist())):
        raise pa.ArrowInvalid("an empty row, or one with a surplus field")
    matrix = table.select(numbers).to_batches()[0].to_tensor(null_to_nan=True).to_numpy()
    return words, matrix


def _parse_irregular(chunk: bytes, layout: Layout) -> _Parsed:
    """Take the words off line by line, for a chunk with blank lines, spaced words or a fault."""
    words, rows, line_numbers = [], [], []
    # Latin-1 maps bytes to characters one to one, so the words' bytes survive untouched.
    for number, line in enumerate(chunk.decode("latin-1").split("\n"), 1):
        if len(line) > MAX_LINE_BYTES:
            raise _too_long()
        if fields := split_line(line, layout.separator, layout.quoted):
            word, values = _word_and_numbers(fields, layout, number)
            words.append(word.encode("latin-1"))
            rows.append(values)
            line_numbers.append(number)
    if not rows:
        return [], np.empty((0, layout.dimensions), np.float32)
    tidy = "".join("w\t" + "\t".join(value or "NA" for value in row) + "\n" for row in rows)
    simple = replace(layout, separator="\t", quoted=False, word_column=0, first_number=1)
    try:
        return words, _parse(
            tidy.replace(layout.decimal, ".").encode(), replace(simple, decimal=".")
        )[1]
    except pa.ArrowInvalid:
        for number, row in zip(line_numbers, rows, strict=True):
            for value in row:
                if value not in BLANKS and not _reads_as_number(value, layout.decimal):
                    shown = decode_words([value[:20].encode("latin-1")])[0]
                    fault = f"has “{shown}” where a number should be: correct or delete it"
                    raise _BadLine(number, fault) from None
        raise _BadLine(
            line_numbers[0], "or a later one is garbled: export the file again"
        ) from None


def _reads_as_number(value: str, decimal: str) -> bool:
    return is_number(value) and (decimal == "," or "," not in value)


def _word_and_numbers(fields: list[str], layout: Layout, number: int) -> tuple[str, list[str]]:
    surplus = len(fields) - layout.width
    spaced = layout.separator == " " and not layout.quoted
    if surplus > 0 and spaced and not is_number(fields[surplus]):
        return " ".join(fields[: surplus + 1]), fields[surplus + 1 :]
    if surplus < 0 and layout.quoted and len(fields) == layout.word_column + 1:
        return fields[-1], [""] * layout.dimensions  # A spreadsheet row whose cells are all blank.
    if surplus:
        found = counted(max(0, layout.dimensions + surplus), "number")
        raise _BadLine(number, f"has {found}, {layout.dimensions} expected: correct or delete it")
    first = layout.first_number
    return fields[layout.word_column], fields[first : first + layout.dimensions]
