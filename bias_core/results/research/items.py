"""A sheet of stimuli: each item's readings, how the other columns relate, and two embeddings."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.base.text import free_name, quoted
from bias_core.geometry.estimate import Estimate
from bias_core.lexicon.classes import KIND_LABELS
from bias_core.lexicon.language import gender_label
from bias_core.lexicon.readers.stimuli import Stimuli
from bias_core.results.explore.placement import Placed, lookup_notes, place_words
from bias_core.results.notes import RUNS_NOTE, missing_note
from bias_core.results.research import item_columns
from bias_core.results.research.analysis import (
    Analysis,
    axis_of,
    check_comparable,
    common_words,
    figures,
    rank_note,
    standardised,
)
from bias_core.study import Study
from bias_core.study.typed_words import read_typed

ASSOCIATION, GRAMMAR_FREE = Message("association"), Message("grammar-free")
Item = tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Items(Analysis):
    """The tables are “items”, “correlations”, “groups” and “embeddings”.

    Attributes:
        scores: The association of each item that the embedding has, by its label.
        numbers: Each numeric column's values for those items.
    """

    studies: tuple[Study, ...]
    stimuli: Stimuli
    scores: dict[str, float]
    numbers: dict[str, list[float]]

    def to_json(self) -> dict[str, Any]:
        """Give the correlations by column: the plain one with the association, then `all`."""
        by_column: dict[str, Any] = {}
        for row in self.tables["correlations"]:
            first = {"r": row["r"], "n": row["items"], "all": []}
            by_column.setdefault(row["column"], first)["all"].append(row)
        return super().to_json() | {"correlations": by_column}


def _readings(study: Study, placed: Placed) -> dict[str, Any]:
    row = None if placed.found is None else study.vocabulary.find(placed.found)
    record: dict[str, Any] = {Message("entry"): placed.found, ASSOCIATION: placed.association}
    if study.runs and row is not None:
        values = [
            run.embedding.unit([row])[0] @ axis_of(run, run.attribute.terms) for run in study.runs
        ]
        record[Message("deviation between runs")] = float(np.std(values, ddof=1))
    record[Message("semantic")] = placed.semantic
    if study.genders:
        record[GRAMMAR_FREE] = placed.reading
        record[Message("grammatical")] = placed.grammatical and placed.grammatical[0]
        record[Message("gender")] = gender_label(placed.true_gender) or None
    if not study.vocabulary.is_open:
        record[Message("rank")] = None if row is None else row + 1
    if corpus := study.embedding.corpus:
        record[Message("occurrences")] = corpus.record.counts.get(placed.found or "")
    return record | {Message("class"): KIND_LABELS.get(str(placed.word_class))}


def _item_record(study: Study, item: Item, placed: Sequence[Placed]) -> dict[str, Any]:
    """A pair has each form's readings, their midpoint and their difference."""
    record: dict[str, Any] = {Message("item"): "/".join(item)}
    if len(item) == 1:
        return record | _readings(study, placed[0])
    male, female = (one.association if one.found else None for one in placed)
    if male is not None and female is not None:
        record |= {Message("midpoint"): (male + female) / 2, Message("difference"): male - female}
    for side, one in zip((Message("masculine"), Message("feminine")), placed, strict=True):
        record |= {joined([side, name], ": "): v for name, v in _readings(study, one).items()}
    return record


def _rows(study: Study, entries: Sequence[Item]) -> np.ndarray:
    """Return two rows for each item: a pair's, or a word's twice."""
    return np.array(
        [[study.vocabulary.find(item[n]) for n in (0, -1)] for item in entries], np.intp
    )


def _scores(study: Study, rows: np.ndarray) -> dict[str, np.ndarray]:
    def on(one: Study, name: str) -> np.ndarray:
        axis = one.axes.grammar_free if name == GRAMMAR_FREE else axis_of(one, one.attribute.terms)
        return (one.embedding.unit(rows) @ axis).mean(axis=1, dtype=float)

    placed = place_words(study, [study.embedding.words[rows[0, 0]]])[0]
    names = [ASSOCIATION, *[GRAMMAR_FREE] * bool(study.genders and placed.reading is not None)]
    return {name: np.array([on(one, name) for one in (study, *study.runs)]) for name in names}


