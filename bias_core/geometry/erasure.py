"""Least-squares concept erasure (Belrose et al. 2023)."""

from dataclasses import dataclass

import numpy as np

from bias_core.geometry.linear import covariance, matrix_power


@dataclass(frozen=True, eq=False)
class Eraser:
    """An oblique projection about a mean, kept as two thin matrices."""

    mean: np.ndarray
    reads: np.ndarray
    writes: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """Return the vectors without the concept."""
        return vectors - (vectors @ self.reads - self.mean @ self.reads) @ self.writes


def fit_eraser(vectors: np.ndarray, concept: np.ndarray) -> Eraser:
    """Fit the smallest affine edit that leaves no covariance with the columns of `concept`."""
    mean, spread = vectors.mean(axis=0), covariance(vectors)
    cross = (vectors - mean).T @ (concept - concept.mean(axis=0)) / len(vectors)
    whiten = matrix_power(spread, -0.5)
    left, singular, _ = np.linalg.svd(whiten @ cross, full_matrices=False)
    basis = left[:, singular > singular[0] * 1e-4]
    reads, writes = whiten @ basis, basis.T @ matrix_power(spread, 0.5)
    return Eraser(mean, reads.astype(vectors.dtype), writes.astype(vectors.dtype))
