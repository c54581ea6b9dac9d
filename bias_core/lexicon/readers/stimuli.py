"""A sheet of stimuli: words or pairs, with any further columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bias_core.base.errors import InputError
from bias_core.base.keys import Key, fingerprint
from bias_core.base.reading import HEADER_WITHIN_ROWS
from bias_core.base.text import free_name
from bias_core.embeddings.spelling import SLASHED_ENDING
from bias_core.lexicon.readers.cells import check_length

MASCULINE, FEMININE = "masculine", "feminine"
_HEADS = {
    "word": "word words wort wörter noun nouns nomen substantiv item stimulus lemma pair paar",
    MASCULINE: "masculine masc male maskulin maskulinum männlich",
    FEMININE: "feminine fem female feminin femininum weiblich",
}
_TOTALS = "total sum mean average summe gesamt mittelwert durchschnitt"


@dataclass(frozen=True, eq=False)
class Stimuli:
    """Items of one or more forms, and each further column's cells. `name` is that of its file."""

    items: tuple[tuple[str, ...], ...]
    columns: dict[str, tuple[str, ...]]
    name: str = ""

    @cached_property
    def key(self) -> Key:
        """Private, as they are a user's."""
        return fingerprint(self.items, list(self.columns.items()), self.name, private=True)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stimuli) and other.key == self.key


def _forms(cell: str) -> tuple[str, ...]:
    """Split Arzt/Ärztin, but not Lehrer/innen."""
    return tuple(filter(None, map(str.strip, re.split(f"/(?!{SLASHED_ENDING})", cell))))


def listed_stimuli(entries: Iterable[str], name: str = "") -> Stimuli:
    """Return the stimuli of a plain list."""
    return Stimuli(tuple(filter(None, map(_forms, entries))), {}, name)


def _item_columns(header: Sequence[str], below: Sequence[Sequence[str]]) -> list[int]:
    """Return the columns of pairs, or else that of the words. Numbers under “item” are no words."""
    found: dict[str, int] = {}
    for column, head in enumerate(header):
        cells = [row[column] for row in below if column < len(row) and row[column]]
        for name, heads in _HEADS.items():
            if head.lower().strip(".: ") in heads.split() and any(c[0].isalpha() for c in cells):
                found.setdefault(name, column)
    if found.keys() >= {MASCULINE, FEMININE}:
        return [found[MASCULINE], found[FEMININE]]
    return [found[name] for name in ("word", MASCULINE) if name in found][:1]


def table_stimuli(rows: Sequence[Sequence[str]], name: str = "") -> Stimuli | None:
    """Return the stimuli under a header of several cells, or None if there is no such header."""
    for at, header in enumerate(rows[:HEADER_WITHIN_ROWS]):
        body = [list(row) for row in rows[at + 1 :] if row != header]
        if sum(map(bool, header)) < 2 or not (places := _item_columns(header, body)):
            continue
        check_length(tuple(body))
        width = max(map(len, [header, *body]))
        heads, *body = ([*row, *[""] * (width - len(row))] for row in (header, *body))
        if long := [row for row in body if any(row[len(header) :])]:
            raise InputError(
                "The row of “{word}” has more cells than the header: head each column, and save "
                "decimal commas with another separator.",
                word=long[0][places[0]],
            )
        body = [row for row in body if any(row[place].strip("/ ") for place in places)]
        if body and (last := body[-1][places[0]]).lower().strip(".: ") in _TOTALS.split():
            raise InputError(
                "The last row, “{word}”, may be a total: delete it, or move it up if it is an "
                "item.",
                word=last,
            )
        columns: dict[str, tuple[str, ...]] = {}
        for column, cells in enumerate(zip(*body, strict=True)):
            if column not in places and (heads[column] or any(cells)):
                columns[free_name(heads[column] or f"column {column + 1}", columns)] = cells
        items = tuple(_forms("/".join(row[place] for place in places)) for row in body)
        return Stimuli(items, columns, name)
    return None
