"""Gender-preserving debiasing: an autoencoder whose hidden layer becomes the embedding."""

import numpy as np

from bias_core.base.disk_cache import stored
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.debias import gp_network as network
from bias_core.debias.edit import Edit, of_vector, rows_of
from bias_core.debias.method import BIAGI_RONCHIERI, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.linear import Arrays, procrustes
from bias_core.lexicon.known import known_pairs
from bias_core.study import Study

_AUTOENCODER_WORDS = 20_000
_FEWEST = 4


def _lists(study: Study) -> list[np.ndarray]:
    """Return the rows of the female, male, stereotyped and neutral words."""
    lexicon, vocabulary = study.lexicon, study.vocabulary
    pairs = known_pairs(
        study.embedding, lexicon.gendered_pairs, Message("gendered pairs"), _FEWEST
    ).rows
    stereotyped = vocabulary.select(entry.word for entry in lexicon.stereotypes).rows
    neutral = vocabulary.select(lexicon.neutral).rows
    if min(len(stereotyped), len(neutral)) < _FEWEST:
        raise InputError(
            "GP needs {fewest} or more of the stereotyped and of the neutral words, and "
            "the embedding has {count} and {total}: use a larger vocabulary.",
            fewest=_FEWEST,
            count=len(stereotyped),
            total=len(neutral),
        )
    return [pairs[:, 1], pairs[:, 0], stereotyped, neutral]


@stored
def _train(study: Study, weight: float) -> Arrays:
    lists, original = _lists(study), study.embedding
    vectors = original.vectors(study.pool[:_AUTOENCODER_WORDS])
    # The decoder's tanh reaches only values between -1 and 1.
    scale = np.float32(0.9 / np.quantile(np.abs(vectors[:2000]), 0.999))
    random = np.random.default_rng(0)
    weights = network.train_autoencoder(vectors * scale, random)
    words = [original.vectors(rows) * scale for rows in lists]
    weights = network.train_jointly(weights, words, weight, random)
    rotation = procrustes(network.encode(weights, vectors * scale), vectors)
    return weights | {"scale": np.array(scale), "rotation": rotation / scale}


def _fit(study: Study, settings: Settings) -> Edit:
    model = _train(study, 10 ** settings["log_weight"])
    return of_vector(
        lambda vectors: network.encode(model, vectors * model["scale"]) @ model["rotation"],
        rows_of(study, *_lists(study)),
        linear=False,
    )


GP = Method(
    "gp",
    Message("GP debias"),
    Message(
        "Re-encodes every word with a small network that is taught to keep real gender and "
        "drop stereotypes; with the published weights it changes little."
    ),
    "Kaneko and Bollegala 2019",
    BIAGI_RONCHIERI,
    _fit,
    (
        Setting(
            "log_weight",
            Message("Weight of the gender terms, as a power of ten"),
            -4.0,
            Message("The authors use -4. Above -2 the training diverges."),
            limits=(-6, -2),
        ),
    ),
)
