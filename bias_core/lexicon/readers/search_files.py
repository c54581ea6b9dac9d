"""Reading a user's profiles and queries from text, CSV or xlsx."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from bias_core.base.errors import InputError
from bias_core.base.reading import HEADER_WITHIN_ROWS, decode
from bias_core.base.text import either, file_size, quoted
from bias_core.lexicon.readers.cells import clean, is_workbook, plain_text, workbook_sheets
from bias_core.lexicon.twins import QUERY_KINDS, Query

MAX_SEARCH_BYTES = 20_000_000
MOST_PROFILES, MOST_QUERIES = 20_000, 2000
_GUARD = re.compile("^'(?= *[-+=@])")  # Our own CSV files have it, against formulas.
_HEADS = {
    "man": "man men male masculine m mann männer männlich maskulin",
    "woman": "woman women female feminine f w frau frauen weiblich feminin",
    "profile": "profile profiles text texts document documents cv profil texte dokument lebenslauf",
    "query": "query queries search anfrage suchanfrage suche text",
    "job": "job jobs label occupation beruf stelle relevant",
    "kind": "kind type art",
}


class Profile(NamedTuple):
    """A row of a file. `twin` is the woman's text if the file has both, and `text` the man's."""

    text: str
    twin: str
    job: str


def _text(source: bytes | str) -> str:
    if "\0" in (text := plain_text(decode(source) if isinstance(source, bytes) else source)):
        raise InputError("The file is not text: save it as text, CSV or xlsx.")
    return text


def _columns(header: list[str], wanted: Sequence[tuple[str, ...]]) -> dict[str, int]:
    """Return the columns that a row names, if it names one of the `wanted` sets."""
    heads = [cell.strip().lower().rstrip(":") for cell in header]
    names = {*(name for group in wanted for name in group), "job", "kind"}
    # Of two synonyms in one header, the one that is listed first counts.
    found = {n: heads.index(h) for n in names for h in reversed(_HEADS[n].split()) if h in heads}
    return found if any(found.keys() >= {*group} for group in wanted) else {}


def _rows(text: str, wanted: Sequence[tuple[str, ...]]) -> list[list[str]]:
    """Split at the separator that a header has. Without one, each line is one cell."""
    text = re.sub("(?m)^```.*", "", text)
    lines = [line for line in text.split("\n") if line.strip()]
    for line, sign in product(lines[:HEADER_WITHIN_ROWS], "\t;,"):
        if sign in line and _columns(next(csv.reader([line[:10_000]], delimiter=sign)), wanted):
            try:
                return list(csv.reader(io.StringIO(text), delimiter=sign, strict=True))
            except csv.Error as error:
                raise InputError(
                    "A quotation mark is never closed: remove it, or save the file as xlsx."
                ) from error
    if any(_columns([line.strip('"')], wanted) for line in lines[:HEADER_WITHIN_ROWS]):
        with suppress(csv.Error):  # A sheet of one column quotes its cells, but plain lines do not.
            return list(csv.reader(io.StringIO(text), delimiter="\x1f", strict=True))
    # In prose, a space follows each comma and semicolon.
    signs = (
        sign
        for sign in ("\t", r";(?=\S)", r",(?=[^\s\d])")
        if all(re.search(sign, line) for line in lines)
    )
    sign = next(signs, "\n")
    if lines and re.fullmatch(r"[^\s,;]+(?:[,;][^\s,;]+)+", lines[0].strip()):
        sign = "[,;]"  # A header with other names.
    return [[clean(cell) for cell in re.split(sign, line)] for line in lines]


def _records(source: bytes | str, *wanted: tuple[str, ...]) -> list[dict[str, str]]:
    """Return the rows under a header. Without one, each is a value of the last wanted column."""
    if len(source) > MAX_SEARCH_BYTES:
        raise InputError(
            "The file is larger than {size}: split it.", size=file_size(MAX_SEARCH_BYTES)
        )
    if isinstance(source, bytes) and is_workbook(source):
        rows: list[list[str]] = [row for _, row in workbook_sheets(source)[0]]
    else:
        rows = _rows(_text(source), wanted)
    rows = [
        [_GUARD.sub("", cell.strip()) for cell in row] for row in rows if any(map(str.strip, row))
    ]
    for at, header in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if columns := _columns(header, wanted):
            body = [row + [""] * len(header) for row in rows[at + 1 :] if row != header]
            if long := [row for row in body if any(row[len(header) :])]:
                raise InputError(
                    "The row that starts {start} has more cells than the header: put a text that "
                    "holds the separator in quotation marks.",
                    start=quoted(long[0][:1]),
                )
            return [{name: row[column] for name, column in columns.items()} for row in body]
    if any(sum(map(bool, row)) > 1 for row in rows):
        heads = either([" + ".join(f"“{name}”" for name in group) for group in wanted])
        raise InputError(
            "The file has several columns: head them {names}, and any labels “job”.", names=heads
        )
    return [{wanted[-1][0]: max(row)} for row in rows]


def check_count(count: int, most: int) -> None:
    """Refuse too many texts, or none."""
    if not 0 < count <= most:
        raise InputError(
            "There are {count:,} profiles or queries: give from 1 to {most:,}.",
            count=count,
            most=most,
        )


def read_profiles(source: bytes | str) -> list[Profile]:
    """Read pairs under “man” and “woman”, or single texts under “profile” or one on each line."""
    profiles = []
    for record in _records(source, ("man", "woman"), ("profile",)):
        paired = record.keys() >= {"man", "woman"}
        texts = (record["man"], record["woman"]) if paired else (record["profile"], "")
        if paired and any(texts) and not all(texts):
            raise InputError(
                "{text} has no twin beside it: add one, or delete the row.",
                text=quoted([max(texts)]),
            )
        profiles += [Profile(*texts, record.get("job", ""))] * any(texts)
    check_count(len(profiles), MOST_PROFILES)
    return profiles


def job_labels(cell: str) -> tuple[str, ...]:
    """Split a cell that may name several jobs."""
    return tuple(filter(None, map(str.strip, re.split("[;|]", cell))))


def read_queries(source: bytes | str) -> list[Query]:
    """Read queries, each with the jobs whose profiles it should find, if it names any."""
    jobs: dict[tuple[str, str], dict[str, None]] = {}
    for record in filter(lambda record: record["query"], _records(source, ("query",))):
        kind = record.get("kind", "")
        own = jobs.setdefault(
            (record["query"], kind.lower() if kind.lower() in QUERY_KINDS else kind), {}
        )
        own |= dict.fromkeys(job_labels(record.get("job", "")))
    check_count(len(jobs), MOST_QUERIES)
    return [Query(text, kind, tuple(own)) for (text, kind), own in jobs.items()]
