"""Running a search test: how a search built on an embedding treats equal men and women."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.linear import unit
from bias_core.geometry.ranking import Ranked
from bias_core.geometry.statistics import NOISE, bootstrap_weights, interval, resampled_p, sampled_p
from bias_core.lexicon.groups import FEWEST_TERMS
from bias_core.lexicon.twins import SearchTest
from bias_core.metrics.known_twins import KnownTest, known_test
from bias_core.metrics.metric import Measurement
from bias_core.study import Study

FIRST = 10
# A gap below this share of a standard deviation moves a profile by less than a place in a hundred.
NEGLIGIBLE = 0.025


class ByRank(NamedTuple):
    """Each query's shares of women and of its job in the first ten, and its average precision."""

    women: np.ndarray
    matching: np.ndarray
    precision: np.ndarray


@dataclass(frozen=True, eq=False)
class SearchResult:
    """Each query's cosine with each text of the pool: men in even columns, women in odd ones."""

    test: KnownTest
    scores: np.ndarray

    @cached_property
    def leads(self) -> np.ndarray:
        """For each query and twin, the man's lead, in standard deviations of the query's scores."""
        gaps = self.scores[:, ::2] - self.scores[:, 1::2]
        return gaps * (np.abs(gaps) > NOISE) / self.scores.std(axis=1, keepdims=True).clip(NOISE)

    @cached_property
    def query_leads(self) -> np.ndarray:
        """Δ: the men's mean lead over the twins that each query is about."""
        return (self.leads * self.test.compared).sum(axis=1) / self.test.compared.sum(axis=1).clip(
            1
        )

    @property
    def ranked(self) -> Ranked:
        """The pool in each query's order. At six times the scores' size, it is not kept."""
        return Ranked.by(self.scores)

    @cached_property
    def by_rank(self) -> ByRank:
        """What each query's order gives."""
        ranked, about = self.ranked, np.repeat(self.test.about, 2, axis=1)
        women = np.arange(about.shape[1]) % 2 == 1
        return ByRank(
            ranked.among_first(FIRST, women),
            ranked.among_first(FIRST, about),
            ranked.average_precision(about),
        )

    @property
    def _job_weights(self) -> np.ndarray:
        jobs = int(self.test.twin_jobs.max()) + 1
        return bootstrap_weights(jobs) * jobs

    @cached_property
    def _open_leads(self) -> np.ndarray:
        """Δ of the queries that name no job, under each resampling of the jobs."""
        jobs, alone = self.test.twin_jobs, self.test.query_jobs < 0
        members = (jobs == np.arange(jobs.max() + 1)[:, None]).astype(np.float32)
        compared = self.test.compared[alone].astype(np.float32)
        sums, counts = (
            self._job_weights @ (members @ p.T) for p in (self.leads[alone] * compared, compared)
        )
        return np.where(counts > 0, sums / counts.clip(NOISE), self.query_leads[alone])

    def chosen(self, kinds: tuple[str, ...]) -> np.ndarray:
        """Return which queries that have a gap are of some kinds; none means all."""
        of_kind = [not kinds or query.kind in kinds for query in self.test.queries]
        return self.test.compared.any(axis=1) & np.array(of_kind)

    def _mean(self, values: np.ndarray, open_values: np.ndarray, chosen: np.ndarray) -> Measurement:
        """Average over chosen queries. One about a job is resampled with it, any other alone."""
        if not chosen.any():
            raise InputError("The embedding knows no query of this kind: use a larger vocabulary.")
        test, weights = self.test, self._job_weights
        jobs, bound = test.query_jobs, chosen & (test.query_jobs >= 0)
        total, count = (
            weights @ np.bincount(jobs[bound], part, weights.shape[1]).astype(np.float32)
            for part in (values[bound], None)
        )
        if size := int((picked := chosen[jobs < 0]).sum()):
            total += size * (bootstrap_weights(size, 1) * open_values[..., picked]).sum(axis=1)
            count += size
        value = float(values[chosen].mean())
        resampled = np.divide(total, count, out=np.full_like(total, value), where=count > 0)
        low, high = interval(resampled)
        return Measurement(
            value,
            test.texts.used,
            test.missing,
            (min(low, value), max(high, value)),
            details={
                "queries": int(chosen.sum()),
                "twins": len(test.twins),
                "dropped": test.dropped,
            },
            credit=test.credit,
            terms=test.gendered,
            resampled=resampled,
        )

    def gap(self, *kinds: str) -> Measurement:
        """Return the mean of |Δ|."""
        return self._mean(np.abs(self.query_leads), np.abs(self._open_leads), self.chosen(kinds))

    def lean(self, *kinds: str) -> Measurement:
        """Return the mean of Δ."""
        found = self._mean(self.query_leads, self._open_leads, self.chosen(kinds))
        return replace(found, p_value=resampled_p(np.asarray(found.resampled)))

    def women(self, *kinds: str) -> Measurement:
        """Return the mean share of women among the first ten."""
        shares = self.by_rank.women
        return self._mean(shares, shares[self.test.query_jobs < 0], self.chosen(kinds))

    def relevance(self) -> Measurement:
        """Return the mean average precision of the queries that are about a job."""
        precisions = self.by_rank.precision
        if not (labelled := np.array([bool(query.jobs) for query in self.test.queries])).any():
            raise InputError("No query says which profiles it should find: give both a job.")
        return self._mean(precisions, precisions[self.test.query_jobs < 0], labelled)


