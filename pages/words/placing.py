"""Words on the axes, and the same words in two embeddings."""

from functools import partial

import numpy as np
import streamlit as st

from bias_core.base.messages import joined, say, tr
from bias_core.lexicon.classes import KIND_LABELS
from bias_core.lexicon.language import Feature, gender_label
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import GRAMMAR_X, GRAMMAR_Y, gender_title
from bias_core.present.charts.scatter import Point, scatter_chart
from bias_core.results.explore.anchors import Anchor, anchors, association_anchors
from bias_core.results.explore.movement import dots_on, english_dots
from bias_core.results.explore.own_axis import own_axis
from bias_core.results.explore.placement import (
    Placed,
    PlacedWords,
    anchor_rows,
    lookup_notes,
    place_words,
    why_no_axes,
)
from bias_core.results.explore.scales import (
    ASSOCIATION,
    MOST_LINES,
    Dot,
    grammar_free_title,
    left_out_note,
)
from bias_core.results.research.analysis import check_comparable
from bias_core.study import Study
from bias_core.study.alignment import align
from bias_core.ui.controls import choice, toggle, typed_words
from bias_core.ui.display import show_chart, show_paper, show_table
from bias_core.ui.notices import footnote, spinner, warn
from bias_core.ui.session import view
from bias_core.ui.studies import other_embeddings, study_named
from pages.words.sheets import chosen_words

MOST_POINTS = 1500


def _placed(study: Study, words: tuple[str, ...]) -> list[Placed]:
    """Place words, and name those that the embedding lacks."""
    placed = place_words(study, words)
    unknown, respelled = lookup_notes(placed)
    warn(joined(unknown))
    footnote(*respelled, study.rare_note(words))
    return placed


def _within(placed: list[Placed], most: int) -> list[Placed]:
    """Return as many of the known words as a chart has room for, and name the rest."""
    known = [item for item in placed if item.known]
    footnote(left_out_note([item.label for item in known], most))
    return known[:most]


def _point(item: Placed, x: float, y: float) -> Point:
    true = gender_label(item.true_gender)
    label = (
        tr("{word} (is {gender})", word=item.label, gender=true)
        if item.mispredicted
        else item.label
    )
    note = tr("true gender: {gender}", gender=true) if true else ""
    return Point(item.entry, x, y, item.predicted_gender or "word", label, note)


def _anchors(study: Study, axis: np.ndarray, placed: list[Placed]) -> tuple[Anchor, ...]:
    return anchors(study, axis, (item.entry for item in placed))


def _grammar_maps(study: Study, placed: list[Placed]) -> None:
    """Draw meaning against grammar, and the grammatical plane if there are three genders."""
    genders, charts = study.genders, st.container()
    with st.container(horizontal=True, gap="large"):
        hint = tr(
            "Prokosch's semantic axis still reads some grammar. The Axes page shows how much."
        )
        free = toggle(tr("Use the grammar-free axis"), "grammar_free", hint=hint)
        label = tr("Show occupations with their English word")
        with_english = study.has(Feature.TRANSLATIONS) and toggle(label, "with_english")
    plot = partial(scatter_chart, legend=tr("Predicted gender"), width=330, groups=genders)
    places = [(item, item.grammatical or (0, 0)) for item in placed]
    *planes, last = charts.columns(min(2, len(genders) - 1), gap="large")
    for column in planes:
        points, about = (
            [_point(i, *place) for i, place in places],
            tr("The words in the grammatical plane."),
        )
        figure = plot(
            points, GRAMMAR_X, GRAMMAR_Y, about, frame=[Point("", -1, -1), Point("", 1, 1)]
        )
        with column:
            show_chart(figure, "grammatical-plane")
    figure = plot(
        [_point(i, (i.reading if free else i.semantic) or 0, place[0]) for i, place in places],
        gender_title(tr("Grammar-free axis") if free else tr("Semantic axis")),
        tr("Grammatical axis   ·   masculine →"),
        tr("The words by meaning against grammar."),
        frame=[Point("", 0, -1), Point("", 0, 1)],
        anchors=_anchors(
            study, study.axes.grammar_free if free else study.axes.semantic[0], placed
        ),
    )
    with last:
        show_chart(figure, "semantic-against-grammatical")
    if with_english:
        _with_english(study, placed)


def _with_english(study: Study, placed: list[Placed]) -> None:
    with spinner(tr("Aligning the two languages")):
        axis, words = study.axes.semantic[0], tuple(item.word for item in placed)
        dots = [dot for dot in dots_on(study, words, axis) if dot.group != "word"]
        english, example = (
            english_dots(study, dots, axis, None),
            study.language.examples["occupations"][0],
        )
        footnote(
            align(study).summary,
            left_out_note(words, MOST_LINES),
            ""
            if english
            else tr("Type a listed occupation, such as {word}, to see it here.", word=example),
        )
        if english:
            title, about = (
                gender_title(tr("Semantic axis")),
                tr("Pairs with their English word in the shared space."),
            )
            figure = dot_chart(dots + english, title, about, anchors=_anchors(study, axis, placed))
            show_chart(figure, "with-english")


