"""The library: embeddings that the user has added, and copies of files opened by path."""

import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from filelock import FileLock

from bias_core.base.disk_cache import cache_folder
from bias_core.base.errors import InputError
from bias_core.base.keys import fingerprint
from bias_core.base.messages import Message
from bias_core.base.paths import home
from bias_core.base.scratch import Scratch, discard_folder, scratch_folders, sweep
from bias_core.base.waiting import Progress
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.entry import add_encoder, encoder_record, open_entry
from bias_core.embeddings.encoders.model import is_model, open_model
from bias_core.embeddings.formats.stream import StatedLayout
from bias_core.embeddings.store.converted import convert, open_converted, reader_version, stamp
from bias_core.embeddings.store.partial import PartialDownload, partial_names
from bias_core.embeddings.store.record import RECORD_FILE, Damaged, read_record
from bias_core.embeddings.store.samples import SAMPLES, open_sample, sample_names
from bias_core.embeddings.store.trained import open_stored

_NAME = re.compile(r"\w[\w.+-]{0,79}")
PARTIAL_PREFIX = "partial:"  # No name of an embedding has a colon.
_IMPORTS = f"{PARTIAL_PREFIX}imports"
_HOUSEKEEPING = {
    "cache": Message("copies of files opened by path, and computed results"),
    "downloads": Message("downloaded benchmarks and word lists"),
}


@dataclass(frozen=True)
class Entry:
    """Something that takes disk space."""

    name: str
    kind: str
    bytes: int
    about: str


def _folder(name: str) -> Path:
    return home() / "library" / name


def added_names() -> list[str]:
    """Return the names of the embeddings that the user has added."""
    return sorted(path.name for path in _folder("").glob("*") if _NAME.fullmatch(path.name))


def names() -> list[str]:
    """Return every name that opens: the samples, then the user's embeddings."""
    return [*sample_names(), *added_names()]


def name_for(file_name: str) -> str:
    """Derive a library name from a file's name."""
    stem = re.sub(r"(\.(gz|bz2|zip|vec|bin|txt|csv|tsv|kv|model))+$", "", file_name, flags=re.I)
    return re.sub(r"[^\w.+-]+", "-", stem).lstrip(".+-")[:80] or "vectors"


def check_free(name: str) -> None:
    """Refuse a name that is malformed or in use."""
    if not _NAME.fullmatch(name):
        raise InputError(
            "“{name}” cannot be a name: use up to 80 letters, digits, . - and _.", name=name
        )
    if name.lower() in {taken.lower() for taken in (*names(), *_HOUSEKEEPING)}:
        raise InputError(
            "The name “{name}” is taken: choose another, or remove that entry first.", name=name
        )


def _existing(source: Path) -> Path:
    if not source.exists():
        raise InputError(
            "“{source}” is neither a file nor in the library, which has {names}.",
            source=source,
            names=", ".join(names()),
        )
    return source


def add(
    source: Path,
    name: str | None = None,
    *,
    language: str | None = None,
    credit: str = "",
    member: str | None = None,
    trust_pickle: bool = False,
    stated: StatedLayout | None = None,
    progress: Progress = lambda _: None,
) -> str:
    """Copy a vector file into the library and return its name there."""
    if is_model(source):
        return add_model(str(source), name, language, progress)
    name = name or name_for(Path(member or _existing(source).resolve()).name)
    check_free(name)
    details = {"credit": credit} | ({"language": language} if language else {})
    try:
        convert(
            _existing(source),
            _folder(name),
            member=member,
            trust_pickle=trust_pickle,
            stated=stated,
            progress=progress,
            details=details,
        )
    except OSError:
        check_free(name)  # Another import may have won the name meanwhile.
        raise
    return name


def add_model(source: str, name: str | None, language: str | None, progress: Progress) -> str:
    """Add a sentence encoder by its folder or its name on the hub, and return its name here."""
    name = name or name_for(Path(source).name)
    add_encoder(source, free_folder(name), language, progress)
    return name


def free_folder(name: str) -> Path:
    """Return where a new entry of some name belongs."""
    check_free(name)
    return _folder(name)


def adopt(copy: Path, name: str) -> None:
    """Copy a folder that has been converted already, such as an upload's, into the library."""
    check_free(name)
    with Scratch(_folder("")) as folder:
        shutil.copytree(copy, folder / name)
        (folder / name).rename(_folder(name))


