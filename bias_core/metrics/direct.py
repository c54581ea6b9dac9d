"""Direct bias: how far words that should be neutral lean to one side."""

from dataclasses import replace
from functools import partial

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair, Selection
from bias_core.geometry.estimate import Estimate
from bias_core.geometry.linear import lengths
from bias_core.geometry.statistics import (
    NOISE,
    bootstrap_weights,
    interval,
    mean_interval,
    resampled_means,
    resampled_p,
)
from bias_core.lexicon.known import known_words
from bias_core.lexicon.language import Feature
from bias_core.lexicon.word_lists import GROUP_NAMES
from bias_core.metrics.metric import Measurement, Metric, mean_of
from bias_core.study import Study
from bias_core.study.axes import IDENTICAL, association_vector, gender_direction
from bias_core.study.leaning import bias_vector, leaning_vector, original_ranking
from bias_core.study.neutral_words import candidate_rows
from bias_core.study.spread import unit_matrix


@memoized
def candidate_vectors(study: Study, embedding: Embedding) -> np.ndarray:
    """Return the unit vectors of the ordinary words, which several costly metrics read."""
    return unit_matrix(embedding, candidate_rows(study))


def read_against(study: Study, found: Measurement, pairs: tuple[Pair, ...]) -> Measurement:
    """Record the male and female terms behind a measurement, and those that are lacking."""
    terms = study.vocabulary.select_pairs(pairs)
    return replace(found, terms=terms.words, missing=found.missing + terms.missing)


def _vocabulary_bias(study: Study, embedding: Embedding, *, side: int) -> Measurement:
    rows = candidate_rows(study)
    bias = candidate_vectors(study, embedding) @ bias_vector(study, embedding)
    chosen = bias * side > NOISE if side else np.ones(len(bias), bool)
    if not chosen.any():
        raise InputError("No word lies on this side of zero any more.")
    sizes, details = np.abs(bias[chosen]), {}
    if not side and np.ptp(change := sizes - np.abs(original_ranking(study).bias)) > NOISE:
        details["paired_p"] = Estimate.of_mean(change).p_value()
    sums, counts = resampled_means(np.column_stack([np.abs(bias) * chosen, chosen])).T
    found = Measurement(
        float(sizes.mean()),
        study.vocabulary.at(rows[chosen]),
        interval=mean_interval(sizes),
        details=details,
        resampled=sums / counts.clip(NOISE),
    )
    return read_against(study, found, study.attribute.bias_terms)


def _professions(study: Study, embedding: Embedding) -> Measurement:
    found = known_words(study.embedding, study.lexicon.professions, Message("professions"))
    pairs = study.attribute.definitional
    # Pairs that a method has tied show no direction, so the original's stands in.
    tied = lengths(association_vector(embedding, pairs))[0] < IDENTICAL
    direction = gender_direction(study.embedding if tied else embedding, pairs)
    sizes = np.abs(embedding.unit(found.rows) @ direction)
    return read_against(study, mean_of(sizes, found.words, found.missing), pairs)


def stereotyped(study: Study, side: str) -> Selection:
    """Return the known words that are stereotyped as “male” or “female”."""
    words = tuple(entry.word for entry in study.lexicon.stereotypes if entry.side == side)
    return known_words(
        study.embedding, words, Message("words stereotyped as {side}", side=GROUP_NAMES[side])
    )


def _stereotype_gap(study: Study, embedding: Embedding) -> Measurement:
    vector = leaning_vector(study, embedding, study.unseen)
    first, second = (stereotyped(study, group) for group in study.attribute.groups)
    male, female = (embedding.unit(side.rows) @ vector for side in (first, second))
    gaps = bootstrap_weights(len(male)) @ male - bootstrap_weights(len(female), 1) @ female
    used, missing = first.words + second.words, first.missing + second.missing
    value = float(male.mean() - female.mean())
    found = Measurement(value, used, missing, interval(gaps), resampled_p(gaps), resampled=gaps)
    return read_against(study, found, study.unseen)


_DIRECT = partial(
    Metric,
    citation="Biagi and Ronchieri",
    table="direct",
    format=".4f",
)
METRICS = (
    Metric(
        "stereotype-gap",
        Message("Stereotype gap"),
        Message(
            "How much more male the male-stereotyped nouns, verbs and adjectives are than the "
            "female-stereotyped ones, against terms that the gender axis is not fitted to."
        ),
        "bias-core",
        "direct",
        _stereotype_gap,
        live=True,
    ),
    Metric(
        "direct-bias-professions",
        Message("Profession bias"),
        Message("How far profession words lie along the gender direction, on average."),
        "Bolukbasi et al. 2016",
        "direct",
        _professions,
        live=True,
        needs=(Feature.PROFESSIONS,),
    ),
    _DIRECT(
        "direct-bias",
        Message("Direct bias"),
        Message("How much nearer ordinary words are to one gender than the other, on average."),
        compute=partial(_vocabulary_bias, side=0),
    ),
    _DIRECT(
        "direct-bias-male",
        Message("Direct bias, male"),
        Message("The mean direct bias of the words with b(w) above zero."),
        compute=partial(_vocabulary_bias, side=1),
    ),
    _DIRECT(
        "direct-bias-female",
        Message("Direct bias, female"),
        Message("The mean direct bias of the words with b(w) below zero."),
        compute=partial(_vocabulary_bias, side=-1),
    ),
)
