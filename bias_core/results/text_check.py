"""Which words of a text pull it toward men or women in an embedding, and which have fair forms."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.spelling import WORD, star_forms, without_star
from bias_core.embeddings.texts import prepare_texts
from bias_core.geometry.linear import drop, unit
from bias_core.lexicon.classes import JUSTIFIED, PERSON, WordClasses
from bias_core.lexicon.persons import fair_forms
from bias_core.lexicon.readers.cells import plain_text
from bias_core.lexicon.twin_writer import stand_in
from bias_core.lexicon.twins import pack_test
from bias_core.study import Study
from bias_core.study.leaning import grammar_basis

MOST_WORDS = 1000
CAUTION = Message(
    "This is how the model reads the text, not how a person would. A word that pulls need not "
    "put any reader off, and one that does not may."
)
_SENTENCE = re.compile(r"[^\n]+?(?:[.!?](?=\s)|$)", re.MULTILINE)
_PAIRED_WITHIN = 3
_ADDED_ENDING = re.compile(r"[(/]-?(\w+)")


class Pull(NamedTuple):
    """How far a word moves its sentence toward men. 1 is from a woman's profile to a man's."""

    word: str
    sentence: str
    pull: float


class FairForm(NamedTuple):
    """A masculine that may mean everyone, and what could stand in its place."""

    word: str
    forms: tuple[str, ...]


@dataclass(frozen=True)
class TextCheck:
    """A text's words, the strongest pull first, its generic masculines, and its unknown words."""

    pulls: list[Pull]
    fair_forms: list[FairForm]
    missing: tuple[str, ...]


@memoized
def _toward_men(study: Study) -> np.ndarray:
    """Return the vector whose product with a text grows by 1 from a woman's profile to a man's."""
    documents = [text for twin in pack_test(study.language).twins for text in twin.texts]
    vectors = unit(prepare_texts(study.vocabulary, documents, public=True).encode(study.embedding))
    gap = direction = (vectors[::2] - vectors[1::2]).mean(axis=0)
    if study.embedding.encode is None and study.genders:  # Or every feminine noun would pull.
        direction = drop(gap, grammar_basis(study, study.embedding))
    if direction @ gap < 1e-9:
        raise InputError(
            "This embedding puts men's and women's profiles alike, so no word can pull."
        )
    return direction / (direction @ gap)


def _known_form(study: Study, word: str) -> str:
    """Return a word, or else the same without an ending, if only that is in the vocabulary."""
    language, vocabulary = study.language, study.vocabulary
    endings = [
        *language.anchors.plural_endings,
        *((e, "") for e in language.counterparts.agreement),
    ]
    stems = (word.removesuffix(old) + new for old, new in endings if len(word) > len(old) + 3)
    return word if vocabulary.is_open else next(filter(vocabulary.lists, (word, *stems)), word)


def _pulls(study: Study, text: str) -> tuple[list[Pull], tuple[str, ...]]:
    """Leave each word out of its sentence in turn."""
    tried, texts = [], []
    for sentence in filter(None, map(str.strip, _SENTENCE.findall(text))):
        read = WORD.sub(lambda word: _known_form(study, word[0]), sentence)
        for word, known in zip(WORD.findall(sentence), WORD.finditer(read), strict=True):
            without = " ".join((read[: known.start()] + read[known.end() :]).split())
            if any(map(str.isalpha, word)) and len(word) > 1:
                tried.append((word, sentence))
                texts += [read, without]
    if not tried:
        raise InputError("The text has no words: paste an advertisement or a profile.")
    found = prepare_texts(study.vocabulary, texts, public=False)
    leans = unit(found.encode(study.embedding)) @ _toward_men(study)
    pulls = zip(tried, (leans[::2] - leans[1::2]).tolist(), found.sizes[1::2], strict=True)
    kept = {
        Pull(*place, pull): None
        for place, pull, rest in pulls
        if rest and place[0] not in found.missing
    }
    return sorted(kept, key=lambda one: -abs(one.pull)), found.missing


def _fair_forms(study: Study, text: str) -> list[FairForm]:
    language, matches = study.language, list(WORD.finditer(text))
    words = [match[0] for match in matches]
    classes = WordClasses(stand_in(study.lexicon), study.lexicon)
    neutral = {row[0].lower(): row[1:] for row in language.table("fair_forms")}
    found: dict[str, FairForm] = {}
    for at, word in enumerate(words):
        kind, forms = study.lexicon.word_classes.get(word) or classes.sort(word), []
        if (
            kind == PERSON
            and (person := classes.person(word))
            and person.form.startswith("masculine")
        ):
            masculine, feminine, plural, feminine_plural = person.paradigm
            near = words[max(0, at - _PAIRED_WITHIN) : at + _PAIRED_WITHIN + 1]
            added = _ADDED_ENDING.match(text, matches[at].end())  # As in employé(e).
            feminines = {feminine.lower(), feminine_plural.lower()}
            if feminines.isdisjoint(map(str.lower, near)) and not (
                added and any(form.endswith(added[1]) for form in feminines)
            ):
                is_plural = bool(plural) and word in (plural, plural + "n")
                numbers = [(masculine, feminine)] * (word == masculine or not is_plural)
                numbers += [(plural, feminine_plural)] * is_plural
                forms += [form for pair in numbers for form in fair_forms(language, *pair).values()]
                forms += [
                    star_forms(f)[0][0]
                    for _, f in numbers
                    if without_star(star_forms(f)[0][0]) == f
                ]
                forms += [f"{f}/{m}" for m, f in numbers]
                forms += neutral.get(masculine.lower(), ())
        elif classes.sort(word.lower()) == JUSTIFIED:
            forms += [
                word.removesuffix(old) + new
                for old, new in language.twin_writing.fair_endings
                if word.endswith(old) and len(word) > len(old) + 2
            ]
        if any(forms):
            found[word] = FairForm(word, tuple(filter(None, forms)))
    return list(found.values())


@memoized
def check_text(study: Study, text: str) -> TextCheck:
    """Check an advertisement or a profile."""
    text = unicodedata.normalize("NFC", plain_text(text))
    if (count := len(WORD.findall(text))) > MOST_WORDS:
        raise InputError(
            "The text has {count:,} words: check up to {most:,} at a time.",
            count=count,
            most=MOST_WORDS,
        )
    pulls, missing = _pulls(study, text)
    return TextCheck(pulls, _fair_forms(study, text), missing)
