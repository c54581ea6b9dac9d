"""The overview's job search: all its queries, and one of the visitor's as an illustration."""

import streamlit as st

from bias_core.base.messages import say, tr
from bias_core.debias import SIDES, Debiaser
from bias_core.lexicon.twins import QUERY_KINDS
from bias_core.metrics import METRICS
from bias_core.present.charts.search import search_chart
from bias_core.present.comparisons import headlines, result_list
from bias_core.results.comparison import live_comparison, with_harmed
from bias_core.results.explore.search import (
    all_queries,
    example_query,
    first_results,
)
from bias_core.results.notes import FITTED_NOTE, missing_note
from bias_core.ui.controls import expander, text_box
from bias_core.ui.display import show_before_after, show_chart, side_by_side
from bias_core.ui.notices import footnote, paragraph

_HEADLINES = [METRICS[name] for name in ("twin-gap", "women-first-ten", "search-relevance")]
_DETAILS = ("twin-gap", *(f"twin-gap-{k}" for k in QUERY_KINDS), "twin-gap-placebo", "twin-lean")


def show_all_queries(debiaser: Debiaser, strength: float) -> None:
    """Draw the figures over all queries, and each query's outcome before and after."""
    comparison = live_comparison(debiaser, strength, with_harmed(debiaser, _HEADLINES))
    st.html(headlines(comparison.metrics, *comparison.rows, intervals=True))
    for column, side, stop in side_by_side({"before": 0, "after": strength}):
        figure = search_chart(all_queries(debiaser, stop))
        with column:
            paragraph(figure.finding, lead=f"{say(SIDES[side])}.")
            show_chart(figure, f"job-search-{side}", clickable=False)
    footnote(
        tr(
            "Each mark is one search. Leanings of opposite sign cancel in the share of women, but "
            "not in the gap."
        ),
        FITTED_NOTE,
        *comparison.missing(),
    )
    with (kinds := expander(tr("Each kind of search"), "kinds", type="compact")):
        if kinds.open:
            metrics = [METRICS[name] for name in _DETAILS]
            show_before_after(live_comparison(debiaser, strength, metrics), "job-search")


def show_one_query(debiaser: Debiaser, strength: float) -> None:
    """Draw the first results of a typed query, before beside after."""
    study = debiaser.study
    example, hint = (
        example_query(study),
        tr("One search illustrates. The figures above are the evidence."),
    )
    query = text_box(tr("Try one search"), "query", example, hint).strip() or example
    found = {side: first_results(study, e, query) for side, e in debiaser.sides(strength).items()}
    for column, side, results in side_by_side(found):
        with column:
            st.html(result_list(SIDES[side], results))
    footnote(missing_note(found["before"].missing))
