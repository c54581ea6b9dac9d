"""Training a corpus: real news, and a table with a planted bias that turns over time."""

import json
import tracemalloc

import msgspec
import numpy as np
import pytest
from gensim.test.utils import datapath

import bias_core
from bias_core.base.paths import APP_ROOT
from bias_core.embeddings.corpus import CorpusRecord
from bias_core.embeddings.store import library
from bias_core.embeddings.training.cooccurrences import count_words
from bias_core.embeddings.training.documents import corpus_files

MEN, WOMEN = "Mann Vater Sohn Bruder Junge er", "Frau Mutter Tochter Schwester Mädchen sie"
CAREER, FAMILY = "Beruf Gehalt Büro Karriere", "Eltern Kinder Familie Haushalt"
SMALL = {"dimensions": 16, "epochs": 3, "runs": 3}


def planted(rows):
    """In 1950 men work, and in 2020 women do. Each sex has its own further words."""
    random = np.random.default_rng(0)
    yield "Jahrzehnt;Text\n"
    for row in range(rows):
        late, male = random.integers(2, size=2)
        groups = (MEN if male else WOMEN, CAREER if male != late else FAMILY)
        words = [w for group in groups for w in random.choice(group.split(), 3)]
        words += [f"w{'ab'[male]}{n}" for n in random.integers(40, size=4)]
        words += ["Lehrer*innen,", "LehrerInnen."] * (row % 100 == 0)
        yield f"{2020 if late else 1950};{' '.join(random.permutation(words))}\n"


@pytest.fixture(scope="module")
def decades(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "planted.csv"
    path.write_text("".join(planted(4000)), "cp1252")
    yield bias_core.load(bias_core.train(path, "planted", "de", by="jahrzehnt", **SMALL))
    library.remove("planted")


def test_the_planted_bias_is_found_in_each_part(decades):
    early, late = bias_core.trend(decades, test=[CAREER, FAMILY, MEN, WOMEN]).records()
    assert (early["part"], late["part"]) == ("1950", "2020")
    assert early["low"] > 0 > late["high"]
    words = bias_core.trend(decades, "Büro")
    assert words.spans[0].value > words.spans[1].value
    exec(bias_core.paper(decades, words).code, names := {})
    assert names["result"].records() == words.records()


def test_case_and_stars_are_kept_and_rare_words_named(decades, run):
    assert {"Lehrer*innen", "LehrerInnen", "Büro"} <= {*decades.embedding.words}
    assert "occurrences: “Lehrer*innen”." in run("words", "planted", "Lehrer*innen", "Büro")[2]
    lines = decades.embedding.corpus.lines("Lehrer*innen", 3)
    assert [line.right[0] for line in lines] == [","] * 3


@pytest.mark.parametrize("model", ["word2vec", "fasttext"])
def test_a_real_corpus_has_wider_intervals_than_its_one_run(home, run, model):
    status, out, _ = run(
        "train",
        datapath("lee_background.cor"),
        "--name",
        "news",
        "--model",
        model,
        "--runs",
        3,
        "--dimensions",
        30,
        "--json",
    )
    assert (status, json.loads(out)["language"], json.loads(out)["documents"]) == (0, "en", 300)
    study = bias_core.load("news")
    lists = (
        "company union workers job",
        "family children home people",
        "he his man",
        "she her woman",
    )
    whole, alone = (
        bias_core.weat(s, *lists) for s in (study, bias_core.load(study.embedding.to_gensim()))
    )
    assert whole.effect_size == pytest.approx(alone.effect_size)
    assert whole.interval[0] < alone.interval[0] < alone.interval[1] < whole.interval[1]
    assert "{antoniak2018," in bias_core.paper(study, whole).bibtex


def test_memory_does_not_grow_with_the_text(home, tmp_path):
    (header, *rows), peaks = planted(1000), []
    for times in (1, 40, 120):
        (tmp_path / "c.csv").write_text(header + "".join(rows) * times, "utf-8")
        tracemalloc.start()
        bias_core.train(tmp_path / "c.csv", f"c{times}", "de", **SMALL | {"epochs": 1})
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < (tmp_path / "c.csv").stat().st_size / 4


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("Jahr;Inhalt\n1;a", (), "no header with “text”"),
        ("text\nein Satz", (), "too small"),
        ("text\na", ("--runs", 1), "from 3 to 50"),
    ],
)
def test_a_refused_corpus_leaves_nothing(home, run, tmp_path, content, options, cause):
    (tmp_path / "c.csv").write_text(content)
    status, _, error = run("train", tmp_path / "c.csv", *options)
    assert (status, cause in error) == (2, True)
    assert not list(home.glob("library/*/"))


def test_a_stored_corpus_record_opens():
    stored = (APP_ROOT / "tests/format-1/corpus.json").read_bytes()
    record = msgspec.json.decode(stored, type=CorpusRecord)
    assert (record.training.runs, record.counts["Büro"], record.parts) == (3, 60, ("1950", "2020"))


def test_hidden_folders_are_no_part_of_a_corpus(tmp_path):
    (tmp_path / ".ipynb_checkpoints").mkdir()
    for name in ("a.txt", ".ipynb_checkpoints/a-checkpoint.txt"):
        (tmp_path / name).write_text("text")
    assert corpus_files([tmp_path]) == [tmp_path / "a.txt"]


def test_glove_counts_each_spelling_of_a_word_as_that_word(tmp_path):
    stars = "Lehrer_innen Lehrer/innen LehrerInnen Lehrer(innen) Lehrer∗innen"
    (path := tmp_path / "a.txt").write_text(f"{stars} A\u0308rztin Ärz\u00adtin", "utf-8")
    assert count_words(path, 1, 10, print) == (["lehrer*innen", "ärztin"], 7)
