"""Every page and tab, without a browser."""

import pytest
from bs4 import BeautifulSoup
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import bias_core
from bias_core.debias import METHODS
from bias_core.embeddings.formats.writers import word2vec_bytes
from bias_core.embeddings.store import library
from bias_core.results.explore.rankings import RANKINGS

VIEWS = {
    "overview": [None],
    "words": [
        "Map",
        "Card",
        "Generic masculine",
        "Stimuli",
        "Own axis",
        "Analogies",
        "Two embeddings",
        "Rankings",
    ],
    "axes": ["Grammar", "Meaning", "Grammar-free", "Real world"],
    "search": ["Audit", "Your texts", "Text check", "Another system"],
    "debias": [None],
    "compare": ["Tables", "Trade-off", "Advice", "Five pairs"],
    "hidden": ["Map", "Professions and neighbours"],
    "tests": ["WEAT", "Pair test", "Attribute", "Lists"],
    "embeddings": ["Upload", "Train", "Library", "Catalogue"],
    "report": [None],
    "projects": [None],
}
GERMAN = {"Generic masculine", "Grammar", "Grammar-free", "Five pairs"}
TABS = [(page, tab) for page, tabs in VIEWS.items() for tab in tabs]


def visit(page, **parameters):
    app = AppTest.from_string("from app import main\nmain()", default_timeout=120)
    app._page_hash = calc_hash(page)  # AppTest has no public way to a page that is a function.
    usual = {"map": "pca", "methods_de": ["balance", "hybrid-en"], "methods_en": ["hard"]}
    app.query_params.update({name: value for name, value in (usual | parameters).items() if value})
    app.run()
    assert not app.exception
    return app


def panels(app):
    return BeautifulSoup("".join(part.proto.body for part in app.main.get("html")), "html.parser")


def cards(app):
    return {card.span.text: card.b.text for card in panels(app).select(".bias-cards > div")}


@pytest.fixture(scope="module")
def added(tmp_path_factory, small_de, tiny):
    tied = bias_core.debiased(small_de, "parity")
    for name, embedding in {
        "lower": small_de.embedding,
        "tiny": tiny.embedding,
        "tied": tied,
    }.items():
        path = tmp_path_factory.mktemp("vectors") / name
        path.write_bytes(b"".join(word2vec_bytes(embedding, binary=True)))
        library.add(path, language="de")
    yield
    for name in ("lower", "tiny", "tied"):
        library.remove(name)


@pytest.mark.parametrize("embedding", ["de", "en", "lower", "tiny", "tied"])
@pytest.mark.parametrize(("page", "tab"), TABS)
def test_every_view_shows_a_result_or_says_why(added, page, tab, embedding):
    app = visit(page, tab=tab, embedding=embedding)
    offered = [name for name in VIEWS[page] if name and not (embedding == "en" and name in GERMAN)]
    assert [part.label for part in app.main.tabs] == offered
    drawn = [part.label for part in app.main.tabs if part.children]
    assert drawn == ([tab] if tab in offered else offered[:1])
    assert app.sidebar.selectbox[0].value == embedding
    assert app.title
    assert embedding in ("tiny", "tied") or not [error.value for error in app.error]


@pytest.mark.parametrize(
    "method", [name for name in METHODS if name not in ("external", "sentence-debias")]
)
def test_every_method_has_its_headlines(added, method):
    app = visit("debias", embedding="lower", method=method, strength="0.5")
    assert not app.error
    labels, values = zip(*cards(app).items(), strict=True)
    assert len(values) >= 5
    assert any(label.startswith("Twin gap") for label in labels)
    assert all(value[0].isdigit() or value[0] == "-" for value in values)
    assert ("English" in labels[0]) == bool(METHODS[method].only_cross_lingual)


@pytest.mark.parametrize("ranking", RANKINGS)
def test_every_ranking_opens(ranking):
    app = visit("words", tab="Rankings", ranking=ranking, method="transport")
    assert len(app.dataframe[0].value) > 10


