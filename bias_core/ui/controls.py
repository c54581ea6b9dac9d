"""Controls. Each shows one value of the view, and changes it through its callback."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from bias_core.base.messages import Message, reader_language, say, speaking, tr
from bias_core.study import Study
from bias_core.study.typed_words import read_typed
from bias_core.ui.downloads import renewing_offers
from bias_core.ui.notices import footnote, literal, paragraph, showing_errors, warn
from bias_core.ui.session import (
    Widget,
    action,
    change_view,
    interface_language,
    session,
    view,
    write_address,
)
from bias_core.ui.streamlit_internals import UploadedFile, release


def bound(
    name: str, value: object, take: Callable[[Any], object], *identity: object, start: str = "value"
) -> dict[str, Any]:
    """Return the arguments that make a widget show `value`, and hand a new one to `take`.

    A widget that shows anything else is replaced by a new one, which has `value` as its argument
    `start`. Were it only told the value, the browser's old one could come back as a user's choice.
    So it is if its `identity`, such as its options, changes.
    """
    own, state = session(), st.session_state
    place = name, own.page, reader_language()
    widget = own.widgets.get(place)
    if not (
        widget and widget.key in state and (state[widget.key], widget.identity) == (value, identity)
    ):
        widget = own.widgets[place] = Widget(
            f"{name}:{secrets.token_hex(4)}", identity, value, value
        )

    def changed() -> None:
        # Streamlit may also call this when a new widget first reports the value that it was given.
        if (new := state[widget.key]) != widget.last:
            widget.last = new
            take(new)

    return {"key": widget.key, start: widget.first, "on_change": action(changed)}


def to_view(name: str, write: Callable[[Any], object] = str) -> Callable[[Any], None]:
    """Return the `take` for a value of the view. `write` makes text of it, or None to reset it."""
    return lambda new: change_view({name: None if new is None else write(new)})


def select(
    label: str,
    name: str,
    options: Mapping[str, str],
    chosen: str | None,
    take: Callable[[Any], object],
    widget: Callable[..., object] | None = None,
    **look: Any,
) -> None:
    """Draw a selectbox, or another `widget`, of ids by their labels. Any other id shows as none."""
    labels = {id_: say(text) for id_, text in options.items()}
    arguments = bound(name, chosen if chosen in labels else None, take, labels, start="index")
    arguments["index"] = (
        list(labels).index(arguments["index"]) if arguments["index"] in labels else None
    )
    draw: Any = widget or partial(st.selectbox, placeholder=tr("Choose"))
    draw(say(label), list(labels), format_func=labels.__getitem__, **arguments, **look)


def _switch(name: str, default: bool, start: str) -> dict[str, Any]:
    value = {"true": True, "false": False}.get(str(view().get(name)).lower(), default)
    take = to_view(name, lambda on: None if on == default else str(on).lower())
    return bound(name, value, take, start=start)


def toggle(label: str, name: str, default: bool = False, hint: str | None = None) -> bool:
    """Draw a switch."""
    return st.toggle(say(label), help=hint and literal(hint), **_switch(name, default, "value"))


def expander(label: str, name: str, default: bool = False, **look: Any) -> Any:
    """Draw a part that is worked out only while it is `open`."""
    return st.expander(say(label), **_switch(name, default, "expanded"), **look)


def choice(label: str, name: str, options: Mapping[str, str]) -> str:
    """Choose one id by its label. The view keeps an id that is not on offer, for when it is."""
    chosen = wanted if (wanted := view().get(name)) in options else next(iter(options))
    widget = partial(st.radio, horizontal=True) if len(options) == 2 else None
    select(label, name, options, chosen, to_view(name), widget)
    if wanted not in (None, chosen):
        warn(Message("“{wanted}” is not on offer here.", wanted=wanted))
    return chosen


def choices(label: str, name: str, options: Mapping[str, str], usual: Sequence[str]) -> list[str]:
    """Choose several ids."""
    wanted, labels = view().get(name), {id_: say(text) for id_, text in options.items()}
    ids = [
        id_
        for id_ in (usual if wanted is None else dict.fromkeys(wanted.split(",")))
        if id_ in labels
    ]
    arguments = bound(name, ids, to_view(name, ",".join), labels, start="default")
    return st.multiselect(
        say(label),
        list(labels),
        format_func=labels.__getitem__,
        placeholder=tr("Choose"),
        **arguments,
    )


def text_box(label: str, name: str, placeholder: str, hint: str | None = None) -> str:
    """Draw a one-line box."""
    text = view().get(name) or ""
    arguments = bound(name, text, to_view(name, lambda typed: typed or None))
    st.text_input(say(label), placeholder=placeholder, help=hint and literal(hint), **arguments)
    return text


def typed_words(
    study: Study,
    label: str,
    name: str,
    examples: tuple[str, ...],
    hint: str | None = None,
    *,
    pairs: bool = False,
) -> tuple[str, ...]:
    """Return the typed words as the embedding spells them, or the examples of the empty box."""
    (typed,) = read_typed(study, text_box(label, name, " ".join(examples), hint), pairs=pairs)
    footnote(*typed.notes)
    return typed.words or examples


class Tab(NamedTuple):
    """One tab of a page. It is offered if the language has what it `needs`."""

    id: str
    label: str
    draw: Callable[..., None]
    needs: str | None = None


def run_tabs(tabs: Sequence[Tab], *arguments: Any) -> None:
    """Draw tabs, and call the open one. If any has needs, the first argument is the study."""
    offered = [tab for tab in tabs if tab.needs is None or arguments[0].language.has(tab.needs)]
    wanted = view().tab.lower().replace(" ", "-")  # A link may spell an id as its English label.
    opened = next((tab for tab in offered if tab.id == wanted), offered[0])
    ids = {tab.label: tab.id for tab in offered}
    with st.tabs(
        list(ids), **bound("tab", opened.label, to_view("tab", ids.get), ids, start="default")
    )[offered.index(opened)]:
        if reason := opened.needs and arguments[0].why_not(opened.needs):
            paragraph(reason)
        else:
            fragment("tab", partial(opened.draw, *arguments))


def fragment(name: str, draw: Callable[[], None]) -> None:
    """Draw a part of the page whose controls rerun that part alone."""
    st.fragment(lambda: run_part(name, draw))()


def run_part(name: str, draw: Callable[[], None]) -> None:
    """Run the body of a fragment or a dialog."""
    with speaking(interface_language()), renewing_offers(name):
        if session().whole_page_stale:
            st.rerun()
        write_address(name)
        with showing_errors():
            draw()


def file_box(label: str, name: str, take: Callable[[UploadedFile], object], **look: Any) -> None:
    """Draw an uploader that hands each file to `take` once, and is then empty again."""
    state, rounds = st.session_state, f"{name}:round"
    key = f"{name}:{state.get(rounds, 0)}"

    def receive() -> None:
        files = given if isinstance(given := state[key], list) else [given] * (given is not None)
        state[rounds] = state.get(rounds, 0) + bool(files)
        with ExitStack() as stack:
            for file in files:
                stack.callback(release, file)
            for file in files:
                take(file)

    st.file_uploader(say(label), key=key, on_change=action(receive), **look)
