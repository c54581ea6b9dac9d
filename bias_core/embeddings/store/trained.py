"""A trained entry: a converted copy, with corpus.json, its text, runs/ and parts/ beside it."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from bias_core.embeddings.corpus import Corpus, CorpusRecord
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.store.converted import open_converted
from bias_core.embeddings.store.record import read_versioned

FORMAT_VERSION = 1
CORPUS_FILE, RUNS, PARTS = "corpus.json", "runs", "parts"


def open_stored(folder: Path, name: str, **how: Any) -> Embedding:
    """Open a converted copy, with its corpus and its runs if it was trained here."""
    embedding = open_converted(folder, name, **how)
    if not (folder / CORPUS_FILE).exists() and not (folder / RUNS).exists():
        return embedding
    record = read_versioned(folder / CORPUS_FILE, CorpusRecord, FORMAT_VERSION, name)

    @cache
    def runs() -> tuple[Embedding, ...]:
        folders = (folder / RUNS / str(number) for number in range(record.training.runs))
        opened = (open_converted(run, name, **how) for run in folders)
        return tuple(replace(run, vocabulary=embedding.vocabulary) for run in opened)

    @cache
    def parts() -> dict[str, Embedding]:
        return {
            label: open_stored(folder / PARTS / str(number), f"{name}: {label}", **how)
            for number, label in enumerate(record.parts)
        }

    return replace(embedding, corpus=Corpus(record, folder), runs=runs, parts=parts, source=None)
