"""A pair test from the user's own words."""

from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.messages import tr
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.readers.lists import read_pairs
from bias_core.lexicon.saved import UserLists
from bias_core.metrics.pairs import own_pair_test
from bias_core.present.pair_test import pair_frame, pair_records
from bias_core.study import Study
from bias_core.study.typed_words import read_pair_entries
from bias_core.ui.display import show_paper
from bias_core.ui.list_boxes import list_box, pair_lines, uploader
from bias_core.ui.notices import footnote, paragraph, show_error
from bias_core.ui.projects import edit_lists, own_lists
from pages.tests.tested import show_test, tested_embedding

_EXAMPLE_PAIRS = 12


def _pair_results(study: Study, pairs: tuple[Pair, ...]) -> None:
    pairs, notes = read_pair_entries(study, pairs)
    footnote(*notes)
    study, embedding, live = tested_embedding(study, partial(pair_frame, pairs), pairs)
    result = own_pair_test(study, embedding, pairs)
    show_test(live, pair_records(result, pairs), "pair-test")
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
