"""Training word2vec or fastText: once on the whole corpus, and again on resampled documents."""

import hashlib
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.scratch import Scratch
from bias_core.base.waiting import Progress
from bias_core.embeddings.corpus import TEXT_FILE, CorpusRecord, Training
from bias_core.embeddings.spelling import WORD, composed
from bias_core.embeddings.store.converted import convert
from bias_core.embeddings.store.trained import CORPUS_FILE, FORMAT_VERSION, PARTS, RUNS
from bias_core.embeddings.training.cooccurrences import add_counts
from bias_core.embeddings.training.documents import Columns, Document, corpus_files, documents

MOST_PARTS = 24
_FEWEST_WORDS, _FEWEST_DOCUMENTS = 50, 20
_BUCKETS = 200_000
_READING_SHARE = 0.05


@dataclass
class _Tokens:
    """A corpus or a part as a file of tokens. An empty line ends each document."""

    path: Path
    file: IO[str]
    counts: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    total: int = 0

    def add(self, tokens: list[str]) -> None:
        self.file.write(" ".join(tokens) + "\n")
        self.total += len(tokens)
        add_counts(self.counts, tokens)

    def end_document(self) -> None:
        self.file.write("\n")
        self.documents += 1


def _tokenise(read: Iterable[Document], folder: Path, by: str) -> dict[str | None, _Tokens]:
    """Write the text, the tokens of the whole under None, and those of each part."""
    written: dict[str | None, _Tokens] = {}
    with ExitStack() as stack:
        text = stack.enter_context((folder / TEXT_FILE).open("w", encoding="utf-8"))

        def tokens_of(label: str | None) -> _Tokens:
            if label not in written:
                if len(written) > MOST_PARTS:
                    raise InputError(
                        "“{column}” has over {most} values: group them, as years into decades.",
                        column=by,
                        most=MOST_PARTS,
                    )
                path = folder / f"tokens-{len(written)}"
                written[label] = _Tokens(
                    path, stack.enter_context(path.open("w", encoding="utf-8"))
                )
            return written[label]

        whole = tokens_of(None)
        for lines, part in read:
            targets: list[_Tokens] = []
            for line in map(composed, lines):
                if tokens := WORD.findall(line):
                    targets = targets or [whole, *map(tokens_of, filter(None, [part]))]
                    text.write(line.strip() + "\n")
                    for target in targets:
                        target.add(tokens)
            for target in targets:
                target.end_document()
    return written


def _resample(source: Path, target: Path, seed: int) -> int:
    """Write a Poisson bootstrap of the documents, which needs no memory. Return its length."""
    random, total = np.random.default_rng(seed), 0
    with source.open("rb") as lines, target.open("wb") as file:
        for is_end, document in groupby(lines, bytes.isspace):
            copies = 0 if is_end else int(random.poisson())
            for line in document:
                file.write(line * copies)
                total += (line.count(b" ") + 1) * copies
    return total


def _fit(
    path: Path,
    total: int,
    counts: dict[str, int],
    plan: Training,
    seed: int,
    step: Callable[[], None],
) -> Any:
    from gensim.models import FastText, Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Reporting(CallbackAny2Vec):  # type: ignore[misc]
        def on_epoch_end(self, model: Any) -> None:
            step()

    settings = {"vector_size": plan.dimensions, "window": plan.window, "sg": 1, "seed": seed}
    settings |= {"min_count": 1, "workers": min(os.cpu_count() or 1, 8), "sorted_vocab": 0}
    model = (
        FastText(bucket=_BUCKETS, **settings) if plan.model == "fasttext" else Word2Vec(**settings)
    )
    # All runs have the words of the whole, so that a word's row is the same in each.
    model.build_vocab_from_freq(counts)
    model.train(
        corpus_file=str(path), total_words=total, epochs=plan.epochs, callbacks=[Reporting()]
    )
    return model.wv


def _frequent(tokens: _Tokens, plan: Training, name: str) -> dict[str, int]:
    counts = {word: count for word, count in tokens.counts.most_common() if count >= plan.min_count}
    if len(counts) < _FEWEST_WORDS or tokens.documents < _FEWEST_DOCUMENTS:
        raise InputError(
            "{name} is too small, with {documents:,} documents and {words:,} words that occur "
            "{times} times: {fewest_documents} and {fewest_words} are needed.",
            name=name,
            documents=tokens.documents,
            words=len(counts),
            times=plan.min_count,
            fewest_documents=_FEWEST_DOCUMENTS,
            fewest_words=_FEWEST_WORDS,
        )
    return counts


def _train_runs(
    tokens: _Tokens,
    record: CorpusRecord,
    target: Path,
    language: str | None,
    step: Callable[[], None],
) -> None:
    resampled, vectors = (tokens.path.with_name(name) for name in ("resampled", "vectors.bin"))
    credit = f"Trained with bias-core: {record.training.model}, {record.tokens:,} tokens"
    details = {"credit": credit} | ({"language": language} if language else {})
    for run in range(record.training.runs + 1):
        path, total = (
            (resampled, _resample(tokens.path, resampled, run))
            if run
            else (tokens.path, tokens.total)
        )
        keyed = _fit(path, total, record.counts, record.training, run, step)
        keyed.save_word2vec_format(str(vectors), binary=True)
        convert(vectors, target / RUNS / str(run - 1) if run else target, details=details)
    (target / CORPUS_FILE).write_bytes(msgspec.json.encode(record))


def _in_order(labels: Iterable[str]) -> list[str]:
    return sorted(labels, key=lambda label: re.sub(r"\d+", lambda n: n[0].zfill(20), label))


def train(
    sources: Sequence[Path],
    target: Path,
    plan: Training,
    columns: Columns,
    language: str | None,
    progress: Progress,
) -> None:
    """Train a corpus, and each of its parts, into a folder that appears whole or not at all."""
    from gensim import __version__

    files = corpus_files(sources)
    with Scratch(target.parent) as work:
        read = documents(files, columns, lambda share: progress(share * _READING_SHARE))
        written, entry = _tokenise(read, work, columns.by), work / "entry"
        labels = _in_order(filter(None, written))
        if columns.by and len(labels) < 2:
            raise InputError("“{column}” has fewer than two values to split by.", column=columns.by)
        with (work / TEXT_FILE).open("rb") as text:
            checksum = hashlib.file_digest(text, "sha256").hexdigest()
        folders = {None: entry} | {label: entry / PARTS / str(n) for n, label in enumerate(labels)}
        counts = {
            label: _frequent(written[label], plan, label or Message("The corpus"))
            for label in folders
        }
        done, whole = 0, sum(one.total for one in written.values()) * plan.epochs * (plan.runs + 1)
        for label, folder in folders.items():
            tokens = written[label]

            def step(size: int = tokens.total) -> None:
                nonlocal done
                done += size
                progress(_READING_SHARE + (1 - _READING_SHARE) * done / whole)

            sizes, parts = (tokens.documents, tokens.total), () if label else tuple(labels)
            record = CorpusRecord(
                FORMAT_VERSION,
                plan,
                __version__,
                *sizes,
                checksum,
                counts[label],
                columns.by,
                parts,
            )
            _train_runs(tokens, record, folder, language, step)
        shutil.move(work / TEXT_FILE, entry)
        entry.rename(target)
