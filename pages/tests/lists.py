"""Replacing the lists that every page works with, and saving them."""

from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.messages import Message, joined, tr
from bias_core.base.saved_json import saved_text
from bias_core.base.text import quoted
from bias_core.lexicon.classes import CLASS_LABELS
from bias_core.lexicon.detection import check_list_language
from bias_core.lexicon.known import known_pairs
from bias_core.lexicon.language import Feature, Language
from bias_core.lexicon.readers.lists import read_dictionary, read_pairs, read_words
from bias_core.lexicon.saved import LIST_NAMES, Changes, UserLists, list_in
from bias_core.results.notes import missing_note
from bias_core.results.projects import MAX_PROJECT_BYTES, read_project
from bias_core.study import OWN_SEED, Study
from bias_core.study.typed_words import read_pair_entries
from bias_core.ui.controls import select
from bias_core.ui.downloads import download_link
from bias_core.ui.list_boxes import list_box, pair_lines, uploader
from bias_core.ui.notices import footnote, literal, paragraph, show_error
from bias_core.ui.projects import add_project, edit_lists, own_lists, snapshot_project
from bias_core.ui.session import action, change_view, session
from bias_core.ui.word_card import rule_on
from pages.tests.weat import TEST_BOXES

_LIST_SETS = {
    "default": Message("bias-core's own"),
    "authors": Message("The methods' authors' (a download)"),
}
_EDITORS = {
    "definitional": (
        Message("Definitional pairs"),
        Message("The gender axes are fitted on these."),
    ),
    "terms": (
        Message("Male and female terms"),
        Message("The association s(w) and WPEAT are read against these."),
    ),
    "protected": (
        Message("Protected words"),
        Message("Their gender is justified. So is that of the gendered pairs."),
    ),
}


def _with_list(study: Study, name: str, lists: UserLists, source: bytes | str) -> UserLists:
    if name == "protected":
        return lists.changed(protected=read_words(source) if source.strip() else ())
    pairs = read_pair_entries(study, read_pairs(source))[0]
    check_list_language([word for pair in pairs for word in pair], study.language)
    known_pairs(study.embedding, pairs, LIST_NAMES[name])
    return lists.changed(**{name: pairs})


def _editor(study: Study, name: str, label: str, about: str) -> None:
    current, apply = list_in(study.lexicon, name), partial(_with_list, study, name)
    own, paired = getattr(own_lists(study.language).changes, name), name != "protected"
    write = pair_lines if paired else "\n".join
    draft = list_box(
        study.language,
        name,
        label,
        lambda lists: write(list_in(lists.lexicon(study.language), name)),
        apply,
        240,
    )
    words = [word for pair in current for word in pair] if paired else current
    turned = [" / ".join(pair) for pair in current if own and paired and pair not in own]
    footnote(
        about,
        tr("Read with the male word first: {pairs}.", pairs=quoted(turned)) if turned else "",
        missing_note(study.vocabulary.select(words).missing) if own else "",
    )
    show_error(
        joined([draft.refusal, tr("Your last valid list is in use.")])
        if draft and draft.refusal
        else ""
    )
    with st.expander(tr("Upload instead"), type="compact"):
        uploader(
            tr("{label} as txt, CSV, xlsx or JSON", label=label),
            name,
            lambda data, _: edit_lists(study.language, lambda old: apply(old, data), name),
        )


def _rulings(study: Study) -> None:
    if rulings := study.lexicon.word_classes:
        footnote(tr("Classes that you overruled on word cards. Click one to clear it."))
        with st.container(horizontal=True):
            for word, ruling in rulings.items():
                label = literal(joined([word, CLASS_LABELS[ruling]], ": "))
                clear = action(rule_on, study, word, None)
                st.button(label, f"ruling:{word}", icon=":material/close:", on_click=clear)


def _load(language: Language, data: bytes, _: str) -> None:
    lists = read_project(data).only_lists(language)
    if own_lists(language) not in (lists, UserLists(language.code)):
        earlier = snapshot_project()
        name = tr("{name}, before loading lists", name=earlier.name)
        add_project(structs.replace(earlier, name=name))
        session().notice = tr("The lists that these replace are kept as a project of their own.")
    edit_lists(language, lambda _: lists, *_EDITORS, *TEST_BOXES)


def _take_dictionary(language: Language, data: bytes, _: str) -> None:
    edit_lists(language, partial(structs.replace, dictionary=read_dictionary(data)))
    change_view({"seed": OWN_SEED})


def lists_tab(study: Study) -> None:
    """Edit, save and load the project's lists."""
    language = study.language
    lists = own_lists(language)
    paragraph(tr("Changes apply to every page at once, and are kept in your project."))
    if language.has("authors-lists") or language.has("zhou-lists"):

        def rebase(base: str) -> None:
            edit_lists(language, partial(structs.replace, base=base))

        select(tr("Start from"), "base", _LIST_SETS, lists.base, rebase, st.radio, horizontal=True)
    for column, (name, texts) in zip(st.columns(3), _EDITORS.items(), strict=True):
        with column:
            _editor(study, name, *texts)
    _rulings(study)
    with st.container(horizontal=True):
        name = f"lists-{language.code}.json"
        download_link(tr("Save all my lists"), "lists", name, partial(saved_text, lists))
        with st.popover(tr("Back to the default lists")):
            reset = partial(structs.replace, base="default", changes=Changes(), name="")
            st.button(
                tr("Discard these three lists and my rulings"),
                on_click=action(edit_lists, language, reset, *_EDITORS),
            )
    uploader(tr("Load saved lists"), "saved", partial(_load, language), MAX_PROJECT_BYTES)
    if language.has(Feature.TRANSLATIONS):
        label = tr(
            "A dictionary to start the alignment from: {language}, then English",
            language=language.label,
        )
        uploader(label, "dictionary", partial(_take_dictionary, language))
        count = len(lists.dictionary)
        footnote(tr("Your dictionary has {count:,} pairs.", count=count) if count else "")
