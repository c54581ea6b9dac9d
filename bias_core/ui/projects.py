"""The open project. Every change to it is saved at once."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import structs

from bias_core.base.errors import InputError, as_input_error
from bias_core.base.messages import Message, tr
from bias_core.base.text import free_name
from bias_core.lexicon.language import Language
from bias_core.lexicon.saved import UserLists
from bias_core.results.projects import Project, Shelf
from bias_core.results.view import View
from bias_core.ui.session import PAGE_BOUND, change_view, session, view


def shelf() -> Shelf:
    """Return this browser's projects."""
    if (found := session().browser.shelf) is None:
        raise InputError("This browser refuses the cookie by which its projects are found.")
    return found


def project_ids() -> list[str]:
    """Return this browser's projects, the last one used first."""
    return shelf().ids() if session().browser.shelf else []


def open_id() -> str:
    """Return the view's project if this browser has it, else its last one, else nothing."""
    ids = project_ids()
    return view().project if view().project in ids else next(iter(ids), "")


def project_owner() -> str:
    """Return the id of the project that an edit made now belongs to, even before it exists."""
    return open_id() or (shelf().first_id if session().browser.shelf else "")


def project() -> Project:
    """Return the open project. Before the first change that is an empty one."""
    if (unsaved := session().unsaved) is not None:
        return unsaved
    if not (project_id := open_id()):
        return Project(name=tr("My work"))
    try:
        return shelf().load(project_id)
    except (InputError, OSError) as error:
        raise as_input_error(error).within(
            "Your project cannot be read. {fault} Open or start another under Projects."
        ) from error


def project_warning() -> str:
    """Name the open project in the view, and return what the user must know about it."""
    own = session()
    own.shown_project = project_id = open_id()
    if own.unsaved is not None:
        return Message(
            "Your work cannot be saved here, and ends with this tab: download it under Projects."
        )
    if own.view.project not in ("", project_id):
        return Message(
            "This address names a project that this browser does not have, or that was deleted. "
            "If that had word lists of its own, the figures here differ."
        )
    own.view = own.view.changed({"project": project_id})
    return ""


def edit_project(change: Callable[[Project], Project], meant: str = "") -> None:
    """Change the project that is `meant`, else the page's. If the disk fails, this tab keeps it."""
    own, project_id = session(), open_id()
    meant = meant or own.shown_project or project_id
    if project_id and meant != project_id:
        return shelf().update(meant, change) if meant in project_ids() else _recover(change)

    def with_view(old: Project) -> Project:
        return structs.replace(change(own.unsaved or old), view=_shareable_view())

    own.whole_page_stale = True
    if own.browser.shelf:
        with suppress(OSError):
            if project_id:
                shelf().update(project_id, with_view)
            else:
                project_id = shelf().add(with_view(project()))
            own.view, own.unsaved = own.view.changed({"project": project_id}), None
            return None
    own.unsaved = with_view(project())
    return None


def _recover(change: Callable[[Project], Project]) -> None:
    """Keep an edit of a project that another tab has deleted out of all other projects."""
    own = session()
    own.shown_project = add_project(change(Project(name=tr("Recovered"))))
    change_view({"project": own.shown_project}, whole_page=True)
    own.notice = tr("That project has been deleted. Your last change is in a new one.")


def _shareable_view() -> View:
    return view().changed(PAGE_BOUND | {"project": None, "ui": None})


def snapshot_project() -> Project:
    """Return the open project with the present view, for a copy or a file."""
    return structs.replace(project(), view=_shareable_view())


def switch_project(project_id: str) -> None:
    """Open another project as it was left, and note how this one is left."""
    own = session()
    with suppress(InputError):  # One that cannot be read stays untouched.
        if open_id() not in ("", project_id) or own.unsaved:
            edit_project(lambda unchanged: unchanged, open_id())
    if own.unsaved:
        raise InputError("Your work is not saved yet: download it first, and then reload.")
    own.view, own.shown_project = own.view.changed({"project": project_id}), project_id
    own.steps += 1
    shelf().update(project_id, lambda unchanged: unchanged)  # Now it is the last one used.
    own.view = project().view.changed({"project": project_id, "ui": own.view.ui})


def add_project(new: Project) -> str:
    """Save a further project, under a name that no other has, and return its id."""
    return shelf().add(structs.replace(new, name=free_name(new.name, project_names().values())))


def project_names() -> dict[str, str]:
    """Return the names of this browser's projects, by id."""
    names = {}
    for project_id in project_ids():
        try:
            names[project_id] = shelf().load(project_id).name
        except (InputError, OSError):
            names[project_id] = tr("Unreadable project {id}", id=project_id)
    return names


def own_lists(language: Language) -> UserLists:
    """Return the open project's lists for a language."""
    return project().lists_for(language)


def edit_lists(language: Language, change: Callable[[UserLists], UserLists], *boxes: str) -> None:
    """Change those lists, and have some boxes show them anew. If they are refused, all stays."""
    edit_project(lambda old: old.with_lists(change(old.lists_for(language)), clearing=boxes))
