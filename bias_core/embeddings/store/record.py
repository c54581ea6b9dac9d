"""record.json: what a converted copy says about itself."""

import json
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from bias_core.base.errors import InputError
from bias_core.base.messages import from_data

T = TypeVar("T")
FORMAT_VERSION = 2
RECORD_FILE = "record.json"
Record = dict[str, Any]


class _Subwords(msgspec.Struct):
    words: int
    buckets: int
    shortest: int
    longest: int


class _Common(msgspec.Struct, kw_only=True):
    words: Annotated[int, msgspec.Meta(gt=0)]
    dimensions: Annotated[int, msgspec.Meta(gt=0)]
    format: str
    notices: list[str | tuple[str, str | None, dict[str, Any]]]
    subwords: _Subwords | None
    source: str
    member: str | None
    stamp: list[int]
    sha256: str
    words_sha256: str
    written: int
    credit: str
    language: str | None


class _Format1(_Common):
    bit_sum: int


class _Format2(_Common):
    checksums_sha256: str
    reader: str


UNSTATED = {"credit": "", "language": None}


class Damaged(InputError):
    """A converted copy no longer holds what was written."""


def damaged(name: str) -> Damaged:
    """Return the error for a library entry."""
    return Damaged(
        "The stored copy of {name} is damaged: remove it and add its file again.", name=name
    )


def _too_new(name: str) -> InputError:
    return InputError("{name} was stored by a newer bias-core: upgrade to open it.", name=name)


def read_record(folder: Path) -> Record:
    """Return a record in which every field is there and of the right type."""
    try:
        record = json.loads((folder / RECORD_FILE).read_bytes())
        if (version := msgspec.convert(record["version"], int)) <= FORMAT_VERSION:
            record = UNSTATED | record if version == 1 else record
            msgspec.convert(record, {1: _Format1, 2: _Format2}[version])
            return record | {"notices": list(map(from_data, record["notices"]))}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(folder.name) from error
    raise _too_new(folder.name)


def read_versioned(path: Path, kind: type[T], latest: int, name: str) -> T:
    """Read a library entry's further record, which states the version of its format."""
    try:
        data = msgspec.json.decode(path.read_bytes())
        if data["version"] <= latest:
            return msgspec.convert(data, kind)
    except (OSError, LookupError, TypeError, msgspec.MsgspecError) as error:
        raise damaged(name) from error
    raise _too_new(name)
