"""How the axes come about, step by step, and whether they agree with the world."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from bias_core.base.messages import joined, number, tr
from bias_core.debias import SIDES
from bias_core.lexicon.language import Feature
from bias_core.metrics import METRICS
from bias_core.metrics.validity import NEEDS, SOURCES
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import GRAMMAR_X, GRAMMAR_Y, Figure, gender_title
from bias_core.present.charts.scatter import Point, cloud_chart, scatter_chart
from bias_core.present.panels import Card, cards, interval_note
from bias_core.present.real_world import real_world_frame
from bias_core.results.comparison import cell
from bias_core.results.explore import construction
from bias_core.results.explore.anchors import anchors
from bias_core.results.explore.scales import Dot
from bias_core.results.notes import missing_note
from bias_core.study import Study
from bias_core.ui.controls import Tab, choice, run_tabs, toggle
from bias_core.ui.display import show_chart, show_table, side_by_side
from bias_core.ui.method_controls import debias_controls
from bias_core.ui.notices import footnote, paragraph, spinner
from bias_core.ui.slider import following_the_slider
from bias_core.ui.studies import current_study

_CLOUD_NOUNS = 1500


def _accuracy(study: Study, name: str) -> None:
    metric = METRICS[name]
    with spinner(tr("Cross-validating")):
        found = cell(study, None, 0, metric)
        value = "–" if found.value is None else metric.show(found.value)
        bounds = interval_note(found.interval, metric.format)
        st.html(cards(Card(metric.name, value, bounds, found.reason or metric.summary)))


def _grammar_tab(study: Study) -> None:
    rows, labels, places = construction.noun_cloud(study, _CLOUD_NOUNS)
    paragraph(
        tr(
            "A linear discriminant analysis (LDA) of {count:,} frequent nouns for things finds "
            "where the genders lie furthest apart.",
            count=len(study.grammar.fitted.rows),
        )
    )
    left, right = st.columns([3, 1], gap="large")
    with left:
        words, genders = study.embedding.words, study.genders
        points = [
            Point(words[row], x, y, genders[gender])
            for row, gender, (x, y) in zip(rows, labels, places.tolist(), strict=True)
        ]
        up = GRAMMAR_Y if len(genders) > 2 else gender_title(tr("Semantic axis"))
        about, legend = tr("Nouns by their grammatical gender."), tr("True gender")
        show_chart(
            cloud_chart(points, GRAMMAR_X, up, about, legend=legend, height=520), "noun-cloud"
        )
        footnote(
            tr(
                "The chart shows {count:,} of the nouns. Their genders: {credit}.",
                credit=study.language.lexicon_credit,
                count=len(points),
            )
        )
    with right:
        _accuracy(study, "grammar-lda")
        hint = tr("Quadratic discriminant analysis gives each gender its own covariance.")
        if toggle(tr("Compare with QDA"), "qda", hint=hint):
            _accuracy(study, "grammar-qda")


def _pairs_chart(study: Study, stage: str, two: bool) -> Figure:
    axes, places = study.axes, construction.pair_places(study, stage).tolist()
    forms = [
        (" / ".join(pair), word, side, place)
        for pair, both in zip(axes.pairs.pairs, places, strict=True)
        for word, side, place in zip(pair, study.attribute.groups, both, strict=True)
    ]
    title = gender_title(tr("First dimension"))
    about = tr("The definitional words. {stage}.", stage=construction.STAGES[stage])
    # Centred pairs are differences, beside which no word can stand.
    scale = axes.semantic if stage == "orthogonal" else axes.components
    marks = () if stage == "centred" else anchors(study, scale[0])
    if two:
        points = [Point(word, x, y, side) for _, word, side, (x, y) in forms]
        return scatter_chart(points, title, tr("Second dimension"), about, anchors=marks)
    dots = [Dot(line, word, side, x) for line, word, side, (x, _) in forms]
    return dot_chart(dots, title, about, anchors=marks)


def _shares_chart(shares: Mapping[str, float], title: str, about: str, name: str) -> None:
    dots = [Dot(label, label, "word", share) for label, share in shares.items()]
    show_chart(dot_chart(dots, title, about, domain=(0, 1)), name, clickable=False)


def _meaning_tab(study: Study) -> None:
    axes, stages = study.axes, dict(construction.STAGES)
    paragraph(
        tr(
            "Each of {count} pairs is centred, which leaves only what sets its two words apart. "
            "The first principal axis explains {share:.0%} of that.",
            count=len(axes.pairs),
            share=axes.shares[0],
        )
    )
    if study.genders:
        paragraph(
            tr(
                "Its cosine with each grammatical axis: {cosines}. Taking grammar out gives the "
                "semantic axis.",
                cosines=joined(
                    (number(c, "+.2f") for c in construction.grammar_overlap(study)), "; "
                ),
            )
        )
    else:
        del stages["orthogonal"]
    left, right = st.columns([3, 2], gap="large")
    with left:
        stage, two = (
            choice(tr("Step"), "step", stages),
            toggle(tr("Two semantic dimensions"), "two", True),
        )
        show_chart(_pairs_chart(study, stage, two), "definitional-pairs")
    with right:
        shares = {tr("Axis {n}", n=n): s for n, s in enumerate(axes.shares[:10].tolist(), 1)}
        about = tr("The variance that each principal axis explains.")
        _shares_chart(shares, tr("Share of variance explained"), about, "explained-variance")
    footnote(missing_note(axes.pairs.missing))


def _grammar_free_tab(study: Study) -> None:
    paragraph(
        tr(
            "Shifting a word along the semantic axis leaves its grammar alone. But reading from "
            "that axis still tells a masculine thing from a feminine one. The grammar-free axis is "
            "at right angles to the differences between the genders' mean vectors, which stops "
            "that."
        )
    )
    leaks, about = construction.grammar_leaks(study), tr("How much grammar each axis reads")
    title = tr(
        "How often a masculine thing reads as more male than a feminine one (0.5: no grammar)"
    )
    _shares_chart(leaks, title, about, "grammar-leak")
    show_table(
        [{tr("Axis"): name, "AUC": share} for name, share in leaks.items()], "grammar-leak", about
    )
    footnote(tr("Measured on nouns that no axis was fitted on."))


def _real_world_tab(study: Study) -> None:
    paragraph(
        tr(
            "If the measure means anything, occupations with more women should lean further "
            "toward female."
        )
    )
    source = choice(
        tr("Compare with"),
        "source",
        {name: text for name, text in SOURCES.items() if study.has(*NEEDS[name])},
    )
    debiaser, strength = debias_controls(study)
    live = following_the_slider(
        partial(real_world_frame, debiaser, source, strength), debiaser, source
    )
    for column, side, _ in side_by_side(SIDES):
        with column:
            live.panel(side)
            live.chart(f"world-{side}")
    live.panel("notes")


def page() -> None:
    """Draw the page."""
    st.title(tr("How the axes come about"), anchor=False)
    tabs = (
        Tab("grammar", tr("Grammar"), _grammar_tab, Feature.NOUN_GENDER),
        Tab("meaning", tr("Meaning"), _meaning_tab),
        Tab("grammar-free", tr("Grammar-free"), _grammar_free_tab, Feature.NOUN_GENDER),
        Tab("real-world", tr("Real world"), _real_world_tab, "occupations"),
    )
    run_tabs(tabs, current_study())
