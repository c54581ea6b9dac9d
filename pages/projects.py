"""Naming, reopening, copying, exchanging and deleting projects."""

from collections.abc import Iterator
from functools import partial

import streamlit as st
from msgspec import structs

from bias_core.base.messages import joined, tr
from bias_core.base.saved_json import saved_text
from bias_core.base.text import free_name, quoted
from bias_core.embeddings.store.library import name_for
from bias_core.lexicon.language import load_language
from bias_core.lexicon.saved import LIST_NAMES
from bias_core.results.projects import MAX_PROJECT_BYTES, Project, read_project
from bias_core.ui.controls import bound, select
from bias_core.ui.downloads import download_link
from bias_core.ui.list_boxes import project_box, uploader
from bias_core.ui.notices import bullets, literal, paragraph, showing_errors
from bias_core.ui.projects import (
    add_project,
    edit_project,
    open_id,
    project_names,
    project_owner,
    shelf,
    snapshot_project,
    switch_project,
)
from bias_core.ui.session import action, change_view, session

_LONGEST_NAME = 80


def _add(new: Project) -> None:
    switch_project(add_project(new))


def _import(data: bytes, file_name: str) -> None:
    new = read_project(data)
    for lists in new.lists.values():
        new.with_lists(lists)  # Refuses lists that no page could use.
    _add(new)


def _rename(owner: str, name: str) -> None:
    others = (other for project_id, other in project_names().items() if project_id != owner)
    if name := " ".join(name.split()):
        edit_project(partial(structs.replace, name=free_name(name, others)), owner)


def _delete(project_id: str) -> None:
    shelf().delete(project_id)
    session().unsaved = None
    change_view({"project": None})


def _contents(own: Project) -> Iterator[str]:
    for code, lists in own.lists.items():
        changed = structs.asdict(lists.changes).items()
        parts: list[str] = [LIST_NAMES[name] for name, value in changed if value is not None]
        parts += [tr("WEAT")] * bool(lists.weat) + [tr("pair test")] * bool(lists.pairs)
        parts += [tr("dictionary")] * bool(lists.dictionary)
        if parts := parts + [tr("Your attribute")] * bool(lists.attribute):
            yield joined([load_language(code).label, joined(parts, ", ")], ": ")
    for code, search in own.searches.items():
        if search.twins or search.queries:
            counts = {"twins": len(search.twins), "queries": len(search.queries)}
            yield tr(
                "{language}: {twins:,} twins and {queries:,} queries",
                language=load_language(code).label,
                **counts,
            )
    if own.sheets:
        yield tr("Stimulus sheets: {names}", names=quoted(list(own.sheets), None))


def _details() -> None:
    own = snapshot_project()
    name = bound("name", own.name, partial(_rename, owner := project_owner()), owner)
    st.text_input(tr("Name"), max_chars=_LONGEST_NAME, **name)
    project_box(
        "notes", tr("Notes"), lambda p: p.notes, lambda p, t: structs.replace(p, notes=t), 200
    )
    bullets(list(_contents(own)) or [tr("It has no lists, tests or sheets of its own yet.")])
    with st.container(horizontal=True):
        file = f"{name_for(own.name)}.project.json"
        download_link(tr("Download the project"), "project", file, partial(saved_text, own))
        st.button(tr("Make a copy"), on_click=action(lambda: _add(snapshot_project())))


def page() -> None:
    """Draw the page."""
    st.title(tr("Projects"), anchor=False)
    paragraph(
        tr(
            "Your lists, tests, sheets, class rulings and notes are saved as you work. Only this "
            "browser can open them, by a cookie: to use them elsewhere, or before you clear your "
            "cookies, download the project."
        )
    )
    left, right = st.columns([2, 3], gap="large")
    with right, showing_errors():
        _details()
    with left:
        if names := project_names():
            ids = sorted(names, key=lambda project_id: names[project_id].lower())
            labels = {project_id: literal(names[project_id]) for project_id in ids}
            select(tr("Open project"), "project", labels, open_id(), switch_project, st.radio)
        with st.container(horizontal=True):
            st.button(tr("New project"), on_click=action(_add, Project(name=tr("New project"))))
            if names:
                with st.popover(tr("Delete"), key=f"delete:{open_id()}"):
                    label = literal(tr("Delete “{name}” for good", name=names[open_id()]))
                    st.button(label, on_click=action(_delete, open_id()))
        uploader(
            tr("Open a project file, or saved lists"), "project-file", _import, MAX_PROJECT_BYTES
        )
