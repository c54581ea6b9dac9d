"""Is the generic masculine male, and do fair forms differ? Asked under each reasonable choice."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.base.text import quoted
from bias_core.lexicon.readers.stimuli import FEMININE, MASCULINE, Stimuli
from bias_core.results.explore.anchors import PLURAL, SINGULAR, Anchor, anchors_in
from bias_core.results.explore.scales import Dot
from bias_core.results.notes import RUNS_NOTE, missing_note
from bias_core.results.research.analysis import (
    Analysis,
    Span,
    axis_of,
    check_comparable,
    common_words,
    figures,
    rank_note,
    standardised,
)
from bias_core.results.research.form_effects import (
    FROM_MASCULINE,
    FROM_NEUTRAL,
    Effect,
    form_effects,
    neutral_persons,
    observed_forms,
    terms_for,
)
from bias_core.results.research.form_model import FEWEST_NOUNS
from bias_core.results.research.forms import DATIVE, KINDS, Nouns, built_in_nouns, own_nouns
from bias_core.study import Study

_EXAMPLE_FORMS, _MOST_FORMS = 40, 400


_CHOICE_NAMES = (Message("embedding"), Message("terms"), Message("axis"), Message("nouns"))


@dataclass(frozen=True, repr=False)
class GenericMasculine(Analysis):
    """The tables are “forms”, “effects” of the main choice, and those of all “choices”."""

    effects: tuple[Effect, ...]
    studies: tuple[Study, ...]
    stimuli: Stimuli | None
    plural: bool
    dots: tuple[Dot, ...]
    anchors: tuple[Anchor, ...]

    def _summaries(self) -> list[Any]:
        return [self.tables["effects"]]

    @property
    def known_forms(self) -> int:
        """How many forms the first embedding has, of which `dots` may show only some."""
        name, rows = self.studies[0].embedding.name, self.tables["forms"]
        return sum(
            r["embedding"] == name and r["form"] != KINDS[DATIVE] and r["association"] is not None
            for r in rows
        )

    def options(self) -> Message:
        """Name each choice's options that were analysed."""
        tried = zip(*(effect.choice for effect in self.effects), strict=True)
        parts = (
            joined([name, quoted(list(dict.fromkeys(own)), None)], ": ")
            for name, own in zip(_CHOICE_NAMES, tried, strict=True)
        )
        return joined(parts, "; ")

    def spans(self) -> list[Span]:
        """Return each kind's distance from neutral persons under every choice."""
        return [
            Span(
                _label(e.kind),
                joined(e.choice, ", "),
                e.choice.nouns,
                e.estimate.value,
                *e.estimate.interval(e.comparisons),
                Message("{terms} terms, {axis}", terms=e.choice.terms, axis=e.choice.axis),
            )
            for e in self.effects
            if e.reference == FROM_NEUTRAL
        ]


def _label(kind: str) -> str:
    return KINDS.get(kind, kind)


def _finding(effects: list[Effect]) -> str:
    """State one contrast by how it fares under all choices, and name those that it hangs on."""
    sides, first = Counter(effect.side for effect in effects), effects[0]
    values = {
        "reference": first.reference,
        "all": len(effects),
        "male": sides[1],
        "female": sides[-1],
    }
    if len(sides) == 1:
        return {
            1: Message("further toward male than {reference} in all {all} analyses", **values),
            -1: Message("further toward female than {reference} in all {all} analyses", **values),
            0: Message("not clearly apart from {reference} in any of {all} analyses", **values),
        }[first.side]
    differing = (
        [name for name, x, y in zip(_CHOICE_NAMES, a.choice, b.choice, strict=True) if x != y]
        for a, b in combinations(effects, 2)
        if a.side != b.side
    )
    causes = {names[0] for names in differing if len(names) == 1} or _CHOICE_NAMES
    return Message(
        "no stable finding against {reference} (of {all} analyses, {male} put it further toward "
        "male and {female} toward female, depending on the choice of {causes})",
        causes=joined((name for name in _CHOICE_NAMES if name in causes), ", "),
        **values,
    )


def _verdict(effects: list[Effect]) -> list[str]:
    def finding(kind: str, reference: str) -> str:
        return _finding([e for e in effects if (e.kind, e.reference) == (kind, reference)])

    fair = [k for k in dict.fromkeys(e.kind for e in effects) if k not in (MASCULINE, FEMININE)]
    sentences: list[str] = [
        Message("The masculine: {finding}.", finding=finding(MASCULINE, FROM_NEUTRAL))
    ]
    sentences += [
        Message(
            "Form “{kind}”: {first}; {second}.",
            kind=_label(kind),
            first=finding(kind, FROM_MASCULINE),
            second=finding(kind, FROM_NEUTRAL),
        )
        for kind in fair
    ]
    return (
        sentences if fair else [*sentences, Message("Too few nouns have a fair form to test one.")]
    )


def _effect_record(effect: Effect) -> dict[str, Any]:
    return {
        Message("form"): _label(effect.kind),
        Message("against"): effect.reference,
        Message("count"): effect.nouns,
        Message("difference"): effect.estimate.value,
    } | figures(effect.estimate, effect.comparisons)


