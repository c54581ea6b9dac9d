"""The address, the controls, the figures and the downloads always show one and the same view."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

import bias_core
from benchmarks.browser import CHART, serve, settle
from tests.pages.test_browser import VECTORS, download, headline


def in_link(page, **wanted):
    """Wait until the address has these parameters; None means that it lacks one."""
    for _ in range(100):
        found = {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}
        if all(found.get(name) == value for name, value in wanted.items()):
            return settle(page)
        page.wait_for_timeout(100)
    raise AssertionError(f"{page.url} lacks {wanted}")


def enter(page, name, text, role="textbox"):
    page.get_by_role(role, name=name, exact=True).fill(text)
    page.get_by_role(role, name=name, exact=True).press("Enter")


def pick(page, name, option):
    page.get_by_role("combobox", name=name, exact=True).click()
    page.get_by_role("option", name=option).first.click()
    settle(page)


def back(page):
    page.go_back()
    settle(page)


def gap(study, method, strength=1, **settings):
    table = bias_core.compare(study, method, strength, "twin-gap", **settings)
    return f"{table[method]['twin-gap'].value:.3f}"


def test_the_link_follows_the_words_and_the_toggle_after_a_tab_switch(visit):
    page = visit("/words?words=Arzt")
    page.get_by_role("tab", name="Own axis").click()
    in_link(page, tab="own-axis", words="Arzt")
    enter(page, "Words", "Hebamme Pilot")
    in_link(page, words="Hebamme Pilot")
    page.get_by_role("tab", name="Map").click()
    page.get_by_text("Use the grammar-free axis").click()
    in_link(page, tab="map", words="Hebamme Pilot", grammar_free="true")
    other = visit(page.url, "")
    assert download(other, "CSV").read_bytes() == download(page, "CSV").read_bytes()
    expect(other.locator("svg text", has_text="Grammar-free axis")).to_be_visible()


def test_back_and_forward_restore_settings_and_words_across_pages(visit, en):
    page = visit("/debias?embedding=en&method=hsr")
    page.get_by_text("Settings of Half-sibling").click()
    enter(page, "Ridge", "5", "spinbutton")
    enter(page, "Words to follow", "nurse pilot")
    in_link(page, words="nurse pilot", **{"hsr.ridge": "5.0"})
    page.get_by_role("link", name="Axes").click()
    expect(page).to_have_url(re.compile(r"/axes\?.*hsr.ridge=5"))
    back(page)
    expect(page.get_by_role("textbox", name="Words to follow")).to_have_value("nurse pilot")
    expect(headline(page)).to_have_text(gap(en, "hsr", ridge=5))
    back(page)
    expect(page.get_by_role("textbox", name="Words to follow")).to_have_value("")
    back(page)
    expect(headline(page)).to_have_text(gap(en, "hsr"))
    page.go_forward()
    expect(headline(page)).to_have_text(gap(en, "hsr", ridge=5))


def test_back_restores_the_methods_on_compare(visit):
    page = visit("/compare?embedding=en&methods_en=hard&methods_en=oscar")
    pick(page, "Methods", "conceptor")
    page.keyboard.press("Escape")
    in_link(page, methods_en="hard,oscar,conceptor")
    page.get_by_role("link", name="Words").click()
    settle(page)
    back(page)
    methods = page.locator(".bias-table td:first-child")
    expect(methods).to_have_text(["Original", "Hard debias", "OSCaR", "Conceptor"])
    back(page)
    expect(methods).to_have_text(["Original", "Hard debias", "OSCaR"])


def test_the_folded_controls_are_in_the_link_too(visit):
    page = visit("/debias?embedding=en&method=hard&measures=direct-bias")
    page.get_by_text("More measures, on request").click()
    page.get_by_role("button", name="Compute at strength 1").click()
    expect(page.get_by_role("cell", name="Direct bias")).to_be_visible()
    page.get_by_text("Take the vectors home").click()
    page.get_by_text("word2vec text").click()
    in_link(page, format="vec")
    other = visit(page.url, "")
    expect(other.get_by_role("cell", name="Direct bias")).to_be_visible()
    expect(other.get_by_role("link", name="Download en-hard-1.vec")).to_be_visible()


def test_a_card_is_in_the_link_and_back_closes_it(visit):
    page = visit("/debias?words=Technik")
    page.locator(f"{CHART}[aria-label*=Technik]").click()
    in_link(page, card="Technik")
    expect(visit(page.url, "").get_by_role("dialog")).to_contain_text("Technik")
    back(page)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_neither_another_language_nor_a_ruling_changes_the_method(visit, de):
    page = visit("/debias?method=balance&words=Technik")
    pick(page, "Embedding", "English")
    expect(page.get_by_text("“balance” is not on offer here")).to_be_visible()
    pick(page, "Embedding", "German")
    expect(headline(page)).to_have_text(gap(de, "balance"))
    page.locator(f"{CHART}[aria-label*=Technik]").click()
    pick(page, "Overrule its class", "gender is justified")
    expect(page.get_by_role("dialog")).to_contain_text("before and after Balance")
    pick(page, "Overrule its class", "No ruling")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    in_link(page, method="balance", card=None)
    expect(page.get_by_test_id("stSidebar")).not_to_contain_text("your own")


def test_open_tabs_come_back_whole_after_a_restart(visit, en):
    with serve() as first:
        page = visit("/debias?embedding=en", first.url)
        pick(page, "Method", "Hard debias")
        page.get_by_role("slider").fill("0.3")
        in_link(page, strength="0.3")
        report = visit("/report?embedding=en&method=oscar", first.url, beside=page)
        others = [visit("/words?embedding=en", first.url, beside=page) for _ in range(3)]
        link = report.get_by_role("link", name="Download the report")
        dead, chart = link.get_attribute("href"), page.get_by_role("link", name="movement.svg")
        old = chart.get_attribute("href")
    with serve(port=urlsplit(first.url).port):
        expect(chart).not_to_have_attribute("href", old, timeout=90_000)
        expect(link).not_to_have_attribute("href", dead, timeout=90_000)
        in_link(page, method="hard", strength="0.3")
        expect(page.get_by_role("slider")).to_have_value("0.3")
        expect(headline(page)).to_have_text(gap(en, "hard", 0.3))
        assert "OSCaR at strength 1" in download(report, "Download the report").read_text()
        for other in others:
            settle(other)
            expect(other.locator(CHART).first).to_be_visible()
        page.get_by_role("slider").fill("0.6")
        expect(headline(page)).to_have_text(gap(en, "hard", 0.6))


def test_a_download_just_after_a_change_has_the_change(visit):
    page = visit("/report?embedding=en&method=hard")
    page.get_by_role("slider").fill("0.4")
    assert "at strength 0.4" in download(page, "Download the report").read_text()
    page = visit("/debias?method=shift-ori&export=true")
    page.get_by_role("textbox", name="Words to follow").fill("Technik")
    recipe = json.loads(download(page, "Download the recipe").read_bytes())
    assert recipe["settings"]["words"] == ["Technik"]
    page.get_by_role("slider").fill("0.25")
    assert json.loads(download(page, "Download the recipe").read_bytes())["strength"] == 0.25


def test_an_embedding_that_is_removed_is_not_replaced_in_silence(visit, run, tmp_path):
    (tmp_path / "gone.txt").write_text(VECTORS)
    assert run("add", tmp_path / "gone.txt", "--lang", "de")[0] == 0
    page = visit("/words?embedding=gone&words=Geheimwort")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("5 words")
    assert run("remove", "gone")[0] == 0
    enter(page, "Words", "Frau")
    expect(page.get_by_test_id("stAlert")).to_contain_text("removed")
    page.reload()
    expect(page.get_by_test_id("stAlert").get_by_text("“gone” is not here")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame")).to_have_count(0)


def test_back_straight_after_a_link_leaves_the_history_as_it_was(visit):
    page = visit("/projects?embedding=en")
    page.evaluate("document.querySelector('.bias-menu a[data-page=axes]').click(), history.back()")
    settle(page)
    expect(page.get_by_role("heading", level=1)).to_have_text("Projects")
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_have_text("How the axes come about")
    expect(page).to_have_url(re.compile(r"/axes\?embedding=en$"))


def test_typed_words_survive_a_tap_on_a_link(visit):
    page = visit("/words", has_touch=True)
    page.get_by_role("textbox", name="Words").fill("Hund")
    page.get_by_role("link", name="Debias").tap()
    expect(page.get_by_role("textbox", name="Words to follow")).to_have_value("Hund")


def test_the_menu_keeps_a_slow_click_and_the_focus(visit):
    page = visit("/projects")
    page.get_by_role("textbox", name="Notes").fill("note")
    (link := page.get_by_role("link", name="Words", exact=True)).click(delay=600)
    expect(page.get_by_role("heading", level=1)).to_have_text("Words")
    expect(link).to_have_attribute("aria-current", "page")
    expect(link).to_be_focused()
