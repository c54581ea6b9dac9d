"""Shifting listed words along the semantic gender axis, as Prokosch does."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from bias_core.base.errors import InputError
from bias_core.base.messages import Message, counted
from bias_core.base.text import quoted
from bias_core.debias.edit import Edit, replacing_rows, rows_of
from bias_core.debias.method import PROKOSCH, Method
from bias_core.debias.settings import Setting, Settings
from bias_core.embeddings.vocabulary import Pair
from bias_core.geometry.linear import lengths, unit
from bias_core.lexicon.language import Feature
from bias_core.study import Study
from bias_core.study.neutral_words import justified

SETTINGS = (
    Setting(
        "words",
        Message("Also move these words"),
        (),
        Message(
            "A person noun moves with its counterpart. Write a pair of your own as Hexer/Hexe."
        ),
    ),
    Setting(
        "dimensions",
        Message("Semantic dimensions"),
        1,
        Message("Prokosch uses 2 for GloVe."),
        limits=(1, 2),
    ),
    Setting(
        "definitional",
        Message("Also shift the definitional pairs"),
        False,
        Message(
            "Zhou et al. do so. These pairs overlap the test's attribute words, which flatters it."
        ),
    ),
)
CITATION = "Zhou et al. 2019; Prokosch 2023"
Anchors = Callable[[tuple[Pair, ...]], np.ndarray]
"""Gives for each pair the unit vector that it is to be symmetric about, or zeros."""


def pairs_and_singles(study: Study, entries: tuple[str, ...]) -> tuple[list[Pair], list[str]]:
    """Sort typed entries into pairs, written with / or found by morphology, and single words."""
    pairs, singles = [], []
    for entry in entries:
        row = study.vocabulary.find(entry, strict=study.vocabulary.is_open and "/" in entry)
        person = row is not None and study.classes.person_at(row)
        if row is None and entry.count("/") == 1:
            male, female = entry.split("/")
            pairs.append((male, female))
        elif person:
            pairs.append(person.pair)
        else:
            singles.append(entry)
    return pairs, singles


def shift_edit(study: Study, settings: Settings, anchors: Anchors | None = None) -> Edit:
    """Centre pairs on their anchors and zero single words. Lengths stay as they were."""
    lexicon, original = study.lexicon, study.embedding
    basis = study.axes.semantic[: settings["dimensions"]]
    asked = study.vocabulary.select(
        w for entry in settings["words"] for w in (entry, *entry.split("/"))
    )
    staying = list(compress(asked.words, justified(study, asked.rows)))
    movable = tuple(entry for entry in settings["words"] if {*entry.split("/")}.isdisjoint(staying))
    added_pairs, added_singles = pairs_and_singles(study, movable)
    definitional = lexicon.attribute.definitional if settings["definitional"] else ()
    pairs = study.vocabulary.select_pairs((*lexicon.occupation_pairs, *added_pairs, *definitional))
    things = lexicon.attribute.tests["career-family"]
    singles = study.vocabulary.select((*things.x, *things.y, *added_singles))
    if not pairs and not singles:
        raise InputError("The embedding has none of the words to shift: add some in the settings.")
    targets = anchors(pairs.pairs) if anchors else np.zeros((len(pairs), original.dimensions))
    groups = [
        *zip(pairs.rows.tolist(), targets, strict=True),
        *(([row], 0) for row in singles.rows),
    ]
    new: dict[int, np.ndarray] = {}
    for rows, target in groups:
        if new.keys().isdisjoint(rows):
            vectors = original.vectors(rows)
            step = (target - unit(vectors).mean(axis=0)) @ basis.T @ basis
            new.update(zip(rows, unit(unit(vectors) + step) * lengths(vectors), strict=True))
    notes = [
        Message(
            "Moves {count} and no others.",
            count=counted(len(new), "{count:,} listed word", "{count:,} listed words"),
        )
    ]
    added = {*added_singles, *(word for pair in added_pairs for word in pair)}
    if unknown := [word for word in (*pairs.missing, *singles.missing) if word in added]:
        notes.append(
            Message(
                "Not in the embedding, so not moved, nor their counterparts: {words}.",
                words=quoted(unknown),
            )
        )
    if staying:
        notes.append(Message("Rightly gendered, so not moved: {words}.", words=quoted(staying)))
    fitted = rows_of(study, np.fromiter(new, np.intp), lexicon.attribute.definitional)
    return Edit(replacing_rows(new), fitted, notes=tuple(notes))


SHIFT_ORI = Method(
    "shift-ori",
    "ShiftOri",
    Message(
        "Slides each listed occupation pair until its two forms lie evenly about zero, and "
        "puts the career and family words on zero."
    ),
    CITATION,
    PROKOSCH,
    shift_edit,
    SETTINGS,
    needs=(Feature.WORD_TABLE, Feature.NOUN_GENDER, Feature.PERSON_PAIRS),
    axis="semantic",
)
