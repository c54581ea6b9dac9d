import json
import re
import subprocess
import sys
import zipfile
from html.parser import HTMLParser

import numpy as np
import pytest

import bias_core
from bias_core.base.paths import APP_ROOT
from bias_core.embeddings.store import library
from bias_core.embeddings.training import cooccurrences
from bias_core.study.gn_glove import TrainingSettings, train_models


@pytest.fixture
def lists(tmp_path, en):
    test = en.attribute.tests["maths-arts"]
    content = {"X": [*test.x, "xqzzy"], "Y": test.y, "A": test.a, "B": test.b}
    (tmp_path / "lists.json").write_text(json.dumps(content))
    return tmp_path / "lists.json"


def test_info_words_and_weat_print_their_json(run, lists):
    info = json.loads(run("info", "en", "--json")[1])
    assert [info[key] for key in ("words", "dimensions", "language", "notices")] == [
        50_000,
        300,
        "en",
        [],
    ]
    _, out, notices = run("words", "de", "aerztin", "Ärtzin", "--json")
    known, unknown = json.loads(out)
    assert (known["found"], len(known["grammatical"]), known["predicted_gender"]) == (
        "Ärztin",
        2,
        "feminine",
    )
    assert max(known["semantic"], known["association"]) < -0.1
    assert [unknown[key] for key in ("found", "semantic", "grammatical", "association")] == [
        None
    ] * 4
    assert "Close: “Ärztin”" in notices
    result = json.loads(run("weat", "en", lists, "--json")[1])
    assert (round(result["effect_size"], 2), result["missing"]) == (1.06, ["xqzzy"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("info nowhere.vec", "neither a file nor in the library"),
        ("info de --lang pt", "no language “pt”"),
        ("audit de --lang en", "de is German"),
        ("audit en --method shift-ori", "grammatical gender"),
        ("audit de --method magic", "no method “magic”"),
        ("audit de --strength 2", "from 0 to 1"),
        ("audit de --strength much", "not a number"),
        ("audit de --metric sembias-subset", "no metric"),
        ("audit en --method hsr --set ridge=-1", "from 0.01"),
        ("audit en --method hard --set ridge=1", "no setting"),
        ("audit en --method external", "second embedding"),
        ("audit de --lists authors", "lists are English"),
        ("debias de -o out.bin", "Name a method"),
        ("debias de --method hard -o nowhere/out.bin", "folder that exists"),
        ("weat de nowhere.csv", "no file"),
        ("weat de LISTS", "look English"),
        ("remove de", "built-in"),
        ("download everything", "not in the catalogue"),
        ("train-gn LISTS --lang en", "gendered pairs"),
        ("app --port 99999", "Cannot listen"),
    ],
)
def test_bad_input_ends_with_one_message(run, lists, arguments, message):
    status, out, error = run(*(lists if word == "LISTS" else word for word in arguments.split()))
    assert (status, out, len(error.splitlines())) == (2, "", 1)
    assert message in error


def test_thresholds_gate_a_release(run):
    def status(*options):
        return run("audit", "de", "--metric", "wpeat", *options)[0]

    assert (
        status("--method", "shift-ori", "--max", "wpeat=0.02", "--min", "feminine-forms=0.9") == 0
    )
    assert status("--method", "hard", "--min", "feminine-forms=0.9") == 1
    assert status("--method", "none", "--max", "wpeat=0.02") == 1
    # This effect is negative, and as much a bias.
    assert status("--method", "none", "--max", "weat-maths-arts=0.5") == 1


