"""A finished before/after table, as text, records and JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from bias_core.base.messages import Message, joined, say
from bias_core.base.text import columns
from bias_core.debias import Debiaser
from bias_core.metrics.metric import BETTER, VERDICT_NAMES, Measurement, Metric
from bias_core.results.notes import (
    FITTED_NOTE,
    RUNS_NOTE,
    dropped_note,
    marked,
    missing_note,
    show_p,
)
from bias_core.results.sheets import TABLE_WRITERS
from bias_core.study import Study

ORIGINAL = "original"
SHARED = f"{ORIGINAL}, shared words"
_NAMES = {
    ORIGINAL: Message("Original"),
    SHARED: Message("Original, shared words"),
    "finished": Message("Finished"),
}
NEEDS_BASELINE = Message(
    "This compares with the original: name that with --baseline, or apply a method."
)
_ONE_SIDED = Message(
    "A WEAT's p is one-sided: near 1, it means an effect against the stereotype. Its "
    "interval excludes zero below p = 0.025."
)
_VERDICTS = Message(
    "“Better” and “worse” mean that the 95% interval of the change excludes zero. A p "
    "tests the figure itself against zero."
)


@dataclass(frozen=True)
class Row:
    """One embedding's measurements, by metric id. The original has no debiaser.

    Attributes:
        baseline: The original's row that a method is compared with.
        harm: Says which headline measures the method makes worse, in this table or not.
    """

    label: str
    debiaser: Debiaser | None
    cells: dict[str, Measurement]
    baseline: "Row | None" = None
    harm: str = ""

    @property
    def name(self) -> str:
        """What pages and papers call it; commands and JSON use the label."""
        if self.debiaser and self.label == self.debiaser.method.id:
            return self.debiaser.method.name
        return _NAMES.get(self.label, self.label)

    def verdict(self, metric: Metric) -> str:
        """Return “better”, “worse” or nothing."""
        return metric.verdict(self.cells[metric.id])

    def outcome(self, metric: Metric) -> str:
        """Return the verdict, or say that a change was tested and not found."""
        tested = self.cells[metric.id].change and not metric.neutral
        verdict = self.verdict(metric)
        return VERDICT_NAMES[verdict] if verdict or tested else ""

    def text(self, metric: Metric, *, evidence: bool = False) -> str:
        """Write one cell; with `evidence`, add its verdict and p-value where it has them."""
        cell = self.cells[metric.id]
        if cell.value is None:
            return "–"
        text = marked(metric.show(cell.value), cell.fitted)
        if evidence and cell.p_value is not None:
            text = Message("{value} ({detail})", value=text, detail=show_p(cell.p_value))
        verdict = self.verdict(metric)
        return joined([text, VERDICT_NAMES[verdict]], ", ") if evidence and verdict else text

    def with_interval(self, metric: Metric) -> str:
        """Write one cell, and its interval if it has one."""
        bounds, text = metric.show_range(self.cells[metric.id].interval), self.text(metric)
        return Message("{value} ({detail})", value=text, detail=bounds) if bounds else text


def table_rows(
    study: Study,
    debiasers: Iterable[Debiaser],
    cells: Callable[[Study, Debiaser | None], dict[str, Measurement]],
    harm: Callable[[Debiaser], str] = lambda _: "",
) -> Iterator[Row]:
    """Yield the original's row, then each method's. One on fewer words gets its own baseline."""
    yield (original := Row(ORIGINAL, None, cells(study, None)))
    for debiaser in debiasers:
        baseline = original
        if debiaser.study.key != study.key:
            yield (baseline := Row(SHARED, None, cells(debiaser.study, None)))
        found = cells(debiaser.study, debiaser)
        yield Row(debiaser.label, debiaser, found, baseline, harm(debiaser))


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
        """Return the rows with the best value as written; none if no row stands out.

        A marked value wins over no unmarked one, and a method must be better than its baseline.
        """
        cells = {row.label: row.cells[metric.id] for row in self.rows}
        values = {label: cell.value for label, cell in cells.items() if cell.value is not None}
        fair = {label: value for label, value in values.items() if not cells[label].fitted}
        if metric.neutral or not fair:
            return set()
        winner = metric.show(top := min(fair.values(), key=metric.badness))
        winners = {label for label, value in fair.items() if metric.show(value) == winner}
        beaten = any(metric.badness(value) < metric.badness(top) for value in values.values())
        if len(winners) == len(values) or (len(winners) == len(fair) and beaten):
            return set()
        return {w for w in winners if not cells[w].change or metric.verdict(cells[w]) == BETTER}

    def downloads(self) -> list[str]:
        """Return the items of the catalogue that would fill empty cells."""
        return sorted({c.download for row in self.rows for c in row.cells.values() if c.download})

    def harms(self) -> list[str]:
        """Say which headline measures each method makes worse."""
        return [row.harm for row in self.rows if row.harm]

    def missing(self) -> list[str]:
        """Name the words that the embedding lacks, once for each set of them."""
        needs: dict[tuple[str, ...], dict[str, None]] = {}
        for row in self.rows:
            for metric in self.metrics:
                if words := row.cells[metric.id].missing:
                    needs.setdefault(words, {})[metric.name] = None
        notes = [missing_note(words, joined(names, ", ")) for words, names in needs.items()]
        dropped = (dropped_note(cell) for row in self.rows for cell in row.cells.values())
        return [*notes, *filter(None, dict.fromkeys(dropped))]

    def reasons(self) -> list[str]:
        """Say once for each cause why cells are empty."""
        causes: dict[str, dict[str, None]] = {}
        for row in self.rows:
            for metric in self.metrics:
                if reason := row.cells[metric.id].reason:
                    whole_row = all(cell.reason == reason for cell in row.cells.values())
                    where = row.name if whole_row and row.debiaser else metric.name
                    causes.setdefault(reason, {})[where] = None
        return [
            Message("{places}: {reason}", places=joined(places, ", "), reason=reason)
            for reason, places in causes.items()
        ]

    def notes(self) -> list[str]:
        """Return the footnotes: missing words, marks, lists and credits."""
        lists = Message("Word lists: {list_set}.", list_set=self.study.lexicon.list_set)
        cells = [cell for row in self.rows for cell in row.cells.values()]
        credits = dict.fromkeys(
            part for cell in cells if cell.credit for part in cell.credit.split("; ")
        )
        names = joined(map(Message, credits), "; ")
        tests = [Message("Tests and benchmarks: {names}.", names=names)] if credits else []
        sided = any(metric.is_weat for metric in self.metrics)
        fitted, judged = any(c.fitted for c in cells), any(c.change for c in cells)
        keys = [*[FITTED_NOTE] * fitted, *[_VERDICTS] * judged, *[_ONE_SIDED] * sided]
        rare = self.study.rare_note(word for cell in cells for word in (*cell.used, *cell.terms))
        trained = [RUNS_NOTE, *filter(None, [rare])] if self.study.runs else []
        return [*self.missing(), *keys, *trained, lists, *tests]

    def method_notes(self) -> list[str]:
        """Say for each method what was not left at its default, and what its fit found."""
        notes: list[str] = []
        for row in self.rows:
            if (
                row.debiaser
                and self.strength
                and any(cell.value is not None for cell in row.cells.values())
            ):
                choices = ", ".join(f"{k}={v}" for k, v in row.debiaser.choices.items())
                if said := joined(
                    [choices and Message("With {choices}.", choices=choices), *row.debiaser.notes]
                ):
                    notes.append(Message("{method}: {notes}", method=row.name, notes=said))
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
                        "verdict": row.verdict(metric) or None,
                        "change, low": cell.change and cell.change[0],
                        "change, high": cell.change and cell.change[1],
                        "fitted on these words": cell.fitted,
                        "words used": len(cell.used),
                        "words missing": len(cell.missing),
                        "missing": ", ".join(cell.missing) or None,
                        "details": json.dumps(cell.details) if cell.details else None,
                        "lists": cell.credit or self.study.lexicon.list_set,
                        "reason": cell.reason,
                    }
                )
        return records

    def to_frame(self) -> Any:
        """Return `records` as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.records())

    def _lines(self) -> list[list[str]]:
        lines: list[list[str]] = [[Message("metric"), *(row.label for row in self.rows), ""]]
        for metric in self.metrics:
            cells = [row.text(metric, evidence=True) for row in self.rows]
            lines.append([metric.name, *cells, metric.direction])
        return lines

    def printed(self) -> list[dict[str, str]]:
        """Return a record for each metric, with the figures and intervals as a paper gives them."""
        return [
            {Message("metric"): metric.name}
            | {row.name: row.with_interval(metric) for row in self.rows}
            for metric in self.metrics
        ]

    def file(self, ending: str) -> bytes:
        """Write it for a spreadsheet, or for print if the ending is “tex”."""
        return TABLE_WRITERS[ending](self.printed() if ending == "tex" else self.records())

    def _all_notes(self) -> list[str]:
        return [*self.harms(), *self.reasons(), *self.method_notes(), *self.notes()]

    def _repr_html_(self) -> str:
        def tagged(tag: str, texts: list[str]) -> str:
            return "".join(f"<{tag}>{escape(say(text))}</{tag}>" for text in texts)

        rows = (
            f"<tr>{tagged('td' if n else 'th', line)}</tr>" for n, line in enumerate(self._lines())
        )
        return f"<table>{''.join(rows)}</table><ul>{tagged('li', self._all_notes())}</ul>"

    def to_json(self) -> dict[str, Any]:
        """Return the table as plain data."""
        metrics = {m.id: {"name": m.name, "direction": m.direction} for m in self.metrics}
        results = {
            row.label: {
                m.id: row.cells[m.id].to_json() | {"verdict": row.verdict(m) or None}
                for m in self.metrics
            }
            for row in self.rows
        }
        return {
            "embedding": self.study.embedding.name,
            "language": self.study.language.code,
            "lists": self.study.lexicon.list_set,
            "strength": self.strength,
            "settings": {row.label: row.debiaser.choices for row in self.rows if row.debiaser},
            "warnings": self.harms(),
            "notes": self.method_notes(),
            "metrics": metrics,
            "results": results,
        }

    def __repr__(self) -> str:
        return "\n".join([columns(self._lines()), "", *map(say, self._all_notes())])