def test_the_page_shows_the_same_figure_as_python(de):
    expected = bias_core.compare(de, "shift-ori", 0.3, "wpeat")["shift-ori"]["wpeat"].value
    app = visit("debias", method="shift-ori", strength="0.3")
    assert cards(app)["Occupation imbalance†"] == f"{expected:.3f}"


def test_text_that_looks_like_markup_stays_text_in_panels():
    def page(word):
        import streamlit as st

        from bias_core.present.panels import Card, cards, text_table

        st.html(cards(Card(word, word, word, word)))
        st.html(text_table({word: [word]}, word, {}, [(0, word)]))

    word = '"><b>Lehrer*innen</b>&amp;'
    app = AppTest.from_function(page, args=(word,)).run()
    assert cards(app) == {word: word}
    assert panels(app).details.contents[1] == word
    assert panels(app).th.text == panels(app).strong.text == word


def test_a_link_to_something_absent_says_so():
    app = visit("debias", embedding="/etc/passwd", method="magic")
    assert "is not here" in app.error[0].value
    assert not cards(app)
    assert "magic" in visit("debias", method="magic").warning[0].value


def test_changed_lists_change_the_axes_and_refused_ones_change_nothing():
    app = visit("tests", tab="Lists")
    default = app.session_state["session"].study
    app.text_area[0].set_value("Vater, Mutter\nSohn, Tochter").run()
    changed = app.session_state["session"].study
    assert changed.axes.semantic[0] @ default.axes.semantic[0] < 0.95
    assert "your own definitional" in changed.lexicon.list_set
    app.text_area[0].set_value("Vater, Mutter\nMutter, Sohn").run()
    assert "both sides" in app.error[0].value
    assert app.session_state["session"].study.key == changed.key


def test_the_overview_counts_all_queries_and_lists_ties_as_ties():
    app = visit("overview", embedding="en", query="Nurse, xqzzy (caring)")
    text = panels(app).text
    assert "women ahead: 0; with men ahead: 0; about level: 176" in text
    assert "Of all 240 pairs, 240 tie" in panels(app).text
    assert "xqzzy" in text
    before, after = (table.select("tr")[1:] for table in panels(app).select(".bias-table table"))
    assert [row.td.text for row in before[:2]] == ["1", "2"]
    assert [row.td.text for row in after[:2]] == ["1 (tie)"] * 2


def test_a_loss_is_shown_as_prominently_as_a_gain():
    shown = panels(visit("overview", evidence="true")).select(".bias-cards small")
    assert {tone for note in shown for tone in note["class"]} == {"better", "worse"}
    assert "Twin gap" in visit("hidden", method="shift-ori").warning[0].value


@pytest.mark.parametrize(("method", "marked"), [("hard", True), ("de-align", False)])
def test_own_tests_are_marked_by_what_the_method_was_fitted_on(method, marked):
    app = visit("tests", tab="WEAT", after="true", method=method)
    assert ("Effect size†" in cards(app)) == marked


@pytest.mark.parametrize("embedding", ["de", "en"])
def test_the_real_world_tab_shows_its_correlations(datasets, embedding):
    app = visit("axes", tab="Real world", embedding=embedding, method="hard")
    assert "r =" in panels(app).text


def test_every_unknown_word_is_named_and_in_the_table():
    unknown = [f"xq{n}zzy" for n in range(70)]
    app = visit("words", embedding="en", words=" ".join(["nurse", *unknown]))
    assert all(word in app.warning[0].value for word in unknown)
    assert list(app.dataframe[0].value["Word"])[:71] == ["nurse", *unknown]


def test_words_that_a_chart_has_no_room_for_are_named(en):
    words = en.lexicon.professions[:65]
    captions = panels(visit("debias", embedding="en", words=" ".join(words))).text
    assert [f"“{en.vocabulary.select([word]).entries[0]}”" in captions for word in words[60:]] == [
        True
    ] * 5
