"""Reading a corpus as a stream of documents: from text files, a folder, or a table."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile

from bias_core.base.errors import InputError
from bias_core.base.reading import HEADER_WITHIN_ROWS, encoding_of
from bias_core.base.text import quoted
from bias_core.base.waiting import Progress
from bias_core.embeddings.formats.archive import open_content

BY_FOLDER = "folder"
_TABLES, _PACKED = (".csv", ".tsv"), (".gz", ".bz2", ".zip")
_LONGEST_LINE, _LONGEST_CELL = 100_000, 50_000_000
_FILES_AS_DOCUMENTS = 20


class Document(NamedTuple):
    """What is resampled as a whole, and the part of the corpus that it belongs to."""

    lines: Iterable[str]
    part: str


@dataclass(frozen=True)
class Columns:
    """The heads of a table's text column, and of the one that splits the corpus, if any."""

    text: str = "text"
    by: str = ""

    def places(self, header: Sequence[str]) -> list[int]:
        """Return where they stand in a row; nothing if it is not the header."""
        heads = [cell.strip().lower() for cell in header]
        wanted = [name.strip().lower() for name in (self.text, self.by) if name]
        return [heads.index(name) for name in wanted] if {*wanted} <= {*heads} else []


def corpus_files(sources: Sequence[Path]) -> list[Path]:
    """Return the files that some paths name. Of a folder, only visible texts and tables count."""
    files: list[Path] = []
    for source in sources:
        if not source.exists():
            raise InputError("There is no file {path}: check its name.", path=source)
        inside = (
            path
            for path in sorted(source.rglob("*"))
            if _kind(path) in (".txt", ".xlsx", *_TABLES)
            and not any(part.startswith(".") for part in path.relative_to(source).parts)
        )
        files += filter(Path.is_file, inside) if source.is_dir() else [source]
    if not files:
        raise InputError("The folder has no .txt, .csv, .tsv or .xlsx file.")
    return files


def _kind(path: Path) -> str:
    return Path(path.stem if path.suffix.lower() in _PACKED else path.name).suffix.lower()


def _lines(path: Path, longest: int, progress: Progress) -> Iterator[str]:
    with open_content(path, None, progress) as file:
        head = file.peek()
        text: IO[str] = io.TextIOWrapper(file, encoding_of(head.rpartition(b"\n")[0] or head))
        try:
            for line in iter(partial(text.readline, longest), ""):
                if "\0" in line:
                    raise UnicodeError
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError("{name} is not text: save it as UTF-8.", name=path.name) from error


def _workbook_rows(path: Path) -> Iterator[list[str]]:
    import openpyxl

    with path.open("rb") as file:
        sheet = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[0]
        sheet.reset_dimensions()
        for row in sheet.iter_rows(values_only=True):
            yield ["" if cell is None else str(cell) for cell in row]


def _csv_rows(path: Path, columns: Columns, progress: Progress) -> Iterator[list[str]]:
    """Split at the separator that gives the header."""
    csv.field_size_limit(_LONGEST_CELL)
    lines = _lines(path, _LONGEST_CELL, progress)
    start = list(islice(lines, HEADER_WITHIN_ROWS))
    heads = ((next(csv.reader([line], delimiter=s), []), s) for line in start for s in "\t;,")
    sign = next((sign for cells, sign in heads if columns.places(cells)), ",")
    # In a file with tabs, a quotation mark that is not the header's belongs to the text.
    plain = sign == "\t" and not any('"' in line for line in start[:1])
    quoting: Any = csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
    return csv.reader(chain(start, lines), delimiter=sign, quoting=quoting, strict=True)


def _table(path: Path, columns: Columns, progress: Progress) -> Iterator[Document]:
    try:
        rows = (
            _workbook_rows(path) if _kind(path) == ".xlsx" else _csv_rows(path, columns, progress)
        )
        header = next(filter(columns.places, islice(rows, HEADER_WITHIN_ROWS)), None)
        if header is None:
            raise InputError(
                "{name} has no header with {heads}: name the columns that it has.",
                name=path.name,
                heads=quoted([name for name in (columns.text, columns.by) if name]),
            )
        places = columns.places(header)
        for row in filter(lambda row: row != header, rows):
            if any(row[len(header) :]):
                raise csv.Error
            text, *part = ((row + [""] * len(header))[place] for place in places)
            yield Document(text.splitlines(), "".join(part).strip())
    except (csv.Error, BadZipFile, KeyError) as error:
        raise InputError(
            "{name} has a broken row: put each text in quotation marks, or save it again.",
            name=path.name,
        ) from error


def documents(files: Sequence[Path], columns: Columns, progress: Progress) -> Iterator[Document]:
    """Yield a table's rows, and text files whole if there are many, else their lines."""
    for number, path in enumerate(files):

        def advance(share: float, done: int = number) -> None:
            progress((done + share) / len(files))

        if _kind(path) in (".xlsx", *_TABLES):
            yield from _table(path, columns, advance)
            continue
        if columns.by.lower() not in ("", BY_FOLDER):
            raise InputError(
                "{name} has no columns: split text files by “folder”, or give a table.",
                name=path.name,
            )
        lines, part = _lines(path, _LONGEST_LINE, advance), path.parent.name * bool(columns.by)
        if len(files) >= _FILES_AS_DOCUMENTS:
            yield Document(lines, part)
        else:
            yield from (Document([line], part) for line in lines)
