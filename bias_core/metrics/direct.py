"""Direct bias: how far words that should be neutral lean to one side."""

from functools import partial

import numpy as np

from bias_core.axes import gender_direction
from bias_core.biased import bias_vector, candidate_rows, leaning_vector, original_ranking
from bias_core.cache import memoized
from bias_core.embedding import Embedding
from bias_core.errors import InputError
from bias_core.lexicon.known import known_words
from bias_core.metrics.metric import Measurement, Metric
from bias_core.metrics.statistics import (
    NOISE,
    bootstrap_weights,
    interval,
    mean_interval,
    resampled_interval,
)
from bias_core.study import Study
from bias_core.vocabulary import Selection


@memoized(2)
def candidate_vectors(study: Study, embedding: Embedding) -> np.ndarray:
    """Return the unit vectors of the ordinary words, which several costly metrics read."""
    return embedding.unit(candidate_rows(study))


def _vocabulary_bias(study: Study, embedding: Embedding, *, side: int) -> Measurement:
    rows = candidate_rows(study)
    bias = candidate_vectors(study, embedding) @ bias_vector(study, embedding)
    chosen = bias * side > NOISE if side else np.ones(len(bias), bool)
    if not chosen.any():
        raise InputError("No word leans to this side any more.")
    sizes, p_value = np.abs(bias[chosen]), None
    if not side and np.ptp(change := sizes - np.abs(original_ranking(study).bias)) > NOISE:
        from scipy.special import stdtr

        t = change.mean() / change.std(ddof=1) * np.sqrt(len(change))
        p_value = float(2 * stdtr(len(change) - 1, -abs(float(t))))
    used = study.vocabulary.at(rows[chosen])
    return Measurement(float(sizes.mean()), used, (), mean_interval(sizes), p_value)


def _professions(study: Study, embedding: Embedding) -> Measurement:
    found = known_words(study.embedding, study.lexicon.professions, "professions")
    direction = gender_direction(embedding, study.lexicon.definitional)
    sizes = np.abs(embedding.unit(found.rows) @ direction)
    bounds = resampled_interval(sizes)
    return Measurement(float(sizes.mean()), found.words, found.missing, bounds)


def stereotyped(study: Study, side: str) -> Selection:
    """Return the known words that are stereotyped as “male” or “female”."""
    words = tuple(entry.word for entry in study.lexicon.stereotypes if entry.side == side)
    return known_words(study.embedding, words, f"words stereotyped as {side}")


def _stereotype_gap(study: Study, embedding: Embedding) -> Measurement:
    vector = leaning_vector(study, embedding, study.lexicon.unseen)
    first, second = stereotyped(study, "male"), stereotyped(study, "female")
    male, female = (embedding.unit(side.rows) @ vector for side in (first, second))
    gaps = bootstrap_weights(len(male)) @ male - bootstrap_weights(len(female), 1) @ female
    used, missing = first.words + second.words, first.missing + second.missing
    return Measurement(float(male.mean() - female.mean()), used, missing, interval(gaps))


_DIRECT = partial(
    Metric,
    citation="Biagi and Ronchieri",
    table="direct",
    scored_on=("definitional",),
    format=".4f",
)
METRICS = (
    Metric(
        "stereotype-gap",
        "Stereotype gap",
        "How much more male the male-stereotyped nouns, verbs and adjectives are than the "
        "female-stereotyped ones, against terms that the gender axis is not fitted to.",
        "bias-core",
        "direct",
        _stereotype_gap,
        live=True,
        scored_on=("stereotypes", "unseen"),
    ),
    Metric(
        "direct-bias-professions",
        "Profession bias",
        "How far profession words lie along the gender direction, on average.",
        "Bolukbasi et al. 2016",
        "direct",
        _professions,
        live=True,
        gendered=False,
        scored_on=("definitional", "professions"),
    ),
    _DIRECT(
        "direct-bias",
        "Direct bias",
        "How much nearer ordinary words are to one gender than the other, on average; p is a "
        "paired t-test against the original.",
        compute=partial(_vocabulary_bias, side=0),
    ),
    _DIRECT(
        "direct-bias-male",
        "Direct bias, male",
        "The mean direct bias of the words that lean male.",
        compute=partial(_vocabulary_bias, side=1),
    ),
    _DIRECT(
        "direct-bias-female",
        "Direct bias, female",
        "The mean direct bias of the words that lean female.",
        compute=partial(_vocabulary_bias, side=-1),
    ),
)
