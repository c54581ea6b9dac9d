"""Words as dots on a gender scale."""

from collections.abc import Sequence
from dataclasses import dataclass

from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.results.explore.anchors import Anchor
from bias_core.study import Study

MOST_LINES = 60
PARTNER = "partner"
ASSOCIATION = Message("Association s(w)")


@dataclass(frozen=True)
class Dot:
    """One word on a line of a dot chart. `before` is where it started, if it can move."""

    line: str
    word: str
    group: str
    value: float
    before: float | None = None


def left_out_note(words: Sequence[str], most: int) -> str:
    """Name the words that a chart has no room for."""
    rest = quoted(words[most:], None)
    return rest and Message(
        "The chart has room for {most:,}, and leaves out {rest}.", most=most, rest=rest
    )


def grammar_free_title(study: Study) -> Message:
    """Name the axis that is safe to read from. Without noun gender, it is the plain direction."""
    return Message("Grammar-free axis") if study.genders else Message("Gender direction")


@dataclass(frozen=True)
class Scale:
    """Words on a gender scale, with its anchors. `frame` has the same words at full strength."""

    title: str
    about: str
    dots: list[Dot]
    anchors: tuple[Anchor, ...]
    frame: Sequence[Dot] = ()
