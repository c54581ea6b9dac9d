"""A finished before/after table, as text, records and JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bias_core.debias import Debiaser
from bias_core.metrics.metric import Measurement, Metric
from bias_core.study import Study
from bias_core.text import columns

ORIGINAL = "original"
FITTED_MARK = "†"
FITTED_NOTE = f"{FITTED_MARK} Scored on words that the method was fitted on, which flatters it."
_ONE_SIDED = "A WEAT's p is one-sided: near 1, it means an effect against the stereotype."


def is_fitted(debiaser: Debiaser | None, metric: Metric) -> bool:
    """Whether a score is taken on words that the method was fitted on."""
    if debiaser is None:
        return False
    overlapping = debiaser.study.lexicon.holding_unseen if "unseen" in metric.scored_on else ()
    return not {*debiaser.method.fitted_on}.isdisjoint([*metric.scored_on, *overlapping])


@dataclass(frozen=True)
class Row:
    """One embedding's measurements, by metric id. The original has no debiaser."""

    label: str
    debiaser: Debiaser | None
    cells: dict[str, Measurement]

    def text(self, metric: Metric, *, evidence: bool = False) -> str:
        """Write one cell; with `evidence`, add its p-value where it has one."""
        cell = self.cells[metric.id]
        if cell.value is None:
            return "–"
        text = metric.show(cell.value) + (FITTED_MARK if is_fitted(self.debiaser, metric) else "")
        return f"{text} ({show_p(cell.p_value)})" if evidence and cell.p_value is not None else text


def show_p(p_value: float) -> str:
    """Write a p-value."""
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


@dataclass(frozen=True, repr=False)
class Comparison:
    """A before/after table. It prints as text; `table["hard"]["wpeat"]` is one measurement."""

    study: Study
    metrics: Sequence[Metric]
    strength: float
    rows: list[Row] = field(default_factory=list)

    def __getitem__(self, label: str) -> dict[str, Measurement]:
        return {row.label: row.cells for row in self.rows}[label]

    def best(self, metric: Metric) -> set[str]:
        """Return the rows with the best value as written; none if no row stands out."""
        values = {row.label: row.cells[metric.id].value for row in self.rows}
        known = {label: value for label, value in values.items() if value is not None}
        if metric.neutral or not known:
            return set()
        winner = metric.show(min(known.values(), key=metric.badness))
        winners = {label for label, value in known.items() if metric.show(value) == winner}
        return winners if len(winners) < len(known) else set()

    def reasons(self) -> list[str]:
        """Say once for each cause why cells are empty."""
        causes: dict[str, dict[str, None]] = {}
        for row in self.rows:
            for metric in self.metrics:
                if reason := row.cells[metric.id].reason:
                    whole_row = all(cell.reason == reason for cell in row.cells.values())
                    where = row.label if whole_row and row.debiaser else metric.name
                    causes.setdefault(reason, {})[where] = None
        return [f"{', '.join(places)}: {reason}" for reason, places in causes.items()]

    def notes(self) -> list[str]:
        """Return the footnotes: marks, lists and credits."""
        marked = any(
            is_fitted(row.debiaser, metric) for row in self.rows for metric in self.metrics
        )
        lists = f"Word lists: {self.study.lexicon.list_set}."
        cells = [cell for row in self.rows for cell in row.cells.values()]
        credits = dict.fromkeys(
            part for cell in cells if cell.credit for part in cell.credit.split("; ")
        )
        tests = [f"Tests and benchmarks: {'; '.join(credits)}."] if credits else []
        sided = any(metric.table == "weat" for metric in self.metrics)
        return [*[FITTED_NOTE] * marked, *[_ONE_SIDED] * sided, lists, *tests]

    def method_notes(self) -> list[str]:
        """Say for each method what was not left at its default, and what its fit found."""
        notes = []
        for row in self.rows:
            if (
                row.debiaser
                and self.strength
                and any(cell.value is not None for cell in row.cells.values())
            ):
                choices = ", ".join(f"{k}={v}" for k, v in row.debiaser.choices.items())
                if said := " ".join(
                    filter(None, [choices and f"With {choices}.", *row.debiaser.notes])
                ):
                    notes.append(f"{row.label}: {said}")
        return notes

    def records(self) -> list[dict[str, Any]]:
        """Return one record for each cell, with all its evidence, for spreadsheets."""
        records = []
        for row in self.rows:
            for metric in self.metrics:
                cell = row.cells[metric.id]
                low, high = cell.interval or (None, None)
                records.append(
                    {
                        "embedding": self.study.embedding.name,
                        "method": row.label,
                        "settings": json.dumps(row.debiaser.choices) if row.debiaser else None,
                        "strength": self.strength if row.debiaser else 0,
                        "metric": metric.id,
                        "value": cell.value,
                        "low": low,
                        "high": high,
                        "p": cell.p_value,
                        "fitted on these words": is_fitted(row.debiaser, metric),
                        "words used": len(cell.used),
                        "words missing": len(cell.missing),
                        "details": json.dumps(cell.details) if cell.details else None,
                        "lists": cell.credit or self.study.lexicon.list_set,
                        "reason": cell.reason,
                    }
                )
        return records

    def to_json(self) -> dict[str, Any]:
        """Return the table as plain data."""
        metrics = {m.id: {"name": m.name, "direction": m.direction} for m in self.metrics}
        results = {
            row.label: {
                m.id: row.cells[m.id].to_json() | {"fitted": is_fitted(row.debiaser, m)}
                for m in self.metrics
            }
            for row in self.rows
        }
        return {
            "embedding": self.study.embedding.name,
            "language": self.study.lexicon.language,
            "lists": self.study.lexicon.list_set,
            "strength": self.strength,
            "settings": {row.label: row.debiaser.choices for row in self.rows if row.debiaser},
            "notes": self.method_notes(),
            "metrics": metrics,
            "results": results,
        }

    def __repr__(self) -> str:
        lines = [["metric", *(row.label for row in self.rows), ""]]
        for metric in self.metrics:
            cells = [row.text(metric, evidence=True) for row in self.rows]
            lines.append([metric.name, *cells, metric.direction])
        return "\n".join([columns(lines), "", *self.reasons(), *self.method_notes(), *self.notes()])
