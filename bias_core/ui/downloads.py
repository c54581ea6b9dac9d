"""Streaming vectors to the browser. A download button would hold the whole file in memory."""

import secrets
import threading
from urllib.parse import quote

import streamlit as st
from cachetools import TTLCache
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from bias_core.cache import fingerprint
from bias_core.debias import Debiaser
from bias_core.embedding import Embedding
from bias_core.export import export_notices, outputs
from bias_core.recipe import recipe_text
from bias_core.store.library import name_for
from bias_core.store.writers import word2vec_bytes
from bias_core.ui.messages import footnote, literal

_FORMATS = {"word2vec binary": ".bin", "word2vec text": ".vec"}
# The route is outside any session, so each offer has a token that no one else can guess.
_OFFERS: TTLCache[str, tuple[Embedding, str]] = TTLCache(maxsize=500, ttl=900)
_LOCK = threading.Lock()


def _serve(request: Request) -> Response:
    with _LOCK:
        offer = _OFFERS.get(request.path_params["token"])
    if offer is None:
        return PlainTextResponse("This link has expired: reload the dashboard for a new one.", 404)
    embedding, name = offer
    return StreamingResponse(
        word2vec_bytes(embedding, binary=name.endswith(".bin")),
        media_type="application/octet-stream",
        headers={
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
            "Cache-Control": "no-store",
            "Content-Encoding": "identity",  # Compressing vectors costs far more than it saves.
        },
    )


ROUTES = [Route("/vectors/{token}", _serve)]


def offer_vectors(debiaser: Debiaser, strength: float) -> None:
    """Offer the debiased vectors, any English partner, and the recipe."""
    ending = _FORMATS[st.radio("Format", list(_FORMATS), horizontal=True)]
    stem = f"{name_for(debiaser.study.embedding.name)}-{debiaser.method.id}-{strength:g}"
    secret, files = (
        st.session_state.setdefault("secret", secrets.token_hex(16)),
        outputs(debiaser, strength),
    )
    with st.container(horizontal=True):
        for tag, embedding in files.items():
            name = f"{stem}{tag}{ending}"
            token = fingerprint(secret, embedding, name)
            with _LOCK:
                _OFFERS[token] = embedding, name
            st.link_button(literal(f"Download {name}"), f"/vectors/{token}", type="primary")
        recipe = recipe_text(debiaser, strength)
        st.download_button(
            "Download the recipe", recipe, f"{stem}{ending}.recipe.json", on_click="ignore"
        )
    footnote(
        "With the recipe, bias-core debias --recipe makes the same vectors again.",
        *export_notices(files.values()),
    )
