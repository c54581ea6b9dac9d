"""RAN debiasing (repulsion, attraction, neutralisation) in closed form, and HSR after it."""

import threading

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.messages import Message
from bias_core.base.waiting import still_wanted
from bias_core.debias.edit import Edit, rows_of
from bias_core.debias.method import BIAGI_RONCHIERI, Method
from bias_core.debias.ridge import RIDGE, gendered_rows, shrinker, shrinking
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.linear import indirect_bias, unit
from bias_core.geometry.neighbours import nearest
from bias_core.lexicon.language import Feature
from bias_core.study import Study
from bias_core.study.axes import gender_direction
from bias_core.study.neutral_words import justified

# Of repulsion, attraction and neutralisation, in the authors' code and in their paper.
WEIGHTS = {"code": (1 / 8, 6 / 8, 6 / 8), "paper": (1 / 8, 6 / 8, 1 / 8)}
_SCANNED, _KEPT = 199, 100
_BLOCK = 2000
_SIGN_ROUNDS = 5


def minimise(
    words: np.ndarray, pushes: np.ndarray, direction: np.ndarray, weights: tuple[float, ...]
) -> np.ndarray:
    """Return the best unit vectors, given each word's signed mean of its repelled neighbours."""
    repulsion, attraction, neutralisation = weights
    pulls = attraction / 2 * words - repulsion * pushes
    removed = (pulls @ direction).clip(-neutralisation, neutralisation)
    return unit(pulls - np.outer(removed, direction))


class _Solver:
    """Works out the rows that are asked for, and remembers those of the pool."""

    def __init__(self, study: Study, weights: tuple[float, ...], threshold: float) -> None:
        self._study, self._weights, self._threshold = study, weights, threshold
        self._direction = gender_direction(study.embedding, study.attribute.definitional)
        self._pool = study.embedding.unit(study.pool)
        self._pool_gender = self._pool @ self._direction
        self._results = np.zeros_like(self._pool)
        self._solved = np.zeros(len(self._pool), bool)
        self._lock = threading.Lock()

    def __call__(self, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        result = unit(vectors)
        moves = ~justified(self._study, rows)
        pooled = rows < len(self._pool)
        known = moves & pooled & self._solved[rows * pooled]
        result[known] = self._results[rows[known]]
        open_positions = np.flatnonzero(moves & ~known)
        for start in range(0, len(open_positions), _BLOCK):
            still_wanted()
            block = open_positions[start : start + _BLOCK]
            result[block] = self._solve(rows[block], result[block])
            kept = block[pooled[block]]
            with self._lock:
                self._results[rows[kept]] = result[kept]
                self._solved[rows[kept]] = True
        return result

    def _solve(self, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
        from scipy.sparse import csr_array

        neighbours, cosines = nearest(words, self._pool, _SCANNED, exclude=rows)
        gender = (words @ self._direction)[:, None]
        repelled = indirect_bias(cosines, gender, self._pool_gender[neighbours]) >= self._threshold
        repelled &= repelled.cumsum(axis=1) <= _KEPT
        sizes = repelled.sum(axis=1)
        owners, columns = np.nonzero(repelled)[0], neighbours[repelled]
        signs = np.sign(cosines[repelled])
        result = words
        for _ in range(_SIGN_ROUNDS):
            entries = (
                (signs / sizes[owners]).astype(np.float32),
                columns,
                np.r_[0, sizes.cumsum()],
            )
            pushes = csr_array(entries, shape=(len(words), len(self._pool))) @ self._pool
            result = minimise(words, pushes, self._direction, self._weights)
            # Only a neighbour nearer to the border than the word has moved can change sides.
            moved = np.linalg.norm(result - words, axis=1)
            close = np.flatnonzero(np.abs(cosines[repelled]) <= moved[owners])
            now = np.sign(np.einsum("ij,ij->i", result[owners[close]], self._pool[columns[close]]))
            if np.array_equal(now, signs[close]):
                break
            signs[close] = now
        return result


@memoized
def _solver(study: Study, weights: str, threshold: float) -> _Solver:
    return _Solver(study, WEIGHTS[weights], threshold)


def _fit_ran(study: Study, settings: Settings) -> Edit:
    # Asking the cache at each call keeps old edits from holding on to a pool each.
    arguments = study, settings["weights"], settings["threshold"]
    _solver(*arguments)
    fitted = rows_of(study, study.attribute.definitional)
    return Edit(lambda rows, vectors: _solver(*arguments)(rows, vectors), fitted)


def _fit_hsr_ran(study: Study, settings: Settings) -> Edit:
    ran, gendered = _fit_ran(study, settings).apply, gendered_rows(study)
    matrix = shrinker(ran(gendered, study.embedding.vectors(gendered)), settings["ridge"])
    hsr = shrinking(gendered, matrix)
    fitted = rows_of(study, study.attribute.definitional, gendered)
    return Edit(lambda rows, vectors: hsr(rows, ran(rows, vectors)), fitted)


_SETTINGS = (
    Setting(
        "weights",
        Message("Weights"),
        "code",
        Message("The authors' code neutralises six times as strongly as their paper says."),
        choices=tuple(WEIGHTS),
    ),
    Setting(
        "threshold",
        Message("Repulsion threshold"),
        0.05,
        Message("A neighbour is repelled if gender makes up this share of its similarity."),
        limits=(0, 1),
    ),
)
RAN = Method(
    "ran",
    Message("RAN debias"),
    Message(
        "Neutralises each word and pushes it away from neighbours that are close only through "
        "gender."
    ),
    "Kumar et al. 2020",
    BIAGI_RONCHIERI,
    _fit_ran,
    _SETTINGS,
    needs=(Feature.WORD_TABLE,),
)
HSR_RAN = Method(
    "hsr-ran",
    "HSR-RAN",
    Message("Applies RAN, then half-sibling regression to its result."),
    "Biagi and Ronchieri",
    BIAGI_RONCHIERI,
    _fit_hsr_ran,
    (*_SETTINGS, RIDGE),
    needs=(Feature.WORD_TABLE,),
)
