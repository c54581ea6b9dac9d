"""Reading word2vec text, GloVe, CSV and TSV, in chunks that pyarrow parses on all cores."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, counted
from bias_core.base.reading import decode
from bias_core.embeddings.formats.columns import (
    doubting_dimensions,
    only_dimensions,
    unread_notices,
)
from bias_core.embeddings.formats.stream import (
    MAX_LINE_BYTES,
    Blocks,
    ReadState,
    decode_words,
    worked_ahead,
)
from bias_core.embeddings.formats.text_fields import (
    BLANKS,
    STATE_COMMAND,
    STATE_IT,
    is_number,
    split_line,
)
from bias_core.embeddings.formats.text_layout import Layout, find_layout

_CHUNK_BYTES = 4_000_000
_CURE = Message("correct or delete that line, or {state_it}", state_it=STATE_IT)
_Parsed = tuple[list[bytes], np.ndarray]


class _BadLine(InputError):
    """A fault at a line counted from the start of its chunk."""

    def __init__(self, line: int, fault: str) -> None:
        super().__init__(fault, command=STATE_COMMAND)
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


def read_text(file: IO[bytes], head: bytes, state: ReadState) -> Blocks:
    """Yield the rows of a text file that starts with `head`."""
    if b"\r" in head and b"\n" not in head:
        file, head = io.BufferedReader(_LineFeeds(file)), head.replace(b"\r", b"\n")
    if b"\n" not in head[:MAX_LINE_BYTES] and len(head) > MAX_LINE_BYTES:
        raise _too_long()
    whole_lines = head.rpartition(b"\n")[0] if len(head) > MAX_LINE_BYTES else head
    layout = find_layout(whole_lines, state.stated)
    plain_name = Message("GloVe text") if layout.promised is None else Message("word2vec text")
    state.format = (
        Message("CSV or TSV") if layout.quoted or layout.separator == "\t" else plain_name
    )
    state.promised = layout.promised
    if layout.titles:
        state.notices.append(
            Message(
                "Skipped {count} above the vectors.",
                count=counted(layout.titles, "{count:,} line", "{count:,} lines"),
            )
        )
    if head.startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    for _ in range(layout.skipped):
        file.readline()
    unread = sorted(set(range(layout.width)) - {layout.word_column, *layout.numbers})
    state.notices += unread_notices(layout.names, layout.word_column, unread)
    rows = _rows(file, layout, state)
    if layout.promised is None:
        return only_dimensions(rows, state.notices, layout.names, layout.numbers)
    return doubting_dimensions(rows, state.notices)


def _rows(file: IO[bytes], layout: Layout, state: ReadState) -> Blocks:
    lines_before = layout.skipped
    jobs = (partial(_parse_chunk, chunk, layout) for chunk in _chunks(file))
    for parsing in worked_ahead(jobs, min(pa.cpu_count(), 6)):
        try:
            (words, matrix), lines = parsing.result()
        except _BadLine as fault:
            raise fault.within("line {line:,} {fault}", line=lines_before + fault.line) from None
        lines_before += lines
        # Spreadsheets save in the system's code page; the other formats are UTF-8 by definition.
        if not layout.quoted:
            yield _utf8_words(words, state), matrix
        elif _mostly_utf8(words):
            yield [word.strip(" ") for word in decode_words(words, state)], matrix
        else:
            yield [word.strip(" ") for word in decode(b"\n".join(words)).split("\n")], matrix


def _mostly_utf8(words: list[bytes]) -> bool:
    """One word that is cut mid-letter must not decide how all others are read."""
    special = [word for word in words if not word.isascii()]
    return 2 * sum(word.decode("utf-8", "ignore").encode() != word for word in special) <= len(
        special
    )


def _utf8_words(words: list[bytes], state: ReadState) -> list[str]:
    """Decode the words. A few broken ones are cut or stray; many mean another encoding."""
    broken_before = len(state.broken)
    texts = decode_words(words, state)
    broken = [word for word in state.broken[broken_before:] if "\ufffd" in word[:-1]]
    if len(broken) > len(words) / 100 and 2 * len(broken) > sum(not w.isascii() for w in words):
        raise InputError(
            "it is not UTF-8, as “{broken}” shows: save it as UTF-8", broken=broken[0][:60]
        )
    return texts


def _too_long() -> InputError:
    return InputError(
        "a line is longer than {max_line_bytes:,} bytes: a vector file has one word on each line",
        max_line_bytes=MAX_LINE_BYTES,
    )


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK_BYTES):
        tail = file.readline(MAX_LINE_BYTES)
        if len(tail) == MAX_LINE_BYTES:
            raise _too_long()
        yield chunk + tail


def _parse_chunk(chunk: bytes, layout: Layout) -> tuple[_Parsed, int]:
    """Return a chunk's rows and its number of lines."""
    try:
        words, matrix = _parse(chunk, layout)
        stray = b"\n" if layout.quoted else b"\t"
        if stray not in b"".join(words):
            return (words, matrix), len(words)
    except pa.ArrowInvalid:
        pass
    return _parse_irregular(chunk, layout), chunk.count(b"\n")


