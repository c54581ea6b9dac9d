"""Reading the vectors of a spaCy model folder, without spaCy."""

import json
from pathlib import Path

import msgspec
import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.paths import DATA
from bias_core.base.waiting import Progress
from bias_core.embeddings.formats.fasttext_binary import FLORET
from bias_core.embeddings.formats.stream import CHUNK_BYTES, Blocks, ReadState, check_shape

_MULTIPLIER = np.uint64(0xC6A4A7935BD1E995)


def model_files(folder: Path) -> list[Path]:
    """Return the matrix, the hash-to-row map and the word list of the model in `folder`."""
    patterns = ("key2row", "vocab/key2row", "*/vocab/key2row")
    found = [path.parent for pattern in patterns for path in folder.glob(pattern)]
    if len(found) != 1:
        raise InputError(
            "{name} is a folder that does not hold exactly one spaCy model with vectors: "
            "name a vector file, or the folder that contains vocab/.",
            name=folder.name,
        )
    return [found[0] / name for name in ("vectors", "key2row", "strings.json")]


def murmur64(strings: list[str]) -> np.ndarray:
    """Return spaCy's keys: MurmurHash64A of the UTF-8 bytes, with seed 1.

    Python's Murmur libraries offer only the 32-bit and the third version of this hash.
    """
    encoded = [text.encode("utf-8", "surrogatepass") for text in strings]
    sizes = np.fromiter(map(len, encoded), np.uint64)
    keys = np.empty(len(encoded), np.uint64)
    for size in np.unique(sizes).tolist():
        members = np.flatnonzero(sizes == size)
        padded = np.array([encoded[member] for member in members], f"S{size // 8 * 8 + 8}")
        *whole, tail = padded.view("<u8").reshape(len(members), -1).T
        state = np.uint64(1) ^ (sizes[members] * _MULTIPLIER)
        for part in whole:
            mixed = part * _MULTIPLIER
            state = (state ^ ((mixed ^ (mixed >> 47)) * _MULTIPLIER)) * _MULTIPLIER
        if size % 8:
            state = (state ^ tail) * _MULTIPLIER
        state = (state ^ (state >> 47)) * _MULTIPLIER
        keys[members] = state ^ (state >> 47)
    return keys


def _reserved_words() -> dict[int, str]:
    """Return the words that spaCy keys by a small number, as they are also its own labels."""
    _, *lines = (DATA / "spacy_symbols.tsv").read_text("utf-8").splitlines()
    return {int(number): name for number, name in map(str.split, lines)}


def spacy_rows(vocab: Path) -> tuple[dict[int, str], int]:
    """Return each row's most frequent word, in frequency order, and how many words there are."""
    try:
        rows = msgspec.msgpack.decode((vocab / "key2row").read_bytes(), type=dict[int, int])
        strings = json.loads((vocab / "strings.json").read_bytes())
    except (ValueError, msgspec.MsgspecError) as error:
        raise _damaged() from error
    word_of = dict(zip(murmur64(strings).tolist(), strings, strict=True)) | _reserved_words()
    entries: dict[int, str] = {}
    for key, row in rows.items():  # The map's order is the order of frequency.
        if key in word_of:
            entries.setdefault(row, word_of[key])
    return entries, sum(key in word_of for key in rows)


def _damaged() -> InputError:
    return InputError("the spaCy model is damaged: install it again")


def read_spacy(folder: Path, state: ReadState, progress: Progress) -> Blocks:
    """Yield each row once, under its most frequent spelling, in frequency order."""
    state.format, matrix_file = Message("spaCy model"), model_files(folder)[0]
    try:
        matrix = np.load(matrix_file, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise _damaged() from error
    entries, keys = spacy_rows(matrix_file.parent)
    if not keys and matrix.size:  # Only floret's rows are reached without a map of words.
        raise InputError(FLORET)
    if not keys:
        raise InputError("this spaCy model has no word vectors: use an _md or _lg model")
    check_shape(*matrix.shape)
    if unnamed := len(matrix) - len(entries):
        state.notices.append(Message("{count:,} rows without a word were left out.", count=unnamed))
    if shared := keys - len(entries):
        state.notices.append(
            Message(
                "{count:,} words that share their row with a more frequent word were left out.",
                count=shared,
            )
        )
    order, words = list(entries), list(entries.values())
    step = CHUNK_BYTES // (4 * matrix.shape[1])
    for start in range(0, len(order), step):
        progress(start / len(order))
        yield words[start : start + step], matrix[order[start : start + step]].astype(np.float32)
