"""A study: an original embedding with everything that it is examined with."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from bias_core.base.cache import Owner, memoized
from bias_core.base.errors import InputError
from bias_core.base.keys import Key, fingerprint
from bias_core.base.messages import Message
from bias_core.base.waiting import Progress
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.formats.objects import as_embedding
from bias_core.embeddings.spelling import fold
from bias_core.embeddings.store import library
from bias_core.embeddings.vocabulary import Pair, Vocabulary
from bias_core.geometry.neighbours import POOL
from bias_core.lexicon.classes import WordClasses
from bias_core.lexicon.detection import choose_language
from bias_core.lexicon.frequency import by_frequency
from bias_core.lexicon.language import Feature, Language
from bias_core.lexicon.word_lists import Attribute, Lexicon, load_lexicon
from bias_core.study.axes import Axes, fit_axes
from bias_core.study.noun_gender import Grammar, grammar_of, why_no_noun_gender
from bias_core.study.reference import encoder_language, with_reference_words

SEEDS = ("identical", "dictionary", "unsupervised")
OWN_SEED = "yours"
_BACKGROUND_WORDS = 25_000


@dataclass(frozen=True)
class Seed:
    """What an alignment starts from: one of SEEDS, or the user's words with their translations."""

    kind: str = SEEDS[0]
    dictionary: tuple[Pair, ...] = ()

    @cached_property
    def key(self) -> Key:
        """Private if it holds the user's words."""
        return fingerprint(self.kind, self.dictionary, private=bool(self.dictionary))


@dataclass(frozen=True, eq=False, repr=False)
class Study(Owner):
    """An original embedding with its lists. It owns all that is fitted or measured on them.

    Attributes:
        embedding: The original, with its words put in order of frequency if they came otherwise.
        english: The partner for bilingual methods; None stands for the `en` sample.
    """

    embedding: Embedding
    lexicon: Lexicon
    english: Embedding | None = None
    seed: Seed = field(default_factory=Seed)
    key: Key = field(init=False)

    def __post_init__(self) -> None:
        embedding = self.embedding
        if embedding.encode is None:
            embedding = by_frequency(embedding, self.language)
        elif not embedding.vocabulary.is_open:
            embedding = with_reference_words(embedding, self.language)
        object.__setattr__(self, "embedding", embedding)
        key = fingerprint(self.embedding, self.lexicon, self.english, self.seed)
        object.__setattr__(self, "key", key)

    def __repr__(self) -> str:
        return f"<Study of {self.embedding.name} with the lists of {self.lexicon.list_set}>"

    @property
    def vocabulary(self) -> Vocabulary:
        """The words, which debiasing never changes."""
        return self.embedding.vocabulary

    @property
    def pool(self) -> np.ndarray:
        """The rows of the most frequent words, which neighbour searches and statistics use."""
        return np.arange(min(POOL, len(self.embedding)))

    @property
    def background(self) -> np.ndarray:
        """Rows that show how words usually vary: evenly spread over the pool."""
        return self.pool[:: -(-len(self.pool) // _BACKGROUND_WORDS)]

    @property
    def language(self) -> Language:
        """The language of the words."""
        return self.lexicon.language

    @property
    def attribute(self) -> Attribute:
        """What is measured."""
        return self.lexicon.attribute

    def why_not(self, *needs: str) -> str:
        """Say why the embedding does not meet some needs that its language does; else nothing."""
        is_encoder = self.embedding.encode is not None
        if Feature.ENCODER in needs and not is_encoder:
            return Message("This is for sentence encoders, and these are word vectors.")
        if is_encoder and {Feature.WORD_TABLE, Feature.TRANSLATIONS}.intersection(needs):
            return Message(
                "This works on a fixed table of words, and an encoder reads whole texts."
            )
        if is_encoder and Feature.NOUN_GENDER in needs and self.language.genders:
            return why_no_noun_gender(self.embedding, self.language)
        return ""

    def has(self, *needs: str) -> bool:
        """Whether its language and its embedding meet some needs."""
        return self.language.has(*needs) and not self.why_not(*needs)

    @property
    def genders(self) -> tuple[str, ...]:
        """The language's grammatical genders, if the embedding shows them."""
        return self.language.genders if self.has(Feature.NOUN_GENDER) else ()

    @property
    @memoized
    def axes(self) -> Axes:
        """The axes of the original embedding."""
        return fit_axes(self.embedding, self.attribute, self.grammar if self.genders else None)

    @property
    @memoized
    def runs(self) -> tuple["Study", ...]:
        """The same study of each further training run, if the embedding was trained here."""
        return tuple(replace(self, embedding=run) for run in self.embedding.runs())

    def rare_note(self, words: Iterable[str]) -> str:
        """Name the words that its corpus has too seldom, if it has a corpus."""
        corpus = self.embedding.corpus
        return corpus.rare_note(self.vocabulary.select(words).entries) if corpus else ""

    @property
    def grammar(self) -> Grammar:
        """The grammatical plane of the original embedding."""
        if not self.language.genders:
            raise InputError("{language} has no grammatical gender.", language=self.language.label)
        if reason := self.why_not(Feature.NOUN_GENDER):
            raise InputError(reason)
        return grammar_of(self.embedding, self.language)

    @cached_property
    def unseen(self) -> tuple[Pair, ...]:
        """Male and female terms that play no part in the axes or in s(w), in any spelling."""
        lexicon = self.lexicon
        fitted = {
            fold(w)
            for pair in (*lexicon.attribute.definitional, *lexicon.attribute.terms)
            for w in pair
        }
        pairs = next(iter(lexicon.attribute.held_out_terms.values()))
        return tuple(pair for pair in pairs if fitted.isdisjoint(map(fold, pair)))

    @cached_property
    @memoized
    def classes(self) -> WordClasses:
        """Which words name persons, which are rightly gendered, and which should be neutral."""
        return WordClasses(self.embedding, self.lexicon)


def language_for(embedding: Embedding, stated: str | None) -> Language:
    """Return an embedding's language: the stated one, or that of its words or its tokenizer."""
    if embedding.encode:
        return encoder_language(embedding, stated)
    return choose_language(embedding.vocabulary, embedding.name, stated)


def open_study(
    source: Any,
    language: str | None = None,
    progress: Progress = lambda _: None,
) -> Study:
    """Open a library name, a path or vectors in memory with their language's default lists."""
    if isinstance(source, str | os.PathLike):
        source = source if isinstance(source, str) else Path(source)
        language = language or library.stated_language(str(source))
        source = library.open_embedding(source, progress)
    elif not isinstance(source, Embedding):
        source = as_embedding(source)
    return Study(source, load_lexicon(language_for(source, language)))
