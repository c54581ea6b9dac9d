"""A slider step of every method, beside a page that does nothing but draw the same chart."""

from collections.abc import Iterator

from playwright.sync_api import Browser

from benchmarks.browser import chromium, serve
from benchmarks.inputs import Inputs
from benchmarks.pages import against, floor_step, median_step, opened
from benchmarks.timing import show
from bias_core.debias import METHODS
from bias_core.store import library


def _sliders(browser: Browser, url: str, names: list[str], floor: float) -> Iterator[list[str]]:
    for method in METHODS.values():
        row = [method.id]
        for name in names:
            if method.gendered and name.startswith("en"):
                row.append("")
                continue
            other = name[:2] if "-" in name else f"{name}-full"
            if method.needs_second_embedding and other not in library.names():
                row.append("")
                continue
            page = opened(
                browser, f"{url}/debias?embedding={name}&method={method.id}&external.other={other}"
            )
            row.append(against(median_step(page), floor))
            page.close()
        yield row


def run(inputs: Inputs) -> None:
    """Print the table."""
    names = inputs.names()
    with chromium() as browser:
        floor = floor_step(browser, inputs)
        with serve() as server:
            header = [f"Slider step, ms (floor {floor:.0f})", *names]
            show(header, _sliders(browser, server.url, names, floor))
