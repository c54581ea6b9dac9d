"""The words of an embedding, and finding the entry that a user means."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import filterfalse, pairwise

import numpy as np

Pair = tuple[str, str]
"""A male or masculine word, then its female or feminine counterpart."""

_STAR_SIGN = re.compile(r"(?:[:_·]|/-?|\*)(?=in(?:nen)?$)(?<=\w.)|/-(?=in(?:nen)?$)", re.MULTILINE)
# The capital I is a gender star too: LehrerInnen must never be read as Lehrerinnen.
_CAPITAL_I = re.compile(r"I(?<=[a-zäöüß]I)(?=n(?:nen)?$)", re.MULTILINE)
_SPELLED_OUT = (("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("ß", "ss"))
_FOLD_BLOCK = 100_000
_SUGGESTED = 3


def fold(text: str) -> str:
    """Reduce each line to what is left when case, umlauts and the star's spelling are ignored."""
    text = _CAPITAL_I.sub("*i", unicodedata.normalize("NFC", text)).lower()
    for letter, spelling in _SPELLED_OUT:
        text = text.replace(letter, spelling)
    return _STAR_SIGN.sub("*", text)


def respelling(word: str, entry: str) -> str:
    """Say which entry a word was read as."""
    return f"“{word}” is read as the entry “{entry}”."


@dataclass(frozen=True, eq=False)
class Selection:
    """The words of a list that an embedding knows, each entry once, and those that it lacks."""

    words: tuple[str, ...]
    entries: tuple[str, ...]
    rows: np.ndarray
    missing: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.words)

    def respellings(self) -> list[str]:
        """Say which words were read as another entry."""
        pairs = zip(self.words, self.entries, strict=True)
        return [respelling(word, entry) for word, entry in pairs if word != entry]


@dataclass(frozen=True, eq=False)
class PairSelection:
    """The pairs that an embedding knows whole; `rows` has a male and a female column."""

    pairs: tuple[Pair, ...]
    rows: np.ndarray
    missing: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Both words of every pair."""
        return tuple(word for pair in self.pairs for word in pair)


class Vocabulary:
    """Words in row order, most frequent first."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        # The slider asks for the same lists at every step.
        self._select = lru_cache(256)(self._select_uncached)
        self._select_pairs = lru_cache(64)(self._select_pairs_uncached)

    @cached_property
    def index(self) -> dict[str, int]:
        """Each entry's row. An entry with decomposed umlauts is also under its usual spelling."""
        index = dict(zip(self.words, range(len(self.words)), strict=True))
        for word in filterfalse(partial(unicodedata.is_normalized, "NFC"), self.words):
            index.setdefault(unicodedata.normalize("NFC", word), index[word])
        return index

    @cached_property
    def cased(self) -> bool:
        """Whether the words keep their capitals. A few tokens such as <UNK> do not count."""
        head = self.words[:5000]
        return sum(word[:1].isupper() for word in head) > len(head) / 100

    @cached_property
    def alphabetical(self) -> bool:
        """Whether the words are sorted by spelling, so that their order shows no frequency."""
        spread = self.words[:: len(self.words) // 500 + 1]
        return any(
            np.mean([key(a) <= key(b) for a, b in pairwise(spread)] or [False]) > 0.9
            for key in (str, str.lower)
        )

    @cached_property
    def _folded(self) -> tuple[np.ndarray, np.ndarray]:
        # Sorted hashes take a fifth of the memory of a second dict.
        hashes = np.empty(len(self.words), np.int64)
        for start in range(0, len(hashes), _FOLD_BLOCK):
            block = self.words[start : start + _FOLD_BLOCK]
            lines = fold("\n".join(block)).split("\n")
            if len(lines) != len(block):  # Some entry holds a line break.
                lines = [fold(word) for word in block]
            hashes[start : start + len(block)] = np.fromiter(map(hash, lines), np.int64)
        order = np.argsort(hashes)
        return hashes[order], order

    def find(self, word: str, *, strict: bool = False) -> int | None:
        """Return the row of the exact entry, else of the closest spelling, else None.

        `strict` is for long lexicon lists, where the noun Reife must not become the adjective
        reife: it forgives only the case that a lower-cased vocabulary has lost.
        """
        if (row := self.index.get(word)) is not None:
            return row
        if strict:
            keeps_case = self.cased or _CAPITAL_I.search(word)
            return None if keeps_case else self.index.get(word.lower())
        typed = unicodedata.normalize("NFC", word.strip())
        folded = fold(typed)
        hashes, order = self._folded
        span = slice(hashes.searchsorted(hash(folded)), hashes.searchsorted(hash(folded), "right"))

        def distance(row: int) -> tuple[bool, bool, bool, int]:
            entry = unicodedata.normalize("NFC", self.words[row])
            # A typed capital is meant; a missing one may be haste.
            other_initial = typed[:1].isupper() and not typed.isupper() and entry[:1].islower()
            return entry != typed, entry.lower() != typed.lower(), other_initial, row

        rows = [row for row in order[span].tolist() if fold(self.words[row]) == folded]
        return min(rows, key=distance, default=None)

    def at(self, rows: np.ndarray) -> tuple[str, ...]:
        """Return the entries of some rows."""
        return tuple(map(self.words.__getitem__, rows.tolist()))

    def lowered(self, stop: int | None = None) -> dict[str, int]:
        """Map the entries up to `stop`, in lower case, to the row of their commonest spelling."""
        rows: dict[str, int] = {}
        for row, word in enumerate(self.words[:stop]):
            rows.setdefault(word.lower(), row)
        return rows

    def suggest(self, word: str) -> list[str]:
        """Return the entries within two typing errors, closest and most frequent first."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        typed = unicodedata.normalize("NFC", word.strip())
        reach = 1 if len(typed) < 5 else 2
        hits = process.extract(
            typed if self.cased else typed.lower(),
            self.words,
            scorer=OSA.distance,
            score_cutoff=reach,
            limit=_SUGGESTED,
        )
        return [entry for entry, _, _ in hits]

    def select(self, words: Iterable[str], *, strict: bool = False) -> Selection:
        """Look a list up."""
        return self._select(tuple(words), strict)

    def select_pairs(self, pairs: Iterable[Pair], *, strict: bool = False) -> PairSelection:
        """Look pairs up; a pair with one word missing drops whole."""
        return self._select_pairs(tuple(pairs), strict)

    def _select_uncached(self, words: tuple[str, ...], strict: bool) -> Selection:
        found: dict[int, str] = {}
        missing = []
        for word in dict.fromkeys(words):
            if (row := self.find(word, strict=strict)) is None:
                missing.append(word)
            else:
                found.setdefault(row, word)
        rows = np.fromiter(found, np.intp)
        rows.flags.writeable = False
        entries = tuple(self.words[row] for row in found)
        return Selection(tuple(found.values()), entries, rows, tuple(missing))

    def _select_pairs_uncached(self, pairs: tuple[Pair, ...], strict: bool) -> PairSelection:
        found: dict[tuple[int, int], Pair] = {}
        missing: list[str] = []
        for pair in pairs:
            male, female = (self.find(word, strict=strict) for word in pair)
            if male is None or female is None:
                missing += [w for w, row in zip(pair, (male, female), strict=True) if row is None]
            elif male != female:
                found.setdefault((male, female), pair)
        rows = np.array(list(found), np.intp).reshape(-1, 2)
        rows.flags.writeable = False
        return PairSelection(tuple(found.values()), rows, tuple(dict.fromkeys(missing)))
