"""The verdict in one minute: who is treated differently, what a fix does, and what to do next."""

from functools import partial

import streamlit as st

from bias_core.base.messages import tr
from bias_core.debias import DEFAULT_METHOD, Debiaser, prepare
from bias_core.embeddings.store.samples import sample_names
from bias_core.present.brief import attributes, brief_frame
from bias_core.present.panels import macros
from bias_core.results import brief
from bias_core.ui.controls import expander, fragment
from bias_core.ui.navigation import page_links
from bias_core.ui.notices import bullets, footnote, paragraph, showing_errors, spinner, waiting_for
from bias_core.ui.projects import own_lists
from bias_core.ui.session import session, view
from bias_core.ui.slider import Live, following_the_slider, on_release, strength_slider
from bias_core.ui.studies import current_study
from pages.overview import job_search


def _three_parts(debiaser: Debiaser, live: Live) -> None:
    origins, costs, remains = st.columns(3, gap="large")
    with origins, showing_errors():
        st.subheader(tr("Where it comes from"), anchor=False)
        bullets(brief.origins(debiaser.study))
    with costs:
        st.subheader(tr("What the fix changes and costs"), anchor=False)
        paragraph(
            tr(
                "It gives the words for a woman and for a man one meaning. People can then no "
                "longer be searched for by gender or first name."
            )
        )
        live.panel("costs")
    with remains, spinner(tr("Looking for bias that remains")):
        st.subheader(tr("What remains after the full fix"), anchor=False)
        bullets(brief.remains(debiaser, 1))


def _findings(debiaser: Debiaser) -> None:
    study, picture = debiaser.study, st.container()
    with st.columns(2, gap="large")[1]:
        strength = strength_slider()
    live = following_the_slider(partial(brief_frame, debiaser), debiaser)
    with picture:
        footnote(brief.BEST_CASE)
        live.panel("picture")
    with spinner(tr("Testing origin and age")):
        st.html(attributes(study, debiaser, 1, own_lists(study.language).attribute))
        footnote(tr("Every method here is made for gender alone."))
    _three_parts(debiaser, live)
    st.subheader(tr("What to do next"), anchor=False)
    bullets(brief.next_steps(study))
    page_links({"search": tr("Test your own profiles"), "report": tr("Write a report")})
    with (
        evidence := expander(
            tr("The evidence, search by search"),
            "evidence",
            bool(view().get("query") or view().get("kinds")),
        )
    ):
        if evidence.open:
            with on_release():
                job_search.show_all_queries(debiaser, strength)
                job_search.show_one_query(debiaser, strength)


def page() -> None:
    """Draw the page."""
    st.title(tr("Are equal people treated equally?"), anchor=False)
    study = current_study()
    debiaser = session().debiaser = prepare(study, DEFAULT_METHOD)
    with waiting_for(tr("Running the searches")):
        how, verdict = brief.how_tested(study), brief.verdict(study)
    tested, onward = st.columns([3, 1])
    with tested:
        paragraph(how, lead=brief.subject(study))
    if view().embedding in sample_names():
        with onward.container(horizontal_alignment="right"):
            page_links({"embeddings": tr("Test your own model")}, main=True)
    st.html(str(macros().verdict(verdict)))
    with waiting_for(tr("Fitting {method}", method=debiaser.method.name)):
        debiaser.at(1)
    fragment("search", partial(_findings, debiaser))
