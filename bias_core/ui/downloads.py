"""Files to take home, made when their link is followed.

A download button would hold its whole file in memory, and be drawn anew at every slider step.
"""

import secrets
import threading
from collections.abc import Callable, Iterable
from functools import partial
from urllib.parse import quote
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import LRUCache
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from bias_core.debias import Debiaser
from bias_core.export import export_notices, outputs
from bias_core.recipe import recipe_text
from bias_core.store.library import name_for
from bias_core.store.writers import word2vec_bytes
from bias_core.ui.messages import footnote, literal

Maker = Callable[[], str | bytes | Iterable[bytes]]

_FORMATS = {"word2vec binary": ".bin", "word2vec text": ".vec"}
_MOST_OFFERS = 64
# The route is outside any session. Each visitor's offers lie under a token that no one else can
# guess, and end with the session that holds them.
_OFFERS: WeakValueDictionary[str, LRUCache[str, Maker]] = WeakValueDictionary()
_LOCK = threading.Lock()


def _serve(request: Request) -> Response:
    token, name = request.path_params["token"], request.path_params["name"]
    with _LOCK:
        make = _OFFERS[token].get(name) if token in _OFFERS else None
    if make is None:
        return PlainTextResponse("This link has expired: reload the dashboard for a new one.", 404)
    content = make()
    return StreamingResponse(
        [content] if isinstance(content, str | bytes) else content,
        media_type="application/octet-stream",
        headers={
            "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
            "Cache-Control": "no-store",
            "Content-Encoding": "identity",  # Compressing vectors costs far more than it saves.
        },
    )


# Links are relative to the page, so that they work under any base path.
ROUTES = [Route("/{base:path}files/{token}/{name}", _serve)]


def offer(name: str, make: Maker) -> str:
    """Return the link to a file. It gives what was last offered under this name."""
    if "offers" not in st.session_state:
        st.session_state["offers"] = secrets.token_hex(16), LRUCache(_MOST_OFFERS)
    token, offers = st.session_state["offers"]
    with _LOCK:
        _OFFERS[token], offers[name] = offers, make
    return f"files/{token}/{quote(name)}"


def offer_vectors(debiaser: Debiaser, strength: float) -> None:
    """Offer the debiased vectors, any English partner, and the recipe."""
    ending = _FORMATS[st.radio("Format", list(_FORMATS), horizontal=True)]
    stem = f"{name_for(debiaser.study.embedding.name)}-{debiaser.method.id}-{strength:g}"
    files = outputs(debiaser, strength)
    with st.container(horizontal=True):
        for tag, embedding in files.items():
            name = f"{stem}{tag}{ending}"
            link = offer(name, partial(word2vec_bytes, embedding, binary=ending == ".bin"))
            st.link_button(literal(f"Download {name}"), link, type="primary")
        recipe = recipe_text(debiaser, strength)
        st.download_button(
            "Download the recipe", recipe, f"{stem}{ending}.recipe.json", on_click="ignore"
        )
    footnote(
        "With the recipe, bias-core debias --recipe makes the same vectors again.",
        *export_notices(files.values()),
    )
