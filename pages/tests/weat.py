"""A ready WEAT, or one of the user's own words."""

from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.messages import Message, tr
from bias_core.lexicon.detection import check_list_language
from bias_core.lexicon.readers.lists import read_weat
from bias_core.lexicon.saved import UserLists
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics.weat import ready_tests, run_weat
from bias_core.present.weat import weat_frame, weat_records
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


def _weat_results(study: Study, lists: WeatLists) -> None:
    check_list_language(lists.x + lists.y + lists.a + lists.b, study.language)
    controlled = bool(study.genders) and toggle(tr("Remove grammatical gender first"), "controlled")
    study, embedding, live = tested_embedding(
        study, partial(weat_frame, lists, controlled), lists, controlled
    )
    result = run_weat(study, embedding, lists, control_grammar=controlled)
    show_test(live, weat_records(result), "weat")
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
