"""The findings as plain statements, each computed from the data."""

from collections.abc import Iterator, Mapping

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.base.text import quoted
from bias_core.debias import Debiaser
from bias_core.geometry.statistics import NOISE
from bias_core.lexicon.known import known_words
from bias_core.lexicon.language import Feature
from bias_core.lexicon.word_lists import GROUP_NAMES
from bias_core.metrics import METRICS, compute, measure
from bias_core.metrics.direct import stereotyped
from bias_core.metrics.metric import BETTER, VERDICT_NAMES, Measurement
from bias_core.metrics.pairs import occupation_test
from bias_core.results.comparison import cell, headline_metrics, table_metrics
from bias_core.results.explore.anchors import KINDS, association_anchors
from bias_core.results.notes import dropped_note, marked, missing_note
from bias_core.study import Study
from bias_core.study.axes import association_vector

CAVEAT = Message(
    "These measures treat gender as binary, and a low score does not prove a system fair."
)
_SUBJECTS = {
    "twin-gap": Message("The gap between equal men and women in a job search"),
    "wpeat": Message("The imbalance between the masculine and feminine forms of occupations"),
    "direct-bias-professions": Message("The leaning of professions"),
    "stereotype-gap": Message("The gap between stereotypically male and female words"),
    "form-gap": Message("The difference in how near the two forms are to the English word"),
    "english-leaning": Message(
        "The leaning of English occupations toward this language's male or female terms"
    ),
    "asd": Message("The difference in how well the two forms score as a translation"),
}
_WOMEN = {
    "women-first-ten": Message("Women among the first ten results, in a pool that is half women")
}
_COSTS = {
    "search-relevance": Message(
        "How well the search finds the job that was asked for, where 1 is perfect"
    ),
    "grammar": Message("Nouns whose grammatical gender can be read off"),
    "feminine-forms": Message("Feminine occupation words that still read as feminine"),
    "similarity": Message("Agreement with people on which words are alike, where 1 is perfect"),
}
_QUALITY = {"title-ranking": Message("How well a job title finds similar ones, where 1 is perfect")}
_REMAINS = {
    "twin-gap-unseen": Message(
        "The gap on other jobs, names and wording, which no list was written from"
    ),
    "twin-gap-proxy": Message(
        "The gap where only a hint differs, such as parental leave or a hobby, which no method "
        "here removes"
    ),
    "classification-unseen": Message(
        "The most biased words whose old side a trained program can tell, where guessing gets 50%"
    ),
    "neighbour-overlap": Message("A word's ten nearest neighbours that stay"),
}


