"""The choice of a method, and its settings."""

from typing import Any

import streamlit as st

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, say
from bias_core.debias import METHODS, Debiaser, methods_for, prepare
from bias_core.debias.method import GROUPS, RECOMMENDED, Method
from bias_core.debias.settings import Setting
from bias_core.results.comparison import harm
from bias_core.results.explore.movement import example_entries
from bias_core.study import Study
from bias_core.study.typed_words import read_typed
from bias_core.ui.controls import bound, choice, select, text_box, to_view, toggle
from bias_core.ui.notices import footnote, literal, waiting_for, warn
from bias_core.ui.session import session, view
from bias_core.ui.slider import strength_slider
from bias_core.ui.studies import embedding_label, embedding_named, embedding_names


def _setting(method: Method, setting: Setting) -> None:
    name, default = f"{method.id}.{setting.id}", setting.default
    label, hint, given = say(setting.label), literal(setting.help), view().get(name)
    if default is None:
        others = {
            other: embedding_label(other)
            for other in embedding_names()
            if other != view().embedding
        }
        select(label, name, others, given, to_view(name), help=hint)
        return
    try:
        value = setting.read(default if given is None else given)
    except InputError as error:
        warn(error.message)
        session().view, value = view().changed({name: None}), default
    if isinstance(default, bool):
        toggle(setting.label, name, default, setting.help)
    elif setting.choices:
        select(label, name, {one: one for one in setting.choices}, value, to_view(name), help=hint)
    else:
        kind: Any = type(default)
        st.number_input(
            label, *map(kind, setting.limits), help=hint, **bound(name, value, to_view(name))
        )


def method_settings(method: Method) -> None:
    """Draw a method's settings, folded away. Its words come from the page's own box."""
    if settings := [s for s in method.settings if not isinstance(s.default, tuple)]:
        title = literal(Message("Settings of {method}", method=method.name))
        with st.expander(title, expanded=method.needs_second_embedding, type="compact"):
            for setting in settings:
                _setting(method, setting)


def debiaser_of(study: Study, method: Method, words: tuple[str, ...] = ()) -> Debiaser:
    """Return a method with the view's settings."""
    return prepare(study, method.id, view().settings(method, embedding_named, words))


def choose_method(study: Study) -> Method:
    """Draw the choice of method."""
    methods = {method.id: method for method in methods_for(study)}
    labels = {
        m.id: Message("{method}: recommended {purpose}", method=m.name, purpose=m.purpose)
        if m.purpose
        else Message("{group}: {method}", group=GROUPS[m.group], method=m.name)
        for m in methods.values()
    }
    method = methods[choice(Message("Method"), "method", labels)]
    wanted = METHODS.get(view().method, method)
    footnote(study.why_not(*wanted.needs))
    return method


def followed_words(study: Study) -> tuple[str, ...]:
    """Draw the box of words to follow, and return those that are typed."""
    hint = Message(
        "A hollow mark shows where a word started. A person noun brings its counterpart. "
        "Prokosch's methods also move the words that you type here."
    )
    text = text_box(Message("Words to follow"), "words", " ".join(example_entries(study)), hint)
    (typed,) = read_typed(study, text, pairs=True)
    footnote(*typed.notes)
    return typed.words


def fit_method(study: Study, method: Method, words: tuple[str, ...] = ()) -> Debiaser:
    """Draw a method's summary and settings, and fit it."""
    summary = st.empty()
    method_settings(method)
    with summary:
        with waiting_for(Message("Fitting {method}", method=method.name)):
            debiaser = session().debiaser = debiaser_of(study, method, words)
            notes = debiaser.edit.notes
        footnote(method.summary, f"({method.citation})" * (method.group != RECOMMENDED), *notes)
    return debiaser


def debias_controls(
    study: Study, *, own_words: bool = False, harms: bool = True
) -> tuple[Debiaser, float]:
    """Draw method, strength and settings, and fit the method."""
    left, right = st.columns([2, 3], gap="large")
    with left:
        method = choose_method(study)
    with right:
        strength = strength_slider()
    debiaser = fit_method(study, method, followed_words(study) if own_words else ())
    warn(harm(debiaser, 1) if harms else "")
    return debiaser, strength
