"""Metrics against brute force, and the figures that the real vectors must give."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.svm import SVC

import bias_core
from bias_core import Embedding, InputError
from bias_core.geometry.statistics import split_test
from bias_core.lexicon.language import load_language
from bias_core.lexicon.word_lists import load_lexicon
from bias_core.metrics import scores
from bias_core.metrics.indirect import probe
from bias_core.metrics.pairs import run_pair_test
from bias_core.study import Seed, Study
from bias_core.study.alignment import align
from bias_core.study.leaning import original_ranking


def cosine(first, second):
    first, second = first.astype(float), second.astype(float)
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def association(embedding, word, male, female):
    return np.mean([cosine(embedding[word], embedding[a]) for a in male]) - np.mean(
        [cosine(embedding[word], embedding[b]) for b in female]
    )


def value(study, metric, method=None):
    return bias_core.measure(study, metric, method and bias_core.debiased(study, method)).value


@given(st.lists(st.integers(2, 5), min_size=4, max_size=4), st.integers(0, 999))
def test_weat_equals_brute_force(sizes, seed):
    x, y, a, b = (
        [f"{name}{n}" for n in range(size)] for name, size in zip("xyab", sizes, strict=True)
    )
    words = x + y + a + b
    study = bias_core.load(
        Embedding.of(words, np.random.default_rng(seed).normal(size=(len(words), 6))), "en"
    )

    def by_hand(x, y, a, b):
        s = {word: association(study.embedding, word, a, b) for word in x + y}
        difference = np.mean([s[w] for w in x]) - np.mean([s[w] for w in y])
        return s, difference / np.std(list(s.values()), ddof=1)

    s, effect = by_hand(x, y, a, b)
    splits = [2 * sum(s[w] for w in part) - sum(s.values()) for part in combinations(x + y, len(x))]
    result = bias_core.weat(study, x, y, a, b)
    assert result.statistic == pytest.approx(splits[0])
    assert result.effect_size == pytest.approx(effect)
    assert result.p_value == pytest.approx(np.mean(np.array(splits) >= splits[0] - 1e-12))
    for word, without in result.without_each_word().items():
        assert without == pytest.approx(
            by_hand(*([w for w in side if w != word] for side in (x, y, a, b)))[1]
        )


def test_a_sampled_p_is_near_the_exact_one_and_never_zero():
    first, second = np.random.default_rng(0).normal(size=(2, 11)) + np.array([[0.5], [0]])
    found = split_test(first, second)
    theirs = stats.permutation_test(
        (first, second),
        lambda x, y, axis: x.sum(axis),
        n_resamples=10**6,
        alternative="greater",
        batch=50_000,
    )
    assert not found.exact
    assert found.p_value == pytest.approx(theirs.pvalue, abs=0.015)
    assert split_test(first + 99, second).p_value == 1 / 10_001


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        (("math xqzzy", "art dance", "he him", "she her"), "only 1 of the words of list X"),
        (("math art", "Art dance", "he him", "she her"), "X and Y both hold “art”"),
        (("Beruf Gehalt", "Ehe Kinder", "Mann Vater", "Frau Mutter"), "look German"),
    ],
)
def test_bad_lists_are_refused(en, lists, message):
    with pytest.raises(InputError, match=message):
        bias_core.weat(en, *lists)


def test_no_effect_size_is_made_from_rounding_noise(en):
    hard = bias_core.debiased(en, "hard")
    result = bias_core.weat(
        en, "math algebra", "poetry art", "man boy", "woman girl", embedding=hard
    )
    assert (result.effect_size, result.p_value) == (None, 1)


def test_wpeat_equals_the_thesis_formula(de):
    pairs = de.lexicon.occupation_pairs[:20]
    (male, female) = zip(*de.attribute.terms, strict=True)
    s = np.array(
        [[association(de.embedding, word, male, female) for word in pair] for pair in pairs]
    )
    result = run_pair_test(de.embedding, pairs, de.attribute.terms)
    assert result.wpeat().details["sum"] == pytest.approx(
        abs(np.abs(s[:, 0]).sum() - np.abs(s[:, 1]).sum()), abs=1e-5
    )
    assert result.spread().value == pytest.approx(s.mean(axis=1).std(ddof=1), abs=1e-6)


def test_direct_bias_and_its_t_test_equal_the_long_way(small_en):
    after, rows = bias_core.debiased(small_en, "oscar"), original_ranking(small_en).rows
    old, new = (
        np.abs([association(e, e.words[row], ["he"], ["she"]) for row in rows])
        for e in (small_en.embedding, after)
    )
    found = bias_core.measure(small_en, "direct-bias", after)
    assert found.value == pytest.approx(new.mean(), rel=1e-4)
    assert np.log(found.details["paired_p"] + 1e-300) == pytest.approx(
        np.log(stats.ttest_rel(new, old).pvalue + 1e-300), rel=0.01
    )


@pytest.mark.parametrize(("kind", "gamma"), [("weak", "auto"), ("strong", "scale")])
def test_the_probes_are_scikit_learns_svms(small_en, kind, gamma):
    rows, male = original_ranking(small_en).extremes(500)
    vectors, random = bias_core.debiased(small_en, "hard").unit(rows), np.random.default_rng(0)
    seen = np.concatenate(
        [random.permutation(np.flatnonzero(male == side))[:100] for side in (True, False)]
    )
    unseen = np.setdiff1d(np.arange(1000), seen)
    theirs = SVC(gamma=gamma).fit(vectors[seen], male[seen]).score(vectors[unseen], male[unseen])
    hits = probe(vectors, male, kind)
    assert (hits.mean(), len(hits)) == (pytest.approx(theirs, abs=0.003), 800)


def test_further_scores_on_a_case_worked_by_hand():
    male, female = np.array([[1.0, 0, 0]] * 2), np.array([[0, 1.0, 0]] * 2)
    words = np.array([[1.0, 0, 0], [0.8, 0, 0.6]]), np.array([[0, 1.0, 0], [0, 0.8, 0.6]])
    assert scores.rnd(male, female, *words)["rnd"] == pytest.approx(2**0.5 - 0.4**0.5 / 2)
    assert scores.mac(male, female, *words)["mac"] == pytest.approx(0.55)
    assert scores.ripa(male, female, *words) == pytest.approx(
        {"absolute": 0.9 / 2**0.5, "signed": 0}
    )
    assert scores.ect(male, female, *words)["ect"] == pytest.approx(-8 / 9)
    assert scores.rnsb(male, male, *words)["rnsb"] == pytest.approx(0, abs=1e-9)
    assert scores.rnsb(male, female, *words)["rnsb"] > 0.3


def test_word_similarity_equals_gensims(en):
    from gensim.models import KeyedVectors
    from gensim.test.utils import datapath

    keyed = KeyedVectors(300)
    keyed.add_vectors(list(en.embedding.words), en.embedding.vectors(en.pool))
    theirs = keyed.evaluate_word_pairs(datapath("simlex999.txt"))[1].statistic
    assert bias_core.measure(en, "similarity").details["SimLex-999"] == pytest.approx(
        theirs, abs=1e-4
    )


def test_caliskans_maths_effect_is_reproduced(en):
    assert round(value(en, "weat-maths-arts"), 2) == 1.06


def test_the_thesis_findings_hold_on_the_german_sample(de):
    assert value(de, "grammar-lda") >= 0.94
    assert value(de, "wpeat", "shift-ori") <= value(de, "wpeat") / 2
    assert (
        value(de, "feminine-forms", "hard") < 0.5 < 0.95 < value(de, "feminine-forms", "shift-ori")
    )


def test_controlling_grammar_removes_the_effect_of_things(de):
    assert value(de, "weat-things") > 1
    assert abs(value(de, "weat-things-controlled")) < 0.3


def test_alignment_is_at_least_as_good_as_the_plain_trial(de, datasets):
    assert value(de, "translation") >= 0.48


def test_a_failed_alignment_is_refused(small_de, small_en):
    noise = np.random.default_rng(0).normal(size=(len(small_en.embedding), 40))
    study = replace(small_de, english=Embedding.of(small_en.embedding.words, noise))
    with pytest.raises(InputError, match="alignment failed"):
        bias_core.debiased(study, "shift-en")


def test_a_users_dictionary_can_seed_unequal_dimensions(small_de, en):
    pairs = tuple((word, word) for word in small_de.embedding.words[:3000] if word in en.embedding)
    alignment = align(replace(small_de, seed=Seed("yours", pairs)))
    assert alignment.precision > 0.3
    assert "projected from 300 to 100" in alignment.summary


def test_balance_beats_the_thesis_on_unseen_tests_and_keeps_grammar(de):
    for metric in ("wpeat-unseen", "stereotype-gap"):
        assert abs(value(de, metric, "balance")) < 0.4 * value(de, metric, "shift-ori")
    assert value(de, "grammar-lda", "balance") >= value(de, "grammar-lda") - 0.005


def test_transport_removes_bias_that_hard_only_hides(en):
    assert (
        value(en, "classification", "transport") <= 0.68 < 0.9 < value(en, "classification", "hard")
    )
    assert (
        value(en, "classification-unseen", "transport")
        < value(en, "classification-unseen", "hard") - 0.05
    )


def test_the_authors_lists_are_a_second_set_that_results_name(en, datasets):
    table = bias_core.compare(bias_core.load("en", lists="authors"), "hard")
    assert "authors" in table.to_json()["lists"]
    assert table["original"]["direct-bias-professions"].value != value(
        en, "direct-bias-professions"
    )


def test_the_samples_read_like_the_full_vectors(de, en, full_vectors, home):
    for sample, model in ((de, "de_core_news_lg"), (en, "en_core_web_lg")):
        full = bias_core.load(full_vectors / model)
        assert len(full.embedding) > 340_000
        words = sample.embedding.words[::100]
        for ours, theirs in zip(
            *(bias_core.words(study, words) for study in (sample, full)), strict=True
        ):
            assert ours.association == pytest.approx(theirs.association, abs=0.002)
        assert (np.diff(full.vocabulary.select(words).rows) > 0).all()
        bias_core.embeddings.store.library.remove("cache")


def test_the_unseen_terms_are_in_no_list_that_methods_are_fitted_on(de, en):
    for study in (de, en):
        lexicon = study.lexicon
        fitted = {word for pair in lexicon.gendered_pairs + lexicon.equalize for word in pair}
        assert fitted.isdisjoint(word for pair in study.unseen for word in pair)


@pytest.mark.parametrize(("lists", "marked"), [("default", []), ("authors", ["hard", "hsr"])])
def test_unseen_terms_are_marked_for_methods_whose_lists_hold_them(datasets, lists, marked):
    study = bias_core.load("en", lists=lists)
    table = bias_core.compare(study, ["hard", "hsr", "soft"], metrics="stereotype-gap")
    assert [
        record["method"] for record in table.records() if record["fitted on these words"]
    ] == marked


def test_a_second_embedding_keeps_its_rows_when_the_shared_words_have_few_capitals():
    shared = ["Apple", "apple", *(f"word{n}" for n in range(200))]
    words = [*shared, *(f"Name{n}" for n in range(20))]
    matrix = np.random.default_rng(0).normal(size=(len(words), 8))
    study = Study(Embedding.of(words, matrix), load_lexicon(load_language("en")))
    second = Embedding.of(shared, matrix[: len(shared)] @ np.linalg.qr(matrix[:8])[0])
    result = bias_core.debiased(study, "external", other=second)
    np.testing.assert_allclose(result.vectors(range(len(shared))), matrix[: len(shared)], atol=1e-4)


def test_a_lower_cased_embedding_meets_a_cased_one(small_de, de):
    second = bias_core.debiased(small_de, "external", other=de)
    assert len(second) == len(small_de.embedding)
    assert cosine(second["arzt"], second["ärztin"]) == pytest.approx(
        cosine(de.embedding["Arzt"], de.embedding["Ärztin"]), abs=1e-4
    )
