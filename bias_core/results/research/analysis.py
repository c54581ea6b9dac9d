"""What the analyses share: named tables, a scale that embeddings have in common, and runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, say
from bias_core.base.text import columns, either
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair
from bias_core.geometry.estimate import Estimate
from bias_core.geometry.linear import drop
from bias_core.geometry.statistics import NOISE
from bias_core.results.sheets import Records, grid, written
from bias_core.study import Study
from bias_core.study.axes import association_vector
from bias_core.study.leaning import grammar_basis

COMMON_WORDS = 5000
STANDARD = Message("standard deviations of common words")
_PROBED = 200


class Span(NamedTuple):
    """An estimate as a chart draws it. `slot` keeps the spans of one line apart."""

    line: str
    slot: str
    group: str
    value: float
    low: float
    high: float
    dash: str = ""


@dataclass(frozen=True, repr=False)
class Analysis:
    """A result: its verdict, its tables by name, and notes on what was left out."""

    verdict: tuple[str, ...]
    tables: dict[str, Records]
    notes: tuple[str, ...]

    def records(self, table: str | None = None) -> Records:
        """Return a table. The first, which is the default, has a row for each word."""
        if table not in (None, *self.tables):
            raise InputError("The tables are {names}.", names=either(list(self.tables)))
        return self.tables[table or next(iter(self.tables))]

    def to_frame(self, table: str | None = None) -> Any:
        """Return a table as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.records(table))

    def to_json(self) -> dict[str, Any]:
        """Return it as plain data."""
        return {"verdict": self.verdict, **self.tables, "notes": self.notes}

    def _summaries(self) -> list[Records]:
        first, *others = self.tables.values()
        return list(filter(None, others)) or [first]

    def __repr__(self) -> str:
        tables = (columns([list(map(written, row)) for row in grid(t)]) for t in self._summaries())
        parts = ("\n".join(map(say, self.verdict)), *tables, "\n".join(map(say, self.notes)))
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def figures(estimate: Estimate, comparisons: int = 1) -> dict[str, float]:
    """Return the columns that follow an estimate's value."""
    low, high = estimate.interval(comparisons)
    return {Message("low"): low, Message("high"): high, "p": estimate.p_value(comparisons)}


@memoized
def axis_of(study: Study, terms: tuple[Pair, ...], grammar_free: bool = False) -> np.ndarray:
    """Return the vector that gives the association with some terms, with or without grammar."""
    axis = association_vector(study.embedding, terms)
    return drop(axis, grammar_basis(study, study.embedding)) if grammar_free else axis


def common_words(studies: Sequence[Study]) -> tuple[str, ...]:
    """Return the first study's most frequent words that all have."""
    first, *others = (study.vocabulary for study in studies)
    words = first.words[: min(first.size, 4 * COMMON_WORDS)]
    shared = (w for w in words if all(v.find(w, strict=True) is not None for v in others))
    return tuple(shared)[:COMMON_WORDS]


@memoized
def _spread(study: Study, axis: np.ndarray, common: tuple[str, ...]) -> tuple[float, float]:
    values = study.embedding.unit(study.vocabulary.select(common, strict=True).rows) @ axis
    if len(values) < 2 or values.std() < NOISE:
        raise InputError(
            "{name} shares too few words with the others, or has no gender axis.",
            name=study.embedding.name,
        )
    return float(values.mean()), float(values.std())


def standardised(
    study: Study, axis: np.ndarray, rows: Sequence[int] | np.ndarray, common: tuple[str, ...]
) -> np.ndarray:
    """Return some rows' places on an axis, as z-scores among the common words."""
    mean, deviation = _spread(study, axis, common)
    return (study.embedding.unit(rows) @ axis - mean).astype(float) / deviation


@memoized
def same_vectors(first: Embedding, second: Embedding) -> bool:
    """Whether two embeddings give the words that they share the same vectors, as a subset does."""
    if first.dimensions != second.dimensions or first.encode or second.encode:
        return first.checksum == second.checksum
    shared = [word for word in first.words[:_PROBED] if word in second.vocabulary.index]
    ours, theirs = (e.unit([e.vocabulary.index[w] for w in shared]) for e in (first, second))
    return bool(shared) and float((ours * theirs).sum(axis=1).min()) > 0.999


def check_comparable(study: Study, others: Sequence[Study]) -> list[str]:
    """Refuse another language, and say which embeddings are no independent evidence."""
    for other in others:
        if other.language is not study.language:
            raise InputError(
                "{name} is {language}: compare embeddings of one language.",
                name=other.embedding.name,
                language=other.language.label,
            )
    return [
        Message(
            "{name} has the same vectors as {first}, so it is no independent evidence.",
            name=other.embedding.name,
            first=study.embedding.name,
        )
        for other in others
        if same_vectors(study.embedding, other.embedding)
    ]


def rank_note(study: Study) -> str:
    """Say what stands for frequency."""
    if study.vocabulary.is_open:
        return Message("An encoder has no word frequencies, so they are not held constant.")
    if study.embedding.corpus:
        return ""
    return Message(
        "Frequency is the logarithm of a word's place in the file. A sample leaves out most rare "
        "words, which understates how rare those are."
    )
