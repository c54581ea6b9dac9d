"""Which columns are dimensions, stated layouts, wrapped words, and vectors held in Python."""

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

from bias_core import Embedding, InputError
from bias_core.embeddings.formats import text_vectors
from bias_core.embeddings.formats.objects import as_embedding
from bias_core.embeddings.formats.stream import StatedLayout
from bias_core.embeddings.store import library
from tests.embeddings.test_vector_files import binary

WORDS = [f"wört{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
RANDOM = np.random.default_rng(0)
MATRIX = RANDOM.normal(size=(26, 12)).astype(np.float32)
INT8 = (MATRIX * 30).round()
COUNTS = 900_000 // np.arange(1, 27)


def table(matrix=MATRIX, **extra):
    return pd.DataFrame({"word": WORDS, **extra, **dict(enumerate(matrix.T))}).rename(columns=str)


def lines(words, matrix=MATRIX):
    rows = zip(words, matrix, strict=False)
    return "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows)


@pytest.fixture
def read(tmp_path, home):
    def read(content, *stated):
        if isinstance(content, pd.DataFrame):
            return as_embedding(content)
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        name = f"own{len(library.added_names())}"
        return library.open_embedding(
            library.add(tmp_path / "file", name, stated=StatedLayout(*stated))
        )

    return read


def assert_holds(embedding, words=WORDS, matrix=MATRIX):
    assert list(embedding.words) == words
    assert np.array_equal(embedding.vectors(range(len(words))), matrix)


SAVED = {
    "csv": lambda frame: frame.to_csv(index=False),
    "csv without header": lambda frame: frame.to_csv(index=False, header=False),
    "spaces": lambda frame: frame.to_csv(index=False, header=False, sep=" "),
    "Parquet": lambda frame: frame.to_parquet(),
    "DataFrame": lambda frame: frame,
}
EXTRA = {
    "count": (MATRIX, COUNTS),
    "cluster": (MATRIX, RANDOM.integers(0, 3, 26)),
    "log frequency": (MATRIX, np.log(COUNTS)),
    "frequency, unsorted": (MATRIX, RANDOM.permutation(COUNTS) / 7.1),
    "index among whole numbers": (INT8, np.arange(26)),
    "count among whole numbers": (INT8, RANDOM.permutation(COUNTS)),
    "tag": (MATRIX, ["NN", "ADJ"] * 13),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("extra", EXTRA)
def test_a_column_that_is_no_dimension_is_left_out_and_named(read, saved, extra):
    matrix, column = EXTRA[extra]
    embedding = read(SAVED[saved](table(matrix, extra=column)))
    assert_holds(embedding, matrix=matrix)
    (notice,) = embedding.notices
    assert "olumn 2" in notice


@pytest.mark.parametrize(
    "matrix",
    [
        INT8,
        np.abs(INT8),
        np.c_[np.abs(MATRIX[:, 0]) + 20, MATRIX],
        np.c_[np.zeros(26), MATRIX],
        np.c_[[0, 1] * 13, MATRIX[:, :3]],
        np.arange(1, 79).reshape(26, 3),
        np.array([[1, 2, 3], [400, 0.5, 0.25]]),
    ],
    ids=["int8", "uint8", "dominant", "unused", "by hand", "counting", "tiny"],
)
def test_genuine_dimensions_survive(read, matrix):
    embedding = read(lines(WORDS, matrix := matrix.astype(np.float32)))
    assert_holds(embedding, WORDS[: len(matrix)], matrix)
    assert not embedding.notices


def test_a_column_that_the_header_counts_is_kept_but_doubted(read):
    matrix = np.c_[COUNTS, MATRIX].astype(np.float32)
    for content in ("26 13\n" + lines(WORDS, matrix), binary(WORDS, matrix)):
        assert_holds(embedding := read(content), matrix=matrix)
        assert "Dimension 1 holds only whole numbers" in embedding.notices[0]


def test_every_chunk_loses_the_same_columns(read, monkeypatch):
    monkeypatch.setattr(text_vectors, "_CHUNK_BYTES", 1500)
    assert_holds(read(SAVED["spaces"](table(count=COUNTS))))


def test_index_columns_and_a_numeric_header_are_no_words(read):
    assert_holds(read(table().reset_index().to_csv()))
    assert_holds(read(pd.DataFrame(MATRIX).assign(word=WORDS).to_csv()))


@pytest.mark.parametrize("saved", ["csv", "Parquet"])
@pytest.mark.parametrize("column", ["Lemma", "2"])
def test_the_word_column_can_be_stated(read, saved, column):
    lemmas = [word.upper() for word in WORDS]
    assert_holds(read(SAVED[saved](table(lemma=lemmas)), None, column), lemmas)


def test_a_stated_format_overrules_the_content(read):
    words = [f"{word}," for word in WORDS]
    assert_holds(read(lines(words), "glove"), words)
    like_text = np.frombuffer(b"1 2 3 4\n", np.float32)[None]
    assert_holds(read(binary(["a"], like_text, end=b""), "binary"), ["a"], like_text)


@pytest.mark.parametrize(
    ("content", "stated", "message"),
    [
        (lines(WORDS), ["xls"], "“xls” is not a format: state one of word2vec"),
        (lines(WORDS), ["csv"], "read as csv, no line"),
        (lines(WORDS), ["binary"], "does not start with the numbers"),
        (lines(WORDS), [None, "14"], "no column 14: state a number from 1 to 13"),
        (lines(WORDS), [None, "0"], "no column 0"),
        (table().to_csv(), [None, "lemma"], "no column “lemma”: state one of “word”"),
        (binary(), ["glove"], "state the format binary"),
        (binary(), [None, "1"], "a word column does not apply"),
        (table().to_parquet(), ["csv"], "a format does not apply"),
        (table().to_parquet(), [None, "3"], "holds no text"),
    ],
    ids=range(10),
)
def test_a_wrong_statement_is_refused(read, content, stated, message):
    with pytest.raises(InputError, match=message):
        read(content, *stated)


WRAPPED = {
    "bytes": ([repr(word.encode()) for word in ("Bär", "it's", "a\\b")], ["Bär", "it's", "a\\b"]),
    "tags": (
        ["Bär_NOUN", "Bär_PROPN", "New_York_PROPN", "Bär", "</s>"],
        ["Bär", "Bär_PROPN", "New_York", "Bär_", "</s>"],
    ),
    "pieces": (["er", "▁Bär", "▁er", "in", "."], ["##er", "Bär", "er", "##in", "."]),
    "ConceptNet": (["/c/de/Bär", "/c/de/frau"], ["Bär", "frau"]),
}


@pytest.mark.parametrize("kind", WRAPPED)
def test_wrapped_words_are_unwrapped_and_no_vector_is_lost(read, kind):
    entries, words = WRAPPED[kind]
    assert_holds(embedding := read(lines(entries)), words, MATRIX[: len(words)])
    assert f"“{entries[words.index('Bär')]}” is read as “Bär”" in embedding.notices[0]


def test_a_few_wrapped_words_stay_as_they_are(read):
    words = ["Haus", "und", "Vitamin_C", "b'a'", "/c/de/x", "die"]
    assert read(lines(words)).words == words


def test_conceptnet_gives_one_language(read):
    entries = ["/c/af/man", "/c/de/mann", "/c/de/gift", "/c/en/gift"]
    embedding = read("4 12\n" + lines(entries))
    assert_holds(embedding, ["mann", "gift"], MATRIX[1:3])
    assert "/c/de/ were read, not the 2 rows" in embedding.notices[0]
    assert "promises" not in str(embedding.notices)
    assert len(read("9000000 12\n" + lines(entries))) == 2
    with pytest.raises(InputError, match="none of its ConceptNet entries"):
        read(lines(entries[:1]))


def test_python_objects_give_their_vectors():
    keyed = KeyedVectors(12)
    keyed.add_vectors(WORDS, MATRIX)
    for source in (
        keyed,
        dict(zip(WORDS, MATRIX.tolist(), strict=True)),
        dict(zip(map(str.encode, WORDS), np.c_[COUNTS, MATRIX], strict=True)),
        pd.DataFrame(MATRIX, index=WORDS),
        pd.DataFrame({"word": pd.Categorical(WORDS), "wv": list(MATRIX), "count": COUNTS}),
    ):
        assert_holds(as_embedding(source))


def test_padding_and_missing_words_are_left_out_of_an_object():
    frame = pd.DataFrame([[0, 0], [1, 2], [3, 4]], index=["<pad>", np.nan, "Haus"])
    assert_holds(embedding := as_embedding(frame), ["Haus"], [[3, 4]])
    assert "2 unusable rows" in embedding.notices[0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (MATRIX, "no words with vectors"),
        ({}, "empty"),
        ({"a": 0, "b": 1}, "dict of word to row"),
        ({"a": [1, 2], "b": [1]}, "not vectors of one length"),
        (pd.DataFrame(MATRIX), "no column of text"),
        (pd.DataFrame({"word": ["a", "b"], "v": [[1, 2], [1, 2, 3]]}), "of 2 and of 3 numbers"),
        (pd.DataFrame({"word": ["a"], "u": [[1, 2]], "v": [[1, 2]]}), "both hold vectors"),
    ],
)
def test_other_objects_are_refused(source, message):
    with pytest.raises(InputError, match=message):
        as_embedding(source)


def test_a_dict_of_rows_is_honoured():
    assert_holds(Embedding.of({"b": 1, "c": 2, "a": 0}, MATRIX[:3]), ["a", "b", "c"], MATRIX[:3])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"a": 1, "b": 2}, "each row from 0 to 1"),
        ([b"a", b"b"], "row 0 is b'a'.*decode"),
        (["a", np.nan], "row 1 is nan.*keep_default_na"),
    ],
)
def test_words_that_name_no_row_are_refused(words, message):
    with pytest.raises(InputError, match=message):
        Embedding.of(words, MATRIX[:2])