def _record(study: Study, item: Placed) -> dict[str, object]:
    record: dict[str, object] = {
        tr("Word"): item.word,
        tr("Entry"): item.label if item.known else tr("(not in the embedding)"),
        tr("Association"): item.association,
        tr("Semantic"): item.semantic,
    }
    if genders := study.genders:
        record[tr("Grammar-free")] = item.reading
        axes = (tr("Grammar"), tr("Grammar, second axis"))[: len(genders) - 1]
        record |= zip(axes, item.grammatical or (None, None), strict=False)
        record[tr("Predicted")] = gender_label(item.predicted_gender)
        record[tr("True")] = gender_label(item.true_gender)
    return record | {tr("Class"): KIND_LABELS.get(str(item.word_class))}


def map_tab(study: Study) -> None:
    """Place the chosen words."""
    typed, genders = _placed(study, chosen_words(study)), study.genders
    if not (placed := _within(typed, MOST_POINTS if genders else MOST_LINES)):
        return
    if reason := why_no_axes(study):
        warn(reason)
    elif genders:
        _grammar_maps(study, placed)
    else:
        ordered = sorted(placed, key=lambda item: -(item.semantic or 0))
        dots = [Dot(item.label, item.entry, "word", item.semantic or 0) for item in ordered]
        title, about = (
            gender_title(tr("Gender direction")),
            tr("The words along the gender direction."),
        )
        frame, marks = (
            [*dots, Dot("", "", "", 0.4)],
            _anchors(study, study.axes.semantic[0], ordered),
        )
        show_chart(dot_chart(dots, title, about, frame=frame, anchors=marks), "gender-direction")
    footnote(study.why_not(Feature.NOUN_GENDER), tr("Click a point for the word's card."))
    records = [_record(study, item) for item in (*typed, *anchor_rows(typed))]
    show_table(records, "words", tr("Each word's place on the axes"))
    show_paper(study, PlacedWords(typed))


def own_axis_tab(study: Study) -> None:
    """Plot words on an axis of the user's against gender."""
    typed, examples = _placed(study, chosen_words(study)), study.language.examples["axis"]
    hint = tr("Pairs as low/high, or single words for the high end.")
    axis = own_axis(study, typed_words(study, tr("Your axis"), "axis", examples, hint, pairs=True))
    words = tuple(item.word for item in typed)
    own = {dot.word: dot.value for dot in dots_on(study, words, axis.direction, pairing=False)}
    shown = _within([item for item in typed if item.found], MOST_POINTS)
    figure = scatter_chart(
        [Point(item.label, item.reading or 0, own[item.label]) for item in shown],
        gender_title(grammar_free_title(study)),
        axis.title,
        tr("The words on your axis against gender."),
        width=640,
        anchors=_anchors(study, study.axes.grammar_free, shown),
    )
    show_chart(figure, "own-axis")
    footnote(
        tr(
            "The cosine between your axis and the gender axis is {cosine:+.2f}; 0 means unrelated.",
            cosine=axis.gender_cosine,
        )
    )
    records = [
        {tr("Word"): i.label, tr("Gender"): i.reading, tr("Your axis"): own.get(i.label)}
        for i in typed
    ]
    show_table(records, "own-axis", tr("Each word on both axes"))


def two_embeddings_tab(study: Study) -> None:
    """Show the same words in a second embedding."""
    own, placed = view().embedding, _placed(study, words := chosen_words(study))
    name = choice(tr("Second embedding"), "second", other_embeddings(study))
    second = study_named(name)
    if second.language is study.language:
        warn(*check_comparable(study, [second]))
    else:
        label = tr("{language} words", language=second.language.label)
        words = typed_words(second, label, "second_words", second.language.examples["words"])
    sides = {own: (study, placed), name: (second, _placed(second, words))}
    dots, marks = [], list[Anchor]()
    for group, (source, items) in sides.items():
        if shown := [i for i in _within(items, MOST_LINES) if i.association is not None]:
            dots += [Dot(i.word, i.entry, group, i.association or 0) for i in shown]
            found = association_anchors(source, (item.label for item in shown))
            marks += [a._replace(label=f"{group}: {say(a.label)}") for a in found]
    if dots:
        about = tr("The words' association in two embeddings.")
        figure = dot_chart(dots, gender_title(ASSOCIATION), about, anchors=tuple(marks))
        show_chart(figure, "two-embeddings", others={name: name})
    footnote(tr("Each embedding is read against its own male and female terms."))
    records = [
        {tr("Word"): item.word, tr("Embedding"): group, tr("Association"): item.association}
        for group, (_, items) in sides.items()
        for item in items
    ]
    show_table(records, "two-embeddings", tr("Each word's association in each embedding"))
