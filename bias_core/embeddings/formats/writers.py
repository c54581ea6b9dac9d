"""Writing vectors in word2vec's formats, as a stream of bytes."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.waiting import Progress
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.formats.stream import worked_ahead

_SEPARATORS = re.compile(r"[ \t\n\r]")
_WORKERS = 2


def respelled(words: Sequence[str]) -> dict[int, str]:
    """Return new spellings, by row, for the words that hold the format's own separators."""
    if not _SEPARATORS.search("".join(words)):
        return {}
    taken, spellings = set(words), {}
    for row, word in enumerate(words):
        if _SEPARATORS.search(word):
            spelling = _SEPARATORS.sub("_", word)
            while spelling in taken:
                spelling += "_"
            taken.add(spelling)
            spellings[row] = spelling
    return spellings


def _encode(words: list[str], matrix: np.ndarray, *, binary: bool) -> bytes:
    if not np.isfinite(matrix).all():
        raise InputError("The method gave values that are not numbers: try its default settings.")
    names = [word.encode("utf-8", "replace") for word in words]
    if binary:
        rows = np.ascontiguousarray(matrix, "<f4").view(f"V{4 * matrix.shape[1]}").ravel().tolist()
    else:
        import pyarrow as pa
        import pyarrow.compute as pc

        # Arrow writes the shortest digits that read back to the same float.
        digits = pa.array(matrix.ravel()).cast(pa.string())
        starts = pa.array(np.arange(0, matrix.size + 1, matrix.shape[1], dtype=np.int32))
        rows = (
            pc.binary_join(pa.ListArray.from_arrays(starts, digits), " ")
            .cast(pa.binary())
            .to_pylist()
        )
    return b"".join(
        [part for name, row in zip(names, rows, strict=True) for part in (name, b" ", row, b"\n")]
    )


def word2vec_bytes(
    embedding: Embedding, *, binary: bool, progress: Progress = lambda _: None
) -> Iterator[bytes]:
    """Yield the file in pieces, so that memory does not grow with the vocabulary."""
    spellings = respelled(embedding.words)
    yield f"{len(embedding)} {embedding.dimensions}\n".encode()

    def jobs() -> Iterator[Callable[[], bytes]]:
        for rows in embedding.blocks():
            words = [spellings.get(row) or embedding.words[row] for row in rows.tolist()]
            yield partial(_encode, words, embedding.vectors(rows), binary=binary)
            progress((rows[-1] + 1) / len(embedding))

    for piece in worked_ahead(jobs(), _WORKERS):
        yield piece.result()
