"""Vocabularies whose words come wrapped: b'und', Mann_NOUN, /c/de/mann or ▁und."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, counted, joined
from bias_core.base.paths import PACKS
from bias_core.base.text import quoted
from bias_core.embeddings.formats.stream import Blocks, ReadState, decode_words

CONCEPT = re.compile(r"/c/([a-z-]{2,12})/(.+)")
_SAMPLE_WORDS = 5000
_ESCAPE = re.compile(rb"\\x([0-9a-f]{2})|\\([\\'])")


@dataclass(frozen=True)
class _Wrapping:
    """A way to wrap words.

    Attributes:
        pattern: Matches a wrapped entry. Its last group is the word.
        share: More than this share of the entries must match.
        bare: Gives the name of an entry that does not match.
    """

    name: str
    pattern: re.Pattern[str]
    share: float = 0.5
    bare: Callable[[str], str] = str


_BYTES = _Wrapping(Message("are written as Python bytes"), re.compile(r"""b(['"])(.+)\1"""))
_CONCEPTS = _Wrapping(Message("are ConceptNet addresses"), CONCEPT)
_WRAPPINGS = (
    _BYTES,
    _CONCEPTS,
    _Wrapping(Message("end in a tag"), re.compile(r"(.+)[_|/][A-Z]{1,7}\$?")),
    # The mark is unmistakable, and pieces from inside words can outnumber the marked ones.
    _Wrapping(
        Message("mark the start of a word (other pieces now start with ##)"),
        re.compile(r"▁(.+)"),
        share=0.2,
        bare=lambda piece: f"##{piece}" if piece.isalpha() else piece,
    ),
)


def _plain(entry: str, wrapping: _Wrapping, state: ReadState) -> str:
    match = wrapping.pattern.fullmatch(entry)
    if match is None:
        return wrapping.bare(entry)
    word = match.groups()[-1]
    if wrapping is not _BYTES or "\\" not in word:
        return word
    data = _ESCAPE.sub(lambda escape: escape[2] or bytes([int(escape[1], 16)]), word.encode())
    return decode_words([data], state)[0]


def _one_language(blocks: Blocks, state: ReadState) -> Blocks:
    """Keep the first language that can be analysed: one space for all would mix their words."""
    supported = {path.name for path in PACKS.iterdir()}
    chosen, others = None, 0
    for entries, matrix in blocks:
        languages = [match[1] if (match := CONCEPT.match(entry)) else "" for entry in entries]
        chosen = chosen or next((code for code in languages if code in supported), None)
        rows = [row for row, code in enumerate(languages) if code in (chosen, "")]
        others += len(entries) - len(rows)
        yield [entries[row] for row in rows], matrix[rows]
    if chosen is None:
        raise InputError(
            "none of its ConceptNet entries is in {words}: choose a file with one of these "
            "languages",
            words=quoted(sorted(supported)),
        )
    if others:
        state.promised = state.promised and state.promised - others
        state.notices.append(
            Message(
                "Only the entries under /c/{chosen}/ were read, not the {count} in other "
                "languages. For another language, save its lines as a file of their own.",
                chosen=chosen,
                count=counted(others, "{count:,} row", "{count:,} rows"),
            )
        )


def unwrapped(blocks: Blocks, state: ReadState) -> Blocks:
    """Give plain words if most of the first entries are wrapped in one way, and say so."""
    first = next((block for block in blocks if block[0]), None)
    if first is None:
        return
    sample, blocks = first[0][:_SAMPLE_WORDS], (block for block in chain([first], blocks))
    for wrapping in _WRAPPINGS:
        if sum(map(bool, map(wrapping.pattern.fullmatch, sample))) > wrapping.share * len(sample):
            kept = _one_language(blocks, state) if wrapping is _CONCEPTS else blocks
            blocks = _unwrap(kept, wrapping, state)
            break
    yield from blocks


def _unwrap(blocks: Blocks, wrapping: _Wrapping, state: ReadState) -> Blocks:
    entry_of: dict[str, str] = {}
    later: list[str] = []
    for entries, matrix in blocks:
        words = []
        for entry in entries:
            word = _plain(entry, wrapping, state)
            # The plain word goes to its first row. A later row needs a name too, or it is lost.
            if entry_of.setdefault(word, entry) != entry:
                word = entry
                while entry_of.setdefault(word, entry) != entry:
                    word += "_"
                later.append(word)
            words.append(word)
        yield words, matrix
    changed = (pair for pair in entry_of.items() if wrapping.pattern.fullmatch(pair[1]))
    example = joined(
        Message(": “{entry}” is read as “{word}”", entry=entry[:60], word=word[:60])
        for word, entry in islice(changed, 1)
    )
    state.notices.append(
        Message("The entries {name}{example}.", name=wrapping.name, example=example)
    )
    if later:
        state.notices.append(
            Message(
                "A word with several rows means its first. The others are kept as {words}.",
                words=quoted(later),
            )
        )
