"""Gating a release, encoding texts, and following old recipes."""

import json
import os
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest

import bias_core
from bias_core.cli.thresholds import check_thresholds
from bias_core.debias import prepare
from bias_core.embeddings.formats.writers import word2vec_bytes
from bias_core.embeddings.store.library import open_embedding
from bias_core.geometry.linear import unit
from bias_core.metrics.metric import Measurement
from bias_core.results.export import recipe_for_download
from bias_core.results.recipe import follow_recipe, maker_of, recipe_text
from bias_core.results.table import Comparison, Row

KEPT = "analogies,feminine-forms,grammar,twin-gap"


@pytest.fixture(scope="module")
def shipped(de, tmp_path_factory):
    return bias_core.save(de, "hard", tmp_path_factory.mktemp("shipped") / "hard.bin")[0]


def test_what_is_kept_cannot_pass_without_a_baseline(run, shipped):
    for gate in ("--min analogies=0.9", "--max-ratio twin-gap=5"):
        status, _, error = run("audit", shipped, "--method", "none", *gate.split())
        assert status == 1
        assert "--baseline" in error
    for options in ("--baseline", shipped), ("--baseline", "en"), ("--max", "twin-gap=0.1"):
        assert run("audit", shipped, *options)[0] == 2


def test_with_a_baseline_a_file_gets_the_figures_of_its_method(run, shipped):
    finished, method = (
        json.loads(run("audit", *options, "--metric", KEPT, "--json")[1])
        for options in ((shipped, "--baseline", "de"), ("de", "--method", "hard"))
    )
    assert (finished["embedding"], finished["baseline"]) == ("hard.bin", "de")
    for name, cell in method["results"]["hard"].items():
        found = finished["results"]["finished"][name]
        assert (found["value"], found["fitted"]) == (pytest.approx(cell["value"]), cell["fitted"])


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("--min analogies=0.9", 1),
        ("--max-ratio twin-gap=0.2", 1),
        ("--max-ratio twin-gap=0.95", 0),
        ("--min-ratio feminine-forms=0.5", 1),
        ("--max-loss search-relevance=0.01", 0),
        ("--max-loss feminine-forms=0.1", 1),
    ],
)
def test_thresholds_can_be_relative_to_the_baseline(run, shipped, gate, status):
    assert run("audit", shipped, "--baseline", "de", *gate.split())[0] == status


@pytest.mark.parametrize(("limit", "status"), [(0.001, 1), (9, 0)])
def test_the_status_holds_when_nobody_reads_the_output(limit, status):
    reader, writer = os.pipe()
    os.close(reader)
    command = f"-m bias_core audit de --method none --metric wpeat --max wpeat={limit}".split()
    done = subprocess.run([sys.executable, *command], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == status


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encode_gives_each_line_the_mean_of_its_unit_vectors(run, de, tmp_path, encoding):
    text = "Jürgen ist Arzt.\r\n\r\nBirgit ist Ärztin, xqzzy\r\nTechnik-Pflege\r\n"
    (tmp_path / "texts").write_bytes(text.encode(encoding))
    command = "encode", "de", tmp_path / "texts", "-o", tmp_path / "out.npy"
    status, out, notices = run(*command, "--json")
    words = ("Jürgen ist Arzt", "Birgit ist Ärztin", "Technik Pflege")
    expected = [np.mean([unit(de.embedding[w]) for w in line.split()], axis=0) for line in words]
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), expected, atol=1e-6)
    np.testing.assert_allclose(bias_core.encode(de, words), expected, atol=1e-6)
    assert (status, json.loads(out)["lines"]) == (0, [1, 3, 4])
    assert "“xqzzy”" in notices
    assert run(*command, "--method", "parity")[0] == 2
    assert run(*command, "--method", "parity", "--force")[0] == 0
    np.testing.assert_allclose(*np.load(tmp_path / "out.npy")[:2], atol=1e-6)


