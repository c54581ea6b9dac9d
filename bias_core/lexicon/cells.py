"""Turning what people type, paste or upload (txt, CSV, xlsx) into rows of cells."""

import csv
import io
import re
import unicodedata
import zipfile
from itertools import islice
from pathlib import Path

from bias_core.errors import InputError
from bias_core.text import decode, file_size

MAX_LIST_WORDS = 5000
MAX_LIST_BYTES = 5_000_000
_MAX_UNPACKED_BYTES = 50_000_000
_MAX_SHEET_ROWS, _MAX_SHEET_COLUMNS = 50_000, 200
_QUOTES = "\"'„“”‚‘’«»"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\u2060"))
Rows = list[tuple[int, list[str]]]
"""Each row that holds something, with its line number. Empty cells keep their place."""


class Spaced(list[str]):
    """A row split at white space, where an empty cell leaves no trace."""


def clean(word: str) -> str:
    """Strip white space, invisible marks and enclosing quotes."""
    word = unicodedata.normalize("NFC", word.translate(_INVISIBLE)).strip()
    quoted = len(word) > 2 and word[0] in _QUOTES and word[-1] in _QUOTES
    return word[1:-1].strip() if quoted else word


def check_length(words: list[str] | tuple[object, ...], most: int = MAX_LIST_WORDS) -> None:
    """Refuse a list beyond the limit."""
    if len(words) > most:
        raise InputError(
            f"A list has {len(words):,} entries and the limit is {most:,}: shorten it."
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
            f"The file is larger than the {file_size(MAX_LIST_BYTES)} that word lists may have: "
            "check that it is the right file."
        )


def read_list_file(path: Path) -> bytes:
    """Return a list file's bytes, reading no further than the limit."""
    if not path.exists() or path.is_dir():
        raise InputError(f"There is no file {path}: check its name.")
    with path.open("rb") as file:
        data = file.read(MAX_LIST_BYTES + 1)
    check_size(len(data))
    return data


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


def _filled(rows: list[list[str]]) -> Rows:
    cleaned = ((number, type(row)(map(clean, row))) for number, row in enumerate(rows, 1))
    return [(number, row) for number, row in cleaned if any(row)]


def text_rows(text: str) -> Rows:
    """Split text at its most widely used separator, or else at white space."""
    lines = text.splitlines()
    usage = {sign: sum(sign in line for line in lines) for sign in "\t;,|"}
    separator = max(usage, key=usage.__getitem__)
    if not usage[separator]:
        return _filled([Spaced(line.split()) for line in lines])
    rows = []
    for number, line in enumerate(lines, 1):
        if line.count('"') % 2 and re.search(rf'(^|[{separator}]) *"', line):
            raise InputError(f"A quotation mark in line {number} is never closed: remove it.")
        if len(line) > csv.field_size_limit():
            raise InputError(f"Line {number} is far too long: check that it is the right file.")
        rows.append(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
    return _filled(rows)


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
                f"The workbook unpacks to over {file_size(_MAX_UNPACKED_BYTES)}: keep only the "
                "lists."
            )
        sheets = []
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            sheet.reset_dimensions()  # Some programs write wrong ones.
            rows = islice(sheet.iter_rows(values_only=True), _MAX_SHEET_ROWS)
            cells = [
                ["" if c is None else str(c) for c in row[:_MAX_SHEET_COLUMNS]] for row in rows
            ]
            sheets.append(_filled(cells))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise.
        raise InputError(
            "The file is not a readable xlsx workbook: save it again as xlsx or CSV."
        ) from error
    return [rows for rows in sheets if rows] or [[]]
