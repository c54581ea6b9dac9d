"""Projects: a user's lists, sheets and notes as one file, and a folder of such files."""

import os
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import structs

from bias_core.base.errors import InputError
from bias_core.base.keys import fingerprint
from bias_core.base.messages import Message
from bias_core.base.paths import replacing
from bias_core.base.reading import decode, read_file
from bias_core.base.saved_json import parse_json, parse_saved, saved_text
from bias_core.base.text import file_size
from bias_core.lexicon.language import Language, load_language
from bias_core.lexicon.readers.lists import Sheet
from bias_core.lexicon.saved import UserLists, lists_from_json
from bias_core.results.own_search import OwnSearch
from bias_core.results.view import View

FORMAT_VERSION = 1
MAX_PROJECT_BYTES = 20_000_000
MOST_PROJECTS = 100
_ID = re.compile("[0-9a-f]{8}")


class Draft(msgspec.Struct, frozen=True):
    """A box's text as it was typed, and why it has not been applied, if so."""

    text: str
    refusal: str = ""


class Project(msgspec.Struct, frozen=True):
    """All of a user's own work.

    Attributes:
        view: What they last looked at.
        lists: Their lists, tests and class rulings, by language.
        sheets: Their stimulus sheets, by name.
        searches: Their twins and queries, by language.
        drafts: What they typed, by language and box, as in “de/definitional”.
    """

    version: int = msgspec.field(default=FORMAT_VERSION, name="bias_core_project")
    name: str = "My work"
    notes: str = ""
    view: View = msgspec.field(default_factory=View)
    lists: dict[str, UserLists] = {}
    sheets: dict[str, Sheet] = {}
    searches: dict[str, OwnSearch] = {}
    drafts: dict[str, Draft] = {}

    def __post_init__(self) -> None:
        if any(code != lists.language for code, lists in self.lists.items()):
            raise ValueError("lists stand under another language")

    def lists_for(self, language: Language) -> UserLists:
        """Return its lists for a language, or untouched ones."""
        return self.lists.get(language.code) or UserLists(language.code)

    def only_lists(self, language: Language) -> UserLists:
        """Return its lists for a language, and refuse if it has some for other languages only."""
        lists = self.lists.get(language.code) or next(iter(self.lists.values()), None)
        (lists := lists or UserLists(language.code)).lexicon(language)
        return lists

    def with_lists(self, lists: UserLists, *, clearing: tuple[str, ...] = ()) -> "Project":
        """Return it with lists, once they are checked, and without the drafts of some boxes."""
        lists.lexicon(load_language(lists.language))
        stale = {f"{lists.language}/{box}" for box in clearing}
        drafts = {box: draft for box, draft in self.drafts.items() if box not in stale}
        return structs.replace(self, lists=self.lists | {lists.language: lists}, drafts=drafts)


def draft_text(project: Project, box: str) -> str:
    """Return what is typed in a box."""
    return project.drafts[box].text if box in project.drafts else ""


def with_draft(project: Project, box: str, text: str, refusal: str = "") -> Project:
    """Return a project with what is typed in a box."""
    return structs.replace(project, drafts=project.drafts | {box: Draft(text, refusal)})


def merged(typed: str, shown: str, stored: str) -> str:
    """Return typed text with the lines that someone else has stored since the box was `shown`."""
    known = {*shown.splitlines(), *typed.splitlines()}
    return "\n".join([typed, *(line for line in stored.splitlines() if line not in known)])


def _check_size(size: int) -> None:
    if size > MAX_PROJECT_BYTES:
        limit = file_size(MAX_PROJECT_BYTES)
        raise InputError("A project can hold {size}: remove a sheet or a dictionary.", size=limit)


def read_project(data: bytes) -> Project:
    """Read a project. A file of saved lists reads as a project that has just those."""
    _check_size(len(data))
    saved = parse_json(text) if (text := decode(data)).lstrip().startswith("{") else None
    if isinstance(saved, dict) and "bias_core_lists" in saved:
        lists = lists_from_json(saved)
        return Project(lists={lists.language: lists})
    what = Message("a project or a file of lists")
    return parse_saved(saved, Project, "bias_core_project", FORMAT_VERSION, what)


def open_project(path: Path) -> Project:
    """Read a project's file."""
    return read_project(read_file(path, MAX_PROJECT_BYTES))


class Shelf:
    """One person's projects, each a file named by its id."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, tuple[bytes, Project]] = {}

    def _path(self, project_id: str) -> Path:
        return self._folder / f"{project_id}.json"

    def ids(self) -> list[str]:
        """Return the projects, the last one used first."""
        used = {}
        for path in self._folder.glob("*.json"):
            with suppress(FileNotFoundError):  # Another tab may be deleting it.
                used[path.stem] = path.stat().st_mtime_ns
        return sorted(filter(_ID.fullmatch, used), key=used.__getitem__, reverse=True)

    def load(self, project_id: str) -> Project:
        """Return a project as it is now, since another tab may have changed it."""
        data, last = self._path(project_id).read_bytes(), self._read.get(project_id)
        if last is None or last[0] != data:
            last = data, read_project(data)
            self._read = {project_id: last}
        return last[1]

    @property
    def first_id(self) -> str:
        """The id that a project gets on an empty shelf, so that all tabs agree on it beforehand."""
        return fingerprint(self._folder.name).digest[:8]

    def add(self, project: Project) -> str:
        """Save a new project, and return its id."""
        if len(self.ids()) >= MOST_PROJECTS:
            raise InputError("You can keep {count} projects: delete one.", count=MOST_PROJECTS)
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        self._write(project_id := secrets.token_hex(4) if self.ids() else self.first_id, project)
        return project_id

    def update(self, project_id: str, change: Callable[[Project], Project]) -> None:
        """Change a project. Two tabs that do so at once keep both changes."""
        with FileLock(self._folder / ".lock"):
            self._write(project_id, change(self.load(project_id)))

    def delete(self, project_id: str) -> None:
        """Delete a project."""
        self._path(project_id).unlink(missing_ok=True)

    def _write(self, project_id: str, project: Project) -> None:
        _check_size(len(data := saved_text(project).encode()))
        with replacing(self._path(project_id)) as scratch, scratch.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
