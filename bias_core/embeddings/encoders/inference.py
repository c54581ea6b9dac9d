"""Running a sentence-transformers model with little padding, and on the quicker matrix library."""

import math
import os
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode

_MOST_TOKENS, _CALL_TOKENS = 2048, 100
# oneDNN and torch each keep the kernels of a thousand shapes, which come to over 300 MB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")


class _OneDnn(TorchFunctionMode):
    """Sends linear layers to oneDNN. torch's default, MKL, has half the speed on AMD's chips."""

    def __torch_function__(self, func: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is linear and not kwargs and args[0].is_cpu and args[0].dtype == torch.float32:
            return linear(args[0].contiguous().to_mkldnn(), *args[1:]).to_dense()
        return func(*args, **(kwargs or {}))


def _token_counts(model: Any, texts: list[str]) -> list[int]:
    if not callable(tokenizer := getattr(model, "tokenizer", None)):
        return [1] * len(texts)  # A static model pads nothing.
    return list(map(len, tokenizer(texts, truncation=True)["input_ids"]))


def _batches(counts: list[int]) -> Iterator[list[int]]:
    """Group texts by length, longest first. A group ends where padding costs more than a call."""
    batch: list[int] = []
    longest, padding = max(counts, default=0), 0
    for count, alike in groupby(np.argsort(counts)[::-1].tolist(), counts.__getitem__):
        places = list(alike)
        padding += (longest - count) * len(places)
        if padding > _CALL_TOKENS:
            yield batch
            batch, longest, padding = [], count, 0
        batch += places
    yield batch


def encode(model: Any, texts: list[str], prompt: str) -> np.ndarray:
    """Encode texts in batches of like length. The library goes by letters, and so pads by half."""
    counts = _token_counts(model, [prompt + text for text in texts])
    vectors: dict[int, np.ndarray] = {}
    with _OneDnn() if torch.backends.mkldnn.is_available() else nullcontext():
        for places in _batches(counts):
            size = math.ceil(_MOST_TOKENS / (counts[places[0]] or 1))
            group = [texts[place] for place in places]
            found = model.encode(group, prompt=prompt, batch_size=size, show_progress_bar=False)
            vectors.update(zip(places, found, strict=True))
    return np.array([vectors[place] for place in range(len(texts))])