def remove(name: str) -> None:
    """Delete anything that `entries` lists, except a sample. Source files stay."""
    if name in sample_names():
        raise InputError("“{name}” is a built-in sample and cannot be removed.", name=name)
    if name in _HOUSEKEEPING:
        discard_folder(home() / name)
    elif name in added_names():
        discard_folder(_folder(name))
    elif name in [PARTIAL_PREFIX + item for item in partial_names()]:
        PartialDownload(name.removeprefix(PARTIAL_PREFIX)).discard()
    elif name == _IMPORTS and scratch_folders(_folder("")):
        sweep(_folder(""))
        if scratch_folders(_folder("")):
            raise InputError("A file is being added right now: wait until that has ended.")
    else:
        raise InputError(
            "“{name}” is not in the library.",
            name=name,
            command=Message("`bias-core list` shows what is."),
        )


def stated_language(name: str) -> str | None:
    """Return the language that a library entry was added with, if any."""
    if name in sample_names():
        return name
    if name not in added_names():
        return None
    encoder = encoder_record(_folder(name))
    return encoder.language if encoder else read_record(_folder(name))["language"]


def revision(name: str) -> str:
    """Return the hub's commit of a library entry that is an encoder; else nothing."""
    record = encoder_record(_folder(name)) if name in added_names() else None
    return record.revision if record else ""


def version(name: str) -> str:
    """Return a token that changes when the files behind a library name do."""
    if name in added_names():
        with suppress(OSError):  # Opening it will say what is wrong.
            files = sorted(filter(Path.is_file, _folder(name).rglob("*")))
            return fingerprint([stamp(path) for path in files]).digest
    return ""


def open_embedding(source: str | Path, progress: Progress = lambda _: None) -> Embedding:
    """Open a library name or a path. A path is converted once, and again when it changes."""
    if isinstance(source, str) and source in sample_names():
        return open_sample(source)
    if isinstance(source, str) and source in added_names():
        return _open_added(source)
    path = _existing(Path(source).expanduser()).resolve()
    if is_model(path):
        return open_model(path, path.name)
    copy = cache_folder() / "vectors" / fingerprint(str(path)).digest
    copy.parent.mkdir(parents=True, exist_ok=True)
    # Held open, since a later change to the file replaces this copy.
    on_damage = partial(_drop_copy, copy)
    open_copy = partial(open_converted, copy, path.name, hold_open=True, on_damage=on_damage)
    with FileLock(f"{copy}.lock"):
        with suppress(InputError):
            record = read_record(copy)
            if (record["stamp"], record.get("reader")) == (stamp(path), reader_version()):
                return open_copy()
        discard_folder(copy)
        convert(path, copy, progress=progress)
        return open_copy()


def _drop_copy(copy: Path, name: str) -> Damaged:
    with suppress(OSError):
        (copy / RECORD_FILE).unlink()
    return Damaged(
        "The cached copy of {name} is damaged: run this again, which makes a new one.", name=name
    )


def _open_added(name: str) -> Embedding:
    if encoder := encoder_record(_folder(name)):
        return open_entry(_folder(name), encoder)
    embedding = open_stored(_folder(name), name)
    record = read_record(_folder(name))
    with suppress(OSError, ValueError):  # The copy stands on its own if the source is gone.
        if stamp(Path(record["source"]))[:2] != record["stamp"][:2]:
            notice = Message(
                "{name} has changed since it was added. These are the earlier vectors: "
                "remove the entry and add the file again for the new ones.",
                name=Path(record["source"]).name,
            )
            return replace(embedding, notices=(*embedding.notices, notice))
    return embedding


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(OSError):  # Files come and go while others work.
            total += path.stat().st_size if path.is_file() else 0
    return total


def _about(name: str) -> str:
    try:
        if encoder := encoder_record(_folder(name)):
            return encoder.about
        record = read_record(_folder(name))
        return Message("{words:,} words × {dimensions}, from {format}", **record)
    except InputError as error:
        return error.message


def _unfinished() -> list[Entry]:
    found = []
    for name in partial_names():
        download = PartialDownload(name)
        if status := download.status():
            state = (
                Message("running")
                if status.running
                else Message("stopped; downloading it again resumes")
            )
            about = Message("download at {share:.0%}, {state}", share=status.share, state=state)
            found.append(Entry(PARTIAL_PREFIX + name, "partial", _size(download.folder), about))
    if size := sum(map(_size, scratch_folders(_folder("")))):
        found.append(
            Entry(_IMPORTS, "partial", size, Message("imports that are running or were killed"))
        )
    return found


def entries() -> list[Entry]:
    """List all that takes disk space."""
    samples = [
        Entry(name, "sample", (SAMPLES / f"{name}.npz").stat().st_size, Message("built in"))
        for name in sample_names()
    ]
    added = [Entry(name, "added", _size(_folder(name)), _about(name)) for name in added_names()]
    other = [Entry(name, name, _size(home() / name), text) for name, text in _HOUSEKEEPING.items()]
    return samples + added + _unfinished() + [entry for entry in other if entry.bytes]
