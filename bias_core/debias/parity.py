"""Parity: give a man's and a woman's word one vector, and take gender out of all the others."""

from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from bias_core.base.messages import Message
from bias_core.debias.counterparts import (
    LACKING,
    by_ending,
    forms_of,
    name_difference,
    paired_rows,
    row_or_lacking,
    ruled_rows,
)
from bias_core.debias.edit import Edit, rows_of
from bias_core.debias.method import RECOMMENDED, Method
from bias_core.debias.on_encoders import parity_on_encoder
from bias_core.debias.settings import Setting, Settings
from bias_core.geometry.linear import drop, lengths, orthonormal, unit
from bias_core.lexicon.classes import JUSTIFIED, NEUTRAL, PERSON
from bias_core.lexicon.known import known_pairs
from bias_core.lexicon.persons import PersonForm
from bias_core.study import Study
from bias_core.study.axes import IDENTICAL
from bias_core.study.lookalikes import are_names, plain_names
from bias_core.study.neutral_words import justified
from bias_core.study.pairs import person_pairs

Group = tuple[int, ...]
"""Rows that get one vector, their midpoint."""

_ALIKE = 0.4


def _agreeing(study: Study, row: int) -> Group:
    """Return a word's forms by ending, if their vectors bear out that they are one word."""
    rows = np.array(by_ending(study, normalize("NFC", study.embedding.words[row])), np.intp)
    if len(rows) < 2 or len(rows := rows[~study.classes.mask(rows, PERSON)]) < 2:
        return ()
    words = study.embedding.unit(rows)
    return tuple(rows.tolist()) if row in rows and (words @ words.T).min() > _ALIKE else ()


def _listed_pairs(study: Study) -> np.ndarray:
    lexicon = study.lexicon
    others, more = study.attribute.held_out(names=False), study.language.counterparts.more_pairs
    pairs = (
        *lexicon.attribute.definitional,
        *lexicon.attribute.terms,
        *lexicon.gendered_pairs,
        *others,
        *more,
    )
    rows, spelled = paired_rows(study, pairs), study.vocabulary.select_pairs(pairs).rows
    # In another letter case, the noun Junge is the adjective junge.
    adjectives = [row for row in np.setdiff1d(rows, spelled).tolist() if _is_other_word(study, row)]
    return rows[~np.isin(rows, adjectives).any(axis=1)]


def _is_other_word(study: Study, row: int) -> bool:
    return study.embedding.words[row].islower() and bool(_agreeing(study, row))


def _joined(study: Study, pairs: np.ndarray) -> dict[int, Group]:
    """Join pairs that share a word, as him/her and his/her do, and each word with its forms."""
    groups: dict[int, Group] = {}
    for rows in (*pairs.tolist(), *(_agreeing(study, row) for row in np.unique(pairs).tolist())):
        group = tuple(sorted({member for row in rows for member in groups.get(row, [row])}))
        groups.update(dict.fromkeys(group, group))
    return groups


@dataclass(frozen=True, eq=False)
class _Merger:
    """Ties counterparts, and projects the directions `basis` out of all that it moves."""

    study: Study
    listed: dict[int, Group]
    basis: np.ndarray
    name: np.ndarray | None

    def __call__(self, rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        study, tied = self.study, vectors.copy()
        free = ~np.isin(rows, ruled_rows(study, JUSTIFIED, NEUTRAL))
        groups = {
            at: g for at in np.flatnonzero(free).tolist() if (g := self._group(int(rows[at])))
        }
        free[list(groups)] = False
        if self.name is not None:
            tied[free & are_names(study, rows, unit(vectors))] = self.name
        if groups:
            tied[list(groups)] = _midpoints(study, list(groups.values()))
        result = unit(drop(tied, self.basis)) * lengths(tied)
        stays = justified(study, rows) & (tied == vectors).all(axis=1)
        result[stays] = vectors[stays]
        return result

    def _group(self, row: int) -> Group:
        return self.listed.get(row) or self._paradigm(row) or _agreeing(self.study, row)

    def _person(self, row: int) -> PersonForm | None:
        classes, word = self.study.classes, self.study.embedding.words[row]
        return (
            None
            if classes.class_at(row) == NEUTRAL or classes.is_name(word)
            else classes.person(word)
        )

    def _paradigm(self, row: int) -> Group:
        if not (found := self._person(row)):
            return ()
        masculine, feminine, _ = forms_of(self.study, row, found)
        if masculine not in (LACKING, row):
            # Following the masculine keeps the two alike even where their paradigms disagree.
            return self.listed.get(masculine) or self._main_forms(masculine) or (masculine,)
        return self._main_forms(row) if masculine == row else (feminine,)

    def _main_forms(self, masculine: int) -> Group:
        study = self.study
        if not (found := self._person(masculine)):
            return ()
        rows: Group = forms_of(study, masculine, found)[:2]
        if found.paradigm.masculine == found.paradigm.masculine_plural:
            # Lehrer is the counterpart of both Lehrerin and Lehrerinnen.
            rows = (*rows, row_or_lacking(study, found.paradigm.feminine_plural))
        return tuple(row for row in rows if row != LACKING)


def _midpoints(study: Study, groups: list[Group]) -> np.ndarray:
    """Return each group's mean direction, at its mean length."""
    sizes = np.array([len(group) for group in groups])
    members, starts = study.embedding.vectors(np.concatenate(groups)), sizes.cumsum() - sizes
    length = np.add.reduceat(lengths(members), starts) / sizes[:, None]
    return unit(np.add.reduceat(unit(members), starts)) * length


def _fit(study: Study, settings: Settings) -> Edit:
    if (original := study.embedding).encode:
        return parity_on_encoder(study, settings)
    known_pairs(original, study.attribute.definitional, Message("definitional pairs"), 1)
    listed, persons = _listed_pairs(study), study.vocabulary.select_pairs(person_pairs(study)).rows
    means = [-np.diff(original.unit(p), axis=1).mean(axis=0) for p in (listed, persons) if len(p)]
    names = plain_names(study)
    gaps = np.vstack([*means, name_difference(study, names)])
    basis = orthonormal(gaps[lengths(gaps)[:, 0] > IDENTICAL])
    name = _midpoints(study, [tuple(names)])[0] if settings["names"] and len(names) else None
    return Edit(
        _Merger(study, _joined(study, listed), basis, name), rows_of(study, listed, persons, names)
    )


PARITY = Method(
    "parity",
    Message("Parity"),
    Message(
        "Gives a man's and a woman's word one vector, merges the first names that it can tell, "
        "and takes the usual difference out of other words. It gives up the difference between "
        "the forms, and search by first name."
    ),
    "bias-core",
    RECOMMENDED,
    _fit,
    (
        Setting(
            "names",
            Message("Give first names one vector"),
            True,
            Message(
                "As in an anonymous application. Off, people can still be found by first name, "
                "and the name sways the score."
            ),
        ),
    ),
    purpose=Message("for search and matching"),
    goal="twin-gap",
    axis="association",
)
