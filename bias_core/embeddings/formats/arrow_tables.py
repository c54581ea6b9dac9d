"""Reading typed tables, as Parquet files and DataFrames are, through pyarrow."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bias_core.base.errors import InputError
from bias_core.base.messages import Message
from bias_core.base.waiting import Progress
from bias_core.embeddings.formats.columns import (
    label,
    likeliest_word_column,
    only_dimensions,
    stated_column,
    unread_notices,
)
from bias_core.embeddings.formats.stream import Blocks, ReadState, check_shape, decode_words

BATCH_ROWS = 4000


def read_parquet(path: Path, state: ReadState, progress: Progress) -> Blocks:
    """Yield the rows of a Parquet file."""
    from pyarrow.parquet import ParquetFile

    state.format = "Parquet"
    try:
        with ParquetFile(path) as file:
            done, total = 0, file.metadata.num_rows
            check_shape(total, 2)
            for words, matrix in read_batches(file.iter_batches(BATCH_ROWS), state):
                progress((done := done + len(words)) / total)
                yield words, matrix
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(
            "the Parquet file is damaged or cut off: copy or download it again"
        ) from error


def read_batches(batches: Iterator[Any], state: ReadState) -> Blocks:
    """Yield the rows of a table with one column for each dimension, or one column of lists."""
    batches = (batch for batch in batches if len(batch))
    first = next(batches, None)
    if first is None:
        return
    # pandas makes these names up for an index that has none.
    names = ["" if name.startswith("__index_level_") else name for name in first.schema.names]
    kinds = first.schema.types
    word = _word_column(first, names, state.stated.word_column)
    lists = [n for n, kind in enumerate(kinds) if n != word and _is_vector(kind)]
    numbers = [n for n, kind in enumerate(kinds) if n != word and _is_number(kind)]
    if len(lists) > 1:
        both = Message(
            "{first} and {second}", first=label(names, lists[0]), second=label(names, lists[1])
        )
        raise InputError("its columns {both} both hold vectors: keep only one of them", both=both)
    unread = sorted(set(range(len(names))) - {word, *lists, *numbers})
    state.notices += unread_notices(names, word, unread)
    batches = chain([first], batches)
    if not lists:
        check_shape(0, len(numbers))
        blocks = ((_words(batch[word], state), _stacked(batch, numbers)) for batch in batches)
        yield from only_dimensions(blocks, state.notices, names, numbers)
        return
    if numbers:
        others = ", ".join(label(names, column) for column in numbers[:10])
        state.notices.append(
            Message(
                "The vectors are those of column {column}. Left out: column {others}.",
                column=label(names, lists[0]),
                others=others,
            )
        )
    width = pc.max(pc.list_value_length(first[lists[0]])).as_py() or 0
    check_shape(0, width)
    blocks = ((_words(batch[word], state), _spread(batch[lists[0]], width)) for batch in batches)
    yield from only_dimensions(blocks, state.notices)


def _is_number(kind: Any) -> bool:
    return pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)


def _is_vector(kind: Any) -> bool:
    lists = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
    return isinstance(kind, lists) and _is_number(kind.value_type)


def _is_text(kind: Any) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_text(kind.value_type)
    return kind in (
        pa.string(),
        pa.large_string(),
        pa.string_view(),
        pa.binary(),
        pa.large_binary(),
    )


def _word_column(batch: Any, names: list[str], stated: str | None) -> int:
    kinds = batch.schema.types
    if stated is not None:
        column = stated_column(stated, names, len(names))
        if not _is_text(kinds[column]):
            raise InputError(
                "its column {column} holds no text: state another", column=label(names, column)
            )
        return column
    texts = {n: batch[n].to_pylist() for n, kind in enumerate(kinds) if _is_text(kind)}
    if not texts:
        raise InputError("it has no column of text: put the words in a column or in the index")
    return likeliest_word_column(names, texts)


def _words(column: Any, state: ReadState) -> list[str]:
    return decode_words(column.cast(pa.large_binary()).fill_null(b"").to_pylist(), state)


def _floats(column: Any) -> np.ndarray:
    return column.cast(pa.float32(), safe=False).to_numpy(zero_copy_only=False)


def _stacked(batch: Any, columns: list[int]) -> np.ndarray:
    return np.column_stack([_floats(batch[column]) for column in columns])


def _spread(column: Any, width: int) -> np.ndarray:
    """Return a column of lists as a matrix, in which a missing list is not a number."""
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    if odd := set(lengths.tolist()) - {0, width}:
        raise InputError(
            "it has vectors of {least} and of {width} numbers: give all the same length",
            least=min(odd),
            width=width,
        )
    matrix = np.full((len(column), width), np.nan, np.float32)
    matrix[lengths > 0] = _floats(column.flatten()).reshape(-1, width)
    return matrix
