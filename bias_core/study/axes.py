"""The grammatical and semantic gender axes of an embedding."""

from dataclasses import dataclass

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair, PairSelection
from bias_core.geometry.linear import drop, lengths, orthonormal, pair_components
from bias_core.lexicon.known import known_pairs
from bias_core.lexicon.word_lists import Attribute
from bias_core.study.noun_gender import Grammar, gender_differences

IDENTICAL = 1e-6
"""Unit vectors that are nearer than this differ by rounding alone."""


@dataclass(frozen=True, eq=False)
class Axes:
    """Unit directions, all with the male side positive.

    Attributes:
        components: Up to two principal axes of the centred definitional pairs.
        shares: The variance that each principal axis explains.
        semantic: The components made orthogonal to the grammatical plane: safe to shift along.
        grammar_free: The first component made orthogonal to the genders' mean differences: safe
            to read from.
    """

    pairs: PairSelection
    components: np.ndarray
    shares: np.ndarray
    semantic: np.ndarray
    grammar_free: np.ndarray
    grammar: Grammar | None


def _components(embedding: Embedding, pairs: PairSelection) -> tuple[np.ndarray, np.ndarray]:
    male, female = embedding.unit(pairs.rows.T)
    if lengths(male - female).max() < IDENTICAL:
        raise InputError(
            "The definitional pairs have identical vectors, as after parity, so there is no gender "
            "axis: use the original embedding, or other pairs."
        )
    return pair_components(male, female)


@memoized
def gender_direction(embedding: Embedding, pairs: tuple[Pair, ...]) -> np.ndarray:
    """Return Bolukbasi's direction: the first principal axis of the centred pairs."""
    return _components(embedding, known_pairs(embedding, pairs, Message("definitional pairs")))[0][
        0
    ]


@memoized
def association_vector(embedding: Embedding, pairs: tuple[Pair, ...]) -> np.ndarray:
    """Return the vector whose product with a unit word vector is the association s(w)."""
    vectors = embedding.unit(
        known_pairs(embedding, pairs, Message("male and female terms"), 1).rows
    )
    return (vectors[:, 0] - vectors[:, 1]).mean(axis=0)


def fit_axes(embedding: Embedding, attribute: Attribute, grammar: Grammar | None) -> Axes:
    """Fit all axes. Without grammatical gender, the three kinds of axis coincide."""
    pairs = known_pairs(embedding, attribute.definitional, Message("definitional pairs"))
    components, shares = _components(embedding, pairs)
    components = components[:2]
    if grammar is None:
        return Axes(pairs, components, shares, components, components[0], None)
    semantic = orthonormal(np.vstack([grammar.plane, components]))[len(grammar.plane) :]
    grammar_free = orthonormal(drop(components[0], gender_differences(embedding, grammar.fitted)))[
        0
    ]
    return Axes(pairs, components, shares, semantic, grammar_free, grammar)
