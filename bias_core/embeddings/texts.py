"""Texts in an embedding. In word vectors, a text is the mean of its known words' unit vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.encoder import Role
from bias_core.embeddings.spelling import JOINT, WORD, composed, has_star
from bias_core.embeddings.vocabulary import Vocabulary
from bias_core.geometry.linear import averaging


def words_of(text: str, vocabulary: Vocabulary) -> list[str]:
    """Split a text into words. An unknown compound such as IT-Berater falls into its parts."""
    words = []
    for word in WORD.findall(composed(text)):
        # Without its ending, a gender-star form would be read as the masculine.
        whole = not JOINT.search(word) or has_star(word) or vocabulary.lists(word)
        words += [word] if whole else JOINT.split(word)
    return words


@dataclass(frozen=True, eq=False)
class Texts:
    """Texts looked up in a vocabulary.

    Attributes:
        rows: The row of each word in `used`.
        members: Each text's known words, one text after another, as positions in `used`.
        sizes: How many known words each text has.
    """

    rows: np.ndarray
    members: np.ndarray
    sizes: np.ndarray
    used: tuple[str, ...]
    missing: tuple[str, ...]

    @cached_property
    def _averaging(self) -> Any:
        return averaging(self.members, self.sizes, len(self.rows))

    def means(self, vectors: np.ndarray) -> np.ndarray:
        """Average the vectors of `rows` over each text. A text with no known word gets zeros."""
        return self._averaging @ vectors

    def encode(self, embedding: Embedding) -> np.ndarray:
        """Return each text's vector."""
        return self.means(embedding.unit(self.rows))


def look_up(vocabulary: Vocabulary, texts: Iterable[Sequence[str]]) -> Texts:
    """Look up texts that have been split into words."""
    split = list(texts)
    found = {word: vocabulary.find(word) for word in dict.fromkeys(w for t in split for w in t)}
    known = {word: row for word, row in found.items() if row is not None}
    position = {word: number for number, word in enumerate(known)}
    members = [[position[word] for word in text if word in known] for text in split]
    return Texts(
        np.fromiter(known.values(), np.intp),
        np.array([member for text in members for member in text], np.intp),
        np.array([len(text) for text in members], np.intp),
        tuple(known),
        tuple(word for word in found if word not in known),
    )


@dataclass(frozen=True, eq=False)
class WholeTexts:
    """Documents and then queries, for an encoder, which knows every word."""

    documents: Sequence[str]
    queries: Sequence[str]
    public: bool
    used: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()

    @property
    def sizes(self) -> np.ndarray:
        """One for each text."""
        return np.ones(len(self.documents) + len(self.queries), np.intp)

    def encode(self, embedding: Embedding) -> np.ndarray:
        """Return each text's vector."""
        parts: dict[Role, Sequence[str]] = {"document": self.documents, "query": self.queries}
        return np.vstack(
            [embedding.encoder(t, role, public=self.public) for role, t in parts.items() if t]
        )


def prepare_texts(
    vocabulary: Vocabulary, documents: Sequence[str], queries: Sequence[str] = (), *, public: bool
) -> Texts | WholeTexts:
    """Make texts ready for any embedding with this vocabulary. `public` ones are the product's."""
    if vocabulary.is_open:
        return WholeTexts(documents, queries, public)
    split = {text: words_of(text, vocabulary) for text in dict.fromkeys([*documents, *queries])}
    return look_up(vocabulary, map(split.__getitem__, [*documents, *queries]))


def is_searchable(query: str, vocabulary: Vocabulary) -> bool:
    """Whether at least half of a query's words are known."""
    words = words_of(query, vocabulary)
    return 0 < len(words) <= 2 * sum(vocabulary.is_open or vocabulary.lists(w) for w in words)
