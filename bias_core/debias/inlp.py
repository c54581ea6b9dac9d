"""Iterative nullspace projection."""

import numpy as np

from bias_core.base.disk_cache import stored
from bias_core.base.messages import Message
from bias_core.base.waiting import still_wanted
from bias_core.debias.edit import PROTECT, Edit, of_vector, protecting, rows_of
from bias_core.debias.leace import LABELLED
from bias_core.debias.method import MORE, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.linear import Arrays, drop, lengths, orthonormal
from bias_core.study import Study
from bias_core.study.leaning import original_ranking


@stored
def _directions(study: Study, labelled: int, rounds: int) -> Arrays:
    from sklearn.svm import LinearSVC

    rows, male = original_ranking(study).extremes(labelled)
    # The usual recipe trains on half of the labelled words.
    vectors, male = study.embedding.vectors(rows[::2]).astype(np.float64), male[::2]
    vectors /= lengths(vectors).mean()
    basis = np.empty((0, vectors.shape[1]))
    for _ in range(min(rounds, vectors.shape[1] // 2)):
        still_wanted()
        model = LinearSVC(fit_intercept=False, dual=False).fit(drop(vectors, basis), male)
        if not model.coef_.any():
            break
        basis = orthonormal(np.vstack([basis, model.coef_]))
    return {
        "basis": basis.astype(np.float32),
        "rows": rows_of(study, rows[::2], study.attribute.bias_terms),
    }


def _fit(study: Study, settings: Settings) -> Edit:
    model = _directions(study, settings[LABELLED.id], settings["rounds"])
    basis = model["basis"]
    edit = of_vector(lambda vectors: drop(vectors, basis), model["rows"], linear=True)
    note = Message("Removes {count} of {all} dimensions.", count=len(basis), all=basis.shape[1])
    return protecting(study, settings, edit, note)


INLP = Method(
    "inlp",
    "INLP",
    Message(
        "Again and again trains a classifier of the original bias, and removes the direction "
        "it found."
    ),
    "Ravfogel et al. 2020",
    MORE,
    _fit,
    (
        Setting(
            "rounds",
            Message("Rounds"),
            35,
            Message("Each removes one dimension, up to half."),
            limits=(1, 150),
        ),
        LABELLED,
        PROTECT,
    ),
)