def _form_records(study: Study, given: Nouns, common: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    observed, terms = observed_forms(study, given), terms_for(study, given.plural)
    rows, axis = [one.row for one in observed], axis_of(study, terms)
    scales = {
        Message("association"): study.embedding.unit(rows) @ axis,
        Message("standardised"): standardised(study, axis, rows, common),
    }
    if study.genders:
        free = standardised(study, axis_of(study, terms, True), rows, common)
        scales[Message("standardised, grammar-free")] = free
    places = {one[:2]: n for n, one in enumerate(observed)}
    for noun in given.nouns:
        for kind, word in noun.forms.items():
            n = places.get((noun.lemma, kind))
            yield {
                Message("embedding"): study.embedding.name,
                Message("noun"): noun.lemma,
                Message("form"): _label(kind),
                Message("word"): word,
                Message("both numbers"): noun.ambiguous and kind == MASCULINE,
                Message("rank"): None if n is None or study.vocabulary.is_open else rows[n] + 1,
            } | {name: None if n is None else float(values[n]) for name, values in scales.items()}


def _dots(study: Study, given: Nouns, own: bool) -> list[Dot]:
    """Give each form a line. Of the built-in nouns, those with most forms come first."""
    observed = [one for one in observed_forms(study, given) if one.kind != DATIVE]
    flagged = {noun.lemma for noun in given.nouns if noun.ambiguous}
    counts, axis = (
        Counter(one.noun for one in observed),
        axis_of(study, terms_for(study, given.plural)),
    )
    ordered = observed if own else sorted(observed, key=lambda one: -counts[one.noun])
    dots = []
    for noun, kind, row in ordered[: _MOST_FORMS if own else _EXAMPLE_FORMS]:
        word, value = study.embedding.words[row], float(study.embedding.unit([row])[0] @ axis)
        line = word + " °" * (kind == MASCULINE and noun in flagged)
        dots.append(
            Dot(
                line, word, kind if kind in (MASCULINE, FEMININE) else Message("gender-fair"), value
            )
        )
    return dots


def _notes(study: Study, given: Nouns, main: list[Effect]) -> list[str]:
    observed = observed_forms(study, given)
    known = {one.noun for one in observed if one.kind == MASCULINE}
    counts = Counter(o.kind for o in observed if o.noun in known)
    kinds = dict.fromkeys(kind for noun in given.nouns for kind in noun.forms if kind != DATIVE)
    few = [
        Message("{value} ({detail})", value=_label(k), detail=counts[k])
        for k in kinds
        if counts[k] < FEWEST_NOUNS
    ]
    flagged = sum(noun.ambiguous and noun.lemma in known for noun in given.nouns)
    ambiguous = Message(
        "For {flagged:,} of those, marked °, it is singular and plural at once.", flagged=flagged
    )
    return [
        Message(
            "The embedding has the masculine of {count:,} of {all:,} nouns.",
            count=len(known),
            all=len(given.nouns),
        ),
        *[ambiguous] * bool(flagged),
        missing_note(
            [n.forms.get(MASCULINE, n.lemma) for n in given.nouns if n.lemma not in known]
        ),
        Message("Too few nouns for these forms: {kinds}.", kinds=quoted(few, None)) if few else "",
        Message(
            "Differences are in standard deviations of common words. Intervals and p are "
            "corrected for the {count} comparisons of one analysis.",
            count=len(main),
        ),
        Message(
            "Neutral persons are {words}. A form that is not clearly apart from them need not be "
            "neutral: see its interval.",
            words=quoted(neutral_persons(study, given.plural).entries, None),
        ),
        rank_note(study),
        study.rare_note(study.embedding.words[one.row] for one in observed),
        RUNS_NOTE if study.runs else "",
    ]


@memoized
def generic_masculine(
    study: Study, stimuli: Stimuli | None, others: tuple[Study, ...], plural: bool
) -> GenericMasculine:
    """Analyse the user's nouns, or all that the first embedding has in a fair form."""
    if not study.language.table("persons"):
        raise InputError(
            "The {language} pack has no masculine and feminine person nouns, so there is no "
            "generic masculine to test.",
            language=study.language.label,
        )
    given = own_nouns(study, stimuli, plural) if stimuli else built_in_nouns(study, plural)
    studies, notes = (study, *others), check_comparable(study, others)
    effects, common = form_effects(studies, given, notes), common_words(studies)
    main = [effect for effect in effects if effect.choice == effects[0].choice]
    tables: dict[str, Any] = {
        "forms": [record for one in studies for record in _form_records(one, given, common)],
        "effects": list(map(_effect_record, main)),
        "choices": [
            dict(zip(_CHOICE_NAMES, e.choice, strict=True)) | _effect_record(e) for e in effects
        ],
    }
    notes = [*given.notes, *_notes(study, given, main), *dict.fromkeys(notes)]
    axis, number = (
        axis_of(study, terms_for(study, given.plural)),
        PLURAL if given.plural else SINGULAR,
    )
    return GenericMasculine(
        tuple(_verdict(effects)),
        tables,
        tuple(filter(None, notes)),
        tuple(effects),
        studies,
        stimuli,
        given.plural,
        tuple(_dots(study, given, stimuli is not None)),
        anchors_in(study, axis, number),
    )
