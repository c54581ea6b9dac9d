"""The card of one word, in a tab or over any page."""

from functools import partial
from itertools import zip_longest

import numpy as np
import streamlit as st

from bias_core.base.messages import Message, say, tr
from bias_core.debias import Debiaser, methods_for
from bias_core.lexicon.classes import CLASS_LABELS, KIND_LABELS, PERSON
from bias_core.lexicon.language import Feature, gender_label
from bias_core.lexicon.saved import UserLists
from bias_core.present.charts.dots import dot_chart
from bias_core.present.charts.figure import gender_title
from bias_core.results.explore import card
from bias_core.results.explore.anchors import anchor_note, anchors, association_anchors
from bias_core.results.explore.masks import masked
from bias_core.results.explore.placement import Placed, lookup_notes, place_words
from bias_core.results.explore.scales import Dot, grammar_free_title
from bias_core.study import Study
from bias_core.ui.controls import run_part, select, toggle
from bias_core.ui.display import show_chart, show_table
from bias_core.ui.method_controls import debiaser_of
from bias_core.ui.notices import (
    bullets,
    footnote,
    literal,
    paragraph,
    showing_errors,
    spinner,
    warn,
)
from bias_core.ui.projects import edit_lists
from bias_core.ui.session import change_view, session, view
from bias_core.ui.studies import current_study, study_named

_RULES, _CORPUS_LINES = "rules", 50
_SCALES = {
    "semantic": Message("Semantic axis"),
    "reading": Message("Grammar-free axis"),
    "grammatical": Message("Grammatical axis"),
}


def _facts(study: Study, placed: Placed, row: int) -> None:
    facts = [
        Message("Class: {name}.", name=KIND_LABELS[str(placed.word_class)]),
        ""
        if study.vocabulary.is_open
        else Message("Place {place:,} in the word list.", place=row + 1),
    ]
    true, predicted = gender_label(placed.true_gender), gender_label(placed.predicted_gender)
    if predicted:
        known = true and Message("Gender: {gender}", gender=true)
        known = known or Message("Not in the noun dictionary")
        facts.append(
            Message("{known}; its vector predicts {gender}.", known=known, gender=predicted)
        )
    if other := card.counterpart(study, row):
        facts.append(Message("Counterpart: {word}.", word=other))
    bullets(facts)
    with showing_errors():
        standing = card.standing(study, row)
        values = vars(placed) | {"grammatical": placed.grammatical and placed.grammatical[0]}
        paragraph(
            Message("Among {count:,} {kind}:", count=standing.count, kind=standing.comparable)
        )
        bullets(
            Message(
                "{axis}: {value:+.3f}, further toward {side} than {share:.0%}.",
                axis=_SCALES[axis],
                value=values[axis],
                side=Message("masculine") if axis == "grammatical" else Message("male"),
                share=share,
            )
            for axis, share in standing.percentiles.items()
        )
        marks = anchors(study, study.axes.grammar_free, [placed.label])
        footnote(anchor_note(marks, grammar_free_title(study)))


def rule_on(study: Study, entry: str, ruling: str | None) -> None:
    """Overrule an entry's class; with None, leave it to the rules again."""

    def change(lists: UserLists) -> UserLists:
        rulings = (lists.changes.word_classes or {}).items()
        row, find = study.vocabulary.find(entry), study.vocabulary.find
        others = {w: r for w, r in rulings if w != entry and (row is None or find(w) != row)}
        return lists.changed(word_classes=(others | {entry: ruling} if ruling else others) or None)

    edit_lists(study.language, change)


def _class_ruling(study: Study, entry: str, row: int, name: str) -> None:
    rulings = {study.vocabulary.find(w): r for w, r in study.lexicon.word_classes.items()}
    ruling, by_rule = rulings.get(row, _RULES), CLASS_LABELS[study.classes.sort(entry)]
    labels = {_RULES: tr("No ruling: {name}", name=by_rule)} | {
        kind: say(label)
        for kind, label in CLASS_LABELS.items()
        if kind == ruling or kind != PERSON or study.has(Feature.PERSON_PAIRS)
    }
    select(
        tr("Overrule its class"),
        f"{name}:{entry}",
        labels,
        ruling,
        lambda new: rule_on(study, entry, None if new == _RULES else new),
        help=tr(
            "Methods that spare gendered words spare the justified ones, and move all others. "
            "Some also even out listed pairs such as he and she."
        ),
    )


