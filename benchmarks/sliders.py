"""A slider step of every method, beside a page that does nothing but draw the same chart."""

import statistics

from benchmarks.browser import CHART, chromium, serve
from benchmarks.inputs import Inputs
from benchmarks.stopwatch import against, floor_clock, opened, slider_steps
from benchmarks.timing import show
from bias_core.debias import METHODS
from bias_core.debias.method import Method
from bias_core.store import library

_STEPS = 15


def _debias_page(method: Method, name: str) -> str | None:
    other = name[:2] if "-" in name else f"{name}-full"
    lacking = method.needs_second_embedding and other not in library.names()
    if lacking or (method.gendered and name.startswith("en")):
        return None
    return f"/debias?embedding={name}&method={method.id}&external.other={other}"


def run(inputs: Inputs) -> None:
    """Print the table."""
    names = inputs.names()
    with chromium() as browser, floor_clock(browser, inputs) as floor, serve() as server:

        def step(path: str | None, watched: str = CHART) -> str:
            if path is None:
                return ""
            before = floor()
            with opened(browser, server.url + path) as page:
                took = statistics.median(slider_steps(page, _STEPS, watched))
                return against(took, (before + floor()) / 2)

        rows = [[m.id, *(step(_debias_page(m, name)) for name in names)] for m in METHODS.values()]
        # A small step need not change the overview's ranks, but it does change its sentences.
        rows.append(["overview", *(step(f"/?embedding={name}", "li") for name in names)])
    show(["Slider step, ms", *names], rows)
