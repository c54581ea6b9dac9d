"""The grammatical gender of nouns for things, as an embedding holds it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.disk_cache import stored
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.discriminant import Discriminant, fit_discriminant
from bias_core.geometry.linear import lengths, orthonormal
from bias_core.lexicon.classes import NEUTRAL, WordClasses
from bias_core.lexicon.language import Language
from bias_core.lexicon.word_lists import load_lexicon

NOUNS_PER_GENDER = 2600
HELD_OUT_PER_GENDER = 300
FEWEST_NOUNS = 12
_READABLE = 0.85


@dataclass(frozen=True, eq=False)
class Nouns:
    """Rows of nouns and the position of each one's gender in the pack's genders."""

    rows: np.ndarray
    labels: np.ndarray


@dataclass(frozen=True, eq=False)
class Grammar:
    """What frequent nouns for things show of grammatical gender."""

    model: Discriminant
    fitted: Nouns
    held_out: Nouns

    @cached_property
    def plane(self) -> np.ndarray:
        """An orthonormal basis of the plane. A step at right angles to it keeps noun gender."""
        return orthonormal(self.model.scalings.T)


def gender_differences(embedding: Embedding, nouns: Nouns) -> np.ndarray:
    """Return an orthonormal basis of the differences between the genders' mean vectors."""
    means = np.zeros((nouns.labels.max() + 1, embedding.dimensions), np.float32)
    for gender, mean in enumerate(means):
        rows = nouns.rows[nouns.labels == gender]
        # This runs at each slider step, and blocks that fit the processor's cache halve its time.
        for block in np.array_split(rows, len(rows) // 700 + 1):
            vectors = embedding.vectors(block)
            mean += (1 / lengths(vectors)[:, 0].clip(1e-12)) @ vectors / len(rows)
    return orthonormal(means[0] - means[1:])


def _choose_nouns(embedding: Embedding, language: Language) -> np.ndarray:
    """Take each gender's most frequent nouns that name neither a person nor anything gendered."""
    lexicon, vocabulary = load_lexicon(language), embedding.vocabulary
    classes = WordClasses(embedding, lexicon)
    initials = [gender[0] for gender in lexicon.language.genders]
    candidates: list[list[int]] = [[] for _ in initials]
    for noun, genders in language.table("nouns"):
        row = vocabulary.find(noun, strict=True)
        is_person = noun.lower() in language.first_names or noun in language.epicenes
        if row is not None and genders in initials and not is_person:
            candidates[initials.index(genders)].append(row)
    chosen = []
    for rows in candidates:
        things: list[int] = []
        for row in sorted(set(rows)):
            if classes.sort(vocabulary.words[row]) == NEUTRAL:
                things.append(row)
            if len(things) == NOUNS_PER_GENDER + HELD_OUT_PER_GENDER:
                break
        chosen.append(things)
    size = min(map(len, chosen))
    return np.array([things[:size] for things in chosen], np.intp)


@stored
def grammar_of(embedding: Embedding, language: Language) -> Grammar:
    """Fit the grammatical plane."""
    by_gender = _choose_nouns(embedding, language)
    genders, size = by_gender.shape
    if size < FEWEST_NOUNS or embedding.dimensions < genders:
        raise InputError(
            "Grammatical gender needs {fewest_nouns} known nouns of each gender and "
            "{genders} dimensions, but the embedding has {size} and {dimensions}: use a "
            "larger one.",
            fewest_nouns=FEWEST_NOUNS,
            genders=genders,
            size=size,
            dimensions=embedding.dimensions,
        )
    cut = size * NOUNS_PER_GENDER // (NOUNS_PER_GENDER + HELD_OUT_PER_GENDER)
    fitted, held_out = (
        Nouns(part.ravel(), np.repeat(np.arange(genders), part.shape[1]))
        for part in (by_gender[:, :cut], by_gender[:, cut:])
    )
    return Grammar(fit_discriminant(embedding.unit(fitted.rows), fitted.labels), fitted, held_out)


@memoized
def why_no_noun_gender(embedding: Embedding, language: Language) -> str:
    """Say so if the gender of held-out nouns cannot be read, as in most sentence encoders."""
    grammar = grammar_of(embedding, language)
    nouns = grammar.held_out
    right = float(np.mean(grammar.model.predict(embedding.unit(nouns.rows)) == nouns.labels))
    if right >= _READABLE:
        return ""
    return Message(
        "Noun gender cannot be read reliably from this encoder: a classifier gets {right:.0%} of "
        "nouns right, and {needed:.0%} are needed.",
        right=right,
        needed=_READABLE,
    )
