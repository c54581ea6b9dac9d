"""Comparisons and lists of results as HTML."""

from collections.abc import Sequence

from bias_core.base.messages import Message, counted, joined, tr
from bias_core.metrics.metric import VERDICT_NAMES, Metric
from bias_core.present.panels import Card, cards, interval_note, small_print, text_table
from bias_core.results.explore.search import PERSONS, Results
from bias_core.results.notes import marked, show_p
from bias_core.results.table import Comparison, Row


def _headline(metric: Metric, before: Row, after: Row, intervals: bool) -> Card:
    old, new = before.cells[metric.id], after.cells[metric.id]
    label, hint = marked(metric.name, new.fitted), new.reason or metric.description
    if old.value is None or new.value is None:
        return Card(label, "–", hint=hint)
    was, now, verdict = metric.show(old.value), metric.show(new.value), after.verdict(metric)
    if before is after:
        return Card(label, now, interval_note(new.interval, metric.format), hint)
    named = VERDICT_NAMES[verdict] if verdict else Message("unclear")
    note = tr("{verdict}, was {was}", verdict=named, was=was) if was != now else tr("no change")
    ranges = [metric.show_range(cell.interval) for cell in (new, old)]
    detail = tr("95%: {now}\nBefore: {was}", now=ranges[0], was=ranges[1]) if intervals else ""
    return Card(label, now, note, hint, verdict * (was != now), detail)


def headlines(
    metrics: Sequence[Metric], before: Row, after: Row, *, intervals: bool = False
) -> str:
    """Write headline figures, each with its change from the original."""
    return cards(*(_headline(metric, before, after, intervals) for metric in metrics))


def _line(metric: Metric, before: Row, after: Row) -> dict[str, str]:
    cell = after.cells[metric.id]
    p_value = "" if cell.p_value is None else show_p(cell.p_value)
    used, listed = len(cell.used), len(cell.used) + len(cell.missing)
    return {
        tr("Measure"): metric.name,
        tr("Before"): before.text(metric),
        tr("After"): after.text(metric),
        tr("After: 95% interval, p"): joined([metric.show_range(cell.interval), p_value], ", "),
        tr("Change"): after.outcome(metric),
        tr("Aim"): metric.aim,
        tr("Words found"): tr("{used:,} of {all:,}", used=used, all=listed) if used else "",
    }


def before_after_table(comparison: Comparison) -> str:
    """Write a two-row comparison with one line for each metric."""
    (before, after), metrics = comparison.rows[-2:], comparison.metrics
    lines = [_line(metric, before, after) for metric in metrics]
    columns = {column: [line[column] for line in lines] for column in lines[0]}
    tones = {(row, tr("Change")): after.verdict(metric) for row, metric in enumerate(metrics)}
    return text_table(columns, tr("Each measure before and after debiasing"), tones)


def methods_table(comparison: Comparison, metrics: Sequence[Metric]) -> str:
    """Write one line for each method, with each column's best value in bold."""
    columns = {tr("Method"): [row.name for row in comparison.rows]}
    for metric in metrics:
        columns[metric.name] = [row.text(metric, evidence=True) for row in comparison.rows]
    cells = [(n, row, metric) for n, row in enumerate(comparison.rows) for metric in metrics]
    tones = {(n, metric.name): row.verdict(metric) for n, row, metric in cells}
    best = {(n, metric.name) for n, row, metric in cells if row.label in comparison.best(metric)}
    return text_table(columns, tr("Each method's results"), tones, best)


def result_list(side: str, results: Results, sides: Sequence[str] = ()) -> str:
    """Write a search's first results. `sides` names the groups, if they are not men and women."""
    hits, names = results.hits, dict(zip(PERSONS, sides or PERSONS.values(), strict=True))
    columns: dict[str, list[str]] = {
        tr("Place"): [tr("{place} (tie)", place=h.place) if h.tied else str(h.place) for h in hits],
        tr("Who"): [names[hit.side] for hit in hits],
        tr("Profile"): [hit.text for hit in hits],
    }
    tones = {(row, tr("Who")): hit.side for row, hit in enumerate(hits)}
    first, second = sides or (tr("men"), tr("women"))
    share = tr(
        "{side}. Among the first ten, {group}: {count:.3g}.",
        side=side,
        group=second,
        count=results.women,
    )
    pairs = tr(
        "Of all {count} pairs, {ties} tie. First come {first} in {men}, and {second} in {women}.",
        count=sum(results.twins),
        first=first,
        second=second,
        **results.twins._asdict(),
    )
    shared = counted(
        results.cut,
        "The last place is shared with {count:,} more profile.",
        "The last place is shared with {count:,} more profiles.",
    )
    table = text_table(columns, tr("{side} debiasing: the first results", side=side), tones)
    return small_print(share) + table + small_print(pairs, shared if results.cut else "")
