"""The first chart, changing page and looking a word up, beside the page that does nothing."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from playwright.sync_api import Browser

from benchmarks.browser import CHART, DASHBOARD, chromium, serve, settle
from benchmarks.inputs import Inputs
from benchmarks.stopwatch import against, floor_app, floor_clock, opened, time_press
from benchmarks.timing import show
from bias_core.embeddings.store import library
from bias_core.ui.navigation import PAGES

_TYPED = {
    "de": [
        "Tisch",
        "aerztin",
        "Mond",
        "Lehrer:innen",
        "Gabel",
        "Ärzte",
        "Wolke",
        "Mut",
        "Kind",
    ],
    "en": ["table", "Nurse", "moon", "pilot", "fork", "judge", "cloud", "courage", "child"],
}
_COLD_ROUNDS, _WARM_ROUNDS = 2, 7
_FLOOR = "Floor"


def _first_chart(browser: Browser, command: Sequence[str], path: str, env: dict[str, str]) -> float:
    """Return the median seconds of three starts, each with an empty cache."""
    times = []
    for _ in range(3):
        library.remove("cache")
        with browser.new_page() as page:
            start = time.perf_counter()
            with serve(command, env) as server:
                page.goto(server.url + path)
                page.locator(CHART).first.wait_for()
                times.append(time.perf_counter() - start)
    return statistics.median(times)


def _browsing(
    browser: Browser, url: str, name: str, floor: Callable[[], float]
) -> dict[str, np.ndarray]:
    """Return the median times until the run has ended and until every chart is drawn."""
    page, times = opened(browser, f"{url}/embeddings?embedding={name}"), defaultdict(list)
    for _ in range(_COLD_ROUNDS + _WARM_ROUNDS):
        times[_FLOOR].append((floor(),) * 2)
        for title in (title for section in PAGES.values() for title in section.values()):
            link = page.locator(".bias-menu").get_by_role("link", name=title)
            times[title].append(time_press(page, link.click, "h1"))
            settle(page, 600)
    page.get_by_role("link", name="Words").click()
    settle(page)
    box, typed = page.get_by_role("textbox", name="Words"), _TYPED[name[:2]]
    for count in range(len(typed)):
        box.fill(" ".join(typed[: count + 1]))
        times["Looking up a word"].append(time_press(page, partial(box.press, "Enter"), CHART))
    page.close()
    return {title: np.median(took[_COLD_ROUNDS:], axis=0) for title, took in times.items()}


def run(inputs: Inputs) -> None:
    """Print the tables."""
    names, (nothing, env) = inputs.names(), floor_app(inputs)
    with chromium() as browser:
        start = _first_chart(browser, nothing, "/", env)
        firsts = {
            name: _first_chart(browser, DASHBOARD, f"/debias?embedding={name}", {})
            for name in names
        }
        rows = [[name, took, took / start] for name, took in ({"floor": start} | firsts).items()]
        show(["First chart, cold", "Seconds", "Times the floor"], rows)
        with floor_clock(browser, inputs) as floor, serve() as server:
            columns = [_browsing(browser, server.url, name, floor) for name in names]
    for end, header in enumerate(("Until the run has ended, ms", "Until all is drawn, ms")):
        lines = [
            [title, *(against(times[title][end], times[_FLOOR][end]) for times in columns)]
            for title in columns[0]
        ]
        show([header, *names], lines)
