"""One method, the strength slider, and the figures that follow it."""

from functools import partial

import streamlit as st

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, tr
from bias_core.debias import Debiaser
from bias_core.embeddings.formats.writers import word2vec_bytes
from bias_core.embeddings.store.library import name_for
from bias_core.metrics import METRICS, metrics_for
from bias_core.present.charts.findings import scale_chart
from bias_core.present.comparisons import before_after_table, headlines
from bias_core.present.frames import Frame
from bias_core.present.panels import small_print
from bias_core.results.comparison import compare, headline_metrics, live_comparison, with_harmed
from bias_core.results.explore.movement import example_entries, followed_notes, movement
from bias_core.results.export import export_notices, outputs, recipe_for_download
from bias_core.results.model_export import why_no_model, zipped_model
from bias_core.results.view import COSTLY_MEASURES, request_token
from bias_core.ui.controls import choice, choices, expander, fragment
from bias_core.ui.display import show_before_after, show_paper, show_table_downloads
from bias_core.ui.downloads import download_link
from bias_core.ui.method_controls import (
    choose_method,
    fit_method,
    followed_words,
)
from bias_core.ui.notices import footnote, paragraph, spinner, waiting_for
from bias_core.ui.session import action, change_view, view
from bias_core.ui.slider import following_the_slider, on_release, strength_slider
from bias_core.ui.studies import current_study

_FORMATS = {"bin": Message("word2vec binary"), "vec": Message("word2vec text")}


def _on_request(debiaser: Debiaser, strength: float) -> None:
    """Offer the other measures, and show them only at the strength that they were asked for."""
    names = {metric.id: metric.name for metric in metrics_for(debiaser.study)}
    chosen = choices(tr("Measures"), "measures", names, COSTLY_MEASURES)
    ask = action(change_view, {"computed": request_token(debiaser, strength, chosen)})
    label = tr("Compute at strength {strength:g}", strength=strength)
    st.button(label, "compute", on_click=ask, disabled=not chosen)
    if asked := view().requested_metrics(debiaser):
        with spinner(tr("Measuring")):
            metrics = [METRICS[name] for name in asked]
            show_before_after(
                compare(debiaser.study, [debiaser], strength, metrics), "more-measures"
            )


def _offer_model(debiaser: Debiaser, strength: float) -> None:
    if reason := why_no_model(debiaser):
        raise InputError(reason)
    name = f"{name_for(debiaser.study.embedding.name)}-{debiaser.method.id}-{strength:g}"
    make = partial(zipped_model, debiaser, strength, name)
    download_link(tr("Download {name}", name=f"{name}.zip"), "model", f"{name}.zip", make)
    footnote(
        tr(
            "A folder that plain sentence-transformers loads, with a model card and the recipe. It "
            "is checked and measured before the download starts, which takes a minute or two."
        )
    )


def _offer_vectors(debiaser: Debiaser, strength: float) -> None:
    ending = choice(tr("Format"), "format", _FORMATS)
    stem = f"{name_for(debiaser.study.embedding.name)}-{debiaser.method.id}-{strength:g}"
    files = outputs(debiaser, strength)
    with st.container(horizontal=True):
        for tag, embedding in files.items():
            name, make = (
                f"{stem}{tag}.{ending}",
                partial(word2vec_bytes, embedding, binary=ending == "bin"),
            )
            download_link(tr("Download {name}", name=name), f"vectors{tag}", name, make)
        recipe = partial(recipe_for_download, debiaser, strength, stem, ending)
        name = f"{stem}.{ending}.recipe.json"
        download_link(tr("Download the recipe"), "recipe", name, recipe, main=False)
    footnote(
        tr("The recipe holds all that it takes to make the same vectors again."),
        *export_notices(files.values()),
    )


def _frame(debiaser: Debiaser, entries: tuple[str, ...], strength: float) -> Frame:
    comparison, charts = live_comparison(debiaser, strength), {}
    panels = {
        "headlines": headlines(with_harmed(debiaser, headline_metrics(debiaser)), *comparison.rows),
        "table": before_after_table(comparison),
        "notes": small_print(*comparison.reasons(), *comparison.notes()),
    }
    try:
        charts["movement"] = scale_chart(movement(debiaser, strength, entries))
    except InputError as error:
        panels["no-chart"] = small_print(error.message)
    return Frame(panels, charts)


def _following_the_slider(debiaser: Debiaser, entries: tuple[str, ...]) -> None:
    strength = strength_slider()
    live = following_the_slider(partial(_frame, debiaser, entries), debiaser, entries)
    chart, figures = st.columns([4, 3])
    with chart:
        live.chart("movement") if live.frame.charts else live.panel("no-chart")
    with figures:
        live.panel("headlines")
    live.panel("table")
    live.panel("notes")
    show_table_downloads(comparison := live_comparison(debiaser, strength), "before-after")
    show_paper(debiaser.source, comparison)
    with (more := expander(tr("More measures, on request"), "more")):
        if more.open:
            with on_release():
                _on_request(debiaser, strength)
    with (taking := expander(tr("Take the vectors home"), "export")):
        if taking.open:
            (_offer_model if debiaser.study.embedding.encode else _offer_vectors)(
                debiaser, strength
            )


def page() -> None:
    """Draw the page."""
    st.title(tr("Debias"), anchor=False)
    study = current_study()
    left, right = st.columns([2, 3], gap="large")
    with left:
        method = choose_method(study)
    with right:
        typed = followed_words(study)
    footnote(*followed_notes(study, typed))
    debiaser, entries = fit_method(study, method, typed), typed or example_entries(study)
    if method.only_cross_lingual:
        paragraph(method.only_cross_lingual)
    with waiting_for(tr("Measuring")):
        live_comparison(debiaser, 1)  # From here on the slider only blends.
    fragment("strength", partial(_following_the_slider, debiaser, entries))
