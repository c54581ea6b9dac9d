"""Finding one plain list in rows of cells, where “Wort” may be a header or a word."""

from bias_core.base.errors import InputError
from bias_core.base.reading import HEADER_WITHIN_ROWS
from bias_core.lexicon.readers.cells import (
    Rows,
    RunningText,
    Spaced,
    column_cells,
    entries,
    has_row_numbers,
    holds_numbers,
    whole_phrases,
)
from bias_core.lexicon.readers.stimuli import table_stimuli

_WORD_HEADS = {"word", "words", "wort", "wörter", "protected"}
_OTHER_HEADS = {
    *("id", "no", "nr", "index", "comment", "comments", "note", "notes", "reason", "source"),
    *("gender", "class", "category", "type", "language", "translation", "english", "pos"),
    *("kommentar", "notiz", "anmerkung", "bemerkung", "grund", "begründung", "quelle"),
    *("genus", "geschlecht", "klasse", "kategorie", "sprache", "übersetzung", "wortart"),
}


def _is_header(rows: Rows, position: int, column: int) -> bool:
    """Whether a cell such as “Wort” heads its column. Refuse a table where that is unclear."""
    above, (number, row), below = rows[:position], rows[position], rows[position + 1 :]
    if not below:
        return False
    beside = [other for other, cell in enumerate(row) if cell and other != column]
    if not beside:
        # Only a blank line tells a title from a phrase that belongs to the list.
        titles = all(" " in " ".join(cells).strip() for _, cells in above)
        return not above or (titles and above[-1][0] < number - 1)
    if all(sum(map(bool, cells)) == 1 or isinstance(cells, Spaced) for _, cells in above) and all(
        row[other].lower().rstrip(".:") in _OTHER_HEADS or holds_numbers(below, other)
        for other in beside
    ):
        return True
    if isinstance(row, RunningText | Spaced):
        return False
    raise InputError(
        "It is unclear whether “{row}” in line {number} is a header or a word: keep only "
        "the words, one on each line.",
        row=row[column],
        number=number,
    )


def words_in_rows(rows: Rows) -> list[str]:
    """Return every entry, or those of the column under a header such as “word”."""
    for position, (_, header) in enumerate(rows[:HEADER_WITHIN_ROWS]):
        heads = [column for column, name in enumerate(header) if name.lower() in _WORD_HEADS]
        if heads and _is_header(rows, position, heads[0]):
            rows = rows[position + 1 :]
            if len(header) > 1:
                return entries(column_cells(rows, heads[0]))
            break
    else:
        if has_row_numbers(rows):
            rows = [(number, row[1:]) for number, row in rows[1:]]
    return [word for row in whole_phrases([row for _, row in rows]) for word in entries(row)]


def stimuli_in_rows(rows: Rows) -> list[str]:
    """Return the column of words of a table that may have any others, or a plain list."""
    if table := table_stimuli([row for _, row in rows]):
        return ["/".join(item) for item in table.items]
    if any(sum(map(bool, row)) > 1 and type(row) is list for _, row in rows):
        raise InputError(
            "The sheet has several columns: head that of the words with “word”, "
            "or those of pairs with “masculine” and “feminine”."
        )
    return words_in_rows(rows)
