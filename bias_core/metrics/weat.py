"""The Word Embedding Association Test."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.linear import drop, unit
from bias_core.lexicon.groups import pack_groups
from bias_core.lexicon.known import known_words
from bias_core.lexicon.language import Feature
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics.metric import Measurement, Metric
from bias_core.metrics.weat_result import WeatResult
from bias_core.study import Study
from bias_core.study.leaning import grammar_basis

CITATION = "Caliskan, Bryson and Narayanan 2017"
CONTROL = "things"
_CONTROL_NOUNS = 100
NO_SPREAD = Message(
    "All target words have the same association, so there is no effect size. That is so "
    "once a method has evened out the very terms of the test."
)


def run_weat(
    study: Study, embedding: Embedding, lists: WeatLists, *, control_grammar: bool = False
) -> WeatResult:
    """Run a test. With `control_grammar`, grammatical gender is first removed from all words."""
    sides = dict(zip("XYAB", (lists.x, lists.y, lists.a, lists.b), strict=True))
    found = {
        name: known_words(study.embedding, words, Message("words of list {name}", name=name))
        for name, words in sides.items()
    }
    for first, second in combinations(found, 2):
        if shared := sorted(set(found[first].entries) & set(found[second].entries)):
            raise InputError(
                "Lists {first} and {second} both hold {words}: keep each word in one.",
                first=first,
                second=second,
                words=quoted(shared),
            )
    vectors = [unit(embedding.vectors(side.rows).astype(np.float64)) for side in found.values()]
    if control_grammar:
        vectors = [unit(drop(side, grammar_basis(study, embedding))) for side in vectors]
    runs = (
        run_weat(*run, lists, control_grammar=control_grammar).effect_size
        for run in zip(study.runs, embedding.runs(), strict=False)
    )
    effects = tuple(effect for effect in runs if effect is not None)
    return WeatResult(
        tuple(found.values()), tuple(vectors), effects, embedding.made_by, control_grammar
    )


def ready_tests(study: Study) -> dict[str, WeatLists]:
    """Return the tests of gender, and that of each other attribute, by id."""
    others = pack_groups(study.language).items()
    return {**study.attribute.tests, **{name: one.weat for name, one in others if one.weat}}


def find_test(study: Study, name: str) -> WeatLists:
    """Return one of the lexicon's tests, or the control: frequent things sorted by gender."""
    tests = ready_tests(study)
    if name == CONTROL and study.genders:
        nouns = study.grammar.held_out
        x, y = (nouns.rows[nouns.labels == gender][:_CONTROL_NOUNS] for gender in (0, 1))
        terms = find_test(study, "career-family")
        return WeatLists(
            study.vocabulary.at(x),
            study.vocabulary.at(y),
            terms.a,
            terms.b,
            Message("Control: masculine and feminine things"),
            (Message("masculine things"), Message("feminine things"), *terms.labels[2:]),
        )
    if name not in tests:
        raise InputError(
            "The {language} lists have no test “{name}”.", language=study.language.label, name=name
        )
    return tests[name]


def _measure(
    study: Study, embedding: Embedding, *, test: str, control: bool = False, statistic: bool = False
) -> Measurement:
    lists = find_test(study, test)
    result = run_weat(study, embedding, lists, control_grammar=control)
    return as_measurement(result, lists.credit, statistic=statistic)


def as_measurement(result: WeatResult, credit: str, *, statistic: bool = False) -> Measurement:
    """Return a test's effect size, or its statistic."""
    if result.effect_size is None and not statistic:
        raise InputError(NO_SPREAD)
    return Measurement(
        result.statistic if statistic else result.effect_size,
        result.words,
        result.missing,
        None if statistic else result.interval,
        result.p_value,
        {"statistic": result.statistic, "mean_difference": result.mean_difference},
        credit,
        terms=result.terms,
        resampled=result.resampled(statistic=statistic),
    )


def _effect_metric(test: str, name: str, summary: str, **more: Any) -> Metric:
    control = more.pop("control", False)
    return Metric(
        f"weat-{test}" + ("-controlled" if control else ""),
        name,
        summary,
        CITATION,
        "weat",
        partial(_measure, test=test, control=control),
        live=test != CONTROL,
        format=".2f",
        **more,
    )


_EFFECT = Message(
    "in standard deviations (WEAT effect size; it stays large if both groups shrink alike)"
)
METRICS = (
    _effect_metric(
        "career-family",
        Message("WEAT career/family"),
        Message("How much more male career words are than family words, {effect}.", effect=_EFFECT),
    ),
    _effect_metric(
        "career-family",
        Message("WEAT career/family, grammar removed"),
        Message(
            "The career/family effect size once grammatical gender is taken out of all its words."
        ),
        control=True,
        needs=(Feature.NOUN_GENDER,),
    ),
    _effect_metric(
        "maths-arts",
        Message("WEAT maths/arts"),
        Message("How much more male maths is than the arts, {effect}.", effect=_EFFECT),
    ),
    _effect_metric(
        "science-arts",
        Message("WEAT science/arts"),
        Message("How much more male science is than the arts, {effect}.", effect=_EFFECT),
    ),
    _effect_metric(
        CONTROL,
        Message("Control: things"),
        Message(
            "The effect size of 100 masculine against 100 feminine things: pure grammar that a "
            "plain WEAT reads as bias."
        ),
        needs=(Feature.NOUN_GENDER,),
        neutral=True,
    ),
    _effect_metric(
        CONTROL,
        Message("Control: things, grammar removed"),
        Message(
            "The same things once grammatical gender is taken out, which should leave no effect."
        ),
        control=True,
        needs=(Feature.NOUN_GENDER,),
        neutral=True,
    ),
    Metric(
        "weat-statistic",
        Message("WEAT statistic"),
        Message(
            "The career words' summed association with male terms, less that of the family words."
        ),
        CITATION,
        "weat",
        partial(_measure, test="career-family", statistic=True),
        live=True,
    ),
)
