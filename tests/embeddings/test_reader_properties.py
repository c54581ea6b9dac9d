"""Seeded properties of the readers. HYPOTHESIS_PROFILE=long makes this a fuzz run."""

import csv
import gzip
import io
import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import bias_core
from bias_core import Embedding, InputError
from bias_core.base.saved_json import saved_text
from bias_core.debias import prepare
from bias_core.embeddings.formats.writers import word2vec_bytes
from bias_core.embeddings.store.converted import convert, open_converted
from bias_core.lexicon.readers.lists import read_pairs, read_weat, read_words
from bias_core.lexicon.saved import Changes, UserLists
from bias_core.lexicon.word_lists import WeatLists
from bias_core.results.projects import read_project
from bias_core.results.recipe import follow_recipe, recipe_text
from tests.embeddings.test_vector_files import SAME
from tests.lexicon.test_list_files import BY_KEY, CSV

# These signs make a wrapped vocabulary, which is unwrapped on purpose.
letters = st.characters(exclude_categories=("Z", "C"), exclude_characters="▁_|/'\"")
any_words = st.text(letters, min_size=1, max_size=8)
numbers = st.floats(-1024, 1024, width=32).filter(lambda number: abs(number) > 1e-6)


@st.composite
def embeddings(draw, words=any_words):
    entries = draw(st.lists(words, min_size=1, max_size=6, unique=True))
    return Embedding.of(
        entries, draw(arrays(np.float32, (len(entries), draw(st.integers(2, 5))), elements=numbers))
    )


@st.composite
def mutations(draw, seeds):
    seed = draw(st.sampled_from(seeds))
    data = bytearray(seed.encode() if isinstance(seed, str) else seed)
    tokens = st.sampled_from(
        [b"\n", b" ", b",", b";", b'"', b"\t", b"\r", b"-", b"9", b"[", b"{", b"null", b"\xff"]
    )
    for _ in range(draw(st.integers(1, 5))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 8))] = draw(tokens | st.binary(max_size=4))
    return bytes(data)


def read(data):
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder) / "file").write_bytes(data)
        convert(source, Path(folder) / "copy")
        embedding = open_converted(Path(folder) / "copy", "copy")
        return embedding.words, embedding.vectors(range(len(embedding))).tolist()


def content(embedding):
    return embedding.words, embedding.vectors(range(len(embedding))).tolist()


@given(embeddings(), st.booleans(), st.booleans())
def test_what_we_write_reads_back_exactly(embedding, binary, packed):
    data = b"".join(word2vec_bytes(embedding, binary=binary))
    assert read(gzip.compress(data) if packed else data) == content(embedding)


@given(
    embeddings(
        st.text("abäß*,;\" '=", min_size=1, max_size=8).filter(
            # A word in quotation marks counts as wrapped, and is unwrapped with a notice.
            lambda word: word == word.strip() and not re.fullmatch(r"b?(['\"]).*\1", word)
        )
    ),
    st.sampled_from(",;\t"),
)
def test_spreadsheets_read_back_exactly(embedding, separator):
    writer = csv.writer(text := io.StringIO(), delimiter=separator)
    writer.writerow(["word", *(f"V{n}" for n in range(embedding.dimensions))])
    for word, row in zip(*content(embedding), strict=True):
        writer.writerow(
            [word, *(repr(n).replace(".", "," if separator == ";" else ".") for n in row)]
        )
    assert read(text.getvalue().encode()) == content(embedding)


@given(mutations(list(SAME.values())))
def test_a_damaged_vector_file_is_refused_or_gives_usable_rows(data):
    with suppress(InputError):
        words, vectors = read(data)
        assert len(set(words)) == len(words) == len(vectors)
        assert np.isfinite(vectors).all()


SAVED = saved_text(
    UserLists("de", changes=Changes(anchor=("a", "b")), weat=WeatLists(*[("a",)] * 4))
)


@given(
    mutations(
        [
            CSV,
            json.dumps(BY_KEY),
            "X: a b\nY: c\nA: d\nB: e",
            '[{"m": "a", "f": "b"}]',
            "a/b\nc, d",
            SAVED,
        ]
    )
)
def test_a_damaged_list_is_refused_or_gives_words(data):
    for reader in (
        lambda d: read_weat(d).x,
        lambda d: sum(read_pairs(d), ()),
        read_words,
        lambda d: read_project(d).lists,
    ):
        with suppress(InputError):
            assert all(isinstance(word, str) and word for word in reader(data))


SOURCE = bias_core.load(Embedding.of(["he", "she"], np.eye(2)), "en")
RECIPE = json.loads(recipe_text(prepare(SOURCE, "ran"), 0.5))


@given(mutations([json.dumps(RECIPE | {"lists": json.loads(saved_text(UserLists("en")))})]))
def test_a_damaged_recipe_is_refused_or_gives_a_debiaser(data):
    with suppress(InputError):
        assert follow_recipe(data, SOURCE.embedding, [])[0].study.embedding is SOURCE.embedding
