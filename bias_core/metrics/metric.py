"""What a metric is, and what measuring gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bias_core.base.messages import Message, number
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry import statistics
from bias_core.geometry.estimate import tail_of, widened
from bias_core.study import Study

_AIMS = {0: Message("nearer 0"), 0.5: Message("nearer 50%"), 1: Message("nearer 1")}
BETTER, WORSE = "better", "worse"
VERDICT_NAMES = {BETTER: Message("better"), WORSE: Message("worse"), "": Message("no clear change")}


@dataclass(frozen=True)
class Measurement:
    """A value with its evidence, or the reason why there is none.

    Attributes:
        interval: A 95% interval, from the same procedure as any p-value.
        details: Further figures of the same computation.
        credit: Whose benchmark or list it rests on, if not the study's own.
        download: The catalogue item that would make it computable.
        change: The paired 95% interval of the change from the original in `Metric.size`.
        fitted: It is scored on words that the method was fitted on.
        terms: The male and female words that it is read against.
        resampled: Its bootstrap values, drawn alike in every embedding of a study.
    """

    value: float | None
    used: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    details: Mapping[str, float] = field(default_factory=dict)
    credit: str = ""
    reason: str | None = None
    download: str | None = None
    change: tuple[float, float] | None = None
    fitted: bool = False
    terms: tuple[str, ...] = field(default=(), repr=False)
    resampled: np.ndarray | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """Return it as plain data, with the words used as a count."""
        shown = {k: v for k, v in vars(self).items() if k not in ("terms", "resampled")}
        return shown | {"used": len(self.used), "missing": list(self.missing)}


def with_runs(found: Measurement, runs: Sequence[Measurement]) -> Measurement:
    """Let an interval and its p include the variation between training runs."""
    values = [run.value for run in runs if run.value is not None]
    # The runs alone would make an interval that leaves out the choice of words.
    if len(values) < 2 or (value := found.value) is None or found.interval is None:
        return found
    bounds = widened(found.interval, value, values)
    tail = tail_of(bounds, value)
    p_value = found.p_value and max(found.p_value, 2 * min(tail, 1 - tail))
    return replace(found, interval=bounds, p_value=p_value)


def mean_of(
    values: np.ndarray, used: tuple[str, ...], missing: tuple[str, ...] = ()
) -> Measurement:
    """Return the mean of one value for each item, with its bootstrap interval."""
    mean, resampled = float(values.mean()), statistics.resampled_means(values)
    low, high = statistics.interval(resampled)
    return Measurement(mean, used, missing, (min(low, mean), max(high, mean)), resampled=resampled)


def share_of(hits: np.ndarray, used: tuple[str, ...], missing: tuple[str, ...] = ()) -> Measurement:
    """Return the share of items that are hits, with Wilson's interval."""
    bounds = statistics.share_interval(share := float(hits.mean()), len(hits))
    return Measurement(share, used, missing, bounds, resampled=statistics.resampled_means(hits))


def correlation_of(
    first: np.ndarray, second: np.ndarray, used: tuple[str, ...], missing: tuple[str, ...] = ()
) -> Measurement:
    """Return Pearson's correlation, with Fisher's interval."""
    bounds = statistics.correlation_interval(value := statistics.pearson(first, second), len(first))
    resampled = statistics.resampled_pearson(first, second)
    return Measurement(value, used, missing, bounds, resampled=resampled)


@dataclass(frozen=True)
class Metric:
    """A measure, as pages, command line, report and tests learn of it.

    Attributes:
        table: The table that it belongs to.
        compute: Measures an embedding, original or debiased, or raises InputError with the reason.
        ideal: The best value; None if higher is better.
        neutral: No value is better than another.
        live: Cheap enough to follow the slider.
        needs: The features and benchmarks that a language must have.
        independent: Judged by what no fit can see, such as people's ratings, so it gets no †.
        needs_baseline: Measures what is kept of the original, and says nothing about that alone.
        read_with: A metric without which this one would mislead.
        format: How its value is written.
    """

    id: str
    name: str
    summary: str
    citation: str
    table: str
    compute: Callable[[Study, Embedding], Measurement]
    ideal: float | None = 0
    neutral: bool = False
    live: bool = False
    needs: tuple[str, ...] = ()
    independent: bool = False
    needs_baseline: bool = False
    read_with: str = ""
    format: str = ".3f"

    @property
    def aim(self) -> Message:
        """Which way is better."""
        if self.neutral:
            return Message("neither way")
        return Message("higher") if self.ideal is None else _AIMS[self.ideal]

    @property
    def is_weat(self) -> bool:
        """Whether its p is WEAT's: one-sided, and with any training runs in it already."""
        return self.id.startswith(("weat-", "seat-"))

    @property
    def direction(self) -> Message:
        """The aim, as a clause."""
        return Message("{aim} is better", aim=self.aim)

    @property
    def description(self) -> Message:
        """What it measures, and which way is better."""
        return Message("{summary} Aim: {aim}.", summary=self.summary, aim=self.aim)

    def suits(self, study: Study) -> bool:
        """Whether it applies to a study's language."""
        return study.has(*self.needs)

    def size(self, value: Any) -> Any:
        """Return the distance from the best value; if higher is better, the value itself."""
        return value if self.ideal is None else abs(value - self.ideal)

    def badness(self, value: float) -> float:
        """Return a number that is smaller for better values."""
        return -value if self.ideal is None else self.size(value)

    def verdict(self, found: Measurement) -> str:
        """Return BETTER or WORSE if the interval of the change excludes zero, else nothing."""
        low, high = found.change or (0, 0)
        if self.neutral or (low <= statistics.NOISE and high >= -statistics.NOISE):
            return ""
        return BETTER if (low > 0) == (self.ideal is None) else WORSE

    def show_range(self, bounds: tuple[float, float] | None) -> str:
        """Write an interval, if there is one."""
        if bounds is None:
            return ""
        return Message("{low} to {high}", low=self.show(bounds[0]), high=self.show(bounds[1]))

    def show(self, value: float) -> str:
        """Write a value, never as minus zero."""
        return number(value, "z" + self.format)
