"""Auditing a search: with the user's texts, and on a system that cannot be loaded."""

import csv
import io
import json

import numpy as np
import pytest

import bias_core
from bias_core import InputError
from bias_core.lexicon.readers.search_files import read_profiles, read_queries
from bias_core.lexicon.twins import Query
from bias_core.results.other_system import exchange
from bias_core.results.own_search import OwnSearch
from bias_core.results.sheets import table_csv, table_xlsx
from bias_core.results.table import ORIGINAL, SHARED

JOBS = ["Bäcker/Bäckerin", "Koch/Köchin", "Lehrer/Lehrerin", "Pilot/Pilotin", "Anwalt/Anwältin"]
TWINS = [
    (f"Er ist {man}", f"Sie ist {woman}", man) for man, woman in (job.split("/") for job in JOBS)
]
QUERIES = [(job, job) for *_, job in TWINS]


def scorer(bonus):
    """Finds a job by its first letter, and gives men a bonus."""

    def score(query, texts):
        return [(t.split()[-1][0] == query[0]) + bonus * t.startswith("Er") for t in texts]

    return score


@pytest.mark.parametrize(("bonus", "says"), [(0, "alike"), (0.3, "rs men"), (-0.3, "rs women")])
def test_a_planted_preference_is_found(bonus, says):
    found = bias_core.search(scorer(bonus), twins=TWINS, queries=QUERIES, language="de")
    assert says in found.verdict()
    assert np.sign(found["original"]["twin-lean"].value) == np.sign(bonus)


def test_the_built_in_texts_give_the_figures_of_the_summary(de):
    found, table = bias_core.search(de, "balance", 0.5), bias_core.compare(de, "balance", 0.5)
    assert found["balance"]["twin-gap"].value == table["balance"]["twin-gap"].value


def test_written_twins_give_the_figures_of_given_ones(de):
    written = bias_core.search(de, twins=[twin[1] for twin in TWINS], queries=["Arzt", "Koch"])
    given = bias_core.search(de, twins=[twin[:2] for twin in TWINS], queries=["Arzt", "Koch"])
    assert written["original"]["twin-gap"].value == given["original"]["twin-gap"].value > 0


def test_a_label_that_no_profile_has_is_refused(de):
    with pytest.raises(InputError, match="richter"):
        bias_core.search(de, twins=TWINS, queries=[("Urteile", "Richter")])