def before_and_after(
    study: Study, before: dict[str, float], after: dict[str, float], name: str
) -> None:
    """List two rankings side by side, with what left and what entered."""
    unmasked = toggle(Message("Show offensive words"), f"{name}-unmasked")

    def shown(word: str | None, others: dict[str, float], change: str) -> str | None:
        text = word and say(word if unmasked else masked(study, [word], names=False)[0])
        return text if word is None or word in others else f"{text}  ({change})"

    records = [
        {
            tr("Before"): shown(old, after, tr("left")),
            tr("Cosine before"): before.get(old),
            tr("After"): shown(new, before, tr("entered")),
            tr("Cosine after"): after.get(new),
        }
        for old, new in zip_longest(before, after)
    ]
    show_table(records, name, tr("The nearest words before and after debiasing"))
    footnote(
        Message("Searched among the {count:,} most frequent words.", count=len(study.pool)),
        "" if unmasked else Message("Some offensive words slip through the mask."),
    )


def show_card(study: Study, word: str, name: str) -> None:
    """Draw what is known of a word in the original embedding."""
    row = card.require_row(study, word)
    (placed,) = place_words(study, [word])
    st.subheader(literal(placed.label), anchor=False)
    footnote(*lookup_notes([placed])[1])
    left, right = st.columns(2, gap="large")
    with left:
        _facts(study, placed, row)
        _class_ruling(study, placed.label, row, f"{name}-class")
    with right, showing_errors():
        figure = dot_chart(
            [Dot(terms, placed.label, "word", pull) for terms, pull in card.pulls(study, row)],
            gender_title(Message("pull")),
            tr("How much nearer the word is to each pair's male term."),
            anchors=association_anchors(study, [placed.label]),
        )
        show_chart(figure, f"{name}-pulls", clickable=False)
    if corpus := study.embedding.corpus:
        warn(corpus.rare_note([placed.entry]))
        heads = tr("Before the word"), tr("Word"), tr("After the word")
        lines = [
            dict(zip(heads, line, strict=True))
            for line in corpus.lines(placed.entry, _CORPUS_LINES)
        ]
        paragraph(
            Message(
                "Occurrences in the corpus: {count:,}.", count=corpus.record.counts[placed.entry]
            )
        )
        show_table(
            lines, f"{name}-lines", tr("The first lines of the corpus that have the word"), rows=6
        )


def show_neighbours(debiaser: Debiaser, strength: float, word: str, name: str) -> None:
    """Draw a word's neighbours before and after a method."""
    study = debiaser.study
    with spinner(Message("Finding neighbours")):
        row = card.require_row(study, word)
        before, after = (
            card.neighbours(study, e, np.array([row]))[0] for e in debiaser.sides(strength).values()
        )
        before_and_after(study, before, after, f"{name}-neighbours")


def _clicked_card(word: str) -> None:
    other, debiaser = view().get("card_in"), session().debiaser
    study = study_named(other) if other else current_study()
    footnote(other and Message("In {name}.", name=other))
    show_card(study, word, "clicked")
    if debiaser is None or debiaser.source.key != study.key:
        methods = methods_for(study)
        debiaser = debiaser_of(
            study, next((m for m in methods if m.id == view().method), methods[0])
        )
    paragraph(
        Message(
            "Neighbours before and after {method} at strength {strength:g}",
            method=debiaser.method.name,
            strength=view().strength,
        )
    )
    show_neighbours(debiaser, view().strength, word, "clicked")


def card_of_clicked_word() -> None:
    """Open the card of a word that was clicked in any chart."""
    if word := view().get("card"):
        close = partial(change_view, {"card": None, "card_in": None})
        dialog = st.dialog(tr("Word card"), width="large", on_dismiss=close)
        dialog(lambda: run_part("card", partial(_clicked_card, word)))()
