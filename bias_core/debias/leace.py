"""LEACE: the smallest edit after which no linear model can predict a word's original bias."""

import numpy as np

from bias_core.base.messages import Message
from bias_core.debias.edit import PROTECT, Edit, of_vector, protecting, rows_of
from bias_core.debias.method import MORE, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.erasure import fit_eraser
from bias_core.study import Study
from bias_core.study.leaning import original_ranking

LABELLED = Setting(
    "labelled",
    Message("Words labelled on each side"),
    7500,
    Message("The most male and most female words of the original; at most a quarter each."),
    limits=(25, 12_500),
)


def _fit(study: Study, settings: Settings) -> Edit:
    rows, male = original_ranking(study).extremes(settings[LABELLED.id])
    erase = fit_eraser(study.embedding.vectors(rows), male[:, None].astype(np.float32))
    fitted = rows_of(study, rows, study.attribute.bias_terms)
    return protecting(study, settings, of_vector(erase, fitted, linear=True))


LEACE = Method(
    "leace",
    "LEACE",
    Message(
        "Makes the smallest linear change after which male-leaning and female-leaning words "
        "have the same mean."
    ),
    "Belrose et al. 2023",
    MORE,
    _fit,
    (LABELLED, PROTECT),
)
