"""One tab's state. Its view is the only truth: controls and the address both show it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import streamlit as st

from bias_core.base.errors import InputError, as_input_error
from bias_core.base.messages import ENGLISH, interface_languages, reader_language, speaking
from bias_core.base.paths import ASSETS
from bias_core.base.waiting import giving_up
from bias_core.debias import Debiaser
from bias_core.results.projects import Project
from bias_core.results.view import View
from bias_core.study import Study
from bias_core.ui.browser import Browser, recognise_browser
from bias_core.ui.streamlit_internals import moved_in_history, session_id

PAGE_BOUND = dict.fromkeys(("tab", "card", "card_in"))
"""The parts of a view that end when its page is left."""
_BY_LINK = "by-link"  # assets/address.js follows a link as if by Forward, and marks it with this.


@dataclass
class Widget:
    """A control's widget, with the value that it was made with, and the last that it reported."""

    key: str
    identity: object
    first: Any
    last: Any


@dataclass
class Session:
    """All that the server knows of one tab.

    Attributes:
        arrivals: How often the view was taken from the address.
        steps: How many changes the user has made that Back should undo.
        whole_page_stale: A change reaches beyond the fragment that it was made in.
        refusal: Why the user's last action failed, until that has been shown.
        notice: What else they must know of that action.
        shown_project: The id of the project that the page was last drawn with.
        unsaved: The project, while it cannot be kept on disk.
        study: What the view resolves to, or why it does not.
        studies: Each embedding's last study, with its inputs. Holding it keeps its fits.
        debiaser: The method that the page has applied, which a word's card uses too.
        widgets: Each control's widget.
        boxes: What each box of a project last showed or saved, which tells another tab's edit.
    """

    browser: Browser = field(default_factory=recognise_browser)
    view: View = field(default_factory=View)
    page: str | None = None
    arrivals: int = 0
    steps: int = 0
    whole_page_stale: bool = False
    refusal: str = ""
    notice: str = ""
    shown_project: str = ""
    unsaved: Project | None = None
    study: Study | InputError | None = None
    studies: dict[str, tuple[object, Study]] = field(default_factory=dict)
    debiaser: Debiaser | None = None
    widgets: dict[Hashable, Widget] = field(default_factory=dict)
    boxes: dict[str, str] = field(default_factory=dict)

    def turn_to(self, page: str) -> None:
        """Show a page. Coming from another, its tab and its card stay behind."""
        if self.page not in (None, page):
            self.view = self.view.changed(PAGE_BOUND)
        self.page = page


def session() -> Session:
    """Return the current tab's state."""
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    own: Session = st.session_state["session"]
    return own


def view() -> View:
    """Return what is being looked at."""
    return session().view


def interface_language() -> str:
    """Return the view's language; if it has none, the browser's."""
    wanted = view().ui or (st.context.locale or "").partition("-")[0].lower()
    return wanted if wanted in interface_languages() else ENGLISH


def change_view(changes: Mapping[str, Any], *, whole_page: bool = False) -> None:
    """Make a change of the user's. All but the slider's are steps in the browser's history."""
    own = session()
    own.view = own.view.changed(changes)
    own.steps += changes.keys() != {"strength"}
    own.whole_page_stale |= whole_page


def arrive() -> None:
    """Begin a full run. On arrival, Back and Forward, the address says what to look at."""
    own, given = session(), st.query_params
    if not own.arrivals or (moved_in_history() and _BY_LINK not in given):
        named = {name: ",".join(given.get_all(name)) for name in given}
        own.view = View().changed(named | {_BY_LINK: None})
        own.arrivals, own.page = own.arrivals + 1, None
    own.whole_page_stale, own.debiaser = False, None


def action(act: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """Return a control's callback. If it fails, the page says why."""

    def callback() -> None:
        try:
            with speaking(interface_language()), giving_up(None):
                act(*arguments)
        except (InputError, OSError) as error:
            session().refusal = as_input_error(error).message
            session().whole_page_stale = True

    return callback


@cache
def _sources(name: str) -> dict[str, Any]:
    return {path.suffix[1:]: path.read_text("utf-8") for path in ASSETS.glob(f"{name}.*")}


def component(name: str, **how: Any) -> Any:
    """Return one of our components, whose files lie in assets/."""
    return st.components.v2.component(name, **_sources(name), **how)


def carried_query() -> str:
    """Return what a link to another page keeps of the view."""
    return view().changed(PAGE_BOUND).query()


def write_address(part: str) -> None:
    """Put the view into the address. st.query_params would make each write a step for Back."""
    own = session()
    counts = {"session": session_id(), "arrivals": own.arrivals, "steps": own.steps}
    queries = {"query": own.view.query(), "carried": carried_query()}
    data = {"page": own.page, "language": reader_language(), **queries, **counts}
    component("address")(key=f"address-{part}", data=data)


@st.fragment(run_every=24 * 3600)
def redraw_after_restart() -> None:
    """Do nothing. A page with a timer is drawn anew on reconnecting, and so renews its links."""
