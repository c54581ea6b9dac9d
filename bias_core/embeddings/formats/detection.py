"""Telling a vector file's format from its content, and handing it to its reader."""

import re
from pathlib import Path

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.waiting import Progress
from bias_core.embeddings.formats.archive import open_content
from bias_core.embeddings.formats.columns import doubting_dimensions
from bias_core.embeddings.formats.fasttext_binary import FLORET, MAGIC, read_fasttext
from bias_core.embeddings.formats.gensim_pickle import read_pickle
from bias_core.embeddings.formats.spacy_model import read_spacy
from bias_core.embeddings.formats.stream import (
    FORMATS,
    Blocks,
    ReadState,
    StatedLayout,
    broken_word_notices,
)
from bias_core.embeddings.formats.word2vec_binary import read_binary
from bias_core.embeddings.formats.wrapped import unwrapped

_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_HEADER = re.compile(rb"\d{1,20} (\d{1,20}) ?\r?\n")
_PARQUET = re.compile(rb"PAR1[\x00-\x1f]")
_OTHER_KINDS = {
    rb"(?is)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|head)": (
        Message(
            "this is a web page, not a vector file: download the file itself, not the page about it"
        )
    ),
    rb"version https://git-lfs": Message(
        "it is a Git LFS pointer, and not the file: download the file itself"
    ),
    rb"\xff\xfe|\xfe\xff": Message("it is saved as UTF-16: save it as CSV or UTF-8 text"),
    rb"\x93NUMPY": Message("it is a NumPy matrix without words: export it in word2vec format"),
    rb"\x89HDF\r\n": (
        Message(
            "it is an HDF5 file: if pandas wrote it, convert it with "
            "`pandas.read_hdf(FILE).to_parquet('vectors.parquet')`; otherwise read it with "
            "h5py and pass its words and matrix to `bias_core.Embedding.of`"
        )
    ),
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*("[^"\n]*"|-?\d+\.\d+)\s*,\s*["\[\d-])': (
        Message(
            "it is JSON: if it maps each word to its vector, convert it with "
            "`pandas.read_json(FILE, orient='index').to_csv('vectors.csv')`"
        )
    ),
    rb"(\d+ ){6}[^\s\d] [^\s\d]\r?\n": FLORET,
    rb"\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|(?s:.{257})ustar": (
        Message("it is an archive other than .gz, .bz2 or .zip: unpack it first")
    ),
}


def read_rows(
    path: Path, state: ReadState, progress: Progress, *, member: str | None, trust_pickle: bool
) -> Blocks:
    """Yield the words and vectors of any supported file or folder, in the order that it has."""
    if state.stated.format not in (None, *FORMATS):
        raise InputError(
            "“{format}” is not a format: state one of {names}",
            format=state.stated.format,
            names=", ".join(FORMATS),
        )
    if path.is_dir():
        _refuse_stated(state.stated, Message("a folder"))
        rows = read_spacy(path, state, progress)
    else:
        rows = _read_file(path, state, progress, member=member, trust_pickle=trust_pickle)
    yield from unwrapped(rows, state)
    state.notices += broken_word_notices(state)


def _read_file(
    path: Path, state: ReadState, progress: Progress, *, member: str | None, trust_pickle: bool
) -> Blocks:
    stated = state.stated
    with open_content(path, member, progress) as file:
        head = file.peek()
        if not head.strip():
            raise InputError("the file is empty: copy or download it again")
        for signature, message in _OTHER_KINDS.items():
            if re.match(signature, head):
                raise InputError(message)
        if head.startswith(MAGIC):
            _refuse_stated(stated, Message("a fastText model"))
            yield from read_fasttext(file, state)
        elif re.match(rb"\x80[\x02-\x05]", head):
            _refuse_stated(stated, Message("a pickle"))
            yield from read_pickle(path, state, trusted=trust_pickle)
        elif _PARQUET.match(head):
            yield from _read_parquet(path, state, progress)
        elif stated.format == "binary" or (stated.format is None and _is_binary(head)):
            if not _HEADER.match(head):
                raise InputError(
                    "it does not start with the numbers of words and dimensions, as a word2vec "
                    "binary file does: state another format, or none"
                )
            _refuse_stated(
                StatedLayout(None, stated.word_column), Message("a word2vec binary file")
            )
            yield from doubting_dimensions(read_binary(file, state), state.notices)
        elif b"\0" in head[:1000]:
            raise InputError(
                Message(
                    "it is not text, as {format} is: state the format binary, or none",
                    format=stated.format,
                )
                if stated.format
                else Message("it is not a vector file: choose word2vec, GloVe, fastText or CSV")
            )
        else:
            from bias_core.embeddings.formats.text_vectors import read_text

            yield from read_text(file, head, state)


def _refuse_stated(stated: StatedLayout, kind: str) -> None:
    if stated != StatedLayout():
        option = Message("a format") if stated.format else Message("a word column")
        raise InputError(
            "it is {kind}, for which {option} does not apply: state none", kind=kind, option=option
        )


def _read_parquet(path: Path, state: ReadState, progress: Progress) -> Blocks:
    from bias_core.embeddings.formats.arrow_tables import read_parquet

    _refuse_stated(StatedLayout(state.stated.format), Message("a Parquet file"))
    with path.open("rb") as file:  # Parquet is read from its end, which a packed stream hides.
        if not _PARQUET.match(file.peek()):
            raise InputError("it is a packed Parquet file: unpack it first")
    return read_parquet(path, state, progress)


def _is_binary(head: bytes) -> bool:
    """Whether the bytes after the header and the first word are raw numbers, not digits."""
    header = _HEADER.match(head)
    if header is None:
        return False
    body = head[header.end() : header.end() + 2000]
    if b"\0" in body:
        return True
    if re.match(rb"\s*[^\n]*?([ \t]+[-+\d.,eEnaif]+){2}([ \t]*\r?\n|[ \t\r+-]*$)", body):
        return False
    if int(header[1]) < 100 and re.fullmatch(
        rb"(?s)([^ \n]++ .{%d}\n?)+" % (4 * int(header[1])), body
    ):
        return True
    # Where the first row of a text file is faulty, it still holds nothing but plain characters.
    return bool(_CONTROL_BYTES.search(body)) or not all(
        line.partition(b" ")[2].isascii() for line in body.split(b"\n")
    )
