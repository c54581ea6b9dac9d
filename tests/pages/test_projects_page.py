"""A visitor's own work is never lost, and is theirs alone."""

import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from benchmarks.browser import serve, settle
from bias_core.base.paths import APP_ROOT
from tests.pages.test_browser import download
from tests.pages.test_one_view import enter, in_link

PAIRS = "Vater, Mutter\nSohn, Tochter"


def box(page, name):
    return page.get_by_role("textbox", name=name)


def write(page, name, text):
    box(page, name).fill(text)
    box(page, name).blur()
    settle(page)


def upload(page, label, name, content):
    field = page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input")
    field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.wait_for_timeout(500)
    settle(page)


def click(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def test_work_outlives_a_reload_and_a_restart_on_another_port_in_that_browser_only(visit):
    with serve() as first:
        page = visit("/tests", first.url)
        write(page, "X: first", "Büro Gehalt Geheimwort")
        page.get_by_role("tab", name="Lists").click()
        write(page, "Definitional pairs", PAIRS)
        write(page, "Male and female terms", "half a\nline of three")
        page.reload()
        expect(box(page, "Definitional pairs")).to_have_value(PAIRS)
        page.get_by_role("link", name="Words").click()
        click(page, "Sheets")
        upload(
            page,
            "stimulus sheet",
            "rated.csv",
            "Nr;Wort;Urteil\n1;Bäcker;2,5\n2;Hexe;7".encode("cp1252"),
        )
        page.goto(f"{first.url}/projects")
        write(page, "Notes", "Lehrer*innen zuerst")
        link = page.url
    with serve() as second:
        again = visit("/projects", second.url, beside=page)
        expect(box(again, "Notes")).to_have_value("Lehrer*innen zuerst")
        again.goto(f"{second.url}/tests")
        expect(again.get_by_text("X: 2 of 3 found, not “Geheimwort”")).to_be_visible()
        expect(again.get_by_test_id("stSidebar")).to_contain_text("your own definitional pairs")
        again.get_by_role("tab", name="Lists").click()
        expect(box(again, "Male and female terms")).to_have_value("half a\nline of three")
        expect(again.get_by_text("Your last valid list is in use")).to_be_visible()
        again.goto(f"{second.url}/words?sheet=rated.csv")
        expect(again.locator("svg text", has_text="Bäcker").first).to_be_visible()
        stranger = visit(f"/tests?{urlsplit(link).query}", second.url)
        expect(stranger.get_by_text("a project that this browser does not have")).to_be_visible()
        assert "Geheimwort" not in stranger.content()


def test_text_that_still_has_the_cursor_outlives_a_reload(visit):
    page = visit("/projects")
    box(page, "Notes").fill("still typing")
    page.reload()
    settle(page)
    page.reload()
    expect(box(page, "Notes")).to_have_value("still typing")


def test_two_tabs_keep_each_others_changes(visit):
    first = visit("/tests?tab=lists")
    second = visit("/tests", beside=first)
    write(first, "Definitional pairs", PAIRS)
    write(second, "Y: second", "Küche Kinder")
    saved = json.loads(
        download(visit("/tests?tab=lists", beside=first), "Save all my lists").read_bytes()
    )
    assert (len(saved["changes"]["definitional"]), saved["weat"]["y"]) == (2, ["Küche", "Kinder"])


def test_saving_straight_after_typing_has_the_edit_and_the_dictionary(visit):
    page = visit("/tests?tab=lists")
    upload(page, "A dictionary", "words.txt", b"Haus house\nBaum tree\n")
    in_link(page, seed="yours")
    box(page, "Protected words").fill("Bart\nRock")
    saved = json.loads(download(page, "Save all my lists").read_bytes())
    assert saved["changes"]["protected"] == ["Bart", "Rock"]
    assert saved["dictionary"] == [["Haus", "house"], ["Baum", "tree"]]


def test_a_pair_typed_female_first_is_turned_and_the_page_comes_to_rest(visit):
    page = visit("/tests?tab=lists")
    box(page, "Definitional pairs").fill("Mutter, Vater\nSohn, Tochter")
    box(page, "Definitional pairs").blur()
    settle(page, 20)
    expect(page.get_by_text("male word first: “Vater / Mutter”")).to_be_visible()


def test_refused_lists_are_not_applied_later_and_format_1_opens(visit):
    page, english = visit("/tests?tab=lists"), (APP_ROOT / "tests/format-1/lists.json").read_bytes()
    upload(page, "Load saved lists", "lists.json", english)
    expect(page.get_by_text("These lists are English")).to_be_visible()
    page.get_by_role("combobox", name="Embedding", exact=True).click()
    page.get_by_role("option", name="Demonstration: English").click()
    in_link(page, embedding="en")
    expect(page.get_by_test_id("stSidebar")).not_to_contain_text("your own")
    upload(page, "Load saved lists", "lists.json", english)
    expect(box(page, "Protected words")).to_have_value("beard")
    click(page, "witch: gender is justified")
    expect(page.get_by_test_id("stSidebar")).not_to_contain_text("word classes")


def test_projects_are_named_copied_exchanged_and_deleted(visit, run):
    name = "Studie *1*"
    page = visit("/tests?tab=lists&method=shift-ori&strength=0.5")
    write(page, "Definitional pairs", PAIRS)
    page.get_by_role("link", name="Projects").click()
    enter(page, "Name", name)
    file = download(page, "Download the project")
    click(page, "Make a copy")
    expect(box(page, "Name")).to_have_value(f"{name} (2)")
    click(page, "New project")
    expect(page.get_by_test_id("stSidebar")).not_to_contain_text("your own")
    in_link(page, method=None)
    page.get_by_test_id("stMain").get_by_role("radiogroup").get_by_text(name, exact=True).click()
    in_link(page, method="shift-ori", strength="0.5")
    click(page, "Delete")
    click(page, "for good")
    expect(page.get_by_test_id("stMain").get_by_role("radio")).to_have_count(2)

    elsewhere = visit("/projects")
    upload(elsewhere, "Open a project file", "study.json", file.read_bytes())
    elsewhere.get_by_role("link", name="Debias").click()
    settle(elsewhere)
    shown = elsewhere.get_by_role("group", name="Twin gap").locator("b").inner_text()
    table = json.loads(run("audit", "de", "--project", file, "--json")[1])
    assert (table["strength"], "your own" in table["lists"]) == (0.5, True)
    assert f"{table['results']['shift-ori']['twin-gap']['value']:.3f}" == shown


def test_back_with_the_cursor_in_a_box_neither_loses_nor_misplaces_its_text(visit):
    page = visit("/projects")
    write(page, "Notes", "the old notes")
    click(page, "New project")
    box(page, "Notes").fill("a draft")
    page.go_back()
    settle(page)
    page.reload()
    expect(box(page, "Notes")).to_have_value("the old notes")
    page.get_by_role("radiogroup").get_by_text("New project").click()
    expect(box(page, "Notes")).to_have_value("a draft")


def test_a_click_on_another_page_straight_after_typing_keeps_the_text(visit):
    page = visit("/tests")
    box(page, "B: second").fill("1. Frau\n2. Mutter\n3. Tochter")
    page.get_by_role("link", name="Projects").click()
    settle(page)
    page.get_by_role("link", name="Tests and lists").click()
    expect(page.get_by_text("B: 3 of 3 found")).to_be_visible()


def test_two_tabs_in_one_box_keep_both_texts(visit):
    first = visit("/projects")
    write(first, "Notes", "shared")
    second = visit("/projects", beside=first)
    write(second, "Notes", "shared\nfrom the second")
    write(first, "Notes", "shared\nfrom the first")
    expect(box(first, "Notes")).to_have_value("shared\nfrom the first\nfrom the second")


def test_loading_lists_keeps_those_that_they_replace(visit):
    page = visit("/tests?tab=lists&embedding=en")
    write(page, "Protected words", "moustache")
    upload(page, "Load saved", "lists.json", (APP_ROOT / "tests/format-1/lists.json").read_bytes())
    expect(box(page, "Protected words")).to_have_value("beard")
    page.get_by_role("link", name="Projects").click()
    page.get_by_text("before loading lists").click()
    settle(page)
    page.get_by_role("link", name="Tests and lists").click()
    page.get_by_role("tab", name="Lists").click()
    expect(box(page, "Protected words")).to_have_value("moustache")


def test_a_tab_that_shows_a_deleted_project_harms_no_other(visit):
    page = visit("/projects")
    write(page, "Notes", "keep me")
    click(page, "New project")
    editing, deleting = (visit("/projects", beside=page) for _ in range(2))
    for tab in (page, deleting):
        click(tab, "Delete")
        click(tab, "for good")
        expect(box(tab, "Notes")).to_have_value("keep me")
    write(editing, "Notes", "late")
    expect(box(editing, "Name")).to_have_value("Recovered")
    expect(box(editing, "Notes")).to_have_value("late")
    page.reload()
    expect(box(page, "Notes")).to_have_value("keep me")
