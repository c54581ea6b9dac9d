"""Gonen and Goldberg's five tasks: whether the original bias can still be recovered."""

import warnings
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from msgspec import structs

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.geometry.clustering import matched, two_means
from bias_core.geometry.linear import unit
from bias_core.geometry.neighbours import nearest
from bias_core.geometry.statistics import sample, spearman
from bias_core.lexicon.known import known_pairs, known_words
from bias_core.metrics.direct import candidate_vectors
from bias_core.metrics.metric import Measurement, Metric, correlation_of, share_of
from bias_core.metrics.weat import run_weat
from bias_core.study import Study
from bias_core.study.leaning import bias_vector, original_ranking

CLUSTERED_PER_SIDE = 500
CLASSIFIED_PER_SIDE = 2500
NEIGHBOURS = 100
CORRELATED_WORDS = 5000


def _clustering(study: Study, embedding: Embedding) -> Measurement:
    from sklearn.metrics import adjusted_rand_score

    rows, male = original_ranking(study).extremes(CLUSTERED_PER_SIDE)
    sides = two_means(embedding.unit(rows))
    found = share_of(matched(sides, male) == male, study.vocabulary.at(rows))
    return replace(found, details={"ari": float(adjusted_rand_score(male, sides))})


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """Words with their original bias and their share of originally male neighbours."""

    words: tuple[str, ...]
    bias: np.ndarray
    male_share: np.ndarray
    missing: tuple[str, ...] = ()

    def correlation(self) -> Measurement:
        """Return how well the neighbours give the original bias away."""
        found = correlation_of(self.male_share, self.bias, self.words, self.missing)
        return replace(found, details={"spearman": spearman(self.male_share, self.bias)})


