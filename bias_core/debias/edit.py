"""What a fitted method does to vectors, and ways to build that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bias_core.base.messages import Message
from bias_core.debias.settings import Setting, Settings
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.encoder import Encode
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.rewriting import Rewriter
from bias_core.study import Study
from bias_core.study.neutral_words import spared

VectorMap = Callable[[np.ndarray], np.ndarray]
Apply = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Takes rows and their original vectors, which it must not change, and gives the new vectors."""
PROTECT = Setting(
    "protect",
    Message("Leave gendered words alone"),
    False,
    Message("The published method maps every word, “mother” and “he” included."),
)


@dataclass(frozen=True)
class Edit:
    """A fitted method.

    Attributes:
        fitted_rows: The words that the fit was given by a list or a label. Scores on them are
            marked. Statistics of the whole vocabulary, such as its covariance, name no word.
        partner: The English embedding, in this one's space, that a bilingual method ends with.
        notes: What the fit found that a reader of the results should know.
        of_vector: The method as a function of the vector alone, which is what an encoder gets.
        linear: That function is a matrix and an offset, and so can be exported.
        rewrite: What is done to a text before an encoder reads it.
        second: Another encoder, which reads the texts in place of the original.
    """

    apply: Apply
    fitted_rows: np.ndarray
    partner: Embedding | None = None
    notes: tuple[str, ...] = ()
    of_vector: VectorMap | None = None
    linear: bool = False
    rewrite: Rewriter | None = None
    second: Encode | None = None


def of_vector(function: VectorMap, fitted_rows: np.ndarray, *, linear: bool) -> Edit:
    """Return the edit that maps every vector alike."""
    return Edit(
        lambda _, vectors: function(vectors), fitted_rows, of_vector=function, linear=linear
    )


def rows_of(study: Study, *parts: np.ndarray | tuple[Pair, ...]) -> np.ndarray:
    """Gather arrays of rows and lists of pairs as one sorted array of rows."""
    select = study.vocabulary.select_pairs
    found = (part if isinstance(part, np.ndarray) else select(part).rows for part in parts)
    return np.unique(np.concatenate([rows.ravel() for rows in found]))


def sparing(stays: Callable[[np.ndarray], np.ndarray], apply: Apply) -> Apply:
    """Return `apply`, but leaving the rows that `stays` picks as they are."""

    def selective(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        result, kept = apply(rows, vectors), stays(rows)
        result[kept] = vectors[kept]
        return result

    return selective


def protecting(study: Study, settings: Settings, edit: Edit, *notes: str) -> Edit:
    """Honour the PROTECT setting, which makes an edit depend on the word, and add notes."""
    if settings[PROTECT.id]:
        edit = Edit(sparing(partial(spared, study), edit.apply), edit.fitted_rows)
    return replace(edit, notes=notes)


def replacing_rows(new: Mapping[int, np.ndarray], otherwise: Apply | None = None) -> Apply:
    """Give listed rows their `new` vectors, and the others what `otherwise` makes of them."""
    listed = np.array(sorted(new), np.intp)
    table = np.array([new[row] for row in listed.tolist()], np.float32)

    def apply(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        result = otherwise(rows, vectors) if otherwise else vectors.copy()
        if (hit := np.isin(rows, listed)).any():
            result[hit] = table[listed.searchsorted(rows[hit])]
        return result

    return apply
