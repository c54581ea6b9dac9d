"""The converted copy of a vector file: a folder that opens at once, and is read by row."""

import hashlib
import json
import os
import secrets
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import IO

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.keys import source_key
from bias_core.base.messages import Message, counted, to_data
from bias_core.base.paths import PACKAGE
from bias_core.base.scratch import Scratch
from bias_core.base.text import quoted
from bias_core.base.waiting import Progress
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.formats.archive import ChooseMember
from bias_core.embeddings.formats.detection import read_rows
from bias_core.embeddings.formats.fasttext_binary import MATRIX_FILE, composer
from bias_core.embeddings.formats.spacy_model import model_files
from bias_core.embeddings.formats.stream import (
    CHUNK_BYTES,
    Blocks,
    ReadState,
    StatedLayout,
    check_shape,
    unusable_row_notices,
)
from bias_core.embeddings.store.checksums import (
    CHECKSUMS_FILE,
    VECTORS_FILE,
    digest,
    subword_checksums,
    trusted_checksums,
)
from bias_core.embeddings.store.record import (
    FORMAT_VERSION,
    RECORD_FILE,
    UNSTATED,
    Damaged,
    damaged,
    read_record,
)
from bias_core.embeddings.store.row_file import RowFile, row_checksums
from bias_core.embeddings.vocabulary import Vocabulary
from bias_core.geometry.linear import lengths


