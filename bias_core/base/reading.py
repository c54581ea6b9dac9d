"""Reading what a person has saved or typed: files, their text, and numbers."""

import re
from pathlib import Path
from typing import Any

from bias_core.base.errors import InputError
from bias_core.base.text import file_size

HEADER_WITHIN_ROWS = 5
"""A table may have a title above its header."""


def _decoded(data: bytes) -> Any:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])


def decode(data: bytes) -> str:
    """Decode a file that a person saved: by its byte-order mark, else UTF-8, else Windows-1252."""
    return _decoded(data).unicode_markup or ""


def encoding_of(start: bytes) -> str:
    """Return the encoding that `decode` takes for the start of a file."""
    return _decoded(start).original_encoding or "utf-8"


def read_number(text: str) -> float:
    """Read a number with a decimal point or comma, and refuse one that could be either."""
    if re.fullmatch(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*", text):
        whole, decimal = text.replace(",", "").strip(), text.replace(",", ".").strip()
        raise InputError(
            "“{text}” could be {whole} or {decimal}: write it as one of those.",
            text=text,
            whole=whole,
            decimal=decimal,
        )
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise InputError("“{text}” is not a number.", text=text) from None


def read_file(path: Path, most_bytes: int) -> bytes:
    """Return a file's bytes, reading no further than the limit."""
    if not path.exists() or path.is_dir():
        raise InputError("There is no file {path}: check its name.", path=path)
    with path.open("rb") as file:
        data = (
            file.read(most_bytes + 1)
            if not path.is_file() or path.stat().st_size <= most_bytes
            else None
        )
    if data is None or len(data) > most_bytes:
        raise InputError(
            "{name} is larger than {size}: check that it is the right file, or split it.",
            name=path.name,
            size=file_size(most_bytes),
        )
    return data
