"""Reading a user's WEAT lists, word pairs and plain lists, in the layouts that people use."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from bias_core.base.errors import InputError
from bias_core.base.messages import own_name
from bias_core.base.saved_json import parse_json
from bias_core.embeddings.spelling import SLASHED_ENDING
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.language import languages
from bias_core.lexicon.readers.cells import (
    MAX_LIST_WORDS,
    Rows,
    RunningText,
    Spaced,
    as_text,
    check_length,
    clean,
    entries,
    is_workbook,
    plain_text,
    split_words,
    text_rows,
    workbook_sheets,
)
from bias_core.lexicon.readers.four_lines import named_in_comments
from bias_core.lexicon.readers.literals import is_code, parse_code
from bias_core.lexicon.readers.stimuli import Stimuli, listed_stimuli, table_stimuli
from bias_core.lexicon.readers.weat_layouts import KEYS, list_key, lists_in_rows
from bias_core.lexicon.readers.word_column import stimuli_in_rows, words_in_rows
from bias_core.lexicon.word_lists import WeatLists

T = TypeVar("T")
_COMMENT = re.compile(r"(?m)^(#\s|//|```|sep=.$).*")
_MALE_HEADS = {"m", "masculine", "maskulin", "maskulinum", "male", "männlich", "masc"}
_FEMALE_HEADS = {"f", "w", "feminine", "feminin", "femininum", "female", "weiblich", "fem"}
_ENGLISH_HEADS = {"en", "english", "englisch"}
_PAIR_SIGNS = {"-", "–", "/", ":", "="}
MOST_TRANSLATIONS = 200_000


def _parse_json_or_code(text: str) -> Any:
    try:
        return parse_json(text)
    except InputError:
        with suppress(InputError):
            return parse_code(text)
        raise


def _text(source: bytes | str) -> str:
    return plain_text(as_text(source) if isinstance(source, bytes) else source)


def _read(source: bytes | str, from_rows: Callable[[Rows], T], from_json: Callable[[Any], T]) -> T:
    if isinstance(source, bytes) and is_workbook(source):
        failures = []
        for rows in workbook_sheets(source):
            try:
                return from_rows(rows)
            except InputError as error:
                failures.append(error)
        raise failures[0]
    text = _COMMENT.sub("", _text(source))
    if not text.strip():
        raise InputError("The list is empty: add words to it.")
    if re.match(r"\s*(\{(?!\s*')|\[\s*[\[\]{\"])", text):
        return from_json(_parse_json_or_code(text))
    return from_json(parse_code(text)) if is_code(text) else from_rows(text_rows(text))


def _json_cells(value: Any) -> list[str]:
    if not isinstance(value, list) or any(isinstance(word, list | dict) for word in value):
        raise InputError('A list in the file is not a list of words: write it as ["a", "b"].')
    check_length(value)
    return [
        "" if word is None or (isinstance(word, float) and math.isnan(word)) else clean(str(word))
        for word in value
    ]


def _json_rows(table: list[Any]) -> Rows:
    rows = enumerate((RunningText(_json_cells(row)) for row in table), 1)
    return [(number, row) for number, row in rows if any(row)]


def _only_value(value: Any) -> Any:
    """Look through the name that a file gives to its one list."""
    return next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value


def _each_once(words: list[str]) -> tuple[str, ...]:
    check_length(distinct := tuple(dict.fromkeys(words)))
    return distinct


def words_from_json(value: Any) -> tuple[str, ...]:
    """Read a JSON list of words, one string of them, or SEAT's object with "examples"."""
    if isinstance(value, dict):
        value = value.get("examples")
    if isinstance(value, str):
        return _each_once(entries([value])) if re.search("[,;]", value) else split_words(value)
    return tuple(filter(None, _json_cells(value)))


def _weat(lists: dict[str, Any]) -> WeatLists:
    if lacking := [key for key in KEYS if key not in lists]:
        raise InputError(
            "The lists lack {names}: a WEAT needs columns, rows or keys named X and Y for "
            "the targets, and A and B for the attributes.",
            names=", ".join(lacking),
        )
    x, y, a, b = (words_from_json(lists[key]) for key in KEYS)
    return WeatLists(x, y, a, b)


def weat_from_json(value: Any) -> WeatLists:
    """Read an object with the keys X, Y, A and B, one such inside another, records or rows."""
    if isinstance(rows := _only_value(value), list) and rows:
        if all(isinstance(row, list) for row in rows):
            return _weat(lists_in_rows(_json_rows(rows)))
        if all(isinstance(record, dict) for record in rows):
            names = dict.fromkeys(name for record in rows for name in record if list_key(name))
            value = {name: [record.get(name) for record in rows] for name in names}
    if not isinstance(value, dict):
        return _weat({})
    labelled = [(key, words) for name, words in value.items() if (key := list_key(clean(name)))]
    if len(lists := dict(labelled)) < len(labelled):
        raise InputError("The file names a list twice, as X and targ1 would: keep one of each.")
    nested = [p for p in value.values() if isinstance(p, dict) and any(map(list_key, p))]
    if not lists and len(nested) > 1:
        raise InputError("The file holds {count} tests: keep one of them.", count=len(nested))
    return weat_from_json(nested[0]) if nested and not lists else _weat(lists)


def read_weat(source: bytes | str) -> WeatLists:
    """Read the four lists of a WEAT from a file's bytes or from pasted text."""
    workbook = isinstance(source, bytes) and is_workbook(source)
    named = not workbook and named_in_comments(_text(source))
    return _read(source, lambda rows: _weat(lists_in_rows(rows, named)), weat_from_json)


