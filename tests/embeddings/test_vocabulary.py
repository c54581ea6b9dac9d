import unicodedata

import numpy as np
import pytest

from bias_core import Embedding, InputError
from bias_core.embeddings.texts import words_of
from bias_core.embeddings.vocabulary import Vocabulary
from bias_core.lexicon.detection import check_list_language, tell_language

WORDS = [
    "essen",
    "Masse",
    "Maße",
    "Ärztin",
    "Essen",
    "Lehrerinnen",
    "Lehrer*innen",
    "ÄRZTIN",
    "Straße",
]


@pytest.mark.parametrize(
    ("typed", "entry"),
    [
        ("Essen", "Essen"),
        ("essen", "essen"),
        ("maße", "Maße"),
        ("masse", "Masse"),
        ("aerztin", "Ärztin"),
        (unicodedata.normalize("NFD", "Ärztin"), "Ärztin"),
        ("STRASSE", "Straße"),
        ("LEHRERINNEN", "Lehrerinnen"),
        *(
            (f"Lehrer{star}nnen", "Lehrer*innen")
            for star in (":i", "_i", "/i", "/-i", "·i", "I", "*I", "∗i", "(i")
        ),
    ],
)
def test_look_up_forgives_spelling_and_prefers_the_exact_entry(typed, entry):
    assert WORDS[Vocabulary(WORDS).find(typed)] == entry


@pytest.mark.parametrize("strict", [False, True])
def test_the_capital_i_is_never_read_as_the_feminine(strict):
    assert Vocabulary(["lehrerinnen"]).find("LehrerInnen", strict=strict) is None


def test_unknown_words_get_suggestions_and_no_vector(de):
    assert de.vocabulary.suggest("Ärtzin")[0] == "Ärztin"
    with pytest.raises(KeyError, match="Ärtzin"):
        de.embedding["Ärtzin"]


def test_a_pair_with_one_word_missing_drops_whole():
    found = Vocabulary(WORDS).select_pairs([("Arzt", "Ärztin"), ("Masse", "Maße")])
    assert (found.pairs, found.missing) == ((("Masse", "Maße"),), ("Arzt",))


def test_two_spellings_of_one_entry_count_once():
    assert Vocabulary(WORDS).select(["Ärztin", "Aerztin"]).words == ("Ärztin",)


@pytest.mark.parametrize("row", [[0, 0], [1, np.nan]])
def test_unusable_vectors_are_refused(row):
    with pytest.raises(InputError, match="“b”"):
        Embedding.of(["a", "b"], np.array([[1, 2], row]))


def test_language_is_told_in_any_order_and_case(de, en):
    for study in (de, en):
        words = study.embedding.words
        for variant in (words, sorted({word.lower() for word in words})):
            assert tell_language(Vocabulary(variant)) == study.language
    assert tell_language(Vocabulary(["le", "chat", "noir"])) is None


def test_lists_in_the_other_language_are_refused(de, en):
    for own, other in ((de, en), (en, de)):
        for test in own.lexicon.attribute.tests.values():
            words = test.x + test.y + test.a + test.b
            check_list_language(words, own.language)
            with pytest.raises(InputError, match=f"look {own.language.label}"):
                check_list_language(words, other.language)


@pytest.mark.parametrize("form", ["Lehrer∗in", "Lehrer＊in", "Lehrer(in)", "Lehrer(-innen)"])
def test_no_star_form_in_a_text_is_read_as_the_masculine(de, form):
    assert words_of(f"als {form} hier", de.vocabulary) == ["als", form, "hier"]
