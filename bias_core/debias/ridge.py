"""Half-sibling regression and conceptors, which share one shrinking matrix."""

from dataclasses import replace

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.debias.edit import PROTECT, Apply, Edit, of_vector, protecting, sparing
from bias_core.debias.method import BIAGI_RONCHIERI, MORE, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.study import Study

# The published ridges suit GloVe's scale, so they are rescaled to the vectors at hand.
_GLOVE_SQUARED_LENGTH = 40


def gendered_rows(study: Study) -> np.ndarray:
    """Return the rows of the words that are gendered by definition."""
    rows = study.vocabulary.select(
        word for pair in study.lexicon.gendered_pairs for word in pair
    ).rows
    if len(rows) < 4:
        raise InputError(
            "The embedding has {count} of the gendered words, and 4 or more are needed: "
            "use a larger vocabulary.",
            count=len(rows),
        )
    return rows


def shrinker(gendered: np.ndarray, ridge: float) -> np.ndarray:
    """Return the matrix that leaves of a vector what ridge regression on `gendered` cannot fit."""
    gram = gendered.T.astype(np.float64) @ gendered
    return (ridge * np.linalg.inv(gram + ridge * np.eye(len(gram)))).astype(np.float32)


def shrinking(gendered: np.ndarray, matrix: np.ndarray) -> Apply:
    """Return HSR's map, which leaves the rows that it regresses on as they are."""
    return sparing(lambda rows: np.isin(rows, gendered), lambda _, vectors: vectors @ matrix)


def _scale(vectors: np.ndarray) -> float:
    return float((vectors.astype(np.float64) ** 2).sum(axis=1).mean()) / _GLOVE_SQUARED_LENGTH


def _fit_hsr(study: Study, settings: Settings) -> Edit:
    rows = gendered_rows(study)
    gendered = study.embedding.vectors(rows)
    matrix = shrinker(gendered, settings["ridge"] * _scale(gendered))
    return replace(
        of_vector(lambda v: v @ matrix, rows, linear=True), apply=shrinking(rows, matrix)
    )


def _fit_conceptor(study: Study, settings: Settings) -> Edit:
    rows = gendered_rows(study)
    gendered = study.embedding.vectors(rows)
    matrix = shrinker(gendered, len(gendered) / settings["aperture"] ** 2 * _scale(gendered))
    return protecting(study, settings, of_vector(lambda v: v @ matrix, rows, linear=True))


RIDGE = Setting(
    "ridge", Message("Ridge"), 60.0, Message("A smaller ridge removes more."), limits=(0.01, 10_000)
)
HSR = Method(
    "hsr",
    Message("Half-sibling regression"),
    Message("Subtracts from each word the part of it that the gendered words can predict."),
    "Yang and Feng 2020",
    BIAGI_RONCHIERI,
    _fit_hsr,
    (RIDGE,),
)
CONCEPTOR = Method(
    "conceptor",
    Message("Conceptor"),
    Message("Dampens every direction in proportion to how much the gendered words use it."),
    "Karve, Ungar and Sedoc 2019",
    MORE,
    _fit_conceptor,
    (
        Setting(
            "aperture",
            Message("Aperture"),
            2.0,
            Message("A wider aperture removes more."),
            limits=(0.01, 100),
        ),
        PROTECT,
    ),
)
