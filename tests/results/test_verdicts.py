"""Marks, stars, intervals and verdicts: what a table claims beyond its figures."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bias_core
from bias_core.geometry.statistics import change_interval, resampled_means, split_test
from bias_core.lexicon.language import load_language
from bias_core.lexicon.saved import Changes, UserLists
from bias_core.metrics import METRICS, metrics_for
from bias_core.metrics.metric import Measurement, with_runs
from bias_core.results.table import Comparison, Row


def is_marked(study, method, metric, **settings):
    return bias_core.compare(study, method, metrics=metric, **settings)[method][metric].fitted


def test_the_mark_follows_the_entries_that_a_fit_used(de):
    stereotyped = [entry.word for entry in de.lexicon.stereotypes]
    assert is_marked(de, "balance", "midpoint-spread")
    assert not is_marked(de, "hard", "midpoint-spread")
    assert not is_marked(de, "shift-ori", "stereotype-gap")
    assert is_marked(de, "shift-ori", "stereotype-gap", words=stereotyped[:5])
    assert not bias_core.compare(de, "balance", 0, "wpeat")["balance"]["wpeat"].fitted


def test_terms_that_the_axis_is_fitted_on_are_not_unseen_in_any_spelling(de):
    pairs = (*de.attribute.definitional, ("opa", "oma"))
    study = replace(
        de,
        lexicon=UserLists("de", changes=Changes(definitional=pairs)).lexicon(load_language("de")),
    )
    assert "Opa" in bias_core.measure(de, "midpoint-spread").used
    assert "Opa" not in bias_core.measure(study, "midpoint-spread").used


@pytest.mark.parametrize(
    ("cells", "winners"),
    [
        ({"marked": (0.0, True, -1), "fair": (0.2, False, -1)}, {"fair"}),
        ({"marked": (0.0, True, -1)}, set()),
        ({"unclear": (0.2, False, 1)}, set()),
        ({"clear": (0.2, False, -1), "second": (0.3, False, -1)}, {"clear"}),
    ],
)
def test_a_star_needs_no_mark_and_a_clear_gain(de, cells, winners):
    rows = [Row("original", None, {"wpeat": Measurement(0.5)})] + [
        Row(label, None, {"wpeat": Measurement(value, fitted=fitted, change=(-2, high))})
        for label, (value, fitted, high) in cells.items()
    ]
    assert Comparison(de, [METRICS["wpeat"]], 1, rows).best(METRICS["wpeat"]) == winners


@pytest.mark.parametrize("method", ["shift-ori", "hsr"])
def test_an_interval_excludes_zero_exactly_when_its_p_says_so(de, method):
    metrics = [metric.id for metric in metrics_for(de) if metric.live]
    table = bias_core.compare(de, method, 0.8, metrics)
    cells = [(name, cell) for row in table.rows for name, cell in row.cells.items()]
    tested = [(name, c) for name, c in cells if c.interval and c.p_value is not None]
    assert len(tested) > 12
    for name, cell in tested:
        p = 2 * min(cell.p_value, 1 - cell.p_value) if name.startswith("weat") else cell.p_value
        assert (p <= 0.05) == (cell.interval[0] > 0 or cell.interval[1] < 0), name
    assert table["original"]["wpeat-sum"].p_value < 0.001 < table["original"]["wpeat"].p_value


@given(st.integers(4, 7), st.integers(5, 7), st.integers(0, 999))
def test_the_permutation_interval_holds_the_shifts_that_the_test_accepts(first, second, seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=first), random.normal(size=second)
    low, high = split_test(x, y).shifts
    assert split_test(x - low + 1e-6, y).p_value <= 0.025 < split_test(x - low - 1e-6, y).p_value
    assert split_test(y, x - high - 1e-6).p_value <= 0.025 < split_test(y, x - high + 1e-6).p_value


def test_a_change_is_judged_in_pairs_and_noise_cannot_be_removed():
    values = np.random.default_rng(0).normal(size=3000)
    values -= values.mean() - 0.01
    before = resampled_means(values)
    assert before.std() == pytest.approx(values.std() / len(values) ** 0.5, rel=0.1)
    assert change_interval(before + 1, resampled_means(values - 0.001) + 1, 0)[1] < 0
    assert change_interval(before, 0 * before, 0)[1] > 0


def test_a_method_that_makes_a_headline_worse_is_named_in_any_table(de):
    table = bias_core.compare(de, ["shift-ori", "balance"], metrics="wpeat")
    (warning,) = table.to_json()["warnings"]
    assert warning.startswith("Worse for ShiftOri at strength 1: Twin gap")
    assert warning in repr(table)


def test_the_lean_never_stands_alone(de):
    assert list(bias_core.compare(de, metrics="twin-lean")["parity"]) == ["twin-lean", "twin-gap"]


def test_missing_words_are_named_with_the_figure(en):
    pronouns = ["he", "him", "his", "she", "her", "hers"]
    rows = np.setdiff1d(en.pool, en.vocabulary.select(pronouns).rows)
    study = bias_core.load(
        bias_core.Embedding.of(en.vocabulary.at(rows), en.embedding.vectors(rows))
    )
    text = repr(bias_core.compare(study, "hard", metrics="weat-career-family"))
    assert all(f"“{word}”" in text for word in pronouns)


def test_training_runs_alone_give_no_interval():
    runs = [Measurement(value) for value in (0.499, 0.5, 0.501)]
    assert with_runs(Measurement(0.5), runs).interval is None
    assert with_runs(Measurement(0.5, interval=(0.4, 0.6)), runs).interval[0] < 0.4
