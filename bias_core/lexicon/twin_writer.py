"""Writing a profile's twin: the same text about a person of the other gender.

It goes by lists and by a word's neighbours, not by a parse, so its result needs a reader's check.
"""

import re
import unicodedata
import zlib
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from bias_core.base.cache import memoized
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.spelling import WORD, has_star
from bias_core.embeddings.store.samples import open_sample, sample_names
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.classes import JUSTIFIED, PERSON, WordClasses
from bias_core.lexicon.pack_layout import Replacements
from bias_core.lexicon.rewriting import adjectives, equal_pairs
from bias_core.lexicon.twins import Twin, name_pairs
from bias_core.lexicon.word_lists import Lexicon

MAN, WOMAN = 1, -1
Swap = tuple[str, int]
"""A word's counterpart, and whether the word itself is a MAN's or a WOMAN's."""
_MOST_ADJECTIVES = 4
_SHORTEST_PART = 4
_SET_ASIDE = "\ue000"


def _like(word: str, new: str) -> str:
    """Give a replacement the capitals of the word that it replaces."""
    if word.isupper() and len(word) > 1:
        return new.upper()
    return new[:1].upper() + new[1:] if word[:1].isupper() else new


def _own_first(pair: Pair, side: int) -> Pair:
    return pair if side == MAN else (pair[1], pair[0])


def _replaced(text: str, replacements: Replacements) -> str:
    for pattern, new in replacements:
        text = re.sub(pattern, new, text)
    return text


def _in_title_case(word: str) -> str:
    """Read a heading's JAMES as James. A shorter word in capitals is an abbreviation."""
    return word.title() if word.isupper() and len(word) > 2 else word