def _controls(study: Study, rows: np.ndarray, placed: list[list[Placed]]) -> tuple[np.ndarray, str]:
    """Return frequency and grammatical gender as far as they vary, and their names."""
    held: dict[str, np.ndarray] = {}
    if not study.vocabulary.is_open:
        held[Message("frequency")] = np.log10(rows + 1).mean(axis=1)
    genders = np.array(
        [str(len(p) == 1 and (p[0].true_gender or p[0].predicted_gender)) for p in placed]
    )
    if len(kinds := np.unique(genders)) > 1:
        held[Message("grammatical gender")] = genders[:, None] == kinds[1:]
    return np.column_stack([np.empty((len(rows), 0)), *held.values()]), joined(held, ", ")


def _relate(
    stimuli: Stimuli,
    places: list[list[int]],
    scores: dict[str, np.ndarray],
    controls: np.ndarray,
    notes: list[str],
) -> tuple[dict[str, np.ndarray], list[item_columns.Correlation], list[dict[str, Any]]]:
    """Use each column, or say why not. `places` has each item's rows in the sheet."""
    numbers, found, groups, idle = {}, [], [], []
    for head, cells in stimuli.columns.items():
        if list(cells) == [str(n + 1) for n in range(len(cells))]:
            notes.append(Message("“{head}” only numbers the rows.", head=head))
        elif (values := item_columns.as_numbers(head, cells, notes)) is not None:
            given = (values[own][~np.isnan(values[own])] for own in places)
            numbers[head] = np.array([own.mean() if len(own) else math.nan for own in given])
            found += (own := list(item_columns.correlations(head, numbers[head], scores, controls)))
            idle += [head] * (not own)
        else:
            distinct = ({cells[n].casefold() for n in own} for own in places)
            labels = [
                cells[own[0]] if len(one) == 1 else ""
                for own, one in zip(places, distinct, strict=True)
            ]
            count = len({label.casefold() for label in labels} - {""})
            if 1 < count <= min(item_columns.MOST_GROUPS, sum(map(bool, labels)) / 2):
                groups += item_columns.group_records(head, labels, scores[ASSOCIATION])
            else:
                idle.append(head)
    if idle:
        notes.append(
            Message(
                "Kept in the table, but with too few or too many different values to test: "
                "{heads}.",
                heads=quoted(idle, None),
            )
        )
    return numbers, found, groups


def _between(
    studies: Sequence[Study], entries: list[Item], notes: list[str]
) -> tuple[dict[str, Any], dict[Item, Any]]:
    """Compare two embeddings on the items that both have. Return the test and their z-scores."""
    notes += check_comparable(studies[0], studies[1:])
    lacking = studies[1].vocabulary.select([word for item in entries for word in item]).missing
    shared, common = (
        [item for item in entries if {*lacking}.isdisjoint(item)],
        common_words(studies),
    )
    notes.append(missing_note(lacking, studies[1].embedding.name))
    if len(shared) < item_columns.FEWEST_ITEMS:
        raise InputError(
            "Both embeddings must have {count} of the items.", count=item_columns.FEWEST_ITEMS
        )
    first, second = (
        np.array(
            [
                standardised(
                    run, axis_of(run, run.attribute.terms), _rows(run, shared), common
                ).mean(axis=1)
                for run in (one, *one.runs)
            ]
        )
        for one in studies
    )
    lead = Estimate.of_mean(first[0] - second[0])
    for runs in (first[1:], second[1:]):
        lead = lead.with_runs(runs.mean(axis=1).tolist())
    names = {
        Message("first"): studies[0].embedding.name,
        Message("second"): studies[1].embedding.name,
    }
    test = (
        names | {Message("items"): len(shared), Message("difference"): lead.value} | figures(lead)
    )
    agreement = float(np.corrcoef(first[0], second[0])[0, 1])
    return test | {"r": agreement}, dict(
        zip(shared, zip(first[0].tolist(), second[0].tolist(), strict=True), strict=True)
    )


