"""Rankings of words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.linear import lengths
from bias_core.lexicon.language import Feature
from bias_core.metrics.pairs import run_pair_test
from bias_core.results.explore.card import pool_vectors
from bias_core.results.explore.placement import true_gender
from bias_core.study import Study
from bias_core.study.pairs import person_pairs

_MOVED = 1e-5
# Crossing the middle by less than this is no overcorrection.
_CLEAR_LEANING = 0.01
Scores = Callable[[Study, Embedding], np.ndarray]
"""Gives a score for each word of the pool; only positive ones are ranked."""


def _leaning(study: Study, embedding: Embedding) -> np.ndarray:
    return pool_vectors(study, embedding) @ study.axes.grammar_free


def _asymmetry(study: Study, _: Embedding) -> np.ndarray:
    result = run_pair_test(study.embedding, person_pairs(study), study.attribute.terms)
    scores, masculine = np.zeros(len(study.pool)), result.pairs.rows[:, 0]
    inside = masculine < len(scores)
    scores[masculine[inside]] = np.abs(result.asymmetries)[inside]
    return scores


def _mispredicted(study: Study, _: Embedding) -> np.ndarray:
    model, genders = study.grammar.model, study.genders
    places = model.place(pool_vectors(study, study.embedding))
    distances = lengths(places[:, None] - model.place(model.means))[..., 0]
    truths = [true_gender(study, word) for word in study.embedding.words[: len(places)]]
    allowed = np.array([[truth is None or g in truth for g in genders] for truth in truths])
    return np.where(allowed, distances, np.inf).min(axis=1) - distances.min(axis=1)


def _moved(study: Study, debiased: Embedding) -> np.ndarray:
    distances = lengths(pool_vectors(study, debiased) - pool_vectors(study, study.embedding))[:, 0]
    return distances * (distances > _MOVED)


def _overcorrected(study: Study, debiased: Embedding) -> np.ndarray:
    before, after = (_leaning(study, embedding) for embedding in (study.embedding, debiased))
    beyond = -np.sign(before - np.median(before)) * (after - np.median(after))
    return beyond * (beyond > _CLEAR_LEANING)


@dataclass(frozen=True)
class Ranking:
    """One way to rank, and what its score means. `side` is its sign on the grammar-free axis."""

    title: str
    column: str
    scores: Scores
    needs: tuple[str, ...] = ()
    debiased: bool = False
    side: int = 0


RANKINGS = {
    "male": Ranking(
        Message("Most male"),
        Message("Reading toward male"),
        lambda s, _: _leaning(s, s.embedding),
        side=1,
    ),
    "female": Ranking(
        Message("Most female"),
        Message("Reading toward female"),
        lambda s, _: -_leaning(s, s.embedding),
        side=-1,
    ),
    "asymmetric": Ranking(
        Message("Least symmetric pairs"),
        Message("Bias of the pair"),
        _asymmetry,
        (Feature.PERSON_PAIRS,),
    ),
    "mispredicted": Ranking(
        Message("Nouns whose gender is mispredicted"),
        Message("Margin of the error"),
        _mispredicted,
        (Feature.NOUN_GENDER,),
    ),
    "moved": Ranking(
        Message("Moved most by debiasing"), Message("Distance moved"), _moved, debiased=True
    ),
    "overcorrected": Ranking(
        Message("Overcorrected by debiasing"),
        Message("Distance past the median word"),
        _overcorrected,
        debiased=True,
    ),
}


def rank(
    study: Study,
    ranking: Ranking,
    debiased: Embedding,
    *,
    word_class: str | None,
    most_frequent: int,
    count: int,
) -> list[tuple[int, float]]:
    """Return the leading rows and their scores, among the most frequent words of one class."""
    scores, rows = ranking.scores(study, debiased), study.pool[:most_frequent]
    rows = rows[scores[rows] > 0]
    if word_class:
        rows = rows[study.classes.mask(rows, word_class)]
    ordered = rows[np.argsort(-scores[rows], kind="stable")].tolist()
    words = (row for row in ordered if study.embedding.words[row][:1].isalpha())
    return [(row, float(scores[row])) for row, _ in zip(words, range(count), strict=False)]
