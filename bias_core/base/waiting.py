"""Long work: telling how far it is, and ending it once nobody waits for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[float], object]
"""Takes the share that is done."""
_PROGRESS: ContextVar[Progress | None] = ContextVar("progress", default=None)
_CHECK: ContextVar[Callable[[], object] | None] = ContextVar("check", default=None)


@contextmanager
def giving_up(check: Callable[[], object] | None) -> Iterator[None]:
    """Have long work in this block call `check` now and then, which raises to end it."""
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)


def still_wanted() -> None:
    """Mark a place where work may be given up."""
    if check := _CHECK.get():
        check()


@contextmanager
def reporting(progress: Progress) -> Iterator[None]:
    """Tell `progress` how far long work within the block is."""
    token = _PROGRESS.set(progress)
    try:
        yield
    finally:
        _PROGRESS.reset(token)


def report(share: float) -> None:
    """Say how far the work is, if anyone has asked."""
    if progress := _PROGRESS.get():
        progress(share)
