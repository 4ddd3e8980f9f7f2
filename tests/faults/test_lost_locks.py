"""A restart of Postgres frees every lock, and another process may be quicker to take one than its holder."""

import threading

import pytest

from daykeeper.tests.app.channels.chatting import Chatter
from daykeeper.tests.app.channels.platforms.feishu import Feishu
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import split, to

pytestmark = pytest.mark.processes

TEA = calls("ledger_insert", amount="12", note="tea")


def once_set(event, answer):
    return lambda exchange: event.wait(120) and answer(exchange)


@pytest.mark.parametrize(
    ("before", "late", "between"),
    [
        pytest.param(
            [], split(("conversation", "talk", "hm"), ("ledger", "change", "tea 12")), [to("ledger")], id="route"
        ),
        pytest.param([to("ledger")], calls("ledger_insert", amount="12.00", note="a tea"), [], id="step"),
    ],
)
def test_two_runs_of_one_message_follow_one_plan(postgres, start, meanwhile, ann, model, before, late, between):
    """The first run's model answers late, and differently, when the retry has written but not yet replied."""
    first, second = (start("serve", base_url=model.url, model="scripted", local_reader=False) for _ in range(2))
    first_may, second_may, text = threading.Event(), threading.Event(), "tea 12 and cake 30"
    model.script(*before, once_set(first_may, late), *between, TEA, once_set(second_may, says("Done.")))
    model.respond = lambda request: says("Done.") if request["messages"][-1]["role"] == "tool" else TEA
    second.ready()
    original = meanwhile(first.send, ann, text, "m1")
    eventually(lambda: len(model.requests) == len(before) + 1)
    with first.frozen():
        postgres.stop("fast")
        postgres.start()
        retry = meanwhile(second.say, ann, text, "m1")
        eventually(lambda: len(model.requests) == 4)
    assert ann.amounts() == ["12.00"]

    first_may.set()
    answered = original.result()
    second_may.set()
    assert (answered.status_code, answered.json().get("reply")) == (200, retry.result())
    assert (retry.result().count("Recorded"), ann.amounts()) == (1, ["12.00"])


def test_a_listener_whose_lock_was_taken_hangs_up(postgres, keeper, start):
    with Feishu(webhook=False) as feishu:
        first = start("worker", **feishu.settings)
        [old] = eventually(lambda: feishu.sockets.open[:])
        start("worker", **feishu.settings).ready()
        with first.frozen():
            postgres.stop("fast")
            postgres.start()
            eventually(lambda: len(feishu.sockets.open) == 2)
        eventually(lambda: old not in feishu.sockets.open, 30)
        assert "28" in Chatter.bound(feishu, keeper).say("lunch 28")
        assert len(feishu.sockets.open) == 1
