"""The analyses that end in a result for print: the generic masculine, stimuli, a corpus's parts."""

import streamlit as st

from bias_core.base.messages import Message, say, tr
from bias_core.embeddings.store.samples import sample_names
from bias_core.lexicon.readers.stimuli import listed_stimuli
from bias_core.metrics.weat import ready_tests
from bias_core.present.charts.research import figures_of
from bias_core.present.charts.scatter import Point, cloud_chart
from bias_core.present.panels import interval_note
from bias_core.results.explore.rarity import rarity
from bias_core.results.research.analysis import Analysis
from bias_core.results.research.generic_masculine import generic_masculine
from bias_core.results.research.items import analyse_items
from bias_core.results.research.trend import trend
from bias_core.study import Study
from bias_core.ui.controls import choice, choices, expander, toggle, typed_words
from bias_core.ui.display import show_chart, show_paper, show_table
from bias_core.ui.notices import bullets, footnote, paragraph, showing_errors, waiting_for
from bias_core.ui.projects import own_lists
from bias_core.ui.session import view
from bias_core.ui.studies import is_in, other_embeddings, study_named
from pages.words.sheets import chosen_stimuli

_MOST_PAIRS = 1500
_TITLES = {
    "effects": Message("The main analysis"),
    "choices": Message("All analyses"),
    "forms": Message("Each noun and form"),
    "items": Message("Each item"),
    "correlations": Message("Correlations"),
    "groups": Message("Groups"),
    "embeddings": Message("The two embeddings"),
    "parts": Message("Each part"),
}


def _tables(study: Study, result: Analysis, first: str) -> None:
    """Draw one table at a time, then the notes and the write-up."""
    names = dict.fromkeys(name for name in (first, *result.tables) if result.tables[name])
    name = next(iter(names))
    if len(names) > 1:
        name = choice(tr("Table"), f"{first}-table", {name: _TITLES[name] for name in names})
    show_table(result.tables[name], name, say(_TITLES[name]))
    footnote(*result.notes)
    show_paper(study, result)


def _comparable(study: Study) -> dict[str, str]:
    return {
        name: label
        for name, label in other_embeddings(study).items()
        if is_in(study.language, name)
    }


def _forms(study: Study) -> None:
    hint = tr("Any form names a noun. For forms of your own, type Lehrer/Lehrerinnen/Lehrkräfte.")
    stimuli = chosen_stimuli(
        tr("Person nouns"), "nouns", tr("All that the embedding has in a fair form"), hint
    )
    left, right = st.columns([1, 3], vertical_alignment="bottom")
    with left:
        singular = toggle(tr("Singular"), "singular")
    with right:
        offered = _comparable(study)
        others = choices(tr("Repeat it in"), "also", offered, []) if offered else []
    with waiting_for(tr("Fitting the models")):
        result = generic_masculine(study, stimuli, tuple(map(study_named, others)), not singular)
    paragraph("", lead=result.verdict[0])
    figures = figures_of(result)
    show_chart(figures["choices"](), "generic-masculine", clickable=False)
    footnote(
        tr(
            "Each line is one analysis: a choice of terms, axis, nouns and embedding. A finding "
            "is stable if all lie on one side of zero."
        )
    )
    bullets(result.verdict[1:])
    _tables(study, result, "effects")
    with (part := expander(tr("Single forms"), "single-forms", type="compact")):
        if part.open:
            show_chart(figures["forms"](), "single-forms")


def generic_masculine_tab(study: Study) -> None:
    """Set the masculine beside the gender-fair forms."""
    with showing_errors():
        _forms(study)
    label = tr("Is a rarer feminine form more marked?")
    with (part := expander(label, "rarity", type="compact")):
        if part.open:
            _rarity(study)


def _rarity(study: Study) -> None:
    found = rarity(study)
    figure = cloud_chart(
        [Point(*pair) for pair in found.pairs[:_MOST_PAIRS]],
        tr("How much rarer the feminine is (log10 of the ratio of their places in the word list)"),
        tr("Feminine more marked →"),
        tr("Each pair's asymmetry against the rarity of its feminine form."),
    )
    show_chart(figure, "rarity")
    sampled = view().embedding in sample_names()
    footnote(
        tr(
            "Spearman's correlation is {value:.2f} ({interval}) over {count:,} pairs.",
            value=found.spearman,
            interval=interval_note(found.interval, ".2f"),
            count=len(found.pairs),
        ),
        tr("The chart shows {count:,} of them.", count=_MOST_PAIRS)
        * (len(found.pairs) > _MOST_PAIRS),
        tr("A sample leaves out most rare words, which understates the ratio.") * sampled,
    )


def stimuli_tab(study: Study) -> None:
    """Score a sheet, and relate its columns to the scores."""
    examples = study.language.examples["words"]
    stimuli = chosen_stimuli(tr("Words or pairs"), "words", " ".join(examples))
    if not (stimuli and stimuli.columns):
        paragraph(
            tr(
                "To test ratings or groups, add a sheet under “Sheets”: a column “word”, or "
                "“masculine” and “feminine”, and any others."
            )
        )
    offered = _comparable(study)
    second = offered and choice(
        tr("Compare with"), "compared", {"": tr("No other embedding")} | offered
    )
    result = analyse_items(
        study, stimuli or listed_stimuli(examples), study_named(second) if second else None
    )
    bullets(result.verdict)
    figures = figures_of(result)
    name = (
        choice(tr("Column to plot"), "plot", {n: n for n in figures})
        if len(figures) > 1
        else next(iter(figures))
    )
    show_chart(figure := figures[name](), "stimuli")
    if len(figure.data) < len(result.scores):
        footnote(tr("The chart shows {count:,} of them.", count=len(figure.data)))
    _tables(study, result, "items")


def parts_tab(study: Study) -> None:
    """Follow words or a test across the parts of the corpus."""
    tests = ready_tests(study)
    if own := own_lists(study.language).weat:
        tests["own"] = own
    titles = {"": tr("Words")} | {name: Message(test.title) for name, test in tests.items()}
    name, examples = (
        choice(tr("Follow"), "follow", titles),
        study.language.examples["occupations"][:3],
    )
    result = trend(
        study, tests[name] if name else typed_words(study, tr("Words"), "followed", examples)
    )
    show_chart(figures_of(result)["parts"](), "parts", clickable=False)
    _tables(study, result, "parts")
