"""Words on one axis, before and after: the data of the dot charts."""

from dataclasses import dataclass

import numpy as np

from bias_core.axes import association_vector, gender_direction
from bias_core.cache import memoized
from bias_core.debias import Debiaser
from bias_core.debias.shift import pairs_and_singles
from bias_core.embedding import Embedding
from bias_core.errors import InputError
from bias_core.lexicon.classes import PERSON
from bias_core.metrics.crosslingual import triples
from bias_core.study import Study
from bias_core.text import quoted

MOST_LINES = 60
ASSOCIATION = "Association s(w)"
_AXIS_TITLES = {
    "direction": "Gender direction",
    "semantic": "Semantic gender axis",
    "reading": "Grammar-free gender axis",
}


@dataclass(frozen=True)
class Dot:
    """One word on a line of a dot chart. `before` is where it started, if it can move."""

    line: str
    word: str
    group: str
    value: float
    before: float | None = None


@memoized(32)
def _layout(study: Study, entries: tuple[str, ...], pairing: bool) -> list[tuple[str, str, int]]:
    """Give each pair or single word a line; return each dot's line, group and row."""
    entries = entries[:MOST_LINES] if pairing else entries
    typed_pairs, singles = pairs_and_singles(study, entries) if pairing else ([], [])
    words, dots = study.embedding.words, []
    whole = study.vocabulary.select_pairs(typed_pairs)
    for masculine, feminine in whole.rows.tolist():
        line = f"{words[masculine]} / {words[feminine]}"
        dots += [(line, "masculine", masculine), (line, "feminine", feminine)]
    placed = {row for _, _, row in dots}
    rows = study.vocabulary.select([*entries, *singles]).rows.tolist()
    return dots + [(words[row], "word", row) for row in rows if row not in placed]


def dots_on(
    study: Study,
    entries: tuple[str, ...],
    axis: np.ndarray,
    debiased: Embedding | None = None,
    person_axis: np.ndarray | None = None,
    *,
    pairing: bool = True,
) -> list[Dot]:
    """Place words and pairs along `axis`; with `debiased`, as a move from their original place."""
    if not (layout := _layout(study, entries, pairing)):
        raise InputError(f"The embedding has none of the words {quoted(entries)}: type others.")
    rows = np.array([row for _, _, row in layout])
    persons = study.classes.mask(rows, PERSON)[:, None] if person_axis is not None else False
    axes = axis if person_axis is None else np.where(persons, person_axis, axis)
    before = (study.embedding.unit(rows) * axes).sum(axis=1).tolist()
    after = before if debiased is None else (debiased.unit(rows) * axes).sum(axis=1).tolist()
    return [
        Dot(line, study.embedding.words[row], group, new, None if debiased is None else old)
        for (line, group, row), old, new in zip(layout, before, after, strict=True)
    ]


def association_dots(
    study: Study, entries: tuple[str, ...], debiased: Embedding | None = None
) -> list[Dot]:
    """Place words by s(w), as the thesis's Figures 4.1 and 4.13 do; each side has its own terms."""
    attributes = study.lexicon.attributes
    before = dots_on(study, entries, association_vector(study.embedding, attributes))
    if debiased is None:
        return before
    after = dots_on(study, entries, association_vector(debiased, attributes), debiased)
    return [
        Dot(new.line, new.word, new.group, new.value, old.value)
        for old, new in zip(before, after, strict=True)
    ]


def example_entries(study: Study) -> tuple[str, ...]:
    """Return the occupations and stereotyped words that charts open with."""
    examples = study.lexicon.examples
    return examples["occupations"][: 8 if study.gendered else None] + examples["things"]


def english_dots(
    study: Study, lines: list[Dot], axis: np.ndarray, debiased: Embedding | None
) -> list[Dot]:
    """Return the English word of each occupation among `lines`, in the shared space."""
    line_of = {
        study.vocabulary.find(dot.word): dot.line for dot in lines if dot.group == "masculine"
    }
    before, after = (triples(study, e) for e in (study.embedding, debiased or study.embedding))
    places = zip(
        before.rows[:, 0].tolist(),
        before.words,
        before.english @ axis,
        after.english @ axis,
        strict=True,
    )
    return [
        Dot(line_of[row], words[2], "English", float(new), None if debiased is None else float(old))
        for row, words, old, new in places
        if row in line_of
    ]


def movement(
    debiaser: Debiaser, strength: float, entries: tuple[str, ...]
) -> tuple[list[Dot], str]:
    """Return words travelling along the axis that a method evens out, and that axis's title."""
    study, method, debiased = debiaser.study, debiaser.method, debiaser.at(strength)
    title = _AXIS_TITLES[method.axis]
    if method.axis == "direction":
        axis = gender_direction(study.embedding, study.lexicon.definitional)
    else:
        axis = study.axes.reading if method.axis == "reading" else study.axes.semantic[0]
    person_axis = None
    if method.axis == "reading":
        person_axis = association_vector(study.embedding, study.lexicon.attributes)
        title = "Person nouns: s(w). Other words: grammar-free axis"
    dots = dots_on(study, entries, axis, debiased, person_axis)
    return dots + (english_dots(study, dots, axis, debiased) if method.bilingual else []), title
