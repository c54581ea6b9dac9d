"""Seeded resampling and correlation, quick enough to follow the slider."""

import math
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError

RESAMPLES = 2000
PERMUTATIONS = 10_000
MOST_ENUMERATED = 200_000
ROUNDING = 1e-12
NOISE = 1e-6
"""Cosines of 32-bit vectors that differ by less than this differ by rounding alone."""
_MOST_RESAMPLED = 1000


@memoized
def bootstrap_weights(count: int, seed: int = 0) -> np.ndarray:
    """Return weights whose product with `count` values gives their resampled means."""
    random, weights = np.random.default_rng([seed, count]), np.empty((RESAMPLES, count), np.float32)
    for block in np.split(weights, 40):  # Small enough for the processor's cache.
        drawn = random.integers(count, size=block.shape)
        drawn += np.arange(0, block.size, count)[:, None]
        block[:] = np.bincount(drawn.ravel(), minlength=block.size).reshape(block.shape)
    weights /= count
    return weights


def interval(samples: np.ndarray) -> tuple[float, float]:
    """Return the central 95% of resampled values: what `resampled_p` would not reject at 5%."""
    ordered = np.sort(samples)
    cut = len(ordered) // 40 - 1
    return float(ordered[cut]), float(ordered[-cut - 1])


def resampled_p(samples: np.ndarray) -> float:
    """Return the two-sided p of a true value of zero, from the values behind its interval."""
    return min(1.0, 2 * min(sampled_p(samples, 0), sampled_p(-samples, 0)))


def change_interval(
    before: np.ndarray, after: np.ndarray, ideal: float | None
) -> tuple[float, float]:
    """Return the paired 95% interval of the change in a value, or in its distance from `ideal`."""
    if ideal is None:
        return interval(after - before)
    # A figure that may lie on either side of the ideal may be ideal already, and so cannot be
    # said to have come nearer. Hence a distance counts as negative in resamples that cross over.
    old, new = ((side - ideal) * np.sign(np.median(side) - ideal) for side in (before, after))
    return interval(new - np.abs(before - ideal))[0], interval(np.abs(after - ideal) - old)[1]


def resampled_means(values: np.ndarray) -> np.ndarray:
    """Return bootstrap means along the first axis. Equal lengths get equal draws, so they pair."""
    if len(values) <= _MOST_RESAMPLED:
        return bootstrap_weights(len(values)) @ values.astype(np.float32)
    # Resampling fixed groups gives the same spread as resampling their members, and far sooner.
    starts = np.linspace(0, len(values), _MOST_RESAMPLED, endpoint=False).astype(int)
    shuffled = np.random.default_rng(0).permutation(values.astype(np.float64))
    sizes = np.diff(starts, append=len(values))
    return (resampled_means(np.add.reduceat(shuffled, starts)).T / resampled_means(sizes)).T


def resampled_interval(values: np.ndarray) -> tuple[float, float]:
    """Return the bootstrap 95% interval of a mean."""
    return interval(resampled_means(values))


def resampled_pearson(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return bootstrap values of Pearson's correlation."""
    a, b = ((side - side.mean()) / side.std() for side in (first, second))
    x, y, xx, yy, xy = resampled_means(np.column_stack([a, b, a * a, b * b, a * b])).T
    return (xy - x * y) / np.sqrt(((xx - x * x) * (yy - y * y)).clip(ROUNDING))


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


@memoized
def _all_subsets(count: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each subset in a column, and how many of its members are not the first `size`."""
    members = np.fromiter(chain.from_iterable(combinations(range(count), size)), np.intp)
    subsets = np.ascontiguousarray(members.reshape(-1, size).T)
    return subsets, (subsets >= size).sum(axis=0)


@dataclass(frozen=True)
class SplitTest:
    """A permutation test of two groups' means.

    Attributes:
        p_value: One-sided: the share of splits whose first part sums as high as the first group.
        exact: Whether all splits were counted.
        shifts: The differences of the means that the test would not reject at 2.5% on either
            side: its 95% interval. Very short lists reject nothing, so it can be infinite.
    """

    p_value: float
    exact: bool
    shifts: tuple[float, float]


def _random_splits(values: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    batch = np.tile(np.arange(len(values)), (PERMUTATIONS // 20, 1))
    sums, swaps = [values[:size].sum(keepdims=True)], [np.zeros(1, int)]  # The observed one counts.
    for _ in range(20):
        subsets = random.permuted(batch, axis=1, out=batch)[:, :size]
        sums.append(values[subsets].sum(axis=1))
        swaps.append((subsets >= size).sum(axis=1))
    return np.concatenate(sums), np.concatenate(swaps)


def split_test(first: np.ndarray, second: np.ndarray) -> SplitTest:
    """Test whether `first` lies above `second`, and by how much."""
    if len(first) > len(second):
        return split_test(-second, -first)
    values, size = np.concatenate([first, second]).astype(np.float64), len(first)
    if exact := math.comb(len(values), size) <= MOST_ENUMERATED:
        subsets, swaps = _all_subsets(len(values), size)
        sums = values[subsets].sum(axis=0)
    else:
        sums, swaps = _random_splits(values, size)
    leads = values[:size].sum() - sums
    # Lowering `first` by lead / swaps is what it takes for a split to reach the observed one.
    crossings = leads[swaps > 0] / swaps[swaps > 0]
    cut = len(sums) // 40 - int((swaps == 0).sum())
    ends = [cut, -cut - 1]
    low, high = np.partition(crossings, ends)[ends] if cut >= 0 else (-math.inf, math.inf)
    return SplitTest(float((leads <= ROUNDING).mean()), exact, (float(low), float(high)))


def ranks(values: np.ndarray) -> np.ndarray:
    """Return ranks, with ties sharing their mean rank."""
    # Importing scipy.stats for this would delay the first English figures by 0.4 s.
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
