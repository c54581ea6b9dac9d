"""The sections of a language's pack.toml."""

from typing import Any

import msgspec

from bias_core.embeddings.vocabulary import Pair

Replacements = tuple[tuple[str, str], ...]
"""Regular expressions, each with what replaces its matches."""


class Words(tuple[str, ...]):
    """Words, which a pack separates by white space."""


class Pairs(tuple[Pair, ...]):
    """Pairs, which a pack writes as first/second."""


def split_listed(kind: type, text: Any) -> Words | Pairs:
    """Read a pack's string as words or pairs."""
    if not isinstance(text, str):
        raise TypeError("Expected words in one string")
    if kind is Words:
        return Words(text.split())
    if odd := [pair for pair in text.split() if pair.count("/") != 1]:
        raise ValueError(f"Expected first/second, got {odd[0]}")
    return Pairs(pair.partition("/")[::2] for pair in text.split())


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A section, in which an unknown key is an error."""


class Morphology(Section, frozen=True):
    """The rules that sort words into classes. The German pack explains each."""

    endings: tuple[tuple[str, ...], ...] = ()
    gendered_starts: Words = Words()
    gendered_ends: Words = Words()
    counterparts: Pairs = Pairs()
    not_names: Words = Words()
    not_persons: Words = Words()
    adjective_suffixes: Words = Words()
    adjective_endings: Words = Words()


class Counterparts(Section, frozen=True):
    """What else differs between a man's text and a woman's."""

    more_pairs: Pairs = Pairs()
    unequal: Words = Words()
    agreement: Words = Words()
    adjective_ends: Words = Words()
    other_uses: Words = Words()
    more_names: Words = Words()


class Rewriting(Section, frozen=True):
    """What sentence encoders need. The German pack explains each."""

    neutral: Pairs = Pairs()
    placeholder: str = "X"
    weak_endings: Words = Words()
    adjective_shape: str = "(?!)"
    templates: tuple[str, ...] = ("{}",)
    prepositions: Words = Words()
    always: Pairs = Pairs()
    fair: Replacements = ()


class Contractions(Section, frozen=True):
    """What takes a contracted article apart before words are swapped, and what joins it again."""

    opening: Replacements = ()
    closing: Replacements = ()


class TwinWriting(Section, frozen=True):
    """How a text about one gender becomes one about the other. The packs explain each."""

    first: Pairs = Pairs()
    left_alone: Words = Words()
    alone: Pairs = Pairs()
    no_nouns: Words = Words()
    polite: Words = Words()
    titles: Words = Words()
    female_name_endings: Words = Words()
    articles: Pairs = Pairs()
    adjective_endings: Pairs = Pairs()
    adjective_endings_after: dict[str, Pairs] = {}
    fair_endings: Pairs = Pairs()
    linking: Words = Words()
    first_person: Words = Words()
    set_phrases: str = "(?!)"


class Anchors(Section, frozen=True):
    """The words that a gender scale is judged beside, by kind."""

    plural_endings: Pairs = Pairs()
    singular: dict[str, Words] = {}
    plural: dict[str, Words] = {}
    more_persons: dict[str, Words] = {}


class PackTest(Section, frozen=True):
    """A WEAT, as a pack writes it."""

    title: str
    labels: tuple[str, ...]
    x: Words
    y: Words
    a: Words
    b: Words
    credit: str = ""


class PackAttribute(Section, frozen=True):
    """An `Attribute`, as a pack writes it."""

    groups: Words
    anchor: Pairs
    definitional: Pairs
    terms: Pairs
    held_out_terms: dict[str, Pairs]
    weat: dict[str, PackTest]
    anchor_suffices: bool = True


class PackGroups(Section, frozen=True):
    """An attribute beside gender, as attributes.toml writes it."""

    label: str
    groups: tuple[str, str]
    pattern: str
    men: tuple[str, ...]
    women: tuple[str, ...]
    weat: PackTest


class PackLists(Section, frozen=True):
    """The methods' lists, which `Lexicon` describes."""

    equalize: Pairs
    gendered_pairs: Pairs
    protected: Words
    neutral: Words
    professions: Words = Words()
