"""What a metric is, and what measuring gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bias_core.embedding import Embedding
from bias_core.study import Study

_DIRECTIONS = {0: "nearer 0 is better", 0.5: "nearer 50% is better", 1: "nearer 1 is better"}


@dataclass(frozen=True)
class Measurement:
    """A value with its evidence, or the reason why there is none.

    Attributes:
        interval: A 95% interval.
        details: Further figures of the same computation.
        credit: Whose benchmark or list it rests on, if not the study's own.
        download: The catalogue item that would make it computable.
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

    def to_json(self) -> dict[str, Any]:
        """Return it as plain data, with the words used as a count."""
        return vars(self) | {"used": len(self.used), "missing": list(self.missing)}


@dataclass(frozen=True)
class Metric:
    """A measure, as pages, command line, report and tests learn of it.

    Attributes:
        table: The table that it belongs to.
        compute: Measures an embedding, original or debiased, or raises InputError with the reason.
        ideal: The best value; None if higher is better.
        neutral: No value is better than another.
        live: Cheap enough to follow the slider.
        gendered: For languages with (True) or without (False) grammatical gender only.
        scored_on: The lists that it is taken on; see Method.fitted_on.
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
    gendered: bool | None = None
    scored_on: tuple[str, ...] = ()
    format: str = ".3f"

    @property
    def direction(self) -> str:
        """Which way is better, in words."""
        if self.neutral:
            return "neither way is better"
        return "higher is better" if self.ideal is None else _DIRECTIONS[self.ideal]

    def suits(self, study: Study) -> bool:
        """Whether it applies to a study's language."""
        return self.gendered in (None, study.gendered)

    def badness(self, value: float) -> float:
        """Return a number that is smaller for better values."""
        return -value if self.ideal is None else abs(value - self.ideal)

    def show(self, value: float) -> str:
        """Write a value, never as minus zero."""
        return format(value, "z" + self.format)
