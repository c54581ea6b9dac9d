"""The samples that ship in data/samples: 8-bit vectors with a scale for each row."""

import hashlib
import io
import json
from functools import cache
from pathlib import Path

import numpy as np

from bias_core.base.keys import source_key
from bias_core.base.paths import DATA
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Vocabulary

SAMPLES = DATA / "samples"


@cache
def sample_names() -> tuple[str, ...]:
    """Return the samples' names, which are also their languages."""
    return tuple(sorted(path.stem for path in SAMPLES.glob("*.npz")))


def write_sample(
    target: Path, words: list[str], matrix: np.ndarray, exact_rows: np.ndarray, credit: str
) -> None:
    """Store a sample. `exact_rows` keep all their digits, so that published tests reproduce."""
    scales = np.abs(matrix).max(axis=1, keepdims=True) / 127
    np.savez(
        target,
        about=np.frombuffer(json.dumps({"words": words, "credit": credit}).encode(), np.uint8),
        codes=np.rint(matrix / scales).astype(np.int8),
        scales=scales,
        exact_rows=exact_rows,
        exact=matrix[exact_rows],
    )


@cache
def open_sample(name: str) -> Embedding:
    """Return a sample."""
    data = (SAMPLES / f"{name}.npz").read_bytes()
    stored = np.load(io.BytesIO(data))
    about = json.loads(stored["about"].tobytes())
    matrix = stored["codes"] * stored["scales"]
    matrix[stored["exact_rows"]] = stored["exact"]
    matrix.flags.writeable = False
    origin, credit = hashlib.sha256(data).hexdigest(), about["credit"]
    key = source_key(name, origin)
    vocabulary = Vocabulary(about["words"])
    return Embedding(
        name, vocabulary, matrix.shape[1], matrix.__getitem__, key, credit=credit, origin=origin
    )
