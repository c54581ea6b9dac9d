"""Soft debiasing, in closed form."""

from dataclasses import replace

import numpy as np

from bias_core.base.messages import Message
from bias_core.debias.edit import Edit, of_vector, rows_of
from bias_core.debias.method import BIAGI_RONCHIERI, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.linear import matrix_power, unit
from bias_core.study import Study
from bias_core.study.axes import gender_direction
from bias_core.study.neutral_words import spared


def soft_gram(
    everything: np.ndarray, neutral: np.ndarray, direction: np.ndarray, penalty: float
) -> np.ndarray:
    """Return the X that minimises |E X E' - E E'|² + penalty |N X g|², given E'E and N'N."""
    identity = np.eye(len(direction))
    inverse = matrix_power(everything, -1)
    a, ratio = inverse @ direction, inverse @ neutral
    system = identity + penalty / 2 * ((direction @ a) * identity + np.outer(a, direction)) @ ratio
    b = ratio @ np.linalg.solve(system, direction)
    return identity - penalty / 2 * (np.outer(a, b) + np.outer(b, a))


def _fit(study: Study, settings: Settings) -> Edit:
    vectors = study.embedding.unit(study.pool)
    gendered = vectors[spared(study, study.pool)]
    everything = (vectors.T @ vectors).astype(np.float64)
    direction = gender_direction(study.embedding, study.attribute.definitional)
    # The first term grows with the square of the vocabulary and the second linearly.
    penalty = 10 ** settings["log_weight"] * len(vectors) / study.embedding.dimensions
    gram = soft_gram(everything, everything - gendered.T @ gendered, direction, penalty)
    transform = matrix_power(gram, 0.5).astype(np.float32)
    edit = of_vector(
        lambda v: v @ transform, rows_of(study, study.attribute.definitional), linear=True
    )
    return replace(edit, apply=lambda _, vectors: unit(vectors @ transform))


SOFT = Method(
    "soft",
    Message("Soft debias"),
    Message(
        "Finds one linear map that weakens the gender direction while keeping all similarities "
        "close."
    ),
    "Bolukbasi et al. 2016",
    BIAGI_RONCHIERI,
    _fit,
    (
        Setting(
            "log_weight",
            Message("Weight of the bias term, as a power of ten"),
            1.0,
            Message(
                "λ is this weight times words per dimension, so it acts alike on any vocabulary."
            ),
            limits=(-4, 4),
        ),
    ),
)
