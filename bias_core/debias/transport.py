"""Transport: give words the same mean and covariance, however they originally leaned."""

import numpy as np

from bias_core.base.disk_cache import stored
from bias_core.base.messages import Message
from bias_core.debias.counterparts import person_forms, usual_difference
from bias_core.debias.edit import Edit, rows_of
from bias_core.debias.method import RECOMMENDED, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.erasure import Eraser, fit_eraser
from bias_core.geometry.linear import (
    WIDE,
    Arrays,
    covariance,
    drop,
    lengths,
    matrix_power,
    orthonormal,
    unit,
)
from bias_core.geometry.neighbours import POOL
from bias_core.lexicon.classes import PERSON
from bias_core.study import Study
from bias_core.study.leaning import bias_vector
from bias_core.study.neutral_words import candidate_rows, justified, neutral_rows
from bias_core.study.pairs import training_differences, training_pairs
from bias_core.study.spread import projected, working_basis

_STEPS = 3
# Rare words lie differently from frequent ones, so each band of rows gets a map of its own.
_BAND_STARTS = (0, POOL, 4 * POOL)
_WORDS_PER_BAND, _FEWEST_PER_BAND = 75_000, 5000
_SCORE_LIMIT = 2


def gender_directions(readings: np.ndarray, spread: np.ndarray, count: int) -> np.ndarray:
    """Return the `count` readings that best account for how gendered pairs would score words.

    `readings` are b(w) and then the pairs' differences.
    The first two are b(w) and the pairs' mean. The others are the pairs' principal axes after
    whitening, so that a direction counts by how much words vary along it.
    """
    differences, root = readings[1:], matrix_power(spread, 0.5)
    main = np.stack([readings[0], differences.mean(axis=0)])
    others = drop(unit(differences @ root), orthonormal(main @ root))
    axes = np.linalg.svd(others, full_matrices=False)[2][: max(0, len(differences) - 2)]
    return np.vstack([main, axes @ matrix_power(spread, -0.5)])[:count].astype(np.float32)


