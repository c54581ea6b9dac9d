"""Writing a command's tables and write-up."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.base.paths import replacing
from bias_core.base.text import either
from bias_core.cli.output import notify
from bias_core.embeddings.store import library
from bias_core.results.export import check_target
from bias_core.results.sheets import TABLE_WRITERS, Records
from bias_core.study import Study

_OUTPUTS = ("output", "figure", "write_twins", "write_texts")
_NAMES_OR_PATHS = (
    "embedding",
    "baseline",
    "english",
    "second",
    "lists",
    "seed",
    "attribute",
    "test",
)


def input_files(options: Namespace) -> list[Path]:
    """Return all that a command may read, and so must not write over."""
    given = vars(options)
    paths = [v for name, v in given.items() if isinstance(v, Path) and name not in _OUTPUTS]
    names = [given.get(name) for name in _NAMES_OR_PATHS] + given.get("also", [])
    names.append(dict(given.get("set", ())).get("other"))
    return paths + [Path(name) for name in names if name and name not in library.names()]


def check_file(
    options: Namespace,
    target: Path,
    endings: Iterable[str],
    *,
    sources: Iterable[Path] = (),
    ours: bool = False,
) -> str:
    """Refuse a file that cannot be written, and return its ending. One of `ours` is replaced."""
    if (ending := target.suffix.lower().removeprefix(".")) not in endings:
        raise InputError(
            "Cannot write {name}: use {endings}.",
            name=target.name,
            endings=either([f".{one}" for one in endings]),
        )
    check_target(target, [*input_files(options), *sources], replaceable=options.force or ours)
    return ending


def write_table(
    options: Namespace,
    target: Path,
    make: Callable[[str], bytes],
    endings: Iterable[str] = TABLE_WRITERS,
) -> None:
    """Write what `make` gives for the file's ending."""
    data = make(check_file(options, target, endings))
    with replacing(target) as scratch:
        scratch.write_bytes(data)
    notify([Message("Wrote {file}", file=target)])


def write_records(options: Namespace, target: Path, records: Records) -> None:
    """Write a table as CSV, xlsx or LaTeX."""
    write_table(options, target, lambda ending: TABLE_WRITERS[ending](records))


def with_paper(
    options: Namespace, study: Study, result: object, data: Any, text: str
) -> tuple[Any, str]:
    """Add the methods paragraph, references and code to a command's output, if asked."""
    if not options.paper:
        return data, text
    from bias_core.results.paper import paper

    found = paper(study, result)
    both = data if isinstance(data, dict) else {"words": data}
    return both | {"paper": vars(found)}, joined([text, repr(found)], "\n\n")
