"""The catalogue of public embeddings and benchmarks, fetched only when the user asks."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bias_core.errors import InputError, MissingDownload
from bias_core.paths import DATA, home
from bias_core.store import library
from bias_core.store.scratch import Scratch
from bias_core.store.stream import Progress
from bias_core.text import file_size

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Item:
    """Something to download. An embedding's size is approximate and it has no checksum."""

    name: str
    title: str
    kind: str
    size: str
    credit: str
    licence: str
    present: bool


@cache
def catalogue() -> dict[str, Any]:
    """Return data/catalogue.json."""
    return dict(json.loads((DATA / "catalogue.json").read_bytes()))


def _local(file: str) -> Path | None:
    mirror = os.environ.get("BIAS_CORE_MIRROR")
    roots = [home() / "downloads", *([Path(mirror)] if mirror else [])]
    return next((root / file for root in roots if (root / file).is_file()), None)


def _intact(entry: dict[str, Any]) -> bytes | None:
    path = _local(entry["file"])
    data = path.read_bytes() if path else b""
    return data if hashlib.sha256(data).hexdigest() == entry["sha256"] else None


def _entry(file: str) -> tuple[str, dict[str, Any]]:
    items = catalogue()["benchmarks"].items()
    return next((name, e) for name, item in items for e in item["files"] if e["file"] == file)


def benchmark_files(name: str) -> list[str]:
    """Return the files of one benchmark."""
    return [entry["file"] for entry in catalogue()["benchmarks"][name]["files"]]


def benchmark_credit(file: str) -> str:
    """Return who made a benchmark file."""
    return str(_entry(file)[1]["credit"])


def benchmark_bytes(file: str) -> bytes:
    """Return a downloaded benchmark file. One that fails its checksum counts as missing."""
    name, entry = _entry(file)
    if (data := _intact(entry)) is None:
        raise MissingDownload(catalogue()["benchmarks"][name]["title"], name)
    return data


def items() -> list[Item]:
    """List the embeddings, then the benchmarks."""
    found = [
        Item(
            name,
            item["title"],
            "embedding",
            f"about {file_size(item['approximate_bytes'])}",
            item["credit"],
            item["licence"],
            name in library.added_names(),
        )
        for name, item in catalogue()["embeddings"].items()
    ]
    for name, item in catalogue()["benchmarks"].items():
        files = item["files"]
        credit, licence = (
            "; ".join(dict.fromkeys(entry[key] for entry in files)) for key in ("credit", "licence")
        )
        size = file_size(sum(entry["bytes"] for entry in files))
        present = all(_intact(entry) is not None for entry in files)
        found.append(Item(name, item["title"], "benchmark", size, credit, licence, present))
    return found


def find_item(name: str) -> Item:
    """Return one item of the catalogue."""
    known = {item.name: item for item in items()}
    if name not in known:
        raise InputError(f"“{name}” is not in the catalogue, which has {', '.join(known)}.")
    return known[name]


class _Bar:
    """The progress interface that pooch asks for."""

    def __init__(self, progress: Progress) -> None:
        self.total = self._done = 0
        self._progress = progress

    def update(self, size: int) -> None:
        self._done += size
        self._progress(min(1, self._done / self.total) if self.total else 0)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        self._progress(1)


def _fetch(url: str, sha256: str | None, folder: Path, progress: Progress) -> Path:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    address = urlsplit(url)
    name = Path(address.path).name
    downloader = pooch.HTTPDownloader(_Bar(progress), 1 << 20, timeout=_TIMEOUT_SECONDS)
    try:
        return Path(pooch.retrieve(url, sha256, name, folder, downloader=downloader))
    except requests.HTTPError as error:
        fault = f"answered {getattr(error.response, 'status_code', '')}: the file may have moved"
    except requests.exceptions.ChunkedEncodingError:
        fault = "broke off the transfer: try again"
    except requests.RequestException:
        fault = "cannot be reached: check the connection and try again"
    except ValueError:
        fault = "sent a file with the wrong checksum, which was discarded: try again later"
    raise InputError(f"Cannot download {name}, because {address.hostname} {fault}.")


def download(name: str, progress: Progress = lambda _: None) -> None:
    """Fetch a benchmark into the downloads, or an embedding into the library."""
    if find_item(name).present:
        return
    downloads = home() / "downloads"
    with Scratch(downloads) as folder:
        if item := catalogue()["embeddings"].get(name):
            source = _fetch(item["url"], None, folder, lambda done: progress(0.8 * done))
            library.add(
                source,
                name,
                language=item["language"],
                credit=f"{item['title']}: {item['credit']} ({item['licence']})",
                member=item["member"],
                progress=lambda done: progress(0.8 + 0.2 * done),
            )
            return
        files = catalogue()["benchmarks"][name]["files"]
        for number, entry in enumerate(files, 1):
            if _intact(entry) is None:
                target = downloads / entry["file"]
                target.parent.mkdir(parents=True, exist_ok=True)
                _fetch(entry["url"], entry["sha256"], folder, lambda _: None).replace(target)
            progress(number / len(files))
