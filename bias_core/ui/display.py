"""Showing charts and tables, each with its downloads."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, TypeVar

import pyarrow as pa
import streamlit as st

from bias_core.base.messages import ENGLISH, Message, reader_language, say
from bias_core.present.charts.figure import SELECTION, Figure
from bias_core.present.charts.rendering import KINDS
from bias_core.present.comparisons import before_after_table
from bias_core.results.explore.scales import PARTNER
from bias_core.results.paper import paper
from bias_core.results.sheets import TABLE_WRITERS, Records, grid, written
from bias_core.results.table import Comparison
from bias_core.study import Study
from bias_core.ui.controls import expander
from bias_core.ui.fetching import download_controls
from bias_core.ui.notices import footnote
from bias_core.ui.panels import Variant, show_downloads
from bias_core.ui.session import action, change_view, view
from bias_core.ui.streamlit_internals import Container
from bias_core.ui.studies import study_named

T = TypeVar("T")
_FOR_PRINT = {
    "grey": Message("Greyscale"),
    "column": Message("85 mm wide"),
    "grey-column": Message("Both"),
}


def side_by_side(sides: Mapping[str, T]) -> Iterator[tuple[Container, str, T]]:
    """Give “before” and “after” a column each."""
    return zip(st.columns(len(sides), gap="large"), sides, sides.values(), strict=True)


def _open_card(point: Mapping[str, str], others: Mapping[str, str]) -> None:
    """Open a point's card. A mask or a label has none."""
    other = {PARTNER: view().english, **others}.get(point["id"])
    if (study := study_named(other or view().embedding)).vocabulary.is_open or point[
        "word"
    ] in study.vocabulary.index:
        change_view({"card": point["word"], "card_in": other}, whole_page=True)


def show_chart(
    figure: Figure,
    name: str,
    *,
    clickable: bool = True,
    others: Mapping[str, str] | None = None,
    drawn: Figure | None = None,
) -> None:
    """Draw a chart. Clicking a word opens its card; `others` names the embeddings of groups.

    The page shows `drawn` if that is given, and the downloads always `figure`.
    """
    # After a click the chart starts afresh, or its selection would swallow the same click again.
    clicks = st.session_state.setdefault("clicks", Counter())
    key = f"chart:{name}:{clicks[name]}"

    def clicked() -> None:
        for point in st.session_state[key]["selection"].get(SELECTION) or []:
            clicks[name] += 1
            _open_card(point, others or {})

    selecting: dict[str, Any] = {"on_select": action(clicked) if clickable else "ignore"}
    table, about = pa.Table.from_pylist((drawn or figure).data), say(figure.description)
    st.vega_lite_chart(table, dict((drawn or figure).spec), key=key, alt=about, **selecting)
    variants = [
        Variant(id_, label, {kind: partial(_printed, figure, id_, kind) for kind in KINDS})
        for id_, label in _FOR_PRINT.items()
    ]
    show_downloads(name, {"svg": figure.svg, "png": partial(figure.image, "png")}, variants)


def _printed(figure: Figure, variant: str, ending: str) -> bytes:
    return figure.for_print(grey="grey" in variant, column="column" in variant).image(ending)


def show_paper(study: Study, result: object) -> None:
    """Offer a result's methods paragraph, references and code."""
    with (part := expander(Message("For your paper"), "paper", type="compact")):
        if part.open:
            found = paper(study, result)
            for text, syntax in ((say(found.methods), None), (found.code, "python")):
                st.code(text, syntax, wrap_lines=True)
            footnote(
                Message(
                    "The code reads your own lists, sheets and texts from the files that it names."
                )
            )
            show_downloads(
                "paper",
                {
                    "txt": partial(repr, found),
                    "bib": lambda: found.bibtex,
                    "py": lambda: found.code,
                },
            )


def _localised(table: pa.Table, figures: list[str]) -> Any:
    """A column's format knows no decimal comma. A style does, and keeps the column sortable."""
    frame = table.to_pandas(integer_object_nulls=True)
    return frame.style.format(lambda value: say(written(value)), figures, na_rep="–")


def show_table(records: Records, name: str, description: str, *, rows: int = 15) -> None:
    """Draw a sortable table of words and figures, whose cells are never read as Markdown."""
    if not records:
        footnote(Message("There is nothing to list."))
        return
    names, *cells = grid(records)
    table = pa.table(list(zip(*cells, strict=True)), list(map(str, names)))
    figures = {
        f.name: st.column_config.NumberColumn(format="%.2g" if f.name == "p" else "%.3f")
        for f in table.schema
        if pa.types.is_floating(f.type)
    }
    height = min(len(records), rows) * 35 + 38
    st.dataframe(
        table if reader_language() == ENGLISH else _localised(table, list(figures)),
        hide_index=True,
        column_config=figures if reader_language() == ENGLISH else None,
        height=height,
        placeholder="–",
        alt=description,
    )
    offer_records(records, name)


def offer_records(records: Records, name: str) -> None:
    """Offer a table as files."""
    show_downloads(
        name, {ending: partial(write, records) for ending, write in TABLE_WRITERS.items()}
    )


def show_before_after(comparison: Comparison, name: str) -> None:
    """Draw a two-row comparison with one line for each metric."""
    st.html(before_after_table(comparison))
    show_footnotes(comparison, name)


def show_footnotes(comparison: Comparison, name: str) -> None:
    """Say why cells are empty, and give credits and downloads."""
    footnote(*comparison.reasons(), *comparison.notes())
    show_table_downloads(comparison, name)


def show_table_downloads(comparison: Comparison, name: str) -> None:
    """Offer what would fill a table's empty cells, and the table as files."""
    for item in comparison.downloads():
        download_controls(item, name)
    show_downloads(name, {ending: partial(comparison.file, ending) for ending in TABLE_WRITERS})
