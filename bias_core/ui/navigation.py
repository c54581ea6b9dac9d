"""The pages, and links between them. Streamlit's own menu would stand above the embedding."""

from collections.abc import Mapping
from importlib import import_module

import streamlit as st

from bias_core.base.messages import Message, say
from bias_core.present.panels import macros
from bias_core.ui.session import carried_query, component, session

PAGES: dict[str, dict[str, str]] = {
    "": {
        "overview": Message("Overview"),
        "search": Message("Search"),
        "words": Message("Words"),
        "debias": Message("Debias"),
        "report": Message("Report"),
    },
    Message("In depth"): {
        "axes": Message("Axes"),
        "compare": Message("Compare methods"),
        "hidden": Message("Hidden bias"),
    },
    Message("Your own"): {
        "tests": Message("Tests and lists"),
        "embeddings": Message("Embeddings"),
        "projects": Message("Projects"),
    },
}

_FIRST = "overview"
_TITLES = {name: title for pages in PAGES.values() for name, title in pages.items()}
_PATHS = {name: "./" if name == _FIRST else name for name in _TITLES}


def _page(name: str) -> st.Page:
    draw = import_module(f"pages.{name}").page
    return st.Page(draw, title=say(_TITLES[name]), url_path=name, default=name == _FIRST)


def current_page() -> st.Page:
    """Return the page that the address names."""
    return st.navigation(list(map(_page, _TITLES)), position="hidden")


def page_links(labels: Mapping[str, str], *, main: bool = False) -> None:
    """Draw links to pages, by the pages' names. A `main` one looks like a button."""
    links = {f"{_PATHS[name]}?{carried_query()}": label for name, label in labels.items()}
    st.html(str(macros().onward(links, main)), width="content")


def menu() -> None:
    """Draw the links to all pages. As Streamlit's own links they would cost a quarter of a page."""
    links = str(macros().menu(PAGES, _PATHS))
    data = {"links": links, "page": session().page or _FIRST, "query": carried_query()}
    component("menu", isolate_styles=False)(key="menu", data=data)
