"""Taking in a visitor's vector file: private, and gone when their last tab is."""

import getpass
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from bias_core.base.errors import InputError, as_input_error
from bias_core.base.messages import Message, joined, tr
from bias_core.base.scratch import Scratch
from bias_core.base.text import free_name
from bias_core.embeddings.formats.archive import ChooseMember
from bias_core.embeddings.formats.stream import FORMATS, StatedLayout
from bias_core.embeddings.store import library
from bias_core.embeddings.store.converted import convert
from bias_core.embeddings.store.library import name_for
from bias_core.embeddings.store.record import Damaged
from bias_core.embeddings.store.trained import open_stored
from bias_core.ui.browser import Upload
from bias_core.ui.controls import file_box
from bias_core.ui.notices import footnote, literal, progress_bar, read_only, show_error
from bias_core.ui.session import action, session
from bias_core.ui.sidebar import choose_embedding
from bias_core.ui.streamlit_internals import UploadedFile
from bias_core.ui.studies import add_upload, embedding_names, stop_using

MOST_UPLOADS = 4
_PREFIX, COPY = "upload: ", "copy"


@dataclass
class _Pending:
    """A file that has arrived. If it is refused, it stays for another try."""

    scratch: Scratch
    source: Path
    members: list[str] = field(default_factory=list)
    refusal: str = ""


def upload_folder() -> Scratch:
    """Return a new folder for a visitor's files."""
    return Scratch(Path(tempfile.gettempdir()) / f"bias-core-uploads-{getpass.getuser()}")


def upload_name(file_name: str) -> str:
    """Return a free name for a visitor's embedding."""
    return free_name(_PREFIX + name_for(file_name)[:75], embedding_names(), "{}-{}")


def open_upload(scratch: Scratch, name: str) -> Upload:
    """Open the converted copy in a visitor's folder."""
    return Upload(open_stored(scratch.path / COPY, name, private=True, on_damage=_damaged), scratch)


def _drop_pending() -> None:
    if pending := st.session_state.pop("upload:pending", None):
        pending.scratch.close()


def _receive(file: UploadedFile) -> None:
    _drop_pending()
    scratch = upload_folder()
    (scratch.path / "in").mkdir()
    source = scratch.path / "in" / name_for(file.name)
    with source.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    st.session_state["upload:pending"] = _Pending(scratch, source)


def _damaged(name: str) -> Damaged:
    return Damaged(
        "The stored copy of {name} is damaged: remove it and upload it again.", name=name
    )


def _convert(pending: _Pending, member: str | None, stated: StatedLayout) -> None:
    source, copy = pending.source, pending.scratch.path / COPY
    name = upload_name(Path(member or source).name)
    with progress_bar(Message("Reading {name}", name=source.name)) as progress:
        if not copy.exists():  # A rerun may have cut in just after it.
            convert(source, copy, member=member, stated=stated, progress=progress)
    add_upload(session().browser, open_upload(pending.scratch, name))
    del st.session_state["upload:pending"]
    source.unlink()
    choose_embedding(name)


def _remove(name: str, successor: str | None = None) -> None:
    if upload := session().browser.uploads.pop(name, None):
        upload.scratch.close()
    stop_using(name, successor)


def _keep(name: str, upload: Upload) -> None:
    kept = free_name(name.removeprefix(_PREFIX), embedding_names(), "{}-{}")
    library.adopt(upload.scratch.path / COPY, kept)
    _remove(name, kept)


def _ask_stated() -> StatedLayout:
    with st.expander(tr("State the format or the word column")):
        told, hint = tr("Told from the content"), tr("Its name, or its number from 1")
        chosen = st.selectbox(tr("Format"), FORMATS, None, key="upload:format", placeholder=told)
        column = st.text_input(tr("Word column"), key="upload:column", placeholder=hint)
    return StatedLayout(chosen, column.strip() or None)


def _wants_another_try(pending: _Pending) -> bool:
    show_error(pending.refusal)
    footnote(
        tr("The file is still here. State its format or word column above, and read it again.")
    )
    with st.container(horizontal=True):
        again = st.button(tr("Read it again"), type="primary")
        st.button(tr("Discard it"), on_click=_drop_pending)
    return again


def _finish_pending(pending: _Pending, stated: StatedLayout) -> None:
    member = None
    if pending.members:
        member = st.selectbox(
            tr("This archive holds several files. Which one?"),
            pending.members,
            None,
            placeholder=tr("Choose"),
        )
        if member is None:
            return
    if pending.refusal and not _wants_another_try(pending):
        return
    pending.refusal = ""
    try:
        _convert(pending, member, stated)
    except ChooseMember as several:
        pending.members = several.members
    except (InputError, OSError) as error:
        pending.refusal = as_input_error(error).message
    st.rerun()


def upload_box() -> None:
    """Draw the uploader, convert what arrives, and list this browser's uploads."""
    state, uploads = st.session_state, session().browser.uploads
    file_box(tr("Vector file"), "upload", _receive, disabled=len(uploads) >= MOST_UPLOADS)
    footnote(
        tr(
            "word2vec, fastText, GloVe, CSV or TSV, also as .gz, .bz2 or .zip. You can hold "
            "{count} uploads. Only this browser sees them, and they are deleted after you leave.",
            count=MOST_UPLOADS,
        )
    )
    stated = _ask_stated()
    if "upload:pending" in state:
        _finish_pending(state["upload:pending"], stated)
    for name, upload in list(uploads.items()):
        facts = Message(
            "{name} is ready: {count:,} words, {dimensions} dimensions.",
            name=name,
            count=len(upload.embedding),
            dimensions=upload.embedding.dimensions,
        )
        st.success(literal(joined([facts, *upload.embedding.notices])))
        with st.container(horizontal=True):
            if not read_only():
                st.button(
                    tr("Keep it in the library"),
                    f"keep:{name}",
                    help=tr("It then stays, and every browser on this machine sees it."),
                    on_click=action(_keep, name, upload),
                )
            st.button(literal(tr("Remove {name}", name=name)), on_click=action(_remove, name))