def transport_step(centred: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return B and d such that x - score·(xB + d) has moments that do not follow the score.

    B is the derivative of the optimal transport map between Gaussians: it solves BC + CB = D,
    where D is how the covariance C changes with the standardised score.
    """
    values, axes = np.linalg.eigh(covariance(centred))
    slope = axes.T @ ((centred * scores[:, None]).T @ centred) @ axes / len(centred)
    # Few words estimate D badly, so the step is damped as far as they make necessary.
    damping = values.mean() * max(1e-3, (8 * len(values) / len(centred)) ** 2)
    matrix = axes @ (slope / (values[:, None] + values + damping)) @ axes.T
    return matrix.astype(np.float32), scores @ centred / len(centred)


def _scores(model: Arrays, words: np.ndarray) -> np.ndarray:
    raw = ((words - model["mean"]) @ model["score"]).clip(-_SCORE_LIMIT, _SCORE_LIMIT)
    return (raw - model["score_moments"][0]) / model["score_moments"][1]


def _learn(study: Study, count: int, rows: np.ndarray) -> Arrays:
    embedding = study.embedding
    readings = np.vstack([bias_vector(study, embedding), training_differences(study)])
    if embedding.dimensions <= WIDE:
        return _learn_on(embedding.unit(rows), readings, count)
    basis = working_basis(embedding, rows, readings)
    return _learn_on(projected(embedding, rows, basis), readings @ basis.T, count) | {
        "basis": basis
    }


def _learn_on(words: np.ndarray, readings: np.ndarray, count: int) -> Arrays:
    mean, count = words.mean(axis=0), min(count, max(2, words.shape[1] // 10))
    directions = gender_directions(readings, covariance(words), count)
    directions /= (words @ directions.T).std(axis=0)[:, None]
    eraser = fit_eraser(words, words @ directions.T)
    score = directions[0] + directions[1]
    model = {**vars(eraser), "score": score / (words @ score).std(), "score_moments": np.r_[0, 1]}
    raw = _scores(model, words)
    model["score_moments"] = np.array([raw.mean(), raw.std()], np.float32)
    scores, centred = _scores(model, words), eraser(words) - mean
    steps = []
    for _ in range(_STEPS):
        matrix, offset = transport_step(centred, scores)
        centred -= scores[:, None] * (centred @ matrix + offset)
        steps.append(np.vstack([matrix, offset]))
    # Erasing leaves all words with one common leaning, which the new centre takes away.
    centre = drop(mean, orthonormal(directions[:2]))
    return model | {"steps": np.array(steps, np.float32), "centre": centre}


@stored
def _model(study: Study, count: int, band: int) -> Arrays:
    """Return one band's map. A band with few words borrows that of the band before it."""
    if band == 0:
        return _learn(study, count, candidate_rows(study))
    stop = min((*_BAND_STARTS, len(study.embedding))[band + 1], len(study.embedding))
    # Odd rows stay out of the fit, which leaves words to test it on.
    rows = neutral_rows(study, np.arange(_BAND_STARTS[band], stop, 2)[:_WORDS_PER_BAND])
    enough = len(rows) >= _FEWEST_PER_BAND
    return _learn(study, count, rows) if enough else _model(study, count, band - 1)


def _transported(model: Arrays, words: np.ndarray) -> np.ndarray:
    if (basis := model.get("basis")) is None:
        return unit(_mapped(model, words))
    inside = words @ basis.T
    return unit(words + (_mapped(model, inside) - inside) @ basis)


def _mapped(model: Arrays, words: np.ndarray) -> np.ndarray:
    erase, scores = Eraser(model["mean"], model["reads"], model["writes"]), _scores(model, words)
    centred = erase(words) - model["mean"]
    for step in model["steps"]:
        centred -= scores[:, None] * (centred @ step[:-1] + step[-1])
    return centred + model["centre"]


def _fit(study: Study, settings: Settings) -> Edit:
    # Grammar takes up some of the readings, and is then put back.
    count = settings["directions"] + (len(study.grammar.plane) if study.genders else 0)
    usual = usual_difference(study)
    _model(study, count, 0)

    def apply(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        words, bands = unit(vectors), np.searchsorted(_BAND_STARTS, rows, "right") - 1
        steps, moves = words.copy(), ~justified(study, rows)
        if (persons := study.classes.mask(rows, PERSON)).any():
            # The forms of a person noun all take their midpoint's step, and so stay apart.
            steps[persons] = unit(person_forms(study, rows[persons], usual)[0].mean(axis=1))
            bands[persons] = 0
        for band in np.unique(bands[moves]).tolist():
            starts = steps[within := moves & (bands == band)]
            steps[within] = _transported(_model(study, count, band), starts) - starts
        if study.genders:
            steps = drop(steps, study.grammar.plane)
        return np.where(moves[:, None], unit(words + steps) * lengths(vectors), vectors)

    nouns = [study.grammar.fitted.rows] if study.genders else []
    fitted = rows_of(study, candidate_rows(study), training_pairs(study), *nouns)

    def alike(vectors: np.ndarray) -> np.ndarray:
        return _transported(_model(study, count, 0), unit(vectors)) * lengths(vectors)

    return Edit(apply, fitted, of_vector=alike)


TRANSPORT = Method(
    "transport",
    Message("Transport"),
    Message(
        "Reshapes the cloud of ordinary words until those that leaned male and those that "
        "leaned female are spread alike, which also removes much of the bias that projection "
        "only hides."
    ),
    "bias-core",
    RECOMMENDED,
    _fit,
    (
        Setting(
            "directions",
            Message("Gender directions to erase"),
            10,
            Message(
                "More hide the bias better and change more neighbours. At most a tenth of the "
                "dimensions. A language with noun gender adds one for each grammatical axis."
            ),
            limits=(2, 40),
        ),
    ),
    purpose=Message("against hidden bias"),
    goal="classification-unseen",
)
