"""The sidebar, which chooses the study for every page."""

from collections.abc import Mapping

import streamlit as st

from bias_core.base.errors import InputError
from bias_core.base.messages import (
    ENGLISH,
    Message,
    counted,
    interface_languages,
    own_name,
    reader_language,
    say,
    tr,
)
from bias_core.lexicon.detection import UnknownLanguage
from bias_core.lexicon.language import PARTNER_LANGUAGE, Feature, Language, languages, load_language
from bias_core.results.explore.placement import lacking_terms
from bias_core.results.story import CAVEAT
from bias_core.study import OWN_SEED, Study
from bias_core.ui.controls import expander, select, to_view
from bias_core.ui.navigation import menu
from bias_core.ui.notices import footnote
from bias_core.ui.projects import open_id, own_lists, project
from bias_core.ui.session import change_view, session, view
from bias_core.ui.streamlit_internals import Container
from bias_core.ui.studies import (
    embedding_label,
    embedding_named,
    embedding_names,
    is_in,
    language_of,
    study_named,
)

_SEEDS = {
    "identical": Message("identical spellings"),
    "dictionary": Message("the catalogue's dictionary"),
    "unsupervised": Message("nothing (takes a minute, and may fail)"),
}


def _select(label: str, name: str, options: Mapping[str, str]) -> None:
    select(label, name, options, view().get(name), to_view(name))


def _choose_partner(language: Language, embeddings: Mapping[str, str]) -> None:
    seeds = {k: v for k, v in _SEEDS.items() if k != "dictionary" or language.has("dictionaries")}
    own = {OWN_SEED: Message("your dictionary")} if own_lists(language).dictionary else {}
    english = load_language(PARTNER_LANGUAGE)
    partners = {
        name: label
        for name, label in embeddings.items()
        if is_in(english, name) and not embedding_named(name).encode
    }
    footnote(tr("Bilingual methods, and the measures against English, use it."))
    _select(tr("English embedding"), "english", partners)
    _select(tr("Start the alignment from"), "seed", seeds | own)


def _study(about: Container) -> Study:
    names, name = embedding_names(), view().embedding
    labels = {one: embedding_label(one) for one in names}
    select(tr("Embedding"), "embedding", labels, name, choose_embedding)
    try:
        language = language_of(name)
    except UnknownLanguage as error:
        _select(tr("Its language"), "lang", {one.code: one.label for one in languages()})
        if not view().lang:
            raise error.within("{fault} Choose its language in the sidebar.") from None
        language = language_of(name, view().lang)
    else:
        if embedding_named(name).encode:
            language = language_of(name, view().lang)
            select(
                tr("Language"),
                "lang",
                {one.code: one.label for one in languages()},
                language.code,
                to_view("lang"),
            )
    facts = about.container()
    if language.has(Feature.TRANSLATIONS) and not embedding_named(name).encode:
        with about, (partner := expander(Message("English partner"), "partner")):
            if partner.open:
                _choose_partner(language, labels)
    with facts:
        _describe(study := study_named(name))
    return study


def choose_embedding(name: str | None) -> None:
    """Look at another embedding; with None, at the default."""
    change_view({"embedding": name, "lang": None}, whole_page=True)


def _describe(study: Study) -> None:
    embedding = study.embedding
    size = {
        "language": study.language.label,
        "count": len(embedding),
        "dimensions": embedding.dimensions,
    }
    footnote(
        Message(
            "Sentence encoder, {dimensions} dimensions, {count:,} reference words in {language}.",
            **size,
        )
        if embedding.encode
        else Message("{language}, {count:,} words, {dimensions} dimensions.", **size),
        embedding.credit and Message("Vectors: {credit}.", credit=Message(embedding.credit)),
        open_id() and Message("Project: {name}.", name=project().name),
        Message("Word lists: {list_set}.", list_set=study.lexicon.list_set),
        lacking_terms(study),
    )
    if notices := embedding.notices:
        title = counted(len(notices), "{count} notice on the file", "{count} notices on the file")
        with st.expander(say(title)):
            footnote(*notices)


def sidebar() -> None:
    """Draw the sidebar, and leave the view's study for `current_study`."""
    with st.sidebar:
        choosing = st.container()
        menu()
        names = {code: own_name(code) for code in interface_languages()}
        select(
            tr("Language of the interface"),
            "ui",
            names,
            reader_language(),
            lambda new: change_view({"ui": new}, whole_page=True),
            st.radio,
            horizontal=True,
            label_visibility="collapsed",
        )
        footnote(
            CAVEAT,
            ""
            if reader_language() == ENGLISH
            else tr("This translation was made by a language model."),
        )
        about = st.container()
        with choosing:
            try:
                session().study = _study(about)
            except InputError as error:
                session().study = error
                footnote(error.message)
