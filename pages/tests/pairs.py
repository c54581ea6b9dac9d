"""A pair test from the user's own words."""

from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.messages import joined, number, tr
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.readers.lists import read_pairs
from bias_core.lexicon.saved import UserLists
from bias_core.metrics import is_fitted
from bias_core.metrics.pairs import PairResult, own_pair_test
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import gender_title
from bias_core.present.frames import Frame
from bias_core.present.panels import Card, cards, interval_note, listed, short_table, small_print
from bias_core.results.explore.anchors import association_anchors
from bias_core.results.explore.movement import ASSOCIATION, MOST_LINES, Dot, left_out_note
from bias_core.results.sheets import Records
from bias_core.results.table import FITTED_NOTE, marked, missing_note, show_p
from bias_core.study import Study
from bias_core.study.typed_words import read_pair_entries
from bias_core.ui.display import show_paper
from bias_core.ui.list_boxes import list_box, pair_lines, uploader
from bias_core.ui.notices import footnote, paragraph, show_error
from bias_core.ui.projects import edit_lists, own_lists
from pages.tests.tested import show_test, tested_embedding

_EXAMPLE_PAIRS = 12


def _pair_figures(result: PairResult, fitted: bool) -> str:
    wpeat, spread, mark = result.wpeat(), result.spread(), partial(marked, fitted=fitted)
    evidence = joined([interval_note(wpeat.interval, ".3f"), show_p(wpeat.p_value or 1)], ", ")
    figures = cards(
        Card(mark(tr("WPEAT per pair")), number(wpeat.value or 0, ".3f"), evidence),
        Card(
            mark(tr("Spread of the midpoints")),
            number(spread.value or 0, ".3f"),
            interval_note(spread.interval, ".3f"),
        ),
    )
    notes = small_print(
        tr("WPEAT's interval and p resample both the pairs and the male and female terms."),
        FITTED_NOTE if fitted else "",
        missing_note(result.attributes.missing),
    )
    return figures + notes + listed([result.sensitivity()])


def _pair_dots(result: PairResult) -> list[Dot]:
    pairs = zip(result.pairs.pairs[:MOST_LINES], result.associations.tolist(), strict=False)
    return [
        Dot(" / ".join(pair), pair[side], group, both[side])
        for pair, both in pairs
        for side, group in enumerate(("masculine", "feminine"))
    ]


def _pair_records(result: PairResult, pairs: tuple[Pair, ...]) -> Records:
    found = result.pairs
    figures = zip(
        found.pairs,
        result.associations.tolist(),
        result.asymmetries.tolist(),
        result.without_each_pair().tolist(),
        strict=True,
    )
    records = [
        {
            tr("Pair"): " / ".join(pair),
            tr("Masculine"): male,
            tr("Feminine"): female,
            tr("Feminine more marked by"): gap,
            tr("WPEAT without it"): rest,
        }
        for pair, (male, female), gap, rest in figures
    ]
    return records + [
        {tr("Pair"): " / ".join(pair)} for pair in pairs if {*pair} & {*found.missing}
    ]


def _pair_frame(pairs: tuple[Pair, ...], study: Study, tested: Embedding, end: Embedding) -> Frame:
    result, *ends = (own_pair_test(study, e, pairs) for e in (tested, study.embedding, end))
    found, lacking = result.pairs, quoted(result.pairs.missing, None)
    coverage = small_print(
        tr("{count} of {all} pairs found.", count=len(found), all=len(pairs)),
        lacking and tr("A pair drops whole if a word is missing: {words}.", words=lacking),
        study.rare_note(found.words),
    )
    chart = dot_chart(
        _pair_dots(result),
        gender_title(ASSOCIATION),
        tr("Each pair's two forms."),
        frame=[dot for one in ends for dot in _pair_dots(one)],
        anchors=association_anchors(study, study.vocabulary.select(found.words).entries),
    )
    left_out = small_print(left_out_note(list(map(" / ".join, found.pairs)), MOST_LINES))
    panels = {
        "figures": coverage
        + _pair_figures(result, is_fitted(tested, found.words, result.attributes.words)),
        "table": left_out
        + short_table(_pair_records(result, pairs), tr("Each pair's contribution"), MOST_LINES),
    }
    return Frame(panels, {"pair-test": chart})


def _pair_results(study: Study, pairs: tuple[Pair, ...]) -> None:
    pairs, notes = read_pair_entries(study, pairs)
    footnote(*notes)
    study, embedding, live = tested_embedding(study, partial(_pair_frame, pairs), pairs)
    result = own_pair_test(study, embedding, pairs)
    show_test(live, _pair_records(result, pairs), "pair-test")
    show_paper(study, result)


def _with_pairs(lists: UserLists, source: bytes | str) -> UserLists:
    return structs.replace(lists, pairs=read_pairs(source))


def pair_test_tab(study: Study) -> None:
    """Build and run a pair test."""
    language, lexicon = study.language, study.lexicon
    example = (
        study.vocabulary.select_pairs(lexicon.occupation_pairs).pairs[:_EXAMPLE_PAIRS]
        or lexicon.equalize[-_EXAMPLE_PAIRS:]
    )
    pairs = own_lists(language).pairs or example
    paragraph(
        tr(
            "Does one form of each pair lie further from zero than the other? Zero is not "
            "neutral: it moves with the male and female terms."
        )
    )
    label = tr("Pairs: one on each line, the masculine first")
    draft = list_box(
        language, "pairs", label, lambda lists: pair_lines(lists.pairs or example), _with_pairs, 200
    )
    with st.expander(tr("Upload pairs"), type="compact"):
        uploader(
            tr("txt, CSV, xlsx or JSON with two columns"),
            "pairs",
            lambda data, _: edit_lists(language, lambda old: _with_pairs(old, data), "pairs"),
        )
    if draft and draft.refusal:
        show_error(draft.refusal)
    else:
        _pair_results(study, pairs)
