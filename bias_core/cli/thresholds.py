"""Judging a table against the thresholds of a release gate."""

from argparse import Namespace
from typing import Any

from bias_core.base.messages import Message
from bias_core.cli.arguments import BOUNDS
from bias_core.cli.output import notify, show
from bias_core.geometry.statistics import NOISE
from bias_core.metrics import METRICS
from bias_core.metrics.metric import Metric
from bias_core.results.table import NEEDS_BASELINE, ORIGINAL, Comparison, Row

THRESHOLD_MISSED = 1
Check = dict[str, Any]


def thresholds(options: Namespace) -> list[tuple[str, str, float]]:
    """Return each threshold's bound, metric and limit."""
    given = {bound: getattr(options, bound.replace("-", "_")) for bound in BOUNDS}
    return [(bound, name, limit) for bound in BOUNDS for name, limit in given[bound]]


def _judged(row: Row, metric: Metric, bound: str) -> tuple[float | None, str | None]:
    """Return the figure that a bound applies to, or why there is none."""
    cell = row.cells[metric.id]
    if cell.value is None:
        return None, cell.reason
    if bound in ("max", "min"):
        # A bias that points the other way is as large.
        return abs(cell.value) if metric.ideal == 0 and not metric.neutral else cell.value, None
    if row.baseline is None:
        return None, NEEDS_BASELINE
    if (before := row.baseline.cells[metric.id]).value is None:
        return None, before.reason
    if bound == "max-loss" and metric.neutral:
        return None, Message("No value of this measure is worse than another: use --min or --max.")
    if bound == "max-loss":
        return metric.badness(cell.value) - metric.badness(before.value), None
    if metric.size(before.value) < NOISE:
        return None, Message("The baseline's figure is not above zero, so there is no ratio.")
    return metric.size(cell.value) / metric.size(before.value), None


def check_thresholds(comparison: Comparison, options: Namespace) -> list[Check]:
    """Judge each method's row; with no method, the original's. A missing figure fails."""
    checks = []
    for bound, name, limit in thresholds(options):
        for row in [row for row in comparison.rows if row.debiaser] or comparison.rows:
            value, reason = _judged(row, METRICS[name], bound)
            passed = value is not None and (value <= limit if "max" in bound else value >= limit)
            found = {"value": value, "passed": passed, "reason": reason}
            checks.append({"row": row.label, "metric": name, bound: limit, **found})
    return checks


def missed(check: Check) -> str:
    """Say why a check failed."""
    bound = next(bound for bound in BOUNDS if bound in check)
    kinds = {"ratio": Message("ratio"), "loss": Message("loss"), "": Message("figure")}
    what = kinds[bound.partition("-")[2]]
    asked = f"--{bound} {check['metric']}={check[bound]:g}"
    why = check["reason"] or Message("The {what} is {value:.4g}.", what=what, value=check["value"])
    return Message(
        "Threshold missed: {asked} for {row}. {why}", asked=asked, row=check["row"], why=why
    )


def passed(comparison: Comparison) -> str:
    """Say what has met the thresholds, since that need not be the embedding as it is."""
    judged = [row.label for row in comparison.rows if row.debiaser] or [ORIGINAL]
    return Message("All thresholds are met, for: {names}.", names=", ".join(judged))


def judge(comparison: Comparison, options: Namespace, data: dict[str, Any], text: str) -> int:
    """Print a result with the outcome of its thresholds, and return the exit status."""
    checks = check_thresholds(comparison, options)
    failed = [check for check in checks if not check["passed"]]
    show(options, data | {"thresholds": checks, "passed": not failed}, text)
    notify(map(missed, failed) if failed or not checks else [passed(comparison)])
    return THRESHOLD_MISSED if failed else 0
