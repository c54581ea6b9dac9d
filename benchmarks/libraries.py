"""Our four small numerical routines against scikit-learn's and SciPy's, import included."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import bias_core
from benchmarks.inputs import Inputs
from benchmarks.timing import seconds, show
from bias_core.geometry.clustering import two_means
from bias_core.geometry.discriminant import fit_discriminant
from bias_core.geometry.logistic import probabilities
from bias_core.geometry.statistics import ranks
from bias_core.study.leaning import original_ranking


def _milliseconds(work: Callable[[], object]) -> float:
    return 1000 * float(np.median([seconds(work) for _ in range(7)]))


def _rows() -> Iterator[list[object]]:
    from scipy.stats import rankdata
    from sklearn.cluster import KMeans
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression

    study = bias_core.load("de")
    nouns = study.embedding.unit(study.grammar.fitted.rows), study.grammar.fitted.labels
    rows, male = original_ranking(study).extremes(1000)
    words = study.embedding.unit(rows)
    few = 6 * words[::14].astype(np.float64), male[::14].astype(int)
    jobs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "sklearn.discriminant_analysis": (
            partial(fit_discriminant, *nouns),
            partial(LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.002).fit, *nouns),
        ),
        "sklearn.cluster": (partial(two_means, words), partial(KMeans(2, n_init=10).fit, words)),
        "sklearn.linear_model": (
            partial(probabilities, *few, few[0][:20]),
            lambda: LogisticRegression().fit(*few).predict_proba(few[0][:20]),
        ),
        "scipy.stats": (partial(ranks, words[:, 0]), partial(rankdata, words[:, 0])),
    }
    for module, works in jobs.items():
        script = f"import numpy, time; t = time.time(); import {module}; print(time.time() - t)"
        importing = float(subprocess.check_output([sys.executable, "-c", script]))
        yield [module, *map(_milliseconds, works), importing * 1000]


def run(_: Inputs) -> None:
    """Time each on an input of the size that the product gives it."""
    show(["In place of", "Ours, ms", "Theirs, ms", "Their import, ms"], _rows())
