"""The converted copy of a vector file: a folder that opens at once, by memory mapping."""

import hashlib
import json
import os
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

import numpy as np

from bias_core.embedding import Embedding
from bias_core.errors import InputError
from bias_core.geometry.linear import lengths
from bias_core.store.archive import ChooseMember
from bias_core.store.fasttext_binary import composer
from bias_core.store.formats import read_rows
from bias_core.store.scratch import Scratch
from bias_core.store.spacy_model import model_files
from bias_core.store.stream import CHUNK_BYTES, Blocks, Progress, Reading, Stated, check_shape
from bias_core.text import counted, quoted
from bias_core.vocabulary import Vocabulary

FORMAT_VERSION = 1


class Damaged(InputError):
    """A converted copy no longer holds what was written."""


def _source_files(source: Path) -> list[Path]:
    return model_files(source) if source.is_dir() else [source]


def stamp(source: Path) -> list[int]:
    """Return numbers that change when the file does, even if its date is put back."""
    states = [path.stat() for path in _source_files(source)]
    return [n for state in states for n in (state.st_size, state.st_mtime_ns, state.st_ctime_ns)]


def _sha256(source: Path, abandoned: threading.Event) -> str:
    digest = hashlib.sha256()
    for path in _source_files(source):
        with path.open("rb") as file:
            while not abandoned.is_set() and (chunk := file.read(CHUNK_BYTES // 4)):
                digest.update(chunk)
    return digest.hexdigest()


def _bit_sum(matrix: np.ndarray) -> int:
    return int(matrix.view("<u4").sum(dtype=np.uint64))


def convert(
    source: Path,
    target: Path,
    *,
    member: str | None = None,
    trust_pickle: bool = False,
    stated: Stated | None = None,
    progress: Progress = lambda _: None,
    details: dict[str, str] | None = None,
) -> None:
    """Build the copy of `source` at `target`, which appears whole or not at all."""
    before, abandoned = stamp(source), threading.Event()
    with Scratch(target.parent) as folder, ThreadPoolExecutor(2) as pool:
        reading = Reading(folder, stated or Stated())
        checksum = pool.submit(_sha256, source, abandoned)
        try:
            rows = read_rows(source, reading, progress, member=member, trust_pickle=trust_pickle)
            with (folder / "vectors.f32").open("wb") as file:
                words, dimensions, bit_sum = _write_usable(rows, file, reading, pool)
        except BaseException as error:
            abandoned.set()
            if isinstance(error, InputError) and not isinstance(error, ChooseMember):
                raise InputError(f"Cannot read {source.name}: {error}.") from error
            raise
        word_list = json.dumps(words).encode()
        (folder / "words.json").write_bytes(word_list)
        record = {
            "version": FORMAT_VERSION,
            "words": len(words),
            "dimensions": dimensions,
            "format": reading.format,
            "notices": reading.notices,
            "subwords": reading.subwords,
            "source": str(source.resolve()),
            "member": member,
            "stamp": before,
            "sha256": checksum.result(),
            "words_sha256": hashlib.sha256(word_list).hexdigest(),
            "bit_sum": bit_sum,
            "written": (folder / "vectors.f32").stat().st_mtime_ns,
            **(details or {}),
        }
        if stamp(source) != before:
            raise InputError(f"{source.name} changed while it was read: wait until it is complete.")
        (folder / "record.json").write_text(json.dumps(record, indent=1))
        os.rename(folder, target)


def _write_usable(
    rows: Blocks, file: IO[bytes], reading: Reading, pool: ThreadPoolExecutor
) -> tuple[list[str], int, int]:
    """Write each word's first usable row, and note all that is left out."""
    kept: dict[str, None] = {}
    repeated: list[str] = []
    unusable: list[str] = []
    total = dimensions = bit_sum = 0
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
        bit_sum += _bit_sum(block)
        writing.result()
        writing = pool.submit(file.write, block.data)  # While the next block is parsed.
    writing.result()
    if not kept:
        raise InputError("it holds no usable vector: export the vectors again")
    reading.notices += _notices(reading.promised, total, repeated, unusable, list(kept))
    return list(kept), dimensions, bit_sum % 2**64


def _notices(
    promised: int | None, total: int, repeated: list[str], unusable: list[str], kept: list[str]
) -> list[str]:
    notices = []
    if promised is not None and promised != total:
        notices.append(f"The header promises {counted(promised, 'row')}, the file has {total:,}.")
    if repeated:
        count = counted(len(repeated), "repeated word")
        notices.append(f"{count}, of which the first row is kept: {quoted(repeated)}.")
    if unusable:
        count = counted(len(unusable), "unusable row")
        notices.append(f"{count} left out (zero, not a number or no word): {quoted(unusable)}.")
    if broken := [word for word in kept if "\ufffd" in word]:
        count = counted(len(broken), "word")
        notices.append(f"{count} with bytes that are not UTF-8, shown as �: {quoted(broken)}.")
    return notices


def _damaged(name: str) -> Damaged:
    return Damaged(f"The stored copy of {name} is damaged: remove it and add its file again.")


def read_record(folder: Path) -> dict[str, Any]:
    """Return what a converted copy says about itself."""
    try:
        record = json.loads((folder / "record.json").read_bytes())
        newer = record["version"] > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(folder.name) from error
    if newer:
        raise InputError(f"{folder.name} was stored by a newer bias-core: upgrade to open it.")
    return dict(record)


def open_converted(folder: Path, name: str, *, private: bool = False) -> Embedding:
    """Map a converted copy into memory, after checking that it is intact."""
    record = read_record(folder)
    try:
        word_list = (folder / "words.json").read_bytes()
        shape = record["words"], record["dimensions"]
        matrix = np.asarray(np.memmap(folder / "vectors.f32", "<f4", "r")).reshape(shape)
        # Reading the whole matrix is worth it only if something has touched the file.
        untouched = (folder / "vectors.f32").stat().st_mtime_ns == record["written"]
        intact = untouched or _bit_sum(matrix) == record["bit_sum"]
        intact = intact and hashlib.sha256(word_list).hexdigest() == record["words_sha256"]
        subwords = record["subwords"]
        # Cached results hold names, so two visitors must not share them even for equal files.
        owner = f"#{secrets.token_hex(8)}" if private else ""
        origin = record["sha256"] + (f"/{record['member']}" if record["member"] else "")
        embedding = Embedding(
            name,
            Vocabulary(json.loads(word_list)),
            shape[1],
            matrix.__getitem__,
            origin + owner,
            tuple(record["notices"]),
            record.get("credit", ""),
            private,
            composer(folder, shape[1], subwords) if subwords else None,
            source=Path(record["source"]),
            origin=origin,
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(name) from error
    if not intact:
        raise _damaged(name)
    return embedding
