"""One file to hand to others."""

import streamlit as st

from bias_core.base.messages import tr
from bias_core.embeddings.store.library import name_for
from bias_core.present.report import render_report
from bias_core.results.comparison import choose_metrics, compare, tables_for
from bias_core.ui.controls import choices
from bias_core.ui.downloads import download_link
from bias_core.ui.method_controls import debias_controls
from bias_core.ui.notices import paragraph, spinner
from bias_core.ui.projects import own_lists
from bias_core.ui.session import view
from bias_core.ui.slider import on_release
from bias_core.ui.studies import current_study


def page() -> None:
    """Draw the page."""
    st.title(tr("Report"), anchor=False)
    paragraph(
        tr("One file that opens offline and prints well, with the recipe that reproduces it.")
    )
    study = current_study()
    debiaser, strength = debias_controls(study, own_words=True)
    further = {name: title for name, title in tables_for(study).items() if name != "summary"}
    tables = choices(tr("Further tables"), "tables", further, [])
    with spinner(tr("Writing the report")):
        names = ["summary", *view().requested_metrics(debiaser), *tables]
        comparison = compare(study, [debiaser], strength, choose_metrics(study, names, [debiaser]))
        report = render_report(
            comparison,
            [debiaser],
            view().followed_words(study),
            own=own_lists(study.language).attribute,
        )
        name = f"{name_for(study.embedding.name)}-{debiaser.method.id}.html"
        download_link(tr("Download the report"), "report", name, lambda: report)
        on_release().iframe(report, height=800, alt=tr("A preview of the report"))
