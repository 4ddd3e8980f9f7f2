"""What the benchmark's users say, and the scripted model that answers them from a process of its own."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

from daykeeper.tests.support.scripted_model import Answer, Exchange, ScriptedModel, calls, says

EVERYDAY = {
    "午饭 {n}": calls("ledger_insert", amount="28", note="午饭"),
    "taxi {n}.50": calls("ledger_insert", amount="18.50", note="taxi"),
    "{n}分钟后提醒我开会": calls("schedule_insert", text="开会", when="30分钟后"),
    "remember that locker {n} is by the door": calls("memory_save", content="locker 12 is by the door"),
    "这个月餐饮花了多少": calls("ledger_summary", period="这个月", category="food"),
}
"""Each message, with the one call that an agent needs for it."""
CHAT = "write me a poem about fog"
POEM = "The harbour forgets its boats."


def everyday(turn: int) -> str:
    """The messages in rotation, each time with another number."""
    return list(EVERYDAY)[turn % len(EVERYDAY)].format(n=100 + turn)


def _answer(request: dict[str, Any]) -> Answer:
    last = request["messages"][-1]
    if last["role"] == "tool":
        return says("Done.")
    return EVERYDAY.get(re.sub(r"\d{3,}", "{n}", last["content"]), says(POEM))


def _serve(pipe: Connection, seconds: float) -> None:
    def slowly(exchange: Exchange) -> None:
        model.requests.clear()
        time.sleep(seconds)
        _answer(exchange.body)(exchange)

    with ScriptedModel() as model:
        model.respond = lambda _: slowly
        pipe.send(model.url)
        pipe.recv()


@contextmanager
def scripted_model(seconds: float) -> Iterator[str]:
    """The address of a model that takes so long over each call."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, seconds), daemon=True)
    process.start()
    try:
        yield ours.recv()
    finally:
        process.terminate()
        process.join()
