"""Working out how a text file of vectors is laid out, from its first lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from bias_core.errors import InputError
from bias_core.store.stream import check_shape

_NUMBER = re.compile(r"\s*[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf(inity)?)\s*", re.I)
_COUNTS = re.compile(r"\s*(\d{1,20})[ \t]+(\d{1,20})\s*")
_SAMPLE_LINES = 60
_WORD_COLUMN_NAMES = {"", "word", "words", "wort", "token", "term", "index", "key", "unnamed: 0"}
BLANKS = ("", "NA")


@dataclass(frozen=True)
class Layout:
    """How the rows of a text file read.

    Attributes:
        skipped: Lines above the first row.
        titles: Those of them that are neither blank nor a header.
        word_column: Counted from 0; a column before it holds row numbers.
        first_number: The column where the vector starts.
    """

    separator: str
    quoted: bool
    decimal: str
    skipped: int
    titles: int
    promised: int | None
    word_column: int
    first_number: int
    dimensions: int

    @property
    def width(self) -> int:
        """The number of columns in use."""
        return max(self.word_column + 1, self.first_number + self.dimensions)


def is_number(field: str) -> bool:
    """Whether a field reads as a number, with a decimal point or comma."""
    return _NUMBER.fullmatch(field) is not None


def split_line(line: str, separator: str, quoted: bool) -> list[str]:
    """Return a line's fields, without empty ones at its end."""
    line = line.rstrip("\r\n")
    if quoted:
        try:
            fields = next(csv.reader([line], delimiter=separator), [])
        except csv.Error:
            fields = [line]
    elif separator == " ":
        fields = re.split(r"[ \t]+", line)
    else:
        fields = line.split(separator)
    while fields and not fields[-1].strip(" \t"):
        fields.pop()
    return fields


def _numbers(fields: list[str]) -> int:
    return sum(map(is_number, fields))


def _separator(lines: list[str]) -> str:
    """Return the sign that makes the largest share of the fields read as numbers."""

    def share(separator: str) -> float:
        fields = [
            field for line in lines for field in split_line(line, separator, separator in ",;")
        ]
        return _numbers(fields) / max(1, len(fields))

    return max("\t; ,", key=share)


def _is_title(fields: list[str]) -> bool:
    """A title may hold a year, but a first row with too few numbers must not pass for one."""
    short_row = len(fields) == 2 and is_number(fields[1]) and not fields[1].strip().isdigit()
    return _numbers(fields) <= max(1, len(fields) // 3) and not short_row


def _names_columns(fields: list[str], dimensions: int) -> bool:
    """Whether a line is a header: names such as V1, or 0, 1, 2 as pandas writes."""
    runs = ([str(n) for n in range(start, start + dimensions)] for start in (0, 1))
    counting = any(run in (fields[-dimensions:], fields[:dimensions]) for run in runs)
    # A short vector can really be 1, 2, 3, so then the word's column must be named too.
    named = all(is_number(field) or field.lower() in _WORD_COLUMN_NAMES for field in fields)
    counting = counting and (named or dimensions > 8)
    return len(fields) >= dimensions and (counting or _numbers(fields) == 0)


def _check_column_names(names: list[str]) -> None:
    """Refuse a column such as “count” among numbered ones, which would swamp every cosine."""
    odd = [name for name in names if not any(map(str.isdigit, name))]
    if odd and len(odd) < len(names) / 2:
        raise InputError(f"its column “{odd[0]}” does not look like a dimension: delete it")


def find_layout(head: bytes) -> Layout:
    """Tell the separator, header and columns from the complete lines in `head`."""
    lines = head.decode("utf-8-sig", "replace").split("\n")[:_SAMPLE_LINES]
    separator = _separator(lines[-20:] if len(lines) > 20 else lines)
    filled = [line for line in lines if line.strip()]
    r_style = sum(bool(re.match(r'".*"[ \t]', line)) for line in filled) > len(filled) / 2
    quoted = separator in ",;" or r_style
    rows = [split_line(line, separator, quoted) for line in lines]
    counts = next((i for i, line in enumerate(lines[:10]) if _COUNTS.fullmatch(line)), None)
    data = [row for i, row in enumerate(rows) if i != counts and _numbers(row) >= 2]
    promised = stated = None
    if counts is not None:
        promised, stated = map(int, lines[counts].split())
        check_shape(promised, stated)
    if not data:
        raise InputError(
            "no line holds a word followed by numbers, so it is not a vector file: "
            "choose a word2vec, GloVe, fastText or CSV file"
        )
    width = Counter(map(len, data)).most_common(1)[0][0]
    full_rows = [row for row in data if len(row) == width]
    word_column, first_number, dimensions = (
        (0, 1, width - 1)
        if stated == width - 1
        else _columns(full_rows, spaced=separator == " " and not quoted)
    )
    if stated is not None and stated != dimensions:
        if not any(len(row) == stated + 1 for row in data):
            raise InputError(
                f"its header promises {stated} numbers a word, but its rows have {dimensions}: "
                "correct the header or delete it"
            )
        dimensions = stated
    check_shape(0, dimensions)
    if counts is not None:
        skipped, named = counts + 1, False
    else:
        skipped = next((i for i, row in enumerate(rows) if not _is_title(row)), 0)
        if _names_columns(rows[skipped], dimensions) and len(data) > 1:
            skipped += 1
        above = [row for row in rows[:skipped] if row]
        named = bool(above) and _names_columns(above[-1], dimensions)
        if named:
            _check_column_names(above[-1][first_number - width :][:dimensions])
        # pandas quotes awkward words in tab-separated files; word2vec and GloVe never do.
        quoted = quoted or (named and separator == "\t")
    titles = sum(map(bool, rows[:skipped])) - (named or counts is not None)
    comma = any("," in field and is_number(field) for row in data for field in row[2:-1] + row[-1:])
    layout = (promised, word_column, first_number, dimensions)
    return Layout(separator, quoted, "," if comma else ".", skipped, titles, *layout)


def _columns(rows: list[list[str]], *, spaced: bool) -> tuple[int, int, int]:
    """Return the word's column, the first number's column and the dimensions."""
    width = len(rows[0])

    def textual(column: int) -> bool:
        fields = [row[column] for row in rows]
        return sum(not is_number(f) and f not in BLANKS for f in fields) * 2 >= len(fields)

    if textual(0) or (spaced and not all(is_number(row[0]) and "." in row[0] for row in rows)):
        return 0, 1, width - 1
    if textual(1):
        return 1, 2, width - 2
    if textual(width - 1):
        first = int(all(row[0].isdigit() or not row[0] for row in rows))
        return width - 1, first, width - 1 - first
    if all(row[0].isdigit() or not row[0] for row in rows):
        return 0, 1, width - 1
    raise InputError("its rows hold numbers but no words: put each word in the first column")
