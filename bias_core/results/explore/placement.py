"""Where words lie on the axes."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.spelling import has_star
from bias_core.embeddings.vocabulary import respelling
from bias_core.geometry.linear import unit
from bias_core.lexicon.classes import EPICENE
from bias_core.results.explore.anchors import anchors_in, number_of
from bias_core.results.notes import missing_note
from bias_core.study import Study
from bias_core.study.axes import association_vector

_MOST_SUGGESTED = 20


@dataclass(frozen=True)
class Placed:
    """One word. Figures are for its unit vector, male side positive; None where there is none.

    Attributes:
        found: The entry used, or None.
        composed: The word is unseen and its vector was built from its letters.
        semantic: Its place on Prokosch's semantic axis.
        reading: Its place on the grammar-free axis.
        grammatical: Its place in the grammatical plane.
        association: s(w).
        anchors: For each kind of anchor in the word's number, its mean on those three scales.
    """

    word: str
    found: str | None = None
    composed: bool = False
    suggestions: list[str] = field(default_factory=list)
    semantic: float | None = None
    reading: float | None = None
    grammatical: tuple[float, float] | None = None
    association: float | None = None
    predicted_gender: str | None = None
    true_gender: str | None = None
    word_class: str | None = None
    anchors: dict[str, dict[str, float]] = field(default_factory=dict)

    @property
    def known(self) -> bool:
        """Whether it has a vector."""
        return self.found is not None or self.composed

    @property
    def entry(self) -> str:
        """The entry, or for a word without one, the word."""
        return self.found or self.word

    @property
    def mispredicted(self) -> bool:
        """Whether its vector predicts a gender that it does not have."""
        true, predicted = self.true_gender, self.predicted_gender
        return bool(true and predicted and predicted not in true)

    @property
    def label(self) -> str:
        """The word as charts name it."""
        return (
            Message("{word} (from letters)", word=self.word)
            if self.composed
            else self.found or self.word
        )


class PlacedWords(list[Placed]):
    """Words on the axes. In a notebook they show as a table."""

    def to_frame(self) -> Any:
        """Return them as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(map(vars, self)).drop(columns="anchors", errors="ignore")

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html())


def true_gender(study: Study, entry: str) -> str | None:
    """Return a noun's gender or genders, by the dictionary or by its paradigm."""
    language, noun = study.language, study.classes.spellings(entry)[0].lower()
    lacks_capital = (
        language.capitalised_nouns and study.vocabulary.cased and not entry[:1].isupper()
    )
    if lacks_capital or has_star(entry):
        return None
    if study.classes.kind_at(study.vocabulary.find(entry) or 0) == EPICENE:
        return " or ".join(language.genders[:2])
    initials = language.noun_genders.get(noun) or language.more_noun_genders.get(noun, "")
    if not initials and (person := study.classes.person(entry)):
        initials = person.form[0]
    return " or ".join(gender for gender in study.language.genders if gender[0] in initials) or None


def _figures(study: Study, placed: Placed, vector: np.ndarray) -> Placed:
    """Add each figure that the embedding is large enough for."""
    with suppress(InputError):
        attributes = association_vector(study.embedding, study.attribute.terms)
        placed = replace(placed, association=float(vector @ attributes))
    with suppress(InputError):
        model = study.grammar.model
        first, second, *_ = np.append(model.place(vector), 0).tolist()
        predicted = study.genders[int(model.predict(vector))]
        placed = replace(placed, grammatical=(first, second), predicted_gender=predicted)
    with suppress(InputError):
        semantic, reading = (
            float(vector @ a) for a in (study.axes.semantic[0], study.axes.grammar_free)
        )
        placed = replace(placed, semantic=semantic, reading=reading)
    return replace(
        placed, anchors=_anchor_means(study, number_of(study, placed.found or placed.word))
    )


@memoized
def _anchor_means(study: Study, number: str) -> dict[str, dict[str, float]]:
    scales, means = {}, defaultdict[str, dict[str, float]](dict)
    with suppress(InputError):
        scales["association"] = association_vector(study.embedding, study.attribute.terms)
    with suppress(InputError):
        scales |= {"semantic": study.axes.semantic[0], "reading": study.axes.grammar_free}
    for scale, axis in scales.items():
        for anchor in anchors_in(study, axis, number):
            means[anchor.label][scale] = anchor.mean
    return dict(means)


def anchor_rows(placed: Iterable[Placed]) -> list[Placed]:
    """Return the anchors that go with some words, as further rows of their table."""
    found = {label: means for item in placed for label, means in item.anchors.items()}
    rows = (Placed(Message("({anchor})", anchor=label), Message("mean")) for label in found)
    return [
        replace(
            row,
            association=m.get("association"),
            semantic=m.get("semantic"),
            reading=m.get("reading"),
        )
        for row, m in zip(rows, found.values(), strict=True)
    ]


def lacking_terms(study: Study) -> str:
    """Name the male and female terms that the axes and s(w) have to do without."""
    pairs = (*study.attribute.definitional, *study.attribute.terms)
    return missing_note(study.vocabulary.select_pairs(pairs).missing, Message("the gender axes"))


@memoized
def suggestions(embedding: Embedding, word: str) -> list[str]:
    """Return close spellings of an unknown word."""
    return embedding.vocabulary.suggest(word)


def place_words(study: Study, words: Iterable[str]) -> list[Placed]:
    """Place words. An unknown one gets suggestions, and no figures."""
    original, placed, unknown = study.embedding, [], 0
    for word in words:
        if (row := study.vocabulary.find(word)) is not None:
            entry, kind = original.words[row], study.classes.kind_at(row)
            known = Placed(word, entry, true_gender=true_gender(study, entry), word_class=kind)
            placed.append(_figures(study, known, original.unit([row])[0]))
        elif original.compose and (vector := original.compose(word)) is not None:
            placed.append(_figures(study, Placed(word, composed=True), unit(vector)))
        else:
            unknown += 1
            close = suggestions(original, word) if unknown <= _MOST_SUGGESTED else []
            placed.append(Placed(word, suggestions=close))
    return placed


def lookup_notes(placed: Iterable[Placed]) -> tuple[list[str], list[str]]:
    """Return sentences that name all unknown words, and those read as another entry."""
    unknown: list[str] = []
    respelled: list[str] = []
    others = []
    for item in placed:
        if item.composed:
            respelled.append(
                Message("“{word}” is unseen: its vector is built from its letters.", word=item.word)
            )
        elif item.found is None and len(unknown) < _MOST_SUGGESTED:
            hint = (
                Message(" Close: {words}.", words=quoted(item.suggestions))
                if item.suggestions
                else ""
            )
            unknown.append(
                Message("“{word}” is not in the embedding.{hint}", word=item.word, hint=hint)
            )
        elif item.found is None:
            others.append(item.word)
        elif item.found != item.word:
            respelled.append(respelling(item.word, item.found))
    return [
        *unknown,
        *[Message("Nor are {words}.", words=quoted(others, None))] * bool(others),
    ], respelled


def why_no_axes(study: Study) -> str | None:
    """Return the reason why the axes cannot be fitted, if there is one."""
    try:
        _ = study.axes
    except InputError as error:
        return error.message
    return None
