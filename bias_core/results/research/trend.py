"""How words, or a WEAT, move across the parts of a corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.geometry.estimate import widened
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics.weat import as_measurement, run_weat
from bias_core.results.notes import RUNS_NOTE, missing_note
from bias_core.results.research.analysis import Analysis, Span, axis_of, common_words, standardised
from bias_core.study import Study

MOST_WORDS = 6
_TEST = "WEAT"


@dataclass(frozen=True, repr=False)
class Trend(Analysis):
    """One table, “parts”, with a row for each part and word, or each part's test."""

    asked: tuple[str, ...] | WeatLists
    spans: tuple[Span, ...]


@memoized
def part_studies(study: Study) -> dict[str, Study]:
    """Return a study of each part of its corpus."""
    if not (parts := study.embedding.parts()):
        raise InputError(
            "{name} has no parts: train a corpus that is split by a column.",
            name=study.embedding.name,
        )
    return {label: replace(study, embedding=part) for label, part in parts.items()}


def _word_spans(
    label: str, part: Study, words: tuple[str, ...], common: tuple[str, ...], notes: list[str]
) -> Iterator[Span]:
    found = part.vocabulary.select(words)
    notes += [missing_note(found.missing, label)]
    own, *runs = (
        standardised(s, axis_of(s, s.attribute.terms), found.rows, common)
        for s in (part, *part.runs)
    )
    for n, (word, value) in enumerate(zip(found.words, own.tolist(), strict=True)):
        yield Span(
            label, word, word, value, *widened((value, value), value, [run[n] for run in runs])
        )


def _test_span(label: str, part: Study, lists: WeatLists, notes: list[str]) -> Iterator[Span]:
    found = as_measurement(run_weat(part, part.embedding, lists), "")
    notes += [missing_note(found.missing, label)]
    if found.value is not None and found.interval:
        yield Span(label, _TEST, _TEST, found.value, *found.interval)


@memoized
def trend(study: Study, asked: tuple[str, ...] | WeatLists) -> Trend:
    """Follow some words, or a test, across the parts."""
    parts, spans, notes = part_studies(study), list[Span](), list[str]()
    is_test = isinstance(asked, WeatLists)
    words = asked.x + asked.y + asked.a + asked.b if isinstance(asked, WeatLists) else asked
    if not is_test and len(words) > MOST_WORDS:
        raise InputError("Follow up to {count} words at a time.", count=MOST_WORDS)
    common = common_words(list(parts.values()))
    for label, part in parts.items():
        try:
            if isinstance(asked, WeatLists):
                spans += _test_span(label, part, asked, notes)
            else:
                spans += _word_spans(label, part, asked, common, notes)
        except InputError as error:
            notes.append(Message("{places}: {reason}", places=label, reason=error.message))
        terms = part.vocabulary.select_pairs(() if is_test else part.attribute.terms)
        lacking = missing_note(terms.missing, Message("the gender axes"))
        if doubts := joined([lacking, part.rare_note([*words, *terms.words])]):
            notes.append(Message("{places}: {reason}", places=label, reason=doubts))
    if not spans:
        raise InputError("No part gives a figure. {reason}", reason=next(filter(None, notes), ""))
    records: list[dict[str, Any]] = [
        {
            Message("part"): span.line,
            Message("item"): span.slot,
            Message("effect size") if is_test else Message("standardised"): span.value,
            Message("low"): span.low,
            Message("high"): span.high,
        }
        for span in spans
    ]
    notes += [RUNS_NOTE, Message("Each part is read against its own male and female terms.")]
    return Trend((), {"parts": records}, tuple(filter(None, notes)), asked, tuple(spans))
