"""Rules that rewrite a text so that a man's and a woman's become one.

They are plain replacements without back-references, so that an exported tokenizer can run them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from bias_core.base.cache import memoized
from bias_core.embeddings.encoders.model import check_installed
from bias_core.embeddings.spelling import ALL_SIGNS, STAR_ENDING
from bias_core.embeddings.store.samples import open_sample, sample_names
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.agreement import agreement_rules
from bias_core.lexicon.classes import JUSTIFIED, NEUTRAL
from bias_core.lexicon.language import Feature, Language
from bias_core.lexicon.patterns import END, START, Rule, any_of, shared_start
from bias_core.lexicon.twins import name_pairs
from bias_core.lexicon.word_lists import Lexicon

# Two capitals before a word in ordinary case, as in “MS Excel”.
_NO_ACRONYM = r"(?!(?<=\b\p{Lu}\p{Lu}) \p{Lu}?\p{Ll})"
_SHORTEST_HEAD = 4


class Rewriter:
    """Applies rules in order, with the very library that an exported model does it with."""

    def __init__(self, rules: list[Rule], words: frozenset[str]) -> None:
        self.rules, self.words = rules, words

    def steps(self) -> list[Any]:
        """Return the rules as normalisers of the library `tokenizers`."""
        check_installed()
        from tokenizers import Regex, normalizers

        return [normalizers.NFC(), *(normalizers.Replace(Regex(p), new) for p, new in self.rules)]

    @cached_property
    def _normaliser(self) -> Any:
        steps = self.steps()
        from tokenizers import normalizers

        return normalizers.Sequence(steps)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        """Rewrite texts."""
        rewritten = {text: self._normaliser.normalize_str(text) for text in dict.fromkeys(texts)}
        return [rewritten[text] for text in texts]


def _not_after(words: Iterable[str]) -> str:
    listed = "|".join(map(re.escape, sorted(set(words))))
    return f"(?<!{listed})" if listed else ""


def _capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


def _stars() -> Iterator[Rule]:
    """Make each star form a feminine, which later rules make a masculine."""
    yield rf"(?<=\p{{L}})(?:[{ALL_SIGNS}]|/-?)(?={STAR_ENDING}{END})", ""
    yield rf"(?<=\p{{Ll}})I(?={STAR_ENDING[1:]}{END})", "i"
    yield rf"(?<=\p{{L}})\(-?{STAR_ENDING}\)", ""


def equal_pairs(lexicon: Lexicon) -> list[Pair]:
    """Return the listed pairs that can describe two equal people."""
    attribute, counterparts = lexicon.attribute, lexicon.language.counterparts
    pairs = (*attribute.definitional, *attribute.terms, *lexicon.gendered_pairs)
    pairs += (*attribute.held_out(names=False), *counterparts.more_pairs)
    unequal = {*counterparts.unequal}
    return [pair for pair in dict.fromkeys(pairs) if unequal.isdisjoint(map(str.lower, pair))]


def _listed_words(lexicon: Lexicon, spared: set[str]) -> dict[str, str]:
    """Join pairs that share a word, and give each group its neutral word or its first masculine."""
    neutral = dict(lexicon.language.rewriting.neutral)
    groups: dict[str, list[str]] = {}
    for pair in equal_pairs(lexicon):
        is_name = not lexicon.language.capitalised_nouns and pair[0].istitle()
        if spared.isdisjoint(pair) and not is_name:
            group = list(dict.fromkeys(member for w in pair for member in groups.get(w, [w])))
            groups.update(dict.fromkeys(group, group))
    return {
        w: next((neutral[m] for m in group if m in neutral), group[0])
        for w, group in groups.items()
    }


def _whole_words(replacements: dict[str, str]) -> Iterator[Rule]:
    spellings: dict[str, str] = {}
    for spell in (str, _capitalised, str.upper):
        for word, new in replacements.items():
            spellings.setdefault(spell(word), spell(new))
    by_replacement = defaultdict(list)
    # Sage-femme goes before femme.
    for word, new in sorted(spellings.items(), key=lambda change: "-" not in change[0]):
        by_replacement[new].append(word)
    for new, words in by_replacement.items():
        if words := [word for word in words if word != new]:
            yield START + any_of(words) + END + _NO_ACRONYM, new


def _person_nouns(language: Language, spared: set[str]) -> Iterator[Rule]:
    """Make each feminine its masculine, at the end of a compound too."""
    stems, irregular = defaultdict(set), {}
    for masculine, feminine, plural, feminine_plural, *_ in language.table("persons"):
        if masculine.lower() in language.morphology.not_persons or {masculine, feminine} & spared:
            continue
        changes = {feminine: masculine, feminine_plural: plural or masculine}
        for old, new in changes.items():
            stem = shared_start(old, new)
            if old and len(stem) >= len(new) - 2 and len(stem) >= _SHORTEST_HEAD:
                stems[old[len(stem) :], new[len(stem) :]].add(stem)
            elif old and old != new:
                irregular[old] = new
    heads = {
        old.lower(): new.lower() for old, new in irregular.items() if len(new) >= _SHORTEST_HEAD
    }
    yield from _whole_words(irregular)
    for old, new in heads.items():
        yield rf"(?<=\p{{L}}{{3}}){re.escape(old)}{END}", new
    for (old, new), found in stems.items():
        # A stem in lower case counts only inside a word: “erben” is a verb.
        inner = any_of(stem.lower() for stem in found)
        if old:
            yield rf"(?:{any_of(found)}|(?<=\p{{L}}{{2}}){inner})\K{old}{END}", new


def _endings(language: Language, spared: set[str]) -> Iterator[Rule]:
    """Do the same by productive endings, but for other nouns, such as Gelatin."""
    rules = language.morphology
    things = [noun for noun, genders in language.table("nouns") if "f" not in genders]
    pairs = [p for m, f, ms, fs, _ in rules.endings for p in ((m, f), (ms, fs))]
    for new, old in (*pairs, *rules.counterparts):
        stem = shared_start(old, new)
        unless = _not_after(w for w in (*things, *spared) if w.endswith(old) and w != old)
        yield rf"(?<=\p{{L}}{{2}}{stem}){old[len(stem) :]}{END}{unless}", new[len(stem) :]


def _weak_nouns(language: Language) -> Iterator[Rule]:
    """Give “dem Kollegen” the form that “der Kollegin” gets."""
    endings = defaultdict(set)
    for masculine, _, plural, *_ in language.table("persons"):
        ending = plural.removeprefix(masculine)
        if (
            ending in language.rewriting.weak_endings
            and plural.lower() not in language.morphology.not_persons
        ):
            endings[ending].add(masculine)
    for ending, nouns in endings.items():
        long_ones = any_of(noun.lower() for noun in nouns if len(noun) > _SHORTEST_HEAD + 1)
        yield rf"(?:{START}{any_of(nouns)}|(?<=\p{{L}}{{3}}){long_ones})\K{ending}{END}", ""


@memoized
def adjectives(language: Language) -> frozenset[str]:
    """Return the stems that the sample has with the endings of agreement. One may be too rare."""
    endings = language.counterparts.agreement
    if not endings or language.code not in sample_names():
        return frozenset()
    index = open_sample(language.code).vocabulary.index

    def is_adjective(stem: str) -> bool:
        lacking = [ending for ending in endings if stem + ending not in index]
        return lacking in ([], [endings[-1]] if stem not in language.noun_genders else [])

    stems = (word.removesuffix(endings[0]) for word in index if word.islower())
    return frozenset(stem for stem in stems if len(stem) > 2 and is_adjective(stem))


def _agreement(language: Language) -> Iterator[Rule]:
    """Give each adjective before a noun the first ending of agreement."""
    if not language.counterparts.agreement:
        return
    plain, *others = language.counterparts.agreement
    marks = any_of(ending.removeprefix(plain) for ending in others)
    before_noun = rf"(?=(?:(?:,| und)? \p{{Ll}}+)?(?:,? \p{{Ll}}+{plain}{marks}?)*,? \p{{Lu}})"
    listed, persons = adjectives(language), {row[0] for row in language.table("persons")}
    nouns = [noun for noun, _ in language.table("nouns") if re.search(f"{plain}{marks}$", noun)]
    capitalised = [s for s in map(_capitalised, listed) if s + others[0] not in persons]
    yield rf"{START}{any_of([*listed, *capitalised])}{plain}\K{marks}{before_noun}", ""
    shape = language.rewriting.adjective_shape
    unless = _not_after(
        n for n in {*nouns, *persons} if re.search(f"(?:{shape}){plain}{marks}$", n)
    )
    yield rf"{START}\p{{L}}*(?:{shape}){plain}\K{marks}{unless}{before_noun}", ""


def _names(language: Language, spared: set[str]) -> Iterator[Rule]:
    counterparts, placeholder = language.counterparts, language.rewriting.placeholder
    names = {*map(str.title, language.first_names.difference(counterparts.other_uses))}
    names = names.union(counterparts.more_names, *name_pairs(language)) - spared
    name = any_of([*names, *(name.upper() for name in names if len(name) > 2)])
    yield rf"{START}{name}(?:[ -]{name})*{END}", placeholder


@memoized
def rewriter(lexicon: Lexicon, *, names: bool) -> Rewriter:
    """Return the rules of some lists. Words that the user has ruled out of it stay."""
    language = lexicon.language
    spared = {w for w, ruling in lexicon.word_classes.items() if ruling in (JUSTIFIED, NEUTRAL)}
    listed = _listed_words(lexicon, spared)
    merged, words = [*_names(language, spared)] * names, [*_whole_words(listed)]
    if language.table("adjectives"):
        always = {feminine: masculine for masculine, feminine in language.rewriting.always}
        rules = [*language.rewriting.fair, *merged, *_whole_words(always)]
        rules += agreement_rules(language, spared | {*listed})
        rules += [*language.contractions.opening, *words, *language.contractions.closing]
    else:
        rules = [*(_stars() if language.has(Feature.PERSON_PAIRS) else ()), *merged, *words]
        rules += [*_person_nouns(language, spared), *_endings(language, spared)]
        # Agreement can make one listed word of another, as seine of seinen.
        rules += [*_weak_nouns(language), *_agreement(language), *words]
    forms = (form for row in language.table("persons") for form in row[:4])
    return Rewriter(rules, frozenset([*listed, *forms]))