@cache
def reader_version() -> str:
    """Return a token that changes with the code that turns a file into vectors."""
    sources = [*sorted((PACKAGE / "embeddings").rglob("*.py")), PACKAGE / "base" / "reading.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _source_files(source: Path) -> list[Path]:
    return model_files(source) if source.is_dir() else [source]


def stamp(source: Path) -> list[int]:
    """Return numbers that change when the file does, even if its date is put back."""
    states = [path.stat() for path in _source_files(source)]
    return [n for state in states for n in (state.st_size, state.st_mtime_ns, state.st_ctime_ns)]


def source_checksum(source: Path, abandoned: threading.Event | None = None) -> str:
    """Return the SHA-256 of a file, or of a spaCy model's three, unless that is `abandoned`."""
    running = hashlib.sha256()
    for path in _source_files(source):
        with path.open("rb") as file:
            while not (abandoned and abandoned.is_set()) and (chunk := file.read(CHUNK_BYTES // 4)):
                running.update(chunk)
    return running.hexdigest()


def convert(
    source: Path,
    target: Path,
    *,
    member: str | None = None,
    trust_pickle: bool = False,
    stated: StatedLayout | None = None,
    progress: Progress = lambda _: None,
    details: dict[str, str] | None = None,
) -> None:
    """Build the copy of `source` at `target`, which appears whole or not at all."""
    before, abandoned = stamp(source), threading.Event()
    with Scratch(target.parent) as folder, ThreadPoolExecutor(2) as pool:
        state = ReadState(folder, stated or StatedLayout())
        checksum = pool.submit(source_checksum, source, abandoned)
        try:
            with (folder / VECTORS_FILE).open("wb") as file:
                words, dimensions, parts = _write_usable(
                    read_rows(source, state, progress, member=member, trust_pickle=trust_pickle),
                    file,
                    state,
                    pool,
                )
        except BaseException as error:
            abandoned.set()
            # This ends the reader. Windows cannot delete the files that it has open or mapped.
            traceback.clear_frames(error.__traceback__)
            if isinstance(error, InputError) and not isinstance(error, ChooseMember):
                raise error.within("Cannot read {name}: {fault}.", name=source.name) from error
            raise
        if state.subwords:
            parts += subword_checksums(folder, dimensions)
        checksums = np.concatenate(parts)
        (folder / CHECKSUMS_FILE).write_bytes(checksums.data)
        word_list = json.dumps(words).encode()
        (folder / "words.json").write_bytes(word_list)
        record = {
            "version": FORMAT_VERSION,
            "words": len(words),
            "dimensions": dimensions,
            "format": state.format,
            "notices": list(map(to_data, state.notices)),
            "subwords": state.subwords,
            "source": str(source.resolve()),
            "member": member,
            "stamp": before,
            "sha256": checksum.result(),
            "words_sha256": hashlib.sha256(word_list).hexdigest(),
            "checksums_sha256": digest(checksums),
            "reader": reader_version(),
            "written": (folder / VECTORS_FILE).stat().st_mtime_ns,
            **UNSTATED,
            **(details or {}),
        }
        if stamp(source) != before:
            raise InputError(
                "{name} changed while it was read: wait until it is complete.", name=source.name
            )
        (folder / RECORD_FILE).write_text(json.dumps(record, indent=1))
        os.rename(folder, target)


def _write_usable(
    rows: Blocks, file: IO[bytes], state: ReadState, pool: ThreadPoolExecutor
) -> tuple[list[str], int, list[np.ndarray]]:
    """Write each word's first usable row, and note all that is left out."""
    kept: dict[str, None] = {}
    repeated: list[str] = []
    unusable: list[str] = []
    checksums: list[np.ndarray] = []
    total = dimensions = 0
    writing = pool.submit(file.write, b"")
    for words, matrix in rows:
        total += len(words)
        dimensions = matrix.shape[1]
        check_shape(total, dimensions)
        with np.errstate(all="ignore"):
            norms = lengths(matrix)[:, 0]
        usable = np.isfinite(norms) & (norms > 0)
        fresh = dict.fromkeys(words)
        flawless = usable.all() and len(fresh) == len(words) and "" not in fresh
        if flawless and kept.keys().isdisjoint(fresh):
            kept |= fresh
            words = []
        for position, word in enumerate(words):
            if not usable[position] or not word:
                unusable.append(word)
                usable[position] = False
            elif word in kept:
                repeated.append(word)
                usable[position] = False
            else:
                kept[word] = None
        block = np.ascontiguousarray(matrix if usable.all() else matrix[usable], "<f4")
        checksums.append(row_checksums(block))
        writing.result()
        writing = pool.submit(file.write, block.data)  # While the next block is parsed.
    writing.result()
    if not kept:
        raise InputError("it holds no usable vector: export the vectors again")
    state.notices += _notices(state.promised, total, repeated, unusable)
    return list(kept), dimensions, checksums


def _notices(
    promised: int | None, total: int, repeated: list[str], unusable: list[str]
) -> list[str]:
    notices = []
    if promised is not None and promised != total:
        notices.append(
            Message(
                "The header promises {count}, the file has {total:,}.",
                count=counted(promised, "{count:,} row", "{count:,} rows"),
                total=total,
            )
        )
    if repeated:
        count = counted(len(repeated), "{count:,} repeated word", "{count:,} repeated words")
        notices.append(
            Message(
                "{count}, of which the first row is kept: {words}.",
                count=count,
                words=quoted(repeated),
            )
        )
    return notices + unusable_row_notices(unusable)


def open_converted(
    folder: Path,
    name: str,
    *,
    private: bool = False,
    hold_open: bool = False,
    on_damage: Callable[[str], Damaged] = damaged,
) -> Embedding:
    """Open a converted copy. Its rows are checked as they are read.

    `private` marks a visitor's upload. `on_damage` makes the error from the name.
    """
    record, error_for_damage = read_record(folder), partial(on_damage, name)
    count, dimensions, subwords = record["words"], record["dimensions"], record["subwords"]

    def rows_of(file: str, checksums: np.ndarray) -> RowFile:
        return RowFile(folder / file, dimensions, checksums, error_for_damage, hold_open=hold_open)

    try:
        word_list = (folder / "words.json").read_bytes()
        if hashlib.sha256(word_list).hexdigest() != record["words_sha256"]:
            raise ValueError("the words differ from their record")
        checksums = trusted_checksums(folder, record)
        words = json.loads(word_list)
        ngram_rows = subwords["words"] + subwords["buckets"] if subwords else 0
        if (len(words), len(checksums)) != (count, count + ngram_rows):
            raise ValueError("the number of rows differs from its record")
        vectors = rows_of(VECTORS_FILE, checksums[:count])
        ngrams = rows_of(MATRIX_FILE, checksums[count:]) if subwords else None
    except (OSError, ValueError) as error:
        raise error_for_damage() from error
    # The same bytes give other vectors under another reader, so the key is made from the result.
    content = record.get("checksums_sha256") or digest(checksums)
    # Two visitors share nothing, even if they upload equal files.
    owner = secrets.token_hex(8) if private else ""
    inputs = name, record["words_sha256"], dimensions, content, subwords, owner
    return Embedding(
        name,
        Vocabulary(words),
        dimensions,
        vectors.read,
        source_key(*inputs, private=private),
        tuple(record["notices"]),
        record["credit"],
        composer(ngrams.read, subwords) if ngrams else None,
        source=Path(record["source"]),
        origin=record["sha256"] + (f"/{record['member']}" if record["member"] else ""),
    )
