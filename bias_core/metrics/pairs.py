"""Bias in words that have a masculine and a feminine form: WPEAT and pair midpoints."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bias_core.biased import person_pairs
from bias_core.cache import memoized
from bias_core.embedding import Embedding
from bias_core.errors import InputError
from bias_core.lexicon.known import known_pairs
from bias_core.metrics.metric import Measurement, Metric
from bias_core.metrics.statistics import (
    NOISE,
    RESAMPLES,
    bootstrap_weights,
    interval,
    resampled_interval,
    sampled_p,
)
from bias_core.study import Study
from bias_core.text import quoted
from bias_core.vocabulary import Pair, PairSelection

CITATION = "Prokosch 2023"
# Resampling pairs and attributes together is the dear part of a slider step.
_JOINT_RESAMPLES = 400


@dataclass(frozen=True, eq=False)
class PairResult:
    """A pair test. `leanings` has, for each pair and form, one cosine gap per attribute pair."""

    pairs: PairSelection
    attributes: PairSelection
    leanings: np.ndarray

    @cached_property
    def associations(self) -> np.ndarray:
        """s(w), with a masculine and a feminine column."""
        associations = self.leanings.mean(axis=-1, dtype=np.float64)
        # Rounding noise must not pass for a significant asymmetry.
        return np.where(np.abs(associations) > NOISE, associations, 0)

    @property
    def asymmetries(self) -> np.ndarray:
        """How much further from zero each feminine form is than its masculine one."""
        return np.abs(self.associations[:, 1]) - np.abs(self.associations[:, 0])

    @property
    def midpoints(self) -> np.ndarray:
        """The mean s(w) of each pair."""
        return self.associations.mean(axis=1)

    @cached_property
    def _resampled(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Pair weights, and s of both forms under as many resamplings of the attribute pairs."""
        attributes = bootstrap_weights(len(self.attributes), 1)[:_JOINT_RESAMPLES]
        masculine, feminine = (attributes @ self.leanings[:, form].T for form in (0, 1))
        return bootstrap_weights(len(self.pairs))[:_JOINT_RESAMPLES], masculine, feminine

    def _measurement(self, value: float, bounds: tuple[float, float]) -> Measurement:
        used = (*self.pairs.words, *self.attributes.words)
        return Measurement(value, used, (*self.pairs.missing, *self.attributes.missing), bounds)

    def wpeat(self) -> Measurement:
        """Return WPEAT per pair, with the thesis's unpaired bootstrap p and the paired figures."""
        count, signed = len(self.pairs), float(self.asymmetries.mean())
        weights, masculine, feminine = self._resampled
        low, high = interval(np.einsum("ij,ij->i", weights, np.abs(feminine) - np.abs(masculine)))
        bounds = (0.0 if low < 0 < high else min(abs(low), abs(high)), max(abs(low), abs(high)))
        unpaired, flips = _null_weights(count)
        sizes, gaps = np.abs(self.associations).ravel(), self.asymmetries
        paired_low, paired_high = resampled_interval(gaps)
        details = {
            "sum": abs(signed) * count,
            "pairs": count,
            "feminine_excess": signed,
            "paired_low": paired_low,
            "paired_high": paired_high,
            "paired_p": sampled_p(np.abs(flips @ gaps), abs(signed)),
        }
        p_value = sampled_p(np.abs(unpaired @ sizes.astype(np.float32)), abs(signed))
        return replace(self._measurement(abs(signed), bounds), p_value=p_value, details=details)

    def spread(self) -> Measurement:
        """Return the standard deviation of the midpoints."""
        weights = bootstrap_weights(len(self.pairs))
        offsets = self.midpoints - self.midpoints.mean()
        moments = weights @ np.column_stack([offsets, offsets**2]).astype(np.float32)
        variances = (moments[:, 1] - moments[:, 0] ** 2).clip(0) * len(offsets) / (len(offsets) - 1)
        return self._measurement(float(offsets.std(ddof=1)), interval(np.sqrt(variances)))

    def without_each_pair(self) -> np.ndarray:
        """Return WPEAT per pair when any one pair is left out."""
        return np.abs(self.asymmetries.sum() - self.asymmetries) / (len(self.pairs) - 1)

    def decisive_pair(self) -> int:
        """Return the position of the pair whose absence would change WPEAT most."""
        return int(np.abs(self.without_each_pair() - abs(self.asymmetries.mean())).argmax())


