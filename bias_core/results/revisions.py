"""Why a recipe's result is no longer the one that it was saved with."""

import tomllib
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from bias_core.base.keys import recorded_digest
from bias_core.base.messages import Message
from bias_core.debias import Debiaser
from bias_core.embeddings.store.samples import open_sample
from bias_core.lexicon.language import PARTNER_LANGUAGE, Language, load_language

# A recipe of format 1 names no tables, and was only ever written with these.
FORMAT_1_TABLES = {
    "de": {
        "nouns": "9407216ef4c7",
        "persons": "e419c033bbe9",
        "names": "ebe84f6bee2d",
        "occupations": "06e6c86ac537",
        "translations": "8e4d12e085de",
        "morphology": "750a66cc1b7a",
    },
    "en": {"names": "51983f461a95", "morphology": "e8651db30f70"},
}
# The checksums of earlier cuts of the samples.
EARLIER_SAMPLES = {
    "4821e42c3afe9f3b99e7ce4586e7d5f0d750b0914f05c1dbcec9d9dc91eb2ef6": "en",
    "096530aed5d43932c73fc688ca314c9873758c9d399f229ab01e1ca3c2b1b594": "de",
}

_TABLES = ("nouns", "persons", "names", "occupations", "translations")
_SECTIONS = ("morphology", "counterparts")


class Revision(NamedTuple):
    """A change to what some methods give."""

    number: int
    applies: Callable[[Debiaser], bool]
    what: str


def _spares_more(debiaser: Debiaser) -> bool:
    spares = debiaser.method.id in ("hard", "soft") or debiaser.settings.get("protect", False)
    return bool(spares) and not debiaser.source.lexicon.spare_listed_only


def _reads_sample(name: str, debiaser: Debiaser) -> bool:
    study, sample = debiaser.source, open_sample(name).checksum
    partner = [study.english or open_sample(PARTNER_LANGUAGE)] if debiaser.method.bilingual else []
    inputs = (study.embedding, *partner, *debiaser.settings.values())
    return any(getattr(given, "checksum", None) == sample for given in inputs)


_REVISIONS = (
    Revision(
        2,
        partial(_reads_sample, PARTNER_LANGUAGE),
        Message(
            "reads an English sample that has some words more, such as number, in place of "
            "rare ones"
        ),
    ),
    Revision(
        2,
        lambda debiaser: debiaser.source.vocabulary.file_rows is not None,
        Message(
            "takes the language's frequent words for its statistics, and not this file's first ones"
        ),
    ),
    Revision(
        2,
        lambda debiaser: debiaser.method.id == "balance",
        Message(
            "gives all pairs one common difference, since centring alone widened the gap in a "
            "search"
        ),
    ),
    Revision(
        2,
        lambda debiaser: (
            debiaser.method.id == "transport" and bool(debiaser.source.language.genders)
        ),
        Message("keeps noun gender, and moves person nouns too"),
    ),
    Revision(
        2, _spares_more, Message("spares every word whose gender is justified, such as first names")
    ),
    Revision(
        2,
        lambda debiaser: (
            debiaser.method.id in ("ran", "hsr-ran") and bool(debiaser.source.language.genders)
        ),
        Message("spares only words whose gender is justified, and so moves Richter and Freund too"),
    ),
    Revision(
        2,
        lambda debiaser: debiaser.method.id == "external",
        Message("rotates the second embedding only if it is in another basis"),
    ),
    Revision(
        3,
        partial(_reads_sample, "de"),
        Message("reads a German sample that has 229 other rare words, such as Turkish names"),
    ),
)
REVISION = max(revision.number for revision in _REVISIONS)


@cache
def _digests(language: Language) -> dict[str, str]:
    parts = {name: language.table(name) for name in _TABLES}
    pack = tomllib.loads((language.folder / "pack.toml").read_text("utf-8"))
    parts |= {name: pack.get(name, ()) for name in _SECTIONS}
    return {name: recorded_digest(part)[:12] for name, part in parts.items()}


def table_digests(debiaser: Debiaser) -> dict[str, dict[str, str]]:
    """Return a checksum of each pack table that a fit can read and a recipe does not hold."""
    partner = [load_language(PARTNER_LANGUAGE)] * debiaser.method.bilingual
    return {language.code: _digests(language) for language in (debiaser.source.language, *partner)}


def differences(debiaser: Debiaser, revision: int, tables: dict[str, dict[str, str]]) -> list[str]:
    """Say how the result differs from that of an earlier revision, or of other tables."""
    start = Message("The result differs from the one that the recipe was saved with")
    notices: list[str] = [
        Message(
            "{start}: {method} now {what}.",
            start=start,
            method=debiaser.method.id,
            what=change.what,
        )
        for change in _REVISIONS
        if change.number > revision and change.applies(debiaser)
    ]
    if revision > REVISION:
        notices.append(
            Message("The recipe is from a newer bias-core, whose result may differ: upgrade.")
        )
    for language, now in table_digests(debiaser).items():
        if other := [n for n, old in tables.get(language, {}).items() if old != now.get(n)]:
            name = load_language(language).label
            notices.append(
                Message(
                    "{start}, as far as the method reads the {name} pack: the recipe was made "
                    "with other tables ({names}).",
                    start=start,
                    name=name,
                    names=", ".join(other),
                )
            )
    return notices
