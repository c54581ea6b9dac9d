"""Hard debiasing: neutralise, then equalise."""

import numpy as np

from bias_core.axes import gender_direction
from bias_core.biased import protected_rows
from bias_core.debias.method import STUDY, Edit, Method, Settings, replacing_rows
from bias_core.geometry.linear import drop, lengths, unit
from bias_core.study import Study
from bias_core.vocabulary import Pair


def equalised(
    study: Study, pairs: tuple[Pair, ...], direction: np.ndarray
) -> dict[int, np.ndarray]:
    """Mirror each pair about the neutral plane. A word in two pairs goes with the first."""
    spellings = (str.lower, str.title, str.upper)
    variants = [(spell(a), spell(b)) for a, b in pairs for spell in spellings]
    found = study.vocabulary.select_pairs(pairs).rows.tolist()
    found += study.vocabulary.select_pairs(variants, strict=True).rows.tolist()
    new: dict[int, np.ndarray] = {}
    for first, second in found:
        if first not in new and second not in new:
            a, b = study.embedding.unit([first, second])
            centre = drop((a + b) / 2, direction)
            reach = np.sqrt(np.maximum(0, 1 - lengths(centre) ** 2)) * np.sign((a - b) @ direction)
            new[first], new[second] = centre + reach * direction, centre - reach * direction
    return new


def hard_edit(study: Study, pairs: tuple[Pair, ...], only: np.ndarray | None = None) -> Edit:
    """Neutralise every unprotected word, or `only` some rows, and equalise `pairs`."""
    direction = gender_direction(study.embedding, study.lexicon.definitional)
    protected = protected_rows(study)

    def neutralise(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        moves = ~np.isin(rows, protected) & (True if only is None else np.isin(rows, only))
        return unit(vectors - np.outer((vectors @ direction) * moves, direction))

    return Edit(replacing_rows(equalised(study, pairs, direction), neutralise))


def _fit(study: Study, _: Settings) -> Edit:
    return hard_edit(study, study.lexicon.equalize)


HARD = Method(
    "hard",
    "Hard debias",
    "Removes the gender direction from every unprotected word, and mirrors gendered pairs about "
    "it.",
    "Bolukbasi et al. 2016",
    STUDY,
    _fit,
    fitted_on=("definitional", "equalize"),
)
