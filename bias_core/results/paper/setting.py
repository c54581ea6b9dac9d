"""A study and a method in words for a paper, and in Python."""

from collections.abc import Mapping
from typing import Any

import msgspec

from bias_core.base.messages import Message, joined
from bias_core.debias import METHODS
from bias_core.embeddings.corpus import Corpus
from bias_core.embeddings.embedding import Debiasing, Embedding
from bias_core.embeddings.store import library
from bias_core.study import Seed, Study


class Code(str):
    """Python that `call` takes as it is."""


def _written(value: object) -> str:
    if isinstance(value, Code):
        return value
    if isinstance(value, Embedding):
        return repr(_source(value))
    if isinstance(value, Study):
        return loading(value)
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_written, value))}]"
    return repr(str(value) if isinstance(value, str) else value)


def call(function: str, *arguments: object, **named: object) -> Code:
    """Write a call. Named arguments that are None are left out."""
    keywords = (f"{name}={_written(value)}" for name, value in named.items() if value is not None)
    return Code(f"{function}({', '.join([*map(_written, arguments), *keywords])})")


STUDY = Code("study")


def _source(embedding: Embedding) -> str:
    is_named = embedding.name in library.names() or embedding.key.private or not embedding.source
    return embedding.name if is_named else str(embedding.source)


def loading(study: Study) -> Code:
    """Write the call that opens a study. Own lists are read from a project's file."""
    lexicon, seed = study.lexicon, study.seed
    own = lexicon.edited or bool(seed.dictionary)
    return call(
        "bias_core.load",
        study.embedding,
        study.language.code,
        lists="authors" if lexicon.spare_listed_only and not own else None,
        project="project.json" if own else None,
        english=study.english,
        seed=None if seed == Seed() else seed.kind,
    )


def debiasing(made_by: Debiasing | None) -> Code | None:
    """Write the call that gives a debiased embedding."""
    if made_by is None:
        return None
    return call("bias_core.debiased", STUDY, made_by.method, made_by.strength, **made_by.settings)


def describe_method(name: str, strength: float, settings: Mapping[str, Any]) -> str:
    """Say how a method was applied."""
    method = METHODS[name]
    chosen = ", ".join(f"{key}={_written(value)}" for key, value in settings.items())
    return Message(
        "We applied {method} ({citation}) at strength {strength:g}, with {settings}.",
        method=method.name,
        citation=method.citation,
        strength=strength,
        settings=chosen or Message("its default settings"),
    )


def _training(corpus: Corpus) -> str:
    record, plan = corpus.record, corpus.record.training
    return Message(
        "They were trained as skip-gram {model} with gensim {gensim} (Řehůřek and Sojka 2010) on "
        "{tokens:,} tokens in {documents:,} documents (SHA-256 of the text: {checksum}), with "
        "window {window}, minimum count {min_count} and {epochs} epochs. Intervals include the "
        "variation between {runs} further runs on resampled documents (Antoniak and Mimno 2018).",
        **msgspec.structs.asdict(plan) | {"model": _MODELS[plan.model]},
        gensim=record.gensim,
        tokens=record.tokens,
        documents=record.documents,
        checksum=record.sha256,
    )


_MODELS = {
    "word2vec": "word2vec (Mikolov et al. 2013)",
    "fasttext": "fastText (Bojanowski et al. 2017)",
}


def describe(study: Study) -> list[str]:
    """Say which embedding was examined."""
    embedding = study.embedding
    facts = {
        "name": embedding.name,
        "language": study.language.label,
        "dimensions": embedding.dimensions,
        "source": joined([embedding.credit, f"SHA-256 {embedding.checksum}"], "; "),
    }
    if embedding.encode:
        encoder = Message(
            "We examined the sentence encoder “{name}” in {language} ({dimensions} dimensions; "
            "{source}).",
            **facts,
        )
        library = Message("It was run with sentence-transformers (Reimers and Gurevych 2019).")
        return [encoder, library] if embedding.source else [encoder]
    vectors = Message(
        "We examined the word vectors “{name}” ({language}, {count:,} words, {dimensions} "
        "dimensions; {source}).",
        count=len(embedding),
        **facts,
    )
    return [vectors, *([_training(embedding.corpus)] if embedding.corpus else [])]
