"""Ten visitors at once on loopback, for a thousand interactions."""

import statistics
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from benchmarks.browser import chromium, serve, settle
from benchmarks.encoders import MODELS
from benchmarks.inputs import Inputs
from benchmarks.stopwatch import opened, slider_steps
from benchmarks.timing import own_memory, show
from bias_core.embeddings.formats.writers import word2vec_bytes
from bias_core.embeddings.store import library
from bias_core.embeddings.vocabulary import Vocabulary

_METHODS = (
    "hard",
    "parity",
    "transport",
    "hsr",
    "ran",
    "leace",
    "soft",
    "double-hard",
    "oscar",
    "inlp",
)
_UPLOADERS = (2, 5, 8)
_ON_ENCODER, _ROUNDS = 1, 100


def _go(page: Page, path: str) -> None:
    page.locator(f".bias-menu a[data-page='{path}']").click()
    settle(page)


def _upload(page: Page, file: Path) -> None:
    """Remove the visitor's upload if they have one, and upload it again."""
    _go(page, "embeddings")
    if (remove := page.get_by_role("button", name="Remove upload")).count():
        remove.click()
        settle(page)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("is ready")).to_be_visible(timeout=120_000)
    _go(page, "debias")


def _visitor(browser: Browser, url: str, inputs: Inputs, number: int) -> Page:
    """Open /debias with a word that only this visitor types. Every third one reads German."""
    names = inputs.names()
    name = "mini" if number == _ON_ENCODER else names[number % len(names)]
    query = f"method={_METHODS[number]}&words=Arzt+nurse+geheim{number}x"
    page = opened(
        browser, f"{url}/debias?embedding={name}&{query}&ui={'en' if number % 3 else 'de'}"
    )
    if number in _UPLOADERS:
        sample = library.open_embedding("de")
        own = replace(sample, vocabulary=Vocabulary([*sample.words[:-1], f"geheim{number}x"]))
        data = b"".join(word2vec_bytes(own, binary=True))
        (inputs.work / f"eigen{number}x.bin").write_bytes(data)
        _upload(page, inputs.work / f"eigen{number}x.bin")
    return page


def _faults(pages: list[Page]) -> int:
    """Count error messages, and pages that show another visitor's word, file or language."""
    count = 0
    for number, page in enumerate(pages):
        settle(page)
        page.get_by_role("combobox", name="Embedding", exact=True).click()
        text = page.content()
        page.keyboard.press("Escape")
        others = [
            f"{kind}{n}x" for n in range(len(pages)) if n != number for kind in ("geheim", "eigen")
        ]
        count += any(secret in text for secret in others) + (f"geheim{number}x" not in text)
        count += (page.locator("h1").inner_text() == "Debias") != bool(number % 3)
        count += page.get_by_test_id("stAlertContentError").count()
    return count


def _rounds(pages: list[Page], pid: int, work: Path) -> Iterator[list[object]]:
    yield [0, own_memory(pid), _faults(pages)]
    for number in range(1, _ROUNDS + 1):
        for page in pages:  # Nobody waits for an answer before the next one moves.
            page.get_by_role("slider").fill(f"{number * 37 % 101 / 100:g}")
        if number % (_ROUNDS // 5) == 0:
            for uploader in _UPLOADERS:
                _upload(pages[uploader], work / f"eigen{uploader}x.bin")
            faults = _faults(pages)
            yield [number * len(pages), own_memory(pid), faults]


def run(inputs: Inputs) -> None:
    """Print the tables."""
    inputs.names()
    if "mini" not in library.names():
        library.add_model(MODELS["mini"], "mini", None, lambda _: None)
    library.remove("cache")
    with chromium() as browser, serve() as server:
        pages = [_visitor(browser, server.url, inputs, number) for number in range(len(_METHODS))]
        show(
            ["Interactions", "Server MB", "Errors and leaks"],
            _rounds(pages, server.pid, inputs.work),
        )
        rows = []
        for label in ("Alone", "While another visitor fits INLP"):
            if label != "Alone":
                slow = browser.new_page()
                slow.goto(f"{server.url}/debias?embedding=en&method=inlp&inlp.rounds=150")
                slow.get_by_text("Fitting INLP").wait_for()
            steps = slider_steps(pages[0])
            rows.append([label, statistics.median(steps), max(steps)])
        show(["Releasing the slider", "Median, ms", "Worst, ms"], rows)
