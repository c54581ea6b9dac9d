"""Small linear algebra that many parts share. Vectors are rows."""

from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]
WIDE = 512
"""Above this many dimensions, a decomposition costs far more than reading the vectors."""


def lengths(vectors: np.ndarray) -> np.ndarray:
    """Return each vector's length, in a last axis of size one."""
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale vectors to length one. Zero vectors stay zero."""
    norms = lengths(vectors)
    return vectors / np.where(norms > 0, norms, 1)


def drop(vectors: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Remove from vectors one unit direction, or several orthonormal ones."""
    basis = np.atleast_2d(directions).astype(vectors.dtype, copy=False)
    return vectors - (vectors @ basis.T) @ basis


def orthonormal(directions: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis in which each row keeps the sense of the row it came from."""
    basis, triangle = np.linalg.qr(np.atleast_2d(directions).T)
    return (basis * np.where(np.diag(triangle) < 0, -1, 1)).T.astype(directions.dtype)


def pair_components(male: np.ndarray, female: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the principal axes of pair-centred words, male side positive, and their shares.

    The differences are not centred again: their mean is the signal.
    """
    differences = (male - female).astype(np.float64)
    _, singular, axes = np.linalg.svd(differences, full_matrices=False)
    axes *= np.where(axes @ differences.sum(axis=0) < 0, -1, 1)[:, None]
    return axes.astype(male.dtype), singular**2 / (singular**2).sum()


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the orthogonal map W that brings `source @ W` closest to `target`."""
    left, _, right = np.linalg.svd((source.T @ target).astype(np.float64), full_matrices=False)
    return (left @ right).astype(source.dtype)


def covariance(vectors: np.ndarray) -> np.ndarray:
    """Return the covariance matrix of the rows, in double precision."""
    centred = vectors - vectors.mean(axis=0)
    return (centred.T @ centred).astype(np.float64) / len(vectors)


def solve_with_ridge(spread: np.ndarray, ridge: float, sides: np.ndarray) -> np.ndarray:
    """Solve (spread + ridge·I) x = sides, for a covariance matrix."""
    if len(spread) <= WIDE:
        return np.linalg.solve(spread + ridge * np.eye(len(spread)), sides)
    from scipy.linalg import cho_factor, cho_solve  # Eight times as fast, which repays the import.

    damped = spread.astype(np.float32)
    damped.flat[:: len(damped) + 1] += ridge
    return cho_solve(cho_factor(damped.T, overwrite_a=True), sides)


def principal_axes(vectors: np.ndarray, count: int) -> np.ndarray:
    """Return the leading principal axes of the centred rows."""
    if vectors.shape[1] > max(WIDE, len(vectors)):
        centred = vectors - vectors.mean(axis=0)
        return unit(np.linalg.eigh(centred @ centred.T)[1][:, ::-1][:, :count].T @ centred)
    return np.linalg.eigh(covariance(vectors))[1][:, ::-1][:, :count].T.astype(vectors.dtype)


def matrix_power(symmetric: np.ndarray, exponent: float) -> np.ndarray:
    """Raise a symmetric matrix to a power, leaving out directions in which it is not positive."""
    values, axes = np.linalg.eigh(symmetric)
    kept = values > values.max() * 1e-7
    return (axes[:, kept] * values[kept] ** exponent) @ axes[:, kept].T


def indirect_bias(cosines: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the share of each cosine that two unit vectors owe to one direction.

    `first` and `second` are their coordinates on it. Unrelated vectors get 0.
    """
    remaining = np.sqrt(((1 - first**2) * (1 - second**2)).clip(1e-12))
    owed = cosines - (cosines - first * second) / remaining
    return np.divide(owed, cosines, out=np.zeros_like(owed), where=np.abs(cosines) > 1e-6)


def averaging(members: np.ndarray, sizes: np.ndarray, rows: int) -> Any:
    """Return the sparse matrix that takes the mean of each run of `members` among some rows."""
    from scipy.sparse import csr_array

    weights = np.repeat(1 / sizes.clip(1), sizes).astype(np.float32)
    return csr_array((weights, members, np.r_[0, sizes.cumsum()]), shape=(len(sizes), rows))