def _parse(chunk: bytes, layout: Layout) -> _Parsed:
    """Parse rows that all have the same columns, or raise ArrowInvalid."""
    first_line = chunk[: chunk.find(b"\n") + 1].rstrip(b"\r\n")
    trailing = first_line.endswith(layout.separator.encode())
    names = [str(column) for column in range(layout.width + trailing)]
    numbers = [names[column] for column in layout.numbers]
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
        return [], np.empty((0, len(layout.numbers)), np.float32)
    tidy = "".join("w\t" + "\t".join(value or "NA" for value in row) + "\n" for row in rows)
    width = len(layout.numbers) + 1
    simple = Layout("\t", False, ".", width, 0, tuple(range(1, width)))
    try:
        return words, _parse(tidy.replace(layout.decimal, ".").encode(), simple)[1]
    except pa.ArrowInvalid:
        for number, row in zip(line_numbers, rows, strict=True):
            for value in row:
                if value not in BLANKS and not _reads_as_number(value, layout.decimal):
                    shown = value[:20].encode("latin-1").decode("utf-8", "replace")
                    fault = Message(
                        "has “{shown}” where a number should be: {cure}", shown=shown, cure=_CURE
                    )
                    raise _BadLine(number, fault) from None
        raise _BadLine(
            line_numbers[0], Message("or a later one is garbled: export the file again")
        ) from None


def _reads_as_number(value: str, decimal: str) -> bool:
    return is_number(value) and (decimal == "," or "," not in value)


def _word_and_numbers(fields: list[str], layout: Layout, number: int) -> tuple[str, list[str]]:
    word, dimensions = layout.word_column, len(layout.numbers)
    surplus = len(fields) - layout.width
    spaced_word = surplus > 0 and layout.spaced and word + 1 == layout.numbers[0]
    if spaced_word and not is_number(fields[word + surplus]):
        end = word + surplus + 1
        fields = [*fields[:word], " ".join(fields[word:end]), *fields[end:]]
    elif surplus < 0 and layout.quoted and len(fields) == word + 1 <= layout.numbers[0]:
        return fields[-1], [""] * dimensions  # A spreadsheet row whose cells are all blank.
    elif surplus > 0 or len(fields) <= max(word, layout.numbers[-1]) or (surplus and layout.spaced):
        found = counted(max(0, dimensions + surplus), "{count:,} number", "{count:,} numbers")
        raise _BadLine(
            number,
            Message(
                "has {found}, {dimensions} expected: {cure}",
                found=found,
                dimensions=dimensions,
                cure=_CURE,
            ),
        )
    return fields[word], [fields[column] for column in layout.numbers]
