"""Words, names and figures as readable text."""

from collections.abc import Iterable, Sequence

from bias_core.base.messages import Message, joined, number, say


def quoted(words: Sequence[str], most: int | None = 5) -> Message:
    """Name the first few words, and count the others; with None, name all."""
    most = len(words) if most is None else most
    short = (word[:60] + "…" if len(word) > 60 else word for word in words[:most])
    named = joined((Message("“{word}”", word=word) for word in short), ", ")
    if len(words) <= most:
        return named
    return Message("{words} and {count:,} more", words=named, count=len(words) - most)


def either(choices: Sequence[str]) -> str:
    """Name some alternatives."""
    *others, last = choices
    return Message("{others} or {last}", others=joined(others, ", "), last=last) if others else last


def free_name(wanted: str, taken: Iterable[str], pattern: str = "{} ({})") -> str:
    """Return a name, with a number if it is taken in any letter case."""
    used, name, count = {name.lower() for name in taken}, wanted, 1
    while name.lower() in used:
        name = pattern.format(wanted, count := count + 1)
    return name


def file_size(size: float) -> Message:
    """Return a number of bytes as people read it."""
    for unit, scale in (("GB", 1e9), ("MB", 1e6)):
        if size >= scale:
            return joined([number(size / scale, ".1f" if size < 10 * scale else ".0f"), unit])
    return joined([number(size / 1e3, ".0f"), "kB"])


def columns(lines: Sequence[Sequence[str]]) -> str:
    """Lay cells out as aligned text."""
    lines = [list(map(say, line)) for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = (map(str.ljust, line, widths) for line in lines)
    return "\n".join("  ".join(cells).rstrip() for cells in padded)