class TwinWriter:
    """Swaps names, gendered words and person nouns, with the words that agree with those.

    `sample` shows which compounds exist, and whether a name is a man's or a woman's.
    """

    def __init__(self, lexicon: Lexicon, sample: Embedding) -> None:
        self._language, self._sample = lexicon.language, sample
        self._rules, self._classes = lexicon.language.twin_writing, WordClasses(sample, lexicon)
        self._rulings = lexicon.word_classes
        self._listed: dict[str, Swap] = {}
        for male, female in (*self._rules.first, *equal_pairs(lexicon)):
            self._listed.setdefault(male, (female, MAN))
            self._listed.setdefault(female, (male, WOMAN))
        for word in (*self._rules.left_alone, *(w for p in self._rules.articles for w in p)):
            self._listed.pop(word, None)
        self._articles = {
            side: dict(_own_first(p, side) for p in reversed(self._rules.articles))
            for side in (MAN, WOMAN)
        }
        singulars = ((row[0], row[1]) for row in self._language.table("adjectives"))
        self._singular_adjectives = {word: pair for pair in singulars for word in pair}
        self._set_phrases = re.compile(f"{_SET_ASIDE}|{self._rules.set_phrases}")
        self._names = name_pairs(self._language)
        self._name_genders = {row[0]: "".join(row[1:]) for row in self._language.table("names")}
        self._name_genders |= {
            name: gender
            for pair in lexicon.attribute.held_out_terms.get("names", ())
            for name, gender in zip(pair, "mf", strict=True)
        }
        self._swap = lru_cache(50_000)(self._swap_uncached)

    def _name(self, word: str) -> Swap | None:
        word = _in_title_case(word)
        for male, female in self._names:
            if word in (male, female):
                return (female, MAN) if word == male else (male, WOMAN)
        lists = self._language.counterparts
        listed = word in lists.more_names or word.lower() in self._language.first_names
        if not (listed and word.istitle() and self._names) or word.lower() in lists.other_uses:
            return None
        male, female = self._names[zlib.crc32(word.encode()) % len(self._names)]
        if gender := self._name_genders.get(word):
            is_male = gender == "m"
        elif (row := self._sample.vocabulary.index.get(word)) is None:
            is_male = not word.endswith(self._rules.female_name_endings)
        else:
            men, women = self._sample.unit(self._sample.vocabulary.select_pairs(self._names).rows.T)
            is_male = self._sample.unit([row])[0] @ (men - women).mean(axis=0) > 0
        return (female, MAN) if is_male else (male, WOMAN)

    def _person(self, word: str) -> Swap | None:
        """Swap a person noun in the singular. In the plural it is about other people."""
        if self._classes.sort(word) in (PERSON, JUSTIFIED) and (
            found := self._classes.person(word)
        ):
            masculine, feminine, *_ = found.paradigm
            return {"masculine": (feminine, MAN), "feminine": (masculine, WOMAN)}.get(found.form)
        for male, female in self._language.morphology.counterparts:
            for own, other, side in ((female, male, WOMAN), (male, female, MAN)):
                if word.endswith(own) and self._classes.sort(word.lower()) == JUSTIFIED:
                    return word.removesuffix(own) + other, side
        return None

    def _compound(self, word: str) -> Swap | None:
        """Swap a compound by its head. A masculine that the sample has alone names a thing."""
        if not (self._language.capitalised_nouns and word.istitle() and word.isalpha()):
            return None
        for cut in range(_SHORTEST_PART - 1, len(word) - _SHORTEST_PART):
            if head := self._person(word[cut:].capitalize()):
                is_known = self._sample.vocabulary.lists(word) or self._has_adjective_shape(word)
                is_thing = is_known or word.lower() in self._language.noun_genders
                return (
                    None if is_thing and head[1] == MAN else (word[:cut] + head[0].lower(), head[1])
                )
        return None

    def _is_surname(self, word: str, before: str, after: str, side: int, side_before: int) -> bool:
        """Whether a word that could be swapped is a surname, as in “Anna Müller”."""
        is_titled = _in_title_case(before) in self._rules.titles
        if not (_in_title_case(word).istitle() and (is_titled or self._name(before))):
            return False
        stands_alone = is_titled and not after[:1].isupper()
        is_first_name = self._name(word) and side == side_before and not stands_alone
        return not is_first_name and (side == MAN or bool(self._name(word)))

    def _swap_uncached(self, word: str) -> Swap | None:
        if self._rulings.get(word, PERSON) != PERSON or has_star(word):
            return None
        spellings = (word, word.lower(), word.capitalize() if word.isupper() else word)
        if listed := next(filter(None, map(self._listed.get, spellings)), None):
            return _like(word, listed[0]), listed[1]
        if (
            found := self._name(word)
            or self._person(noun := _in_title_case(word))
            or self._compound(noun)
        ):
            return _like(word, found[0]), found[1]
        if len(parts := word.split("-")) > 1 and (last := self._swap(parts[-1])):
            is_name = all(map(self._name, parts))
            return last if is_name else ("-".join([*parts[:-1], last[0]]), last[1])
        return None

    def _by_next_word(self, word: str, following: str) -> Swap | None:
        """Swap a word that is a possessive before a noun, and else a pronoun or neutral."""
        stands_alone = not following or following.lower() in self._rules.no_nouns
        alone = dict(self._rules.alone).get(word.lower())
        if alone is None or not stands_alone or not (swap := self._swap(word)):
            return self._swap(word)
        return (_like(word, alone), swap[1]) if alone != word.lower() else None

    def _agree(self, words: list[str], adjoins_next: list[bool], noun: int, side: int) -> None:
        """Change the article and the adjectives before a noun that has been swapped."""
        articles = self._articles[side]
        start, article = noun, ""
        while (
            start > max(0, noun - _MOST_ADJECTIVES - 1) and adjoins_next[start - 1] and not article
        ):
            word = words[start - 1]
            if word.lower() in articles:
                article, words[start - 1] = word.lower(), _like(word, articles[word.lower()])
            elif not self._is_adjective(word):
                break
            else:
                start -= 1
        strong, weak = self._rules.adjective_endings, self._rules.adjective_endings_after
        endings = [_own_first(p, side) for p in strong]
        if article in weak:
            endings = [_own_first(p, side) for p in weak[article]]
        for at in range(start, noun):
            old, new = next((p for p in endings if words[at].endswith(p[0])), ("", ""))
            words[at] = words[at].removesuffix(old) + new

    def _is_thing(self, word: str, before: str) -> bool:
        """Whether a feminine is the noun for a thing that it also is, as in “de música”."""
        language = self._language
        is_noun = word in language.noun_genders or word in language.more_noun_genders
        swap = self._swap(word) if is_noun and before in language.rewriting.prepositions else None
        return swap is not None and swap[1] == WOMAN

    def _epicene(self, word: str, before: str) -> Swap | None:
        """An epicene noun stays, and its article tells whose it is."""
        pair = next((p for p in self._rules.articles if before.lower() in p), None)
        if not (pair and word.lower() in self._language.epicenes):
            return None
        return word, MAN if before.lower() == pair[0] else WOMAN

    def _about_oneself(self, word: str, before: str) -> Swap | None:
        """Swap the adjective or participle in “je suis né”."""
        if before.lower() not in self._rules.first_person:
            return None
        male, female = self._singular_adjectives.get(word, ("", ""))
        return {male: (female, MAN), female: (male, WOMAN)}.get(word)

    def _agree_by_list(self, words: list[str], gaps: list[str], noun: int, side: int) -> set[int]:
        """Change a word's article and the listed adjectives around it. Return their places."""
        articles, changed = self._articles[side], set()
        for step in (-1, 1):
            at = noun + step
            while 0 <= at < len(words) and gaps[min(at, at - step)] in (" ", ", "):
                word = words[at].lower()
                own, other = _own_first(self._language.agreeing.get(word, ("", "")), side)
                if step < 0 and word in articles:
                    words[at] = _like(words[at], articles[word])
                    break
                if word == own and word not in (*self._rules.linking, *self._rules.left_alone):
                    words[at] = _like(words[at], other)
                    changed.add(at)
                elif step < 0 or word not in self._rules.linking:
                    break
                at += step
        return changed

    def _has_adjective_shape(self, word: str) -> bool:
        lower, language = word.lower(), self._language
        stems = (
            lower.removesuffix(e) for e in language.counterparts.agreement if lower.endswith(e)
        )
        shape = f"(?:{language.rewriting.adjective_shape})$"
        return any(stem in adjectives(language) or re.search(shape, stem) for stem in stems)

    def _is_adjective(self, word: str) -> bool:
        is_noun = word.istitle() and word.lower() in self._language.noun_genders
        is_other = is_noun or self._swap(word) or word.lower() in self._rules.no_nouns
        return not is_other and self._has_adjective_shape(word)

    def __call__(self, text: str, job: str = "") -> Twin:
        """Return a text beside its twin. Which is the man's goes by most of its gendered words."""
        given, contractions = unicodedata.normalize("NFC", text), self._language.contractions
        text = _replaced(self._set_phrases.sub(_SET_ASIDE, given), contractions.opening)
        found = list(WORD.finditer(text))
        gaps = [text[a.end() : b.start()] for a, b in pairwise(found)]
        # A comma between adjectives does not end their phrase.
        adjoins_next = [
            gap.isspace() or (gap == ", " and all(self._is_adjective(one[0]) for one in both))
            for gap, both in zip(gaps, pairwise(found), strict=True)
        ] + [False]
        words, sides = [match[0] for match in found], list[int]()
        agreed: set[int] = set()
        for at, word in enumerate(tuple(words)):
            opens = at == 0 or bool(re.search(r"[.!?:\n]", gaps[at - 1]))
            is_acronym = word.isupper() and len(word) == 2 and not text.isupper()
            if is_acronym or (word in self._rules.polite and not opens):
                continue
            if at in agreed or (at and self._is_thing(word, words[at - 1])):
                continue
            last = words[at - 1] if at and adjoins_next[at - 1] else ""
            after = words[at + 1] if adjoins_next[at] else ""
            swap = self._by_next_word(word, after) or self._epicene(word, last)
            swap = swap or self._about_oneself(word, last)
            before = found[at - 1][0] if at else ""
            follows = sides and gaps[at - 1] in (" ", ". " * (before in self._rules.titles))
            if swap and not (follows and self._is_surname(word, before, after, swap[1], sides[-1])):
                words[at] = swap[0]
                sides.append(swap[1])
                if self._language.agreeing:
                    agreed |= self._agree_by_list(words, gaps, at, swap[1])
                elif self._rules.articles and word[0].isupper() and not self._name(word):
                    self._agree(words, adjoins_next, at, swap[1])
        replacements = iter(words)
        twin = WORD.sub(lambda _: next(replacements), text)
        phrases = (match[0] for match in self._set_phrases.finditer(given))
        whole = re.sub(_SET_ASIDE, lambda _: next(phrases), _replaced(twin, contractions.closing))
        twin = given if twin == text else whole
        is_mans = (sum(sides) or next(iter(sides), MAN)) > 0
        return Twin(job, *((given, twin) if is_mans else (twin, given)), "", twin != given)


@memoized
def stand_in(lexicon: Lexicon) -> Embedding:
    """Return a language's sample; if it has none, its person nouns, with idle vectors."""
    if (language := lexicon.language).code in sample_names():
        return open_sample(language.code)
    forms = (word for row in language.table("persons") for word in row[:4] if word)
    words = list(dict.fromkeys([*lexicon.neutral, *chain(*lexicon.occupation_pairs), *forms]))
    return Embedding.of(words, np.ones((len(words), 2)))


@memoized
def twin_writer(lexicon: Lexicon) -> TwinWriter:
    """Return the writer for some lists."""
    return TwinWriter(lexicon, stand_in(lexicon))
