"""Telling a vocabulary's language."""

from collections.abc import Sequence

import numpy as np

from bias_core.errors import InputError
from bias_core.lexicon.pack import languages, load_lexicon, pack_settings
from bias_core.store.samples import open_sample, sample_names
from bias_core.vocabulary import Vocabulary, fold

_HEAD = 1000


class UnknownLanguage(InputError):
    """The vocabulary does not show its language."""


def tell_language(vocabulary: Vocabulary) -> str | None:
    """Return the language that clearly dominates the vocabulary, or None.

    Large vocabularies hold words of every language, so the most frequent words decide. Only where
    they do not, as in an alphabetical file, do all words count.
    """
    telling = {
        code: {
            *pack_settings(code)["common_words"].split(),
            *load_lexicon(code).gender_specific,
            *load_lexicon(code).neutral,
        }
        for code in languages()
    }
    head = {fold(word) for word in vocabulary.words[:_HEAD]}
    hits = {code: len(head & set(map(fold, words))) for code, words in telling.items()}
    if len(vocabulary.words) <= _HEAD or max(hits.values()) >= 40:
        best, *others = sorted(hits, key=hits.__getitem__, reverse=True)
        return best if all(hits[best] > 2 * hits[other] for other in others) else None
    shares = {
        code: len(vocabulary.select(words, strict=True)) / len(words)
        for code, words in telling.items()
    }
    best, *others = sorted(shares, key=shares.__getitem__, reverse=True)
    return best if all(shares[best] > shares[other] + 0.2 for other in others) else None


def choose_language(vocabulary: Vocabulary, name: str, stated: str | None) -> str:
    """Return the stated language, unless the vocabulary plainly lacks it; else the told one."""
    told = tell_language(vocabulary) if stated is None or not _has(vocabulary, stated) else stated
    if stated is None and told is None:
        raise UnknownLanguage(
            f"The words of {name} do not show which language it is in: "
            f"name it with --lang {' or --lang '.join(languages())}."
        )
    if stated and told and told != stated and len(vocabulary.words) > _HEAD:
        actual, claimed = (load_lexicon(code).language_name for code in (told, stated))
        raise InputError(f"{name} is {actual}, not {claimed}: use --lang {told}.")
    return stated or str(told)


def _has(vocabulary: Vocabulary, language: str) -> bool:
    everyday = load_lexicon(language).neutral
    found = vocabulary.select(everyday, strict=True)
    return (found.rows < 30_000).sum() > 0.75 * len(everyday)


def check_list_language(words: Sequence[str], language: str) -> None:
    """Refuse a list whose words are mostly far more frequent in another language's sample.

    Large vocabularies know many foreign words, so coverage alone would not show the mistake.
    """
    if language not in sample_names():
        return

    def ranks(code: str) -> np.ndarray:
        rows = map(open_sample(code).vocabulary.find, words)
        return np.array([np.inf if row is None else row + 1 for row in rows])

    own = ranks(language)
    if (own < 5000).mean() >= 0.4:
        return
    for code in set(sample_names()) - {language}:
        other = ranks(code)
        if (2 * other < own).mean() > 0.6:
            theirs, ours = (load_lexicon(name).language_name for name in (code, language))
            raise InputError(
                f"These words look {theirs}, but the embedding is {ours}: "
                f"use {ours} words or choose an embedding in {theirs}."
            )
