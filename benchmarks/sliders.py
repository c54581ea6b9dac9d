"""A step of the slider on each page, beside a page that does nothing but draw the same chart."""

import statistics

from benchmarks.browser import chromium, serve
from benchmarks.inputs import Inputs
from benchmarks.stopwatch import against, drag_steps, floor_clock, opened
from benchmarks.timing import show

_PAGES = {
    "Overview": "/?",
    "Debias": "/debias?",
    "Debias, transport": "/debias?method=transport&",
    "Search": "/search?",
    "WEAT": "/tests?after=true&method=hard&",
    "Pair test": "/tests?tab=pair-test&after=true&method=hard&",
    "Real world": "/axes?tab=real-world&",
    "Compare": "/compare?",
}


def run(inputs: Inputs) -> None:
    """Print the table."""
    names, rows = inputs.names(), []
    with chromium() as browser, floor_clock(browser, inputs) as floor, serve() as server:
        for label, path in _PAGES.items():
            row = [label, f"{(usual := floor()):.0f}"]
            for name in names:
                with opened(browser, f"{server.url}{path}embedding={name}") as page:
                    steps, waited = drag_steps(page)
                row.append(f"{against(statistics.median(steps), usual)}; {waited:.1f} s")
            rows.append(row)
    show(["Step, ms; until all stops are there", "Floor, ms", *names], rows)
