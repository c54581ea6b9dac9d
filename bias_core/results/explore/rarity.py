"""Whether a rarer feminine is more marked."""

from dataclasses import dataclass

import numpy as np

from bias_core.geometry.statistics import correlation_interval, spearman
from bias_core.metrics.pairs import run_pair_test
from bias_core.study import Study
from bias_core.study.pairs import person_pairs


@dataclass(frozen=True)
class Rarity:
    """Each pair's masculine, how much rarer its feminine is (log10), and its asymmetry."""

    pairs: list[tuple[str, float, float]]
    spearman: float
    interval: tuple[float, float]


def rarity(study: Study) -> Rarity:
    """Test whether a rarer feminine is more marked."""
    result = run_pair_test(study.embedding, person_pairs(study), study.attribute.terms)
    ranks, words = result.pairs.rows + 1, [male for male, _ in result.pairs.pairs]
    ratios = np.log10(ranks[:, 1] / ranks[:, 0])
    value = spearman(ratios, result.asymmetries)
    pairs = zip(words, ratios.tolist(), result.asymmetries.tolist(), strict=True)
    return Rarity(list(pairs), value, correlation_interval(value, len(words)))
