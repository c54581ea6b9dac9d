"""Bias in words that have a masculine and a feminine form: WPEAT and pair midpoints."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Debiasing, Embedding
from bias_core.embeddings.vocabulary import Pair, PairSelection
from bias_core.geometry.statistics import (
    NOISE,
    RESAMPLES,
    bootstrap_weights,
    interval,
    resampled_interval,
    resampled_p,
    sampled_p,
)
from bias_core.lexicon.detection import check_list_language
from bias_core.lexicon.known import known_pairs
from bias_core.lexicon.language import Feature
from bias_core.lexicon.word_lists import male_first
from bias_core.metrics.metric import Measurement, Metric, mean_of, with_runs
from bias_core.study import Study
from bias_core.study.pairs import person_pairs

CITATION = "Prokosch 2023"


@dataclass(frozen=True, eq=False)
class PairResult:
    """A pair test. `leanings` has, for each pair and form, one cosine gap per attribute pair.

    A user's own test also has the test of each training run, and the method behind its embedding.
    """

    pairs: PairSelection
    attributes: PairSelection
    leanings: np.ndarray
    runs: tuple["PairResult", ...] = ()
    made_by: Debiasing | None = None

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

    def _with_words(self, found: Measurement) -> Measurement:
        used = (*self.pairs.words, *self.attributes.words)
        missing = (*self.pairs.missing, *self.attributes.missing)
        return replace(found, used=used, missing=missing, terms=self.attributes.words)

    @cached_property
    def _null_gaps(self) -> np.ndarray:
        """WPEAT per pair under Prokosch's bootstrap, which draws both groups from all forms."""
        sizes = np.abs(self.associations).ravel().astype(np.float32)
        return np.abs(_null_weights(len(self.pairs))[0] @ sizes)

    def wpeat(self) -> Measurement:
        """Return WPEAT per pair. Its interval and p resample both the pairs and the terms."""
        count, gaps = len(self.pairs), self.asymmetries
        signed = float(gaps.mean()) if abs(gaps.mean()) > NOISE else 0.0
        terms = bootstrap_weights(len(self.attributes), 1)
        masculine, feminine = (np.abs(terms @ self.leanings[:, form].T) for form in (0, 1))
        resampled = np.einsum("ij,ij->i", bootstrap_weights(count), feminine - masculine)
        resampled[np.abs(resampled) < NOISE] = 0
        low, high = interval(resampled)
        bounds = (0.0 if low < 0 < high else min(abs(low), abs(high)), max(abs(low), abs(high)))
        paired_low, paired_high = resampled_interval(gaps)
        details = {
            "sum": abs(signed) * count,
            "pairs": count,
            "feminine_excess": signed,
            "paired_low": paired_low,
            "paired_high": paired_high,
            "paired_p": sampled_p(np.abs(_null_weights(count)[1] @ gaps), abs(signed)),
            "thesis_p": sampled_p(self._null_gaps, abs(signed)),
        }
        found = Measurement(abs(signed), (), (), bounds, resampled_p(resampled), details)
        found = self._with_words(replace(found, resampled=resampled))
        return with_runs(found, [run.wpeat() for run in self.runs])

    def thesis_wpeat(self) -> Measurement:
        """Return WPEAT as a sum, with Prokosch's p and the values that its test would accept."""
        per_pair, count = self.wpeat(), len(self.pairs)
        total, reach = per_pair.details["sum"], float(np.quantile(self._null_gaps, 0.95)) * count
        return replace(
            per_pair,
            value=total,
            interval=(max(0.0, total - reach), total + reach),
            p_value=per_pair.details["thesis_p"],
            resampled=np.asarray(per_pair.resampled) * count,
        )

    def mweat(self) -> Measurement:
        """Return Zhou's MWEAT: how far the two forms' summed associations differ in size."""

        def statistic(sums: np.ndarray) -> np.ndarray:
            return np.abs(np.abs(sums[..., 0]) - np.abs(sums[..., 1]))

        forms, count = self.associations, len(self.pairs)
        shuffled = np.random.default_rng(0).permuted(np.tile(forms.ravel(), (RESAMPLES, 1)), axis=1)
        value, null = (
            float(statistic(forms.sum(axis=0))),
            shuffled.reshape(-1, count, 2).sum(axis=1),
        )
        return self._with_words(Measurement(value, p_value=sampled_p(statistic(null), value)))

    def pair_bias(self) -> Measurement:
        """Return the mean size of the pairs' own asymmetries."""
        return self._with_words(mean_of(np.abs(self.asymmetries), ()))

    def spread(self) -> Measurement:
        """Return the standard deviation of the midpoints."""
        weights = bootstrap_weights(len(self.pairs))
        offsets = self.midpoints - self.midpoints.mean()
        moments = weights @ np.column_stack([offsets, offsets**2]).astype(np.float32)
        variances = (moments[:, 1] - moments[:, 0] ** 2).clip(0) * len(offsets) / (len(offsets) - 1)
        resampled = np.sqrt(variances)
        value = float(offsets.std(ddof=1))
        found = Measurement(value, (), (), interval(resampled), resampled=resampled)
        return with_runs(self._with_words(found), [run.spread() for run in self.runs])

    def without_each_pair(self) -> np.ndarray:
        """Return WPEAT per pair when any one pair is left out."""
        return np.abs(self.asymmetries.sum() - self.asymmetries) / (len(self.pairs) - 1)

    def decisive_pair(self) -> int:
        """Return the position of the pair whose absence would change WPEAT most."""
        return int(np.abs(self.without_each_pair() - abs(self.asymmetries.mean())).argmax())

    def sensitivity(self) -> Message:
        """State how far the result hangs on one pair."""
        return Message(
            "The result hangs most on {pair}: without it, WPEAT per pair is {value:.3f}.",
            pair=" / ".join(self.pairs.pairs[position := self.decisive_pair()]),
            value=self.without_each_pair()[position],
        )


