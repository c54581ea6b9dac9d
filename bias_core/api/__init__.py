"""The functions that `import bias_core` offers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from bias_core.base.errors import InputError
from bias_core.base.waiting import Progress
from bias_core.debias import DEFAULT_METHOD, prepare, prepare_all
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoding import encoding
from bias_core.embeddings.store.library import open_embedding
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.detection import check_list_language
from bias_core.lexicon.language import PARTNER_LANGUAGE
from bias_core.lexicon.readers.cells import read_list_file
from bias_core.lexicon.readers.lists import read_dictionary
from bias_core.lexicon.saved import LIST_SETS, UserLists
from bias_core.lexicon.word_lists import WeatLists
from bias_core.metrics import measure as measure_embedding
from bias_core.metrics.metric import Measurement
from bias_core.metrics.pairs import PairResult, own_pair_test
from bias_core.metrics.weat import run_weat
from bias_core.metrics.weat_result import WeatResult
from bias_core.results import comparison
from bias_core.results import export as exporting
from bias_core.results.explore import card
from bias_core.results.explore.movement import associations, example_entries, movement
from bias_core.results.explore.placement import PlacedWords, place_words
from bias_core.results.projects import open_project
from bias_core.results.table import Comparison
from bias_core.results.view import View
from bias_core.study import OWN_SEED, SEEDS, Study, open_study
from bias_core.study.typed_words import read_pair_entries, read_typed

Source = Any
"""A library name, a path, an Embedding, KeyedVectors, a DataFrame, a dict, or an encoder."""
Words = str | Sequence[str]


def load(
    source: Source,
    language: str | None = None,
    *,
    lists: str | Path = "default",
    project: str | Path | None = None,
    english: Source | None = None,
    seed: str | Path = "identical",
    progress: Progress = lambda _: None,
) -> Study:
    """Open a library name, a vector file or vectors in memory for study.

    Args:
        source: “de” and “en” are the samples.
        language: A code, such as “de” or “fr”; by default it is told from the vocabulary.
        lists: “default”, “authors”, or a file of lists saved from the dashboard.
        project: A project's file, whose lists are used in place of those.
        english: The partner for bilingual methods; by default the `en` sample.
        seed: What alignment starts from: “identical”, “dictionary”, “unsupervised”, “yours” for
            the dictionary in `lists`, or a file of words with their English ones.
        progress: Is told the share done while a file is converted.
    """
    study = open_study(source, language, progress)
    if project:
        own = open_project(Path(project)).lists_for(study.language)
    elif lists in LIST_SETS:
        own = UserLists(study.language.code, "authors" if lists == "authors" else "default")
    else:
        own = open_project(Path(lists)).only_lists(study.language)
    if seed not in (*SEEDS, OWN_SEED):
        own = structs.replace(own, dictionary=read_dictionary(read_list_file(Path(seed))))
    view = View(
        english=PARTNER_LANGUAGE if english is None else "",
        seed=str(seed) if seed in SEEDS else OWN_SEED,
    )
    return view.study(
        study.embedding,
        study.language,
        own,
        lambda _: open_study(english, PARTNER_LANGUAGE, progress).embedding,
    )


def opened_settings(given: dict[str, Any]) -> dict[str, Any]:
    """Open the second embedding that some settings may name."""
    other = given.get("other")
    if isinstance(other, str | Path):
        return given | {"other": open_embedding(other)}
    return given | {"other": other.embedding} if isinstance(other, Study) else given


def words(study: Study, words: Words) -> PlacedWords:
    """Place words on the gender axes."""
    (typed,) = read_typed(study, words)
    placed = place_words(study, typed.spellings.values())
    return PlacedWords(
        replace(item, word=word) for word, item in zip(typed.spellings, placed, strict=True)
    )


def neighbours(
    study: Study, words: Words, embedding: Embedding | None = None, *, count: int = card.NEIGHBOURS
) -> dict[str, dict[str, float]]:
    """Return each word's nearest neighbours among the 50,000 most frequent, with their cosines."""
    spellings = read_typed(study, words)[0].spellings
    rows = np.array([card.require_row(study, word) for word in spellings.values()], np.intp)
    return dict(
        zip(
            spellings,
            card.neighbours(study, _check_same_words(study, embedding), rows, count),
            strict=True,
        )
    )


