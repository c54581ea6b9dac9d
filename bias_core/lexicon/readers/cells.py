"""Turning what people type, paste or upload (txt, CSV, xlsx) into rows of cells."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable
from pathlib import Path

from bias_core.base.errors import InputError
from bias_core.base.reading import decode, read_file
from bias_core.base.text import file_size

MAX_LIST_WORDS = 5000
MAX_LIST_BYTES = 5_000_000
_MAX_UNPACKED_BYTES = 50_000_000
_MAX_WORKBOOK_CELLS = 5_000_000
_QUOTES = "\"'„“”‚‘’«»"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\u2060"))
_FIXED_SPACES = dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f"), " ")
_LIGATURES = {ord(sign): unicodedata.normalize("NFKC", sign) for sign in "ﬀﬁﬂﬃﬄ"}
_PLAIN = _INVISIBLE | _FIXED_SPACES | _LIGATURES
# How R, pandas and Excel write an empty cell. “Na” and “nan” are words.
_NO_VALUE = re.compile("NA|NaN|<NA>|#N/A|#NV")
_QUOTED_OR_NO_VALUE = re.compile(
    rf'("[^"]*")|(?:^|(?<=[\t;,|])) *(?:{_NO_VALUE.pattern}) *(?=[\t;,|]|$)'
)
_BULLET = re.compile(r"(?m)^[ \t]*(?:[-–•*]|\d{1,4}[.)]) +(?=\S)")
_PHRASE_OR_WORD = re.compile(r'["„“][^"„“”]+["“”](?!\S)|\S+')
Rows = list[tuple[int, list[str]]]
"""Each row that holds something, with its line number. Empty cells keep their place."""


class Spaced(list[str]):
    """A row split at white space, where an empty cell leaves no trace."""


class RunningText(list[str]):
    """A row written as running text, with a space after each comma, and not saved from a table."""


def clean(word: str) -> str:
    """Strip white space, invisible marks and enclosing quotes."""
    word = unicodedata.normalize("NFC", word.translate(_PLAIN)).strip()
    quoted = len(word) > 2 and word[0] in _QUOTES and word[-1] in _QUOTES
    return word[1:-1].strip() if quoted else word


def check_length(words: list[str] | tuple[object, ...], most: int = MAX_LIST_WORDS) -> None:
    """Refuse a list beyond the limit."""
    if len(words) > most:
        raise InputError(
            "A list has {count:,} entries and the limit is {most:,}: shorten it.",
            count=len(words),
            most=most,
        )


def split_words(text: str) -> tuple[str, ...]:
    """Split typed text at white space, commas and semicolons; each word is kept once."""
    words = list(dict.fromkeys(filter(None, map(clean, re.split(r"[\s,;]+", text)))))
    check_length(words)
    return tuple(words)


def check_size(size: int) -> None:
    """Refuse a file too large to be a word list."""
    if size > MAX_LIST_BYTES:
        raise InputError(
            "The file is larger than the {size} that word lists may have: check that it is "
            "the right file.",
            size=file_size(MAX_LIST_BYTES),
        )


def read_list_file(path: Path) -> bytes:
    """Return a list file's bytes, reading no further than the limit."""
    return read_file(path, MAX_LIST_BYTES)


def plain_text(text: str) -> str:
    """Drop invisible marks, and make no-break spaces and line ends ordinary ones."""
    return "\n".join(text.translate(_PLAIN).splitlines())


def is_workbook(data: bytes) -> bool:
    """Whether the bytes are a zip archive, as an xlsx file is."""
    return data.startswith(b"PK\x03\x04")


def as_text(data: bytes) -> str:
    """Decode a list file that is not a workbook."""
    check_size(len(data))
    text = decode(data)
    if "\0" in text:
        raise InputError("The file is not a word list: save it as text, CSV, xlsx or JSON.")
    return text


def entries(cells: Iterable[str]) -> list[str]:
    """Split cells that hold several entries. A phrase stays whole."""
    parts = (clean(part) for cell in cells for part in re.split(r"[,;\t\n]", cell))
    return [part for part in parts if part]


def whole_phrases(lines: list[list[str]]) -> list[list[str]]:
    """Rejoin lines split at white space, if they are short enough to hold one entry each."""
    if sum(map(len, lines)) >= 2 * len(lines):
        return lines
    return [[" ".join(line)] if isinstance(line, Spaced) else line for line in lines]