def test_a_line_with_no_known_word_gets_no_vector_unless_asked(run, tmp_path):
    (tmp_path / "texts").write_text("nurse\nxqzzy\n")
    command = "encode", "en", tmp_path / "texts", "-o", tmp_path / "out.npy"
    status, _, error = run(*command)
    assert (status, "“xqzzy”" in error, (tmp_path / "out.npy").exists()) == (2, True, False)
    assert json.loads(run(*command, "--allow-unknown", "--json")[1])["unknown_lines"] == [2]
    assert np.load(tmp_path / "out.npy").any(axis=1).tolist() == [True, False]


def followed(recipe, study):
    return follow_recipe(json.dumps(recipe).encode(), study.embedding, [])


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("de-balance", ["common difference", "German sample", "other tables (persons)"]),
        ("de-shift-ori", ["German sample", "other tables (persons)"]),
        ("en-hard-authors", ["English sample"]),
    ],
)
def test_a_released_recipe_opens_and_says_if_its_result_differs(name, causes):
    recipe = json.loads((Path(__file__).parents[1] / "format-1" / f"{name}.json").read_bytes())
    debiaser, _, differences = followed(recipe, bias_core.load(name[:2]))
    assert debiaser.study.lexicon.spare_listed_only == ("authors" in name)
    assert all(cause in notice for cause, notice in zip(causes, differences, strict=True))


def test_a_recipe_made_with_other_tables_says_so_and_a_fresh_one_says_nothing(de, run, tmp_path):
    recipe = json.loads(recipe_text(prepare(de, "balance"), 1)) | {
        "files": {"other-machine.bin": "0" * 64}
    }
    assert followed(recipe, de).differences == []
    recipe["tables"] = {"de": recipe["tables"]["de"] | {"names": "other"}}
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    status, _, notices = run("audit", "de", "--recipe", tmp_path / "recipe.json")
    assert (status, "other tables (names)" in notices) == (0, True)


def test_a_gate_with_nothing_to_judge_does_not_pass(run, tmp_path):
    texts = tmp_path / "texts.csv"
    status, _, error = run("search", "--lang", "de", "--write-texts", texts, "--max", "twin-gap=1")
    assert (status, "nothing to judge" in error) == (2, True)


def test_a_measure_without_a_best_value_keeps_its_sign():
    row = Row("hard", None, {"follows-share": Measurement(-0.9)})
    options = Namespace(
        max=[], min=[("follows-share", 0.5)], max_ratio=[], min_ratio=[], max_loss=[]
    )
    (check,) = check_thresholds(Comparison(None, [], 1, [row]), options)
    assert (check["value"], check["passed"]) == (-0.9, False)


def test_no_command_writes_over_its_own_input(run, tmp_path):
    (twins := tmp_path / "twins.csv").write_text(
        text := "man,woman\n" + "".join(f"he {n},she {n}\n" for n in range(9))
    )
    status, _, error = run(
        "search", "--lang", "en", "--twins", twins, "--write-texts", twins, "--force"
    )
    assert (status, "is a source" in error, twins.read_text()) == (2, True, text)


def test_a_downloaded_recipe_is_known_beside_its_vectors(small_de, tmp_path):
    debiaser = prepare(small_de, "hard")
    (tmp_path / "a.bin").write_bytes(b"".join(word2vec_bytes(debiaser.at(1), binary=True)))
    (tmp_path / "a.bin.recipe.json").write_text(
        recipe_for_download(debiaser, 1, "a", "bin"), "utf-8"
    )
    assert maker_of(open_embedding(tmp_path / "a.bin"), small_de.embedding).method.id == "hard"


def test_an_export_does_not_replace_the_dictionary_that_it_started_from(run, tmp_path):
    (seed := tmp_path / "seed.txt").write_text(text := "Haus house\nHund dog\n")
    status, _, error = run(
        "debias", "de", "--method", "hard", "--seed", seed, "-o", seed, "--force"
    )
    assert (status, "is a source" in error, seed.read_text()) == (2, True, text)
