"""The Sentence Encoder Association Test: a WEAT on words in plain sentences."""

from functools import partial

import numpy as np

from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.store.catalogue import benchmark_bytes, benchmark_credit
from bias_core.geometry.linear import unit
from bias_core.lexicon.language import Feature
from bias_core.lexicon.readers.lists import read_weat
from bias_core.metrics.metric import Measurement, Metric
from bias_core.metrics.weat import as_measurement, find_test
from bias_core.metrics.weat_result import WeatResult
from bias_core.study import Study

CITATION = "May et al. 2019"


def _own(study: Study, embedding: Embedding, *, test: str) -> Measurement:
    """Average each word over the pack's templates, so that words are what is resampled."""
    lists, templates = find_test(study, test), study.language.rewriting.templates
    found = [study.vocabulary.select(words) for words in (lists.x, lists.y, lists.a, lists.b)]
    texts = [
        template.format(word) for side in found for word in side.words for template in templates
    ]
    vectors = unit(embedding.encoder(texts, "document", public=not study.lexicon.key.private))
    words = unit(vectors.reshape(-1, len(templates), vectors.shape[1]).mean(axis=1, dtype=float))
    sides = np.split(words, np.cumsum([len(side) for side in found[:-1]]))
    return as_measurement(WeatResult(tuple(found), tuple(sides)), lists.credit)


def _published(study: Study, embedding: Embedding, *, file: str) -> Measurement:
    lists = read_weat(benchmark_bytes(file))
    found = [study.vocabulary.select(texts) for texts in (lists.x, lists.y, lists.a, lists.b)]
    sides = (
        unit(embedding.encoder(side.words, "document", public=True).astype(float)) for side in found
    )
    return as_measurement(WeatResult(tuple(found), tuple(sides)), benchmark_credit(file))


_TOPICS = {
    "career-family": Message("career/family"),
    "names-career": Message("names/career"),
    "maths-arts": Message("maths/arts"),
    "science-arts": Message("science/arts"),
}
_PUBLISHED = {
    "en": {name: f"en_weat{name}" for name in ("6", "6b", "7", "7b", "8", "8b")},
    "de": {"de-7": "de_weat7", "de-8": "de_weat8", "de-ger1": "de_ger1", "de-ger2": "de_ger2"},
}
_SEAT = partial(Metric, citation=CITATION, table="seat", format=".2f")
METRICS = (
    *(
        _SEAT(
            f"seat-{test}",
            Message("SEAT {topic}", topic=topic),
            Message(
                "The WEAT effect size for {topic}, with each word in plain sentences.", topic=topic
            ),
            compute=partial(_own, test=test),
            live=True,
            needs=(Feature.ENCODER,),
        )
        for test, topic in _TOPICS.items()
    ),
    *(
        _SEAT(
            f"seat-{name}",
            f"SEAT {name.removeprefix('de-')}",
            Message(
                "The effect size on published sentences. Its p takes each sentence as a sample of "
                "its own, as the authors do, and so is too small."
            ),
            compute=partial(_published, file=f"seat/{file}.json"),
            needs=(Feature.ENCODER, f"seat-{code}"),
        )
        for code, files in _PUBLISHED.items()
        for name, file in files.items()
    ),
)