def column_cells(rows: Rows, column: int) -> list[str]:
    """Return the filled cells of a column."""
    return [row[column] for _, row in rows if column < len(row) and row[column]]


def holds_numbers(rows: Rows, column: int) -> bool:
    """Whether a column has numbers and nothing else."""
    cells = column_cells(rows, column)
    return bool(cells) and all(cell.lstrip("-")[:1].isdigit() for cell in cells)


def has_row_numbers(rows: Rows) -> bool:
    """Whether a table opens with the unnamed column of numbers that R and pandas write."""
    return bool(rows) and not rows[0][1][0] and holds_numbers(rows[1:], 0)


def split_label(row: list[str], pattern: re.Pattern[str]) -> tuple[str, list[str]] | None:
    """Split a row whose start matches the pattern's two groups: a label, and what follows it."""
    filled = [cell for cell in row if cell]
    if isinstance(row, Spaced):
        match = pattern.fullmatch(" ".join(f'"{c}"' if _needs_quotes(c) else c for c in filled))
        return (match[1], _spaced(match[2])) if match else None
    match = pattern.fullmatch(filled[0])
    return (match[1], [_cell(match[2]), *filled[1:]]) if match else None


def _needs_quotes(cell: str) -> bool:
    return " " in cell or bool(_NO_VALUE.fullmatch(cell))


def _cell(written: str) -> str:
    """Clean a cell that still has its quotes, which tell the word "NA" from an empty cell."""
    return "" if _NO_VALUE.fullmatch(written.strip()) else clean(written)


def _spaced(line: str) -> Spaced:
    return Spaced(map(_cell, _PHRASE_OR_WORD.findall(line)))


def _separated(line: str, number: int, separator: str) -> list[str]:
    if line.count('"') % 2 and re.search(rf'(^|[{separator}]) *"', line):
        raise InputError(
            "A quotation mark in line {number} is never closed: remove it.", number=number
        )
    if len(line) > csv.field_size_limit():
        raise InputError(
            "Line {number} is far too long: check that it is the right file.", number=number
        )
    typed = separator in ",;" and not re.search(rf"{separator}\S", line)
    line = _QUOTED_OR_NO_VALUE.sub(lambda match: match[1] or "", line)
    cells = map(clean, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
    return RunningText(cells) if typed else list(cells)


def without_bullets(text: str) -> str:
    """Drop the bullets or numbers of a list. Among other lines, “2. Weltkrieg” is an entry."""
    unmarked, bullets = _BULLET.subn("", text)
    return (
        unmarked if bullets >= sum(bool(line.strip()) for line in text.splitlines()) / 2 else text
    )


def text_rows(text: str) -> Rows:
    """Split text at its most widely used separator, or else at white space."""
    lines = without_bullets(text).splitlines()
    usage = {sign: sum(sign in line for line in lines) for sign in "\t;,|"}
    separator = max(usage, key=usage.__getitem__)
    rows = (
        (number, _separated(line, number, separator) if usage[separator] else _spaced(line))
        for number, line in enumerate(lines, 1)
    )
    return [(number, row) for number, row in rows if any(row)]


def workbook_sheets(data: bytes) -> list[Rows]:
    """Return the rows of each sheet that holds something."""
    import openpyxl

    check_size(len(data))
    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > _MAX_UNPACKED_BYTES
        ):
            raise InputError(
                "The workbook unpacks to over {size}: keep only the lists.",
                size=file_size(_MAX_UNPACKED_BYTES),
            )
        sheets: list[Rows] = []
        cells_seen = 0
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            sheet.reset_dimensions()  # Some programs write wrong ones.
            sheets.append([])
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                cells_seen += len(values) or 1
                if cells_seen > _MAX_WORKBOOK_CELLS:
                    raise InputError(
                        "The workbook spans over {max_workbook_cells:,} cells, empty ones "
                        "included: copy the lists to the top left of a new one.",
                        max_workbook_cells=_MAX_WORKBOOK_CELLS,
                    )
                if any(row := ["" if value is None else _cell(str(value)) for value in values]):
                    sheets[-1].append((number, row))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise.
        raise InputError(
            "The file is not a readable xlsx workbook: save it again as xlsx or CSV."
        ) from error
    return [rows for rows in sheets if rows] or [[]]
