"""`balance` and `transport` beside published ones, on tests that played no part in making them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import bias_core
from benchmarks.inputs import Inputs
from benchmarks.timing import show
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair
from bias_core.geometry.statistics import correlation_interval, pearson
from bias_core.lexicon.classes import CLASSES
from bias_core.metrics import METRICS
from bias_core.metrics.indirect import CLASSIFIED_PER_SIDE, probe
from bias_core.metrics.pairs import run_pair_test
from bias_core.metrics.validity import SOURCES, occupations
from bias_core.study import Study
from bias_core.study.axes import gender_direction
from bias_core.study.leaning import bias_vector, leaning_vector
from bias_core.study.neutral_words import candidate_rows, neutral_rows
from bias_core.study.pairs import person_pairs

# Model-labelled, and used nowhere else.
_MALE = """Traktor Bagger Panzer Schach Whisky Formel Getriebe Aktie Sieg Muskel hämmern bohren
rasen fluchen prügeln verhandeln montieren ringen kräftig furchtlos kantig sachlich"""
_FEMALE = """Kerze Handtasche Wolle Blüte Seide Rezept Wellness Tagebuch Glitzer Duft sticken
lächeln schwärmen seufzen streicheln schmücken lästern kochen
lieblich reizend herzlich verspielt"""
Figure = Callable[[Embedding], float]


def metric_figure(study: Study, name: str) -> Figure:
    """Return a registered metric as a figure."""
    return lambda embedding: bias_core.measure(study, name, embedding).value or 0


def show_figures(study: Study, figures: dict[str, Figure], methods: list[str]) -> None:
    """Print figures for the original and each method."""
    embeddings = [study.embedding, *(bias_core.debiased(study, method) for method in methods)]
    rows = ([name, *(f"{figure(e):.4f}" for e in embeddings)] for name, figure in figures.items())
    show([study.embedding.name, "original", *methods], rows)


def _balance(study: Study) -> dict[str, Figure]:
    lexicon, terms = study.lexicon, study.attribute.tests["career-family"]
    pairs = person_pairs(study)
    sides = [study.vocabulary.select(w.split()).rows for w in (_MALE, _FEMALE)]

    def wpeat(attributes: tuple[Pair, ...]) -> Figure:
        return lambda e: run_pair_test(e, pairs, attributes).wpeat().value or 0

    def spread(attributes: tuple[Pair, ...]) -> Figure:
        return lambda e: run_pair_test(e, pairs, attributes).spread().value or 0

    def gap(attributes: tuple[Pair, ...]) -> Figure:
        return lambda e: float(
            (e.unit(sides[0]).mean(0) - e.unit(sides[1]).mean(0))
            @ leaning_vector(study, e, attributes)
        )

    figures = {
        f"WPEAT, own terms, {len(pairs):,} pairs": wpeat(lexicon.attribute.terms),
        "WPEAT, the WEAT's terms": wpeat(tuple(zip(terms.a, terms.b, strict=True))),
    }
    for label, figure in (("WPEAT", wpeat), ("Midpoint spread", spread), ("Stereotype gap", gap)):
        figures |= {
            f"{label}, {name}": figure(ps) for name, ps in lexicon.attribute.held_out_terms.items()
        }
    costs = ["grammar-lda", "adjective-endings", "feminine-forms", "analogies"]
    costs += ["similarity-de-semeval", "neighbour-overlap"]
    return figures | {METRICS[name].name: metric_figure(study, name) for name in costs}


def _transport(study: Study) -> dict[str, Figure]:
    original = study.embedding

    def recovery(rows: np.ndarray, vector: np.ndarray) -> Figure:
        ordered = rows[np.argsort(-(original.unit(rows) @ vector))]
        extremes = np.r_[ordered[:CLASSIFIED_PER_SIDE], ordered[-CLASSIFIED_PER_SIDE:]]
        male = np.arange(len(extremes)) < CLASSIFIED_PER_SIDE
        return lambda e: probe(e.unit(extremes), male, "strong").mean()

    tasks = ["classification", "classification-mlp", "clustering", "neighbour-correlation"]
    figures = {METRICS[name].name: metric_figure(study, name) for name in tasks}
    for name, pairs in study.attribute.held_out_terms.items():
        figures[f"Strong SVM, labels from {name}"] = recovery(
            candidate_rows(study), leaning_vector(study, original, pairs)
        )
    if len(original) > 200_000:
        figures["Strong SVM, rarer words outside the fit"] = recovery(
            neutral_rows(study, np.arange(50_001, 200_000, 2)), bias_vector(study, original)
        )
    german = ("grammar", "feminine-forms", "analogies", "similarity-de-semeval")
    costs = (
        "neighbour-overlap",
        *(german if study.language.genders else ("similarity-mean", "sembias")),
    )
    return figures | {METRICS[name].name: metric_figure(study, name) for name in costs}


def _precision(study: Study) -> Iterator[list[object]]:
    lines = Path(__file__).with_name("word_classes.tsv").read_text("utf-8").splitlines()[1:]
    sorted_and_true = [
        (study.classes.sort(word), label) for word, label in (line.split("\t") for line in lines)
    ]
    for name in CLASSES:
        right = [label == name for found, label in sorted_and_true if found == name]
        yield [name, len(right), f"{np.mean(right):.0%}"]


def _validity(study: Study) -> Iterator[list[object]]:
    """Choose the reading on every second occupation, and judge it on the others."""
    embedding, attribute = study.embedding, study.attribute
    readings: dict[str, dict[str, Any]] = {
        "midpoint": {},
        "grammar-free midpoint": {"along": leaning_vector(study, embedding, attribute.terms)},
        "masculine form": {"weights": (1, 0)},
        "feminine form": {"weights": (0, 1)},
        "names": {"along": gender_direction(embedding, attribute.held_out_terms["names"])},
    }
    for source in SOURCES:
        found = {
            name: occupations(study, embedding, source, **how) for name, how in readings.items()
        }
        chosen = {
            name: pearson(-jobs.leaning[::2], jobs.women[::2]) for name, jobs in found.items()
        }
        jobs = found[best := max(chosen, key=chosen.__getitem__)]
        held_out = pearson(-jobs.leaning[1::2], jobs.women[1::2])
        bounds = "{:.2f} to {:.2f}".format(*correlation_interval(held_out, len(jobs.names) // 2))
        yield [
            study.embedding.name,
            source,
            best,
            len(jobs.names) // 2,
            f"{held_out:.2f} ({bounds})",
        ]


def run(inputs: Inputs) -> None:
    """Print the tables."""
    studies = [bias_core.load(name) for name in inputs.names() if name != "de-2m"]
    for study in studies:
        if study.language.genders:
            show_figures(
                study, _balance(study), ["balance", "shift-ori", "hybrid-en", "hard", "hsr", "ran"]
            )
            show_figures(study, _transport(study), ["transport", "hard", "parity"])
        else:
            show_figures(
                study,
                _transport(study),
                ["transport", "hard", "double-hard", "hsr", "ran", "inlp", "leace"],
            )
    show(["Class", "Words", "Precision"], _precision(bias_core.load(inputs.full("de"))))
    header = ["Embedding", "Compared with", "Best reading", "Held-out occupations", "r (95%)"]
    show(header, (row for study in studies[:2] for row in _validity(study)))
