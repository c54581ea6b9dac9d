"""One method, the strength slider, and the figures that follow it."""

import streamlit as st

from bias_core.charts.findings import movement_chart
from bias_core.comparison import compare, headline_metrics, live_comparison
from bias_core.debias import Debiaser
from bias_core.explore.movement import MOST_LINES, example_entries
from bias_core.explore.placement import lookup_notes, place_words
from bias_core.lexicon.cells import split_words
from bias_core.metrics import metrics_for
from bias_core.ui.controls import debias_controls, typed_words, working
from bias_core.ui.display import show_before_after, show_chart, show_headlines
from bias_core.ui.downloads import offer_vectors
from bias_core.ui.messages import explained, footnote, literal
from bias_core.ui.session import current_study


def on_request(debiaser: Debiaser, strength: float) -> None:
    """Offer the other measures, and show them only at the strength that they were asked for."""
    metrics = {metric.id: metric for metric in metrics_for(debiaser.study)}
    usual = ["neighbour-overlap", "direct-bias", "classification-unseen"]
    names = st.multiselect("Measures", list(metrics), usual, lambda name: metrics[name].name)
    request = debiaser.key, strength, names
    if st.button(f"Compute at strength {strength:g}", key="compute", disabled=not names):
        st.session_state["requested"] = request
    if st.session_state.get("requested") == request:
        with working("Measuring"):
            chosen = [metrics[name] for name in names]
            show_before_after(
                compare(debiaser.study, [debiaser], strength, chosen), "more-measures"
            )


def page() -> None:
    """Draw the page."""
    st.title("Debias", anchor=False)
    study, top = current_study(), st.container()
    figures, chart = st.container(), st.container()
    hint = (
        "A person noun brings its counterpart. The thesis's methods also move what you type here."
    )
    entries = typed_words("Words to follow", "words", example_entries(study), hint)
    typed = split_words(st.session_state["words"])
    unknown, respelled = lookup_notes(
        place_words(study, [w for w in typed[:MOST_LINES] if "/" not in w])
    )
    footnote(
        *unknown,
        *respelled,
        f"The chart shows the first {MOST_LINES}." if len(typed) > MOST_LINES else "",
    )
    with top:
        debiaser, strength = debias_controls(study, words=typed)
        if debiaser.method.only_cross_lingual:
            st.markdown(literal(debiaser.method.only_cross_lingual))
    with chart, explained():
        show_chart(movement_chart(debiaser, strength, entries), "movement")
    with figures:
        with st.spinner("Measuring", show_time=True):
            comparison = live_comparison(debiaser, strength)
        show_headlines(headline_metrics(debiaser), *comparison.rows)
    show_before_after(comparison, "before-after")
    with (more := st.expander("More measures, on request", key="more", on_change="rerun")):
        if more.open:
            on_request(debiaser, strength)
    with (export := st.expander("Take the vectors home", key="export", on_change="rerun")):
        if export.open:
            offer_vectors(debiaser, strength)


page()