def _verdict(correlations: list[dict[str, Any]], between: list[dict[str, Any]]) -> list[str]:
    strictest = {row["column"]: row for row in correlations if row["score"] == ASSOCIATION}
    sentences: list[str] = [
        Message(
            "“{column}” and the association: r = {r:.2f} (95%: {low:.2f} to {high:.2f}) over "
            "{items} items, with {held} held constant.",
            held=row["held constant"],
            **{name: row[name] for name in ("column", "r", "low", "high", "items")},
        )
        for row in strictest.values()
    ]
    return sentences + [
        Message(
            "In {first} the items lie {difference:+.2f} standard deviations further toward male "
            "than in {second} (95%: {low:+.2f} to {high:+.2f}).",
            **{name: row[name] for name in ("first", "second", "difference", "low", "high")},
        )
        for row in between
    ]


def _place(study: Study, stimuli: Stimuli, notes: list[str]) -> list[list[Placed]]:
    if long := ["/".join(item) for item in stimuli.items if len(item) > 2]:
        raise InputError(
            "An item is a word or a pair, but these have more: {items}.", items=quoted(long)
        )
    (typed,) = read_typed(study, [word for item in stimuli.items for word in item], pairs=True)
    placed = dict(zip(typed.spellings, place_words(study, typed.spellings.values()), strict=True))
    notes += [*typed.notes, *lookup_notes(placed.values())[0]]
    return [[placed[word] for word in item] for item in stimuli.items]


@memoized
def analyse_items(study: Study, stimuli: Stimuli, second: Study | None) -> Items:
    """Read each item, and relate the sheet's other columns to the scores."""
    notes: list[str] = []
    placed, places = _place(study, stimuli, notes), defaultdict(list)
    records = [_item_record(study, *both) for both in zip(stimuli.items, placed, strict=True)]
    for n, forms in enumerate(placed):
        if all(one.found for one in forms):
            places[tuple(one.entry for one in forms)].append(n)
    if not places:
        raise InputError("The embedding has none of the items. {notes}", notes=joined(notes[-3:]))
    if repeated := ["/".join(item) for item, own in places.items() if len(own) > 1]:
        notes.append(
            Message("These count once, with their mean numbers: {items}.", items=quoted(repeated))
        )
    rows, studies = _rows(study, list(places)), (study, second) if second else (study,)
    scores, (controls, held) = (
        _scores(study, rows),
        _controls(study, rows, [placed[own[0]] for own in places.values()]),
    )
    numbers, found, groups = _relate(stimuli, list(places.values()), scores, controls, notes)
    between = []
    if second:
        test, standard = _between(studies, list(places), notes)
        between.append(test)
        for item, both in standard.items():
            for n in places[item]:
                records[n] |= zip(
                    (Message("z in the first"), Message("z in the second")), both, strict=True
                )
    taken = {name for record in records for name in record}
    heads = {head: free_name(head, taken) for head in stimuli.columns}
    for n, record in enumerate(records):
        record |= {heads[head]: cells[n] for head, cells in stimuli.columns.items()}
    related = [item_columns.correlation_record(one, len(found), held) for one in found]
    notes += [
        Message("A pair's score is the midpoint of its forms.")
        if any(item[1:] for item in places)
        else "",
        Message(
            "Male is positive. Intervals and p are corrected for the {count} correlations.",
            count=len(found),
        )
        if found
        else "",
        rank_note(study) if found else "",
        study.rare_note(word for item in (*places, *study.attribute.terms) for word in item),
        RUNS_NOTE if study.runs else "",
    ]
    return Items(
        tuple(_verdict(related, between)),
        {"items": records, "correlations": related, "groups": groups, "embeddings": between},
        tuple(filter(None, notes)),
        studies,
        stimuli,
        dict(zip(map("/".join, places), scores[ASSOCIATION][0].tolist(), strict=True)),
        {head: values.tolist() for head, values in numbers.items()},
    )
