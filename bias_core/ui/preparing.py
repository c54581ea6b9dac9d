"""Encoding an encoder's reference words in the background, while its visitor looks around."""

import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from bias_core.base.errors import InputError
from bias_core.base.keys import Key
from bias_core.base.messages import Message
from bias_core.embeddings.embedding import Embedding
from bias_core.embeddings.encoders.encoder import Encoder
from bias_core.embeddings.store import library
from bias_core.study import Study
from bias_core.ui.notices import footnote
from bias_core.ui.session import session, view


@dataclass
class Preparation:
    """How much of a reference vocabulary has been encoded in the background."""

    share: float = 0.0


_PREPARING: weakref.WeakKeyDictionary[Encoder, dict[Key, Preparation]] = weakref.WeakKeyDictionary()


def prepare_in_background(embedding: Embedding, wanted: Callable[[], bool]) -> Preparation:
    """Start to encode an encoder's reference words, once, for as long as that is `wanted`."""
    encoder, state = embedding.encoder, Preparation()
    assert isinstance(encoder, Encoder)

    def work(words: Sequence[str]) -> None:
        with suppress(InputError):  # Whoever needs these words will meet the fault too.
            for share in encoder.prepare(words, wanted):
                state.share = share

    if (known := _PREPARING.setdefault(encoder, {}).setdefault(embedding.key, state)) is state:
        threading.Thread(
            target=work, args=(embedding.words[: len(embedding)],), daemon=True
        ).start()
    return known


def prepare_encoder() -> None:
    """Encode the reference words of the view's encoder in the background, and show how far."""
    study, name = session().study, view().embedding
    if isinstance(study, Study) and study.embedding.encode:
        version = library.version(name)
        state = prepare_in_background(study.embedding, lambda: library.version(name) == version)
        with st.sidebar:
            busy = Message(
                "Its reference words are being encoded in the background: {share:.0%}.",
                share=state.share,
            )
            footnote(busy if state.share < 1 else "")
