import asyncio
import socket
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from pydantic import SecretStr

from daykeeper.adapters.chat import ModelError
from daykeeper.tests.support.scripted_model import answers, chunk, cut_off, fails, says, sends, stalls, streams

HI = [HumanMessage("hi")]


def failure(ask, *arguments, **keywords):
    with pytest.raises(ModelError) as caught:
        ask(*arguments, **keywords)
    return caught.value


def trickle(part):
    while True:
        yield part
        time.sleep(0.01)


def watched_stall():
    """A stall, with events for the request's arrival and the client's leaving."""
    arrived, left = threading.Event(), threading.Event()

    def answer(exchange):
        arrived.set()
        stalls()(exchange)
        left.set()

    return answer, arrived, left


@pytest.mark.parametrize(
    ("answer", "reason", "tries"),
    [
        (fails(400), "rejected", 1),
        (fails(401), "unauthorised", 1),
        (fails(402), "rate_limited", 1),
        (fails(404, "no such model"), "rejected", 1),
        (fails(429), "rate_limited", 3),
        (fails(429, code="insufficient_quota"), "rate_limited", 1),
        (fails(429, retry_after="3600"), "rate_limited", 1),
        (sends("<html>Bad gateway</html>", 502, "text/html"), "unreachable", 3),
        (sends("<html>Sign in</html>", kind="text/html"), "garbled", 1),
        (sends('{"choices": ['), "garbled", 1),
        (sends('{"choices": []}'), "garbled", 1),
        (sends('{"choices": [{"message": 7}]}'), "garbled", 1),
        (sends("null"), "garbled", 1),
        (sends("data: {oops\n\n", kind="text/event-stream"), "garbled", 1),
        (sends('data: {"error": {"message": "overloaded"}}\n\n', kind="text/event-stream"), "garbled", 1),
        (streams([chunk({"content": "no finish"})]), "garbled", 1),
        (answers({"content": "<think>and on"}, finish="length"), "at_limit", 1),
    ],
)
def test_every_failure_has_a_reason(server, connect, answer, reason, tries):
    server.respond = lambda _: answer
    model = connect()
    for on_text in (None, print):
        server.requests.clear()
        error = failure(model.ask, HI, on_text=on_text)
        assert (error.reason, len(server.requests)) == (reason, tries)
        assert "<html" not in error.detail


def test_a_server_that_is_down(ask):
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{never_listening.getsockname()[1]}/v1"
        assert failure(ask, base_url=url).reason == "unreachable"


def test_passing_failures_are_retried(server, ask):
    server.script(fails(503), cut_off(""), says("ok"))
    assert ask().content == "ok"


def test_no_retry_follows_streamed_text(server, connect):
    server.script(cut_off("Half an ans"), says("again"))
    pieces = []
    assert failure(connect().ask, HI, on_text=pieces.append).reason == "garbled"
    assert ("".join(pieces), len(server.requests)) == ("Half an ans", 1)


def test_a_silent_server_times_out(server, ask):
    server.script(stalls())
    assert failure(ask, model_timeout=0.2).reason == "timeout"


def test_a_trickle_cannot_outlast_the_deadline(server, ask):
    server.script(sends(trickle("\n")))
    assert failure(ask, model_timeout=0.2).reason == "timeout"


def test_an_endless_stream_is_capped(server, connect):
    server.script(streams(chunk({"content": f"again {n} " * 20}) for n in count()))
    error = failure(connect().ask, HI, on_text=len)
    assert (error.reason, "characters" in error.detail) == ("garbled", True)


def test_the_key_is_never_quoted(server, ask):
    key = "sk-made-up"
    server.script(fails(401, f"Incorrect key {key}. " + "More. " * 100))
    error = failure(ask, api_key=SecretStr(key))
    assert key not in "".join(traceback.format_exception(error))
    assert error.detail.startswith("HTTP 401 Incorrect key ***")
    assert len(error.detail) <= 200


def test_an_unanswered_tool_call_is_rejected(server, connect):
    server.script(says("unreached"))
    history = [*HI, AIMessage("", tool_calls=[{"id": "a", "name": "add", "args": {}}]), *HI]
    assert failure(connect().ask, history).reason == "rejected"


def test_an_error_in_on_text_is_the_callers_own(server, connect):
    server.script(says("words"))
    with pytest.raises(ValueError, match="invalid literal"):
        connect().ask(HI, on_text=int)


def test_cancelling_a_call_hangs_up(server, connect):
    answer, arrived, left = watched_stall()
    server.script(answer)

    async def cancel():
        call = asyncio.create_task(connect().aask(HI))
        await asyncio.to_thread(arrived.wait, 30)
        call.cancel()

    asyncio.run(cancel())
    assert left.wait(30)


def test_closing_ends_a_call_under_way(server, connect):
    answer, arrived, _ = watched_stall()
    server.script(answer)
    model = connect()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(model.ask, HI)
        assert arrived.wait(30)
        model.close()
        assert failure(call.result).reason == "unreachable"


def test_an_unusable_proxy_setting_is_a_model_error(server, connect, monkeypatch):
    monkeypatch.setenv("all_proxy", server.url.replace("http", "gopher"))
    monkeypatch.setenv("no_proxy", "")
    assert "proxy" in failure(connect().ask, HI).detail
