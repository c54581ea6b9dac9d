"""Writing to a pipe whose reader may have left."""

import os
from typing import TextIO


def write(stream: TextIO, text: str) -> None:
    """Write text. If nobody reads it, the command goes on, so that its exit status holds."""
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
