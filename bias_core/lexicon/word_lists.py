"""The word lists that an embedding is examined with."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from bias_core.base.keys import Key, fingerprint
from bias_core.base.messages import Message
from bias_core.embeddings.spelling import fold
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.language import Language
from bias_core.lexicon.pack_layout import PackTest
from bias_core.lexicon.readers.cells import MAX_LIST_WORDS

OWN_LISTS = Message("bias-core (model-labelled)")
GENDER = "gender"
GROUP_NAMES = {"male": Message("male"), "female": Message("female")}
WITHIN_LIMIT = msgspec.Meta(max_length=MAX_LIST_WORDS)
WordList = Annotated[tuple[str, ...], WITHIN_LIMIT]


class WeatLists(msgspec.Struct, frozen=True):
    """Two lists of target words (x, y) and two of attribute words (a, b)."""

    x: WordList
    y: WordList
    a: WordList
    b: WordList
    title: str = "Your test"
    labels: tuple[str, ...] = ("X", "Y", "A", "B")
    credit: str = ""


class Occupation(NamedTuple):
    """An occupation's two forms and its English word."""

    masculine: str
    feminine: str
    english: str


class Stereotype(NamedTuple):
    """A word that should be neutral, the group it is stereotyped to, and its part of speech."""

    word: str
    side: str
    kind: str


class Attribute(msgspec.Struct, frozen=True):
    """What is measured, such as gender: two groups, and pairs of terms in the groups' order.

    Attributes:
        groups: Their ids. The first is the positive side of every axis.
        anchor: The plainest pair, such as he and she.
        anchor_suffices: The direct bias b(w) is read against the anchor, and not all `terms`.
        definitional: The pairs that the direction is fitted on.
        terms: The pairs behind the association s(w).
        held_out_terms: Further lists, which play no part in the axes. The first is used in tests.
    """

    groups: tuple[str, ...]
    anchor: Pair
    anchor_suffices: bool
    definitional: tuple[Pair, ...]
    terms: tuple[Pair, ...]
    held_out_terms: Mapping[str, tuple[Pair, ...]]
    tests: Mapping[str, WeatLists]

    @property
    def bias_terms(self) -> tuple[Pair, ...]:
        """The pairs behind b(w). In English, b(w) = cos(w, he) - cos(w, she)."""
        return (self.anchor,) if self.anchor_suffices else self.terms

    def held_out(self, *, names: bool = True) -> tuple[Pair, ...]:
        """Return the pairs of all held-out lists, with or without the first names."""
        lists = self.held_out_terms.items()
        return tuple(pair for name, pairs in lists if names or name != "names" for pair in pairs)


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """A language, an attribute, and the lists that methods and metrics need.

    Attributes:
        list_set: Names whose lists these are; results quote it.
        equalize: The pairs that Hard debiasing makes equidistant.
        gendered_pairs: Pairs that are gendered by definition.
        protected: Further words whose gender is justified.
        professions: Occupations that have one form, which should carry no gender.
        neutral: Words with neither gender nor stereotype.
        word_classes: The user's rulings on single words' classes.
        spare_listed_only: Published methods spare only the listed words, as their authors did,
            and not every word whose gender is justified.
        edited: It holds a user's own words, which makes its key private.
    """

    language: Language
    attribute: Attribute
    list_set: str
    equalize: tuple[Pair, ...]
    gendered_pairs: tuple[Pair, ...]
    protected: tuple[str, ...]
    neutral: tuple[str, ...]
    professions: tuple[str, ...]
    occupations: tuple[Occupation, ...]
    stereotypes: tuple[Stereotype, ...]
    word_classes: Mapping[str, str] = field(default_factory=dict)
    spare_listed_only: bool = False
    edited: bool = False

    @cached_property
    def key(self) -> Key:
        """Changes whenever a list does, or the order of any."""
        return fingerprint([getattr(self, f.name) for f in fields(self)], private=self.edited)

    @cached_property
    def occupation_pairs(self) -> tuple[Pair, ...]:
        """The occupations without their English word."""
        return tuple((job.masculine, job.feminine) for job in self.occupations)

    @cached_property
    def english_of(self) -> dict[Pair, str]:
        """Each occupation pair's English word."""
        return {(job.masculine, job.feminine): job.english for job in self.occupations}

    @cached_property
    def gender_specific(self) -> tuple[str, ...]:
        """Every listed word whose gender is justified, first names aside."""
        attribute = self.attribute
        pairs = [attribute.anchor, *attribute.definitional, *attribute.terms, *self.equalize]
        pairs += [*self.gendered_pairs, *attribute.held_out(names=False)]
        return tuple(dict.fromkeys([*(word for pair in pairs for word in pair), *self.protected]))


def male_first(lexicon: Lexicon, pairs: tuple[Pair, ...]) -> tuple[Pair, ...]:
    """Turn pairs that are written female first. Those that no list knows follow the majority."""
    sides = _sides(lexicon.language)
    orders = np.sign([sides.get(fold(a), 0) - sides.get(fold(b), 0) for a, b in pairs])
    orders = np.where(orders, orders, orders.sum())
    return tuple(
        (b, a) if order < 0 else (a, b) for (a, b), order in zip(pairs, orders, strict=True)
    )


@cache
def _sides(language: Language) -> dict[str, int]:
    lexicon = load_lexicon(language)
    known = [*lexicon.gendered_pairs, *lexicon.occupation_pairs, *lexicon.attribute.held_out()]
    known += [(row[0], row[1]) for row in language.table("persons")]
    return {fold(word): side for pair in known for word, side in zip(pair, (1, -1), strict=True)}


def weat_lists(test: PackTest) -> WeatLists:
    """Return a pack's test."""
    return WeatLists(
        test.x, test.y, test.a, test.b, test.title, test.labels, test.credit or OWN_LISTS
    )


@cache
def load_lexicon(language: Language) -> Lexicon:
    """Return a language's default lists."""
    written = msgspec.structs.asdict(language.attributes[GENDER])
    tests = {name: weat_lists(test) for name, test in written.pop("weat").items()}
    return Lexicon(
        language,
        Attribute(anchor=written.pop("anchor")[0], tests=tests, **written),
        OWN_LISTS,
        **msgspec.structs.asdict(language.lists),
        occupations=tuple(Occupation(*row) for row in language.table("occupations")),
        stereotypes=tuple(Stereotype(*row) for row in language.table("stereotypes")),
    )