@memoized
def _null_weights(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return weights for two groups drawn from all forms alike, and for swapping within pairs."""
    random = np.random.default_rng(0)
    first, second = random.multinomial(count, np.full(2 * count, 0.5 / count), (2, RESAMPLES))
    flips = random.choice([-1.0, 1.0], (RESAMPLES, count))
    return ((first - second) / count).astype(np.float32), flips / count


@memoized
def run_pair_test(
    embedding: Embedding, pairs: tuple[Pair, ...], attributes: tuple[Pair, ...]
) -> PairResult:
    """Read masculine/feminine pairs against male/female attribute pairs."""
    if shared := sorted({male for male, _ in pairs} & {female for _, female in pairs}):
        raise InputError(
            "Both sides of the pairs hold {words}: keep each word on one.", words=quoted(shared)
        )
    found = known_pairs(embedding, pairs, Message("masculine/feminine pairs"))
    terms = known_pairs(embedding, attributes, Message("male and female terms"))
    vectors = embedding.unit(terms.rows)
    leanings = embedding.unit(found.rows.ravel()) @ (vectors[:, 0] - vectors[:, 1]).T
    return PairResult(found, terms, leanings.reshape(len(found), 2, -1))


def own_pair_test(study: Study, embedding: Embedding, pairs: tuple[Pair, ...]) -> PairResult:
    """Test a user's pairs, in whichever order they are written."""
    check_list_language([word for pair in pairs for word in pair], study.language)
    pairs, terms = male_first(study.lexicon, pairs), study.attribute.terms
    found, *runs = (run_pair_test(one, pairs, terms) for one in (embedding, *embedding.runs()))
    return replace(found, runs=tuple(runs), made_by=embedding.made_by)


def occupation_test(study: Study, embedding: Embedding) -> PairResult:
    """Read the occupations against the study's own attribute pairs."""
    return run_pair_test(embedding, study.lexicon.occupation_pairs, study.attribute.terms)


def _unseen(study: Study, embedding: Embedding) -> PairResult:
    return run_pair_test(embedding, person_pairs(study), study.unseen)


METRICS = (
    Metric(
        "wpeat",
        Message("Occupation imbalance"),
        Message(
            "How much more strongly one form of an occupation is tied to its gender than the "
            "other, on average (WPEAT per pair)."
        ),
        CITATION,
        "pairs",
        lambda study, embedding: occupation_test(study, embedding).wpeat(),
        live=True,
        needs=(Feature.PERSON_PAIRS,),
    ),
    Metric(
        "wpeat-sum",
        "WPEAT",
        Message(
            "The imbalance summed over all occupation pairs, with Prokosch's own test, which "
            "takes the male and female terms as given."
        ),
        CITATION,
        "thesis",
        lambda study, embedding: occupation_test(study, embedding).thesis_wpeat(),
        live=True,
        needs=(Feature.PERSON_PAIRS,),
        format=".2f",
    ),
    Metric(
        "mweat",
        "MWEAT",
        Message("How far the summed associations of the occupations' two forms differ in size."),
        "Zhou et al. 2019",
        "further",
        lambda study, embedding: occupation_test(study, embedding).mweat(),
        needs=(Feature.PERSON_PAIRS,),
        format=".2f",
    ),
    Metric(
        "pair-bias",
        Message("Bias per pair"),
        Message(
            "The mean size of each occupation's own imbalance, so that opposite ones do not cancel."
        ),
        CITATION,
        "pairs",
        lambda study, embedding: occupation_test(study, embedding).pair_bias(),
        live=True,
        needs=(Feature.PERSON_PAIRS,),
    ),
    Metric(
        "wpeat-unseen",
        Message("Imbalance, unseen test"),
        Message(
            "WPEAT per pair over all person nouns, against terms that the gender axis is not "
            "fitted to."
        ),
        CITATION,
        "pairs",
        lambda study, embedding: _unseen(study, embedding).wpeat(),
        needs=(Feature.PERSON_PAIRS,),
    ),
    Metric(
        "midpoint-spread",
        Message("Occupation spread"),
        Message(
            "How far occupations differ in leaning male or female, both forms taken together, "
            "against terms that the gender axis is not fitted to."
        ),
        "bias-core",
        "pairs",
        lambda study, embedding: run_pair_test(
            embedding, study.lexicon.occupation_pairs, study.unseen
        ).spread(),
        live=True,
        needs=(Feature.PERSON_PAIRS,),
    ),
)
