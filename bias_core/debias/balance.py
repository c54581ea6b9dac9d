"""Balance: debias a whole gendered vocabulary, and move nothing in the grammatical plane."""

from dataclasses import dataclass

import numpy as np

from bias_core.axes import association_vector
from bias_core.biased import grammar_basis, person_pairs, training_differences
from bias_core.debias.method import RECOMMENDED, Edit, Method, Setting, Settings
from bias_core.errors import InputError
from bias_core.geometry.erasure import Eraser
from bias_core.geometry.linear import covariance, drop, lengths, orthonormal, unit
from bias_core.lexicon.classes import JUSTIFIED, PERSON
from bias_core.lexicon.known import known_pairs
from bias_core.study import Study

_NEWTON_ROUNDS = 4
# Chosen on other lists and benchmarks than those that docs/balance.md reports.
_RIDGE = 4
_LEAST_OVERLAP = 0.1


def _spread_eraser(study: Study, midpoints: np.ndarray, plane: np.ndarray) -> Eraser:
    """Return a ridge regression that shrinks how midpoints differ against any gendered pair."""
    reads = unit(training_differences(study))
    steps = drop(reads @ covariance(midpoints), plane)
    gram = steps @ reads.T
    damped = gram + (_RIDGE * np.trace(gram) / len(gram) + 1e-12) * np.eye(len(gram))
    return Eraser(
        midpoints.mean(axis=0), reads.T, np.linalg.solve(damped, steps).astype(np.float32)
    )


@dataclass(frozen=True, eq=False)
class _Balancer:
    """Moves ordinary words until they read zero, and paradigms until they are centred."""

    study: Study
    step_per_reading: np.ndarray
    association: np.ndarray
    erase: Eraser | None
    difference: np.ndarray

    def __call__(self, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        classes, words = self.study.classes, unit(vectors)
        steps = np.outer(words @ self.study.axes.reading, -self.step_per_reading)
        if (persons := classes.mask(rows, PERSON)).any():
            steps[persons] = self._paradigm_steps(rows[persons])
        words += steps
        words *= lengths(vectors) / lengths(words).clip(1e-12)
        justified = classes.mask(rows, JUSTIFIED)
        words[justified] = vectors[justified]
        return words

    def _pair_of(self, row: int) -> tuple[int, int]:
        """Return the masculine and feminine row that decide a word's step; -1 for a lacking one."""
        found = self.study.classes.person(self.study.embedding.words[row])
        if found is None:  # The user has ruled it a person noun.
            return row, -1
        forms = [self.study.vocabulary.index.get(form, -1) for form in found.paradigm]
        pair = min((forms[0], forms[1]), (forms[2], forms[3]), key=lambda pair: pair.count(-1))
        if max(pair) >= 0:
            return pair
        # The vocabulary has only a case form or a gender-star form.
        return (-1, row) if found.form == "inclusive" else (row, -1)

    def _paradigm_steps(self, rows: np.ndarray) -> np.ndarray:
        pairs = np.array([self._pair_of(row) for row in rows.tolist()])
        forms = self.study.embedding.unit(np.where(pairs < 0, pairs[:, ::-1], pairs))
        # A lacking form is imagined at the usual distance from the one that exists.
        lacking = (pairs < 0)[..., None]
        forms = unit(forms + lacking * np.stack([self.difference, -self.difference]))
        axis = self.study.axes.semantic[0]
        midpoints = forms.mean(axis=1)
        steps = (self.erase(midpoints) if self.erase else midpoints) - midpoints
        for _ in range(_NEWTON_ROUNDS):
            moved = forms + steps[:, None]
            sizes = lengths(moved)[..., 0]
            excess = (moved @ self.association / sizes).sum(axis=1) / (1 / sizes).sum(axis=1)
            steps -= np.outer(excess / (axis @ self.association), axis)
        return steps


def _fit(study: Study, settings: Settings) -> Edit:
    original, axes = study.embedding, study.axes
    association = association_vector(original, study.lexicon.attributes)
    if min(axes.semantic[0] @ axes.reading, axes.semantic[0] @ unit(association)) < _LEAST_OVERLAP:
        raise InputError(
            "In this embedding gender cannot be told from grammar, so there is no safe way to "
            "shift: check the definitional pairs, or use larger vectors."
        )
    pairs = original.unit(known_pairs(original, person_pairs(study), "person pairs").rows)
    plane = orthonormal(study.grammar.model.scalings.T)
    direction, erase = axes.semantic[0], None
    if settings["broad"]:
        erase = _spread_eraser(study, pairs.mean(axis=1), plane)
        # Shifting along what all gendered pairs share costs less similarity than the axis does.
        free = unit(drop(training_differences(study), grammar_basis(study, original)))
        shared = unit(drop(np.linalg.svd(free, full_matrices=False)[2][0], plane))
        direction = shared if abs(shared @ axes.reading) > 0.5 else direction
    difference = (pairs[:, 0] - pairs[:, 1]).mean(axis=0)
    step = direction / (direction @ axes.reading)
    return Edit(_Balancer(study, step, association, erase, difference))


BALANCE = Method(
    "balance",
    "Balance",
    "Centres every person noun's masculine and feminine forms, makes all ordinary words neutral, "
    "and leaves grammar and rightly gendered words alone.",
    "bias-core",
    RECOMMENDED,
    _fit,
    (
        Setting(
            "broad",
            "Balance against all gendered pairs",
            True,
            "Off, words move along the one semantic axis only: a smaller change that carries "
            "over less well to other male and female terms.",
        ),
    ),
    gendered=True,
    fitted_on=("definitional",),
    axis="reading",
)
