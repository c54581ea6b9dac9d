"""Words on one axis, before and after: the data of the dot charts."""

from typing import NamedTuple

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.debias import Debiaser
from bias_core.debias.shift import pairs_and_singles
from bias_core.embeddings.embedding import Embedding
from bias_core.lexicon.language import Feature
from bias_core.metrics import is_fitted
from bias_core.metrics.crosslingual import triples
from bias_core.metrics.pairs import run_pair_test
from bias_core.results.explore.anchors import anchors, association_anchors
from bias_core.results.explore.placement import lookup_notes, place_words
from bias_core.results.explore.scales import (
    ASSOCIATION,
    MOST_LINES,
    PARTNER,
    Dot,
    Scale,
    left_out_note,
)
from bias_core.study import Study
from bias_core.study.axes import association_vector, gender_direction


@memoized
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
    alone = [entry for entry in entries if tuple(entry.split("/")) not in whole.pairs]
    rows = study.vocabulary.select([*alone, *singles]).rows.tolist()
    return dots + [(words[row], "word", row) for row in rows if row not in placed]


def dots_on(
    study: Study,
    entries: tuple[str, ...],
    axis: np.ndarray,
    debiased: Embedding | None = None,
    *,
    pairing: bool = True,
) -> list[Dot]:
    """Place words and pairs along `axis`; with `debiased`, as a move from their original place."""
    if not (layout := _layout(study, entries, pairing)):
        raise InputError(
            "The embedding has none of the words {words}: type others.", words=quoted(entries)
        )
    rows = np.array([row for _, _, row in layout])
    before = (study.embedding.unit(rows) @ axis).tolist()
    after = before if debiased is None else (debiased.unit(rows) @ axis).tolist()
    return [
        Dot(line, study.embedding.words[row], group, new, None if debiased is None else old)
        for (line, group, row), old, new in zip(layout, before, after, strict=True)
    ]


def association_dots(
    study: Study, entries: tuple[str, ...], debiased: Embedding | None = None
) -> list[Dot]:
    """Place words by s(w), as Prokosch's Figures 4.1 and 4.13 do; each side has its own terms."""
    attributes = study.attribute.terms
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
    examples = study.language.examples
    return (
        examples["occupations"][: 8 if study.has(Feature.PERSON_PAIRS) else None]
        + examples["things"]
    )


def followed_notes(study: Study, typed: tuple[str, ...]) -> list[str]:
    """Say which typed words a movement chart lacks."""
    parts = {e: [e] if e in study.embedding else list(filter(None, e.split("/"))) for e in typed}
    unknown, respelled = lookup_notes(place_words(study, (w for e in typed for w in parts[e])))
    halved = [e for e in typed if len({word in study.embedding for word in parts[e]}) > 1]
    dropped = [
        Message("A pair with an unknown word is left out: {words}.", words=quoted(halved, None))
    ] * bool(halved)
    return [*unknown, *dropped, *respelled, left_out_note(typed, MOST_LINES)]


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
        Dot(line_of[row], words[2], PARTNER, float(new), None if debiased is None else float(old))
        for row, words, old, new in places
        if row in line_of
    ]


def method_axis(debiaser: Debiaser) -> tuple[np.ndarray, str]:
    """Return the axis that a method evens out, and its title."""
    study, lexicon = debiaser.study, debiaser.study.lexicon
    if debiaser.method.axis == "semantic":
        return study.axes.semantic[0], Message("Semantic gender axis")
    if debiaser.method.axis == "association":
        return association_vector(study.embedding, lexicon.attribute.terms), ASSOCIATION
    return gender_direction(study.embedding, lexicon.attribute.definitional), Message(
        "Gender direction"
    )


@memoized
def associations(study: Study, entries: tuple[str, ...] = ()) -> Scale:
    """Place words, or the example occupations, by their association: Prokosch's Figure 4.1."""
    dots = association_dots(study, entries or study.language.examples["occupations"])
    lines = {dot.line: sum(other.value for other in dots if other.line == dot.line) for dot in dots}
    return Scale(
        ASSOCIATION,
        Message("Words between female and male, beside words to compare them with."),
        sorted(dots, key=lambda dot: -lines[dot.line]),
        association_anchors(study, entries),
    )


@memoized
def movement(debiaser: Debiaser, strength: float, entries: tuple[str, ...]) -> Scale:
    """Return words travelling along the axis that a method evens out."""
    study, debiased, (axis, title) = debiaser.study, debiaser.at(strength), method_axis(debiaser)
    dots = dots_on(study, entries, axis, debiased)
    marks = anchors(study, axis, (dot.word for dot in dots))
    dots += english_dots(study, dots, axis, debiased) if debiaser.method.bilingual else []
    about = Message(
        "Words travelling from their original place to where {method} puts them.",
        method=debiaser.method.name,
    )
    frame = dots if strength == 1 else movement(debiaser, 1, entries).dots
    return Scale(title, about, dots, marks, frame)


class FivePairs(NamedTuple):
    """Prokosch's Figure 4.13, and each pair's bias before and after, as in Tables 4.1 and 4.2."""

    scale: Scale
    biases: list[tuple[str, float, float]]
    fitted: bool
    missing: tuple[str, ...]


def five_pairs(debiaser: Debiaser, strength: float) -> FivePairs:
    """Follow the first five example occupations."""
    study, debiased = debiaser.study, debiaser.at(strength)
    nouns = study.language.examples["occupations"][:5]
    dots, frame = (association_dots(study, nouns, e) for e in (debiased, debiaser.at(1)))
    about = Message("Five pairs before and after debiasing.")
    pairs = tuple(pair for pair in study.lexicon.occupation_pairs if pair[0] in nouns)
    old, new = (run_pair_test(e, pairs, study.attribute.terms) for e in (study.embedding, debiased))
    sizes = (np.abs(result.asymmetries).tolist() for result in (old, new))
    return FivePairs(
        Scale(ASSOCIATION, about, dots, association_anchors(study), frame),
        list(zip(map(" / ".join, old.pairs.pairs), *sizes, strict=True)),
        is_fitted(debiased, new.pairs.words, new.attributes.words),
        new.pairs.missing + new.attributes.missing,
    )
