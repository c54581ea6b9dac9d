"""A language and what it has, read from its pack: one folder in data/languages."""

import csv
import re
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path

import msgspec

from bias_core.base import paths
from bias_core.base.errors import InputError
from bias_core.base.keys import Key, fingerprint
from bias_core.base.messages import Message
from bias_core.base.text import either
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.pack_layout import (
    Anchors,
    Contractions,
    Counterparts,
    Morphology,
    PackAttribute,
    PackGroups,
    PackLists,
    Pairs,
    Replacements,
    Rewriting,
    TwinWriting,
    Words,
    split_listed,
)

PARTNER_LANGUAGE = "en"
"""The language that others are aligned with, and that the published methods were made for."""


class Feature(StrEnum):
    """What a method, a metric or a page can need, besides a benchmark."""

    NOUN_GENDER = "noun gender"
    PERSON_PAIRS = "person pairs"
    PROFESSIONS = "professions"
    ADJECTIVE_ENDINGS = "adjective endings"
    TRANSLATIONS = "translations"
    WORD_TABLE = "word table"
    ENCODER = "encoder"
    SHARES_OF_WOMEN = "shares of women"


GENDER_NAMES = {
    "masculine": Message("masculine"),
    "feminine": Message("feminine"),
    "neuter": Message("neuter"),
}


def gender_label(genders: str | None) -> str | None:
    """Put a gender's id into words, or several that “or” joins."""
    return genders and either([GENDER_NAMES.get(name, name) for name in genders.split(" or ")])


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True, eq=False):
    """A pack's pack.toml, and its tables.

    Attributes:
        common_words: Frequent words, which tell the language and whether a file is in their order.
        examples: Words that pages open with, by purpose.
        genders: Its grammatical genders, masculine and feminine first, each with its own initial.
        capitalised_nouns: A capital marks every noun, and so not just names.
        spelling_folds: Letters that may be spelled out, such as ä/ae.
        benchmarks: The items of the catalogue that have data in this language.
        shares_of_women: The file of the catalogue that gives these by occupation.
        lexicon_credit: Whose its tables of nouns and names are.
        similarity: The catalogue's files of rated word pairs, by name.
        bilingual_similarity: One with an English word and one of its own in each pair.
        elisions: What stands before an apostrophe in place of a word, as in l'infirmière.
        fair_forms: For each kind, what makes it of “masculine/feminine”. The first match counts.
    """

    code: str
    name: str
    common_words: Words
    attributes: dict[str, PackAttribute]
    lists: PackLists
    examples: dict[str, Words]
    genders: Words = Words()
    capitalised_nouns: bool = False
    spelling_folds: Pairs = Pairs()
    benchmarks: Words = Words()
    shares_of_women: str = ""
    lexicon_credit: str = ""
    similarity: dict[str, str] = {}
    bilingual_similarity: str = ""
    elisions: Words = Words()
    fair_forms: dict[str, Replacements] = {}
    contractions: Contractions = Contractions()
    morphology: Morphology = Morphology()
    counterparts: Counterparts = Counterparts()
    rewriting: Rewriting = Rewriting()
    twin_writing: TwinWriting = msgspec.field(default_factory=TwinWriting)
    anchors: Anchors = msgspec.field(default_factory=Anchors)

    @cached_property
    def key(self) -> Key:
        """A pack does not change while the program runs."""
        return fingerprint(self.code)

    @property
    def label(self) -> Message:
        """Its name, for sentences."""
        return Message(self.name)

    @property
    def folder(self) -> Path:
        """Its pack."""
        return paths.PACKS / self.code

    @cached_property
    def _offers(self) -> frozenset[str]:
        features = {
            Feature.NOUN_GENDER: self.genders,
            Feature.PERSON_PAIRS: (self.folder / "persons.tsv").exists(),
            Feature.SHARES_OF_WOMEN: self.shares_of_women,
            Feature.PROFESSIONS: self.lists.professions,
            Feature.ADJECTIVE_ENDINGS: self.morphology.adjective_endings,
            Feature.TRANSLATIONS: (self.folder / "translations.tsv").exists(),
        }
        return frozenset(
            [
                Feature.WORD_TABLE,
                Feature.ENCODER,
                self.code,
                *self.benchmarks,
                *self.other_attributes,
                *filter(features.get, features),
            ]
        )

    def has(self, *needs: str) -> bool:
        """Whether it has all of some features, benchmarks and attributes; or is that language."""
        return self._offers.issuperset(needs)

    def without_elision(self, word: str) -> str:
        """Return a word without an elided one before it."""
        before, *after = re.split("['’]", word, maxsplit=1)
        return after[0] if after and before.lower() in self.elisions else word

    def table(self, name: str) -> tuple[tuple[str, ...], ...]:
        """Return the rows of one of its tab-separated tables. One that it lacks is empty."""
        return _table(self.folder / f"{name}.tsv")

    @cached_property
    def other_attributes(self) -> dict[str, PackGroups]:
        """Its attributes beside gender, by id."""
        path = self.folder / "attributes.toml"
        text = path.read_bytes() if path.exists() else b""
        return msgspec.toml.decode(text, type=dict[str, PackGroups], dec_hook=split_listed)

    @cached_property
    def noun_genders(self) -> dict[str, str]:
        """Each listed noun, in lower case, with the initials of its genders."""
        return {noun.lower(): genders for noun, genders in self.table("nouns")}

    @cached_property
    def more_noun_genders(self) -> dict[str, str]:
        """The same for units, acronyms and other nouns that no axis is fitted on."""
        return {noun.lower(): genders for noun, genders in self.table("more_nouns")}

    @cached_property
    def epicenes(self) -> frozenset[str]:
        """The person nouns that have one form for both genders."""
        listed = (row[0] for row in self.table("epicenes"))
        return frozenset([*listed, *self.lists.professions] if self.genders else ())

    @cached_property
    def agreeing(self) -> dict[str, Pair]:
        """Each form of a listed adjective, with its masculine and feminine in that number."""
        pairs = (row[n : n + 2] for n in (2, 0) for row in self.table("adjectives"))
        return {word: (male, female) for male, female in pairs for word in (male, female) if female}

    @cached_property
    def first_names(self) -> frozenset[str]:
        """Its first names, in lower case."""
        names = frozenset(row[0].lower() for row in self.table("names"))
        return names.difference(self.morphology.not_names)


@cache
def _table(path: Path) -> tuple[tuple[str, ...], ...]:
    if not path.exists():
        return ()
    lines = [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]
    return tuple(map(tuple, csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)))


def language_codes() -> list[str]:
    """Return the codes of the installed packs."""
    return sorted(path.parent.name for path in paths.PACKS.glob("*/pack.toml"))


def languages() -> list[Language]:
    """Return the installed languages."""
    return list(map(load_language, language_codes()))


@cache
def load_language(code: str) -> Language:
    """Read and check a pack."""
    if code not in language_codes():
        known = either(language_codes())
        raise InputError("There is no language “{code}”: use {known}.", code=code, known=known)
    try:
        pack = msgspec.toml.decode((paths.PACKS / code / "pack.toml").read_bytes())
        return msgspec.convert(pack | {"code": code}, Language, dec_hook=split_listed)
    except msgspec.MsgspecError as error:
        raise InputError(
            "The pack “{code}” is faulty: {fault}.", code=code, fault=str(error)
        ) from error
