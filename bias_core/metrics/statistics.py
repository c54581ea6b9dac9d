"""Seeded resampling and correlation, quick enough to follow the slider."""

import math
from itertools import chain, combinations

import numpy as np

from bias_core.cache import memoized
from bias_core.errors import InputError

RESAMPLES = 2000
PERMUTATIONS = 10_000
MOST_ENUMERATED = 200_000
ROUNDING = 1e-12
NOISE = 1e-6
"""Cosines of 32-bit vectors that differ by less than this differ by rounding alone."""
_CACHED_BYTES = 100_000_000


def _size(array: np.ndarray) -> int:
    return array.nbytes


@memoized(_CACHED_BYTES, _size)
def bootstrap_weights(count: int, seed: int = 0) -> np.ndarray:
    """Return weights whose product with `count` values gives their resampled means."""
    drawn = np.random.default_rng([seed, count]).integers(count, size=(RESAMPLES, count))
    drawn += np.arange(RESAMPLES)[:, None] * count
    tallies = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
    return (tallies / count).astype(np.float32)


def interval(samples: np.ndarray) -> tuple[float, float]:
    """Return the central 95% of resampled values."""
    ordered = np.sort(samples)
    cut = len(ordered) // 40
    return float(ordered[cut]), float(ordered[-cut - 1])


def resampled_interval(values: np.ndarray) -> tuple[float, float]:
    """Return the bootstrap 95% interval of a mean."""
    return interval(bootstrap_weights(len(values)) @ values.astype(np.float32))


def mean_interval(values: np.ndarray) -> tuple[float, float]:
    """Return the normal 95% interval of a mean of many values."""
    mean, reach = float(values.mean()), 1.96 * float(values.std()) / math.sqrt(len(values))
    return mean - reach, mean + reach


def share_interval(share: float, count: int) -> tuple[float, float]:
    """Return Wilson's 95% interval."""
    weight = 1.96**2 / count
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = ((share + weight / 2 + sign * reach) / (1 + weight) for sign in (-1, 1))
    return min(low, share), max(high, share)


def sampled_p(resampled: np.ndarray, observed: float) -> float:
    """Return the share of resampled values that reach the observed one, which counts too."""
    return (int((resampled >= observed - ROUNDING).sum()) + 1) / (len(resampled) + 1)


@memoized(_CACHED_BYTES, _size)
def _all_subsets(count: int, size: int) -> np.ndarray:
    members = np.fromiter(chain.from_iterable(combinations(range(count), size)), np.intp)
    return np.ascontiguousarray(members.reshape(-1, size).T)


def split_p(first: np.ndarray, second: np.ndarray) -> tuple[float, bool]:
    """Return the share of splits whose first part sums as high as `first`, and if it is exact."""
    if len(first) > len(second):
        return split_p(-second, -first)
    values, size = np.concatenate([first, second]).astype(np.float64), len(first)
    observed = values[:size].sum()
    if math.comb(len(values), size) <= MOST_ENUMERATED:
        sums = values[_all_subsets(len(values), size)].sum(axis=0)
        return float((sums >= observed - ROUNDING).mean()), True
    random, batch = np.random.default_rng(0), np.tile(values, (PERMUTATIONS // 20, 1))
    parts = [random.permuted(batch, axis=1, out=batch)[:, :size].sum(axis=1) for _ in range(20)]
    return sampled_p(np.concatenate(parts), observed), False


def ranks(values: np.ndarray) -> np.ndarray:
    """Return ranks, with ties sharing their mean rank."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - (sizes - 1) / 2)[groups]


def pearson(first: np.ndarray, second: np.ndarray) -> float:
    """Return Pearson's correlation."""
    if len(first) < 4 or np.ptp(first) < NOISE or np.ptp(second) < NOISE:
        raise InputError("There are too few different values for a correlation.")
    return float(np.corrcoef(first, second)[0, 1])


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """Return Spearman's correlation."""
    return pearson(ranks(first), ranks(second))


def correlation_interval(value: float, count: int) -> tuple[float, float]:
    """Return Fisher's 95% interval."""
    centre, reach = math.atanh(max(-0.999999, min(0.999999, value))), 1.96 / math.sqrt(count - 3)
    return min(value, math.tanh(centre - reach)), max(value, math.tanh(centre + reach))


def sample(rows: np.ndarray, count: int) -> np.ndarray:
    """Return a fixed random choice of at most `count` of `rows`, in order."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:count])
