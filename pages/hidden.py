"""What projection hides."""

import streamlit as st

from bias_core.base.messages import joined, say, tr
from bias_core.debias import SIDES, Debiaser
from bias_core.metrics import measure
from bias_core.metrics.indirect import profession_neighbourhoods
from bias_core.present.charts.findings import map_chart, neighbours_chart
from bias_core.results.comparison import compare, table_metrics
from bias_core.results.explore import maps
from bias_core.results.explore.anchors import anchors
from bias_core.results.explore.masks import MASK_NOTE
from bias_core.results.notes import marked
from bias_core.study import Study
from bias_core.study.leaning import bias_vector
from bias_core.ui.controls import Tab, choice, run_tabs
from bias_core.ui.display import show_before_after, show_chart, show_paper, side_by_side
from bias_core.ui.method_controls import debias_controls
from bias_core.ui.notices import footnote, paragraph, spinner
from bias_core.ui.slider import on_release
from bias_core.ui.studies import current_study


def _figures(debiaser: Debiaser, strength: float) -> None:
    study = debiaser.study
    with spinner(tr("Measuring")):
        comparison = compare(study, [debiaser], strength, table_metrics(study, "indirect"))
        show_before_after(comparison, "hidden-bias")
        show_paper(debiaser.source, comparison)


def _map_tab(study: Study, debiaser: Debiaser, strength: float) -> None:
    sides, colours = (
        debiaser.sides(strength),
        {"side": tr("Original leaning"), "cluster": tr("Cluster")},
    )
    with st.container(horizontal=True, gap="large"):
        by_cluster = choice(tr("Colour by"), "colour", colours) == "cluster"
        umap = choice(tr("Map"), "map", {"umap": "UMAP", "pca": "PCA"}) == "umap"
    ready = umap and all(maps.has_umap(study, embedding) for embedding in sides.values())
    kind = "UMAP" if ready else "PCA"
    for column, side, embedding in side_by_side(sides):
        figure = map_chart(maps.word_map(study, embedding, ready, by_cluster), SIDES[side], kind)
        with column:
            show_chart(figure, f"{kind.lower()}-{side}")
    status = st.empty()
    footnote(MASK_NOTE, tr("Distances on a flat map are only a rough guide."))
    _figures(debiaser, strength)
    if umap and not ready:
        message = tr("PCA is shown until UMAP is ready")
        with status, spinner(message):
            for embedding in sides.values():
                maps.umap_map(study, embedding)
            st.rerun()


def _neighbours_tab(study: Study, debiaser: Debiaser, strength: float) -> None:
    forms = tr("Each is the midpoint of its two forms.") if study.lexicon.occupations else ""
    paragraph(joined([tr("Do neighbours give a profession's old leaning away?"), forms]))
    with spinner(tr("Finding neighbours")):
        marks = anchors(study, bias_vector(study, study.embedding))
        for column, side, embedding in side_by_side(debiaser.sides(strength)):
            figure = neighbours_chart(
                profession_neighbourhoods(study, embedding), marks, SIDES[side]
            )
            found = measure(study, embedding, "profession-correlation")
            told = found.reason or marked(tr("r = {value:.2f}", value=found.value), found.fitted)
            with column:
                paragraph(told, lead=f"{say(SIDES[side])}:")
                show_chart(figure, f"professions-{side}")
    _figures(debiaser, strength)


def page() -> None:
    """Draw the page."""
    st.title(tr("Hidden bias"), anchor=False)
    paragraph(
        tr(
            "Words can read zero on the gender axis and still keep the company that they had. If "
            "the colours stay apart, the bias is hidden, not gone."
        )
    )
    tabs = (
        Tab("map", tr("Map"), _map_tab),
        Tab("professions-and-neighbours", tr("Professions and neighbours"), _neighbours_tab),
    )
    debiaser, strength = debias_controls(current_study())
    with on_release():  # Each stop takes seconds.
        run_tabs(tabs, debiaser.study, debiaser, strength)
