"""The dashboard in Chromium."""

import json
import re
import urllib.error
import urllib.request
import zipfile

import numpy as np
import psutil
import pytest
from gensim.models import KeyedVectors
from playwright.sync_api import expect

import bias_core
from benchmarks.browser import CHART, DASHBOARD, serve, settle

VECTORS = "Frau 1 2 3\nMann 3 2 1\nGeheimwort 1 1 2\nMutter 0 2 3\nVater 3 1 1\n"


def headline(page):
    return page.get_by_role("group", name="Twin gap").locator("b")


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).first.click()
    return started.value.path()


def test_a_cold_deep_link_and_the_slider_by_keyboard(visit, de):
    def gap(strength):
        table = bias_core.compare(de, "shift-ori", strength, "twin-gap")
        return f"{table['shift-ori']['twin-gap'].value:.3f}"

    page = visit("/debias?embedding=de&method=shift-ori&strength=0.5")
    expect(headline(page)).to_have_text(gap(0.5))
    slider = page.get_by_role("slider", name="Strength")
    slider.press("Home")
    expect(headline(page)).to_have_text(gap(0))
    for _ in range(3):
        slider.press("PageUp")
    expect(headline(page)).to_have_text(gap(0.3))
    expect(page).to_have_url(re.compile(r"method=shift-ori.*strength=0\.3$"))
    page.get_by_role("link", name="Words").click()
    settle(page)
    page.get_by_role("link", name="Debias").click()
    expect(headline(page)).to_have_text(gap(0.3))
    expect(page).to_have_url(re.compile(r"(?=.*method=shift-ori)(?=.*strength=0\.3)"))


def test_back_restores_method_and_strength_and_a_linked_method_carries_over(visit, en):
    def shows(method, strength):
        value = bias_core.compare(en, method, strength)[method]["twin-gap"].value
        expect(headline(page)).to_have_text(f"{value:.3f}")
        expect(slider).to_have_value(f"{strength:g}")
        settle(page)

    page = visit("/debias?embedding=en")
    slider = page.get_by_role("slider")
    slider.fill("0.3")
    page.get_by_role("combobox", name="Method").click()
    page.get_by_role("option", name="Hard debias").first.click()
    shows("hard", 0.3)
    slider.fill("0.8")
    shows("hard", 0.8)
    page.go_back()
    shows("parity", 0.3)
    slider.fill("0.8")
    shows("parity", 0.8)
    page = visit("/debias?embedding=en&method=hard")
    page.get_by_role("link", name="Report").click()
    expect(page).to_have_url(re.compile(r"report\?.*method=hard"))


def test_a_chart_keeps_its_scale_in_a_narrow_window_and_in_fullscreen(visit):
    page = visit("/debias")
    page.set_viewport_size({"width": 800, "height": 900})
    settle(page)
    places = [mark.bounding_box()["x"] for mark in page.locator(CHART).all()]
    assert max(places) - min(places) > 150
    page.get_by_test_id("stVegaLiteChart").hover()
    page.get_by_role("button", name="Fullscreen").click()
    settle(page)
    expect(page.locator("svg text", has_text="male →")).to_be_in_viewport(ratio=1)


def test_the_server_listens_on_loopback_only(server):
    listening = [
        c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


def test_figures_and_chart_follow_the_drag_before_release(visit):
    page = visit("/debias")
    figure, dot = headline(page).inner_text(), page.locator(CHART).last
    place, box = dot.get_attribute("transform"), page.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2, steps=10)
    expect(headline(page)).not_to_have_text(figure)
    expect(dot).not_to_have_attribute("transform", place)


def test_a_costly_measure_vanishes_when_the_strength_changes(visit):
    page = visit("/debias?embedding=en&method=hard")
    page.get_by_text("More measures, on request").click()
    page.get_by_role("button", name="Compute at strength 1").click()
    expect(page.get_by_role("cell", name="Neighbours kept")).to_be_visible()
    page.get_by_role("slider").press("PageDown")
    expect(page.get_by_role("button", name="Compute at strength 0.9")).to_be_visible()
    expect(page.get_by_role("cell", name="Neighbours kept")).to_have_count(0)


