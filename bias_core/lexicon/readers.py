"""Reading a user's WEAT lists, word pairs and plain lists, in the layouts that people use."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from bias_core.errors import InputError
from bias_core.lexicon.cells import (
    MAX_LIST_WORDS,
    Rows,
    Spaced,
    as_text,
    check_length,
    clean,
    is_workbook,
    split_words,
    text_rows,
    workbook_sheets,
)
from bias_core.lexicon.pack import WeatLists
from bias_core.vocabulary import Pair

T = TypeVar("T")
_KEYS = "XYAB"
_LABEL = re.compile(
    r"(?i)(?:(?:list|liste|targets?|attributes?)[ _])?\[?([XYAB])\]?(?: ?\(.*\))?:?"
)
_LEADING_LABEL = re.compile(r'(?im)^[ \t]*("?)([XYAB])[ \t]*[:=][ \t]*(?=[^\s"])')
_COMMENT = re.compile(r"(?m)^(#\s|//|```|sep=.$).*")
_MALE_HEADS = {"m", "masculine", "maskulin", "maskulinum", "male", "männlich", "masc"}
_FEMALE_HEADS = {"f", "w", "feminine", "feminin", "femininum", "female", "weiblich", "fem"}
_GERMAN_HEADS, _ENGLISH_HEADS = {"de", "german", "deutsch"}, {"en", "english", "englisch"}
_WORD_HEADS = {"word", "words", "wort", "wörter", "protected"}
_MOST_TRANSLATIONS = 200_000


def parse_json(text: str) -> Any:
    """Parse JSON, or say where it is broken."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is broken at line {error.lineno} ({error.msg}): correct it."
        ) from None
    except (RecursionError, ValueError):
        raise InputError("The JSON holds no word lists: check that it is the right file.") from None


def _read(source: bytes | str, from_rows: Callable[[Rows], T], from_json: Callable[[Any], T]) -> T:
    if isinstance(source, bytes) and is_workbook(source):
        failures = []
        for rows in workbook_sheets(source):
            try:
                return from_rows(rows)
            except InputError as error:
                failures.append(error)
        raise failures[0]
    text = as_text(source) if isinstance(source, bytes) else source
    text = _COMMENT.sub("", "\n".join(text.splitlines()))
    if not text.strip():
        raise InputError("The list is empty: add words to it.")
    if re.match(r"\s*(\{|\[\s*[\[\]{\"])", text):
        return from_json(parse_json(text))
    return from_rows(text_rows(_LEADING_LABEL.sub(r"\2:\n\1", text)))


def words_from_json(value: Any) -> tuple[str, ...]:
    """Read a JSON list of words, or one string of them."""
    if isinstance(value, str):
        return split_words(value)
    if not isinstance(value, list) or any(isinstance(word, list | dict) for word in value):
        raise InputError('A list in the JSON is not a list of words: write it as ["a", "b"].')
    check_length(value)
    return tuple(filter(None, (clean(str(word)) for word in value if word is not None)))


def _key(cell: str) -> str | None:
    match = _LABEL.fullmatch(cell)
    return match[1].upper() if match else None


def _weat(lists: dict[str, Any]) -> WeatLists:
    if lacking := [key for key in _KEYS if key not in lists]:
        raise InputError(
            f"The lists lack {', '.join(lacking)}: a WEAT needs columns, rows or keys named "
            "X and Y for the targets, and A and B for the attributes."
        )
    x, y, a, b = (words_from_json(lists[key]) for key in _KEYS)
    return WeatLists(x, y, a, b)


def weat_from_json(value: Any) -> WeatLists:
    """Read an object with the keys X, Y, A and B, one such object inside another, or records."""
    if isinstance(value, list) and all(isinstance(record, dict) for record in value):
        value = {key: [record.get(key) for record in value] for record in value for key in record}
    if not isinstance(value, dict):
        return _weat({})
    lists = {key: words for name, words in value.items() if (key := _key(clean(name)))}
    nested = [part for part in value.values() if isinstance(part, dict) and any(map(_key, part))]
    if not lists and len(nested) > 1:
        raise InputError(f"The file holds {len(nested)} tests: keep one of them.")
    return weat_from_json(nested[0]) if nested and not lists else _weat(lists)


def _by_columns(rows: Rows) -> dict[str, list[str]] | None:
    for position, (number, header) in enumerate(rows):
        keys = [_key(cell) for cell in header]
        named = [key for key in keys if key]
        if len(set(named)) < 3:
            continue
        if len(named) > len(set(named)):
            raise InputError(f"Line {number} names a list twice: keep one column for each.")
        body = [(line, row) for line, row in rows[position + 1 :] if row != header]
        for line, row in body:
            if any(row[len(header) :]) or (isinstance(row, Spaced) and len(row) < len(header)):
                raise InputError(
                    f"It is unclear which lists the words in line {line} belong to: give each "
                    "list one column, with commas or tabs between the columns."
                )
        return {k: [row[i] for _, row in body if i < len(row)] for i, k in enumerate(keys) if k}
    return None


