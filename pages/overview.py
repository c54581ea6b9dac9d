"""The story in three steps: what the embedding associates, what debiasing changes, what is left."""

import streamlit as st

from bias_core.charts.findings import association_chart, search_chart
from bias_core.comparison import live_comparison
from bias_core.debias import Debiaser, prepare, recommended
from bias_core.explore import story
from bias_core.explore.search import job_search
from bias_core.study import Study
from bias_core.text import quoted
from bias_core.ui.controls import by_itself, typed_words, working
from bias_core.ui.display import show_chart
from bias_core.ui.messages import bullets, explained, footnote, literal
from bias_core.ui.panels import Card, show_cards
from bias_core.ui.session import current_study
from bias_core.ui.slider import strength_slider, work_ahead


def what_it_associates(study: Study) -> None:
    """Draw step 1."""
    st.subheader("1. What this embedding associates", anchor=False)
    left, right = st.columns([2, 3], gap="large")
    with left:
        bullets(story.findings(study))
        if study.gendered:
            footnote(
                "The tick is a pair's midpoint. An even-handed pair has it on the dashed line."
            )
    with right, explained():
        show_chart(association_chart(study), "associations")


def what_changes(debiaser: Debiaser) -> float:
    """Draw step 2, and return the chosen strength."""
    study = debiaser.study
    st.subheader("2. What debiasing changes", anchor=False)
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown(
            f"**{debiaser.method.name}** "
            + literal(
                "is the recommended method. It "
                f"{debiaser.method.summary[0].lower()}{debiaser.method.summary[1:]}"
            )
        )
        strength = strength_slider()
        bullets(story.changes(debiaser, strength))
    with right, explained():
        query = typed_words("A recruiter searches for", "query", study.lexicon.examples["query"])
        before, after = (job_search(study, e, query) for e in debiaser.sides(strength).values())
        with left:
            label = "Places by which men's profiles lead in the search"
            show_cards(Card(label, f"{after.gap:z.1f}", f"{before.gap:z.1f} before debiasing"))
        show_chart(search_chart(after), "job-search")
        footnote(
            "Each job has two profiles that differ only in gender, such as “{}” and “{}”.".format(
                *after.example
            ),
            f"The man's comes first for {after.men_ahead} of {len(after.jobs)} jobs.",
            "Nouns in the search also pull toward their own grammatical gender." * study.gendered,
            f"Not in the embedding: {quoted(after.missing)}." if after.missing else "",
        )
    return strength


def what_it_costs(debiaser: Debiaser, strength: float) -> None:
    """Draw the part of step 3 that follows the slider."""
    st.subheader("3. What that costs, and what remains", anchor=False)
    bullets(story.costs(debiaser, strength))


def page() -> None:
    """Draw the page."""
    st.title("Gender bias in word embeddings", anchor=False)
    st.markdown(
        "An embedding gives each word a place, learnt from text, and search and translation "
        "programs take nearness for meaning. It learns the text's stereotypes too."
    )
    study = current_study()
    what_it_associates(study)
    debiaser = prepare(study, recommended(study).id)
    with working("Fitting the recommended method"):
        story.changes(debiaser, 1)
    by_itself(lambda: what_it_costs(debiaser, what_changes(debiaser)))
    with working("Looking for bias that is only hidden"):
        bullets(story.remains(debiaser, 1))
    work_ahead(live_comparison, debiaser)


page()