def test_typed_words_keep_their_stars_and_come_back_from_the_link(visit):
    page = visit("/words")
    box = page.get_by_role("textbox", name="Words")
    box.fill("Lehrer*innen und Schüler*innen aerztin Xyz*innen Qrs*innen")
    box.press("Enter")
    expect(page).to_have_url(re.compile("words="))
    for shown in (page, visit(page.url, "")):
        expect(shown.get_by_test_id("stAlert")).to_contain_text(
            re.compile(r"Xyz\*innen.*Qrs\*innen")
        )
        expect(shown.get_by_text("“aerztin” is read as the entry “Ärztin”")).to_be_visible()
        expect(shown.locator("svg text", has_text="Ärztin").first).to_be_visible()
    table = download(page, "CSV").read_text("utf-8-sig")
    assert "Lehrer*innen" in table
    assert "Xyz*innen,(not in the embedding)" in table
    assert "Ärztin</text>" in download(page, "SVG").read_text()


def test_clicking_a_point_opens_its_card_where_its_class_can_be_overruled(visit):
    page = visit("/debias?words=Technik")
    page.locator(f"{CHART}[aria-label*=Technik]").click()
    card = page.get_by_role("dialog")
    expect(card.get_by_text("Class: should be neutral")).to_be_visible()
    card.get_by_role("combobox", name="Overrule its class").click()
    page.get_by_role("option", name="gender is justified").click()
    expect(card.get_by_text("Class: gender is justified")).to_be_visible()
    card.get_by_role("button", name="Close").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("with your own word classes")
    expect(card).to_have_count(0)
    settle(page)
    page.locator(f"{CHART}[aria-label*=Technik]").click()
    expect(card).to_be_visible()


def test_an_upload_is_private_and_can_be_removed(visit, tmp_path, uploads):
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("secret.txt", VECTORS)
        archive.writestr("other.txt", "x 1 2")
    (tmp_path / "bad.kv").write_bytes(b"\x80\x04pickle")
    page = visit("/embeddings")
    page.locator("input[type=file]").set_input_files(tmp_path / "bad.kv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("it is a pickle")
    page.locator("input[type=file]").set_input_files(tmp_path / "two.zip")
    page.get_by_role("combobox", name="Which one").click()
    page.get_by_role("option", name="secret.txt").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("German, 5 words, 3 dimensions")
    stranger = visit("/words?embedding=upload:+secret&words=Geheimwort")
    expect(
        stranger.get_by_test_id("stAlert").get_by_text("“upload: secret” is not here")
    ).to_be_visible()
    assert len(list(uploads.rglob(".scratch-*"))) == 1
    page.reload()
    page.get_by_role("link", name="Words").click()
    page.get_by_role("textbox", name="Words").fill("geheimwort")
    page.get_by_role("textbox", name="Words").press("Enter")
    expect(page.get_by_text("is read as the entry “Geheimwort”")).to_be_visible()
    page.get_by_role("link", name="Embeddings").click()
    page.get_by_role("button", name="Remove upload: secret").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("300 dimensions")
    assert not list(uploads.rglob(".scratch-*"))


def test_an_uploaded_test_runs_and_is_saved_with_the_lists(visit, tmp_path):
    (tmp_path / "test.csv").write_bytes(
        "X;Y;A;B\nBüro;Küche;Mann;Frau\nGehalt;Kinder;Vater;Mutter\nXyzzy;;;".encode("cp1252")
    )
    page = visit("/tests")
    page.get_by_text("Upload the four lists").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "test.csv")
    expect(page.get_by_text("X: 2 of 3 found, not “Xyzzy”")).to_be_visible()
    page.get_by_role("tab", name="Lists").click()
    assert json.loads(download(page, "Save all my lists").read_bytes())["weat"]["y"] == [
        "Küche",
        "Kinder",
    ]


def test_vectors_stream_to_their_owner_only_and_only_while_they_stay(visit, server, en):
    page = visit("/debias?embedding=en&method=hard&strength=0.5")
    page.get_by_text("Take the vectors home").click()
    link = page.get_by_role("link", name="Download en-hard-0.5.bin").get_attribute("href")
    path, _ = urllib.request.urlretrieve(f"{server.url}/{link}")
    keyed = KeyedVectors.load_word2vec_format(path, binary=True)
    urllib.request.urlcleanup()
    np.testing.assert_allclose(
        keyed["nurse"], bias_core.debiased(en, "hard", 0.5)["nurse"], atol=1e-6
    )
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"{server.url}/{link.replace('files/', 'files/0')}")
    stranger = visit("/debias").get_by_role("link", name="movement.svg").get_attribute("href")
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"{server.url}/{stranger.replace('movement.svg', 'vectors')}")
    page.goto("about:blank")
    page.wait_for_timeout(1000)
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"{server.url}/{link}")