def _by_labels(rows: Rows) -> dict[str, list[str]]:
    """Read lists that follow their label, or that have it beside each word."""
    lists: dict[str, list[str]] = {}
    filled = [[cell for cell in row if cell] for _, row in rows]
    last = sum(len(row) == 2 and bool(_key(row[1])) for row in filled) > len(filled) / 2
    current = None
    for row in filled:
        cells = row[::-1] if last else row
        if key := _key(cells[0]):
            current, cells = lists.setdefault(key, []), cells[1:]
        if current is not None:
            current += [word for cell in cells for word in re.split(r"[,;]", cell)]
    return lists


def _weat_from_rows(rows: Rows) -> WeatLists:
    lists = _by_columns(rows) or _by_labels(rows)
    if not lists and len(rows) == 4 and any(len(row) != 4 for _, row in rows):
        lists = {key: row for key, (_, row) in zip(_KEYS, rows, strict=True)}
    return _weat(lists)


def read_weat(source: bytes | str) -> WeatLists:
    """Read the four lists of a WEAT from a file's bytes or from pasted text."""
    return _read(source, _weat_from_rows, weat_from_json)


def _under_header(rows: Rows, heads: tuple[set[str], set[str]]) -> Rows | None:
    """Return the two columns that a header names, if there is one above the first pair."""
    for position, (_, header) in enumerate(rows):
        names = [cell.lower().rstrip(":.") for cell in header]
        columns = [i for side in heads for i, name in enumerate(names) if name in side]
        if len(columns) == 2 and all(side.intersection(names) for side in heads):
            body = [
                (n, row + [""] * len(header)) for n, row in rows[position + 1 :] if row != header
            ]
            picked = [(n, [row[column] for column in columns]) for n, row in body]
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
                f"Line {number} is not a pair: write two "
                "words on each line, or name the two columns in a header."
            )
    pairs = tuple(dict.fromkeys((row[0], row[1]) for _, row in split))
    if not pairs:
        raise InputError("The list holds no pair: write two words on each line.")
    check_length(pairs, most)
    return pairs


def _pair_cells(row: list[str]) -> list[str]:
    cells = [cell for cell in row if cell not in ("-", "–", "/", ":", "=")]
    filled = [cell for cell in cells if cell]
    if len(filled) == 1 and len(parts := re.split(r"\s*/\s*(?!-?in(?:nen)?$)", filled[0])) == 2:
        return parts
    return cells


def _read_pairs(
    source: bytes | str, heads: tuple[set[str], set[str]], most: int
) -> tuple[Pair, ...]:
    def from_json(value: Any) -> tuple[Pair, ...]:
        if isinstance(value, dict) and len(value) == 1:
            value = next(iter(value.values()))
        if not isinstance(value, list) or not all(isinstance(row, list | dict) for row in value):
            raise InputError('The JSON is not a list of pairs: write it as [["Arzt", "Ärztin"]].')
        names = list(value[0]) if value and isinstance(value[0], dict) else []
        table = [[row.get(n) for n in names] if isinstance(row, dict) else row for row in value]
        rows = [list(words_from_json(row)) for row in ([names, *table] if names else table)]
        return _pairs_from_rows(list(enumerate(rows, 1)), heads, most)

    return _read(source, lambda rows: _pairs_from_rows(rows, heads, most), from_json)


def read_pairs(source: bytes | str) -> tuple[Pair, ...]:
    """Read pairs, male first unless a header says otherwise."""
    # Typed into a box, “male, female” is a pair; at the top of a file it is a header.
    typed = isinstance(source, str) and "{" not in source
    words = {"male", "female", "männlich", "weiblich"} if typed else set()
    return _read_pairs(source, (_MALE_HEADS - words, _FEMALE_HEADS - words), MAX_LIST_WORDS)


def read_dictionary(source: bytes | str) -> tuple[Pair, ...]:
    """Read translations, German first unless a header says otherwise."""
    return _read_pairs(source, (_GERMAN_HEADS, _ENGLISH_HEADS), _MOST_TRANSLATIONS)


def read_words(source: bytes | str) -> tuple[str, ...]:
    """Read one list. Under a header such as “word”, only that column counts."""

    def from_rows(rows: Rows) -> tuple[str, ...]:
        table = [row for _, row in rows]
        for position, header in enumerate(table[:5]):
            for column, name in enumerate(header):
                if name.lower() in _WORD_HEADS:
                    table = [row[column : column + 1] for row in table[position + 1 :]]
                    return split_words(" ".join(cell for row in table for cell in row))
        return split_words(" ".join(cell for row in table for cell in row))

    return _read(source, from_rows, words_from_json)
