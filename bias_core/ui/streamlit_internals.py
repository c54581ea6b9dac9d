"""All that we use of Streamlit beyond its documented interface. A test pins each use."""

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator as Container
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

__all__ = [
    "Container",
    "UploadedFile",
    "ends_a_run",
    "is_connected",
    "moved_in_history",
    "release",
    "session_id",
    "stop_if_outdated",
]


def session_id() -> str:
    """Return the id of the session that is running."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    """Whether a session's browser tab is still open."""
    return runtime.get_instance().is_active_session(session)


def moved_in_history() -> bool:
    """Whether Back or Forward started this run."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def ends_a_run(frame: bytes) -> bool:
    """Whether a frame on its way to the browser says that no script is running."""
    sent = ForwardMsg.FromString(frame)
    return (
        sent.HasField("session_status_changed")
        and not sent.session_status_changed.script_is_running
    )


def stop_if_outdated() -> None:
    """End the run if a newer one has been asked for. Streamlit checks at any use of its state."""
    _ = "session" in st.session_state


def release(file: UploadedFile) -> None:
    """Free Streamlit's copy of an upload, which it would keep, and copy again at every rerun."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    file.close()
