"""Hard debiasing: neutralise, then equalise."""

from dataclasses import replace

import numpy as np

from bias_core.base.messages import Message
from bias_core.debias.edit import Edit, of_vector, replacing_rows, rows_of
from bias_core.debias.method import BIAGI_RONCHIERI, Method
from bias_core.debias.settings import Settings
from bias_core.embeddings.vocabulary import Pair
from bias_core.geometry.linear import drop, lengths, unit
from bias_core.study import Study
from bias_core.study.axes import gender_direction
from bias_core.study.neutral_words import spared
from bias_core.study.pairs import pair_rows


def equalised(
    study: Study, pairs: tuple[Pair, ...], direction: np.ndarray
) -> dict[int, np.ndarray]:
    """Mirror each pair about the neutral plane. A word in two pairs goes with the first."""
    new: dict[int, np.ndarray] = {}
    for first, second in pair_rows(study, pairs).tolist():
        if first not in new and second not in new:
            a, b = study.embedding.unit([first, second])
            centre = drop((a + b) / 2, direction)
            reach = np.sqrt(np.maximum(0, 1 - lengths(centre) ** 2)) * np.sign((a - b) @ direction)
            new[first], new[second] = centre + reach * direction, centre - reach * direction
    return new


def hard_edit(study: Study, pairs: tuple[Pair, ...], only: np.ndarray | None = None) -> Edit:
    """Neutralise every word that is not spared, or `only` some rows, and equalise `pairs`."""
    direction = gender_direction(study.embedding, study.attribute.definitional)

    def neutralise(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        moves = ~spared(study, rows) & (True if only is None else np.isin(rows, only))
        return unit(vectors - np.outer((vectors @ direction) * moves, direction))

    fitted = rows_of(study, study.attribute.definitional, pair_rows(study, pairs))
    edit = of_vector(lambda vectors: drop(vectors, direction), fitted, linear=True)
    return replace(edit, apply=replacing_rows(equalised(study, pairs, direction), neutralise))


def _fit(study: Study, _: Settings) -> Edit:
    return hard_edit(study, study.lexicon.equalize)


HARD = Method(
    "hard",
    Message("Hard debias"),
    Message(
        "Removes the gender direction from every word whose gender is not justified, and "
        "mirrors listed gendered pairs about it."
    ),
    "Bolukbasi et al. 2016",
    BIAGI_RONCHIERI,
    _fit,
)
