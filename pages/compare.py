"""Methods side by side."""

import time
from functools import partial

import streamlit as st

from bias_core.base.errors import InputError
from bias_core.base.messages import joined, number, tr
from bias_core.debias import METHODS, Debiaser, methods_for, prepare, recommended
from bias_core.debias.method import PROKOSCH, RECOMMENDED
from bias_core.lexicon.language import Feature
from bias_core.metrics import METRICS, metrics_for
from bias_core.metrics.metric import Metric
from bias_core.present.charts.findings import scale_chart, tradeoff_chart
from bias_core.present.comparisons import methods_table
from bias_core.present.frames import Frame
from bias_core.present.panels import listed, records_table, small_print
from bias_core.results.comparison import (
    cell,
    compare,
    comparison_rows,
    harm,
    table_metrics,
    tables_for,
)
from bias_core.results.explore.movement import FivePairs, five_pairs
from bias_core.results.notes import FITTED_NOTE, marked, missing_note
from bias_core.results.sheets import Records
from bias_core.results.story import advice
from bias_core.results.table import Comparison
from bias_core.results.tradeoff import STRENGTHS, tradeoff
from bias_core.study import Study
from bias_core.ui.controls import Tab, choice, choices, run_tabs, toggle
from bias_core.ui.display import offer_records, show_chart, show_paper, show_table_downloads
from bias_core.ui.method_controls import debias_controls, debiaser_of, method_settings
from bias_core.ui.notices import (
    bullets,
    footnote,
    progress_bar,
    showing_errors,
    spinner,
    waiting_for,
    warn,
)
from bias_core.ui.slider import following_the_slider, strength_slider
from bias_core.ui.studies import current_study

_FIRST_COLUMNS = 6
_REDRAW_SECONDS = 0.2  # Slow rows show as they come, and remembered ones all at once.


def _chosen_methods(study: Study) -> list[Debiaser]:
    methods = methods_for(study)
    groups = {RECOMMENDED, PROKOSCH}
    own_groups = groups <= {method.group for method in methods}
    usual = [m.id for m in methods if m.group in groups or not own_groups or m.id == "hard"]
    usual = [name for name in usual if not METHODS[name].needs_second_embedding]
    ids = {method.id: method.name for method in methods}
    debiasers = []
    for name in choices(tr("Methods"), f"methods_{study.language.code}", ids, usual):
        with showing_errors():
            if (method := METHODS[name]).needs_second_embedding:
                method_settings(method)
                debiasers.append(debiaser_of(study, method))
            else:
                debiasers.append(prepare(study, name))
    return debiasers


def _table_frame(
    study: Study, debiasers: list[Debiaser], metrics: list[Metric], strength: float
) -> Frame:
    found = compare(study, debiasers, strength, metrics)
    notes = listed(found.harms()) + small_print(*found.reasons(), *found.notes())
    return Frame({"table": methods_table(found, metrics), "notes": notes})


def _advice_tab(study: Study) -> None:
    with spinner(tr("Checking the recommended methods")):
        debiasers = [prepare(study, method.id) for method in recommended(study)]
        bullets(joined([advice(one), harm(one, 1)]) for one in debiasers)


