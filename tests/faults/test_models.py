"""A server whose model stalls, or answers 429 and 500."""

import threading

import pytest

from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.faults.processes import Process, new_user
from daykeeper.tests.support.scripted_model import ScriptedModel, calls, fails, says, stalls
from daykeeper.tests.support.scripted_router import to

pytestmark = pytest.mark.processes

FAULTS = [
    pytest.param(stalls(), "too long", id="stall"),
    pytest.param(fails(429), "limiting requests", id="429"),
    pytest.param(fails(500), "couldn't reach", id="500"),
]
TEA = calls("ledger_insert", amount="12", note="tea")


@pytest.fixture(scope="module")
def failing():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def server(postgres, keeper, failing):
    model = {"base_url": failing.url, "model": "scripted", "model_timeout": 3, "model_retries": 1}
    with Process("serve", local_reader=False, **postgres.settings | model) as process:
        yield process


@pytest.mark.parametrize(("fault", "words"), FAULTS[1:])
def test_a_passing_fault_goes_unnoticed(server, failing, ann, fault, words):
    failing.respond = lambda _: says("Done.")
    failing.script(fault, to("ledger"), fault, TEA)
    assert (words in server.say(ann, "tea 12", "m1"), ann.amounts()) == (False, ["12.00"])


@pytest.mark.parametrize(("fault", "words"), FAULTS)
def test_a_lasting_fault_is_reported_with_what_was_done_and_is_final(server, failing, ann, fault, words):
    failing.respond = lambda _: fault
    failing.script(to("ledger"), TEA)
    reply, asked = server.say(ann, "tea 12 and cake 30", "m1"), len(failing.requests)
    assert (reply[:11], words in reply) == ("Recorded #1", True)
    assert (server.say(ann, "tea 12 and cake 30", "m1"), len(failing.requests)) == (reply, asked)

    failing.respond = lambda _: says("Done.")
    failing.script(to("ledger"), calls("ledger_insert", amount="30", note="cake"))
    server.say(ann, "cake 30", "m2")
    assert ann.amounts() == ["12.00", "30.00"]


def test_stalled_turns_hold_up_no_everyday_turn_and_no_reminder(keeper, start, meanwhile, ann, model):
    """There are more of them than the server has connections or threads for requests."""
    server, released = start("serve", base_url=model.url, model="scripted", pool_size=3), threading.Event()
    model.respond = lambda _: released.wait(120) and says("Knock knock.")
    stalled = [meanwhile(server.say, new_user(keeper), "tell me a joke", "m1") for _ in range(48)]
    try:
        eventually(lambda: len(model.requests) == len(stalled))
        assert server.say(ann, "lunch 28", "m1").startswith("Recorded")
        server.say(ann, "remind me in 1 second to stretch", "m2")
        eventually(ann.notifications)
        assert not any(each.done() for each in stalled)
    finally:
        released.set()
    assert {each.result() for each in stalled} == {"Knock knock."}
