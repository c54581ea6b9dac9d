"""Training GN-GloVe and its plain GloVe twin, from one start on the same records."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bias_core.base.disk_cache import cache_folder
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.scratch import Scratch
from bias_core.base.waiting import Progress
from bias_core.embeddings.corpus import check_limits
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.formats.writers import word2vec_bytes
from bias_core.embeddings.store import library
from bias_core.embeddings.training.cooccurrences import cooccurrences, count_words
from bias_core.embeddings.vocabulary import Vocabulary
from bias_core.geometry.linear import unit
from bias_core.lexicon.detection import choose_language
from bias_core.lexicon.language import Language
from bias_core.lexicon.word_lists import load_lexicon
from bias_core.study.axes import gender_direction

GENDER_WEIGHT = 0.8
_FEWEST_PAIRS = 3
_RECORDS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class TrainingSettings:
    """The settings of a training run. The defaults suit some millions of words."""

    dimensions: int = 100
    epochs: int = 15
    min_count: int = 5
    window: int = 10
    max_words: int = 50_000

    def __post_init__(self) -> None:
        check_limits(vars(self))


@dataclass(frozen=True)
class TrainedModels:
    """The two embeddings, the text's length and language, and the gendered pairs' rows."""

    plain: Embedding
    neutral: Embedding
    tokens: int
    language: Language
    pairs: np.ndarray

    def figures(self, embedding: Embedding) -> dict[str, float]:
        """Say how far gender has gathered in the last coordinate of one twin."""
        last = embedding.vectors(self.pairs)[..., -1]
        rest = embedding.vectors(np.arange(len(embedding)))[:, :-1]
        leftover = unit((rest[self.pairs[:, 0]] - rest[self.pairs[:, 1]]).mean(axis=0))
        direction = gender_direction(embedding, load_lexicon(self.language).gendered_pairs)
        return {
            "gender_direction_in_last": float(direction[-1] ** 2),
            "signs_right": float((last * [1, -1] > 0).mean()),
            "neutral_leaning": float(
                np.abs(unit(np.delete(rest, self.pairs.ravel(), 0)) @ leftover).mean()
            ),
        }


def train_models(
    corpus: Path, plan: TrainingSettings, code: str | None, progress: Progress
) -> TrainedModels:
    """Train both models on a UTF-8 text, which may be packed."""
    from bias_core.embeddings.training.glove import Model

    try:
        words, tokens = count_words(
            corpus, plan.min_count, plan.max_words, lambda f: progress(0.03 * f)
        )
    except InputError as error:
        raise error.within("Cannot read {name}: {fault}.", name=corpus.name) from error
    vocabulary = Vocabulary(words)
    language = choose_language(vocabulary, corpus.name, code)
    pairs = vocabulary.select_pairs(load_lexicon(language).gendered_pairs).rows
    if len(pairs) < _FEWEST_PAIRS:
        raise InputError(
            "{name} has {count} gendered pairs (such as man and woman) that occur "
            "{min_count} times or more, and {fewest_pairs} are needed: use a longer text.",
            name=corpus.name,
            count=len(pairs),
            min_count=plan.min_count,
            fewest_pairs=_FEWEST_PAIRS,
        )
    # GloVe's cap of 100 would give nearly all pairs of a small corpus almost no weight.
    cap = float(np.clip(tokens / 500_000, 10, 100))
    models = [Model(len(words), plan.dimensions, pairs, weight) for weight in (0.0, GENDER_WEIGHT)]
    with Scratch(cache_folder()) as folder, ThreadPoolExecutor(2) as pool:
        records = cooccurrences(
            corpus, words, tokens, plan.window, folder, lambda f: progress(0.03 + 0.07 * f)
        )
        for epoch in range(plan.epochs):
            genders = [model.gender() for model in models]
            for start in range(0, len(records), _RECORDS_AT_ONCE):
                part = records[start : start + _RECORDS_AT_ONCE]
                list(pool.map(Model.train, models, [part] * 2, genders, [cap] * 2))
                progress(0.1 + 0.9 * (epoch + (start + len(part)) / len(records)) / plan.epochs)
    plain, neutral = (Embedding.of(words, model.vectors.sum(axis=0)) for model in models)
    return TrainedModels(plain, neutral, tokens, language, pairs)


def model_names(name: str) -> tuple[str, str]:
    """Return the library names of the plain and the GN model, which must both be free."""
    names = f"{name}-glove", f"{name}-gn"
    for free in names:
        library.check_free(free)
    return names


def add_models(trained: TrainedModels, name: str) -> None:
    """Put both models into the library."""
    with Scratch(cache_folder()) as folder:
        for entry, embedding in zip(
            model_names(name), (trained.plain, trained.neutral), strict=True
        ):
            with (folder / entry).open("wb") as file:
                file.writelines(word2vec_bytes(embedding, binary=True))
            library.add(
                folder / entry,
                entry,
                language=trained.language.code,
                credit=Message("trained with bias-core"),
            )
