"""Double-Hard debiasing: remove one frequency component, then the gender direction."""

from dataclasses import replace

import numpy as np

from bias_core.base.messages import Message
from bias_core.debias.edit import PROTECT, Edit, of_vector, rows_of
from bias_core.debias.method import BIAGI_RONCHIERI, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.clustering import matched, two_means
from bias_core.geometry.linear import drop, pair_components, principal_axes
from bias_core.lexicon.known import known_pairs
from bias_core.study import Study
from bias_core.study.leaning import original_ranking
from bias_core.study.neutral_words import spared

_WORDS_PER_SIDE = 1000


def _fit(study: Study, settings: Settings) -> Edit:
    original = study.embedding
    pool = original.vectors(study.pool)
    mean, components = pool.mean(axis=0), principal_axes(pool, settings["components"])
    pairs = original.vectors(
        known_pairs(original, study.attribute.definitional, Message("definitional pairs")).rows
    )
    rows, male = original_ranking(study).extremes(_WORDS_PER_SIDE)
    biased = original.vectors(rows)

    def direction_without(component: np.ndarray) -> np.ndarray:
        cleaned = drop(pairs, component)
        return pair_components(cleaned[:, 0], cleaned[:, 1])[0][0]

    clusters = (two_means(drop(drop(biased, c), direction_without(c))) for c in components)
    chosen = int(np.argmin([(matched(sides, male) == male).sum() for sides in clusters]))
    component, direction = components[chosen], direction_without(components[chosen])

    def apply(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        cleaned = drop(vectors, component) - mean
        moves = ~spared(study, rows) if settings[PROTECT.id] else True
        return cleaned - np.outer((cleaned @ direction) * moves, direction)

    fitted = rows_of(study, rows, study.attribute.definitional, study.attribute.bias_terms)
    notes = (Message("Removes principal component {number}.", number=chosen + 1),)
    if settings[PROTECT.id]:
        return Edit(apply, fitted, notes=notes)
    edit = of_vector(lambda v: drop(drop(v, component) - mean, direction), fitted, linear=True)
    return replace(edit, apply=apply, notes=notes)


DOUBLE_HARD = Method(
    "double-hard",
    Message("Double-Hard debias"),
    Message(
        "Centres the vectors, removes the component that best hides the bias from clustering, "
        "then removes the gender direction."
    ),
    "Wang et al. 2020",
    BIAGI_RONCHIERI,
    _fit,
    (
        Setting(
            "components",
            Message("Components to try"),
            20,
            Message("Just one is removed."),
            limits=(1, 50),
        ),
        PROTECT,
    ),
)
