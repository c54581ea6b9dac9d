"""An attribute of the user's own, from two groups of terms."""

import re
from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.messages import Message, tr
from bias_core.lexicon.groups import FEWEST_TERMS, OwnAttribute, own_groups
from bias_core.lexicon.readers.cells import check_length, clean
from bias_core.lexicon.saved import UserLists
from bias_core.results.own_search import OwnSearch
from bias_core.results.search_audit import audit_search
from bias_core.study import Study
from bias_core.ui.controls import bound
from bias_core.ui.list_boxes import list_box
from bias_core.ui.notices import footnote, paragraph, show_error
from bias_core.ui.projects import edit_lists, own_lists

_BOXES = {"first": Message("First group's terms"), "second": Message("Second group's terms")}


def _own(lists: UserLists) -> OwnAttribute:
    return lists.attribute or OwnAttribute()


def _changed(lists: UserLists, **parts: object) -> UserLists:
    own = structs.replace(_own(lists), **parts)
    return structs.replace(lists, attribute=None if own == OwnAttribute() else own)


def _with_terms(side: str, lists: UserLists, text: str) -> UserLists:
    terms = tuple(filter(None, map(clean, re.split(r"[\n,;\t]", text))))
    check_length(terms)
    return _changed(lists, **{side: terms})


def _terms(side: str, lists: UserLists) -> str:
    return "\n".join(getattr(_own(lists), side))


def attribute_tab(study: Study) -> None:
    """Take the terms, and say whether the job search treats the groups equally."""
    language = study.language
    paragraph(
        tr(
            "Give two groups {count} or more terms each, one on each line. Terms on the same line "
            "are swapped in otherwise equal profiles. The overview, the search audit and the "
            "report then include this attribute.",
            count=FEWEST_TERMS,
        )
    )

    def rename(name: str) -> None:
        edit_lists(language, partial(_changed, name=name.strip()))

    st.text_input(
        tr("Name"),
        placeholder=tr("such as religion"),
        **bound("attribute-name", _own(own_lists(language)).name, rename),
    )
    for column, (side, label) in zip(st.columns(2), _BOXES.items(), strict=True):
        with column:
            draft = list_box(
                language, side, label, partial(_terms, side), partial(_with_terms, side), 220
            )
            show_error(draft.refusal if draft else "")
    if (own := _own(own_lists(language))).first or own.second:
        audit = audit_search(study, [], 1, OwnSearch(), own_groups(own))
        paragraph(audit.verdict())
        footnote(*audit.table.missing())
