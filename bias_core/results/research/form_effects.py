"""How far each kind of form lies from a reference, under each reasonable choice of analysis."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.embeddings.vocabulary import Pair, Selection
from bias_core.geometry.estimate import Estimate
from bias_core.lexicon.known import known_words
from bias_core.lexicon.readers.stimuli import MASCULINE
from bias_core.results.explore.anchors import PLURAL, SINGULAR, anchor_words
from bias_core.results.research.analysis import (
    axis_of,
    common_words,
    standardised,
)
from bias_core.results.research.form_model import Observation, fit_forms, usable
from bias_core.results.research.forms import DATIVE, Nouns
from bias_core.study import Study

FROM_NEUTRAL, FROM_MASCULINE = Message("neutral persons"), Message("the masculine")
PLAIN, GRAMMAR_FREE = Message("plain"), Message("grammar-free")
_ALL, _CLEAR, _AS_DATIVE = (
    Message("all nouns"),
    Message("unambiguous"),
    Message("dative if ambiguous"),
)
_TERMS = {True: Message("plural"), False: Message("singular")}


class Choice(NamedTuple):
    """One reasonable way to do the analysis. The first of each part is the main one."""

    embedding: str
    terms: str
    axis: str
    nouns: str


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


def observed_forms(study: Study, given: Nouns) -> list[Observation]:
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


def form_effects(studies: Sequence[Study], given: Nouns, failures: list[str]) -> list[Effect]:
    """Return every effect under every choice, and add to `failures` what cannot be fitted."""
    effects: list[Effect] = []
    common, numbers = common_words(studies), dict.fromkeys([given.plural, False])
    for study in studies:
        axes = [PLAIN, *[GRAMMAR_FREE] * bool(study.genders)]
        subsets = _subsets(observed_forms(study, given), given)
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
