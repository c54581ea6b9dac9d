"""An encoder as an embedding: a reference vocabulary of its language, and any other text."""

from dataclasses import replace

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.disk_cache import stored
from bias_core.base.keys import fingerprint
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.model import Model
from bias_core.embeddings.store.samples import open_sample, sample_names
from bias_core.embeddings.vocabulary import OpenVocabulary
from bias_core.lexicon.detection import UnknownLanguage
from bias_core.lexicon.language import (
    PARTNER_LANGUAGE,
    Language,
    language_codes,
    languages,
    load_language,
)
from bias_core.lexicon.word_lists import load_lexicon

FREQUENT_WORDS, _NOUNS = 10_000, 2000
# A tokenizer has most everyday words of the languages that it was trained on as one token.
_MOST_TOKENS_A_WORD = 1.6


@stored
def reference_words(language: Language) -> tuple[str, ...]:
    """Return the sample's most frequent words and its person nouns, and the pack's own words."""
    lexicon, attribute = load_lexicon(language), load_lexicon(language).attribute
    words, pairs = [], [*attribute.held_out(), *lexicon.occupation_pairs]
    if language.code in sample_names():
        sample = open_sample(language.code).vocabulary
        words += [word for word in sample.words if word.isalpha()][:FREQUENT_WORDS]
        persons = [(row[0], row[1]) for row in language.table("persons")]
        pairs += sample.select_pairs(persons, strict=True).pairs
    else:  # Short words are the more frequent.
        words += sorted((noun for noun, _ in language.table("nouns")), key=len)[:_NOUNS]
    words += [*lexicon.gender_specific, *lexicon.professions, *lexicon.neutral]
    words += [entry.word for entry in lexicon.stereotypes] + [w for pair in pairs for w in pair]
    words += [word for t in attribute.tests.values() for word in t.x + t.y + t.a + t.b]
    for kinds in (language.anchors.singular, language.anchors.plural, language.examples):
        words += [word for listed in kinds.values() for word in "/".join(listed).split("/")]
    return tuple(dict.fromkeys(words))


@memoized
def with_reference_words(embedding: Embedding, language: Language) -> Embedding:
    """Give an encoder its language's vocabulary. Rows are encoded as they are read."""
    worded = replace(embedding, vocabulary=OpenVocabulary(reference_words(language)))
    if (known := known_languages(embedding)) and language not in known:
        notice = Message(
            "Its tokenizer knows few {language} words, so it was hardly made for them.",
            language=language.label,
        )
        worded = replace(worded, notices=(*embedding.notices, notice))
    return worded.encoding_by(embedding.encoder, fingerprint(embedding, language))


@stored
def _known_codes(model: Model) -> list[str]:
    counts = {one.code: model.token_counts(list(one.lists.neutral)) for one in languages()}
    return [code for code, own in counts.items() if np.mean(own) < _MOST_TOKENS_A_WORD]


def known_languages(embedding: Embedding) -> list[Language]:
    """Return the languages that a model's tokenizer was trained on, English last."""
    codes = _known_codes(embedding.encode) if isinstance(embedding.encode, Model) else []
    return [load_language(code) for code in sorted(codes, key=PARTNER_LANGUAGE.__eq__)]


def encoder_language(embedding: Embedding, code: str | None) -> Language:
    """Return the stated language, or else the first that the model knows."""
    if code:
        return load_language(code)
    if not (known := known_languages(embedding)):
        raise UnknownLanguage(
            "Nothing shows which language {name} is for.",
            name=embedding.name,
            command=Message("Name it with --lang {codes}.", codes="|".join(language_codes())),
        )
    return known[0]
