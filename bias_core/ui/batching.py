"""Sending a quick run's elements together. The browser redraws the page for each lot that comes."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bias_core.ui.streamlit_internals import ends_a_run

HOLD_SECONDS = 0.1
_MOST_WAITING = 500


async def _forward(waiting: asyncio.Queue[Message], send: Send) -> None:
    while True:
        batch = [await waiting.get()]
        with suppress(TimeoutError):
            async with asyncio.timeout(HOLD_SECONDS):
                while not ends_a_run(batch[-1]["bytes"]):
                    batch.append(await waiting.get())
        with suppress(OSError):  # The tab has gone, which Streamlit learns by itself.
            for message in batch:
                await send(message)


def sending_in_batches(app: ASGIApp) -> ASGIApp:
    """Wrap the server, so that what a run draws waits a moment for the run's end."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await app(scope, receive, send)
        waiting: asyncio.Queue[Message] = asyncio.Queue(_MOST_WAITING)

        async def sending(message: Message) -> None:
            await (waiting.put if message.get("bytes") else send)(message)

        forwarding = asyncio.create_task(_forward(waiting, send))
        try:
            return await app(scope, receive, sending)
        finally:
            forwarding.cancel()

    return serve
