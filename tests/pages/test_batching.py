import asyncio

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from bias_core.ui import batching

STARTED, ENDED = (
    ForwardMsg(session_status_changed={"script_is_running": running}).SerializeToString()
    for running in (True, False)
)
ELEMENT = ForwardMsg(delta={"new_element": {"html": {"body": "a"}}}).SerializeToString()


def received_after_each(frames, pause):
    received, seen = [], []

    async def app(_scope, _receive, send):
        for frame in frames:
            await send({"type": "websocket.send", "bytes": frame})
            await asyncio.sleep(pause)
            seen.append(list(received))

    async def browser(message):
        received.append(message["bytes"])

    asyncio.run(batching.sending_in_batches(app)({"type": "websocket"}, None, browser))
    return seen


def test_a_quick_run_arrives_whole_and_in_order_when_it_ends(monkeypatch):
    monkeypatch.setattr(batching, "HOLD_SECONDS", 60)
    run = [STARTED, ELEMENT, ENDED]
    assert received_after_each(run, 0.01) == [[], [], run]


def test_a_slow_run_shows_what_it_has(monkeypatch):
    monkeypatch.setattr(batching, "HOLD_SECONDS", 0.001)
    assert received_after_each([STARTED, ELEMENT], 0.1)[-1] == [STARTED, ELEMENT]
