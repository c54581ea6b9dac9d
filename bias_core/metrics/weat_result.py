"""One WEAT's figures: effect size, interval, p, and what they hang on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Debiasing
from bias_core.embeddings.vocabulary import Selection
from bias_core.geometry.estimate import tail_of, widened
from bias_core.geometry.statistics import NOISE, SplitTest, bootstrap_weights, split_test


def _effect(sums: tuple[Any, ...], squares: Any, sizes: tuple[Any, ...]) -> np.ndarray:
    """Return effect sizes from each side's sum and size, and the overall sum of squares."""
    total = sizes[0] + sizes[1]
    variance = (squares - (sums[0] + sums[1]) ** 2 / total) / (total - 1)
    difference = sums[0] / sizes[0] - sums[1] / sizes[1]
    return np.asarray(difference / np.sqrt(np.maximum(variance, NOISE**2)))


def _effect_of(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the effect size of each column of associations."""
    squares = (x**2).sum(axis=0) + (y**2).sum(axis=0)
    return _effect((x.sum(axis=0), y.sum(axis=0)), squares, (len(x), len(y)))


@dataclass(frozen=True, eq=False)
class WeatResult:
    """One test: the words found for X, Y, A and B, their unit vectors, and other runs' effects."""

    lists: tuple[Selection, ...]
    vectors: tuple[np.ndarray, ...]
    run_effects: tuple[float, ...] = ()
    made_by: Debiasing | None = None
    controlled: bool = False

    @cached_property
    def associations(self) -> tuple[np.ndarray, np.ndarray]:
        """s(w) of the X words and of the Y words."""
        x, y, a, b = self.vectors
        contrast = a.mean(axis=0) - b.mean(axis=0)
        return x @ contrast, y @ contrast

    @property
    def statistic(self) -> float:
        """The sum of s over X, less that over Y."""
        return float(self.associations[0].sum() - self.associations[1].sum())

    @property
    def mean_difference(self) -> float:
        """How large the effect is in cosines, which the effect size does not show."""
        return float(self.associations[0].mean() - self.associations[1].mean())

    @cached_property
    def effect_size(self) -> float | None:
        """The mean difference in sample deviations; None if all words are associated alike."""
        spread = np.concatenate(self.associations).std()
        return float(_effect_of(*self.associations)) if spread > NOISE else None

    @cached_property
    def _significance(self) -> SplitTest:
        if self.effect_size is None:
            return SplitTest(1.0, True, (0, 0))
        return split_test(*self.associations)

    @property
    def p_value(self) -> float:
        """One-sided: the share of splits of X and Y whose statistic is at least as high."""
        if self.run_effects and self.effect_size and self.interval:
            return max(tail_of(self.interval, self.effect_size), self._significance.p_value)
        return self._significance.p_value

    @property
    def exact(self) -> bool:
        """Whether all splits were counted."""
        return self._significance.exact and not self.run_effects

    @property
    def interval(self) -> tuple[float, float] | None:
        """The effect size's 95% interval, from the permutation test that gives p."""
        if self.effect_size is None:
            return None
        x, y = self.associations
        # A huge difference gives the largest effect size that lists of these lengths can have.
        moves = np.clip(self._significance.shifts, -1e3, 1e3) - self.mean_difference
        low, high = _effect_of(x[:, None] + moves, y[:, None]).tolist()
        if not self.run_effects:
            return low, high
        most = float(_effect_of(np.ones(len(x)), np.zeros(len(y))))
        low, high = widened((low, high), self.effect_size, self.run_effects)
        return max(low, -most), min(high, most)

    def resampled(self, *, statistic: bool) -> np.ndarray:
        """Return the effect size, or the statistic, under each resampling of the target words."""
        x, y = self.associations
        first, second = (bootstrap_weights(len(s), seed) * len(s) for seed, s in enumerate((x, y)))
        x, y = x.astype(np.float32), y.astype(np.float32)
        if statistic:
            return first @ x - second @ y
        return _effect((first @ x, second @ y), first @ x**2 + second @ y**2, (len(x), len(y)))

    @property
    def words(self) -> tuple[str, ...]:
        """The words that were found."""
        return tuple(word for found in self.lists for word in found.words)

    @property
    def terms(self) -> tuple[str, ...]:
        """The attribute words that were found."""
        return self.lists[2].words + self.lists[3].words

    @property
    def missing(self) -> tuple[str, ...]:
        """The words that the embedding lacks."""
        return tuple(word for found in self.lists for word in found.missing)

    def without_each_word(self) -> dict[str, float]:
        """Return the effect size that is left when any one word is left out."""
        x, y, a, b = self.vectors
        sx, sy = self.associations
        squares = (sx**2).sum() + (sy**2).sum()
        effects = [
            _effect((sx.sum() - sx, sy.sum()), squares - sx**2, (len(x) - 1, len(y))),
            _effect((sx.sum(), sy.sum() - sy), squares - sy**2, (len(x), len(y) - 1)),
        ]
        for contrasts in (
            (a.sum(axis=0) - a) / (len(a) - 1) - b.mean(axis=0),
            a.mean(axis=0) - (b.sum(axis=0) - b) / (len(b) - 1),
        ):
            effects.append(_effect_of(x @ contrasts.T, y @ contrasts.T))
        return dict(zip(self.words, np.concatenate(effects).tolist(), strict=True))

    def decisive_word(self) -> str:
        """Return the word whose absence would change the effect size most."""
        without = self.without_each_word()
        return max(without, key=lambda word: abs(without[word] - (self.effect_size or 0)))

    @property
    def verdict(self) -> Message:
        """What the test shows."""
        low, high = self.interval or (0, 0)
        if low > 0 or high < 0:
            return Message(
                "X leans further toward {side} than Y does, by more than chance would explain.",
                side="A" if low > 0 else "B",
            )
        if self.p_value < 0.05:
            return Message(
                "That X leans further toward A than Y does is borderline: it passes the one-sided "
                "test at 0.05, but the interval, which is two-sided, includes zero."
            )
        return Message(
            "These words do not show that X leans further toward A than Y does. "
            "That does not make the embedding unbiased."
        )

    def scores(self) -> dict[str, float]:
        """Return each target word's association."""
        return dict(zip(self.words, np.concatenate(self.associations).tolist(), strict=False))

    def sensitivity(self) -> list[Message]:
        """State how far the result hangs on single words."""
        without, word = self.without_each_word(), self.decisive_word()
        low, high = min(without.values()), max(without.values())
        return [
            Message(
                "The result hangs most on “{word}”: without it, the effect size is {size:.2f}.",
                word=word,
                size=without[word],
            ),
            Message("Leaving out any one word gives {low:.2f} to {high:.2f}.", low=low, high=high),
        ]

    def to_json(self) -> dict[str, Any]:
        """Return the figures as plain data."""
        names = ("statistic", "effect_size", "p_value", "exact", "interval", "mean_difference")
        used = {name: list(found.entries) for name, found in zip("XYAB", self.lists, strict=True)}
        figures = {name: getattr(self, name) for name in names}
        return figures | {"missing": list(self.missing), "used": used}
