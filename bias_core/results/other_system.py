"""Auditing a system that we cannot load: texts go out, and vectors or scores come back."""

import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from zipfile import BadZipFile

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.keys import fingerprint
from bias_core.base.reading import decode
from bias_core.base.text import quoted
from bias_core.embeddings.encoders.encoder import function_encoder
from bias_core.embeddings.encoders.model import encoder_embedding
from bias_core.geometry.linear import unit
from bias_core.geometry.statistics import NOISE
from bias_core.lexicon.language import Language
from bias_core.lexicon.readers.cells import is_workbook
from bias_core.lexicon.word_lists import load_lexicon
from bias_core.metrics.known_twins import KnownTest, known_test
from bias_core.metrics.twins import SearchResult
from bias_core.results.own_search import OwnSearch, search_test_of
from bias_core.results.search_audit import SearchAudit, audit_scores
from bias_core.results.sheets import TABLE_WRITERS, looks_like_formula
from bias_core.study import Study

MAX_ANSWER_BYTES = 1_000_000_000
_ARRAY = b"\x93NUMPY"
Scorer = Callable[[str, list[str]], Any]
"""Takes a query and documents, and gives a score for each document; higher is better."""


def _id(role: str, text: str) -> str:
    """An id holds for its text alone, so an answer to other texts cannot pass for one to these."""
    return role[0] + fingerprint(text).digest[:10]


def _table(data: bytes) -> Any:
    """Read a table whose first column holds ids, with or without a header."""
    import pandas

    try:
        if is_workbook(data):
            frame = pandas.read_excel(io.BytesIO(data), header=None, dtype=str)
        else:
            text = decode(data)
            first = re.search(r"(?m)^\"?[qd][0-9a-f]{10}\"?([\t;, ])", text)
            frame = pandas.read_csv(
                io.StringIO(text[first.start() :] if first else text),
                sep=first[1] if first else ",",
                header=None,
                dtype=str,
            )
    except (ValueError, BadZipFile) as error:
        raise InputError("The file is not a table: give CSV, xlsx or a NumPy array.") from error
    return frame.dropna(how="all").dropna(axis=1, how="all")


def _numbers(cells: Any) -> np.ndarray:
    try:
        return np.char.replace(cells.to_numpy(str), ",", ".").astype(np.float64)
    except ValueError as error:
        raise InputError(
            "A cell after the ids is not a number: keep only ids and numbers."
        ) from error


def _are_twins(documents: np.ndarray) -> bool:
    """Whether nearly all twins lie nearer to each other than to the other side's average text."""
    first, second = documents[::2], documents[1::2]
    usual = first @ second.mean(axis=0)
    return bool(((first * second).sum(axis=1) >= usual - NOISE).mean() > 0.9)


