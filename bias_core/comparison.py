"""Before/after tables: embeddings down the side, metrics across the top."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bias_core.cache import Arrays, memoized, stored
from bias_core.debias import Debiaser
from bias_core.debias.strength import check_strength
from bias_core.metrics import compute, find_metric, measure, metrics_for, or_reason
from bias_core.metrics.metric import Measurement, Metric
from bias_core.study import Study
from bias_core.text import columns

ORIGINAL = "original"
FITTED_MARK = "†"
FITTED_NOTE = f"{FITTED_MARK} Scored on words that the method was fitted on, which flatters it."
TABLES = {
    "summary": "Summary",
    "thesis": "The thesis's Table 4.3",
    "pairs": "Masculine and feminine forms",
    "direct": "Direct bias (the study's Table 1)",
    "indirect": "Hidden bias (the study's Table 2)",
    "sembias": "SemBias (the study's Table 3)",
    "sentences": "Sentence similarity (the study's Table 4)",
    "words": "Word similarity (the study's Table 5)",
    "weat": "WEAT",
    "grammar": "Grammar",
    "crosslingual": "German against English",
    "further": "Further published scores",
    "validity": "Agreement with the world",
}
# Tables that draw on several families; metrics that do not suit a language drop out.
_MIXED = {
    "summary": "wpeat midpoint-spread direct-bias-professions stereotype-gap weat-career-family "
    "grammar feminine-forms similarity",
    "thesis": "wpeat-sum weat-statistic similarity-de-semeval similarity-en-de",
}
_HEADLINES = (
    "wpeat midpoint-spread direct-bias-professions stereotype-gap feminine-forms similarity"
)
_CROSS_LINGUAL_HEADLINES = "form-gap english-leaning asd feminine-forms"


def _suitable(study: Study, names: str) -> list[Metric]:
    suitable = {metric.id: metric for metric in metrics_for(study)}
    return [suitable[name] for name in names.split() if name in suitable]


def table_metrics(study: Study, table: str) -> list[Metric]:
    """Return the columns of one of TABLES, or of “all”."""
    if table in _MIXED:
        return _suitable(study, _MIXED[table]) if study.gendered or table != "thesis" else []
    return [metric for metric in metrics_for(study) if table in (metric.table, "all")]


def headline_metrics(debiaser: Debiaser) -> list[Metric]:
    """Return the few live figures that show a method's gain and cost."""
    names = _CROSS_LINGUAL_HEADLINES if debiaser.method.only_cross_lingual else _HEADLINES
    return _suitable(debiaser.study, names)


def is_fitted(debiaser: Debiaser | None, metric: Metric) -> bool:
    """Whether a score is taken on words that the method was fitted on."""
    return debiaser is not None and not {*debiaser.method.fitted_on}.isdisjoint(metric.scored_on)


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
        return [*([FITTED_NOTE] if marked else []), lists, *tests]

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
            "metrics": metrics,
            "results": results,
        }

    def __repr__(self) -> str:
        lines = [["metric", *(row.label for row in self.rows), ""]]
        for metric in self.metrics:
            cells = [row.text(metric, evidence=True) for row in self.rows]
            lines.append([metric.name, *cells, metric.direction])
        return "\n".join([columns(lines), "", *self.reasons(), *self.notes()])


@memoized(2000)
def _cell(study: Study, debiaser: Debiaser | None, strength: float, name: str) -> Measurement:
    """Measure through the disk cache, so that a cached row needs no fit."""

    def work() -> Arrays:
        embedding = debiaser.at(strength) if debiaser else study.embedding
        text = json.dumps(vars(compute(study, embedding, name)))
        return {"json": np.frombuffer(text.encode(), np.uint8)}

    private = debiaser.private if debiaser else study.private
    data = stored(("cell", study, debiaser, strength, name), work, private=private)["json"]
    fields = json.loads(data.tobytes())
    fields |= {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
    return Measurement(**fields)


def cell(study: Study, debiaser: Debiaser | None, strength: float, metric: Metric) -> Measurement:
    """Return one measurement of the original (no debiaser) or of a method at a strength."""
    if debiaser is None or strength == 0:
        debiaser, strength = None, 0
    return or_reason(lambda: _cell(study, debiaser, float(strength), metric.id))


def comparison_rows(
    study: Study, debiasers: Iterable[Debiaser], strength: float, metrics: Sequence[Metric]
) -> Iterator[Row]:
    """Yield the original's row, then each method's as it is finished."""

    def row(label: str, compared: Study, debiaser: Debiaser | None) -> Row:
        return Row(label, debiaser, {m.id: cell(compared, debiaser, strength, m) for m in metrics})

    check_strength(strength)
    yield row(ORIGINAL, study, None)
    for debiaser in debiasers:
        if debiaser.study.key != study.key:
            yield row(f"{ORIGINAL}, shared words", debiaser.study, None)
        yield row(debiaser.method.id, debiaser.study, debiaser)


def compare(
    study: Study, debiasers: Iterable[Debiaser], strength: float, metrics: Sequence[Metric]
) -> Comparison:
    """Return the whole table."""
    return Comparison(
        study, metrics, strength, list(comparison_rows(study, debiasers, strength, metrics))
    )


def live_comparison(debiaser: Debiaser, strength: float) -> Comparison:
    """Return the summary and the headline figures, which are cheap enough to stay off the disk."""
    study = debiaser.study
    metrics = list(dict.fromkeys([*headline_metrics(debiaser), *table_metrics(study, "summary")]))
    sides = (ORIGINAL, None, study.embedding), (debiaser.method.id, debiaser, debiaser.at(strength))
    rows = [
        Row(label, fitted, {metric.id: measure(study, embedding, metric.id) for metric in metrics})
        for label, fitted, embedding in sides
    ]
    return Comparison(study, metrics, strength, rows)


def choose_metrics(study: Study, names: Iterable[str]) -> list[Metric]:
    """Turn names of tables and of metrics into columns, each once."""
    chosen = [
        metric
        for name in names
        for metric in table_metrics(study, name) or [find_metric(study, name)]
    ]
    return list({metric.id: metric for metric in chosen}.values())