def _tables_tab(study: Study) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        table = choice(tr("Table"), "table", tables_for(study))
    with right:
        strength = strength_slider()
    debiasers, metrics = _chosen_methods(study), table_metrics(study, table)
    label = tr("Show all {count} columns", count=len(metrics))
    if len(metrics) > _FIRST_COLUMNS and not toggle(label, "all"):
        metrics = metrics[:_FIRST_COLUMNS]
    comparison, place = Comparison(study, metrics, strength), st.empty()
    with waiting_for(tr("Fitting and measuring")):
        shown = time.monotonic()
        for row in comparison_rows(study, debiasers, strength, metrics):
            comparison.rows.append(row)
            if time.monotonic() - shown > _REDRAW_SECONDS:
                place.html(methods_table(comparison, metrics))
                shown = time.monotonic()
    scene = partial(_table_frame, study, debiasers, metrics)
    live = following_the_slider(scene, study, debiasers, [m.id for m in metrics], eager=False)
    with place:
        live.panel("table")
    live.panel("notes")
    footnote(
        tr(
            "★ marks each column's best value that has no † and is clearly better than the "
            "original's. Methods run with their default settings."
        )
    )
    show_table_downloads(comparison, f"table-{table}")
    show_paper(study, comparison)
    with st.expander(tr("What each fit found"), type="compact"):
        bullets(comparison.method_notes() or [tr("Nothing to note.")])
    bullets(joined([metric.name, metric.description], ": ") for metric in metrics)


def _tradeoff_tab(study: Study) -> None:
    live = [metric for metric in metrics_for(study) if metric.live and not metric.neutral]
    left, right = st.columns(2)
    with left:
        biases = {m.id: m.name for m in live if m.ideal == 0 and not m.read_with}
        bias = METRICS[choice(tr("Bias"), "bias", biases)]
    with right:
        qualities = {m.id: m.name for m in live if m.ideal is None}
        quality = METRICS[choice(tr("Quality"), "quality", qualities)]
    debiasers, curves = _chosen_methods(study), []
    with progress_bar(tr("Fitting and measuring")) as progress:
        for done, debiaser in enumerate(debiasers):
            progress(done / len(debiasers))
            curves.append(tradeoff(debiaser, bias, quality))
    footnote(*(joined([c.method.name, c.reason], ": ") for c in curves if c.reason))
    if not any(curve.stops for curve in curves):
        raise InputError("There is no curve to draw: choose other methods or measures.")
    show_chart(tradeoff_chart(curves, bias, quality), "trade-off", clickable=False)
    footnote(
        tr(
            "Each curve runs over the strengths {strengths}. Best is bottom right, and a loss "
            "below zero is a gain.",
            strengths=joined((number(strength, "g") for strength in STRENGTHS), "; "),
        ),
        FITTED_NOTE,
        missing_note([word for m in (bias, quality) for word in cell(study, None, 0, m).missing]),
    )
    warn(*(harm(debiaser, 1) for debiaser in debiasers))


def _pair_biases(found: FivePairs) -> Records:
    after = marked(tr("Bias after"), found.fitted)
    return [
        {tr("Pair"): pair, tr("Bias before"): old, after: new} for pair, old, new in found.biases
    ]


def _five_pairs_frame(debiaser: Debiaser, strength: float) -> Frame:
    found = five_pairs(debiaser, strength)
    table = records_table(_pair_biases(found), tr("Each pair's bias before and after"))
    notes = small_print(
        tr(
            "As Prokosch defines it, a pair's bias is the difference between its two forms' "
            "distances from zero. Zero moves with the male and female terms."
        ),
        FITTED_NOTE if found.fitted else "",
        missing_note(found.missing),
    )
    return Frame({"table": table + notes}, {"thesis-pairs": scale_chart(found.scale)})


def _five_pairs_tab(study: Study) -> None:
    debiaser, strength = debias_controls(study)
    live = following_the_slider(partial(_five_pairs_frame, debiaser), debiaser)
    live.chart("thesis-pairs")
    live.panel("table")
    offer_records(_pair_biases(five_pairs(debiaser, strength)), "thesis-pairs")


def page() -> None:
    """Draw the page."""
    st.title(tr("Compare methods"), anchor=False)
    tabs = (
        Tab("tables", tr("Tables"), _tables_tab),
        Tab("trade-off", tr("Trade-off"), _tradeoff_tab),
        Tab("advice", tr("Advice"), _advice_tab),
        Tab("five-pairs", tr("Five pairs"), _five_pairs_tab, Feature.PERSON_PAIRS),
    )
    run_tabs(tabs, current_study())
