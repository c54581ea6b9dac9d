"""A ready WEAT, or one of the user's own words."""

from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.messages import Message, number, tr
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Selection
from bias_core.geometry.statistics import PERMUTATIONS
from bias_core.lexicon.detection import check_list_language
from bias_core.lexicon.readers.lists import read_weat
from bias_core.lexicon.saved import UserLists
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics import is_fitted
from bias_core.metrics.weat import NO_SPREAD, WeatResult, ready_tests, run_weat
from bias_core.present.charts.dots import dot_chart
from bias_core.present.frames import Frame
from bias_core.present.panels import Card, cards, interval_note, listed, short_table, small_print
from bias_core.results.explore.movement import MOST_LINES, Dot, left_out_note
from bias_core.results.sheets import Records
from bias_core.results.table import FITTED_NOTE, RUNS_NOTE, marked, show_p
from bias_core.study import Study
from bias_core.study.typed_words import read_typed
from bias_core.ui.controls import choice, toggle
from bias_core.ui.display import show_paper
from bias_core.ui.list_boxes import list_box, uploader
from bias_core.ui.notices import footnote, paragraph
from bias_core.ui.projects import edit_lists, own_lists
from pages.tests.tested import show_test, tested_embedding

_SIDES = {
    "x": Message("X: first targets"),
    "y": Message("Y: second targets"),
    "a": Message("A: first attributes"),
    "b": Message("B: second attributes"),
}
TEST_BOXES = (*_SIDES, "pairs")


def _coverage(name: str, found: Selection) -> str:
    counts = {"name": name, "count": len(found), "all": len(found) + len(found.missing)}
    if found.missing:
        return tr(
            "{name}: {count} of {all} found, not {words}.",
            words=quoted(found.missing, None),
            **counts,
        )
    return tr("{name}: {count} of {all} found.", **counts)


def _weat_figures(result: WeatResult, fitted: bool) -> str:
    if result.effect_size is None:
        return listed([NO_SPREAD])
    splits = tr("exact") if result.exact else tr("{count:,} random splits", count=PERMUTATIONS)
    difference = tr("mean difference {value:.3f}", value=result.mean_difference)
    bounds, mark = interval_note(result.interval, ".2f"), partial(marked, fitted=fitted)
    figures = cards(
        Card(mark(tr("Effect size")), number(result.effect_size, ".2f"), bounds),
        Card(mark(tr("One-sided test")), show_p(result.p_value), splits),
        Card(mark(tr("Statistic")), number(result.statistic, ".3f"), difference),
    )
    return (
        figures
        + small_print(FITTED_NOTE if fitted else "")
        + listed([result.verdict, *result.sensitivity()])
    )


def _weat_dots(result: WeatResult) -> list[Dot]:
    scores, sides = result.scores(), zip("XY", result.lists, strict=False)
    return [
        Dot(w, w, name, scores[w]) for name, found in sides for w in found.words[: MOST_LINES // 2]
    ]


def _weat_records(result: WeatResult) -> Records:
    scores, without = result.scores(), result.without_each_word() if result.effect_size else {}
    return [
        {
            tr("List"): name,
            tr("Word"): word,
            tr("Association"): scores.get(word),
            tr("Effect size without it"): without.get(word),
            tr("In the embedding"): tr("yes") if word in found.words else tr("no"),
        }
        for name, found in zip("XYAB", result.lists, strict=True)
        for word in found.words + found.missing
    ]


def _weat_frame(
    lists: WeatLists, controlled: bool, study: Study, tested: Embedding, end: Embedding
) -> Frame:
    result, *ends = (
        run_weat(study, e, lists, control_grammar=controlled)
        for e in (tested, study.embedding, end)
    )
    coverage = small_print(
        *map(_coverage, "XYAB", result.lists),
        study.rare_note(result.words),
        RUNS_NOTE if result.run_effects else "",
    )
    title, about = tr("← nearer to B   ·   nearer to A →"), tr("Each target word's association.")
    chart = dot_chart(
        _weat_dots(result), title, about, frame=[dot for one in ends for dot in _weat_dots(one)]
    )
    left_out = small_print(
        *(left_out_note(found.words, MOST_LINES // 2) for found in result.lists[:2])
    )
    panels = {
        "figures": coverage + _weat_figures(result, is_fitted(tested, result.words, result.terms)),
        "table": left_out
        + short_table(_weat_records(result), tr("Each word's contribution"), MOST_LINES),
    }
    return Frame(panels, {"weat": chart})


def _weat_results(study: Study, lists: WeatLists) -> None:
    check_list_language(lists.x + lists.y + lists.a + lists.b, study.language)
    controlled = bool(study.genders) and toggle(tr("Remove grammatical gender first"), "controlled")
    study, embedding, live = tested_embedding(
        study, partial(_weat_frame, lists, controlled), lists, controlled
    )
    result = run_weat(study, embedding, lists, control_grammar=controlled)
    show_test(live, _weat_records(result), "weat")
    show_paper(study, result)


def _ready_test(study: Study) -> WeatLists | None:
    tests = ready_tests(study)
    titles = {"": tr("Your own lists")} | {
        name: Message(test.title) for name, test in tests.items()
    }
    return tests.get(choice(tr("Test"), "test", titles))


def weat_tab(study: Study) -> None:
    """Build and run a WEAT."""
    language, example = study.language, study.attribute.tests["career-family"]

    def with_side(side: str, lists: UserLists, text: str) -> UserLists:
        old, words = lists.weat or example, tuple(read_typed(study, text)[0].spellings)
        x, y, a, b = (words if name == side else getattr(old, name) for name in _SIDES)
        return structs.replace(lists, weat=WeatLists(x, y, a, b))

    def side_text(side: str, lists: UserLists) -> str:
        return ", ".join(getattr(lists.weat or example, side))

    def upload(data: bytes, _: str) -> None:
        edit_lists(language, partial(structs.replace, weat=read_weat(data)), *_SIDES)

    paragraph(tr("Do the words of X lean further toward A, and away from B, than those of Y?"))
    if ready := _ready_test(study):
        footnote(
            *(
                tr("{side}: {label}.", side=side, label=Message(label))
                for side, label in zip("XYAB", ready.labels, strict=True)
            )
        )
        return _weat_results(study, ready)
    start, given = own_lists(language).weat or example, []
    for column, (side, label) in zip(st.columns(4), _SIDES.items(), strict=True):
        with column:
            words = getattr(start, side)
            draft = list_box(
                language, side, label, partial(side_text, side), partial(with_side, side)
            )
            # An uploaded phrase stays one entry, as it does on the command line.
            given.append(draft.text if draft else words)
    with st.expander(tr("Upload the four lists"), type="compact"):
        uploader(
            tr("txt, CSV, xlsx or JSON with columns, rows or keys X, Y, A and B"), "weat", upload
        )
    typed = read_typed(study, *given)
    footnote(*dict.fromkeys(note for found in typed for note in found.notes))
    x, y, a, b = (found.words for found in typed)
    return _weat_results(study, WeatLists(x, y, a, b))
