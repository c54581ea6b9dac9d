"""Balance: give all gendered pairs one difference, to which every other word is blind."""

from dataclasses import dataclass

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.debias.counterparts import (
    name_difference,
    paired_rows,
    person_forms,
    usual_difference,
)
from bias_core.debias.edit import Edit, replacing_rows, rows_of
from bias_core.debias.method import RECOMMENDED, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.erasure import Eraser
from bias_core.geometry.linear import covariance, drop, lengths, solve_with_ridge, unit
from bias_core.lexicon.classes import NEUTRAL, PERSON
from bias_core.lexicon.known import known_pairs
from bias_core.lexicon.language import Feature
from bias_core.study import Study
from bias_core.study.axes import association_vector
from bias_core.study.leaning import grammar_basis
from bias_core.study.lookalikes import plain_names
from bias_core.study.neutral_words import justified
from bias_core.study.pairs import person_pairs, training_differences, training_pairs
from bias_core.study.spread import moments

_RIDGE = 3
_LEAST_OVERLAP = 0.1


def _spread_eraser(study: Study, midpoints: np.ndarray) -> Eraser:
    """Return a ridge regression that shrinks how midpoints differ against any gendered pair."""
    reads = unit(training_differences(study))
    steps = drop(reads @ covariance(midpoints), study.grammar.plane)
    gram = steps @ reads.T
    damped = gram + (_RIDGE * np.trace(gram) / len(gram) + 1e-12) * np.eye(len(gram))
    return Eraser(
        midpoints.mean(axis=0), reads.T, np.linalg.solve(damped, steps).astype(np.float32)
    )


def _common_difference(study: Study, usual: np.ndarray, association: np.ndarray) -> np.ndarray:
    """Return the vector along which ordinary words vary least, of those that read like `usual`.

    It reads like it in the grammatical plane and in s(w), and is orthogonal to the differences
    between the genders' mean nouns, so that a noun's own gender draws it to neither form.
    """
    rows = study.background
    _, spread = moments(study.embedding, rows[study.classes.mask(rows, NEUTRAL)])
    kept = np.vstack([study.grammar.plane, association])
    genders = grammar_basis(study, study.embedding)
    reads = np.vstack([kept, genders])
    steps = solve_with_ridge(spread, _RIDGE * np.trace(spread) / len(spread), reads.T)
    wanted = np.r_[kept @ usual, np.zeros(len(genders))]
    return (steps @ np.linalg.lstsq(reads @ steps, wanted)[0]).astype(np.float32)


def _zeroing(plane: np.ndarray, *directions: np.ndarray) -> Eraser:
    """Return the shortest move outside `plane` that makes a word orthogonal to `directions`."""
    reads = np.vstack(directions)
    writes = np.linalg.pinv(drop(reads, plane)).T
    return Eraser(np.zeros(reads.shape[1], np.float32), reads.T, writes)


@dataclass(frozen=True, eq=False)
class _Balancer:
    """Makes ordinary words neutral, and puts a person noun's forms about a neutral midpoint.

    Attributes:
        neutralise: The move of an ordinary word.
        centre: The move of a pair's midpoint, after `even_out`.
        usual: The mean of masculine minus feminine in the original.
        common: What that difference becomes for every pair.
    """

    study: Study
    neutralise: Eraser
    centre: Eraser
    even_out: Eraser | None
    usual: np.ndarray
    common: np.ndarray

    def __call__(self, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        words = unit(vectors)
        moved = self.neutralise(words)
        if (persons := self.study.classes.mask(rows, PERSON)).any():
            forms, sides = person_forms(self.study, rows[persons], self.usual)
            midpoints = forms.mean(axis=1)
            centres = self.centre(self.even_out(midpoints) if self.even_out else midpoints)
            widening = sides[:, None] * (self.common - (forms[:, 0] - forms[:, 1])) / 2
            moved[persons] = words[persons] + centres - midpoints + widening
        moved = unit(moved) * lengths(vectors)
        stays = justified(self.study, rows)
        moved[stays] = vectors[stays]
        return moved

    def gendered_pairs(self, pairs: np.ndarray) -> dict[int, np.ndarray]:
        """Give listed pairs the common difference. A word in two pairs goes with the first."""
        new: dict[int, np.ndarray] = {}
        for pair in pairs[justified(self.study, pairs.ravel()).reshape(-1, 2).all(axis=1)].tolist():
            if new.keys().isdisjoint(pair):
                vectors = self.study.embedding.vectors(pair)
                forms = self.centre(unit(vectors).mean(axis=0)) + np.outer([1, -1], self.common / 2)
                new.update(zip(pair, unit(forms) * lengths(vectors), strict=True))
        return new


def _fit(study: Study, settings: Settings) -> Edit:
    original, axes = study.embedding, study.axes
    association = association_vector(original, study.attribute.terms)
    if (
        min(axes.semantic[0] @ axes.grammar_free, axes.semantic[0] @ unit(association))
        < _LEAST_OVERLAP
    ):
        raise InputError(
            "In this embedding gender cannot be told from grammar, so there is no safe way to "
            "shift: check the definitional pairs, or use larger vectors."
        )
    persons = known_pairs(original, person_pairs(study), Message("person pairs")).rows
    usual = usual_difference(study)
    common = _common_difference(study, usual, association)
    tested = study.vocabulary.select_pairs(study.attribute.held_out_terms.get("names", ())).rows
    names = np.setdiff1d(plain_names(study), tested)
    plane, by_name = study.grammar.plane, name_difference(study, names)
    by_term = unit(training_differences(study)).mean(axis=0)
    neutralise = _zeroing(plane, common, by_name, axes.grammar_free, by_term)
    centre = _zeroing(plane, common, by_name, association)
    even_out = (
        _spread_eraser(study, original.unit(persons).mean(axis=1)) if settings["broad"] else None
    )
    balancer = _Balancer(study, neutralise, centre, even_out, usual, common)
    gendered = paired_rows(study, training_pairs(study))
    fitted = rows_of(
        study, persons, training_pairs(study), gendered, names, study.grammar.fitted.rows
    )
    return Edit(replacing_rows(balancer.gendered_pairs(gendered), balancer), fitted)


BALANCE = Method(
    "balance",
    Message("Balance"),
    Message(
        "Gives the masculine and feminine forms of every pair the same difference, makes all "
        "ordinary words neutral to it, and keeps grammatical gender."
    ),
    "bias-core",
    RECOMMENDED,
    _fit,
    (
        Setting(
            "broad",
            Message("Balance against all gendered pairs"),
            True,
            Message(
                "Off, person nouns move less, and their balance carries over less well to "
                "other male and female terms."
            ),
        ),
    ),
    needs=(Feature.WORD_TABLE, Feature.NOUN_GENDER, Feature.PERSON_PAIRS),
    purpose=Message("for keeping the forms apart"),
    goal="stereotype-gap",
    axis="association",
)