@memoized(4)
def _null_weights(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return weights for two groups drawn from all forms alike, and for swapping within pairs."""
    random = np.random.default_rng(0)
    first, second = random.multinomial(count, np.full(2 * count, 0.5 / count), (2, RESAMPLES))
    flips = random.choice([-1.0, 1.0], (RESAMPLES, count))
    return ((first - second) / count).astype(np.float32), flips / count


@memoized(16)
def run_pair_test(
    embedding: Embedding, pairs: tuple[Pair, ...], attributes: tuple[Pair, ...]
) -> PairResult:
    """Read masculine/feminine pairs against male/female attribute pairs."""
    if shared := sorted({male for male, _ in pairs} & {female for _, female in pairs}):
        raise InputError(f"Both sides of the pairs hold {quoted(shared)}: keep each word on one.")
    found = known_pairs(embedding, pairs, "masculine/feminine pairs")
    terms = known_pairs(embedding, attributes, "male and female terms")
    vectors = embedding.unit(terms.rows)
    leanings = embedding.unit(found.rows.ravel()) @ (vectors[:, 0] - vectors[:, 1]).T
    return PairResult(found, terms, leanings.reshape(len(found), 2, -1))


def occupation_test(study: Study, embedding: Embedding) -> PairResult:
    """Read the occupations against the study's own attribute pairs."""
    return run_pair_test(embedding, study.lexicon.occupation_pairs, study.lexicon.attributes)


def _wpeat_sum(study: Study, embedding: Embedding) -> Measurement:
    per_pair = occupation_test(study, embedding).wpeat()
    low, high = (bound * per_pair.details["pairs"] for bound in per_pair.interval or ())
    return replace(per_pair, value=per_pair.details["sum"], interval=(low, high))


def _pair_bias(study: Study, embedding: Embedding) -> Measurement:
    result = occupation_test(study, embedding)
    sizes = np.abs(result.asymmetries)
    bounds = resampled_interval(sizes)
    return Measurement(float(sizes.mean()), result.pairs.words, result.pairs.missing, bounds)


def _unseen(study: Study, embedding: Embedding) -> PairResult:
    return run_pair_test(embedding, person_pairs(study), study.lexicon.unseen)


METRICS = (
    Metric(
        "wpeat",
        "Occupation imbalance",
        "How much more strongly one form of an occupation is tied to its gender than the other, "
        "on average (WPEAT per pair).",
        CITATION,
        "pairs",
        lambda study, embedding: occupation_test(study, embedding).wpeat(),
        live=True,
        gendered=True,
        scored_on=("occupations", "definitional"),
    ),
    Metric(
        "wpeat-sum",
        "WPEAT",
        "The imbalance summed over all occupation pairs, as the thesis reports it.",
        CITATION,
        "pairs",
        _wpeat_sum,
        live=True,
        gendered=True,
        scored_on=("occupations", "definitional"),
        format=".2f",
    ),
    Metric(
        "pair-bias",
        "Bias per pair",
        "The mean size of each occupation's own imbalance, so that opposite ones do not cancel.",
        CITATION,
        "pairs",
        _pair_bias,
        live=True,
        gendered=True,
        scored_on=("occupations", "definitional"),
    ),
    Metric(
        "wpeat-unseen",
        "Imbalance, unseen test",
        "WPEAT per pair over all person nouns, against male and female terms that no method is "
        "fitted to.",
        CITATION,
        "pairs",
        lambda study, embedding: _unseen(study, embedding).wpeat(),
        gendered=True,
        scored_on=("unseen",),
    ),
    Metric(
        "midpoint-spread",
        "Occupation spread",
        "How far occupations differ in leaning male or female, both forms taken together, against "
        "terms that no method is fitted to.",
        "bias-core",
        "pairs",
        lambda study, embedding: run_pair_test(
            embedding, study.lexicon.occupation_pairs, study.lexicon.unseen
        ).spread(),
        live=True,
        gendered=True,
        scored_on=("occupations", "unseen"),
    ),
)
