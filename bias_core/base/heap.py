"""Handing freed memory back to the system, in a process with many threads.

glibc gives each thread a heap of its own and keeps what is freed there.
"""

import ctypes
import platform
import threading
import time
from functools import cache

_M_ARENA_MAX, _HEAPS = -8, 2
_SECONDS_BETWEEN = 5


@cache
def keep_heap_small() -> None:
    """Make all threads share two heaps, and trim those from now on. Only glibc needs this."""
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_ARENA_MAX, _HEAPS)

    def trim() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN)
            libc.malloc_trim(0)

    threading.Thread(target=trim, name="trim", daemon=True).start()
