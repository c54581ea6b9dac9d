"""Results that are kept in memory: each by its owner, and all within one budget."""

import functools
import itertools
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from bias_core.base.keys import Key, fingerprint, keys_among

P = ParamSpec("P")
T = TypeVar("T")

BUDGET_BYTES = int(os.environ.get("BIAS_CORE_MEMORY_MB") or 600) * 10**6
_OBJECT_BYTES = 64
_WEIGHED_ITEMS = 8
# A slow fit with a small result is precious: a slider's many quick results must not push it out.
_BYTES_A_SECOND, _PRECIOUS_USES = 10**6, 10**6
_WEIGHED_EVERY, _STILL_GROWING = 64, 8


@dataclass
class _Entry:
    value: Any
    weight: int
    sources: frozenset[str]
    used: int
    precious: bool


class Fits:
    """One owner's results, least recently used first."""

    def __init__(self) -> None:
        self.entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self.under_way: set[Hashable] = set()
        self.weight = 0

    def discard(self, call: Hashable) -> None:
        """Drop one result."""
        self.weight -= self.entries.pop(call).weight


_LOCK = threading.Condition()
_CLOCK = itertools.count()
_KEPT_AT: list[int] = []
_UNOWNED = Fits()
_ALL: WeakValueDictionary[Key | None, Fits] = WeakValueDictionary([(None, _UNOWNED)])


class Owner:
    """Something with a key that owns what is fitted on it. That goes when the owner does."""

    key: Key

    @functools.cached_property
    def fits(self) -> Fits:
        """Its results. Owners with equal keys share them, as two visitors of one sample do."""
        key = self.key
        with _LOCK:
            return _ALL.setdefault(key, Fits())


def _weight(value: Any, seen: set[int]) -> int:
    """Estimate the bytes that a result holds. What has a key of its own is not its to free."""
    if id(value) in seen or (seen and (isinstance(value, Fits) or keys_among([value]))):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, str | bytes):
        return _OBJECT_BYTES + len(value)
    if isinstance(value, tuple | list | set | frozenset | dict):
        items = value.values() if isinstance(value, dict) else value
        some = list(itertools.islice(items, _WEIGHED_ITEMS))
        return _OBJECT_BYTES + len(value) * sum(_weight(v, seen) for v in some) // (len(some) or 1)
    held = [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
    held += getattr(value, "__dict__", {}).values()
    return _OBJECT_BYTES + sum(_weight(part, seen) for part in held)


def kept_bytes() -> int:
    """Return the estimated size of all that is kept."""
    with _LOCK:
        return sum(fits.weight for fits in _ALL.values())


def _weigh_again(since: int) -> None:
    """Results that are in use grow, as they fill their cached properties."""
    for fits in list(_ALL.values()):
        for entry in itertools.takewhile(
            lambda e: e.used >= since, reversed(fits.entries.values())
        ):
            growth = _weight(entry.value, set()) - entry.weight
            entry.weight += growth
            fits.weight += growth


def _first_to_go() -> tuple[Fits, Hashable] | None:
    """Return the least recently used result. A precious one counts as used far later."""
    oldest = []
    for fits, precious in itertools.product(list(_ALL.values()), (False, True)):
        alike = ((call, e) for call, e in fits.entries.items() if e.precious == precious)
        for call, entry in itertools.islice(alike, 1):
            oldest.append((entry.used + precious * _PRECIOUS_USES, fits, call))
    return min(oldest, key=lambda one: one[0])[1:] if oldest else None


def _keep(fits: Fits, call: Hashable, entry: _Entry) -> None:
    """Make room by dropping the least recently used results of any owner, and add one."""
    if len(_KEPT_AT) == _WEIGHED_EVERY:
        _weigh_again(_KEPT_AT[0])
        del _KEPT_AT[:-_STILL_GROWING]
    _KEPT_AT.append(entry.used)
    excess = kept_bytes() + entry.weight - BUDGET_BYTES
    while excess > 0 and (oldest := _first_to_go()):
        excess -= oldest[0].entries[oldest[1]].weight
        oldest[0].discard(oldest[1])
    fits.entries[call] = entry
    fits.weight += entry.weight


def forget(source: Key) -> None:
    """Drop every result that was made from an embedding, whoever owns it."""
    with _LOCK:
        for fits in list(_ALL.values()):
            for call in [c for c, entry in fits.entries.items() if entry.sources & source.sources]:
                fits.discard(call)


def _place(function: object, *args: Any, **kwargs: Any) -> tuple[Fits, Hashable]:
    """Return where a call's result is kept, and under what."""
    values = (*args, *kwargs.values())
    parts = (fingerprint(v) if isinstance(v, np.ndarray) else getattr(v, "key", v) for v in values)
    return getattr(next(iter(args), None), "fits", _UNOWNED), (function, *kwargs, *parts)


def memoized(function: Callable[P, T]) -> Callable[P, T]:
    """Keep results in the `fits` of the first argument. Callers must not change them.

    Arguments count by their key if they have one. Threads that ask at once share one computation.
    """

    @functools.wraps(function)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        fits, call = _place(remembering, *args, **kwargs)
        with _LOCK:
            _LOCK.wait_for(lambda: call not in fits.under_way)
            if entry := fits.entries.get(call):
                entry.used = next(_CLOCK)
                fits.entries.move_to_end(call)
                return entry.value
            fits.under_way.add(call)
        try:
            start = time.perf_counter()
            value = function(*args, **kwargs)
            seconds, weight = time.perf_counter() - start, _weight(value, set())
            keys = keys_among([*args, *kwargs.values(), value])
            sources = frozenset().union(*(key.sources for key in keys))
            entry = _Entry(
                value, weight, sources, next(_CLOCK), seconds > 1 + weight / _BYTES_A_SECOND
            )
            with _LOCK:
                _keep(fits, call, entry)
            return value
        finally:
            with _LOCK:
                fits.under_way.remove(call)
                _LOCK.notify_all()

    return remembering


def is_remembered(function: object, *args: object) -> bool:
    """Whether a memoized function holds the result for these arguments."""
    fits, call = _place(function, *args)
    return call in fits.entries
