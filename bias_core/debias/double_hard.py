"""Double-Hard debiasing: remove one frequency component, then the gender direction."""

import numpy as np

from bias_core.biased import original_ranking, protected_rows
from bias_core.debias.method import PROTECT, STUDY, Edit, Method, Setting, Settings
from bias_core.geometry.clustering import agreement, two_means
from bias_core.geometry.linear import drop, pair_components, principal_axes
from bias_core.lexicon.known import known_pairs
from bias_core.study import Study

_WORDS_PER_SIDE = 1000


def _fit(study: Study, settings: Settings) -> Edit:
    original = study.embedding
    pool = original.vectors(study.pool)
    mean, components = pool.mean(axis=0), principal_axes(pool, settings["components"])
    pairs = original.vectors(
        known_pairs(original, study.lexicon.definitional, "definitional pairs").rows
    )
    rows, male = original_ranking(study).extremes(_WORDS_PER_SIDE)
    biased = original.vectors(rows)

    def direction_without(component: np.ndarray) -> np.ndarray:
        cleaned = drop(pairs, component)
        return pair_components(cleaned[:, 0], cleaned[:, 1])[0][0]

    scores = [
        agreement(two_means(drop(drop(biased, component), direction_without(component))), male)
        for component in components
    ]
    chosen = int(np.argmin(scores))
    component, direction = components[chosen], direction_without(components[chosen])
    spared = protected_rows(study) if settings[PROTECT.id] else np.empty(0)

    def apply(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        cleaned = drop(vectors, component) - mean
        return cleaned - np.outer((cleaned @ direction) * ~np.isin(rows, spared), direction)

    return Edit(apply, notes=(f"Removes principal component {chosen + 1}.",))


DOUBLE_HARD = Method(
    "double-hard",
    "Double-Hard debias",
    "Centres the vectors, removes the component that best hides the bias from clustering, then "
    "removes the gender direction.",
    "Wang et al. 2020",
    STUDY,
    _fit,
    (
        Setting("components", "Components to try", 20, "Just one is removed.", limits=(1, 50)),
        PROTECT,
    ),
    fitted_on=("definitional", "most-biased"),
)
