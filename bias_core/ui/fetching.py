"""The controls of a download from the catalogue, which runs on whatever the visitor does."""

import streamlit as st

from bias_core.base.messages import Message, speaking, tr
from bias_core.embeddings.store import catalogue
from bias_core.embeddings.store.catalogue import Item
from bias_core.embeddings.store.download import start_download
from bias_core.embeddings.store.partial import PartialDownload, Status, partial_names
from bias_core.ui.notices import footnote, literal, read_only, show_error, showing_errors
from bias_core.ui.session import interface_language

_SECONDS_BETWEEN_LOOKS = 1


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _watch(item: Item, key: str) -> None:
    download = PartialDownload(item.name)
    status = download.status()
    if status is None or not status.running:
        st.rerun()
    with speaking(interface_language()), st.container(border=True):
        st.progress(
            status.share,
            literal(Message("Downloading {title}. {step}", title=item.title, step=status.step)),
        )
        footnote(Message("This goes on if you leave the page."))
        st.button(tr("Cancel"), key=f"{key}:cancel", on_click=download.cancel)


def _wants_to_resume(item: Item, status: Status, key: str) -> bool:
    with st.container(border=True):
        st.progress(
            status.share,
            literal(
                Message("{title} stopped at {share:.0%}.", title=item.title, share=status.share)
            ),
        )
        if status.fault:
            show_error(status.fault)
        with st.container(horizontal=True):
            resume = st.button(tr("Resume"), key=f"{key}:resume", type="primary")
            discard = st.button(
                tr("Discard"), key=f"{key}:discard", help=tr("Delete what has arrived.")
            )
    if discard:
        PartialDownload(item.name).discard()
        st.rerun()
    return resume


def _wants_to_start(item: Item, key: str) -> bool:
    label = literal(Message("Download {title} ({size})", title=item.title, size=item.size))
    return st.button(
        label,
        key=key,
        help=literal(
            Message("{credit}. Licence: {licence}", credit=item.credit, licence=item.licence)
        ),
    )


def download_controls(name: str, place: str) -> None:
    """Offer to start, cancel or resume one download. `place` tells apart two on one page."""
    if read_only():
        footnote(
            Message(
                "This needs {title}, which only the host of this server can download.",
                title=catalogue.find_item(name).title,
            )
        )
        return
    status, item = PartialDownload(name).status(), catalogue.find_item(name)
    key, awaited = f"download:{place}:{name}", st.session_state.setdefault("awaited", set())
    if item.present and name in awaited:  # It arrived after the page had found it missing.
        awaited.remove(name)
        st.rerun()
    with showing_errors():
        if status and status.running:
            awaited.add(name)
            _watch(item, key)
        elif _wants_to_resume(item, status, key) if status else _wants_to_start(item, key):
            awaited.add(name)
            start_download(name)
            st.rerun()


def unfinished_downloads() -> None:
    """Show the downloads that are running or were stopped."""
    if begun := partial_names():
        for item in catalogue.items():
            if item.name in begun and not item.present:
                download_controls(item.name, "unfinished")
