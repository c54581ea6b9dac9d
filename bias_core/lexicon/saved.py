"""The file that holds a user's lists, which recipes and projects embed too."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import structs

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, joined
from bias_core.base.saved_json import parse_saved
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.benchmarks import published_lexicon
from bias_core.lexicon.groups import OwnAttribute
from bias_core.lexicon.language import Language, load_language
from bias_core.lexicon.readers.lists import MOST_TRANSLATIONS
from bias_core.lexicon.word_lists import (
    WITHIN_LIMIT,
    Attribute,
    Lexicon,
    Occupation,
    Stereotype,
    WeatLists,
    WordList,
    load_lexicon,
    male_first,
)

FORMAT_VERSION = 2
LIST_SETS = ("default", "authors")
PairList = Annotated[tuple[Pair, ...], WITHIN_LIMIT]
LIST_NAMES = {
    "anchor": Message("anchor pair"),
    "definitional": Message("definitional pairs"),
    "terms": Message("male and female terms"),
    "held_out_terms": Message("held-out terms"),
    "equalize": Message("pairs to equalise"),
    "gendered_pairs": Message("gendered pairs"),
    "protected": Message("protected words"),
    "occupations": Message("occupations"),
    "professions": Message("professions"),
    "stereotypes": Message("stereotypes"),
    "neutral": Message("neutral words"),
    "tests": Message("tests"),
    "word_classes": Message("word classes"),
    "spare_listed_only": Message("choice of what is spared"),
}


class Changes(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Lists that replace those of a `Lexicon` or of its `Attribute`. None keeps the default."""

    anchor: Pair | None = None
    definitional: PairList | None = None
    terms: PairList | None = msgspec.field(default=None, name="attributes")
    held_out_terms: dict[str, PairList] | None = msgspec.field(
        default=None, name="other_attributes"
    )
    equalize: PairList | None = None
    gendered_pairs: PairList | None = msgspec.field(default=None, name="gendered")
    protected: WordList | None = None
    occupations: Annotated[tuple[Occupation, ...], WITHIN_LIMIT] | None = None
    professions: WordList | None = None
    stereotypes: Annotated[tuple[Stereotype, ...], WITHIN_LIMIT] | None = None
    neutral: WordList | None = None
    tests: dict[str, WeatLists] | None = None
    word_classes: dict[str, Literal["person", "justified", "rest"]] | None = None
    spare_listed_only: bool | None = None


def list_in(lexicon: Lexicon, name: str) -> Any:
    """Return one of LIST_NAMES."""
    return getattr(lexicon.attribute if name in Attribute.__struct_fields__ else lexicon, name)


class UserLists(msgspec.Struct, frozen=True):
    """All that a user has changed or added for one language.

    Attributes:
        weat: Their own WEAT.
        pairs: Their own pair test.
        name: How results name these lists; by default, the base and what was replaced.
        attribute: Their own attribute.
        dictionary: Words with their English translation, to start an alignment from.
    """

    language: str
    base: Literal["default", "authors"] = "default"
    changes: Changes = Changes()
    weat: WeatLists | None = None
    pairs: PairList = ()
    name: str = ""
    dictionary: Annotated[tuple[Pair, ...], msgspec.Meta(max_length=MOST_TRANSLATIONS)] = ()
    attribute: OwnAttribute | None = None
    version: int = msgspec.field(default=FORMAT_VERSION, name="bias_core_lists")

    def changed(self, **changes: Any) -> "UserLists":
        """Return these lists with some of LIST_NAMES replaced."""
        return structs.replace(self, changes=structs.replace(self.changes, **changes), name="")

    def lexicon(self, language: Language) -> Lexicon:
        """Return the lists to examine an embedding in `language` with."""
        stated = load_language(self.language)
        base = published_lexicon(stated) if self.base == "authors" else load_lexicon(stated)
        if (own := base.language) is not language:
            raise InputError(
                "These lists are {own}, but the embedding is {other}: use lists of its language.",
                own=own.label,
                other=language.label,
            )
        given = structs.asdict(self.changes).items()
        changes = {n: value for n, value in given if value not in (None, list_in(base, n))}
        if not changes:
            return base
        for name in changes.keys() & {"definitional", "terms"}:
            pairs = changes[name]
            if both := {male for male, _ in pairs} & {female for _, female in pairs}:
                raise InputError(
                    "“{word}” is on both sides of the {pairs}: keep it on one.",
                    word=min(both),
                    pairs=LIST_NAMES[name],
                )
            # Bolukbasi's own list puts the female word first, which would flip the axes.
            changes[name] = male_first(base, pairs)
        if anchor := changes.get("anchor"):
            (changes["anchor"],) = male_first(base, (anchor,))
        changed = joined(map(LIST_NAMES.get, changes), ", ")
        name = self.name or Message("{base}, with your own {own}", base=base.list_set, own=changed)
        terms = {n: changes.pop(n) for n in changes.keys() & Attribute.__struct_fields__}
        attribute = structs.replace(base.attribute, **terms)
        return replace(base, **changes, attribute=attribute, list_set=name, edited=True)


def snapshot(lexicon: Lexicon) -> UserLists:
    """Return all of a lexicon's lists, so that they outlive changes to the defaults."""
    changes = Changes(**{name: list_in(lexicon, name) for name in LIST_NAMES})
    return UserLists(lexicon.language.code, changes=changes, name=lexicon.list_set)


def lists_from_json(data: Any) -> UserLists:
    """Read saved lists. Format 1 is format 2 without the dictionary."""
    what = Message("a file of lists")
    lists = parse_saved(data, UserLists, "bias_core_lists", FORMAT_VERSION, what)
    return structs.replace(lists, version=FORMAT_VERSION)
