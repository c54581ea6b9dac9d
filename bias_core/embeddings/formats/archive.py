"""Opening a file that may be packed as .gz, .bz2 or .zip. The content decides, not the name."""

import bz2
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.text import file_size, quoted
from bias_core.base.waiting import Progress
from bias_core.embeddings.formats import stream

HEAD_BYTES = 2 * stream.MAX_LINE_BYTES
_DOCUMENTS = re.compile(r"^(\.|readme|licen[cs]e|copying)|\.(md|pdf|json|html)$", re.IGNORECASE)


class ChooseMember(InputError):
    """An archive holds several vector files."""

    def __init__(self, members: list[str]) -> None:
        super().__init__(
            "The archive holds the vector files {names}: pick one.",
            names=quoted(members, 12),
            command=Message("Use `bias-core add --member NAME`."),
        )
        self.members = members


class _Metered(io.RawIOBase):
    """Fills every read, reports it, and stops at the limit on unpacked size."""

    def __init__(self, source: IO[bytes], on_read: Callable[[], object]) -> None:
        self._source: Any = source
        self._on_read = on_read
        self._total = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = int(self._source.readinto(buffer))
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
            raise _damaged() from error
        self._total += size
        _check_size(self._total)
        self._on_read()
        return size


def _damaged() -> InputError:
    return InputError("the archive is damaged or cut off: copy or download it again")


def _check_size(size: int) -> None:
    if size > stream.MAX_UNPACKED_BYTES:
        limit = file_size(stream.MAX_UNPACKED_BYTES)
        raise InputError(
            "it unpacks to more than {limit}: keep the most frequent words", limit=limit
        )


def _zip_member(file: IO[bytes], member: str | None) -> IO[bytes]:
    try:
        archive = zipfile.ZipFile(file)
        names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
        if "[Content_Types].xml" in names:
            raise InputError("it is an Office document: save the sheet as CSV")
        if any(name.endswith("key2row") for name in names):
            raise InputError("it is a packed spaCy model: unpack it and add the folder")
        members = [name for name in names if not _DOCUMENTS.search(PurePosixPath(name).name)]
        if not members:
            raise InputError("the archive holds no vector file")
        if member is None and len(members) == 1:
            member = members[0]
        if member not in names:
            raise ChooseMember(members)
        _check_size(archive.getinfo(member).file_size)
        return archive.open(member)
    except (zipfile.BadZipFile, UnicodeDecodeError, OSError) as error:
        raise _damaged() from error
    except RuntimeError as error:
        raise InputError("the archive is encrypted or packed unusually: unpack it first") from error


@contextmanager
def open_content(path: Path, member: str | None, progress: Progress) -> Iterator[io.BufferedReader]:
    """Yield the unpacked bytes; `peek` gives the first HEAD_BYTES of them."""
    size = path.stat().st_size
    _check_size(size)
    with ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        source: Any = file
        if file.peek().startswith(b"PK\x03\x04"):
            source = stack.enter_context(_zip_member(file, member))
        try:
            start = source.peek(10)
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
            raise _damaged() from error
        if start.startswith(b"\x1f\x8b"):
            source = stack.enter_context(gzip.open(source))
        elif re.match(rb"BZh\d(1AY&SY|\x17rE8P)", start):
            source = stack.enter_context(bz2.open(source))
        metered = _Metered(source, lambda: progress(file.tell() / max(size, 1)))
        yield io.BufferedReader(metered, HEAD_BYTES)
