"""What a sheet's further columns have to do with its items' scores."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.geometry.estimate import Estimate, residuals
from bias_core.geometry.statistics import NOISE
from bias_core.results.research.analysis import figures

FEWEST_ITEMS, MOST_GROUPS = 6, 20
_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:[eE][-+]?\d+)? ?%?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")


class Correlation(NamedTuple):
    """Pearson's correlation of a column with a score. The estimate is of Fisher's z."""

    column: str
    score: str
    controlled: bool
    items: int
    z: Estimate


def as_numbers(head: str, cells: Sequence[str], notes: list[str]) -> np.ndarray | None:
    """Return a column that is mostly numbers, with NaN for other cells; else None."""
    filled = [cell for cell in cells if cell]
    numbers = [cell for cell in filled if _NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell)]
    if len(numbers) <= len(filled) / 2:
        return None
    marked = [cell for cell in numbers if not cell.isdigit()]
    # 1,200 beside 85 may be either. If all cells are like that, both readings correlate alike.
    doubtful = len(marked) < len(numbers) and all(map(_GROUPED.fullmatch, marked))
    marked = [cell for cell in marked if doubtful or not _NUMBER.fullmatch(cell)]
    if marked:
        raise InputError(
            "In the column “{head}”, {cell} may have a decimal sign or a thousands separator: "
            "save it without thousands separators.",
            head=head,
            cell=quoted(marked[:1]),
        )
    if others := [cell for cell in dict.fromkeys(filled) if not _NUMBER.fullmatch(cell)]:
        notes.append(
            Message("In “{head}”, these count as empty: {cells}.", head=head, cells=quoted(others))
        )
    plain = str.maketrans(",−", ".-", "% ")
    return np.array(
        [float(c.translate(plain)) if _NUMBER.fullmatch(c) else math.nan for c in cells]
    )


def _fisher(first: np.ndarray, second: np.ndarray, controls: np.ndarray) -> Estimate | None:
    (x, held), (y, _) = residuals(first, controls), residuals(second, controls)
    if len(x) - held < FEWEST_ITEMS or min(x.std(), y.std()) < NOISE:
        return None
    value = float(np.clip(np.corrcoef(x, y)[0, 1], -0.999999, 0.999999))
    return Estimate(math.atanh(value), (len(x) - held - 3) ** -0.5, math.inf)


def correlations(
    head: str, values: np.ndarray, scores: dict[str, np.ndarray], controls: np.ndarray
) -> Iterator[Correlation]:
    """Correlate a column with each score. A score has a row for the original and for each run."""
    known = ~np.isnan(values)
    for name, runs in scores.items():
        for held in (controls[known, :0], controls[known])[: 1 + bool(controls.shape[1])]:
            found, *others = (_fisher(values[known], run[known], held) for run in runs)
            if found:
                z = found.with_runs([other.value for other in others if other])
                yield Correlation(head, name, bool(held.shape[1]), int(known.sum()), z)


def correlation_record(one: Correlation, comparisons: int, held: str) -> dict[str, Any]:
    """Return a correlation's row."""
    low, high = map(math.tanh, one.z.interval(comparisons))
    return {
        Message("column"): one.column,
        Message("score"): one.score,
        Message("held constant"): held if one.controlled else Message("nothing"),
        Message("items"): one.items,
        "r": math.tanh(one.z.value),
        Message("low"): low,
        Message("high"): high,
        "p": one.z.p_value(comparisons),
    }


def group_records(head: str, cells: Sequence[str], runs: np.ndarray) -> list[dict[str, Any]]:
    """Return each group's mean score, and its difference from all other groups' items."""
    folded = np.array([cell.casefold() for cell in cells])
    labels = {cell.casefold(): cell for cell in reversed(cells) if cell}
    records, comparisons = [], len(labels) if len(labels) > 2 else 1
    for key in sorted(labels):
        own, rest = runs[:, folded == key], runs[:, (folded != key) & (folded != "")]
        record: dict[str, Any] = {
            Message("column"): head,
            Message("group"): labels[key],
            Message("items"): own.shape[1],
            Message("mean"): float(own[0].mean()),
        }
        if min(own.shape[1], rest.shape[1]) > 1:
            lead = Estimate.of_mean(own[0]).minus(Estimate.of_mean(rest[0]))
            lead = lead.with_runs((own[1:].mean(axis=1) - rest[1:].mean(axis=1)).tolist())
            record |= {Message("against the others"): lead.value} | figures(lead, comparisons)
        records.append(record)
    return records
