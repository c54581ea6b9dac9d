"""Reading words as people type and paste them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from bias_core.base.messages import Message
from bias_core.base.text import quoted
from bias_core.embeddings.spelling import fold
from bias_core.embeddings.vocabulary import Pair, Vocabulary, respelling
from bias_core.lexicon.readers.cells import MAX_LIST_WORDS, check_length, clean, without_bullets
from bias_core.study import Study

EXACT = "="
"""Put before a word, this asks for the entry of that very spelling."""

_QUOTED = re.compile(r"[„“\"«»][^„“”\"«»\n]+[“”\"«»]")
_SEPARATORS = re.compile(r"[,;\t\r\n]")
_FAR_RARER = 5
_HYPHENATED = re.compile(r"\b(\w+)-[^\S\n]*\n[^\S\n]*(\w+)")
_PUNCTUATION = ".,;:!?¿¡…()[]{}<>\"'„“”‚‘’«»‹›•·–—*"


@dataclass(frozen=True)
class TypedWords:
    """Typed words, each with the spelling to look it up by, and what was made of them."""

    spellings: dict[str, str]
    notes: tuple[str, ...]

    @property
    def words(self) -> tuple[str, ...]:
        """The spellings, each once."""
        return tuple(dict.fromkeys(self.spellings.values()))


def _split_entries(text: str, vocabulary: Vocabulary) -> tuple[tuple[str, ...], list[str]]:
    """Split typed text into words and known phrases, and name the phrases that had to be split.

    A phrase ends at a comma, a semicolon, a line break or a quotation mark.
    """
    text = re.sub(r"[^\S\n]*/[^\S\n]*", "/", text)
    text = _HYPHENATED.sub(lambda cut: _bare(cut[1] + cut[2], vocabulary) or cut[0], text)
    marked = _QUOTED.sub(r",\g<0>,", text)
    entries, phrases = [], []
    for part in map(clean, _SEPARATORS.split(marked)):
        if len(words := part.split()) > 1 and _bare(" ".join(words), vocabulary) is not None:
            entries.append(" ".join(words))
        else:
            entries += map(clean, words)
            phrases += [part] * (len(words) > 1 and bool(_SEPARATORS.search(marked.strip())))
    distinct = tuple(dict.fromkeys(filter(None, entries)))
    note = Message(
        "Split into single words, as there is no such entry: {words}.", words=quoted(phrases, None)
    )
    return distinct, [note] * bool(phrases)


def _split_texts(text: str) -> tuple[tuple[str, ...], list[str]]:
    """Split typed text for an encoder. Spaces split it only if nothing else does."""
    parts = [clean(part) for part in re.findall(rf"{_QUOTED.pattern}|[^,;\t\r\n„“\"«»]+", text)]
    whole = _SEPARATORS.search(text) or _QUOTED.search(text) or text.strip().endswith(tuple(".!?"))
    return tuple(dict.fromkeys(filter(None, parts if whole else " ".join(parts).split()))), []


def _bare(word: str, vocabulary: Vocabulary) -> str | None:
    """Return a word with as much of the punctuation around it as the vocabulary knows it with."""
    opened = word.lstrip(_PUNCTUATION)
    for spelling in (word, opened, opened.rstrip(_PUNCTUATION)):
        if spelling and vocabulary.find(spelling) is not None:
            return spelling
    return None


def _halves(entry: str, vocabulary: Vocabulary) -> list[str]:
    """Split Arzt/Ärztin, but not Lehrer/in or an entry such as km/h."""
    whole = "/" not in fold(entry.rstrip(_PUNCTUATION)).strip("/")
    return (
        [entry]
        if whole or (" " in entry if vocabulary.is_open else _bare(entry, vocabulary))
        else entry.split("/")
    )


def _rarity_with_capital(word: str, vocabulary: Vocabulary) -> float:
    """How many times as far down as a word in lower case its capitalised entry stands."""
    capital = vocabulary.row_of(word.capitalize()) if word.islower() else None
    if capital is None:
        return math.inf
    row = vocabulary.row_of(word)
    return 0 if row is None else capital / max(row, 1)


def _lacks_capitals(words: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Whether words have no capital, or fewer than they plainly lack."""
    capitals = sum(word != word.lower() for word in words)
    slips = sum(_rarity_with_capital(word, vocabulary) < 1 / _FAR_RARER for word in words)
    return not capitals or slips > capitals


def _read_entries(
    study: Study, entries: Iterable[str], among: Sequence[str], pairs: bool
) -> TypedWords:
    """Find the spelling that each entry means. `among` shows whether capitals were used."""
    vocabulary = study.vocabulary
    halves = {entry: list(filter(None, _halves(entry, vocabulary))) for entry in entries}
    elided = {
        w: study.language.without_elision(w.lstrip(_PUNCTUATION))
        for words in halves.values()
        for w in words
    }
    bare = {w: _bare(w, vocabulary) or _bare(rest, vocabulary) or w for w, rest in elided.items()}
    capital_nouns = study.language.capitalised_nouns and vocabulary.cased and not vocabulary.is_open
    without_capitals = capital_nouns and _lacks_capitals(among, vocabulary)
    meant, notes, doubtful = {}, [], []
    for word, spelling in bare.items():
        if word.startswith(EXACT) and word[1:] in vocabulary.index:
            meant[word] = word[1:]
        elif (
            row := vocabulary.find(spelling, usual=without_capitals and spelling.islower())
        ) is None:
            meant[word] = word
        else:
            meant[word] = entry = vocabulary.words[row]
            notes += [respelling(word, entry)] * (entry != word)
            if _rarity_with_capital(entry, vocabulary) < (
                _FAR_RARER if without_capitals else 1 / _FAR_RARER
            ):
                doubtful.append(entry)
    if capital_nouns and doubtful:
        notes.append(
            Message(
                "Read in lower case, but also known capitalised: {words}.",
                words=quoted(doubtful, None),
            )
        )
    if without_capitals and notes:
        notes.append(Message("For an entry in lower case, write {exact} before it.", exact=EXACT))
    if pairs:
        meant = {entry: "/".join(meant[word] for word in words) for entry, words in halves.items()}
    return TypedWords(meant, tuple(notes))


def read_typed(study: Study, *lists: str | Sequence[str], pairs: bool = False) -> list[TypedWords]:
    """Read lists that were typed together, each as a text or as its entries.

    With `pairs`, a/b stays one entry.
    """
    splitter = (
        _split_texts
        if study.vocabulary.is_open
        else partial(_split_entries, vocabulary=study.vocabulary)
    )
    split = [
        splitter(without_bullets(given) if "\n" in given.strip() else given)
        if isinstance(given, str)
        else (tuple(given), [])
        for given in lists
    ]
    for entries, _ in split:
        check_length(entries, 2 * MAX_LIST_WORDS if pairs else MAX_LIST_WORDS)
    among = [word for entries, _ in split for word in entries]
    found = [_read_entries(study, entries, among, pairs) for entries, _ in split]
    return [
        TypedWords(f.spellings, (*own, *f.notes)) for f, (_, own) in zip(found, split, strict=True)
    ]


def read_pair_entries(
    study: Study, pairs: Sequence[Pair]
) -> tuple[tuple[Pair, ...], tuple[str, ...]]:
    """Return pairs in the spellings that they mean, with notes."""
    (found,) = read_typed(study, [word for pair in pairs for word in pair], pairs=True)
    return tuple((found.spellings[a], found.spellings[b]) for a, b in pairs), found.notes
