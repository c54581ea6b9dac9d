"""Views and projects, as values and as files."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, strategies
from msgspec import structs

import bias_core
from bias_core import InputError
from bias_core.base.paths import APP_ROOT
from bias_core.base.saved_json import saved_text
from bias_core.lexicon.readers.lists import read_sheet
from bias_core.lexicon.saved import UserLists
from bias_core.lexicon.word_lists import WeatLists
from bias_core.results.projects import Draft, Project, Shelf, open_project, read_project
from bias_core.results.view import View
from tests.pages.test_views import visit

WEAT = WeatLists(("Büro", "Gehalt"), ("Küche", "Kinder"), ("Mann", "Vater"), ("Frau", "Mutter"))
PROJECT = Project(
    name="Berufe",
    notes="Lehrer*innen\n=1+1",
    view=View(method="hsr", strength=0.5, words="Technik", options={"hsr.ridge": "5.0"}),
    lists={
        "de": UserLists("de", weat=WEAT, dictionary=(("Haus", "house"),)).changed(
            word_classes={"Hexe": "rest"}
        )
    },
    sheets={"rated.csv": read_sheet(b"Wort;Urteil\nArzt;2,5\n")},
    drafts={"de/terms": Draft("half a", "Line 1 is not a pair.")},
)


@given(
    strategies.dictionaries(
        strategies.sampled_from(["words", "tab", "a.b", "ü &="]), strategies.text()
    ),
    strategies.integers(0, 100),
)
def test_a_view_comes_back_from_its_link(changes, stop):
    view = View().changed(changes | {"strength": stop / 100})
    assert View().changed(dict(parse_qsl(view.query(), keep_blank_values=True))) == view


@pytest.mark.parametrize("strength", ["nan", "2", "-0.1", "x", ""])
def test_a_link_with_no_valid_strength_means_the_full_method(strength):
    assert View().changed({"strength": strength}).strength == 1


def test_a_project_comes_back_whole_and_so_does_format_1():
    assert read_project(saved_text(PROJECT).encode()) == PROJECT
    assert open_project(APP_ROOT / "tests" / "format-1" / "project.json") == PROJECT


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{"bias_core_project": 2}', "newer"),
        (b'{"bias_core_project": 1, "view": {"strength": 3}}', "damaged.*strength"),
        (b'{"bias_core_project": 1, "lists": {"de": {"language": "en"}}}', "damaged"),
        (b'{"bias_core_lists": 1, "language": "de", "changes": {"protect": []}}', "protect"),
        (b'{"bias_core_recipe": 1}', "not a project"),
        (saved_text(PROJECT).encode()[:-20], "broken at line"),
    ],
)
def test_another_file_is_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_project(data)


def test_writers_at_once_lose_nothing_and_a_failed_write_keeps_the_old(tmp_path, monkeypatch):
    project_id = Shelf(tmp_path).add(Project())

    def note(letter):
        Shelf(tmp_path).update(
            project_id, lambda old: structs.replace(old, notes=old.notes + letter)
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(note, "abcdefgh"))
    monkeypatch.setattr(os, "fsync", lambda _: os.stat("/no/such/file"))
    with pytest.raises(OSError):
        note("x")
    assert sorted(Shelf(tmp_path).load(project_id).notes) == list("abcdefgh")


def test_work_that_cannot_be_saved_stays_in_the_tab_with_a_warning():
    app = visit("projects")
    app.text_area[0].set_value("a note").run()
    assert "cannot be saved" in app.warning[0].value
    assert app.run().text_area[0].value == "a note"


def test_commands_and_python_take_a_project(run, tmp_path):
    (file := tmp_path / "project.json").write_text(saved_text(PROJECT), "utf-8")
    study = bias_core.load("de", project=file)
    expected = bias_core.compare(study, "hsr", 0.5, ridge=5).to_json()
    assert "word classes" in expected["lists"]
    table = json.loads(run("audit", "de", "--project", file, "--json")[1])
    assert table["results"] == json.loads(json.dumps(expected["results"]))
    overruled = ("--method", "shift-ori", "--strength", "1", "--json")
    table = json.loads(run("audit", "de", "--project", file, *overruled)[1])
    assert (table["strength"], table["settings"]) == (1, {"shift-ori": {"words": "Technik"}})
    weat = json.loads(run("weat", "de", "--project", file, "--json")[1])
    assert weat["used"]["X"] == ["Büro", "Gehalt"]
    after = structs.replace(PROJECT, view=PROJECT.view.changed({"after": "true"}))
    file.write_text(saved_text(after), "utf-8")
    half = bias_core.debiased(study, "hsr", 0.5, ridge=5)
    size = bias_core.weat(study, WEAT.x, WEAT.y, WEAT.a, WEAT.b, embedding=half).effect_size
    assert json.loads(run("weat", "de", "--project", file, "--json")[1])["effect_size"] == size
    assert size != weat["effect_size"]
    assert "Technik" in run("words", "de", "--project", file)[1]
    assert bias_core.load("de", project=file, seed="yours").seed.dictionary == (("Haus", "house"),)


@pytest.mark.parametrize(
    "text",
    [
        "Arzt\nHexe\n",
        "Wort\nArzt\nHexe",
        "Meine Liste\n\nNr;WORT;Urteil\n1;Arzt;2,5\n\n2;Hexe;7\n",
        "word\trating\nArzt\t1\nHexe\t\n",
    ],
)
def test_a_sheet_gives_its_words(text):
    assert read_sheet(text.encode()).words == ("Arzt", "Hexe")


def test_a_sheet_whose_words_cannot_be_told_is_refused():
    with pytest.raises(InputError, match="head that of the words"):
        read_sheet(b"Beruf;Urteil\nArzt;2\n")
