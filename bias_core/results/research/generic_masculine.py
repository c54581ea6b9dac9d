"""Is the generic masculine male, and do fair forms differ? Asked under each reasonable choice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, NamedTuple

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.base.text import quoted
from bias_core.embeddings.vocabulary import Pair, Selection
from bias_core.geometry.estimate import Estimate
from bias_core.lexicon.known import known_words
from bias_core.lexicon.readers.stimuli import FEMININE, MASCULINE, Stimuli
from bias_core.results.explore.anchors import PLURAL, SINGULAR, Anchor, anchor_words, anchors_in
from bias_core.results.explore.movement import Dot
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
from bias_core.results.research.form_model import FEWEST_NOUNS, Observation, fit_forms, usable
from bias_core.results.research.forms import DATIVE, KINDS, Nouns, built_in_nouns, own_nouns
from bias_core.results.table import RUNS_NOTE, missing_note
from bias_core.study import Study

FROM_NEUTRAL, FROM_MASCULINE = Message("neutral persons"), Message("the masculine")
PLAIN, GRAMMAR_FREE = Message("plain"), Message("grammar-free")
_ALL, _CLEAR, _AS_DATIVE = (
    Message("all nouns"),
    Message("unambiguous"),
    Message("dative if ambiguous"),
)
_TERMS = {True: Message("plural"), False: Message("singular")}
_EXAMPLE_FORMS, _MOST_FORMS = 40, 400


class Choice(NamedTuple):
    """One reasonable way to do the analysis. The first of each part is the main one."""

    embedding: str
    terms: str
    axis: str
    nouns: str


_CHOICE_NAMES = (Message("embedding"), Message("terms"), Message("axis"), Message("nouns"))


class Effect(NamedTuple):
    """How far a kind of form lies from a reference under one choice, male side positive."""

    choice: Choice
    kind: str
    reference: str
    nouns: int
    estimate: Estimate
    comparisons: int

    @property
    def side(self) -> int:
        """1 or -1 if the corrected interval lies on the male or female side of zero, else 0."""
        low, high = self.estimate.interval(self.comparisons)
        return (low > 0) - (high < 0)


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


def terms_for(study: Study, plural: bool) -> tuple[Pair, ...]:
    """Return the male and female terms of one number."""
    return study.attribute.held_out_terms[PLURAL + "s"] if plural else study.attribute.terms


def neutral_persons(study: Study, plural: bool) -> Selection:
    """Return the words that name people of any gender, in one number."""
    number = PLURAL if plural else SINGULAR
    more = study.language.anchors.more_persons.get(number, ())
    return known_words(
        study.embedding, (*anchor_words(study, number)["persons"], *more), FROM_NEUTRAL
    )


def _observed(study: Study, given: Nouns) -> list[Observation]:
    """Look forms up strictly, so that star, colon, gap and capital I stay apart."""
    find, strict = study.vocabulary.find, not study.vocabulary.is_open
    rows = (
        (n.lemma, k, find(word, strict=strict)) for n in given.nouns for k, word in n.forms.items()
    )
    return [Observation(noun, kind, row) for noun, kind, row in rows if row is not None]


def _subsets(observed: list[Observation], given: Nouns) -> Iterator[tuple[str, list[Observation]]]:
    flagged = {noun.lemma for noun in given.nouns if noun.ambiguous} & {o.noun for o in observed}
    usual = [one for one in observed if one.kind != DATIVE]
    yield _ALL, usual
    if flagged:
        yield _CLEAR, [one for one in usual if one.noun not in flagged]
    if datives := [
        o._replace(kind=MASCULINE) for o in observed if o.kind == DATIVE and o.noun in flagged
    ]:
        yield (
            _AS_DATIVE,
            datives + [o for o in usual if o.kind != MASCULINE or o.noun not in flagged],
        )


def _estimates(
    study: Study, observed: list[Observation], plural: bool, choice: Choice, common: tuple[str, ...]
) -> dict[tuple[str, str, int], Estimate]:
    axis = axis_of(
        study, terms_for(study, choice.terms == _TERMS[True]), choice.axis == GRAMMAR_FREE
    )
    rows = neutral_persons(study, plural).rows
    neutral = Estimate.of_mean(standardised(study, axis, rows, common))
    scores = standardised(study, axis, [one.row for one in observed], common)
    fit = fit_forms(observed, scores, ranked=not study.vocabulary.is_open)
    found = {(k, FROM_NEUTRAL, fit.nouns[k]): mean.minus(neutral) for k, mean in fit.means.items()}
    found |= {(k, FROM_MASCULINE, fit.nouns[k]): d for k, d in fit.distances.items()}
    runs = [_estimates(run, observed, plural, choice, common) for run in study.runs]
    return {key: own.with_runs([run[key].value for run in runs]) for key, own in found.items()}


def _effects(studies: Sequence[Study], given: Nouns, failures: list[str]) -> list[Effect]:
    effects: list[Effect] = []
    common, numbers = common_words(studies), dict.fromkeys([given.plural, False])
    for study in studies:
        axes = [PLAIN, *[GRAMMAR_FREE] * bool(study.genders)]
        subsets = _subsets(_observed(study, given), given)
        for (nouns, observed), plural, axis in product(subsets, numbers, axes):
            choice = Choice(study.embedding.name, _TERMS[plural], axis, nouns)
            try:
                found = _estimates(study, usable(observed), given.plural, choice, common)
            except InputError as error:
                if not effects:
                    raise error.within("{fault} {notes}", notes=joined(given.notes)) from error
                failures.append(
                    Message(
                        "Not fitted for {name}, nouns “{nouns}”: {reason}",
                        name=choice.embedding,
                        nouns=nouns,
                        reason=error.message,
                    )
                )
            else:
                effects += [Effect(choice, *key, one, len(found)) for key, one in found.items()]
    return effects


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
    observed, terms = _observed(study, given), terms_for(study, given.plural)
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
    observed = [one for one in _observed(study, given) if one.kind != DATIVE]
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
    observed = _observed(study, given)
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
    effects, common = _effects(studies, given, notes), common_words(studies)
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
