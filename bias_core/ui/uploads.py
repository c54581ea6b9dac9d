"""Taking in a visitor's vector file: private, memory-mapped, and gone with their session."""

import getpass
import shutil
import tempfile
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from bias_core.errors import InputError, explain
from bias_core.store.archive import ChooseMember
from bias_core.store.converted import convert, open_converted
from bias_core.store.library import name_for
from bias_core.store.scratch import Scratch
from bias_core.ui.messages import footnote, literal, progress_bar, show_error
from bias_core.ui.session import UPLOAD_PREFIX, visitor

MOST_UPLOADS = 4


def _release(file: UploadedFile) -> None:
    """Free Streamlit's copy, which it would otherwise keep, and copy again at every rerun."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    file.close()


def _receive(key: str) -> None:
    state = st.session_state
    if (file := state[key]) is None:
        return
    state["upload:round"] = state.get("upload:round", 0) + 1
    state.pop("upload:error", None)
    try:
        scratch = Scratch(Path(tempfile.gettempdir()) / f"bias-core-uploads-{getpass.getuser()}")
        (scratch.path / "in").mkdir()
        source = scratch.path / "in" / name_for(file.name)
        with source.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        state["upload:pending"] = scratch, source, []
    except OSError as error:
        state["upload:error"] = explain(error)
    finally:
        _release(file)


def _convert(scratch: Scratch, source: Path, member: str | None) -> None:
    name = base = UPLOAD_PREFIX + name_for(Path(member or source).name)
    while name in visitor().uploads:
        name = f"{base} ({len(visitor().uploads) + 1})" if name == base else name + "+"
    with progress_bar(f"Reading {source.name}") as progress:
        if not (scratch.path / "copy").exists():  # A rerun may have cut in just after it.
            convert(source, scratch.path / "copy", member=member, progress=progress)
    visitor().uploads[name] = open_converted(scratch.path / "copy", name, private=True)
    # The memory map outlives its file, so nothing stays on disk to be found or cleaned up.
    scratch.close()
    st.session_state["switch_to"] = name


def _finish_pending() -> None:
    state = st.session_state
    scratch, source, members = state["upload:pending"]
    member = (
        st.selectbox("This archive holds several files. Which one?", members, None)
        if members
        else None
    )
    if members and member is None:
        return
    try:
        _convert(scratch, source, member)
        del state["upload:pending"]
    except ChooseMember as several:
        state["upload:pending"] = scratch, source, several.members
    except (InputError, OSError) as error:
        state["upload:error"] = explain(error)
        del state["upload:pending"]
        scratch.close()
    st.rerun()


def upload_box() -> None:
    """Draw the uploader, convert what arrives, and list this visitor's uploads."""
    state, uploads = st.session_state, visitor().uploads
    key = f"upload:{state.get('upload:round', 0)}"
    st.file_uploader(
        "Vector file",
        key=key,
        on_change=_receive,
        args=(key,),
        disabled=len(uploads) >= MOST_UPLOADS,
    )
    footnote(
        "word2vec, fastText, GloVe, CSV or TSV, also as .gz, .bz2 or .zip.",
        f"You can hold {MOST_UPLOADS} uploads. Only you see them, and they are deleted when you "
        "leave or reload.",
        "For a file over 1 GB, a spaCy folder, or one to keep, run bias-core add FILE.",
    )
    if "upload:pending" in state:
        _finish_pending()
    if "upload:error" in state:
        show_error(state["upload:error"])
    for name, embedding in list(uploads.items()):
        facts = f"{name} is ready: {len(embedding):,} words, {embedding.dimensions} dimensions."
        st.success(literal(" ".join([facts, *embedding.notices])))
        if st.button(literal(f"Remove {name}")):
            del uploads[name]
            st.rerun()
