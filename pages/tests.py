"""The user's own tests and word lists."""

import streamlit as st

from bias_core.ui.controls import run_tabs
from bias_core.ui.session import current_study
from bias_core.ui.tabs import own_lists, own_tests


def page() -> None:
    """Draw the page."""
    st.title("Your tests and lists", anchor=False)
    tabs = {
        "WEAT": own_tests.weat_tab,
        "Pair test": own_tests.pairs_tab,
        "Lists": own_lists.lists_tab,
    }
    run_tabs(tabs, current_study())


page()