def _under_header(rows: Rows, heads: tuple[set[str], set[str]]) -> Rows | None:
    """Return the two columns that a header names, if there is one above the first pair."""
    for position, (number, header) in enumerate(rows):
        names = [cell.lower().rstrip(":.") for cell in header]
        columns = [i for side in heads for i, name in enumerate(names) if name in side]
        if len(columns) == 2 and all(side.intersection(names) for side in heads):
            line, above = rows[position - 1]
            if line == number - 1 and sum(map(bool, above)) == len(header) == 2:
                raise InputError(
                    "It is unclear whether line {line} is a title or a pair of phrases: "
                    "put a blank line after a title, or a header such as “m, f” above all "
                    "pairs.",
                    line=line,
                )
            body = [(n, row) for n, row in rows[position + 1 :] if row != header]
            picked = [(n, [row[i] if i < len(row) else "" for i in columns]) for n, row in body]
            return [(n, pair) for n, pair in picked if any(pair)]
        filled = [cell for cell in header if cell]
        if len(filled) == 2 and " " not in "".join(filled):
            return None  # Further down, male and female are a pair like any other.
    return None


def _pairs_from_rows(rows: Rows, heads: tuple[set[str], set[str]], most: int) -> tuple[Pair, ...]:
    rows = [(number, _pair_cells(row)) for number, row in rows]
    if (split := _under_header(rows, heads)) is None:
        split = [(number, [cell for cell in row if cell]) for number, row in rows]
        while len(split) > 1 and len(split[0][1]) == 1 and " " in split[0][1][0]:
            split.pop(0)  # A title.
    for number, row in split:
        if len(row) != 2 or not all(row):
            raise InputError(
                "Line {number} is not a pair: write two words on each line, or name the "
                "two columns in a header.",
                number=number,
            )
    pairs = tuple(dict.fromkeys((row[0], row[1]) for _, row in split))
    if not pairs:
        raise InputError("The list holds no pair: write two words on each line.")
    check_length(pairs, most)
    return pairs


def _pair_cells(row: list[str]) -> list[str]:
    signs = [position for position, cell in enumerate(row) if cell in _PAIR_SIGNS]
    if isinstance(row, Spaced) and len(signs) == 1 and 0 < signs[0] < len(row) - 1:
        return [" ".join(side).strip() for side in (row[: signs[0]], row[signs[0] + 1 :])]
    cells = [cell for cell in row if cell not in _PAIR_SIGNS]
    filled = [cell for cell in cells if cell]
    if (
        len(filled) == 1
        and len(parts := re.split(rf"\s*/\s*(?!{SLASHED_ENDING}$)", filled[0])) == 2
    ):
        return parts
    # This line may have another separator than most.
    other = len(filled) == 1 and re.fullmatch(
        r"([^\s,;]+)(?:\s*[\t,;]\s*| [-–] )([^\s,;]+)", filled[0]
    )
    return list(other.groups()) if other else cells


def _read_pairs(
    source: bytes | str, heads: tuple[set[str], set[str]], most: int
) -> tuple[Pair, ...]:
    def from_json(value: Any) -> tuple[Pair, ...]:
        value = _only_value(value)
        if not isinstance(value, list) or not all(isinstance(row, list | dict) for row in value):
            raise InputError('The file is not a list of pairs: write it as [["Arzt", "Ärztin"]].')
        names = list(value[0]) if value and isinstance(value[0], dict) else []
        table = [[row.get(n) for n in names] if isinstance(row, dict) else row for row in value]
        return _pairs_from_rows(_json_rows([names, *table] if names else table), heads, most)

    return _read(source, lambda rows: _pairs_from_rows(rows, heads, most), from_json)


def read_pairs(source: bytes | str) -> tuple[Pair, ...]:
    """Read pairs, male first unless a header says otherwise."""
    # Typed into a box, “male, female” is a pair; at the top of a file it is a header.
    typed = isinstance(source, str) and "{" not in source
    words = {"male", "female", "männlich", "weiblich"} if typed else set()
    return _read_pairs(source, (_MALE_HEADS - words, _FEMALE_HEADS - words), MAX_LIST_WORDS)


def read_dictionary(source: bytes | str) -> tuple[Pair, ...]:
    """Read translations, English second unless a header says otherwise."""
    heads = {
        name.lower() for one in languages() for name in (one.code, one.name, own_name(one.code))
    }
    return _read_pairs(source, (heads - _ENGLISH_HEADS, _ENGLISH_HEADS), MOST_TRANSLATIONS)


def read_words(source: bytes | str) -> tuple[str, ...]:
    """Read one list. Under a header such as “word”, only that column counts."""
    return _read(
        source,
        lambda rows: _each_once(words_in_rows(rows)),
        lambda value: words_from_json(_only_value(value)),
    )


class Sheet(msgspec.Struct, frozen=True):
    """A sheet of stimuli: its words, and all of its cells."""

    words: tuple[str, ...]
    rows: list[list[str]]

    def stimuli(self, name: str) -> Stimuli:
        """Return its items with their further columns."""
        return table_stimuli(self.rows, name) or listed_stimuli(self.words, name)


def read_sheet(data: bytes) -> Sheet:
    """Read a plain list of words, or a table that has them under a header such as “word”."""

    def from_rows(rows: Rows) -> Sheet:
        return Sheet(_each_once(stimuli_in_rows(rows)), [list(row) for _, row in rows])

    return _read(
        data, from_rows, lambda value: Sheet(words := read_words(data), [[w] for w in words])
    )
