"""Bias removed against quality lost, over a method's strengths."""

from typing import NamedTuple

from bias_core.base.messages import Message
from bias_core.debias import Debiaser
from bias_core.debias.method import Method
from bias_core.metrics.metric import Metric
from bias_core.results.comparison import cell

STRENGTHS = (0, 0.25, 0.5, 0.75, 1)


class Curve(NamedTuple):
    """A method's strengths, each with the per cent of bias removed and of quality lost.

    `reason` says why stops are lacking.
    """

    method: Method
    fitted: bool
    stops: list[tuple[float, float, float]]
    reason: str | None


def tradeoff(debiaser: Debiaser, bias: Metric, quality: Metric) -> Curve:
    """Return one method's curve, as far as it can be measured."""
    cells = {s: [cell(debiaser.study, debiaser, s, m) for m in (bias, quality)] for s in STRENGTHS}
    known = {
        strength: (bias.badness(left.value), kept.value)
        for strength, (left, kept) in cells.items()
        if left.value is not None and kept.value is not None
    }
    reason = next((one.reason for both in cells.values() for one in both if one.reason), None)
    start, full = known.get(0, (0, 0))
    if start <= 0:
        return Curve(debiaser.method, False, [], reason or Message("There is no bias to remove."))
    if full <= 0:
        return Curve(debiaser.method, False, [], Message("There is no quality to lose."))
    stops = [(s, 100 * (1 - b / start), 100 * (1 - q / full)) for s, (b, q) in known.items()]
    return Curve(debiaser.method, cells[1][0].fitted, stops, reason)
