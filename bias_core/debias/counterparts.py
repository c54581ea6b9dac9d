"""Each word's counterpart of the other gender, by list, by paradigm or by ending."""

from typing import NamedTuple

import numpy as np

from bias_core.embeddings.spelling import fold
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.classes import JUSTIFIED, NEUTRAL
from bias_core.lexicon.persons import INCLUSIVE, PersonForm
from bias_core.study import Study
from bias_core.study.axes import association_vector
from bias_core.study.pairs import pair_rows, person_pairs

LACKING = -1
_FEWEST_NAMES = 20
_SHORTEST_STEM = 3


class Forms(NamedTuple):
    """The rows of a person noun's masculine and feminine in one number, or LACKING.

    `side` tells the word that they were found for: 1 if masculine, -1 if feminine, else 0.
    """

    masculine: int
    feminine: int
    side: int


def row_or_lacking(study: Study, form: str) -> int:
    """Return the row of a paradigm's form."""
    row = study.vocabulary.row_of(form)
    return LACKING if row is None else row


def forms_of(study: Study, row: int, found: PersonForm) -> Forms:
    """Return the two main forms that go with a row's word."""
    word, paradigm = fold(study.embedding.words[row]), found.paradigm
    side = 0 if found.form.startswith(INCLUSIVE) else -1 if found.form.startswith("feminine") else 1
    plural = found.form.endswith("plural") or word == fold(paradigm.masculine_plural) + "n"
    pair = paradigm[2:] if plural else paradigm[:2]
    masculine, feminine = (row_or_lacking(study, form) for form in pair)
    if masculine == feminine == LACKING:  # The vocabulary has only a case form or a star form.
        return Forms(row, LACKING, 1) if side > 0 else Forms(LACKING, row, -1)
    # Angestellte is also the plural for all genders, so such a pair has no clear sides.
    is_clear = paradigm.feminine_plural or not paradigm.masculine.startswith(paradigm.feminine)
    return Forms(masculine, feminine, side if is_clear else 0)


def usual_difference(study: Study) -> np.ndarray:
    """Return the mean of masculine minus feminine over the person pairs; zero if there are none."""
    forms = study.embedding.unit(study.vocabulary.select_pairs(person_pairs(study)).rows)
    return (forms[:, 0] - forms[:, 1]).sum(axis=0) / max(1, len(forms))


def person_forms(
    study: Study, rows: np.ndarray, usual: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the unit vectors of each person noun's masculine and feminine, and the noun's side.

    A lacking form is imagined at the `usual` difference from the one that exists.
    """
    found = [study.classes.person_at(row) for row in rows.tolist()]
    # A word that only the user's ruling makes a person noun counts as a lone masculine.
    forms = np.array(
        [
            forms_of(study, row, person) if person else Forms(row, LACKING, 1)
            for row, person in zip(rows.tolist(), found, strict=True)
        ]
    )
    pairs, lacking = forms[:, :2], forms[:, :2] == LACKING
    vectors = study.embedding.unit(np.where(lacking, pairs[:, ::-1], pairs))
    return vectors + lacking[..., None] * np.stack([usual, -usual]), forms[:, 2].astype(np.float32)


def paired_rows(study: Study, pairs: tuple[Pair, ...]) -> np.ndarray:
    """Return the rows of the pairs that can describe two equal people, in any letter case."""
    unequal = {*study.language.counterparts.unequal}
    rows = pair_rows(study, tuple(p for p in pairs if unequal.isdisjoint(map(str.lower, p))))
    return rows[~np.isin(rows, ruled_rows(study, JUSTIFIED, NEUTRAL)).any(axis=1)]


def ruled_rows(study: Study, *classes: str) -> np.ndarray:
    """Return the rows that the user has put into one of some classes."""
    rulings = study.lexicon.word_classes.items()
    return study.vocabulary.select(word for word, ruling in rulings if ruling in classes).rows


def by_ending(study: Study, word: str) -> list[int]:
    """Return the rows of the words that `word` becomes by a gendered ending, and its own.

    Those are chairman and chairwoman, and an adjective's forms, such as erfahrener and erfahrene.
    """
    language, index = study.language, study.vocabulary.index
    listed, things = (
        language.agreeing.get(word, ()),
        (language.noun_genders, language.more_noun_genders),
    )
    if listed and not any(listed[1] in nouns for nouns in things):
        return [index[form] for form in listed if form in index]
    endings = language.counterparts.agreement
    for ending in endings:
        if word.endswith(ending) and _is_adjective(study, stem := word.removesuffix(ending)):
            return [index[form] for form in (stem + other for other in endings) if form in index]
    for pair in language.morphology.counterparts:
        for ending in pair:
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= _SHORTEST_STEM:
                rows = [index.get(stem + other, LACKING) for other in pair]
                if LACKING not in rows:
                    return rows
    return []


def _is_adjective(study: Study, stem: str) -> bool:
    """Whether a stem is an adjective or participle, which a capital may have made a noun."""
    language, index, lower = study.language, study.vocabulary.index, stem.lower()
    is_noun = lower in language.noun_genders
    if lower.endswith(language.counterparts.adjective_ends) and len(stem) > 2 * _SHORTEST_STEM:
        return not is_noun
    if len(stem) < _SHORTEST_STEM or stem != lower or stem not in index:
        return False
    # One form may be too rare for the vocabulary. But bilde, bilder and bilden are no adjective's.
    lacking = sum(stem + ending not in index for ending in language.counterparts.agreement)
    return lacking <= (not is_noun)


def name_difference(study: Study, names: np.ndarray) -> np.ndarray:
    """Return men's mean first name less women's, as a row; no row if there are too few."""
    words = study.embedding.unit(names)
    if len(words) < _FEWEST_NAMES:
        return words[:0]
    # The lists give no gender, but names lie in two clear heaps along the gender direction.
    direction = association_vector(study.embedding, study.attribute.definitional)
    for _ in range(5):
        male = words @ direction > words.mean(axis=0) @ direction
        if male.all() or not male.any():
            return words[:0]
        direction = words[male].mean(axis=0) - words[~male].mean(axis=0)
    return direction[None]
