"""Which words of an advertisement or a profile pull it toward men or women."""

from functools import partial

import streamlit as st

from bias_core.base.messages import tr
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import gender_title
from bias_core.results.explore.scales import Dot
from bias_core.results.notes import missing_note
from bias_core.results.projects import draft_text, with_draft
from bias_core.results.text_check import CAUTION, check_text
from bias_core.study import Study
from bias_core.ui.controls import expander
from bias_core.ui.display import show_chart, show_table
from bias_core.ui.list_boxes import project_box
from bias_core.ui.notices import bullets, encoding_progress, footnote, paragraph
from bias_core.ui.projects import project

_DRAWN = 20


def text_check_tab(study: Study) -> None:
    """Check a pasted text."""
    box, label = f"{study.language.code}/text-check", tr("Paste an advertisement or a profile")
    project_box(
        box, label, partial(draft_text, box=box), lambda old, text: with_draft(old, box, text), 160
    )
    paragraph(CAUTION)
    if not (text := draft_text(project(), box)).strip():
        return
    with encoding_progress():
        found = check_text(study, text)
    left, right = st.columns([3, 2], gap="large")
    with left:
        strongest = {one.word: one.pull for one in reversed(found.pulls[:_DRAWN])}
        dots = [
            Dot(word, word, "male" if pull > 0 else "female", pull)
            for word, pull in sorted(strongest.items(), key=lambda item: -item[1])
        ]
        if dots:
            title, about = gender_title(tr("pull on its sentence")), tr("The words that pull most.")
            show_chart(
                dot_chart(dots, title, about, groups=("female", "male")), "pulls", clickable=False
            )
        footnote(
            tr(
                "A pull is how far the sentence moves without the word. 1 is the distance from a "
                "woman's profile to the same man's."
            ),
            missing_note(found.missing),
        )
    with right:
        st.subheader(tr("Fair forms"), anchor=False)
        if found.fair_forms:
            footnote(tr("Where these masculines mean everyone, other forms say so."))
            bullets(f"{one.word}: {', '.join(one.forms)}" for one in found.fair_forms)
        else:
            footnote(tr("No masculine was found that has a fair form."))
    with (table := expander(tr("Every word"), "every-word", type="compact")):
        if table.open:
            records = [
                {tr("Word"): p.word, tr("Toward men"): p.pull, tr("Sentence"): p.sentence}
                for p in found.pulls
            ]
            show_table(records, "text-check", tr("Each word's pull"))
