"""A pack says what its language has, and everything else follows from that."""

import re
import shutil

import numpy as np
import pytest

import bias_core
from bias_core import InputError
from bias_core.base import paths
from bias_core.debias import methods_for
from bias_core.embeddings.formats.writers import word2vec_bytes
from bias_core.embeddings.spelling import fold, has_star, star_forms, without_star
from bias_core.embeddings.store import library
from bias_core.lexicon.language import Feature, load_language
from bias_core.metrics import metrics_for
from tests.pages.test_views import TABS, visit


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    """The installed packs, and “zz”: German with two genders, and no benchmarks or translations."""
    folder = shutil.copytree(paths.PACKS, tmp_path_factory.mktemp("data") / "languages")
    pack = shutil.copytree(folder / "de", folder / "zz") / "pack.toml"
    text = pack.read_text("utf-8").replace("feminine neuter", "feminine").replace("German", "Zett")
    lines = [line for line in text.split("\n") if not line.startswith(("benchmarks", "shares_of"))]
    pack.write_text("\n".join(lines), "utf-8")
    (folder / "zz" / "translations.tsv").unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paths, "PACKS", folder)
        yield folder


@pytest.fixture(scope="module")
def two_genders(packs, de):
    (packs.parent / "zett").write_bytes(b"".join(word2vec_bytes(de.embedding, binary=True)))
    yield library.add(packs.parent / "zett", language="zz")
    library.remove("zett")


def test_methods_and_metrics_are_offered_by_what_they_need(two_genders):
    study = bias_core.load(two_genders)
    assert study.language.has(Feature.NOUN_GENDER) and not study.language.has(Feature.TRANSLATIONS)
    offered = {entry.id for entry in (*methods_for(study), *metrics_for(study))}
    assert {"balance", "shift-ori", "wpeat", "grammar"} <= offered
    assert offered.isdisjoint({"de-align", "asd", "similarity-de-semeval", "similarity"})
    assert len(study.grammar.plane) == 1
    assert bias_core.compare(study, "balance")["balance"]["grammar"].value > 0.95


@pytest.mark.parametrize(("page", "tab"), [view for view in TABS if view[0] != "embeddings"])
def test_every_view_works_with_two_genders(two_genders, page, tab):
    app = visit(page, tab=tab, embedding=two_genders, methods_zz="balance")
    assert any("Zett" in part.proto.body for part in app.sidebar.get("html"))
    assert not [error.value for error in app.error]


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [("gendered_starts", "gendered_start", "gendered_start"), ('Mann/Frau"', 'Mann"', "anchor")],
)
def test_a_faulty_pack_is_refused_with_the_place(packs, right, wrong, named):
    pack = shutil.copytree(packs / "de", packs / named) / "pack.toml"
    pack.write_text(pack.read_text("utf-8").replace(right, wrong), "utf-8")
    with pytest.raises(InputError, match=f"faulty.*{named}"):
        load_language(named)
    shutil.rmtree(pack.parent)


@pytest.mark.parametrize("feminine", ["Lehrerin", "Ärztinnen", "Gästin"])
def test_every_spelling_of_the_star_is_one_word(feminine):
    signed, capital = star_forms(feminine)
    forms = [*signed, capital, *(signed[0].replace("*", sign) for sign in ("/", "/-", "·", "∗"))]
    assert {fold(form) for form in forms} == {fold(signed[0])} != {fold(feminine)}
    assert {without_star(form) for form in forms} == {feminine}
    assert all(map(has_star, forms)) and not has_star(feminine)


def test_the_guides_toy_language_works(packs):
    guide = (paths.APP_ROOT / "docs" / "languages.md").read_text("utf-8")
    (packs / "eo").mkdir()
    (packs / "eo" / "pack.toml").write_text(
        text := re.findall(r"(?ms)^```toml\n(.*?)^```", guide)[0], "utf-8"
    )
    words = list(dict.fromkeys(re.findall(r"[^\W\d_]+", text)))
    matrix = np.random.default_rng(0).normal(size=(len(words), 20))
    study = bias_core.load(bias_core.Embedding.of(words, matrix))
    assert (study.language.name, bias_core.words(study, "kuiristo")[0].found) == (
        "Esperanto",
        "kuiristo",
    )
    table = bias_core.compare(study, "hard")
    before, after = (row.cells["direct-bias-professions"].value for row in table.rows)
    assert after < 0.01 < before
    assert "has no profiles" in table["hard"]["twin-gap"].reason
    shutil.rmtree(packs / "eo")
