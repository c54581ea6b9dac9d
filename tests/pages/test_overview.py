"""The overview, the report and the slider, as a decision-maker meets them."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bias_core
from benchmarks.browser import CHART, settle
from bias_core.base.messages import speaking
from bias_core.debias import prepare
from bias_core.lexicon.groups import OwnAttribute
from bias_core.present.report import render_report
from bias_core.results.comparison import live_comparison
from tests.pages.test_browser import download


def women(page):
    return page.locator(".bias-ten .counts").last.locator("b").first


def expected(study, strength):
    share = bias_core.measure(
        study, "women-first-ten", bias_core.debiased(study, "parity", strength)
    )
    return f"{10 * share.value:.1f} women"


def test_the_first_screen_has_subject_verdict_picture_and_a_next_step(visit):
    page = visit("/", size=(1366, 768))
    for part in (
        page.get_by_text("demonstration data"),
        page.locator(".bias-verdict"),
        women(page),
        page.get_by_role("slider"),
    ):
        expect(part).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Test your own model").click()
    expect(page.get_by_text("Ask whoever runs your search")).to_be_visible()


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/debias",
        "/search",
        "/tests?after=true&method=hard",
        "/tests?tab=pair-test&after=true",
        "/compare?methods_de=hard",
    ],
)
def test_a_drag_asks_nothing_and_shows_what_the_server_would(visit, path):
    def shown():
        marks = [mark.get_attribute("transform") for mark in page.locator(CHART).all()]
        return page.locator("[data-scene]").all_inner_texts(), marks

    page, sent = visit(path), []
    (slider := page.get_by_role("slider")).hover()
    page.wait_for_function("window.biasCoreScene.complete", timeout=120_000)
    before, box = shown(), slider.bounding_box()
    page.on("request", sent.append)
    page.evaluate("""() => { window.sent = 0; const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); } }""")
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.37, box["y"] + box["height"] / 2, steps=10)
    page.wait_for_timeout(500)
    during = shown()
    assert (sent, page.evaluate("window.sent"), during != before) == ([], 0, True)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"strength=0\.3"))
    page.reload()
    settle(page)
    assert shown() == during


def test_the_report_slides_offline_and_its_first_page_fits_a4(visit, de, tmp_path):
    (tmp_path / "r.html").write_bytes(
        download(visit("/report"), "Download the report").read_bytes()
    )
    page = visit("/projects")
    page.context.set_offline(True)
    page.set_content((tmp_path / "r.html").read_text("utf-8"))
    expect(women(page)).to_have_text(expected(de, 1))
    page.get_by_role("slider").fill("37")
    expect(women(page)).to_have_text(expected(de, 0.37))
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 673, "height": 1001})  # A4 within the margins.
    assert page.locator(".first").bounding_box()["height"] < 1001
    expect(page.get_by_text("bias_core_recipe")).to_be_visible()


def test_the_first_page_fits_a4_in_german_with_a_long_own_attribute(visit, de):
    first, second = (
        "Kirche Messe Bibel Papst Kloster Pfarrer",
        "Moschee Koran Imam Islam Mekka Ramadan",
    )
    own = OwnAttribute(tuple(first.split()), tuple(second.split()), "Religionszugehörigkeit")
    parity = prepare(de, "parity")
    with speaking("de"):
        report = render_report(live_comparison(parity, 1), [parity], own=own)
    page = visit("/projects", size=(673, 1001))
    page.emulate_media(media="print")
    page.set_content(report)
    assert page.locator(".first").bounding_box()["height"] < 1001


def test_each_visitor_has_their_browsers_language_until_they_switch(visit):
    german, english = visit("/", locale="de-AT"), visit("/")
    expect(women(german)).to_have_text("5,0 Frauen")
    expect(women(english)).to_have_text("5.0 women")
    german.get_by_role("slider").fill("0")
    expect(women(german)).to_have_text(re.compile(r"[0-4],\d Frauen"))
    german.get_by_text("English", exact=True).click()
    expect(german).to_have_url(re.compile("ui=en"))
    expect(women(visit(german.url, "", locale="de-DE"))).to_contain_text("women")
    assert re.search(
        r">−?0,\d+<", download(visit("/debias?ui=de"), "movement.svg").read_text("utf-8")
    )


def test_an_own_attribute_reaches_the_overview(visit):
    page = visit("/tests?tab=attribute")
    page.get_by_label("Name").fill("Hobby")
    page.get_by_label("First group").fill("Fußball, Tennis, Golf\n\nHandball, Schwimmen, Laufen")
    page.get_by_label("Second group").fill("Musik; Theater; Oper; Malerei; Literatur; Kino")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("dt", has_text="Hobby")).to_contain_text("found")


@pytest.mark.parametrize("size", [(1024, 768), (390, 844)])
@pytest.mark.parametrize(
    "path",
    [
        "/debias?ui=de",
        "/words?ui=de",
        "/words?tab=generic-masculine&ui=de",
        "/?evidence=true&ui=de",
    ],
)
def test_no_title_or_legend_is_cut_off(visit, path, size):
    cut = visit(path, size=size).evaluate("""() => [...document.querySelectorAll(
        '.role-axis-title text, .role-legend text')].filter(text => {
          const own = text.getBoundingClientRect();
          const chart = text.closest('.stVegaLiteChart').getBoundingClientRect();
          // The box of a turned title has some pixels of empty line height.
          return own.left < chart.left - 5 || own.right > chart.right + 1
            || own.top < chart.top - 2;
        }).map(text => text.textContent)""")
    assert cut == []


@pytest.mark.parametrize(
    ("path", "scheme"),
    [
        ("/", "light"),
        ("/?evidence=true", "dark"),
        ("/debias", "light"),
        ("/search", "dark"),
        ("/report", "light"),
    ],
)
def test_what_we_draw_passes_axe(visit, path, scheme):
    if not (axe := Path(os.environ.get("BIAS_CORE_AXE") or "/nonexistent")).is_file():
        pytest.skip("BIAS_CORE_AXE does not name axe-core's axe.min.js")
    page, ours = (
        visit(path, color_scheme=scheme),
        ".stHtml, .stBidiComponent, .stVegaLiteChart svg, .stMarkdown",
    )
    if path == "/report":
        report, ours = download(page, "Download the report").read_text("utf-8"), "html"
        page.goto("about:blank")
        page.set_content(report)
    page.evaluate(axe.read_text("utf-8"))
    found = page.evaluate("ours => axe.run(ours)", ours)
    assert found["passes"]
    assert [(one["id"], one["nodes"][0]["html"][:150]) for one in found["violations"]] == []


def test_an_explanation_opens_by_keyboard(visit):
    card = visit("/debias").get_by_role("group", name="Twin gap").first
    card.locator("summary").press("Enter")
    expect(card.locator("details")).to_have_attribute("open", "")
