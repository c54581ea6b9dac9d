"""What projection hides."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from bias_core.charts.figure import gender_title
from bias_core.charts.scatter import Point, scatter_chart
from bias_core.comparison import compare, table_metrics
from bias_core.embedding import Embedding
from bias_core.explore import maps
from bias_core.explore.rankings import masked
from bias_core.metrics.indirect import neighbourhoods, profession_words
from bias_core.metrics.metric import known_words
from bias_core.study import Study
from bias_core.ui.controls import choice, debias_controls, working
from bias_core.ui.display import show_before_after, show_chart
from bias_core.ui.messages import footnote
from bias_core.ui.session import current_study

Sides = dict[str, Embedding]


def word_maps(
    study: Study,
    sides: Sides,
    name: str,
    project: Callable[[Study, Embedding], np.ndarray],
    by_cluster: bool,
) -> None:
    """Draw the most biased words before and after."""
    rows, male = maps.most_biased(study)
    words = [masked(study, study.embedding.words[row]) for row in rows]
    for column, (side, embedding) in zip(st.columns(2, gap="large"), sides.items(), strict=True):
        marks = maps.clusters(study, embedding) if by_cluster else male
        groups = ("cluster 2", "cluster 1") if by_cluster else ("leaned female", "leaned male")
        places = project(study, embedding).tolist()
        points = [
            Point(w, x, y, groups[int(mark)], "")
            for w, (x, y), mark in zip(words, places, marks, strict=True)
        ]
        about = f"{side} debiasing: a {name} map of the most biased words."
        with column:
            show_chart(
                scatter_chart(points, f"{name} 1", f"{name} 2", about, legend=side, height=420),
                f"{name}-{side}".lower(),
            )


def professions(study: Study, sides: Sides) -> None:
    """Draw each profession's male neighbours against its original bias."""
    st.subheader("Do neighbours give a word's old leaning away?", anchor=False)
    rows = known_words(study, profession_words(study), "professions", 5).rows
    for column, (side, embedding) in zip(st.columns(2, gap="large"), sides.items(), strict=True):
        found = neighbourhoods(study, embedding, rows)
        points = [
            Point(w, float(x), float(y))
            for w, x, y in zip(found.words, found.bias, found.male_share, strict=True)
        ]
        points.sort(key=lambda point: -abs(point.x))
        titles = gender_title("Original bias"), "Share of neighbours that leaned male"
        about = f"{side} debiasing: words' male neighbours against their original bias."
        with column:
            st.markdown(f"**{side}:** r = {found.correlation().value:.2f}")
            frame = [Point("", 0, 0), Point("", 0, 1)]
            show_chart(
                scatter_chart(points, *titles, about, width=330, frame=frame),
                f"professions-{side.lower()}",
            )


def page() -> None:
    """Draw the page."""
    st.title("Hidden bias", anchor=False)
    st.markdown(
        "Words can read zero on the gender axis and still keep the company that they had. If the "
        "colours stay apart, the bias is hidden, not gone."
    )
    debiaser, strength = debias_controls(current_study(), live=False)
    study = debiaser.study
    sides = {"Before": study.embedding, "After": debiaser.at(strength)}
    left, right = st.columns(2, gap="large")
    with left:
        by_cluster = (
            choice("Colour by", "colour", {"side": "Original leaning", "cluster": "Cluster"})
            == "cluster"
        )
    with right:
        umap = choice("Map", "map", {"umap": "UMAP", "pca": "PCA"}) == "umap"
    place, status = st.empty(), st.empty()
    ready = umap and all(maps.has_umap(study, embedding) for embedding in sides.values())
    with place.container():
        word_maps(
            study, sides, *(("UMAP", maps.umap_map) if ready else ("PCA", maps.pca_map)), by_cluster
        )
    footnote(
        "Names and offensive words are masked. Distances on a flat map are only a rough guide."
    )
    with working("Measuring"):
        professions(study, sides)
        show_before_after(
            compare(study, [debiaser], strength, table_metrics(study, "indirect")), "hidden-bias"
        )
    if umap and not ready:
        with (
            status,
            working("PCA is shown while UMAP warms up, which takes up to a minute the first time"),
        ):
            for embedding in sides.values():
                maps.umap_map(study, embedding)
            st.rerun()


page()
