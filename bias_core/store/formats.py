"""Telling a vector file's format from its content, and handing it to its reader."""

import re
from pathlib import Path

import numpy as np

from bias_core.errors import InputError
from bias_core.store.archive import open_content
from bias_core.store.fasttext_binary import MAGIC, read_fasttext
from bias_core.store.spacy_model import read_spacy
from bias_core.store.stream import CHUNK_BYTES, Blocks, Progress, Reading, check_shape
from bias_core.store.word2vec_binary import read_binary

_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_HEADER = re.compile(rb"\d{1,20} (\d{1,20}) ?\r?\n")
_OTHER_KINDS = {
    rb"(?is)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|head)": (
        "this is a web page, not a vector file: download the file itself, not the page about it"
    ),
    rb"version https://git-lfs": "it is a Git LFS pointer: fetch the file with `git lfs pull`",
    rb"\xff\xfe|\xfe\xff": "it is saved as UTF-16: save it as CSV or UTF-8 text",
    rb"\x93NUMPY": "it is a NumPy matrix without words: export it in word2vec format",
    rb"\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|(?s:.{257})ustar": (
        "it is an archive other than .gz, .bz2 or .zip: unpack it first"
    ),
}


def read_rows(
    path: Path, reading: Reading, progress: Progress, *, member: str | None, trust_pickle: bool
) -> Blocks:
    """Yield the words and vectors of any supported file or folder, as they stand in it."""
    if path.is_dir():
        yield from read_spacy(path, reading, progress)
        return
    with open_content(path, member, progress) as file:
        head = file.peek()
        if not head.strip():
            raise InputError("the file is empty: copy or download it again")
        for signature, message in _OTHER_KINDS.items():
            if re.match(signature, head):
                raise InputError(message)
        if head.startswith(MAGIC):
            yield from read_fasttext(file, reading)
        elif re.match(rb"\x80[\x02-\x05]", head):
            yield from _read_pickle(path, reading, trusted=trust_pickle)
        elif _is_binary(head):
            yield from read_binary(file, reading)
        elif b"\0" in head[:1000]:
            raise InputError("it is not a vector file: choose word2vec, GloVe, fastText or CSV")
        else:
            from bias_core.store.text_vectors import read_text

            yield from read_text(file, head, reading)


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


def _read_pickle(path: Path, reading: Reading, *, trusted: bool) -> Blocks:
    if not trusted:
        raise InputError(
            "it is a pickle, as gensim saves, and opening one can run any code: if you trust "
            "its source, use `bias-core add FILE --trust-pickle`"
        )
    from gensim.utils import SaveLoad

    reading.format = "gensim pickle"
    try:
        model = SaveLoad.load(str(path))
        keyed = getattr(model, "wv", model)
        words, matrix = [str(word) for word in keyed.index_to_key], keyed.vectors
    except Exception as error:  # Unpickling can raise anything.
        raise InputError(
            f"gensim finds no word vectors in it ({error}): keep its .npy files beside it"
        ) from error
    check_shape(*matrix.shape)
    step = CHUNK_BYTES // (4 * matrix.shape[1])
    for start in range(0, len(words), step):
        yield words[start : start + step], matrix[start : start + step].astype(np.float32)
