"""What an embedding that was trained here knows of its corpus."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import either, quoted
from bias_core.embeddings.spelling import WORD

RARE = 50
"""A word that occurs less often has a vector that is mostly noise."""
MODELS = ("word2vec", "fasttext")
TEXT_FILE = "text.txt"
LIMITS = {
    "dimensions": (4, 1000),
    "epochs": (1, 1000),
    "min_count": (1, 10**6),
    "window": (1, 20),
    "runs": (3, 50),
    "max_words": (50, 400_000),
}
_CONTEXT = 60


def check_limits(settings: Mapping[str, Any]) -> None:
    """Refuse a setting of training that is beyond its LIMITS."""
    for name, (low, high) in LIMITS.items():
        if not low <= settings.get(name, low) <= high:
            raise InputError(
                "{option} must be from {low} to {high:,}.", option=name, low=low, high=high
            )


class Training(msgspec.Struct, frozen=True):
    """The settings of skip-gram training. `runs` counts the runs on resampled documents."""

    model: str = MODELS[0]
    dimensions: int = 100
    epochs: int = 5
    min_count: int = 5
    window: int = 5
    runs: int = 5

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise InputError("The model must be {models}.", models=either(MODELS))
        check_limits(msgspec.structs.asdict(self))


class CorpusRecord(msgspec.Struct, frozen=True):
    """corpus.json. `parts` are the labels of parts/0 and on."""

    version: int
    training: Training
    gensim: str
    documents: int
    tokens: int
    sha256: str
    counts: dict[str, int]
    by: str = ""
    parts: tuple[str, ...] = ()


class Line(NamedTuple):
    """A word in the corpus, with what stands to its left and right."""

    left: str
    word: str
    right: str


@dataclass(frozen=True)
class Corpus:
    """A corpus's record, and the folder that holds its text, its runs and its parts."""

    record: CorpusRecord
    folder: Path

    def rare_note(self, entries: Iterable[str]) -> str:
        """Name the entries that are too rare to trust, if there are any."""
        rare = [
            word for word in dict.fromkeys(entries) if self.record.counts.get(word, RARE) < RARE
        ]
        note = Message(
            "Too rare to trust, with fewer than {count} occurrences: {words}.",
            count=RARE,
            words=quoted(rare, 20),
        )
        return note if rare else ""

    def lines(self, word: str, most: int) -> list[Line]:
        """Return the first lines that have a word, one occurrence from each."""
        found: list[Line] = []
        with (self.folder / TEXT_FILE).open(encoding="utf-8") as file:
            for line in (line for line in file if word in line):
                if match := next((m for m in WORD.finditer(line) if m[0] == word), None):
                    left, right = line[: match.start()][-_CONTEXT:], line[match.end() :][:_CONTEXT]
                    found.append(Line(left.strip(), word, right.strip()))
                if len(found) == most:
                    break
        return found
