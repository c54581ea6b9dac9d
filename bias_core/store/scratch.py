"""Work folders that vanish with their owner, even if its process is killed."""

import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


class Scratch:
    """A private folder inside `parent`, locked for as long as this object lives."""

    def __init__(self, parent: Path) -> None:
        parent.mkdir(parents=True, exist_ok=True)
        # The guard keeps a sweep from seeing a folder whose lock is not yet taken.
        with FileLock(parent / ".guard"):
            _sweep(parent)
            self._root = Path(tempfile.mkdtemp(prefix=".scratch-", dir=parent))
            lock = FileLock(self._root / "lock", thread_local=False)
            lock.acquire()
        self.path = self._root / "work"
        self.close = weakref.finalize(self, _discard, lock, self._root)
        self.path.mkdir()

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()


def _discard(lock: FileLock, root: Path) -> None:
    lock.release()
    shutil.rmtree(root, ignore_errors=True)


def _sweep(parent: Path) -> None:
    for root in parent.glob(".scratch-*"):
        with suppress(Timeout, OSError):
            lock = FileLock(root / "lock")
            lock.acquire(blocking=False)
            _discard(lock, root)


def discard_folder(folder: Path) -> None:
    """Delete a folder so that no one ever sees half of it."""
    with Scratch(folder.parent) as trash, suppress(FileNotFoundError):
        folder.rename(trash / "discarded")