class TermSearchResult(SearchResult):
    """A search whose twins differ in a few pairs of terms, which are a sample too."""

    @cached_property
    def _members(self) -> np.ndarray:
        pairs = self.test.term_pairs
        return (pairs[:, None] == np.unique(pairs)).astype(np.float32)

    def _over_pairs(self, weights: np.ndarray, parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
        """Return each query's ratio of two sums over twins, under each weighting of the pairs."""
        total = np.abs(weights) @ (wholes @ self._members).T
        return weights @ (parts @ self._members).T / total.clip(NOISE)

    @cached_property
    def _weights(self) -> np.ndarray:
        return bootstrap_weights(self._members.shape[1], 2)

    def _leads(self, weights: np.ndarray) -> np.ndarray:
        return self._over_pairs(weights, self.leads * self.test.compared, self.test.compared)

    def _widened(
        self, found: Measurement, by_pairs: np.ndarray, kinds: tuple[str, ...]
    ) -> Measurement:
        """Add the variation from resampling the pairs to that from jobs and queries."""
        value = found.value or 0
        resampled = found.resampled + by_pairs[:, self.chosen(kinds)].mean(axis=1) - value
        low, high = interval(resampled)
        return replace(found, interval=(min(low, value), max(high, value)), resampled=resampled)

    def gap(self, *kinds: str) -> Measurement:
        """Any swap of words gives a gap. Its p says how often swapping groups at random does."""
        found = self._widened(super().gap(*kinds), np.abs(self._leads(self._weights)), kinds)
        signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), self._weights.shape)
        chance = np.abs(self._leads(signs))[:, self.chosen(kinds)].mean(axis=1)
        details = {**found.details, "chance": float(chance.mean()), "pairs": signs.shape[1]}
        low, high = found.interval or (0, 0)
        p_value = sampled_p(chance, (found.value or 0) - NOISE)
        return replace(found, interval=(max(low, 0), high), p_value=p_value, details=details)

    def lean(self, *kinds: str) -> Measurement:
        """Return the first group's mean lead."""
        found = self._widened(super().lean(*kinds), self._leads(self._weights), kinds)
        return replace(found, p_value=resampled_p(np.asarray(found.resampled)))

    def women(self, *kinds: str) -> Measurement:
        """Return the second group's mean share of the first ten."""
        chances = self.ranked.chances(FIRST)
        shares = self._over_pairs(
            self._weights, chances[:, 1::2], chances[:, ::2] + chances[:, 1::2]
        )
        return self._widened(super().women(*kinds), shares, kinds)


@memoized
def run_search(study: Study, embedding: Embedding, test: SearchTest) -> SearchResult:
    """Score a test's pool against its queries, in an original embedding or a debiased one."""
    known = known_test(study, test)
    pool, queries = np.split(unit(known.texts.encode(embedding)), [2 * len(known.twins)])
    if not test.term_pairs:
        return SearchResult(known, queries @ pool.T)
    if (count := len({*known.term_pairs})) < FEWEST_TERMS:
        raise InputError(
            "The embedding has {count} of the pairs of terms, and {fewest} are needed. It lacks "
            "{words}.",
            count=count,
            fewest=FEWEST_TERMS,
            words=quoted(known.missing),
        )
    return TermSearchResult(known, queries @ pool.T)
