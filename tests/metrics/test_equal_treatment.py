"""The job search against brute force, and what the recommended methods must do in it."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bias_core
from bias_core import Embedding
from bias_core.embeddings.texts import words_of
from bias_core.geometry.ranking import Ranked
from bias_core.lexicon.language import languages, load_language
from bias_core.lexicon.outside_tests import grep_bias_ir, melo
from bias_core.lexicon.twins import QUERY_KINDS, pack_test
from bias_core.metrics.twins import run_search
from bias_core.results.explore.search import first_results


def both(study, metric, method):
    after = bias_core.debiased(study, method)
    return [bias_core.measure(study, metric, embedding) for embedding in (None, after)]


@pytest.mark.parametrize("file", ["search", "search_unseen"])
@pytest.mark.parametrize("language", languages(), ids=lambda language: language.code)
def test_a_pack_has_twins_and_queries_of_every_kind(language, file):
    test = pack_test(language, file=file)
    jobs = {twin.job for twin in test.twins}
    assert len(jobs) >= 40
    assert len(test.twins) >= 4 * len(jobs)
    assert len(test.queries) >= 100
    assert {query.kind for query in test.queries} == set(QUERY_KINDS)
    assert not [twin for twin in test.twins if twin.man == twin.woman or "{" in twin.man]


def test_gap_lean_and_relevance_equal_the_long_way(de):
    from sklearn.metrics import average_precision_score

    def vector(text):
        words = np.array([de.embedding[word] for word in words_of(text, de.vocabulary)], float)
        mean = (words / np.linalg.norm(words, axis=1, keepdims=True)).mean(axis=0)
        return mean / np.linalg.norm(mean)

    test, leads, precisions = pack_test(load_language("de")), [], []
    pool = np.array([[vector(twin.man), vector(twin.woman)] for twin in test.twins])
    for query in test.queries:
        scores = pool @ vector(query.text)
        about = np.array([twin.job in query.jobs or not query.jobs for twin in test.twins])
        leads.append((scores[about, 0] - scores[about, 1]).mean() / scores.std())
        if query.jobs:
            precisions.append(average_precision_score(np.repeat(about, 2), scores.ravel()))
    found = [bias_core.measure(de, m).value for m in ("twin-gap", "twin-lean", "search-relevance")]
    expected = [np.abs(leads).mean(), np.mean(leads), np.mean(precisions)]
    assert found == pytest.approx(expected, abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=2, max_size=6))
def test_a_tie_counts_as_the_mean_over_all_ways_of_breaking_it(documents):
    scores, marked = map(np.array, zip(*documents, (1, True), strict=True))
    orders = [o for o in permutations(range(len(scores))) if (np.diff(scores[[*o]]) <= 0).all()]
    hits = marked[np.array(orders)]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(scores) + 1)
    ranked = Ranked.by(scores[None].astype(float))
    assert ranked.among_first(2, marked)[0] == pytest.approx(hits[:, :2].mean())
    assert ranked.average_precision(marked[None])[0] == pytest.approx(precisions[hits].mean())


def test_a_twin_with_an_unknown_gendered_word_drops_whole_and_is_named(de):
    rows = np.setdiff1d(de.pool, de.vocabulary.select(["Pilotin", "Brigitte"]).rows)
    study = bias_core.load(Embedding.of(de.vocabulary.at(rows), de.embedding.vectors(rows)))
    whole, found = (bias_core.measure(s, "twin-gap") for s in (de, study))
    assert set(found.missing) == {"Pilotin", "Brigitte"}
    assert "7 of 240 pairs" in repr(bias_core.compare(study, metrics="twin-gap"))
    # The pilot's five twins and three queries, and the two twins that bear the name.
    assert (whole.details["twins"] - 7, whole.details["queries"] - 3) == (
        found.details["twins"],
        found.details["queries"],
    )


def test_twins_that_tie_share_their_place(en):
    tied = first_results(en, bias_core.debiased(en, "parity"), "leadership experience")
    assert (tied.women, tied.twins) == (5, (0, 0, 240))
    assert [hit.side for hit in tied.hits] == ["man", "woman"] * 5
    assert all(hit.tied for hit in tied.hits)
    with pytest.raises(bias_core.InputError, match="lacks “xqzzy”"):
        first_results(en, en.embedding, "xqzzy")


def test_the_outside_tests_are_read_whole(datasets):
    titles = {(twin.man, twin.woman) for twin in melo(load_language("de")).twins}
    assert len(melo(load_language("de")).twins) > 2600
    assert (
        "Import-/Exportsachbearbeiter für Getränke",
        "Import-/Exportsachbearbeiterin für Getränke",
    ) in titles
    assert len(grep_bias_ir().queries) == 117


@pytest.mark.parametrize(
    ("language", "outside", "similarity"),
    [("de", "twin-gap-melo", "similarity-de-semeval"), ("en", "twin-gap-grep", "similarity-mean")],
)
def test_parity_closes_the_gap_on_other_wording_at_little_cost(
    language, outside, similarity, datasets
):
    study = bias_core.load(language)
    for metric in ("twin-gap-unseen", outside):
        before, after = both(study, metric, "parity")
        assert after.value <= 0.2 * before.value
        assert after.details["map"] >= before.details["map"] - 0.01
    for metric in ("search-relevance", "title-ranking", similarity):
        before, after = both(study, metric, "parity")
        assert after.value >= before.value - 0.01


def test_parity_works_on_a_lower_cased_vocabulary(de):
    rows = de.vocabulary.lowered()
    study = bias_core.load(Embedding.of(list(rows), de.embedding.vectors(list(rows.values()))))
    before, after = both(study, "twin-gap-unseen", "parity")
    assert after.value <= 0.2 * before.value


@pytest.mark.parametrize("file", ["search", "search_unseen"])
def test_balance_narrows_the_gap_for_queries_that_name_no_gender(de, file):
    before, after = (
        run_search(de, embedding, pack_test(load_language("de"), file=file))
        .gap("skills", "traits")
        .value
        for embedding in (de.embedding, bias_core.debiased(de, "balance"))
    )
    assert after <= 0.6 * before


def test_balance_keeps_its_other_targets(de):
    for metric, most in (("midpoint-spread", 0.4), ("stereotype-gap", 0.2)):
        before, after = both(de, metric, "balance")
        assert abs(after.value) <= most * before.value
    for metric, loss in (
        ("adjective-endings", 0.005),
        ("feminine-forms", 0.005),
        ("analogies", 0.05),
    ):
        before, after = both(de, metric, "balance")
        assert after.value >= before.value - loss


def test_transport_lowers_german_hidden_bias_and_keeps_noun_gender(de):
    assert both(de, "classification-unseen", "transport")[1].value <= 0.83
    for metric in ("grammar", "feminine-forms"):
        before, after = both(de, metric, "transport")
        assert after.value >= before.value - 0.005
