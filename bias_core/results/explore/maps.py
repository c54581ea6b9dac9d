"""Flat maps of the most biased words."""

from typing import NamedTuple

import numpy as np

from bias_core.base.cache import is_remembered, memoized
from bias_core.base.disk_cache import stored
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.clustering import matched, two_means
from bias_core.geometry.linear import principal_axes
from bias_core.geometry.umap_layout import umap_layout
from bias_core.metrics.indirect import CLUSTERED_PER_SIDE
from bias_core.results.explore.masks import masked
from bias_core.study import Study
from bias_core.study.leaning import original_ranking


def most_biased(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows on the map, and which of them leaned male in the original."""
    return original_ranking(study).extremes(CLUSTERED_PER_SIDE)


def _male_to_the_right(places: np.ndarray, male: np.ndarray) -> np.ndarray:
    """Turn a map, whose orientation means nothing, so that it reads like every other chart."""
    x, y = places[male].mean(axis=0) - places[~male].mean(axis=0)
    cosine, sine = np.cos(angle := np.arctan2(y, x)), np.sin(angle)
    return (places - places.mean(axis=0)) @ np.array([[cosine, -sine], [sine, cosine]])


def pca_map(study: Study, embedding: Embedding) -> np.ndarray:
    """Return the words' first two principal components."""
    rows, male = most_biased(study)
    vectors = embedding.unit(rows)
    return _male_to_the_right(vectors @ principal_axes(vectors, 2).T, male)


def has_umap(study: Study, embedding: Embedding) -> bool:
    """Whether `umap_map` would answer at once."""
    return is_remembered(umap_map, study, embedding)


@stored
def umap_map(study: Study, embedding: Embedding) -> np.ndarray:
    """Return the words' UMAP layout."""
    rows, male = most_biased(study)
    return _male_to_the_right(umap_layout(embedding.unit(rows)), male)


class MappedWord(NamedTuple):
    """A word or its mask, its place, and the id of its original side or of its cluster."""

    word: str
    x: float
    y: float
    group: str


@memoized
def word_map(study: Study, embedding: Embedding, umap: bool, by_cluster: bool) -> list[MappedWord]:
    """Map the most biased words, as Biagi and Ronchieri's Figure 1 does."""
    rows, male = most_biased(study)
    marks = matched(two_means(embedding.unit(rows)), male) if by_cluster else male
    groups = ("cluster-2", "cluster-1") if by_cluster else ("leaned-female", "leaned-male")
    places = (umap_map if umap else pca_map)(study, embedding).tolist()
    words = zip(masked(study, study.vocabulary.at(rows)), places, marks.tolist(), strict=True)
    return [MappedWord(word, x, y, groups[mark]) for word, (x, y), mark in words]
