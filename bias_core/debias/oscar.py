"""OSCaR: turning the occupation direction until it is at a right angle to gender."""

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.debias.edit import PROTECT, Edit, of_vector, protecting, rows_of
from bias_core.debias.method import MORE, Method
from bias_core.debias.settings import Settings
from bias_core.geometry.linear import orthonormal, principal_axes
from bias_core.study import Study
from bias_core.study.axes import gender_direction


def rectify(vectors: np.ndarray, gender: np.ndarray, concept: np.ndarray) -> np.ndarray:
    """Open the angle between two unit directions to 90°, keeping `gender` and all lengths."""
    concept = concept if concept @ gender >= 0 else -concept
    plane = orthonormal(np.stack([gender, concept]))
    opening = np.arccos(np.clip(concept @ gender, 0, 1))
    old = vectors @ plane.T
    angles = np.interp(
        np.arctan2(old[:, 1], old[:, 0]),
        [-np.pi, opening - np.pi, 0, opening, np.pi],
        [-np.pi, -np.pi / 2, 0, np.pi / 2, np.pi],
    )
    new = np.hypot(old[:, :1], old[:, 1:]) * np.column_stack([np.cos(angles), np.sin(angles)])
    return vectors + (new - old).astype(vectors.dtype) @ plane


def _fit(study: Study, settings: Settings) -> Edit:
    words = study.lexicon.professions or [job.masculine for job in study.lexicon.occupations]
    rows = study.vocabulary.select(words).rows
    if len(rows) < 3:
        raise InputError(
            "OSCaR needs 3 or more occupations, and the embedding has {count}: use a "
            "larger vocabulary.",
            count=len(rows),
        )
    concept = principal_axes(study.embedding.vectors(rows), 1)[0]
    gender = gender_direction(study.embedding, study.attribute.definitional)
    degrees = np.degrees(np.arccos(min(1, abs(concept @ gender))))
    note = Message("Opens the angle between the two from {degrees:.0f}° to 90°.", degrees=degrees)
    fitted = rows_of(study, rows, study.attribute.definitional)
    edit = of_vector(lambda vectors: rectify(vectors, gender, concept), fitted, linear=False)
    return protecting(study, settings, edit, note)


OSCAR = Method(
    "oscar",
    "OSCaR",
    Message(
        "Makes the main direction of occupations independent of gender, and by design deletes "
        "nothing."
    ),
    "Dev et al. 2021",
    MORE,
    _fit,
    (PROTECT,),
)
