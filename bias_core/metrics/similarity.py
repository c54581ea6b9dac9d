"""Quality: how well cosines agree with people's ratings of words and sentences."""

import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.texts import Texts, look_up
from bias_core.geometry.linear import unit
from bias_core.geometry.statistics import interval, pearson, ranks
from bias_core.lexicon.benchmarks import Rated, sentence_similarity, word_similarity
from bias_core.lexicon.language import Feature, languages
from bias_core.metrics.metric import Measurement, Metric, correlation_of
from bias_core.study import Study

_FEWEST_PAIRS = 10
_TOKEN = re.compile(r"\w+(?=n't)|n't|'(?:s|re|ve|ll|d|m)\b|\w+(?:[-.]\w+)*")


@dataclass(frozen=True, eq=False)
class Covered:
    """The pairs of a benchmark that are known whole."""

    first: np.ndarray
    second: np.ndarray
    scores: np.ndarray
    used: tuple[str, ...]
    missing: tuple[str, ...]


@memoized
def covered(first: Embedding, second: Embedding, rated: Rated) -> Covered:
    """Look a benchmark's left words up in one embedding and its right words in another."""
    sides = ((first, rated.first), (second, rated.second))
    rows = [[embedding.vocabulary.find(word) for word in words] for embedding, words in sides]
    whole = [i for i, pair in enumerate(zip(*rows, strict=True)) if None not in pair]
    if len(whole) < _FEWEST_PAIRS:
        raise InputError(
            "The embedding knows only {count} of the benchmark's {total} pairs.",
            count=len(whole),
            total=len(rated.scores),
        )
    words = (*rated.first, *rated.second)
    missing = [word for word, row in zip(words, rows[0] + rows[1], strict=True) if row is None]
    used = [side[i] for i in whole for side in (rated.first, rated.second)]
    left, right = (np.array([side[i] for i in whole]) for side in rows)
    return Covered(
        left, right, rated.scores[whole], *(tuple(dict.fromkeys(w)) for w in (used, missing))
    )


def rate(
    first: Embedding, second: Embedding, pairs: Covered, rated: Rated, *, by_rank: bool
) -> Measurement:
    """Correlate the cosines of covered pairs with their ratings, by Pearson or by Spearman."""
    cosines = np.einsum("ij,ij->i", first.unit(pairs.first), second.unit(pairs.second))
    ours, theirs = (ranks(side) if by_rank else side for side in (cosines, pairs.scores))
    found = correlation_of(ours, theirs, pairs.used, pairs.missing)
    details = {"pairs": len(cosines), "of": len(rated.scores)}
    return replace(found, details=details, credit=rated.credit)


def _words(study: Study, embedding: Embedding, *, file: str) -> Measurement:
    rated = word_similarity(file)
    pairs = covered(study.embedding, study.embedding, rated)
    return rate(embedding, embedding, pairs, rated, by_rank="semeval" not in file)


def _mean_over_sets(parts: dict[str, Measurement]) -> Measurement:
    values = {name: part.value for name, part in parts.items() if part.value is not None}
    resampled = np.mean([np.asarray(part.resampled) for part in parts.values()], axis=0)
    return Measurement(
        float(np.mean(list(values.values()))),
        tuple(dict.fromkeys(word for part in parts.values() for word in part.used)),
        tuple(dict.fromkeys(word for part in parts.values() for word in part.missing)),
        interval(resampled),
        details=values,
        credit="; ".join(dict.fromkeys(part.credit for part in parts.values())),
        resampled=resampled,
    )


def _mean_words(study: Study, embedding: Embedding, *, files: dict[str, str]) -> Measurement:
    return _mean_over_sets(
        {name: _words(study, embedding, file=file) for name, file in files.items()}
    )


