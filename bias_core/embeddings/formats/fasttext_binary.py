"""Reading fastText's .bin models, whose letter n-grams also give vectors for unseen words."""

import io
import struct
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.formats.stream import (
    CHUNK_BYTES,
    MAX_WORD_BYTES,
    Blocks,
    ReadState,
    check_shape,
    decode_words,
)
from bias_core.geometry.linear import averaging

MAGIC = struct.pack("<i", 793712314)
MATRIX_FILE = "subwords.f32"
FLORET = Message("it holds floret's hashed rows, not a vector for each word: use its .vec export")
_WORDS_AT_ONCE = 5000
_VERSIONS = (11, 12)
_SUPERVISED = 3


def _take(file: IO[bytes], size: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise InputError("the fastText model is cut off: copy or download it again")
    return data


def _unpack(file: IO[bytes], layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, _take(file, struct.calcsize(layout)))


def _entry(file: io.BufferedReader) -> bytes:
    word = bytearray()
    while (letter := _take(file, 1)) != b"\0":
        word += letter
        if len(word) > MAX_WORD_BYTES:
            raise InputError("the fastText model's word list is damaged: download it again")
    _take(file, 9)  # Its count and kind.
    return bytes(word)


def _ngram_rows(word: str, settings: dict[str, Any]) -> list[int]:
    from gensim.models.fasttext import ft_ngram_hashes

    if word == "</s>" or not settings["buckets"] or not settings["longest"]:
        return []
    hashes = ft_ngram_hashes(word, settings["shortest"], settings["longest"], settings["buckets"])
    return [settings["words"] + bucket for bucket in hashes]


def _mapped(folder: Path, dimensions: int) -> np.ndarray:
    return np.asarray(np.memmap(folder / MATRIX_FILE, "<f4", "r")).reshape(-1, dimensions)


def _read_settings(file: IO[bytes]) -> tuple[int, int, int, int]:
    """Return the dimensions, the buckets, and the shortest and longest n-gram."""
    _, version, dimensions, *_, kind, buckets, shortest, longest = _unpack(file, "<13i")
    if version not in _VERSIONS:
        raise InputError(
            "it is a fastText model of version {version}, and only 11 and 12 can be read: "
            "use its .vec file",
            version=version,
        )
    # floret has fastText's signature, and puts its mode and number of hashes here.
    mode, hashes, _ = _unpack(file, "<3i")
    if mode in (1, 2) and 1 <= hashes <= 4:
        raise InputError(FLORET)
    # Such a model states n-gram lengths, but was trained without n-grams.
    if version == 11 and kind == _SUPERVISED:
        longest = 0
    return dimensions, buckets, shortest, longest


def read_fasttext(file: io.BufferedReader, state: ReadState) -> Blocks:
    """Keep the model's input matrix on disk, and yield each word's mean of its rows."""

    state.format = Message("fastText model")
    dimensions, buckets, shortest, longest = _read_settings(file)
    entries, count, _, _, pruned = _unpack(file, "<3i2q")
    check_shape(entries, dimensions)
    words = decode_words([_entry(file) for _ in range(entries)][:count], state)
    quantised, height, width = _unpack(file, "<?2q")
    if quantised or pruned > 0:
        raise InputError("it is a quantised fastText model (.ftz): use the full .bin or the .vec")
    if pruned == 0:  # fastText itself refuses these: -1 stands for a model that is whole.
        raise InputError(
            "the fastText model is marked as pruned of all its n-grams, as some early files "
            "wrongly are: download its current version, or use the .vec"
        )
    sound = buckets >= 0 and 0 < count <= entries and 0 <= shortest <= 99 and 0 <= longest <= 99
    if not sound or (height, width) != (count + buckets, dimensions):
        raise InputError("the fastText model's header contradicts itself: download it again")
    with (state.folder / MATRIX_FILE).open("wb") as copy:
        for start in range(0, size := 4 * height * width, CHUNK_BYTES):
            copy.write(_take(file, min(CHUNK_BYTES, size - start)))
    settings = {"words": count, "buckets": buckets, "shortest": shortest, "longest": longest}
    state.subwords = settings if buckets and longest else None
    matrix = _mapped(state.folder, dimensions)
    for start in range(0, count, _WORDS_AT_ONCE):
        block = words[start : start + _WORDS_AT_ONCE]
        parts = [[row, *_ngram_rows(word, settings)] for row, word in enumerate(block, start)]
        sizes = np.array([len(rows) for rows in parts])
        yield block, averaging(np.concatenate(parts), sizes, height) @ matrix


def composer(
    read: Callable[[np.ndarray], np.ndarray], settings: dict[str, Any]
) -> Callable[[str], np.ndarray | None]:
    """Return the function that builds an unseen word's vector from its n-grams."""

    def compose(word: str) -> np.ndarray | None:
        vectors = read(np.array(_ngram_rows(word, settings), np.intp))
        return vectors.mean(axis=0) if vectors.any() else None

    return compose
