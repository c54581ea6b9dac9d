"""Showing text as text, in the reader's language, and errors as one sentence."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

import streamlit as st

from bias_core.base.errors import InputError, MissingDownload, as_input_error
from bias_core.base.messages import Message, reader_language, say, tr
from bias_core.base.waiting import Progress, giving_up, reporting
from bias_core.present.panels import listed, sentence, small_print
from bias_core.ui.streamlit_internals import stop_if_outdated

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_ADDRESS = re.compile(r"www(?=\\\.)|http(?=s?\\:)|\\@", re.IGNORECASE)
_LOOPBACK = {"localhost", "127.0.0.1", "::1", "[::1]"}


def literal(text: str) -> str:
    """Say text and escape it for Markdown, which would eat the stars of Lehrer*innen."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(say(text).splitlines()))
    # Addresses become links even when escaped. An invisible word joiner breaks them up.
    return _ADDRESS.sub("\\g<0>\u2060", escaped)


def paragraph(text: str, *, lead: str = "") -> None:
    """Show a paragraph, which may open with a bold `lead`."""
    st.html(sentence(text, lead))


def bullets(sentences: Iterable[str]) -> None:
    """Show sentences as a list."""
    st.html(listed(sentences))


def footnote(*sentences: str) -> None:
    """Show small print, if there is any."""
    if note := small_print(*sentences):
        st.html(note)
    else:
        st.empty()  # If an element came and went, all below it would be built anew.


def warn(*sentences: str) -> None:
    """Show sentences prominently, if there are any."""
    place = st.empty()
    if told := [literal(sentence) for sentence in sentences if sentence]:
        place.warning("  \n".join(told))


def show_error(message: str) -> None:
    """Show why something failed, if it did."""
    place = st.empty()
    if message:
        place.error(literal(say(message).replace("`", "")))


def read_only() -> bool:
    """Whether people at other machines can visit, who must not change the library."""
    hosts = {st.get_option("server.address"), *(st.get_option("server.allowedHosts") or ["*"])}
    return not hosts <= _LOOPBACK


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Yield a function that takes the share done."""
    place = st.empty()
    try:
        yield lambda done: place.progress(min(1.0, float(done)), literal(label))
    finally:
        place.empty()


@contextmanager
def encoding_progress() -> Iterator[None]:
    """Show how far an encoder is, whenever the block gives it many new texts."""
    with progress_bar(Message("Encoding texts")) as progress, reporting(progress):
        yield


@contextmanager
def showing_errors() -> Iterator[None]:
    """Turn bad input within the block into a message, and go on with the page.

    Work within it ends when the visitor asks for something else.
    """
    try:
        with giving_up(stop_if_outdated):
            yield
    except MissingDownload as error:
        from bias_core.ui.fetching import download_controls  # It builds on this module.

        paragraph(tr("This needs public data that has not been downloaded yet."))
        download_controls(error.item, "missing")
    except (InputError, OSError) as error:
        show_error(as_input_error(error).message)


def waiting_for(label: str) -> AbstractContextManager[object]:
    """Show a spinner if the block is slow. Streamlit's timer speaks English only."""
    return st.spinner(literal(label), show_time=reader_language() == "en")


@contextmanager
def spinner(label: str) -> Iterator[None]:
    """Show a spinner if the block is slow, and a sentence if it fails."""
    with showing_errors(), waiting_for(label):
        yield


def apologise(_: Exception) -> bool:
    """Stand in for a traceback, which Streamlit still writes to the server's log."""
    st.error(tr("Something went wrong in bias-core. The server's log has the details."))
    return True
