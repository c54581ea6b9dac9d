"""Anchors for a gender scale. Zero is not neutral, so a reading is judged beside these."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bias_core.base import messages
from bias_core.base.cache import memoized
from bias_core.base.messages import Message, joined
from bias_core.lexicon.pack_layout import Words
from bias_core.study import Study
from bias_core.study.axes import association_vector

KINDS = {
    "male": Message("male terms"),
    "female": Message("female terms"),
    "persons": Message("neutral persons"),
    "things": Message("things"),
}
SINGULAR, PLURAL = "singular", "plural"


class Anchor(NamedTuple):
    """Where words of one kind and number lie on a scale, in the original embedding."""

    label: str
    words: str
    mean: float
    low: float
    high: float


def anchor_words(study: Study, number: str) -> dict[str, Words]:
    """Return the anchors of one number, by kind."""
    return study.language.anchors.plural if number == PLURAL else study.language.anchors.singular


@memoized
def _listed_plurals(study: Study) -> frozenset[str]:
    pairs = study.attribute.held_out_terms.get("plurals", ())
    words = [word for listed in (*anchor_words(study, PLURAL).values(), *pairs) for word in listed]
    return frozenset(map(str.lower, words))


@memoized
def number_of(study: Study, entry: str) -> str:
    """Tell a plural by list, paradigm or ending. A form that is both counts as singular."""
    language, lower = study.language, entry.lower()
    if lower in _listed_plurals(study):
        return PLURAL
    if found := study.classes.person(entry):
        return PLURAL if found.form.endswith(PLURAL) else SINGULAR
    # Without a dictionary of nouns, any word may be a stem.
    stems = language.noun_genders or study.vocabulary.index
    if (
        lower in language.noun_genders
        or lower in language.more_noun_genders
        or (study.language.capitalised_nouns and study.vocabulary.cased and entry.islower())
    ):
        return SINGULAR
    for plural, singular in language.anchors.plural_endings:
        stem = lower.removesuffix(plural) + singular
        if lower.endswith(plural) and len(stem) > 2 and (stem in stems or _plain(stem) in stems):
            return PLURAL
    return SINGULAR


def _plain(stem: str) -> str:
    """Take off the umlauts that a plural may add."""
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in stem)


def anchors_in(study: Study, axis: np.ndarray, number: str) -> tuple[Anchor, ...]:
    """Return the anchors of one number that the embedding knows."""
    found = []
    for kind, words in anchor_words(study, number).items():
        if known := study.vocabulary.select(words):
            values = (study.embedding.unit(known.rows) @ axis).tolist()
            label = Message("{kind}, plural", kind=KINDS[kind]) if number == PLURAL else KINDS[kind]
            bounds = float(np.mean(values)), min(values), max(values)
            found.append(Anchor(label, ", ".join(known.entries), *bounds))
    return tuple(found)


def anchors(study: Study, axis: np.ndarray, entries: Iterable[str] = ()) -> tuple[Anchor, ...]:
    """Return the anchors on `axis` for each number that `entries` hold; by default the singular."""
    numbers = {number_of(study, entry) for entry in entries} or {SINGULAR}
    wanted = (number for number in (SINGULAR, PLURAL) if number in numbers)
    return tuple(anchor for number in wanted for anchor in anchors_in(study, axis, number))


def association_anchors(study: Study, entries: Iterable[str] = ()) -> tuple[Anchor, ...]:
    """Return the anchors on s(w)."""
    return anchors(study, association_vector(study.embedding, study.attribute.terms), entries)


def anchor_note(found: Iterable[Anchor], scale: str) -> str:
    """Give anchors in a sentence, for a scale that has no chart."""
    places = joined((joined([a.label, messages.number(a.mean, "+.3f")]) for a in found), "; ")
    return places and Message("Zero is not neutral. {scale}: {places}.", scale=scale, places=places)
