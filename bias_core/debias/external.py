"""A second embedding as the “after”: a GN-GloVe twin, or vectors that authors have released."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.keys import fingerprint
from bias_core.base.messages import Message
from bias_core.debias.edit import Edit
from bias_core.debias.method import BIAGI_RONCHIERI, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.encoder import Role
from bias_core.embeddings.formats.writers import respelled
from bias_core.embeddings.vocabulary import Vocabulary
from bias_core.geometry.linear import procrustes
from bias_core.study import Study

_FEWEST_SHARED = 10
_SAME_BASIS = 0.8
_ENCODED_WORDS = 1000


def _shared_encoders(study: Study, second: Embedding) -> tuple[Study, Embedding]:
    first, width = study.embedding, max(study.embedding.dimensions, second.dimensions)

    def padded(embedding: Embedding) -> Embedding:
        def encode(texts: Sequence[str], role: Role, *, public: bool) -> np.ndarray:
            vectors = embedding.encoder(texts, role, public=public)
            return np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))

        like_first = replace(first, name=embedding.name, dimensions=width)
        return like_first.encoding_by(encode, fingerprint(embedding, first, second))

    return replace(study, embedding=padded(first)) if width > first.dimensions else study, padded(
        second
    )


@memoized
def _shared(study: Study, second: Embedding, drop_last: bool) -> tuple[Study, Embedding]:
    """Return the study and the second embedding on their shared words and in one width."""
    first = study.embedding
    if (first.encode is None) != (second.encode is None):
        raise InputError(
            "Word vectors and a sentence encoder cannot be each other's before and after."
        )
    if first.encode:
        return _shared_encoders(study, second)
    rows: dict[int, int] = {}
    # In a lower-cased vocabulary, “arzt” stands for the most frequent spelling, “Arzt”.
    lowered = {} if first.vocabulary.cased else second.vocabulary.lowered()
    exported = respelled(first.words)
    for row, word in enumerate(first.words):
        other = lowered.get(word, second.vocabulary.find(word, strict=True))
        if (other := second.vocabulary.index.get(exported.get(row, ""), other)) is not None:
            rows.setdefault(other, row)
    if len(rows) < _FEWEST_SHARED:
        raise InputError(
            "{name} and {other} share only {count} words: choose two embeddings of one language.",
            name=first.name,
            other=second.name,
            count=len(rows),
        )
    kept = second.dimensions - drop_last
    width = max(first.dimensions, kept)
    own, file_rows = np.array(list(rows.values())), first.vocabulary.file_rows
    file_rows = None if file_rows is None else file_rows[own]

    def view(embedding: Embedding, chosen: np.ndarray, dimensions: int) -> Embedding:
        """Return some rows with their first coordinates, padded with zeros to `width`."""
        padding = (0, 0), (0, width - dimensions)
        return replace(
            embedding,
            vocabulary=Vocabulary(list(embedding.vocabulary.at(chosen)), file_rows),
            dimensions=width,
            read=lambda rows: np.pad(embedding.vectors(chosen[rows])[:, :dimensions], padding),
            # Which words are shared tells of both, so each view is as private as either.
            key=fingerprint(embedding, first, second, dimensions, width),
            compose=None,
        )

    if len(rows) < len(first) or width > first.dimensions:
        study = replace(study, embedding=view(first, own, first.dimensions))
    return study, view(second, np.array(list(rows)), kept)


def _narrow(study: Study, settings: Settings) -> Study:
    return _shared(study, settings["other"], settings["drop_last"])[0]


def fit_second(study: Study, settings: Settings, fitted_on: Sequence[str] | None = None) -> Edit:
    """Take the second embedding's vectors. `fitted_on` are the words behind them, if known."""
    narrowed, second = _shared(study, settings["other"], settings["drop_last"])
    first, rows = (
        narrowed.embedding,
        next(second.blocks())[: _ENCODED_WORDS if second.encode else None],
    )
    theirs, ours = second.unit(rows), first.unit(rows)
    rotation = procrustes(theirs, ours)
    # Turning an edited copy of the first would undo part of the edit.
    turned = np.vdot(theirs, ours) < _SAME_BASIS * np.vdot(theirs @ rotation, ours)
    notes = [
        Message(
            "Compared with {name} on the {count:,} words that both have.",
            name=second.name,
            count=len(second),
        )
    ]
    if fitted_on is None:
        notes.append(Message("Which words it was fitted on is not known, so no score is marked."))

    def turn(vectors: np.ndarray) -> np.ndarray:
        return vectors @ rotation if turned else vectors

    return Edit(
        lambda rows, _: turn(second.vectors(rows)),
        first.vocabulary.select(fitted_on or (), strict=True).rows,
        notes=tuple(notes[1:] if second.encode else notes),
        of_vector=turn if second.encode else None,
        second=second.encode,
    )


EXTERNAL = Method(
    "external",
    Message("Second embedding"),
    Message("Takes another embedding as the result, such as one trained with GN-GloVe."),
    "Zhao et al. 2018, for GN-GloVe",
    BIAGI_RONCHIERI,
    fit_second,
    (
        Setting(
            "other",
            Message("Second embedding"),
            None,
            Message("It is rotated onto the first, if need be."),
        ),
        Setting(
            "drop_last",
            Message("Drop its last coordinate"),
            False,
            Message("GN-GloVe gathers gender there. Drop it to measure bias; keep it for SemBias."),
        ),
    ),
    narrow=_narrow,
)