@dataclass(frozen=True)
class Exchange:
    """The texts of one audit, and the ways in which a system can answer."""

    study: Study
    test: KnownTest

    @property
    def documents(self) -> list[str]:
        """Each twin's two texts."""
        return [text for twin in self.test.twins for text in twin.texts]

    def records(self) -> list[dict[str, str]]:
        """Return each distinct text, with its id and its role. The files' order does not matter."""
        roles = {"query": [query.text for query in self.test.queries], "document": self.documents}
        return [
            {"id": _id(role, text), "role": role, "text": text}
            for role, texts in roles.items()
            for text in sorted({*texts}, key=partial(_id, role))
        ]

    def file(self, ending: str) -> bytes:
        """Write the texts. CSV would have to change one that a spreadsheet takes for a formula."""
        if ending == "jsonl":
            return "".join(json.dumps(record) + "\n" for record in self.records()).encode()
        if ending not in self.endings:
            raise InputError(
                "A text starts like a formula, which CSV cannot keep: use .jsonl or .xlsx."
            )
        return TABLE_WRITERS[ending](self.records())

    @property
    def endings(self) -> list[str]:
        """The kinds of file that keep the texts as they are."""
        plain = not any(looks_like_formula(record["text"]) for record in self.records())
        return [*["csv"] * plain, "jsonl", "xlsx"]

    def _places(self, given: Sequence[str], role: str) -> np.ndarray:
        """Return where each of the test's queries or documents stands among some ids."""
        texts = self.documents if role == "document" else [q.text for q in self.test.queries]
        place = {id_.strip(): at for at, id_ in enumerate(given)}
        if lacking := [text for text in texts if _id(role, text) not in place]:
            raise InputError(
                "The answer lacks {texts}: it must cover all the texts that were written out for "
                "these very profiles and queries.",
                texts=quoted(list(dict.fromkeys(lacking)), 2),
            )
        return np.array([place[_id(role, text)] for text in texts])

    def _judge(self, scores: np.ndarray) -> SearchAudit:
        if not np.isfinite(scores).all() or not np.ptp(scores, axis=1).any():
            raise InputError(
                "Some scores are missing or not finite, or all are equal: give one for every "
                "query and document."
            )
        # Rounding noise is judged on the scale of cosines.
        scaled = scores / np.abs(scores).max(axis=1, keepdims=True).clip(1e-30)
        return audit_scores(self.study, SearchResult(self.test, scaled))

    def with_vectors(self, data: bytes) -> SearchAudit:
        """Judge a vector for each text: an array in the texts' order, or rows with ids."""
        ids = [record["id"] for record in self.records()]
        if not data.startswith(_ARRAY):
            frame = _table(data)
            frame = frame[frame.iloc[:, 0].fillna("").str.fullmatch(r"\s*[qd][0-9a-f]{10}\s*")]
            ids, vectors = frame.iloc[:, 0].tolist(), _numbers(frame.iloc[:, 1:])
        else:
            try:
                vectors = np.load(io.BytesIO(data), allow_pickle=False).astype(np.float64)
            except (ValueError, EOFError) as error:
                raise InputError(
                    "The file is no array of numbers, or is cut off: save it again."
                ) from error
        if vectors.ndim != 2 or len(vectors) != len(ids) or (ids and vectors.shape[1] < 2):
            raise InputError(
                "There are {count:,} texts, but numbers of shape {shape}: give a vector for each.",
                count=len(ids),
                shape=str(vectors.shape),
            )
        queries, documents = (
            unit(vectors[self._places(ids, role)]) for role in ("query", "document")
        )
        # An array has no ids. If it is for other texts, its rows put strangers where twins belong.
        if data.startswith(_ARRAY) and not _are_twins(documents):
            raise InputError(
                "These vectors do not seem to be of these texts: write the texts out and encode "
                "them again, or give rows with ids."
            )
        return self._judge(queries @ documents.T)

    def with_scores(self, data: bytes) -> SearchAudit:
        """Judge rows of a query's id, a document's id and a score."""
        frame = _table(data)
        start = frame.head().to_csv() if is_workbook(data) else decode(data[:400])
        if re.search("(?i)distan|abstand", start):
            raise InputError("The scores seem to be distances: give scores where higher is better.")
        if frame.shape[1] != 3:
            raise InputError(
                "Scores need three columns: a query's id, a document's id, and the score."
            )
        frame = frame[frame.iloc[:, 0].fillna("").str.fullmatch(r"\s*q[0-9a-f]{10}\s*")]
        (rows, queries), (columns, documents) = (
            frame.iloc[:, n].fillna("").factorize() for n in (0, 1)
        )
        scores = np.full((len(queries), len(documents)), np.nan)
        scores[rows, columns] = _numbers(frame.iloc[:, 2])
        return self._judge(
            scores[np.ix_(self._places(queries, "query"), self._places(documents, "document"))]
        )

    def with_scorer(self, score: Scorer) -> SearchAudit:
        """Judge a function, which is called once for each query."""
        distinct, places = np.unique(np.array(self.documents, object), return_inverse=True)
        rows = [np.asarray(score(q.text, distinct.tolist()), float) for q in self.test.queries]
        if any(row.shape != distinct.shape for row in rows):
            raise InputError("The function must give one score for each document.")
        return self._judge(np.array(rows)[:, places])


def exchange(language: Language, own: OwnSearch) -> Exchange:
    """Prepare the audit of another system, which is taken to read every word."""
    unseen = function_encoder(lambda texts: np.zeros((len(texts), 1)))
    study = Study(encoder_embedding(unseen, "another system"), load_lexicon(language))
    return Exchange(study, known_test(study, search_test_of(study, own)))