def _range_beside_anchors(study: Study, values: np.ndarray, what: str) -> str:
    means = {anchor.label: anchor.mean for anchor in association_anchors(study)}
    if not means.keys() >= {KINDS["male"], KINDS["female"]}:
        return ""
    if (apart := abs(means[KINDS["male"]] - means[KINDS["female"]])) < NOISE:
        raise InputError("Male and female terms lie alike here, so no word leans toward either.")
    ordered, tenth = np.sort(values), max(1, len(values) // 10)
    return Message(
        "Of {count} {what}, the most male tenth and the most female tenth lie {share:.0%} as far "
        "apart as male and female terms do.",
        count=len(values),
        what=what,
        share=(ordered[-tenth:].mean() - ordered[:tenth].mean()) / apart,
    )


def _occupations(study: Study) -> tuple[list[str], np.ndarray, tuple[str, ...], str]:
    """Return the occupations, their leanings, the words that are missing, and what they are."""
    original = study.embedding
    if study.has(Feature.PERSON_PAIRS):
        result = occupation_test(study, original)
        names = [f"{male}/{female}" for male, female in result.pairs.pairs]
        what = Message("occupations, with both forms taken together")
        return names, result.midpoints, result.pairs.missing, what
    found = known_words(original, study.lexicon.professions, what := Message("professions"))
    values = original.unit(found.rows) @ association_vector(original, study.attribute.terms)
    return list(found.entries), values, found.missing, what


def extremes(study: Study) -> str:
    """Name the occupations that lean furthest each way."""
    names, values, _, _ = _occupations(study)
    ordered, count = [names[i] for i in np.argsort(values)], min(2, len(names) // 2)
    poles = {"male": quoted(ordered[::-1][:count]), "female": quoted(ordered[:count])}
    return Message(
        "Of the occupations, it links {male} most to men, and {female} most to women.", **poles
    )


def _associations(study: Study) -> Iterator[str]:
    original, (_, values, missing, what) = study.embedding, _occupations(study)
    yield _range_beside_anchors(study, values, what)
    yield extremes(study)
    gap = compute(study, original, "stereotype-gap")
    low, high = gap.interval or (0, 0)
    sides = {side: quoted(stereotyped(study, side).entries[:2]) for side in GROUP_NAMES}
    if low > 0:
        yield Message(
            "Words like {male} lie further toward male than words like {female}, as the "
            "stereotype has it.",
            **sides,
        )
    elif high < 0:
        yield Message(
            "Against the stereotype, words like {male} lie further toward female than words like "
            "{female}.",
            **sides,
        )
    else:
        yield Message(
            "These words are too few or too mixed to show whether {male} lean otherwise than "
            "{female}.",
            **sides,
        )
    yield missing_note(missing + gap.missing)


def findings(study: Study) -> list[str]:
    """State what the embedding associates, and at the end why no more can be said."""
    told: list[str] = []
    try:
        told.extend(filter(None, _associations(study)))
    except InputError as error:
        told.append(error.message)
    return told


def _change(before: float, after: float, verdict: str) -> Message:
    if before == after:
        return Message("stays as it is")
    if not verdict:
        return Message("shows no clear change")
    if not before:
        return Message("grows from zero")
    change = abs(after) / abs(before) - 1
    size = Message("{share:.0%}", share=max(abs(change), 0.01))
    size = Message("over 99%") if -1 <= change < -0.995 else size
    if before * after < 0 and change > -0.9:
        size = Message("{size}, and now points the other way", size=size)
    if verdict == BETTER:
        return Message("shrinks by {size}", size=size)
    return Message("grows by {size}", size=size)


def _both(debiaser: Debiaser, strength: float, name: str) -> list[Measurement]:
    study = debiaser.study
    if METRICS[name].live:
        return [measure(study, embedding, name) for embedding in debiaser.sides(strength).values()]
    return [cell(study, debiaser, s, METRICS[name]) for s in (0, strength)]


def _course(debiaser: Debiaser, strength: float, name: str, subject: str) -> Message:
    """State a figure after and before, with its verdict."""
    metric, (before, after) = METRICS[name], _both(debiaser, strength, name)
    if before.value is None or after.value is None:
        reason = after.reason or before.reason
        return Message("{subject}: not measured. {reason}", subject=subject, reason=reason)
    if not strength:
        return Message("{subject}: {value}.", subject=subject, value=metric.show(before.value))
    return Message(
        "{subject}: {new}, from {old} ({verdict}).",
        subject=subject,
        new=marked(metric.show(after.value), after.fitted),
        old=metric.show(before.value),
        verdict=VERDICT_NAMES[metric.verdict(after)],
    )


def _courses(debiaser: Debiaser, strength: float, subjects: Mapping[str, str]) -> list[str]:
    return [
        joined(
            [_course(debiaser, strength, name, subject), dropped_note(_both(debiaser, 0, name)[0])]
        )
        for name, subject in subjects.items()
        if METRICS[name].suits(debiaser.study)
    ]


def changes(debiaser: Debiaser, strength: float) -> list[str]:
    """State how a method changes the headline measures of bias."""
    told: list[str] = []
    for metric in headline_metrics(debiaser):
        if subject := _SUBJECTS.get(metric.id):
            before, after = _both(debiaser, strength, metric.id)
            if before.value is None or after.value is None:
                told.append(_course(debiaser, strength, metric.id, subject))
                continue
            change = _change(before.value, after.value, metric.verdict(after))
            if after.fitted:
                change = Message("{change} (on words that the method was fitted on)", change=change)
            told.append(Message("{subject} {change}.", subject=subject, change=change))
    return told + _courses(debiaser, strength, _WOMEN)


def costs(debiaser: Debiaser, strength: float) -> list[str]:
    """State what a method costs."""
    cheap = {metric.id for metric in table_metrics(debiaser.study, "summary")}
    return _courses(debiaser, strength, {n: text for n, text in _COSTS.items() if n in cheap})


def remains(debiaser: Debiaser, strength: float) -> list[str]:
    """State what bias is left, and how much has moved. These take seconds."""
    return _courses(
        debiaser, strength, {**_REMAINS, **(_QUALITY if debiaser.study.embedding.encode else {})}
    )


def remains_missing(debiaser: Debiaser) -> str:
    """Name the words that the figures of `remains` do without."""
    cells = (cell(debiaser.study, None, 0, METRICS[name]) for name in _REMAINS)
    return missing_note([word for found in cells for word in found.missing])


def advice(debiaser: Debiaser) -> str:
    """State what a recommended method is for, and whether it serves that on this embedding."""
    method, goal = debiaser.method, METRICS[debiaser.method.goal]
    after = _both(debiaser, 1, goal.id)[1]
    if after.value is None:
        outcome = Message("but that cannot be checked on this embedding")
    elif goal.verdict(after) == BETTER:
        outcome = Message("and it helps on this embedding")
    else:
        outcome = Message(
            "but it does not clearly help on this embedding, so do not rely on it here"
        )
    return Message(
        "{method} is the method {purpose}, {outcome}. {figure}",
        method=method.name,
        purpose=method.purpose,
        outcome=outcome,
        figure=_course(debiaser, 1, goal.id, Message("{goal} at full strength", goal=goal.name)),
    )
