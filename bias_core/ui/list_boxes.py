"""The text boxes and uploaders through which a visitor's lists enter the project."""

from collections.abc import Callable

import streamlit as st

from bias_core.base.errors import InputError
from bias_core.base.messages import say, tr
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.language import Language
from bias_core.lexicon.readers.cells import MAX_LIST_BYTES
from bias_core.lexicon.saved import UserLists
from bias_core.results.projects import Draft, Project, merged, with_draft
from bias_core.ui.controls import bound, file_box
from bias_core.ui.notices import show_error
from bias_core.ui.projects import edit_project, project, project_owner
from bias_core.ui.session import session
from bias_core.ui.streamlit_internals import UploadedFile


def pair_lines(pairs: tuple[Pair, ...]) -> str:
    """Write pairs as their box shows them."""
    return "\n".join(f"{male}, {female}" for male, female in pairs)


def uploader(
    label: str, name: str, take: Callable[[bytes, str], object], most_bytes: int = MAX_LIST_BYTES
) -> None:
    """Hand a file's content and name to `take` once. Taken or refused, the file is then gone."""
    state = st.session_state

    def receive(file: UploadedFile) -> None:
        try:
            take(file.getvalue(), file.name)
        except InputError as error:
            state[f"{name}:refusal"] = error.within("{file}: {fault}", file=file.name).message

    file_box(label, name, receive, max_upload_size=most_bytes // 10**6)
    show_error(state.pop(f"{name}:refusal", ""))


def project_box(
    name: str,
    label: str,
    text_in: Callable[[Project], str],
    with_text: Callable[[Project, str], Project],
    height: int,
) -> None:
    """Draw a box for a text of the open project. An edit goes to that project, even after Back."""
    owner, boxes = project_owner(), session().boxes
    box = f"{owner}/{name}"

    def take(typed: str) -> None:
        def change(old: Project) -> Project:
            if (text := merged(typed, boxes[box], text_in(old))) != typed:
                session().notice = tr(
                    "Another tab changed this text too. Its lines are kept below yours."
                )
            boxes[box] = typed
            return with_text(old, text)

        edit_project(change, owner)

    boxes[box] = text_in(project())
    st.text_area(say(label), height=height, **bound(box, boxes[box], take))


def list_box(
    language: Language,
    name: str,
    label: str,
    listed: Callable[[UserLists], str],
    apply: Callable[[UserLists, str], UserLists],
    height: int = 150,
) -> Draft | None:
    """Draw a box for one list. What is typed is kept, even if `apply` refuses it."""
    box = f"{language.code}/{name}"

    def text_in(own: Project) -> str:
        return own.drafts[box].text if box in own.drafts else listed(own.lists_for(language))

    def with_text(old: Project, typed: str) -> Project:
        try:
            return with_draft(old.with_lists(apply(old.lists_for(language), typed)), box, typed)
        except InputError as error:
            return with_draft(old, box, typed, say(error.message))

    project_box(box, label, text_in, with_text, height)
    return project().drafts.get(box)