def test_downloads_follow_the_slider_under_a_base_path(visit):
    with serve(env={"STREAMLIT_SERVER_BASE_URL_PATH": "tools/bias"}) as nested:
        page = visit("/tools/bias/debias?embedding=en&method=hard", nested.url)
        figure = headline(page).inner_text()
        page.get_by_role("slider").press("PageDown")
        expect(headline(page)).not_to_have_text(figure)
        settle(page)
        assert "en,hard,{},0.9," in download(page, "CSV").read_text("utf-8-sig")
        assert zipfile.is_zipfile(download(page, "XLSX"))
        assert download(page, "PNG").read_bytes().startswith(b"\x89PNG")


def test_umap_replaces_the_pca_map(visit):
    page = visit("/hidden?embedding=en&method=hard")
    expect(page.locator("[data-testid=stVegaLiteChart][aria-label*=UMAP] canvas")).to_have_count(2)


def test_served_to_a_team_the_library_is_read_only(visit):
    with serve([*DASHBOARD[:-1], "--allow-host", "bias.example", "--port"]) as team:
        page = visit("/embeddings?tab=Library", team.url)
        expect(page.get_by_text("its library is read-only")).to_be_visible()
        expect(page.get_by_text("Remove from disk")).to_have_count(0)


def test_the_report_holds_what_debias_showed(visit):
    page = visit("/debias?method=de-align")
    page.get_by_role("textbox", name="Words to follow").fill("Bäcker Xyzzyq")
    page.get_by_role("textbox", name="Words to follow").press("Enter")
    expect(page.locator("svg text", has_text="Bäcker / Bäckerin")).to_be_visible()
    figure = page.locator(".bias-cards b").first.inner_text()
    page.get_by_role("link", name="Report").click()
    expect(page).to_have_url(re.compile(r"report\?.*words="))
    settle(page)
    report = download(page, "Download the report").read_text()
    assert re.search(f"(?s)Gap to the English word.*{figure}", report)
    assert "Bäcker / Bäckerin</text>" in report
    assert "“Xyzzyq” is not in the embedding" in report


def test_a_click_opens_a_word_in_its_own_embedding(visit):
    page = visit("/words?tab=Two+embeddings&second=en&words=Kind&second_words=kind")
    page.locator(f"{CHART}[aria-label*='group: en']").click()
    card = page.get_by_role("dialog")
    expect(card.get_by_text("In en.")).to_be_visible()
    expect(card.get_by_role("heading", name="kind", exact=True)).to_be_visible()
    page = visit("/debias?method=de-align&words=Arzt")
    page.locator(f"{CHART}[aria-label*='group: English']").click()
    expect(page.get_by_role("dialog").get_by_role("heading", name="doctor")).to_be_visible()


def test_a_click_on_a_group_of_occupations_does_nothing(visit, datasets):
    page = visit("/axes?tab=Real+world&method=hard")
    page.locator(f"{CHART}[aria-label*=' und ']").first.click(force=True)
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_typed_address_stays_text(visit):
    page = visit("/words?words=www.example.org+https://example.org+mail@example.org")
    expect(page.get_by_test_id("stAlert")).to_contain_text("example.org")
    expect(page.locator("a:not(.bias-page)[href*='example.org']")).to_have_count(0)


def test_a_download_straight_after_typing_has_the_typed_words(visit):
    page = visit("/words?embedding=de")
    for word in ("Bäcker", "Pilotin", "Gärtner"):
        page.get_by_role("textbox").first.fill(word)
        assert word in download(page, "CSV").read_text(encoding="utf-8-sig")
        settle(page)


def test_a_scatter_chart_follows_a_drag_to_where_the_server_then_draws_it(visit, datasets):
    page = visit("/axes?embedding=en&tab=real-world&method=hard")
    marks = page.locator(".stVegaLiteChart").last.locator(".mark-symbol.role-mark path")
    places = "all => all.map(mark => mark.getAttribute('transform'))"
    page.wait_for_function("window.biasCoreScene.complete")
    full, slider = marks.evaluate_all(places), page.get_by_role("slider")
    slider.evaluate("own => { own.value = 0.4; own.dispatchEvent(new Event('input')) }")
    page.wait_for_timeout(300)
    dragged, told = marks.evaluate_all(places), page.locator("[data-panel=after]").inner_text()
    slider.dispatch_event("change")
    settle(page)
    assert "strength=0.4" in page.url
    assert full != dragged == marks.evaluate_all(places)
    assert told == page.locator("[data-panel=after]").inner_text()