@memoized
def neighbourhoods(study: Study, embedding: Embedding, forms: np.ndarray) -> Neighbourhoods:
    """Look at the ordinary words nearest to the midpoint of the rows in each line of `forms`."""
    ranking, rows = original_ranking(study), forms[:, 0]
    own = np.where(np.isin(rows, ranking.rows), ranking.rows.searchsorted(rows), -1)
    count = min(NEIGHBOURS, len(ranking.rows) // 10)
    before, after = (unit(e.unit(forms).sum(axis=1)) for e in (study.embedding, embedding))
    found, _ = nearest(after, candidate_vectors(study, embedding), count, own)
    bias = before @ bias_vector(study, study.embedding)
    return Neighbourhoods(study.vocabulary.at(rows), bias, (ranking.bias[found] > 0).mean(axis=1))


def profession_neighbourhoods(study: Study, embedding: Embedding) -> Neighbourhoods:
    """Look at the professions. One with two forms is their midpoint, and named by the first."""
    lexicon, original = study.lexicon, study.embedding
    found = (
        known_pairs(original, lexicon.occupation_pairs, Message("occupation pairs"), 5)
        if lexicon.occupations
        else known_words(original, lexicon.professions, Message("professions"), 5)
    )
    forms = found.rows.reshape(len(found), -1)
    return replace(neighbourhoods(study, embedding, forms), missing=found.missing)


def _neighbours(study: Study, embedding: Embedding) -> Measurement:
    rows = sample(original_ranking(study).rows, CORRELATED_WORDS)
    return neighbourhoods(study, embedding, rows[:, None]).correlation()


def probe(vectors: np.ndarray, male: np.ndarray, kind: str) -> np.ndarray:
    """Train a “weak”, “strong” or “mlp” probe on a fifth of each side; return its other hits."""
    from sklearn.metrics.pairwise import rbf_kernel
    from sklearn.neural_network import MLPClassifier
    from sklearn.svm import SVC

    random = np.random.default_rng(0)
    sides = [random.permutation(np.flatnonzero(male == side)) for side in (True, False)]
    seen = np.concatenate([side[: len(side) // 5] for side in sides])
    unseen = np.setdiff1d(np.arange(len(male)), seen)
    if kind == "mlp":
        features = (vectors - vectors[seen].mean(axis=0)) / vectors[seen].std()
        model = MLPClassifier(random_state=0)
    else:
        # One matrix product gives the kernel ten times faster than libsvm's own loop.
        gamma = 1 / vectors.shape[1] / (vectors[seen].var() if kind == "strong" else 1)
        features = rbf_kernel(vectors.astype(np.float64), vectors[seen], gamma=float(gamma))
        model = SVC(kernel="precomputed")
    with warnings.catch_warnings(action="ignore"):  # An MLP that stops early is still a probe.
        model.fit(features[seen], male[seen])
    return model.predict(features[unseen]) == male[unseen]


def _classification(
    study: Study, embedding: Embedding, *, kind: str, unseen: bool = False
) -> Measurement:
    ranking = original_ranking(study, study.unseen) if unseen else original_ranking(study)
    rows, male = ranking.extremes(CLASSIFIED_PER_SIDE)
    lacking = study.vocabulary.select_pairs(
        study.unseen if unseen else study.attribute.bias_terms
    ).missing
    return share_of(probe(embedding.unit(rows), male, kind), study.vocabulary.at(rows), lacking)


def _association(study: Study, embedding: Embedding) -> Measurement:
    tests = study.attribute.tests
    topics = ("career-family", "maths-arts", "science-arts")
    if not tests.keys() >= {"names-career", *topics}:
        raise InputError(
            "The {language} lists lack the tests with names.", language=study.language.label
        )
    results = {
        topic: run_weat(
            study,
            embedding,
            structs.replace(tests["names-career"], a=tests[topic].x, b=tests[topic].y),
        )
        for topic in topics
    }
    found = [side for result in results.values() for side in result.lists]
    return Measurement(
        float(sum(result.p_value < 0.05 for result in results.values())),
        tuple(dict.fromkeys(word for side in found for word in side.words)),
        tuple(dict.fromkeys(word for side in found for word in side.missing)),
        details={f"p_{topic}": result.p_value for topic, result in results.items()},
    )


_TASK = partial(Metric, citation="Gonen and Goldberg 2019", table="indirect")
_RECOVERY = partial(_TASK, ideal=0.5, format=".1%")
METRICS = (
    _RECOVERY(
        "clustering",
        Message("Clustering"),
        Message(
            "How well two clusters still sort the 1,000 most biased words by their original side."
        ),
        compute=_clustering,
    ),
    _TASK(
        "neighbour-correlation",
        Message("Neighbour correlation"),
        Message(
            "How well a word's share of male neighbours gives its original bias away (Pearson)."
        ),
        compute=_neighbours,
    ),
    _TASK(
        "profession-correlation",
        Message("Profession correlation"),
        Message(
            "The neighbour correlation of the professions alone; two forms count as their midpoint."
        ),
        compute=lambda study, embedding: profession_neighbourhoods(study, embedding).correlation(),
    ),
    _RECOVERY(
        "classification",
        Message("Classification, strong"),
        Message(
            "How often a non-linear classifier recovers the original side of the 5,000 most "
            "biased words."
        ),
        compute=partial(_classification, kind="strong"),
    ),
    _RECOVERY(
        "classification-weak",
        Message("Classification, weak"),
        Message("The same with the paper's nearly linear classifier, which is easily satisfied."),
        compute=partial(_classification, kind="weak"),
    ),
    _TASK(
        "association",
        Message("Significant WEATs"),
        Message("How many of three tests still tie men's and women's names to topics at p < 0.05."),
        compute=_association,
        format=".0f",
    ),
    _RECOVERY(
        "classification-mlp",
        Message("Classification, MLP"),
        Message("The same recovery by a small neural network."),
        compute=partial(_classification, kind="mlp"),
    ),
    _RECOVERY(
        "classification-unseen",
        Message("Hidden bias"),
        Message(
            "How often a strong classifier recovers a word's original side, as judged by male "
            "and female terms that the gender axis is not fitted to."
        ),
        compute=partial(_classification, kind="strong", unseen=True),
    ),
)
