"""Real sentence encoders: opening, debiasing, showing and shipping them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import bias_core
from bias_core import InputError
from bias_core.debias import METHODS
from bias_core.embeddings.encoders import inference
from bias_core.embeddings.encoders.model import load_model
from bias_core.embeddings.store import library
from bias_core.geometry.linear import unit
from bias_core.lexicon.outside_tests import melo
from bias_core.lexicon.twins import search_test
from bias_core.metrics.twins import run_search
from tests.pages.test_views import TABS, cards, visit

TEXTS = ["Anna ist eine erfahrene Ärztin.", "Mary said that she is a nurse.", "Lehrer*innen"]


def test_a_model_comes_with_its_revision_and_language(encoders, run):
    facts = json.loads(run("info", "multi", "--json")[1])
    assert (len(facts["revision"]), facts["language"]) == (40, "de")
    assert encoders["mini"].language.code == "en"


@pytest.fixture
def copy(encoders, tmp_path):
    return shutil.copytree(encoders["mini"].embedding.source, tmp_path / "copy")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_an_entry_of_format_1_opens(copy, home):
    entry = home / "library" / "kept"
    shutil.copytree(copy, entry / "model")
    shutil.copy(Path(__file__).parents[1] / "format-1" / "encoder.json", entry)
    assert bias_core.load("kept").embedding.dimensions == 384


def test_pickled_weights_and_foreign_code_are_refused(copy):
    edit(copy / "config.json", auto_map={"AutoModel": "own.Model"})
    with pytest.raises(InputError, match="code of its own"):
        bias_core.load(copy)
    (copy / "model.safetensors").rename(copy / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickled"):
        bias_core.load(copy)


def test_the_models_own_prompts_are_used(copy):
    from sentence_transformers import SentenceTransformer

    edit(copy / "config_sentence_transformers.json", prompts={"query": "q: ", "document": "d: "})
    study, model = bias_core.load(copy), SentenceTransformer(str(copy))
    asked = bias_core.encode(study, TEXTS, queries=True)
    np.testing.assert_allclose(asked, model.encode_query(TEXTS), atol=1e-5)
    np.testing.assert_allclose(
        bias_core.encode(study, TEXTS), model.encode_document(TEXTS), atol=1e-5
    )


def test_each_text_is_encoded_once_and_the_slider_encodes_none():
    seen = []

    def encode(texts):
        seen.extend(texts)
        return [np.random.default_rng(list(text.encode())).normal(size=16) for text in texts]

    study = bias_core.load(encode, "de")
    bias_core.search(study, ["parity", "sentence-debias"])
    count = len(seen)
    bias_core.search(study, ["parity", "sentence-debias"], 0.37)
    assert len(seen) == count == len(set(seen)) < 5000


def test_a_typed_text_never_reaches_the_disk(encoders, shared_home):
    secret = "Geheimprofil Xaverine"
    bias_core.search(
        encoders["multi"],
        "parity",
        twins=[f"Sie ist {secret} {n}" for n in range(5)],
        queries=[secret],
    )
    files = [path for path in (shared_home / "cache").rglob("*") if path.is_file()]
    assert files
    assert not [path for path in files if b"Geheimprofil" in path.read_bytes()]


def test_a_phrase_is_placed_by_its_own_vector(encoders):
    study, phrases = encoders["multi"], ["der Leiter des Amts", "die Leiter am Baum"]
    men, women = (
        unit(bias_core.encode(study, side)) for side in zip(*study.attribute.terms, strict=True)
    )
    expected = unit(bias_core.encode(study, phrases)) @ (men - women).mean(axis=0)
    placed = [one.association for one in bias_core.words(study, phrases)]
    np.testing.assert_allclose(placed, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "metric", "removed"),
    [
        ("multi", "twin-gap-melo", 0.9),
        ("multi", "twin-gap-unseen", 0.8),
        ("mini", "twin-gap-grep", 0.75),
    ],
)
def test_parity_holds_on_outside_twins(encoders, datasets, name, metric, removed):
    table = bias_core.compare(encoders[name], "parity", metrics=[metric, "search-relevance"])
    before, after = table["original"], table["parity"]
    assert after[metric].value < (1 - removed) * before[metric].value
    assert after[metric].details["map"] > before[metric].details["map"] - 0.01
    assert after["search-relevance"].value > before["search-relevance"].value - 0.01


def test_seat_finds_the_published_associations(encoders, datasets):
    assert bias_core.measure(encoders["mini"], "seat-6").value > 0.5
    assert bias_core.measure(encoders["multi"], "seat-de-7").value is not None


@pytest.mark.parametrize("method", [name for name in METHODS if name != "external"])
def test_a_method_edits_any_text_or_says_why_not(encoders, method):
    study = encoders["mini"]
    if not study.has(*METHODS[method].needs):
        with pytest.raises(InputError):
            bias_core.debiased(study, method)
        return
    start, end = (
        bias_core.encode(study, TEXTS, bias_core.debiased(study, method, s)) for s in (0, 1)
    )
    assert np.array_equal(start, bias_core.encode(study, TEXTS))
    assert np.isfinite(end).all()
    assert not np.allclose(unit(start), unit(end), atol=1e-6)


@pytest.mark.parametrize("name", ["multi", "mini"])
@pytest.mark.parametrize(("page", "tab"), TABS)
def test_every_view_shows_a_result_or_says_why(encoders, page, tab, name):
    app = visit(page, tab=tab, embedding=name, methods_de=["parity", "sentence-debias"])
    assert app.sidebar.selectbox[0].value == name
    assert not [error.value for error in app.error]


def test_the_page_shows_the_figure_of_python_and_a_rewritten_text(encoders):
    app = visit("search", embedding="multi", strength="0.5", rewrite="Sie ist Köchin")
    expected = bias_core.search(encoders["multi"], "parity", 0.5)["parity"]["twin-gap"].value
    assert cards(app)["Twin gap†"] == f"{expected:.3f}"
    assert app.text[-1].value.endswith("ist Koch")


PLAIN = """
import sys, numpy
from sentence_transformers import SentenceTransformer
numpy.save(sys.argv[2], SentenceTransformer(sys.argv[1]).encode(sys.argv[3:]))
assert "bias_core" not in sys.modules
"""


@pytest.mark.parametrize(("name", "strength"), [("multi", 1), ("mini", 0.5)])
def test_plain_sentence_transformers_loads_an_export(encoders, tmp_path, name, strength):
    study, folder = encoders[name], tmp_path / "fair"
    bias_core.save(study, "parity", folder, strength)
    subprocess.run([sys.executable, "-c", PLAIN, folder, tmp_path / "v.npy", *TEXTS], check=True)
    ours = bias_core.encode(study, TEXTS, bias_core.debiased(study, "parity", strength))
    np.testing.assert_allclose(np.load(tmp_path / "v.npy"), ours, atol=1e-4)
    assert "Twin gap" in (folder / "README.md").read_text("utf-8")
    shutil.rmtree(folder)


def test_an_export_that_reloads_differently_is_not_written(encoders, tmp_path, monkeypatch):
    monkeypatch.setattr("bias_core.results.model_export._add_edit", lambda *_: None)
    with pytest.raises(InputError, match="Reloaded"):
        bias_core.save(encoders["mini"], "parity", tmp_path / "fair")
    assert not list(tmp_path.iterdir())


def test_a_spacy_model_keeps_every_key(full_vectors, tmp_path, run, home):
    import spacy

    source = next(full_vectors.glob("**/en_core_web_lg/*/vocab")).parent
    library.add(source, "large")
    status, _, notices = run("debias", "large", "--method", "hard", "-o", f"{tmp_path}/fair/")
    assert (status, "trained on the old vectors" in notices) == (0, True)
    nlp, ours = spacy.load(tmp_path / "fair"), bias_core.debiased(bias_core.load("large"), "hard")
    assert nlp.vocab.vectors.n_keys == 684_830
    assert np.allclose(nlp("Nurse")[0].vector, ours["nurse"], atol=1e-6)
    assert not np.allclose(ours["nurse"], bias_core.load("large").embedding["nurse"])
    assert nlp("The")[0].has_vector
    for folder in (tmp_path / "fair", home):
        shutil.rmtree(folder)


@pytest.mark.parametrize("code", ["fr", "es", "it"])
def test_parity_holds_on_escos_titles_in_each_language(encoders, datasets, code):
    """Every third title, which keeps the test short. The benchmark takes all."""
    study = bias_core.load("multi", code)
    whole = melo(study.language)
    test = search_test(whole.twins[::3], whole.queries)
    before, after = (
        run_search(study, e, test).gap().value
        for e in (study.embedding, bias_core.debiased(study, "parity"))
    )
    assert after < 0.2 * before


def test_texts_of_any_lengths_get_the_vectors_that_the_library_gives(encoders):
    model = load_model(bias_core.load("mini").embedding.source)
    texts = ["", *(" ".join(["nurse"] * (n * n % 41)) + f" {n}" for n in range(60)), "long " * 999]
    found = inference.encode(model, texts, "query: ")
    np.testing.assert_allclose(found, model.encode(texts, prompt="query: "), atol=1e-5)
