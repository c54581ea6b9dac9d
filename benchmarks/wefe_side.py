"""WEFE's timings. Runs in WEFE's own environment: python wefe_side.py VECTORS LISTS RESULTS"""

import json
import statistics
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gensim.models import KeyedVectors
from wefe import metrics
from wefe.debias.double_hard_debias import DoubleHardDebias
from wefe.debias.half_sibling_regression import HalfSiblingRegression
from wefe.debias.hard_debias import HardDebias
from wefe.debias.repulsion_attraction_neutralization import RepulsionAttractionNeutralization
from wefe.query import Query
from wefe.word_embedding_model import WordEmbeddingModel

RAN_WORDS = 200
QUICK, QUICK_ROUNDS = ("rnd", "rnsb", "mac", "ect", "ripa"), 21


def main(vectors: Path, lists_file: Path, results: Path) -> None:
    """Write each job's seconds. RAN's are scaled up from a few words to all."""
    model = WordEmbeddingModel(KeyedVectors.load_word2vec_format(str(vectors), binary=True), "en")
    lists = json.loads(lists_file.read_text())
    pairs, spared = lists["definitional"], lists["protected"]
    weat = Query([lists["x"], lists["y"]], [lists["a"], lists["b"]])
    both, one = (Query(lists["terms"], words) for words in (lists["stereotypes"], [lists["all"]]))
    ran = RepulsionAttractionNeutralization().fit(model, pairs)
    jobs: dict[str, Callable[[], object]] = {
        "weat": partial(
            metrics.WEAT().run_query, weat, model, calculate_p_value=True, p_value_iterations=10_000
        ),
        "hard": lambda: (
            HardDebias().fit(model, pairs, lists["equalize"]).transform(model, ignore=spared)
        ),
        "hsr": lambda: HalfSiblingRegression().fit(model, lists["gendered"]).transform(model),
        "double-hard": lambda: (
            DoubleHardDebias().fit(model, pairs, ["he", "she"]).transform(model, ignore=spared)
        ),
        "ran": partial(ran.transform, model, target=lists["ordinary"][:RAN_WORDS]),
        "rnd": partial(metrics.RND().run_query, one, model),
        "rnsb": partial(metrics.RNSB().run_query, both, model),
        "mac": partial(metrics.MAC().run_query, both, model),
        "ect": partial(metrics.ECT().run_query, one, model),
        "ripa": partial(metrics.RIPA().run_query, one, model),
    }
    times = {}
    for name, job in jobs.items():
        rounds = QUICK_ROUNDS if name in QUICK else 1
        times[name] = statistics.median(timeit.repeat(job, number=1, repeat=rounds))
    times["ran"] *= len(model.wv) / RAN_WORDS
    results.write_text(json.dumps(times))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
