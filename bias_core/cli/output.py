"""Results go to standard output; progress and notices go to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from tqdm import tqdm

from bias_core.base.messages import Message, say
from bias_core.base.waiting import Progress, reporting
from bias_core.cli.pipes import write


def show(options: Namespace, data: object, text: str) -> None:
    """Print `data` as JSON if asked for, and otherwise `text`."""
    shown = json.dumps(data, indent=1, allow_nan=False) if options.json else say(text)
    write(sys.stdout, f"{shown}\n")


def notify(notices: Iterable[str]) -> None:
    """Print notices."""
    write(sys.stderr, "".join(f"{say(notice)}\n" for notice in notices if notice))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Yield a function that takes the share done. The bar appears after a second."""
    layout = "{desc} {percentage:3.0f}% {bar} {elapsed}"
    pause = 0.1 if sys.stderr.isatty() else 5
    with tqdm(
        desc=say(label),
        total=1,
        delay=1,
        leave=False,
        bar_format=layout,
        mininterval=pause,
        miniters=0,
    ) as bar:
        yield lambda done: bar.update(min(done, 1) - bar.n)


@contextmanager
def encoding_progress() -> Iterator[None]:
    """Show how far an encoder is, whenever the block gives it many new texts."""
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress_bar(Message("Encoding"))))
        with reporting(lambda done: bar()(done)):
            yield
