"""Word lists as people type and save them."""

import io
import json

import openpyxl
import pytest

from bias_core import InputError
from bias_core.base.saved_json import saved_text
from bias_core.lexicon.language import load_language
from bias_core.lexicon.readers.lists import read_dictionary, read_pairs, read_weat, read_words
from bias_core.lexicon.saved import Changes, UserLists, snapshot
from bias_core.lexicon.word_lists import WeatLists, load_lexicon
from bias_core.results.projects import read_project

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
        ",variable,value\n"
        + "".join(f"{n},{k},{word}\n" for k in BY_KEY for n, word in enumerate(BY_KEY[k])),
        "".join(f"{key}:\n- " + "\n- ".join(words) + "\n" for key, words in BY_KEY.items()),
        "".join(f"{key}:\n1. " + "\n2) ".join(words) + "\n" for key, words in BY_KEY.items()),
        "".join(f'{key} = "{" ".join(words)}".split()\n' for key, words in BY_KEY.items()),
        "".join(f"{key} = '{', '.join(words)}'.split(',')\n" for key, words in BY_KEY.items()),
        "# four lines\n" + "".join(", ".join(words) + "\n" for words in BY_KEY.values()),
        saved_text(UserLists("de", weat=LISTS)),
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
        UserLists("de", changes=Changes(**changes), weat=LISTS, pairs=PAIRS),
        snapshot(load_lexicon(load_language("en"))),
    ):
        assert read_project(saved_text(lists).encode()).lists[lists.language] == lists


def test_lists_of_a_later_format_or_another_language_are_refused():
    with pytest.raises(InputError, match="newer"):
        read_project(b'{"bias_core_lists": 3}')
    with pytest.raises(InputError, match="lists are German"):
        UserLists("de").lexicon(load_language("en"))


def test_pairs_written_female_first_do_not_flip_the_axes():
    pairs = (("woman", "man"), ("Maid", "Manservant"), ("doe", "buck"), ("he", "she"))
    turned = (
        UserLists("en", changes=Changes(definitional=pairs))
        .lexicon(load_language("en"))
        .attribute.definitional
    )
    assert turned == (("man", "woman"), ("Manservant", "Maid"), ("buck", "doe"), ("he", "she"))


def test_other_columns_are_not_taken_for_words():
    assert read_words(b"word,comment\nbeard,only men have it") == ("beard",)


def lines(form, names="XYAB", lists=None, between=", ", word="{}"):
    return "".join(
        form.format(name, between.join(map(word.format, words))) + "\n"
        for name, words in zip(names, lists or BY_KEY.values(), strict=True)
    )


SEAT_KEYS = ("targ1", "targ2", "attr1", "attr2")
OWN_NAMES = ("Beruf", "Zuhause", "Männer", "Frauen")
SQUARE = (
    ("Chef", "Lohn", "Amt", "Werk"),
    ("Herd", "Kind", "Heim", "Ehe"),
    ("Vater", "Sohn", "er", "Onkel"),
    ("Mutter", "Tochter", "sie", "Tante"),
)
NATURE = (("Rose", "Tulpe"), ("Wespe", "Laus"), ("Glück", "Liebe"), ("Hass", "Tod"))