@memoized
def _tokenised(original: Embedding, task: Rated) -> Texts:
    sentences = (_TOKEN.findall(text.lower()) for text in (*task.first, *task.second))
    words = ([token for token in tokens if any(map(str.isalpha, token))] for tokens in sentences)
    texts = look_up(original.vocabulary, words)
    if len(texts.used) < len(texts.missing):
        raise InputError("The embedding knows fewer than half of the words in these sentences.")
    return texts


def _sentences(study: Study, embedding: Embedding, *, year: str) -> Measurement:
    parts, normalised = {}, []
    for task in sentence_similarity(year):
        texts = _tokenised(study.embedding, task)
        vectors = embedding.vectors(texts.rows)
        raw, of_unit = (
            np.einsum("ij,ij->i", *np.split(unit(texts.means(words)), 2))
            for words in (vectors, unit(vectors))
        )
        name = task.file.rpartition("/")[2].partition(".")[0]
        found = correlation_of(raw, task.scores, texts.used, texts.missing)
        parts[name] = replace(found, credit=task.credit)
        normalised.append(pearson(of_unit, task.scores))
    mean = _mean_over_sets(parts)
    # Length weights a word in the mean, so methods that return unit vectors need this baseline.
    details = {**mean.details, "with_unit_vectors": float(np.mean(normalised))}
    return replace(mean, details=details)


_OFFLINE = {"WS-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}
_ENGLISH = {
    name: f"wordsim_en/EN-{file}.txt"
    for name, file in {
        "RG-65": "RG-65",
        "WS-353": "WS-353-ALL",
        "RW": "RW-STANFORD",
        "MEN": "MEN-TR-3k",
        "MTurk-287": "MTurk-287",
        "MTurk-771": "MTurk-771",
        "SimLex-999": "SIMLEX-999",
        "SimVerb-3500": "SimVerb-3500",
    }.items()
}
_AGREEMENT = Message("How well cosines agree with people's ratings of word similarity")
_QUALITY = partial(
    Metric, citation="Yang and Feng 2020", ideal=None, independent=True, format=".4f"
)
METRICS = (
    _QUALITY(
        "similarity",
        Message("Word similarity"),
        Message(
            "{agreement}: the mean Spearman correlation on WS-353 and SimLex-999.",
            agreement=_AGREEMENT,
        ),
        table="words",
        compute=partial(_mean_words, files=_OFFLINE),
        live=True,
        needs=("wordsim-en",),
        format=".3f",
    ),
    _QUALITY(
        "similarity-mean",
        Message("Mean of eight sets"),
        Message(
            "{agreement}: the mean Spearman correlation on Biagi and Ronchieri's eight sets.",
            agreement=_AGREEMENT,
        ),
        table="words",
        compute=partial(_mean_words, files=_ENGLISH),
        needs=("wordsim-en",),
    ),
    *(
        _QUALITY(
            f"similarity-{prefix}{name.lower()}",
            Message("{name} similarity", name=name),
            Message(
                "{agreement} in {name} ({value}).",
                agreement=_AGREEMENT,
                name=name,
                value="Pearson" if name == "SemEval" else "Spearman",
            ),
            table="words",
            compute=partial(_words, file=file),
            needs=(benchmark,),
        )
        for prefix, benchmark, files in (
            ("", "wordsim-en", _ENGLISH),
            *((f"{one.code}-", one.code, one.similarity) for one in languages()),
        )
        for name, file in files.items()
    ),
    *(
        _QUALITY(
            f"sts-{year.lower()}",
            year if year == "SICK" else Message("STS {year}", year=year),
            joined(
                [
                    Message(
                        "How well mean word vectors agree with people's ratings of sentence "
                        "similarity (Pearson)."
                    ),
                    Message("This has three of the five tasks.") if year == "2012" else "",
                ]
            ),
            table="sentences",
            compute=partial(_sentences, year=year),
            needs=(Feature.WORD_TABLE, "sts"),
        )
        for year in ("2012", "2013", "2014", "2015", "SICK")
    ),
)
