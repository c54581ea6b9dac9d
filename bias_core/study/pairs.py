"""The pairs of gendered words that methods are fitted on, and those of person nouns."""

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.messages import Message
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.classes import PERSON
from bias_core.lexicon.known import known_pairs
from bias_core.study import Study

CASES = (str.lower, str.title, str.upper)


def pair_rows(study: Study, pairs: tuple[Pair, ...]) -> np.ndarray:
    """Return the rows of pairs as listed, and then of their spellings in other letter cases."""
    variants = [(spell(a), spell(b)) for a, b in pairs for spell in CASES]
    select = study.vocabulary.select_pairs
    return np.vstack([select(pairs).rows, select(variants, strict=True).rows])


def training_pairs(study: Study) -> tuple[Pair, ...]:
    """Return all gendered pairs, but for the lists kept for testing."""
    lexicon = study.lexicon
    tested = {word.lower() for pair in study.attribute.held_out() for word in pair}
    # A test pair's plural would give it away.
    tested |= {spelling for word in tested for spelling in _plurals(word)}
    further = [pair for pair in lexicon.gendered_pairs if tested.isdisjoint(map(str.lower, pair))]
    return (*lexicon.attribute.terms, *lexicon.attribute.definitional, *further)


def differences(study: Study, pairs: tuple[Pair, ...], what: str) -> np.ndarray:
    """Return male minus female for each pair that the original embedding knows."""
    vectors = study.embedding.unit(known_pairs(study.embedding, pairs, what).rows)
    return vectors[:, 0] - vectors[:, 1]


def training_differences(study: Study) -> np.ndarray:
    """Return male minus female for the training pairs."""
    return differences(study, training_pairs(study), Message("gendered pairs"))


def _plurals(word: str) -> tuple[str, ...]:
    return word + "s", word + "es", word.replace("man", "men"), word.removesuffix("y") + "ies"


@memoized
def person_pairs(study: Study) -> tuple[Pair, ...]:
    """Return every listed person pair that the embedding has whole, gendered words aside."""
    listed = [(row[0], row[1]) for row in study.language.table("persons")]
    found = study.vocabulary.select_pairs(listed, strict=True)
    persons = np.logical_and(*(study.classes.mask(side, PERSON) for side in found.rows.T))
    pairs = [pair for pair, kept in zip(found.pairs, persons.tolist(), strict=True) if kept]
    feminine = {female for _, female in pairs}
    return tuple(pair for pair in pairs if pair[0] not in feminine)
