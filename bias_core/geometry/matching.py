"""Matching the words of two spaces: CSLS, and VecMap's start that needs no dictionary."""

import numpy as np

from bias_core.geometry.linear import procrustes, unit
from bias_core.geometry.neighbours import nearest

_HUB_NEIGHBOURS = 10
_START_WORDS = 4000
_ROUNDS_PER_SHARE = {0.1: 60, 0.2: 20, 0.4: 10, 1.0: 5}


def hubness(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return each vector's mean cosine to its ten nearest in the other space."""
    return nearest(vectors, others, _HUB_NEIGHBOURS)[1].mean(axis=1)


def csls_ranked(queries: np.ndarray, pool: np.ndarray, hubs: np.ndarray, count: int) -> np.ndarray:
    """Return each query's best matches by CSLS, which marks down words that are near to all."""
    # An extra coordinate lets the matrix product subtract the hubness.
    extended = np.hstack([queries, np.full((len(queries), 1), -0.5, queries.dtype)])
    return nearest(extended, np.hstack([pool, hubs[:, None]]), count)[0]


def _both_ways(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    forward = csls_ranked(first, second, hubness(second, first), 1)[:, 0]
    return forward, csls_ranked(second, first, hubness(first, second), 1)[:, 0]


def mutual_matches(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the pairs of positions that are each other's best match."""
    forward, backward = _both_ways(first, unit(second))
    mutual = np.flatnonzero(backward[forward] == np.arange(len(first)))
    return np.column_stack([mutual, forward[mutual]])


def _similarity_profiles(vectors: np.ndarray) -> np.ndarray:
    """Describe each word by its sorted similarities to all others, which no rotation changes."""
    left, singular, _ = np.linalg.svd(vectors, full_matrices=False)
    profiles = unit(np.sort((left * singular) @ left.T, axis=1))
    return unit(profiles - profiles.mean(axis=0))


def unsupervised_matches(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Find matching positions from the two spaces' shapes alone (Artetxe et al. 2018)."""
    count = min(_START_WORDS, len(first), len(second))
    first, second = (unit(side[:count] - side[:count].mean(axis=0)) for side in (first, second))
    forward, backward = _both_ways(_similarity_profiles(first), _similarity_profiles(second))
    own, random = np.arange(count), np.random.default_rng(0)
    for share, rounds in _ROUNDS_PER_SHARE.items():
        for _ in range(rounds):
            turned = second @ procrustes(second[np.r_[forward, own]], first[np.r_[own, backward]])
            # Hiding most candidates at first lets the search leave poor optima.
            forward, backward = (
                _noisy_best(queries, pool, share, random)
                for queries, pool in ((first, turned), (turned, first))
            )
    return np.column_stack([np.r_[own, backward], np.r_[forward, own]])


def _noisy_best(
    queries: np.ndarray, pool: np.ndarray, share: float, random: np.random.Generator
) -> np.ndarray:
    """Return each query's best CSLS match, if each candidate is visible with chance `share`."""
    hubs = hubness(pool, queries)
    # The number of hidden candidates above the first visible one is geometric.
    ranks = (random.geometric(share, len(queries)) - 1).clip(max=min(30, len(pool)) - 1)
    ranked = csls_ranked(queries, pool, hubs, int(ranks.max()) + 1)
    return ranked[np.arange(len(queries)), ranks]
