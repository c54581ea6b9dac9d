"""Training a visitor's corpus in the background, so that it goes on whatever they do."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from bias_core.base.errors import InputError, as_input_error
from bias_core.base.messages import Message, say, speaking, tr
from bias_core.base.text import free_name, quoted
from bias_core.base.waiting import Progress
from bias_core.embeddings.corpus import LIMITS, MODELS, Training
from bias_core.embeddings.store import library
from bias_core.embeddings.store.library import name_for
from bias_core.embeddings.training.documents import Columns
from bias_core.embeddings.training.word_vectors import train
from bias_core.lexicon.language import languages
from bias_core.ui.browser import Browser, Job
from bias_core.ui.controls import file_box
from bias_core.ui.notices import footnote, literal, paragraph, read_only, show_error
from bias_core.ui.session import action, interface_language, session
from bias_core.ui.sidebar import choose_embedding
from bias_core.ui.streamlit_internals import UploadedFile
from bias_core.ui.studies import add_upload, embedding_names
from bias_core.ui.uploads import COPY, MOST_UPLOADS, open_upload, upload_folder, upload_name


def _run(job: Job, work: Callable[[Progress], None]) -> None:
    def progress(share: float) -> None:
        if job.cancelled:
            raise InputError("The training was cancelled.")
        job.share = share

    job.fault = Message("Something went wrong in bias-core. The server's log has the details.")
    try:
        work(progress)
        job.fault = ""
    except (InputError, OSError) as error:
        job.fault = as_input_error(error).message
    finally:
        job.running = False


def _receive(file: UploadedFile) -> None:
    """Keep a file on disk, where it outlasts a change of tab."""
    browser = session().browser
    browser.corpus = browser.corpus or upload_folder()
    stem, dot, endings = Path(file.name).name.partition(".")
    taken = (path.name.partition(".")[0] for path in _received())
    path = browser.corpus.path / "in" / (free_name(stem, taken) + dot + endings)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(file.getbuffer())


def _received() -> list[Path]:
    corpus = session().browser.corpus
    return sorted(corpus.path.glob("in/*")) if corpus else []


def _discard(browser: Browser) -> None:
    if browser.corpus:
        browser.corpus.close()
    browser.corpus = None


def _start() -> None:
    """On one's own machine the result goes to the library, where closing the tab cannot lose it."""
    state, browser, shared = st.session_state, session().browser, read_only()
    if not (sources := _received()):
        raise InputError("Add the files of your corpus first.")
    if shared and len(browser.uploads) >= MOST_UPLOADS:
        raise InputError("Remove one of your uploads first.")
    plan = Training(**{name: state[f"train:{name}"] for name in Training.__struct_fields__})
    columns = Columns(state["train:text"].strip() or Columns.text, state["train:by"].strip())
    wanted, language, scratch = (
        state["train:name"] or sources[0].name,
        state["train:language"],
        upload_folder(),
    )
    name = (
        upload_name(wanted) if shared else free_name(name_for(wanted), embedding_names(), "{}-{}")
    )
    target = scratch.path / COPY if shared else library.free_folder(name)

    def work(progress: Progress) -> None:
        train(sources, target, plan, columns, language, progress)
        _discard(browser)
        if shared:
            add_upload(browser, open_upload(scratch, name))

    if not (browser.job and browser.job.running):
        browser.job = Job(name)
        threading.Thread(target=_run, args=(browser.job, work), daemon=True).start()


@st.fragment(run_every=1)
def _watch(job: Job) -> None:
    if not job.running:
        st.rerun()
    with speaking(interface_language()):
        st.progress(min(job.share, 1.0), literal(Message("Training {name}", name=job.name)))
        footnote(Message("This goes on if you leave the page."))
        st.button(tr("Cancel"), on_click=setattr, args=(job, "cancelled", True))


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"train:{name}", "persist_state": "session"}


def _settings() -> None:
    labels = {
        "dimensions": tr("Dimensions"),
        "epochs": tr("Epochs"),
        "min_count": tr("Minimum count"),
        "window": tr("Window"),
        "runs": tr("Further runs"),
    }
    with st.expander(tr("Settings"), type="compact"), st.container(horizontal=True):
        st.selectbox(tr("Model"), MODELS, **_kept("model"))
        for name, label in labels.items():
            st.number_input(label, *LIMITS[name], getattr(Training(), name), **_kept(name))


def training_tab() -> None:
    """Take a corpus, and show how far its training is."""
    job = session().browser.job
    busy, label = bool(job and job.running), tr("Text files, or tables with a text on each row")
    file_box(label, "train:files", _receive, accept_multiple_files=True, disabled=busy)
    with st.container(horizontal=True, vertical_alignment="center"):
        if files := [path.name for path in _received()]:
            paragraph(tr("Your corpus: {files}.", files=quoted(files)))
            st.button(tr("Discard it"), on_click=_discard, args=(session().browser,), disabled=busy)
    with st.container(horizontal=True):
        st.text_input(tr("Name"), **_kept("name"))
        names, told = {one.code: say(one.label) for one in languages()}, tr("Told from the content")
        st.selectbox(
            tr("Language"), names, None, names.__getitem__, placeholder=told, **_kept("language")
        )
        st.text_input(tr("Text column"), placeholder=Columns.text, **_kept("text"))
        st.text_input(tr("Split by the column"), placeholder=tr("such as decade"), **_kept("by"))
    _settings()
    st.button(tr("Train"), type="primary", on_click=action(_start), disabled=busy)
    footnote(
        tr(
            "It is trained several times on resampled documents, and every interval includes that "
            "variation."
        ),
        tr("Only this browser sees it, and it is deleted after you leave.")
        if read_only()
        else tr("It goes to the library with its text, and every browser on this machine sees it."),
    )
    if job and job.running:
        _watch(job)
    elif job and job.fault:
        show_error(job.fault)
    elif job and job.name in embedding_names():
        st.success(literal(tr("{name} is ready.", name=job.name)))
        st.button(
            literal(tr("Use {name}", name=job.name)), on_click=action(choose_embedding, job.name)
        )
