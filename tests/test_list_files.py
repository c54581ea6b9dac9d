"""Word lists as people type and save them."""

import io
import json

import openpyxl
import pytest

from bias_core import InputError
from bias_core.lexicon.pack import WeatLists, load_lexicon
from bias_core.lexicon.readers import read_dictionary, read_pairs, read_weat, read_words
from bias_core.lexicon.saved import UserLists, read_lists, whole

LISTS = WeatLists(
    ("Büro", "Gehalt", "Lehrer:innen"), ("Ehe", "Kinder"), ("er", "Mann"), ("sie", "Frau")
)
CSV = "X,Y,A,B\nBüro,Ehe,er,sie\nGehalt,Kinder,Mann,Frau\nLehrer:innen,,,\n"
BY_KEY = {key: list(getattr(LISTS, key.lower())) for key in "XYAB"}
PAIRS = (("Arzt", "Ärztin"), ("Koch", "Köchin"))


def workbook(*sheets):
    book = openpyxl.Workbook()
    for text in sheets:
        sheet = book.create_sheet()
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "source",
    [
        CSV,
        CSV.replace(",", ";").encode("cp1252"),
        CSV.replace(",", "\t").encode("utf-16"),
        "My test, version 2\n\n"
        + CSV.replace("X,Y,A,B", " x , y , a , b ").replace("\n", "\r\n\r\n"),
        "".join(f"{n},{line}\n" for n, line in zip(["", 0, 1, 2], CSV.splitlines(), strict=True)),
        workbook("notes", "Title\n\n" + CSV),
        json.dumps(BY_KEY),
        f"```json\n// mine\n{json.dumps(BY_KEY)}\n```",
        json.dumps({"test": {key.lower(): ", ".join(words) for key, words in BY_KEY.items()}}),
        "".join(f"{key}: {', '.join(words)}\n" for key, words in BY_KEY.items()),
        "".join(f"{key} {' '.join(words)}\n" for key, words in BY_KEY.items()),
        "".join(f"[{key}]\n" + "\n".join(words) + "\n" for key, words in BY_KEY.items()),
        "word,list\n"
        + "".join(f"{word},{key}\n" for key, words in BY_KEY.items() for word in words),
        "# four lines\n" + "".join(", ".join(words) + "\n" for words in BY_KEY.values()),
        json.dumps(UserLists("de", weat=LISTS).to_json()),
    ],
)
def test_weat_lists_read_alike(source):
    assert read_weat(source) == LISTS


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("X,Y,A\na,b,c", "lack B"),
        (b"", "empty"),
        ('X,Y,A,B\n"a\nb",c,d,e', "line 2 is never closed"),
        ("X Y A B\na b c d\ne f\n", "line 3"),
        ("X,Y,A,B\na,b,c,d,e\n", "line 2"),
        ('{"X": ["a",', "broken at line 1"),
        (json.dumps(BY_KEY | {"X": [str(n) for n in range(5001)]}), "limit is 5,000"),
        (b"PK\x03\x04 nonsense", "not a readable xlsx"),
        (b"x" * 5_000_001, "larger than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unclear_weat_lists_name_the_cause(source, message):
    with pytest.raises(InputError, match=message):
        read_weat(source)


@pytest.mark.parametrize(
    "source",
    [
        "Arzt Ärztin\nKoch Köchin",
        "Arzt/Ärztin\n\nKoch / Köchin\n",
        "Arzt - Ärztin\nKoch - Köchin",
        "Meine Paare\nArzt;Ärztin\nKoch;Köchin".encode("cp1252"),
        "id,feminine,masculine,English\n1,Ärztin,Arzt,doctor\n2,Köchin,Koch,cook",
        workbook("Berufe\nm,w\nArzt,Ärztin\nKoch,Köchin"),
        json.dumps(PAIRS),
        json.dumps([{"female": female, "male": male} for male, female in PAIRS]),
    ],
)
def test_pairs_read_alike(source):
    assert read_pairs(source) == PAIRS


def test_male_and_female_further_down_are_a_pair():
    assert read_pairs(b"he, she\nmale, female") == (("he", "she"), ("male", "female"))
    assert read_pairs("male, female\nhe, she") == (("male", "female"), ("he", "she"))


def test_half_a_pair_is_named():
    with pytest.raises(InputError, match="Line 2"):
        read_pairs("Arzt, Ärztin\nKoch\n")


def test_plain_lists_and_dictionaries():
    assert read_words("Wort\nBart\n\n„Lehrer*innen“, Bart") == ("Bart", "Lehrer*innen")
    assert read_dictionary("English\tGerman\nhouse\tHaus") == (("Haus", "house"),)


def test_saved_lists_come_back_whole():
    changes = {"definitional": PAIRS, "protected": ("Bart",), "word_classes": {"Hexe": "justified"}}
    for lists in (
        UserLists("de", changes=changes, weat=LISTS, pairs=PAIRS),
        whole(load_lexicon("en")),
    ):
        assert read_lists(json.dumps(lists.to_json()).encode()) == lists


def test_lists_of_a_later_format_or_another_language_are_refused():
    with pytest.raises(InputError, match="newer"):
        read_lists(b'{"bias_core_lists": 2}')
    with pytest.raises(InputError, match="lists are German"):
        UserLists("de").lexicon("en")


def test_pairs_written_female_first_do_not_flip_the_axes():
    pairs = (("woman", "man"), ("Maid", "Manservant"), ("doe", "buck"), ("he", "she"))
    turned = UserLists("en", changes={"definitional": pairs}).lexicon("en").definitional
    assert turned == (("man", "woman"), ("Manservant", "Maid"), ("buck", "doe"), ("he", "she"))


def test_other_columns_are_not_taken_for_words():
    assert read_words(b"word,comment\nbeard,only men have it") == ("beard",)
