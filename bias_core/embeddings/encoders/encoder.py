"""An encoder gives any text a vector. Each distinct text is encoded once and remembered."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, Protocol
from weakref import WeakValueDictionary

import numpy as np

from bias_core.base.cache import Owner, memoized
from bias_core.base.disk_cache import load_all, save_all
from bias_core.base.errors import InputError
from bias_core.base.keys import Key, source_key
from bias_core.base.waiting import report

Role = Literal["query", "document"]
_CHUNK = 512
_QUIET_SECONDS = 1.5


class Encode(Protocol):
    """Gives a row for each text. `public` texts are the product's own, and may be kept on disk."""

    def __call__(self, texts: Sequence[str], role: Role, *, public: bool) -> np.ndarray:
        """Encode."""


@dataclass(frozen=True, eq=False)
class _Batch:
    rows: dict[str, int]
    vectors: np.ndarray


@memoized
def _keep(encoder: "Encoder", batch: _Batch) -> _Batch:
    """Put a batch under the memory budget, or mark it as just used."""
    return batch


class Encoder(Owner):
    """A function from texts to vectors, with its memory.

    Attributes:
        prompts: What the model wants before a query and before a document.
        encoded: How many texts the function has been given.
    """

    def __init__(
        self,
        run: Callable[[list[str]], np.ndarray],
        key: Key,
        prompts: dict[Role, str] | None = None,
    ) -> None:
        self.key, self.prompts, self.encoded = key, prompts or {}, 0
        self._run = run
        self._batches: WeakValueDictionary[str, _Batch] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._last_wanted = 0.0

    def __call__(self, texts: Sequence[str], role: Role, *, public: bool) -> np.ndarray:
        """Return a row for each text."""
        return self._vectors([self.prompts.get(role, "") + text for text in texts], public)

    def _vectors(self, texts: list[str], public: bool) -> np.ndarray:
        found = {text: self._batches.get(text) for text in texts}
        # Texts of like length waste least on padding.
        lacking = sorted((text for text, batch in found.items() if batch is None), key=len)
        for start in range(0, len(lacking), _CHUNK):
            if len(lacking) > _CHUNK:
                report(start / len(lacking))
            self._last_wanted = time.monotonic()
            found |= self._fill(lacking[start : start + _CHUNK], public)
            self._last_wanted = time.monotonic()
        for batch in set(found.values()):
            _keep(self, batch)  # type: ignore[arg-type]
        return np.array([b.vectors[b.rows[t]] for t in texts if (b := found[t])], np.float32)

    def _fill(self, texts: list[str], public: bool) -> dict[str, _Batch]:
        with self._lock:  # Tokenizers are not made for threads, and another may have done these.
            found = {text: batch for text in texts if (batch := self._batches.get(text))}
            if not (texts := [text for text in texts if text not in found]):
                return found
            saved = {t: np.frombuffer(v, np.float32) for t, v in load_all(self.key, texts).items()}
            if new := [text for text in texts if text not in saved]:
                saved |= zip(new, self._checked(new), strict=True)
                if public:
                    save_all(self.key, {text: saved[text].tobytes() for text in new})
            batch = _Batch({t: n for n, t in enumerate(saved)}, np.array(list(saved.values())))
            self._batches.update(dict.fromkeys(texts, _keep(self, batch)))
            return found | dict.fromkeys(texts, batch)

    def _checked(self, texts: list[str]) -> np.ndarray:
        vectors = np.asarray(self._run(texts), np.float32)
        self.encoded += len(texts)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise InputError(
                "{count} texts came back as numbers of shape {shape}: an encoder must give one "
                "row of finite numbers for each text.",
                count=len(texts),
                shape=str(vectors.shape),
            )
        return vectors

    def prepare(self, texts: Sequence[str], wanted: Callable[[], bool]) -> Iterator[float]:
        """Encode public documents whenever nobody else needs the model; yield the share done."""
        ordered = sorted((self.prompts.get("document", "") + text for text in texts), key=len)
        for start in range(0, len(ordered), _CHUNK // 2):
            while time.monotonic() - self._last_wanted < _QUIET_SECONDS:
                time.sleep(0.1)
            if not wanted():
                return
            self._fill(ordered[start : start + _CHUNK // 2], True)
            yield min(1, (start + _CHUNK // 2) / len(ordered))


def function_encoder(source: Any) -> Encoder:
    """Wrap a function of a list of texts, or a loaded SentenceTransformer.

    Nothing shows when it changes, so its results stay off the disk.
    """
    key = source_key(secrets.token_hex(8), private=True)
    if not hasattr(source, "encode_query"):
        return Encoder(source, key)
    prompts = prompts_by_role(source.prompts, source.default_prompt_name)
    return Encoder(partial(run_model, lambda: source, prompts), key, prompts)


def prompts_by_role(given: dict[str, str], default_name: str | None) -> dict[Role, str]:
    """Choose among a model's prompts as sentence-transformers does."""
    default = given.get(default_name or "") or ""
    documents = (given.get(name) for name in ("document", "passage", "corpus"))
    return {
        "query": given.get("query") or default,
        "document": next(filter(None, documents), default),
    }


def run_model(load: Callable[[], Any], prompts: dict[Role, str], texts: list[str]) -> np.ndarray:
    """Encode texts that begin with their prompt. Some models leave that out of their pooling."""
    model = load()
    longest_first = sorted({"", *prompts.values()}, key=len, reverse=True)
    prompt = next(p for p in longest_first if all(text.startswith(p) for text in texts))
    bare = [text.removeprefix(prompt) for text in texts]
    from bias_core.embeddings.encoders.inference import encode  # It imports torch.

    return encode(model, bare, prompt)
