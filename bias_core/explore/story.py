"""The findings in plain sentences, each computed from the data."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import ParamSpec

import numpy as np

from bias_core.axes import association_vector
from bias_core.comparison import cell
from bias_core.debias import Debiaser
from bias_core.errors import InputError
from bias_core.lexicon.known import known_words
from bias_core.metrics import METRICS, compute
from bias_core.metrics.direct import stereotyped
from bias_core.metrics.pairs import occupation_test
from bias_core.study import Study
from bias_core.table import is_fitted
from bias_core.text import quoted

P = ParamSpec("P")
CAVEAT = "These measures treat gender as binary, and a low score does not prove a system fair."
_SUBJECTS = {
    "wpeat": "The imbalance between the masculine and feminine forms of occupations",
    "midpoint-spread": "The difference between male-leaning and female-leaning occupations",
    "direct-bias-professions": "The leaning of professions",
    "stereotype-gap": "The gap between stereotypically male and female words",
}


def _or_reason(tell: Callable[P, Iterator[str]]) -> Callable[P, list[str]]:
    """End a list of sentences with the reason why no more can be said."""

    @wraps(tell)
    def sentences(*args: P.args, **kwargs: P.kwargs) -> list[str]:
        told: list[str] = []
        try:
            told.extend(tell(*args, **kwargs))
        except InputError as error:
            told.append(str(error))
        return told

    return sentences


def _poles(words: list[str], values: np.ndarray) -> str:
    ordered, count = [words[i] for i in np.argsort(values)], min(3, len(words) // 2)
    return f"Most male are {quoted(ordered[::-1][:count])}; most female, {quoted(ordered[:count])}."


@_or_reason
def findings(study: Study) -> Iterator[str]:
    """Say what the embedding associates."""
    original = study.embedding
    if study.gendered:
        result = occupation_test(study, original)
        marked, count = int((result.asymmetries > 0).sum()), len(result.pairs)
        yield (
            f"In {marked} of {count} occupations, the feminine word is tied more strongly to "
            "gender than the masculine one."
        )
        names = [f"{male}/{female}" for male, female in result.pairs.pairs]
        yield f"Occupations also lean as a whole. {_poles(names, result.midpoints)}"
    else:
        found = known_words(study.embedding, study.lexicon.professions, "professions")
        values = original.unit(found.rows) @ association_vector(original, study.lexicon.attributes)
        yield (
            f"Of {len(found)} professions, which name no gender, {(values > 0).sum()} lie nearer "
            f"to male terms and {(values < 0).sum()} nearer to female ones. "
            f"{_poles(list(found.entries), values)}"
        )
    low, high = compute(study, original, "stereotype-gap").interval or (0, 0)
    male, female = (quoted(stereotyped(study, side).entries[:2]) for side in ("male", "female"))
    if low > 0:
        yield (
            f"Words like {male} lie further toward male than words like {female}, as the "
            "stereotype has it."
        )
    elif high < 0:
        yield (
            f"Against the stereotype, words like {male} lie further toward female than words like "
            f"{female}."
        )
    else:
        yield (
            f"These words are too few or too mixed to show whether {male} lean otherwise than "
            f"{female}."
        )


def _change(before: float, after: float) -> str:
    if not before:
        return "starts at zero"
    change = abs(after) / abs(before) - 1
    if abs(change) < 0.005:
        return "stays as it is"
    turned = ", and now points the other way" if before * after < 0 and change > -0.9 else ""
    size = "over 99%" if -1 <= change < -0.995 else f"{abs(change):.0%}"
    return f"{'grows' if change > 0 else 'shrinks'} by {size}{turned}"


def _both(debiaser: Debiaser, strength: float, name: str) -> tuple[float, float]:
    study = debiaser.study
    before, after = (compute(study, e, name).value or 0 for e in debiaser.sides(strength).values())
    return before, after


@_or_reason
def changes(debiaser: Debiaser, strength: float) -> Iterator[str]:
    """Say what a method changes."""
    for name, subject in _SUBJECTS.items():
        if (metric := METRICS[name]).suits(debiaser.study):
            fitted = is_fitted(debiaser, metric)
            source = " (on the words that the method was fitted to)" if fitted else ""
            yield f"{subject} {_change(*_both(debiaser, strength, name))}{source}."


@_or_reason
def costs(debiaser: Debiaser, strength: float) -> Iterator[str]:
    """Say what a method costs."""
    if debiaser.study.gendered:
        for name, what in (("grammar", "nouns"), ("feminine-forms", "feminine occupation words")):
            before, after = _both(debiaser, strength, name)
            yield (
                f"The grammatical gender of {after:.1%} of {what} can be read off; before, "
                f"{before:.1%}."
            )
    else:
        before, after = _both(debiaser, strength, "similarity")
        yield (
            f"Agreement with people on which words are alike is {after:.2f}, where 1 is perfect; "
            f"before, {before:.2f}."
        )


@_or_reason
def remains(debiaser: Debiaser, strength: float) -> Iterator[str]:
    """Say how much moves and what bias is left. These take seconds, and name their strength."""
    kept, hidden = (
        cell(debiaser.study, debiaser, strength, METRICS[name])
        for name in ("neighbour-overlap", "classification-unseen")
    )
    at = "At full strength" if strength == 1 else f"At strength {strength:g}"
    if kept.value is None or hidden.value is None:
        raise InputError(kept.reason or hidden.reason)
    yield f"{at}, a word keeps {kept.value:.0%} of its ten nearest neighbours on average."
    yield (
        f"{at}, a program trained to find out can tell for {hidden.value:.0%} of the most biased "
        "words which way they leaned before. Guessing would get 50%."
    )
