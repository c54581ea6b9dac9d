"""Whether an occupation's bias follows the real share of women, or what people believe of it."""

import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.store.catalogue import benchmark_credit
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.benchmarks import records
from bias_core.lexicon.language import Feature, Language
from bias_core.lexicon.word_lists import load_lexicon
from bias_core.metrics.direct import read_against
from bias_core.metrics.metric import Measurement, Metric, correlation_of
from bias_core.study import Study
from bias_core.study.axes import association_vector

SOURCES = {
    "share": Message("Share of women in the occupation"),
    "rating": Message("Share of women that people guess"),
}
NEEDS = {"share": ("occupations", Feature.SHARES_OF_WOMEN), "rating": ("occupations",)}
_RATINGS = "occupations/misersky_norms.csv"
_FEWEST = 8
_FLAT = 5e-4


@dataclass(frozen=True, eq=False)
class Occupations:
    """Occupations with their share of women and their leaning, male side positive."""

    names: tuple[str, ...]
    women: np.ndarray
    leaning: np.ndarray
    missing: tuple[str, ...]
    credit: str

    @property
    def flat(self) -> bool:
        """Whether debiasing has left no differences to speak of."""
        return bool(self.leaning.std() < _FLAT)

    def correlation(self) -> Measurement:
        """Return Pearson's r of the female leaning with the share of women."""
        if self.flat:
            raise InputError("All occupations lean alike here, so nothing is left to correlate.")
        found = correlation_of(-self.leaning, self.women, self.names, self.missing)
        return replace(found, credit=self.credit)


def _file(language: Language, source: str) -> str:
    return language.shares_of_women if source == "share" else _RATINGS


@memoized
def _shares(language: Language, source: str) -> dict[str, tuple[float, tuple[str, ...]]]:
    """Map each occupation to its share of women and the words that may stand for it."""
    rows = records(_file(language, source))
    if "perc_women" in rows[0]:  # Groups of occupations, as Germany counts them.
        groups = [row for row in rows if row["ab_code"] != "0"]
        return {
            g["name"]: (float(g["perc_women"]) / 100, tuple(re.findall(r"\w+", g["jobs"])))
            for g in groups
        }
    if source == "share":
        latest = [row for row in rows if row["Census year"] == "2015"]
        return {row["Occupation"]: (float(row["Female"]), (row["Occupation"],)) for row in latest}
    lexicon = load_lexicon(language)
    rated = {
        row["occupation"]: float(row["mean_gender_rating"])
        for row in rows
        if row["language"] == language.name.lower() and row["mean_gender_rating"] != "NA"
    }
    # The ratings name every role by its English plural.
    words = {job.masculine: job.english for job in lexicon.occupations}
    words |= {word: word for word in lexicon.professions}
    plurals = {
        word: re.sub(r"(?<=[^aeo])ys$", "ies", english + "s") for word, english in words.items()
    }
    return {word: (rated[plural], (word,)) for word, plural in plurals.items() if plural in rated}


def _forms(study: Study, words: tuple[str, ...]) -> np.ndarray:
    """Return the rows of an occupation's masculine and feminine forms; in English, both alike."""
    if not study.has(Feature.PERSON_PAIRS):
        return np.repeat(study.vocabulary.select(words).rows[:, None], 2, axis=1)
    found = [study.classes.person(entry) for entry in study.vocabulary.select(words).entries]
    pairs: list[Pair] = [(p.paradigm.masculine, p.paradigm.feminine) for p in found if p]
    return study.vocabulary.select_pairs(pairs, strict=True).rows


def _lacking_form(study: Study, name: str) -> str:
    """Return what the embedding lacks of an occupation that cannot be read."""
    person = study.classes.person(name) if study.vocabulary.lists(name) else None
    return person.paradigm.feminine if person else name


def occupations(
    study: Study,
    embedding: Embedding,
    source: str,
    along: np.ndarray | None = None,
    weights: tuple[float, float] = (0.5, 0.5),
) -> Occupations:
    """Read the occupations of one of SOURCES: by default, the mean s(w) of their two forms."""
    language = study.language
    if not language.has(*NEEDS[source]):
        raise InputError("There are no such figures for {language}.", language=study.language.label)
    shares = _shares(language, source)
    forms = {name: _forms(study, words) for name, (_, words) in shares.items()}
    known = tuple(name for name, rows in forms.items() if len(rows))
    if len(known) < _FEWEST:
        raise InputError("The embedding knows only {count} of these occupations.", count=len(known))
    vector = association_vector(embedding, study.attribute.terms) if along is None else along
    sizes = np.array([len(forms[name]) for name in known])
    pairs = embedding.unit(np.vstack([forms[name] for name in known])) @ vector @ weights
    return Occupations(
        known,
        np.array([shares[name][0] for name in known]),
        np.add.reduceat(pairs, sizes.cumsum() - sizes) / sizes,
        tuple(_lacking_form(study, name) for name in shares if name not in known),
        benchmark_credit(_file(language, source)),
    )


def _correlation(study: Study, embedding: Embedding, *, source: str) -> Measurement:
    found = occupations(study, embedding, source).correlation()
    return read_against(study, found, study.attribute.terms)


METRICS = tuple(
    Metric(
        f"follows-{source}",
        name,
        Message("How closely an occupation's female leaning follows {what} (Pearson).", what=what),
        "Garg et al. 2018; Misersky et al. 2014",
        "validity",
        partial(_correlation, source=source),
        neutral=True,
        needs=NEEDS[source],
        format=".2f",
    )
    for source, name, what in (
        ("share", Message("Follows the real share"), Message("the real share of women in it")),
        (
            "rating",
            Message("Follows people's beliefs"),
            Message("the share of women that people guess for it"),
        ),
    )
)
