"""Exact nearest neighbours by dot product."""

import numpy as np

from bias_core.base.waiting import still_wanted

POOL = 50_000
"""Neighbours are sought among this many of the most frequent words."""

_BLOCK_SCORES = 8_000_000


def nearest(
    queries: np.ndarray, pool: np.ndarray, count: int, exclude: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions in `pool` of each query's best matches, best first, and their scores.

    `exclude` gives for each query one position to skip, usually its own. Positions outside the
    pool skip nothing. Pass unit vectors to rank by cosine.
    """
    count = max(0, min(count, len(pool) - (exclude is not None)))
    positions = np.empty((len(queries), count), np.intp)
    scores = np.empty((len(queries), count), np.float32)
    step = max(1, _BLOCK_SCORES // max(1, len(pool)))
    for start in range(0, len(queries) if count else 0, step):
        still_wanted()
        span = slice(start, start + step)
        block = queries[span] @ pool.T
        if exclude is not None:
            inside = np.flatnonzero((exclude[span] >= 0) & (exclude[span] < len(pool)))
            block[inside, exclude[span][inside]] = -np.inf
        positions[span], scores[span] = top(block, count)
    return positions, scores


def top(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns and values of each row's `count` largest scores, largest first."""
    height, width = scores.shape
    depth = int((width / count) ** 0.5)
    if depth < 4:
        candidates = np.broadcast_to(np.arange(width), scores.shape)
    else:
        # The best scores lie in the groups with the best maxima, and one pass of maxima costs
        # far less than partitioning whole rows.
        groups = width // depth
        maxima = scores[:, : groups * depth].reshape(height, depth, groups).max(axis=1)
        best = np.argpartition(maxima, -count, axis=1)[:, -count:]
        members = (best[:, :, None] + groups * np.arange(depth)).reshape(height, -1)
        rest = np.broadcast_to(np.arange(groups * depth, width), (height, width % depth))
        candidates = np.hstack([members, rest])
    values = np.take_along_axis(scores, candidates, axis=1)
    kept = np.argpartition(values, -count, axis=1)[:, -count:]
    kept = np.take_along_axis(kept, np.argsort(-np.take_along_axis(values, kept, 1), 1), 1)
    return np.take_along_axis(candidates, kept, 1), np.take_along_axis(values, kept, 1)
