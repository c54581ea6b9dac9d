"""Turning texts into vectors, one for each line of a file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, counted
from bias_core.base.paths import replacing
from bias_core.base.reading import decode, read_file
from bias_core.base.text import quoted
from bias_core.base.waiting import Progress
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.texts import Texts, WholeTexts, prepare_texts

MAX_TEXT_BYTES = 100_000_000
_BLOCK = 5000


def read_lines(path: Path) -> dict[int, str]:
    """Return the lines of a text file that are not blank, by their number."""
    if "\0" in (text := decode(read_file(path, MAX_TEXT_BYTES))):
        raise InputError(
            "{name} is not text: save it as plain text, one text on each line.", name=path.name
        )
    lines = {n: line for n, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()}
    if not lines:
        raise InputError("{name} is empty: write one text on each line.", name=path.name)
    return lines


@dataclass(frozen=True, eq=False)
class Encoding:
    """Texts that have been looked up, in blocks, and the embedding that encodes them."""

    embedding: Embedding
    blocks: list[Texts | WholeTexts]

    @property
    def missing(self) -> tuple[str, ...]:
        """The words that were skipped."""
        return tuple(dict.fromkeys(word for block in self.blocks for word in block.missing))

    @property
    def unknown(self) -> np.ndarray:
        """For each text, whether it has no known word."""
        return np.concatenate([block.sizes == 0 for block in self.blocks])

    def vectors(self) -> Iterator[np.ndarray]:
        """Yield the vectors, a block at a time."""
        return (block.encode(self.embedding) for block in self.blocks)

    def write(self, target: Path, progress: Progress) -> None:
        """Write the vectors as one float32 array in NumPy's format."""
        shape = len(self.unknown), self.embedding.dimensions
        with replacing(target) as scratch, scratch.open("wb") as file:
            header = {"descr": "<f4", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)
            for done, block in enumerate(self.vectors(), 1):
                file.write(block.astype("<f4").tobytes())
                progress(done / len(self.blocks))


def encoding(
    embedding: Embedding, texts: Sequence[str], *, allow_unknown: bool, queries: bool = False
) -> Encoding:
    """Look texts up. One with no known word has no vector, unless zeros are allowed for it."""
    if not texts:
        raise InputError("There is nothing to encode: give at least one text.")
    vocabulary, starts = embedding.vocabulary, range(0, len(texts), _BLOCK)
    sides = [
        ((), texts[n : n + _BLOCK]) if queries else (texts[n : n + _BLOCK], ()) for n in starts
    ]
    found = Encoding(embedding, [prepare_texts(vocabulary, *both, public=False) for both in sides])
    if not allow_unknown and (unknown := list(compress(texts, found.unknown))):
        raise InputError(
            "The embedding knows no word of {texts} ({words}): leave them out.",
            texts=counted(len(unknown), "{count:,} text", "{count:,} texts"),
            words=quoted(unknown, 3),
            command=Message("Or give them zeros with --allow-unknown."),
        )
    return found
