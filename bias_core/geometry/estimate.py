"""An estimate with its standard error, and adding the variation between training runs to one."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from bias_core.geometry.statistics import ROUNDING

Bounds = tuple[float, float]


def _quantile(freedom: float, comparisons: int = 1) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - 0.025 / comparisons))


class Estimate(NamedTuple):
    """A value whose error follows Student's t. Several comparisons get Bonferroni's correction."""

    value: float
    error: float
    freedom: float

    @classmethod
    def of_mean(cls, values: np.ndarray) -> Self:
        """Return the mean of two or more values."""
        count = len(values)
        return cls(float(values.mean()), float(values.std(ddof=1)) / math.sqrt(count), count - 1)

    def minus(self, other: "Estimate") -> Self:
        """Subtract an independent estimate, with Welch's degrees of freedom."""
        variance = self.error**2 + other.error**2
        parts = sum(one.error**4 / one.freedom for one in (self, other))
        freedom = variance**2 / parts if parts else self.freedom
        return type(self)(self.value - other.value, math.sqrt(variance), freedom)

    def with_runs(self, values: Sequence[float]) -> Self:
        """Add the variance of the same figure between training runs, if there are any."""
        if len(values) < 2:
            return self
        return self.minus(Estimate(0, float(np.std(values, ddof=1)), len(values) - 1))

    def interval(self, comparisons: int = 1) -> Bounds:
        """Return the 95% interval."""
        reach = self.error * _quantile(self.freedom, comparisons)
        return self.value - reach, self.value + reach

    def p_value(self, comparisons: int = 1) -> float:
        """Return the two-sided p of a true value of zero."""
        from scipy.special import stdtr

        tail = stdtr(self.freedom, -abs(self.value) / max(self.error, ROUNDING))
        return min(1.0, 2 * comparisons * float(tail))


def widened(bounds: Bounds, centre: float, runs: Sequence[float]) -> Bounds:
    """Widen a 95% interval by the variation of its figure between training runs."""
    if len(runs) < 2:
        return bounds
    reach = float(np.std(runs, ddof=1)) * _quantile(len(runs) - 1)
    low, high = (math.hypot(end - centre, reach) for end in bounds)
    return centre - low, centre + high


def tail_of(bounds: Bounds, centre: float) -> float:
    """Return the one-sided p of a value above zero that agrees with a 95% interval."""
    reach = abs((bounds[1] if centre < 0 else bounds[0]) - centre)
    return math.erfc(1.96 * centre / max(reach, ROUNDING) / math.sqrt(2)) / 2


def residuals(values: np.ndarray, controls: np.ndarray) -> tuple[np.ndarray, int]:
    """Return what some columns leave unexplained, and how many of them are independent."""
    design = np.column_stack([np.ones(len(values)), controls])
    weights, _, rank, _ = np.linalg.lstsq(design, values, rcond=None)
    return values - design @ weights, int(rank) - 1
