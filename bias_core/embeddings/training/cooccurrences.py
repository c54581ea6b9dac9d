"""From a text file to shuffled co-occurrence records on disk, in bounded memory."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.waiting import Progress
from bias_core.embeddings.formats.archive import open_content
from bias_core.embeddings.spelling import WORD, composed, lowered

RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("count", "<f4")])
_TALLY = np.dtype([("key", "<i8"), ("count", "<f4")])
_LETTERS = re.compile(r"[^\W\d_]+(?:[-*:][^\W\d_]+)*")
_CHUNK_CHARACTERS = 2_000_000
_MOST_COUNTED_WORDS = 2_000_000
_PAIRS_PER_BUCKET = 8_000_000


def _words(text: str) -> list[str]:
    return _LETTERS.findall(lowered("\n".join(WORD.findall(composed(text)))))


def _tokens(path: Path, progress: Progress) -> Iterator[list[str]]:
    with open_content(path, None, progress) as file:
        text, rest = io.TextIOWrapper(file, "utf-8-sig", "replace"), ""
        while chunk := text.read(_CHUNK_CHARACTERS):
            if "\0" in chunk or chunk.count("\ufffd") > len(chunk) / 500:
                raise InputError("it is not UTF-8 text: save it as such")
            chunk = rest + chunk
            cut = max(chunk.rfind(" "), chunk.rfind("\n"), len(chunk) - 1000, 0)
            rest = chunk[cut:]
            yield _words(chunk[:cut])
        yield _words(rest)


def add_counts(counts: Counter[str], tokens: list[str]) -> None:
    """Count words, and forget the rarer half whenever there are too many."""
    counts.update(tokens)
    if len(counts) > _MOST_COUNTED_WORDS:
        for word, _ in counts.most_common()[_MOST_COUNTED_WORDS // 2 :]:
            del counts[word]


def count_words(path: Path, min_count: int, most: int, progress: Progress) -> tuple[list[str], int]:
    """Return the most frequent lower-cased words, and the length of the text in words."""
    counts: Counter[str] = Counter()
    total = 0
    for tokens in _tokens(path, progress):
        total += len(tokens)
        add_counts(counts, tokens)
    return [word for word, count in counts.most_common(most) if count >= min_count], total


def _summed(keys: np.ndarray, counts: np.ndarray) -> np.ndarray:
    distinct, positions = np.unique(keys, return_inverse=True)
    tallies = np.empty(len(distinct), _TALLY)
    tallies["key"], tallies["count"] = distinct, np.bincount(positions, counts)
    return tallies


def _window_tallies(ids: np.ndarray, carried: int, window: int, size: int) -> np.ndarray:
    """Count the unordered pairs whose second word comes after the `carried` first ones."""
    keys, counts = [], []
    for distance in range(1, window + 1):
        second = ids[max(distance, carried) :]
        first = ids[max(distance, carried) - distance :][: len(second)]
        keys.append(np.minimum(first, second) * size + np.maximum(first, second))
        counts.append(np.full(len(second), 1 / distance, np.float32))
    return _summed(np.concatenate(keys), np.concatenate(counts))


def cooccurrences(
    path: Path, words: list[str], total: int, window: int, folder: Path, progress: Progress
) -> np.ndarray:
    """Return memory-mapped RECORDs, in both directions, weighted by one over the distance."""
    index, size = {word: row for row, word in enumerate(words)}, len(words)
    buckets = [folder / f"bucket-{n}" for n in range(total * window // _PAIRS_PER_BUCKET + 1)]
    carry = np.empty(0, np.int64)
    for tokens in _tokens(path, progress):
        ids = np.r_[carry, np.array([index[t] for t in tokens if t in index], np.int64)]
        tallies, carry = _window_tallies(ids, len(carry), window, size), ids[-window:]
        # A hash spreads the pairs, so that each bucket is a random part of them all.
        homes = ((tallies["key"] * 2654435761) >> 16) % len(buckets)
        order = np.argsort(homes, kind="stable")
        parts = np.split(tallies[order], homes[order].searchsorted(np.arange(1, len(buckets))))
        for bucket, part in zip(buckets, parts, strict=True):
            with bucket.open("ab") as file:
                file.write(part.tobytes())
    random = np.random.default_rng(0)
    with (folder / "records").open("wb") as file:
        for bucket in buckets:
            spilled = np.fromfile(bucket, _TALLY)
            bucket.unlink()
            tallies = _summed(spilled["key"], spilled["count"])
            first, second = np.divmod(tallies["key"], size)
            other = first != second
            records = np.empty(len(tallies) + other.sum(), RECORD)
            records["word"] = np.r_[first, second[other]]
            records["context"] = np.r_[second, first[other]]
            records["count"] = np.r_[
                tallies["count"] * np.where(other, 1, 2), tallies["count"][other]
            ]
            file.write(records[random.permutation(len(records))].tobytes())
    return np.asarray(np.memmap(folder / "records", RECORD, "r"))
