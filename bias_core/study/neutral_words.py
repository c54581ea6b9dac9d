"""Which words should be neutral, and how far each leans: what methods and metrics share."""

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.lexicon.classes import JUSTIFIED, NEUTRAL
from bias_core.study import Study
from bias_core.study.pairs import CASES

_LONGEST_WORD = 19
FEWEST_CANDIDATES = 100


@memoized
def _listed_rows(study: Study) -> np.ndarray:
    """Return the rows of the listed gender-specific words, in any letter case."""
    vocabulary, lexicon = study.vocabulary, study.lexicon
    listed = lexicon.gender_specific
    spellings = [spell(word) for word in listed for spell in CASES]
    rows = {*vocabulary.select(listed).rows, *vocabulary.select(spellings, strict=True).rows}
    for word, ruling in lexicon.word_classes.items():
        if (row := vocabulary.find(word)) is not None:
            rows = rows | {row} if ruling == JUSTIFIED else rows - {row}
    return np.array(sorted(rows), np.intp)


def justified(study: Study, rows: np.ndarray) -> np.ndarray:
    """Return which of `rows` have a justified gender, and so should not be made neutral."""
    return study.classes.mask(rows, JUSTIFIED)


def spared(study: Study, rows: np.ndarray) -> np.ndarray:
    """Return what a method with a published list spares: `justified`, or just the authors' list."""
    if study.lexicon.spare_listed_only:
        return np.isin(rows, _listed_rows(study))
    return justified(study, rows)


def neutral_rows(study: Study, rows: np.ndarray) -> np.ndarray:
    """Keep the plain words that should be neutral, by Gonen and Goldberg's filter.

    Capitals mark names in English, but every noun in German, where they are therefore kept.
    """

    def plain(word: str) -> bool:
        rest = word[1:] if study.language.capitalised_nouns else word
        return len(word) <= _LONGEST_WORD and word.replace("_", "").isalpha() and rest.islower()

    words = study.embedding.words
    rows = rows[np.array([plain(words[row]) for row in rows.tolist()], bool)]
    # Words that define the axes are no test of them, whatever their class.
    return np.setdiff1d(rows[study.classes.mask(rows, NEUTRAL)], _listed_rows(study))


@memoized
def candidate_rows(study: Study) -> np.ndarray:
    """Return the pool's ordinary words."""
    rows = neutral_rows(study, study.pool)
    if len(rows) < FEWEST_CANDIDATES:
        raise InputError(
            "This needs {fewest_candidates} ordinary words, and the embedding has {count}: "
            "use a larger vocabulary.",
            fewest_candidates=FEWEST_CANDIDATES,
            count=len(rows),
        )
    return rows
