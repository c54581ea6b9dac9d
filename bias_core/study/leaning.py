"""What a word's leaning is read along, and the neutral words ranked by it."""

from dataclasses import dataclass

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair
from bias_core.geometry.linear import drop, lengths
from bias_core.study import Study
from bias_core.study.axes import IDENTICAL, association_vector
from bias_core.study.neutral_words import candidate_rows
from bias_core.study.noun_gender import gender_differences
from bias_core.study.spread import projected


@memoized
def grammar_basis(study: Study, embedding: Embedding) -> np.ndarray:
    """Return the directions in which the grammatical genders differ in `embedding`."""
    return gender_differences(embedding, study.grammar.fitted)


def leaning_vector(study: Study, embedding: Embedding, pairs: tuple[Pair, ...]) -> np.ndarray:
    """Return the association vector of `pairs`, with grammatical gender taken out."""
    vector = association_vector(embedding, pairs)
    return drop(vector, grammar_basis(study, embedding)) if study.genders else vector


def bias_vector(study: Study, embedding: Embedding) -> np.ndarray:
    """Return the vector whose product with a unit word vector is b(w)."""
    return leaning_vector(study, embedding, study.attribute.bias_terms)


@dataclass(frozen=True, eq=False)
class WordBiases:
    """The candidate words with their bias in the original embedding, male side positive."""

    rows: np.ndarray
    bias: np.ndarray

    def extremes(self, per_side: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the most male and most female rows, and which are male.

        A small vocabulary gives at most a quarter of its words to each side.
        """
        count = min(per_side, len(self.rows) // 4)
        order = np.argsort(-self.bias, kind="stable")
        chosen = np.r_[order[:count], order[: -count - 1 : -1]]
        return self.rows[chosen], np.arange(2 * count) < count


@memoized
def original_ranking(study: Study, pairs: tuple[Pair, ...] | None = None) -> WordBiases:
    """Rank the candidate words by b(w), or by their association with other pairs."""
    original, rows = study.embedding, candidate_rows(study)
    vector = leaning_vector(study, original, pairs) if pairs else bias_vector(study, original)
    if lengths(vector)[0] < IDENTICAL:
        raise InputError(
            "The male and female terms have identical vectors, as after parity, so no word can be "
            "ranked by them: use the original embedding, or other terms."
        )
    return WordBiases(rows, projected(original, rows, vector))