def test_the_report_stands_alone_and_keeps_text_as_text(run, tmp_path, small_de):
    source, _ = bias_core.save(small_de, "hard", tmp_path / "<b>x.bin", 0)
    for _ in range(2):  # An earlier report may be replaced.
        assert run("audit", source, "-o", tmp_path / "report.html")[0] == 0
    html, tags, parser = (tmp_path / "report.html").read_text(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(html)
    assert not [tag for tag, more in tags if {"src", "href"} & more.keys()]
    assert ("<b>x" in html, "&lt;b&gt;x" in html) == (False, True)
    assert len(re.findall("<svg", html)) == 4
    assert "jäger / jägerin</text>" in html
    assert str(tmp_path) not in html
    recipe = HTMLParser()
    recipe.handle_data = (tmp_path / "recipe.json").write_text
    recipe.feed(re.search("(?s)<pre>.*</pre>", html)[0])
    again = run("audit", source, "--recipe", tmp_path / "recipe.json")
    assert again == run("audit", source, "--method", "parity")


@pytest.mark.parametrize("arguments", ["--help", "info de", "words de Arzt"])
def test_light_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "bias_core", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "bias_core.cli" in imports
    assert not re.findall(r"\| +(streamlit|sklearn|umap|gensim|altair)$", imports, re.MULTILINE)


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, APP_ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    shipped = (
        "app.py",
        ".streamlit/config.toml",
        "pages/debias.py",
        "assets/slider.js",
        "data/README.md",
    )
    assert {f"bias_core/_app/{name}" for name in shipped} <= names
    assert all(name.startswith("bias_core") for name in names)
    script = "import bias_core; bias_core.load('de'); print(bias_core.base.paths.APP_ROOT)"
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path / "site",
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(str(tmp_path / "site"))


def test_cooccurrences_equal_a_plain_count(tmp_path, monkeypatch):
    monkeypatch.setattr(cooccurrences, "_CHUNK_CHARACTERS", 37)
    monkeypatch.setattr(cooccurrences, "_PAIRS_PER_BUCKET", 200)
    words, ids = ["der", "bär", "lehrer*innen"], np.random.default_rng(0).integers(3, size=300)
    (tmp_path / "text").write_text(" ".join(words[n].upper() for n in ids))
    expected, found = np.zeros((2, 3, 3))
    for distance in (1, 2, 3):
        np.add.at(expected, (ids[distance:], ids[:-distance]), 1 / distance)
    records = cooccurrences.cooccurrences(
        tmp_path / "text", words, 300, 3, tmp_path, lambda _: None
    )
    found[records["word"], records["context"]] = records["count"]
    np.testing.assert_allclose(found, expected + expected.T, rtol=1e-5)


@pytest.fixture
def text(tmp_path, en):
    """Sentences in which half of the professions keep male company and half female."""
    random, lexicon = np.random.default_rng(0), en.lexicon
    sentences = []
    for side in random.integers(2, size=4000):
        pools = (
            [pair[side] for pair in lexicon.attribute.definitional],
            lexicon.professions[side:40:2],
            lexicon.neutral,
        )
        sentences.append(" ".join(word for pool in pools for word in random.choice(pool, 4)))
    (tmp_path / "text.txt").write_text(".\n".join(sentences))
    return tmp_path / "text.txt"


def test_gn_glove_gathers_gender_in_the_last_coordinate(text, home):
    twins = train_models(text, TrainingSettings(dimensions=16, epochs=10), None, lambda _: None)
    plain, neutral = twins.figures(twins.plain), twins.figures(twins.neutral)
    assert neutral["signs_right"] == 1
    assert neutral["gender_direction_in_last"] > 0.5 > plain["gender_direction_in_last"]
    assert neutral["neutral_leaning"] < plain["neutral_leaning"]


def test_trained_twins_can_be_compared(text, home, run):
    assert run("train-gn", text, "--dimensions", "16", "--epochs", "2")[0] == 0
    assert library.added_names() == ["text-glove", "text-gn"]
    _, out, _ = run(
        "audit",
        "text-glove",
        "--method",
        "external",
        "--set",
        "other=text-gn",
        "--set",
        "drop_last=true",
        "--json",
    )
    assert json.loads(out)["results"]["external"]["direct-bias-professions"]["value"] > 0


def test_results_name_their_settings_and_what_the_fit_found(run):
    options = "audit", "de", "--method", "shift-ori", "--set", "words=Xyzzyq", "--metric", "wpeat"
    assert re.search("With words=Xyzzyq.*Not in the embedding", run(*options)[1])
    assert json.loads(run(*options, "--json")[1])["settings"] == {"shift-ori": {"words": "Xyzzyq"}}
