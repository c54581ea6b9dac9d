"""Showing charts and tables, each with its downloads."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import streamlit as st

from bias_core.charts.figure import SELECTION, Figure
from bias_core.export import Records, table_csv, table_xlsx
from bias_core.metrics.metric import Metric
from bias_core.table import FITTED_MARK, Comparison, Row, is_fitted, show_p
from bias_core.ui.messages import footnote, literal, offer_download


def _downloads(name: str, makers: dict[str, Any]) -> None:
    with st.container(horizontal=True, horizontal_alignment="right"):
        for ending, make in makers.items():
            file = f"{name}.{ending}"
            st.download_button(
                ending.upper(),
                make,
                file,
                key=file,
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )


def show_chart(figure: Figure, name: str, *, clickable: bool = True) -> None:
    """Draw a chart. Clicking a word opens its card."""
    key = f"chart:{name}"

    def remember_click() -> None:
        for point in st.session_state[key]["selection"].get(SELECTION) or []:
            st.session_state.update(clicked=point["word"], just_clicked=True)

    clicks: dict[str, Any] = {"on_select": remember_click if clickable else "ignore"}
    st.vega_lite_chart(
        pa.Table.from_pylist(figure.data),
        dict(figure.spec),
        key=key,
        alt=figure.description,
        **clicks,
    )
    _downloads(name, {"svg": figure.svg, "png": figure.png})


def table_downloads(records: Records, name: str) -> None:
    """Offer a table as CSV and xlsx."""
    _downloads(name, {"csv": lambda: table_csv(records), "xlsx": lambda: table_xlsx(records)})


def show_table(records: Records, name: str, description: str) -> None:
    """Draw a sortable table of words and figures, whose cells are never read as Markdown."""
    if not records:
        footnote("There is nothing to list.")
        return
    table = pa.Table.from_pylist(list(records))
    figures = {
        f.name: st.column_config.NumberColumn(format="%.3f")
        for f in table.schema
        if pa.types.is_floating(f.type)
    }
    height = min(len(records), 15) * 35 + 38
    st.dataframe(
        table,
        hide_index=True,
        column_config=figures,
        height=height,
        placeholder="–",
        alt=description,
    )
    table_downloads(records, name)


def show_headlines(metrics: Sequence[Metric], before: Row, after: Row) -> None:
    """Draw headline figures, each with its change from the original."""
    for metric in metrics:
        old, new = before.cells[metric.id].value, after.cells[metric.id].value
        label = metric.name + (FITTED_MARK if is_fitted(after.debiaser, metric) else "")
        hint = literal(
            after.cells[metric.id].reason or f"{metric.summary} {metric.direction.capitalize()}."
        )
        if old is None or new is None:
            st.metric(label, None, help=hint, border=True)
            continue
        same, better = (
            metric.show(old) == metric.show(new),
            metric.badness(new) < metric.badness(old),
        )
        st.metric(
            label,
            metric.show(new),
            "no change" if same else f"{'better' if better else 'worse'}, was {metric.show(old)}",
            delta_color="off" if same else "green" if better else "orange",
            delta_arrow="off",
            help=hint,
            border=True,
        )


def _text_table(columns: dict[str, list[str]], description: str) -> None:
    st.table(pa.table(columns), hide_index=True, border="horizontal", alt=description)


def _evidence(row: Row, metric: Metric) -> str:
    cell = row.cells[metric.id]
    bounds = cell.interval and f"{metric.show(cell.interval[0])} to {metric.show(cell.interval[1])}"
    return ", ".join(filter(None, [bounds, None if cell.p_value is None else show_p(cell.p_value)]))


def show_before_after(comparison: Comparison, name: str) -> None:
    """Draw a two-row comparison with one line for each metric."""
    before, after = comparison.rows[-2:]
    metrics = comparison.metrics
    cells = [after.cells[metric.id] for metric in metrics]
    columns = {
        "Measure": [metric.name for metric in metrics],
        "Before": [before.text(metric) for metric in metrics],
        "After": [after.text(metric) for metric in metrics],
        "After: 95% interval, p": [_evidence(after, metric) for metric in metrics],
        "Better": [metric.direction.removesuffix(" is better") for metric in metrics],
        "Words found": [
            f"{len(c.used):,} of {len(c.used) + len(c.missing):,}" if c.used else "" for c in cells
        ],
    }
    _text_table(columns, "Each measure before and after debiasing")
    show_footnotes(comparison, name)


def show_methods_table(comparison: Comparison, metrics: Sequence[Metric]) -> None:
    """Draw one line for each method, with each column's best value in bold."""
    columns = {"Method": [row.label for row in comparison.rows]}
    for metric in metrics:
        best = comparison.best(metric)
        texts = [(row.label in best, row.text(metric, evidence=True)) for row in comparison.rows]
        columns[metric.name] = [f"**{literal(text)}** ★" if won else text for won, text in texts]
    _text_table(columns, "Each method's results")


def show_footnotes(comparison: Comparison, name: str) -> None:
    """Say why cells are empty, offer what would fill them, and give credits and downloads."""
    footnote(*comparison.reasons(), *comparison.notes())
    needed = {cell.download for row in comparison.rows for cell in row.cells.values()}
    for item in sorted(filter(None, needed)):
        offer_download(item, name)
    table_downloads(comparison.records(), name)
