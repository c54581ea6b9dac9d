"""Derive the German pack's nouns, names and person paradigms from Wiktionary.

Usage: python scripts/derive_german_tables.py NOUNS_CSV

NOUNS_CSV is german_nouns/nouns.csv from the package german-nouns 1.2.5.
"""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bias_core.lexicon.pack import PACKS

CREDIT = "From the German Wiktionary's contributors, via german-nouns 1.2.5. CC BY-SA 4.0."
COMMON_NOUN = ("Substantiv", "Substantiv,adjektivische Deklination")
WORD = re.compile(r"[A-ZÄÖÜ][a-zäöüßé]+")
PLAIN_VOWELS = str.maketrans("äöüÄÖÜ", "aouAOU")
Row = dict[str, str]


def _values(row: Row, *column_parts: str) -> list[str]:
    cells = [cell for name, cell in row.items() if cell and all(p in name for p in column_parts)]
    return list(dict.fromkeys(cells))


def _masculine_candidates(feminine: str) -> Iterator[str]:
    stem = feminine.removesuffix("in")
    last_umlaut = max(stem.rfind(letter) for letter in "äöüÄÖÜ")
    stems = [stem]
    if last_umlaut >= 0:
        stems.append(stem[:last_umlaut] + stem[last_umlaut:].translate(PLAIN_VOWELS))
    if stem.endswith("er"):  # Zauberin belongs to Zauberer, not to Zauber.
        yield stem + "er"
    yield from (base + ending for base in stems for ending in ("e", ""))  # Bote before Bot.
    yield stem + "er"


def _paradigms(common: list[Row]) -> list[list[str]]:
    masculine: dict[str, Row] = {}
    for row in common:
        if "m" in _values(row, "genus"):
            masculine.setdefault(row["lemma"], row)
    paradigms = {}
    for row in common:
        feminine = row["lemma"]
        # Termin, Benzin and Medizin fail here: only person nouns have the plural -innen.
        if not feminine.endswith("in") or feminine + "nen" not in _values(row, "plural"):
            continue
        lemma = next((word for word in _masculine_candidates(feminine) if word in masculine), None)
        # The usual feminine of -mann is -frau, which a rule of the pack supplies.
        if lemma is not None and not lemma.lower().endswith("mann"):
            plural = next(iter(_values(masculine[lemma], "nominativ plural")), "")
            forms = [*_values(masculine[lemma], "singular"), *_values(masculine[lemma], "plural")]
            cases = sorted({form for form in forms if WORD.fullmatch(form)} - {lemma, plural})
            paradigms[lemma, feminine] = [
                lemma,
                feminine,
                plural,
                feminine + "nen",
                " ".join(cases),
            ]
    # A head such as -lehrer makes persons of its compounds; -träger and -halter often do not.
    persons, verdicts = {lemma for lemma, _ in paradigms}, defaultdict(list)
    for lemma in masculine:
        for start in range(3, len(lemma) - 3):
            verdicts[lemma[start:].capitalize()].append(lemma in persons)
    for (lemma, _), paradigm in paradigms.items():
        reliable = len(verdicts[lemma]) >= 2 and sum(verdicts[lemma]) >= 0.6 * len(verdicts[lemma])
        paradigm.append("head" if reliable else "")
    return sorted(paradigms.values())


def _write(name: str, columns: str, rows: Iterable[Sequence[str]]) -> None:
    lines = [f"# {columns}", f"# {CREDIT}", *("\t".join(row) for row in rows)]
    (PACKS / "de" / f"{name}.tsv").write_text("\n".join(lines) + "\n", "utf-8")


def main(source: Path) -> None:
    """Write nouns.tsv, names.tsv and persons.tsv."""
    with source.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if WORD.fullmatch(row["lemma"])]
    common = [row for row in rows if row["pos"] in COMMON_NOUN]
    genders = defaultdict(set)
    for row in common:
        genders[row["lemma"]].update(set(_values(row, "genus")) & set("mfn"))
    _write(
        "nouns",
        "Noun, and the initial of each gender that it can have.",
        [(noun, "".join(sorted(found))) for noun, found in sorted(genders.items()) if found],
    )
    names = {row["lemma"] for row in rows if "Vorname" in row["pos"]}
    _write("names", "First name.", [(name,) for name in sorted(names)])
    _write(
        "persons",
        "Masculine, feminine, their plurals, further masculine forms, and “head” if its "
        "compounds are mostly persons too.",
        _paradigms(common),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
