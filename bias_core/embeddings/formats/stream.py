"""What every vector reader yields, and the limits that it reads within."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, counted
from bias_core.base.text import quoted

T = TypeVar("T")
MAX_WORDS = 5_000_000
MAX_DIMENSIONS = 8192
MAX_LINE_BYTES = 1_000_000
MAX_WORD_BYTES = 10_000
MAX_UNPACKED_BYTES = 32_000_000_000
CHUNK_BYTES = 16_000_000

Blocks = Iterator[tuple[list[str], np.ndarray]]


FORMATS = ("word2vec", "glove", "csv", "tsv", "binary")


@dataclass(frozen=True)
class StatedLayout:
    """What the user says of a file, in place of what its content suggests.

    Attributes:
        format: One of FORMATS.
        word_column: The name of the column that holds the words, or its number from 1.
    """

    format: str | None = None
    word_column: str | None = None


@dataclass
class ReadState:
    """What a reader is told, and what it learns besides the rows.

    Attributes:
        folder: Where the converted copy is being built, for readers that keep extra files.
        promised: The number of rows that the file's header states.
        subwords: The n-gram settings of a fastText model.
        broken: The words whose bytes are not UTF-8.
    """

    folder: Path
    stated: StatedLayout = field(default_factory=StatedLayout)
    format: str = ""
    promised: int | None = None
    notices: list[str] = field(default_factory=list)
    subwords: dict[str, Any] | None = None
    broken: list[str] = field(default_factory=list)


def check_shape(words: int, dimensions: int) -> None:
    """Refuse a size, claimed or counted, that is beyond the limits."""
    if not 0 <= words <= MAX_WORDS:
        raise InputError(
            "it has or claims {words:,} words and the limit is {max_words:,}: keep the "
            "most frequent ones",
            words=words,
            max_words=MAX_WORDS,
        )
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        raise InputError(
            "it has or claims {dimensions:,} dimensions: vectors need from 2 to {max_dimensions:,}",
            dimensions=dimensions,
            max_dimensions=MAX_DIMENSIONS,
        )


def decode_words(words: list[bytes], state: ReadState) -> list[str]:
    """Decode as UTF-8. word2vec cuts long words mid-letter, which leaves a replacement mark."""
    texts = [word.decode("utf-8", "replace") for word in words]
    if "\ufffd" in "".join(texts):  # The mark is also a valid character, which some words hold.
        pairs = zip(texts, words, strict=True)
        state.broken += [text for text, word in pairs if text.encode() != word]
    return texts


def broken_word_notices(state: ReadState) -> list[str]:
    """Name the words that could not be decoded."""
    if not state.broken:
        return []
    count = counted(len(state.broken), "{count:,} word", "{count:,} words")
    return [
        Message(
            "{count} with bytes that are not UTF-8, shown as �: {words}.",
            count=count,
            words=quoted(state.broken),
        )
    ]


def unusable_row_notices(words: list[str]) -> list[str]:
    """Name the rows that were left out, if any."""
    count = counted(len(words), "{count:,} unusable row", "{count:,} unusable rows")
    return [
        Message(
            "{count} left out (zero, not a number or no word): {words}.",
            count=count,
            words=quoted(words),
        )
    ] * bool(words)


def worked_ahead(jobs: Iterable[Callable[[], T]], workers: int) -> Iterator[Future[T]]:
    """Run jobs in threads, only a few ahead of the reader, and yield them in order."""
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[T]] = deque()
        for job in jobs:
            pending.append(pool.submit(job))
            if len(pending) > workers:
                yield pending.popleft()
        yield from pending