@pytest.mark.parametrize(
    "source",
    [
        lines("{} = [{}]", word="'{}'"),
        lines("{}: list[str] = [\n    {},  # it's mine\n]", word='"{}"', between=",\n    "),
        "import numpy as np\n" + lines("{} = np.array(({}, np.nan, None))", word="'{}'"),
        lines("{} <- c({}, NA)", word='"{}"', between=",\n  "),
        "test <- list(\n" + lines("  {} = c({}),", word='"{}"').rstrip(",\n") + ")",
        lines("[{1}]", word="'{}'"),
        repr(BY_KEY),
        f"lists = {BY_KEY}",
        lines("{}: {}", word='"{}"'),
        lines("{}:\u00a0{}"),
        lines("{}\u202f:\u00a0{}", between="\u00a0"),
        lines("List\u00a0{} (mine): {}"),
        workbook(lines("{}:\u00a0{}")),
        json.dumps(
            {
                key: {"category": "any", "examples": words}
                for key, words in zip(SEAT_KEYS, BY_KEY.values(), strict=True)
            }
        ),
        CSV.replace("X,Y,A,B", ",".join(SEAT_KEYS)),
        lines("{}: {}", SEAT_KEYS[::-1], list(BY_KEY.values())[::-1]),
        lines("{} = [{}]", SEAT_KEYS, word="'{}'"),
        lines("{}: {}", OWN_NAMES),
        lines("{} = {}", OWN_NAMES, between=" "),
        lines("{}\t{}", OWN_NAMES),
        CSV.replace(",,,", ",NA,NaN,#N/A"),
        CSV.replace(",,,", ",NA,NaN,<NA>").replace(",", " "),
        workbook(CSV.replace(",,,", ",NA,#N/A,#NV")),
        lines("{}: NA, {}, NA"),
        json.dumps({key: [*words, float("nan")] for key, words in BY_KEY.items()}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_code_labels_and_empty_cells_are_not_words(source):
    assert read_weat(source) == LISTS


@pytest.mark.parametrize(
    ("source", "lists"),
    [
        *((lines("{1}", lists=SQUARE, between=sign), SQUARE) for sign in (", ", ",", "\t", " ")),
        (workbook(lines("{1}", lists=SQUARE)), SQUARE),
        (lines("{1}", lists=NATURE), NATURE),
        (
            "# Target: flowers\n# Target: insects\n# Attribute: good\n# Attribute: bad\n"
            + lines("{1}", lists=NATURE, between=","),
            NATURE,
        ),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_four_equal_lines_are_read_where_they_start_with_words(source, lists):
    assert read_weat(source) == WeatLists(*lists)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (lines("{},{}", OWN_NAMES, between=","), "“Beruf”.*look like labels.*X, Y, A and B"),
        (lines("{}, {}", OWN_NAMES), "look like labels"),
        (workbook(lines("{},{}", OWN_NAMES)), "look like labels"),
        (lines("{};{}", ("Blumen", "Tiere", "Gutes", "Übles"), NATURE, ";"), "look like labels"),
        (lines("{}, {}", ("BLUME", "TIER", "GUT", "ÜBEL"), NATURE), "look like labels"),
        (lines("{}, {}", "1234"), "look like labels"),
        (lines("{} {}", ("Beruf:", "Heim:", "Wer,", "Was,")), "look like labels"),
        (lines("{1}", lists=list(zip(*SQUARE, strict=True))), "lines or the four columns"),
        (lines("{1}", lists=[OWN_NAMES, *[SQUARE[0]] * 3]), "lines or the four columns"),
        ("X = ['Amt']\nY = ['Ehe' 'Kind']", "Line 2 .* comma between"),
        ("X = ['Amt']\nY = sorted(words)", "Line 2 .* no plain list"),
        (lines("{1}, {0}: Amt"), "“X: Amt” stands among the words"),
        ("X = ['Amt']\nX = ['Ehe']", "sets X again"),
        (json.dumps(BY_KEY | {"targ1": ["Amt"]}), "names a list twice"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_could_be_read_two_ways_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_weat(source)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('NA,"NA",Na,nan,NaN', ("NA", "Na", "nan")),
        ('Bart\nNA\n"NA"\n#N/A', ("Bart", "NA")),
        ('"","x"\n"1","Bart"\n"2",NA', ("Bart",)),
        ("keep <- c('Bart', NA, 'NA')", ("Bart", "NA")),
        ("('Bart', 'Hexe')", ("Bart", "Hexe")),
        ("Bart\nWort\nHexe", ("Bart", "Wort", "Hexe")),
        ("Bart, Wort\nHexe, Nonne", ("Bart", "Wort", "Hexe", "Nonne")),
        ("Wort Bart Hexe", ("Wort", "Bart", "Hexe")),
        ("best man\nword\nbeard", ("best man", "word", "beard")),
        (workbook("Bart\nWort\nHexe"), ("Bart", "Wort", "Hexe")),
        ("Meine Liste\n\nWort\nBart, Hexe", ("Bart", "Hexe")),
        ("Meine Liste\nWort;Treffer\nBart;12", ("Bart",)),
        ("best\u00a0man, beard; monk", ("best man", "beard", "monk")),
        ('monk "best man" beard', ("monk", "best man", "beard")),
        ("word,note\nbest man,at weddings", ("best man",)),
        (workbook("best man\nlady friend"), ("best man", "lady friend")),
        ('{"protected": "best man, beard"}', ("best man", "beard")),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_plain_list_keeps_each_entry_whole(source, words):
    assert read_words(source) == words


def test_a_header_that_may_be_an_entry_is_refused():
    with pytest.raises(InputError, match="“Wort” in line 1 is a header or a word"):
        read_words("Bart,Wort\nHexe,Nonne")
    with pytest.raises(InputError, match="line 1 is a title or a pair"):
        read_pairs(b"best man, best woman\nmale, female\nhe, she")


@pytest.mark.parametrize("form", ["[{}]\n{}", "{}:\n{}"])
def test_a_phrase_on_its_own_line_is_one_entry(form):
    lists = (("bus driver", "judge"), ("dancer", "care worker"), ("he", "him"), ("she", "her"))
    assert read_weat(lines(form, lists=lists, between="\n")) == WeatLists(*lists)


@pytest.mark.parametrize(
    "source",
    [
        f"pairs = {list(PAIRS)}",
        repr(PAIRS),
        'list(c("Arzt", "Ärztin"),\n  c("Koch", "Köchin"))',
        "Arzt,Ärztin,NA\nNA,NA,NA\nKoch,Köchin,NA",
    ],
)
def test_pairs_from_python_and_r(source):
    assert read_pairs(source) == read_dictionary(source) == PAIRS


@pytest.mark.parametrize("line", ["best man / bridesmaid", '"best man" bridesmaid'])
def test_a_phrase_is_one_side_of_a_pair(line):
    assert read_pairs(f"he she\n{line}") == (("he", "she"), ("best man", "bridesmaid"))


def scattered(*places):
    book = openpyxl.Workbook()
    for number, (row, column) in enumerate(places):
        book.active.cell(row, column, f"Bart{number}")
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_workbook_is_read_to_its_last_cell_or_refused():
    assert read_words(scattered((1, 1), (2, 300), (60_000, 1))) == ("Bart0", "Bart1", "Bart2")
    with pytest.raises(InputError, match="spans over 5,000,000 cells"):
        read_words(scattered(*((row, 16_000) for row in range(1, 320))))


def test_pairs_may_mix_their_separators():
    text = "Koch\tKöchin\nRichter, Richterin\nArzt, Ärztin\nBäcker - Bäckerin"
    assert [female for _, female in read_pairs(text)] == [
        "Köchin",
        "Richterin",
        "Ärztin",
        "Bäckerin",
    ]
