"""The dashboard: navigation and the shared sidebar."""

import streamlit as st
from starlette.middleware import Middleware

from bias_core.base.heap import keep_heap_small
from bias_core.base.messages import speaking
from bias_core.base.paths import ASSETS
from bias_core.ui.batching import sending_in_batches
from bias_core.ui.browser import giving_cookies
from bias_core.ui.downloads import ROUTES, WHOLE_PAGE, renewing_offers
from bias_core.ui.navigation import current_page
from bias_core.ui.notices import apologise, encoding_progress, show_error, showing_errors, warn
from bias_core.ui.panels import add_styles
from bias_core.ui.preparing import prepare_encoder
from bias_core.ui.projects import project_warning
from bias_core.ui.session import (
    arrive,
    interface_language,
    redraw_after_restart,
    session,
    write_address,
)
from bias_core.ui.sidebar import sidebar
from bias_core.ui.studies import free_removed
from bias_core.ui.word_card import card_of_clicked_word


def main() -> None:
    """Draw one page."""
    st.set_page_config("bias-core", str(ASSETS / "logo.svg"), "wide")
    st.logo(str(ASSETS / "logo.svg"))
    add_styles()
    arrive()
    with speaking(interface_language()), renewing_offers(WHOLE_PAGE):
        page = current_page()
        own = session()
        own.turn_to(page.url_path)
        free_removed()
        warning = project_warning()
        write_address(WHOLE_PAGE)
        sidebar()
        warn(warning, own.notice)
        show_error(own.refusal)
        own.refusal = own.notice = ""
        with showing_errors(), encoding_progress():
            page.run()
        prepare_encoder()
        redraw_after_restart()
        card_of_clicked_word()


keep_heap_small()
# A callable entry point turns off Streamlit's own discovery of pages/, which breaks cold links.
app = st.App(
    main,
    routes=ROUTES,
    middleware=[Middleware(giving_cookies), Middleware(sending_in_batches)],
    on_script_error=apologise,
)
