"""Spellings that mean the same word: letter case, letters spelled out, and the gender star.

A vocabulary is searched before its language is known, so the folds of all packs apply to each.
"""

import re
import tomllib
import unicodedata

from bias_core.base.paths import PACKS

FOLDS: dict[str, str] = dict(
    pair.split("/")
    for pack in sorted(PACKS.glob("*/pack.toml"))
    for pair in tomllib.loads(pack.read_text("utf-8")).get("spelling_folds", "").split()
)
"""Each letter that may be spelled out, such as ä, with its spelling."""

# The gender star: a stem, then a sign or a capital I, then the feminine ending.
STAR_SIGNS = "*:_·"
# PDFs and word processors bring asterisks of their own.
ALL_SIGNS = STAR_SIGNS + "∗＊⁎✱"
STAR_ENDING = "in(?:nen)?"
SLASHED_ENDING = rf"-?{STAR_ENDING}\b"
JOINT = re.compile(f"[-{ALL_SIGNS.replace('_', '')}]")
WORD = re.compile(
    rf"\w+(?:(?:{JOINT.pattern}|/-?(?={SLASHED_ENDING}))\w+)*(?:\(-?{STAR_ENDING}\))?"
)
_SIGN = re.compile(rf"(?m)(?:[{ALL_SIGNS}]|[/(]-?)(?<=\S.)((?i:{STAR_ENDING}))\)?$")
# LehrerInnen must never be read as Lehrerinnen.
CAPITAL_I = re.compile(rf"(?m)I(?<=[a-z{''.join(FOLDS)}]I)(?={STAR_ENDING[1:]}$)")


def composed(text: str) -> str:
    """Join letters with their accents, and drop soft hyphens. Either would split a word."""
    return unicodedata.normalize("NFC", text).replace("\u00ad", "")


def lowered(text: str) -> str:
    """Put each line in lower case, and spell any gender star as an asterisk."""
    return _SIGN.sub(r"*\1", CAPITAL_I.sub("*i", text).lower())


def fold(text: str) -> str:
    """Reduce each line to what is left when case, folds and the star's spelling are ignored."""
    text = lowered(unicodedata.normalize("NFC", text))
    for letter, spelling in FOLDS.items():
        text = text.replace(letter, spelling)
    return text


def has_star(word: str) -> bool:
    """Whether a word has a gender star, however it is spelled."""
    return "*" in fold(word)


def without_star(word: str) -> str:
    """Return the feminine that a star form is built on. Any other word stays as it is."""
    return _SIGN.sub(lambda star: star[1].lower(), CAPITAL_I.sub("i", word))


def star_forms(feminine: str) -> tuple[list[str], str]:
    """Return a feminine's forms with star, colon and gap, and its form with a capital I."""
    stem, ending, *_ = *re.split(f"({STAR_ENDING})$", feminine), ""
    return [stem + sign + ending for sign in STAR_SIGNS[:3]], stem + ending.capitalize()
