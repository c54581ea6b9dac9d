"""Bringing an item of the catalogue here, in the foreground or the background."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock

from bias_core.base.errors import InputError, as_input_error
from bias_core.base.messages import Message
from bias_core.base.paths import home
from bias_core.base.scratch import discard_folder
from bias_core.base.waiting import Progress
from bias_core.embeddings.store import catalogue, library
from bias_core.embeddings.store.partial import Cancelled, PartialDownload
from bias_core.embeddings.store.transfer import Report, fetch

_SHARE_OF_TRANSFER = 0.9


def _embedding(partial: PartialDownload, item: dict[str, Any], report: Report) -> None:
    library.check_free(partial.name)
    if "hub" in item:
        step = Message("Fetching its files")
        library.add_model(
            item["hub"], partial.name, item["language"], lambda done: report(done, step)
        )
        return
    source = partial.folder / f"{partial.name}.download"
    fetch(
        item["url"],
        item.get("sha256"),
        source,
        lambda done, step: report(_SHARE_OF_TRANSFER * done, step),
    )
    try:
        library.add(
            source,
            partial.name,
            language=item["language"],
            credit=f"{item['title']}: {item['credit']} ({item['licence']})",
            member=item["member"],
            progress=lambda done: report(
                1 - (1 - _SHARE_OF_TRANSFER) * (1 - done), Message("Converting")
            ),
        )
    except InputError as error:
        if isinstance(error.__cause__, Cancelled):  # It was raised inside a reader.
            raise error.__cause__ from None
        entry = library.PARTIAL_PREFIX + partial.name
        raise error.within(
            "{fault} The download is kept: remove {entry} to fetch it anew.", entry=entry
        ) from error


def _benchmark(partial: PartialDownload, files: list[dict[str, Any]], report: Report) -> None:
    for number, entry in enumerate(files):

        def report_file(done: float, step: str, number: int = number) -> None:
            report((number + done) / len(files), step)

        if catalogue.intact_bytes(entry) is None:
            source = partial.folder / f"{number}-{Path(entry['file']).name}"
            fetch(entry["url"], entry["sha256"], source, report_file)
            target = home() / "downloads" / entry["file"]
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)


def _begin(name: str) -> tuple[PartialDownload, BaseFileLock]:
    partial = PartialDownload(name)
    lock = partial.claim()
    partial.begin()
    return partial, lock


def _finish(partial: PartialDownload, lock: BaseFileLock, progress: Progress) -> None:
    def report(share: float, step: str) -> None:
        partial.report(share, step)
        progress(share)

    listed = catalogue.catalogue()
    try:
        if partial.name in listed["benchmarks"]:
            _benchmark(partial, listed["benchmarks"][partial.name]["files"], report)
        elif partial.name not in library.added_names():
            _embedding(partial, listed["embeddings"][partial.name], report)
        discard_folder(partial.folder)
    except (InputError, OSError) as error:
        partial.stopped("" if isinstance(error, Cancelled) else as_input_error(error).message)
        raise
    finally:
        lock.release()


def download(name: str, progress: Progress = lambda _: None) -> None:
    """Fetch a benchmark into the downloads, or an embedding into the library."""
    if not catalogue.find_item(name).present:
        _finish(*_begin(name), progress)


def start_download(name: str) -> None:
    """Do the same in the background. `PartialDownload` tells how it goes, and can cancel it."""
    partial, lock = _begin(name)

    def work() -> None:
        with suppress(InputError, OSError):  # Its status holds the message.
            _finish(partial, lock, lambda _: None)

    threading.Thread(target=work, name=f"download {name}", daemon=True).start()