def debiased(study: Study, method: str, strength: float = 1.0, **settings: Any) -> Embedding:
    """Return the debiased embedding, which reads like any other: `embedding["Arzt"]`."""
    return prepare(study, method, opened_settings(settings)).at(strength).in_file_order()


def _check_same_words(study: Study, embedding: Embedding | None) -> Embedding:
    if embedding is None:
        return study.embedding
    if embedding.words is study.embedding.words or embedding.words == study.embedding.words:
        return embedding
    order = study.vocabulary.file_rows
    if order is None or embedding.words != study.embedding.in_file_order().words:
        raise InputError(
            "{name} has other words than {other}: load it as a study of its own, or use "
            "compare with the method external.",
            name=embedding.name,
            other=study.embedding.name,
        )
    return embedding.reordered(order, study.vocabulary)


def measure(study: Study, metric: str, embedding: Embedding | None = None) -> Measurement:
    """Measure the original, or a debiased `embedding` of the same study."""
    return measure_embedding(study, _check_same_words(study, embedding), metric)


def encode(
    study: Study,
    texts: str | Sequence[str],
    embedding: Embedding | None = None,
    *,
    allow_unknown: bool = False,
    queries: bool = False,
) -> np.ndarray:
    """Return a row for each text. An encoder reads them as documents, or as `queries`."""
    given = [texts] if isinstance(texts, str) else list(texts)
    found = encoding(
        _check_same_words(study, embedding), given, allow_unknown=allow_unknown, queries=queries
    )
    return np.vstack(list(found.vectors()))


def weat(
    study: Study,
    x: Words,
    y: Words,
    a: Words,
    b: Words,
    *,
    embedding: Embedding | None = None,
    control_grammar: bool = False,
) -> WeatResult:
    """Test whether the targets `x` lean more to the attributes `a`, against `b`, than `y` do."""
    first, second, third, fourth = read_typed(study, x, y, a, b)
    lists = WeatLists(first.words, second.words, third.words, fourth.words)
    check_list_language(lists.x + lists.y + lists.a + lists.b, study.language)
    tested = _check_same_words(study, embedding)
    return run_weat(study, tested, lists, control_grammar=control_grammar)


def pair_test(
    study: Study, pairs: Sequence[Pair], *, embedding: Embedding | None = None
) -> PairResult:
    """Test whether one form of some pairs lies further from zero: `wpeat()`, `spread()`."""
    found, _ = read_pair_entries(study, tuple((male, female) for male, female in pairs))
    return own_pair_test(study, _check_same_words(study, embedding), found)


def compare(
    study: Study,
    methods: str | Iterable[str] = (),
    strength: float = 1.0,
    metrics: str | Iterable[str] = "summary",
    **settings: Any,
) -> Comparison:
    """Return the before/after table. `metrics` names metrics or whole tables, or is “all”."""
    names = [methods] if isinstance(methods, str) else list(methods) or [DEFAULT_METHOD]
    debiasers = prepare_all(study, names, opened_settings(settings))
    wanted = [metrics] if isinstance(metrics, str) else metrics
    columns = comparison.choose_metrics(study, wanted, debiasers)
    return comparison.compare(study, debiasers, strength, columns)


def save(
    study: Study,
    method: str,
    path: str | Path,
    strength: float = 1.0,
    *,
    force: bool = False,
    **settings: Any,
) -> list[Path]:
    """Write debiased vectors (word2vec text, or binary for .bin) or a model's folder."""
    return exporting.export(
        prepare(study, method, opened_settings(settings)), strength, path, force=force
    )


def chart(
    study: Study,
    words: Words = (),
    method: str | None = None,
    strength: float = 1.0,
    **settings: Any,
) -> Any:
    """Return an Altair chart of words beside the anchors; with a method, as they move."""
    from bias_core.present.charts.findings import scale_chart

    entries = read_typed(study, words, pairs=True)[0].words or example_entries(study)
    if method is None:
        return scale_chart(associations(study, entries)).to_altair()
    debiaser = prepare(study, method, opened_settings(settings))
    return scale_chart(movement(debiaser, strength, entries)).to_altair()
