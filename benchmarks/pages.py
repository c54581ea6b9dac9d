"""The dashboard in Chromium, beside a page that does nothing but draw the same chart."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

import bias_core
from app import PAGES
from benchmarks.browser import CHART, DASHBOARD, chromium, serve, settle
from benchmarks.inputs import Inputs
from benchmarks.timing import show
from bias_core.charts.findings import movement_chart
from bias_core.debias import prepare
from bias_core.explore.movement import example_entries
from bias_core.paths import APP_ROOT
from bias_core.store import library

# From the press until the run has ended and the chart has moved, or the title has changed.
_WATCH = """([chart, charted]) => { window.took = new Promise(done => {
  const marks = () => [...document.querySelectorAll(charted ? chart : 'h1')]
    .map(mark => mark.getAttribute('transform') ?? mark.textContent).join();
  const before = marks(), app = document.querySelector('[data-testid="stApp"]');
  let start;
  for (const name of ['pointerdown', 'keydown'])
    addEventListener(name, () => start ??= performance.now(), {capture: true, once: true});
  const check = () => start && marks() && marks() !== before
    && app.dataset.testScriptState === 'notRunning'
    && !document.querySelector('[data-stale="true"]')
    ? done(performance.now() - start) : requestAnimationFrame(check);
  check();
}); }"""
_STEPS = 9
_TYPED = {
    "de": ("Tisch", "aerztin", "Mond", "Lehrer:innen", "Gabel"),
    "en": ("table", "Nurse", "moon", "pilot", "fork"),
}


def milliseconds(page: Page, action: Callable[[], object], *, charted: bool = True) -> float:
    """Time one press or click."""
    page.evaluate(_WATCH, [CHART, charted])
    action()
    took = float(page.evaluate("window.took"))
    page.wait_for_timeout(60)
    return took


def slider_step(page: Page, share: float) -> float:
    """Time one click on the slider's track."""
    native = page.get_by_test_id("stSlider")
    box = (native if native.count() else page.get_by_role("slider")).bounding_box()
    if box is None:
        raise RuntimeError("The slider is not visible.")
    height = box["height"] * (0.7 if native.count() else 0.5)
    return milliseconds(
        page, partial(page.mouse.click, box["x"] + share * box["width"], box["y"] + height)
    )


def median_step(page: Page, steps: int = _STEPS) -> float:
    """Time steps to strengths that the page has not shown yet."""
    shares = [0.1 + 0.8 * (number * 0.618 % 1) for number in range(steps + 1)]
    return statistics.median([slider_step(page, share) for share in shares][1:])


def opened(browser: Browser, url: str) -> Page:
    """Open a page and let it finish."""
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    page.goto(url)
    settle(page, 600)
    return page


def _first_chart(browser: Browser, command: Sequence[str], path: str, env: dict[str, str]) -> float:
    page, start = browser.new_page(), time.perf_counter()
    with serve(command, env) as server:
        page.goto(server.url + path)
        page.locator(CHART).first.wait_for()
        took = time.perf_counter() - start
    page.close()
    return took


def against(took: float, floor: float) -> str:
    """Write a time with its ratio to the floor."""
    return f"{took:.0f} ({took / floor:.1f}×)"


def _browsing(browser: Browser, url: str, name: str) -> dict[str, float]:
    page, times = opened(browser, f"{url}/embeddings?embedding={name}"), {}
    for _ in range(3):  # The last round is warm.
        for title in (title for section in PAGES.values() for title in section.values()):
            link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)
            times[title] = milliseconds(page, link.click, charted=False)
            settle(page, 600)
    page.get_by_role("link", name="Words").click()
    settle(page)
    box, look_ups = page.get_by_role("textbox", name="Words"), []
    for count in range(1, 6):
        box.fill(" ".join(_TYPED[name[:2]][:count]))
        look_ups.append(milliseconds(page, partial(box.press, "Enter")))
    page.close()
    return times | {"Looking up a word": statistics.median(look_ups)}


def _floor_app(inputs: Inputs) -> tuple[list[str], dict[str, str]]:
    """Return the command and environment of the page that does nothing."""
    study = bias_core.load("de")
    figure = movement_chart(prepare(study, "shift-ori"), 1, example_entries(study))
    (inputs.work / "chart.json").write_text(json.dumps(vars(figure)))
    env = {"FLOOR_CHART": str(inputs.work / "chart.json"), "PYTHONPATH": str(APP_ROOT)}
    script = str(Path(__file__).with_name("floor_app.py"))
    flags = ["--browser.gatherUsageStats=false", "--runner.postScriptGC=false"]
    flags += ["--server.address=127.0.0.1", "--server.headless=true", "--server.port"]
    return [sys.executable, "-m", "streamlit", "run", script, *flags], env


def floor_step(browser: Browser, inputs: Inputs) -> float:
    """Time a step of Streamlit's own slider on the page that does nothing."""
    with serve(*_floor_app(inputs)) as server, opened(browser, server.url) as page:
        return median_step(page, 30)


def run(inputs: Inputs) -> None:
    """Print the tables."""
    names, (nothing, env) = inputs.names(), _floor_app(inputs)
    library.remove("cache")
    with chromium() as browser:
        start = statistics.median(_first_chart(browser, nothing, "/", env) for _ in range(3))
        firsts = {
            name: _first_chart(browser, DASHBOARD, f"/?embedding={name}", {}) for name in names
        }
        rows = [[name, took, took / start] for name, took in ({"floor": start} | firsts).items()]
        show(["First chart, cold", "Seconds", "Times the floor"], rows)
        floor = floor_step(browser, inputs)
        with serve() as server:
            columns = [_browsing(browser, server.url, name) for name in names]
        show(
            [f"Warm, ms (floor {floor:.0f})", *names],
            ([title, *(against(c[title], floor) for c in columns)] for title in columns[0]),
        )