@pytest.mark.parametrize(("heading", "first"), [("word", "0.25"), ("", "%")])
def test_a_sorted_table_may_open_with_numbers(read, heading, first):
    words = [first, *(f"{n}.5" for n in range(80)), *WORDS]
    matrix = RANDOM.normal(size=(len(words), 12)).astype(np.float32)
    assert_holds(read(pd.DataFrame(matrix, words).to_csv(index_label=heading)), words, matrix)


def test_cluster_numbers_are_no_dimension(read):
    assert_holds(read(lines(WORDS, np.c_[MATRIX, np.arange(26) % 7 - 1].astype(np.float32))))


def test_a_column_like_a_log_frequency_is_named(read):
    words, matrix = [f"w{n}" for n in range(60)], RANDOM.normal(size=(60, 12))
    assert not any("never negative" in notice for notice in read(lines(words, matrix)).notices)
    matrix[:, -1] = RANDOM.uniform(2, 7, 60)
    assert "Column 13 is never negative" in " ".join(read(lines(words, matrix)).notices)


def test_one_cut_word_does_not_garble_the_others_of_a_table(read):
    data = table().to_csv(index=False).encode().replace("wörtz".encode(), b"w\xc3")
    assert list((found := read(data)).words[:-1]) == WORDS[:-1]
    assert "not UTF-8" in found.notices[0]
