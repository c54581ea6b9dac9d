"""Prokosch's four methods that work with an English partner."""

from dataclasses import replace
from functools import partial

import numpy as np

from bias_core.base.cache import memoized
from bias_core.base.keys import fingerprint
from bias_core.base.messages import Message, counted
from bias_core.debias import shift
from bias_core.debias.edit import Edit, replacing_rows, rows_of
from bias_core.debias.hard import hard_edit
from bias_core.debias.method import PROKOSCH, Method
from bias_core.debias.settings import Settings
from bias_core.debias.strength import Interpolation
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.vocabulary import Pair
from bias_core.lexicon.language import Feature
from bias_core.study import Study
from bias_core.study.alignment import align, aligned_english, phrase_vectors, refit, rotated


@memoized
def _debiased_english(study: Study) -> Embedding:
    """Hard-debias the English counterparts of the shifted words, then align again."""
    english = align(study).english
    things = english.attribute.tests["career-family"]
    jobs = [word for job in study.lexicon.occupations for word in job.english.split()[-1:]]
    only = english.vocabulary.select((*jobs, *things.x, *things.y)).rows
    edit = hard_edit(english, english.attribute.definitional, only)
    interpolation = Interpolation(
        fingerprint(study, "english"), study.fits, english.embedding, edit.apply
    )
    debiased = interpolation.at(1, english.embedding.name)
    return rotated(debiased, refit(study, debiased))


def _fit(study: Study, settings: Settings, *, debias_english: bool, anchor: str | None) -> Edit:
    partner = _debiased_english(study) if debias_english else aligned_english(study)
    translations = study.lexicon.english_of
    notes = [align(study).summary]

    def english_anchors(pairs: tuple[Pair, ...]) -> np.ndarray:
        vectors, known = phrase_vectors(partner, [translations.get(pair, "") for pair in pairs])
        anchors = np.zeros((len(pairs), partner.dimensions), np.float32)
        anchors[known] = vectors
        if lacking := int((~known).sum()):
            notes.append(
                Message(
                    "{count} without an English word: centred on zero.",
                    count=counted(lacking, "{count:,} pair", "{count:,} pairs"),
                )
            )
        return anchors

    edit = Edit(replacing_rows({}), rows_of(study, study.lexicon.occupation_pairs))
    if anchor is not None:
        edit = shift.shift_edit(study, settings, english_anchors if anchor == "english" else None)
    return replace(edit, partner=partner, notes=(*edit.notes, *notes))


_BILINGUAL = partial(
    Method,
    citation=shift.CITATION,
    group=PROKOSCH,
    needs=(*shift.SHIFT_ORI.needs, Feature.TRANSLATIONS),
    axis="semantic",
    bilingual=True,
)
_SHIFTING = partial(_BILINGUAL, settings=shift.SETTINGS)

DE_ALIGN = _BILINGUAL(
    "de-align",
    "DeAlign",
    Message("Debiases the English partner and aligns the two languages again."),
    fit=partial(_fit, debias_english=True, anchor=None),
    only_cross_lingual=Message(
        "Aligning is a rotation, which cannot change a score within a language: none of its "
        "vectors "
        "moves, so the chart and figures show it against English."
    ),
)
SHIFT_EN = _SHIFTING(
    "shift-en",
    "ShiftEN",
    Message(
        "Slides each listed occupation pair until its two forms lie evenly about the English word."
    ),
    fit=partial(_fit, debias_english=False, anchor="english"),
)
HYBRID_ORI = _SHIFTING(
    "hybrid-ori",
    "HybridOri",
    Message("Debiases the English partner, and slides each listed pair evenly about zero."),
    fit=partial(_fit, debias_english=True, anchor="origin"),
    only_cross_lingual=Message(
        "The language's own vectors move exactly as with ShiftOri, because aligning is only a "
        "rotation, so the chart and figures show what differs: its words against English."
    ),
)
HYBRID_EN = _SHIFTING(
    "hybrid-en",
    "HybridEN",
    Message(
        "Debiases the English partner, and slides each listed pair evenly about its English word."
    ),
    fit=partial(_fit, debias_english=True, anchor="english"),
)