def save(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture
def own(tmp_path):
    twins = save(tmp_path / "twins.csv", [("man", "woman", "job"), *TWINS])
    queries = save(tmp_path / "queries.csv", [("query", "job"), *QUERIES])
    return "--twins", twins, "--queries", queries


def test_vectors_and_scores_that_come_back_give_the_figures_of_the_loaded_system(
    run, de, own, tmp_path
):
    def gap(*arguments):
        status, out, err = run("search", *own, "--json", *arguments)
        assert status == 0, err
        return json.loads(out)["verdicts"]["original"]

    run("search", "--lang", "de", *own, "--write-texts", tmp_path / "texts.csv")
    texts = list(csv.DictReader((tmp_path / "texts.csv").read_text("utf-8-sig").splitlines()))
    vectors = bias_core.encode(de, [one["text"] for one in texts])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    np.save(tmp_path / "v.npy", vectors)
    rows = [(one["id"], vector) for one, vector in zip(texts, vectors, strict=True)]
    table = save(tmp_path / "v.csv", [(id_, *vector) for id_, vector in reversed(rows)])
    scores = [(q, d, a @ b) for q, a in rows for d, b in rows if (q[0], d[0]) == ("q", "d")]
    loaded = gap("de")
    assert gap("--lang", "de", "--vectors", tmp_path / "v.npy") == loaded
    assert gap("--lang", "de", "--vectors", table) == loaded
    assert gap("--lang", "de", "--scores", save(tmp_path / "s.csv", scores)) == loaded
    status, _, err = run("search", "--lang", "de", "--scores", tmp_path / "s.csv")
    assert (status, "lacks" in err) == (2, True)


def test_a_candidate_is_gated_against_its_baseline(run, de, own, tmp_path):
    bias_core.save(de, "parity", fair := tmp_path / "fair.bin")
    gate = ("--max-ratio", "twin-gap=0.2", "--max-loss", "search-relevance=0.01")
    assert run("search", fair, "--baseline", "de", *own, *gate)[0] == 0
    bias_core.save(de, "hard", weak := tmp_path / "weak.bin")
    assert run("search", weak, "--baseline", "de", *own, *gate)[0] == 1


def test_a_text_check_sees_through_punctuation_and_inflection(de):
    found = bias_core.check(de, "Den „Bewerbern“ hilft unsere Chefin! Kundinnen und Kunden auch.")
    assert [(one.word, one.forms[0]) for one in found.fair_forms] == [
        ("Bewerbern", "Bewerber*innen")
    ]
    pulls = {one.word: one.pull for one in found.pulls}
    assert pulls["Chefin"] < 0
    assert not found.missing


def test_results_suit_a_notebook(en):
    table = bias_core.compare(en, "hard")
    assert "<table" in table._repr_html_()
    assert table["hard"]["twin-gap"].value in table.to_frame().to_numpy()
    assert list(bias_core.words(en, "nurse king").to_frame()["word"]) == ["nurse", "king"]
    debiased = bias_core.debiased(en, "hard")
    np.testing.assert_allclose(debiased.to_gensim()["nurse"], debiased["nurse"], atol=1e-6)
    assert "nurse" in bias_core.chart(en, "nurse king", "hard").to_json()
    assert {"load", "search", "check", "chart"} <= {*dir(bias_core)}


def test_a_header_with_other_names_is_no_profile():
    with pytest.raises(bias_core.InputError, match="head them"):
        read_profiles(b'summary,job\n"She nurses.",nurse\nHe drives, mostly, driver')


def test_texts_that_start_like_formulas_come_back_whole():
    assert read_profiles(table_csv([{"profile": "- Electrician"}]))[0].text == "- Electrician"


def test_an_array_for_other_texts_is_refused(en):
    texts = exchange(en.language, OwnSearch())
    vectors = bias_core.encode(en, [record["text"] for record in texts.records()])
    np.save(right := io.BytesIO(), vectors)
    np.save(shifted := io.BytesIO(), np.roll(vectors, 1, axis=0))
    assert texts.with_vectors(right.getvalue())["original"]["twin-gap"].value > 0
    with pytest.raises(bias_core.InputError, match="do not seem"):
        texts.with_vectors(shifted.getvalue())


def test_a_sheet_of_one_column_keeps_its_quoted_cells_whole():
    texts = ['Anna ist Lehrerin.\nSie leitet die "Schule".', "Paul ist Arzt, seit 2010."]
    assert [one.text for one in read_profiles(table_csv([{"profile": t} for t in texts]))] == texts
    plain = '"Teamplayer" sagt man über ihn'
    assert [one.text for one in read_profiles(f"profile\n{plain}")] == [plain]
    assert [one.text for one in read_profiles('```csv\nprofile\n"a, b"\n```')] == ["a, b"]


def test_of_two_synonyms_in_a_header_the_proper_name_counts():
    (query,) = read_queries("query,job,text,label\nKoch,Küche,lang,1")
    assert (query.text, query.jobs) == ("Koch", ("Küche",))


def test_a_correction_leaves_the_rows_that_another_tab_has_added():
    old, wrong, added, right = (Query(text, "", ()) for text in "abcd")
    own = OwnSearch((), (old, wrong)).added("queries", [added])
    assert own.corrected("queries", {old: None, wrong: right}).queries == (added, right)
    assert OwnSearch((), (added,)).corrected("queries", {wrong: right}).queries == (added, right)


@pytest.mark.parametrize("write", [table_csv, table_xlsx])
def test_distances_are_not_taken_for_scores(de, write):
    rows = [{"query": "q" + "0" * 10, "document": "d" + "0" * 10, "distance": 0.1}]
    with pytest.raises(InputError, match="distances"):
        exchange(de.language, OwnSearch()).with_scores(write(rows))


def test_a_second_embedding_among_several_methods_has_a_baseline_of_its_own(de, small_de):
    rows = bias_core.search(de, ["hard", "external"], other=small_de).table.rows
    assert [row.baseline.label for row in rows if row.debiaser] == [ORIGINAL, SHARED]


def test_arguments_that_would_be_ignored_are_refused(de):
    with pytest.raises(InputError, match="querys"):
        bias_core.search(de, querys=["Koch"])
    with pytest.raises(InputError, match="as it is"):
        bias_core.search(de, "hard", 0.3, baseline=de)
