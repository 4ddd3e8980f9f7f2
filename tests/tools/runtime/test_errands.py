"""Tools that must be set up, and tools that wait."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tools import Call, Errand, Need, Risk, Toolset, tool


def test_a_tool_is_offered_only_once_it_is_set_up(with_model, model):
    @tool(Toolset.CONVERSATION, risk=Risk.READ, title="Look", needs=Need("A_MODEL", lambda s: s.vision_model))
    def look(call: Call) -> str:
        return "seen"

    without, with_it = with_model(tools=[look]), with_model(tools=[look], vision_model="eyes")
    model.respond = lambda request: says("Ha.")
    for person in (without, with_it):
        person.say("tell me a joke")
    assert ['"look"' in str(each["tools"]).replace("'", '"') for each in model.requests] == [False, True]
    assert without.call("look").error == "“Look” is not set up here. It needs A_MODEL."
    assert with_it.do("look") == "seen"


@pytest.mark.parametrize("risk", [Risk.READ, Risk.CONFIRM])
def test_a_waiting_tool_leaves_the_only_connection_and_the_users_lock_free(new_keeper, risk):
    left, back = threading.Event(), threading.Event()

    @tool(Toolset.CONVERSATION, risk=risk, title="Go out", waits=True, timeout=60)
    def go_out(errand: Errand) -> str:
        with errand.reading() as unit:
            currency = unit.user.profile.currency
        left.set()
        back.wait(60)
        return currency

    ann = Person.new(new_keeper(tools=[go_out], pool_size=1), currency="CNY")

    def go():
        outcome = ann.call("go_out")
        return ann.keeper.confirm(ann.id, outcome.proposal_id) if outcome.proposal_id else outcome

    with ThreadPoolExecutor() as pool:
        away = pool.submit(go)
        assert left.wait(60)
        ann.do("ledger_insert", amount="28", note="lunch")
        back.set()
        assert away.result().data == "CNY"


def test_a_write_waits_once_however_often_it_is_tried_confirmed_or_retried(new_keeper):
    trips = []

    def book(call: Call, price: str):
        call.ask_first("That is a lot.")
        return call.ledger.add(price, "ticket")

    @tool(Toolset.LEDGER, risk=Risk.WRITE, title="Book the fare", waits=True, then=book)
    def fare_save(errand: Errand) -> str:
        trips.append(1)
        return str(100 * len(trips))

    ann = Person.new(new_keeper(tools=[fare_save]), currency="CNY")
    proposal = ann.call("fare_save").proposal_id
    assert ann.amounts() == []
    assert ann.keeper.confirm(ann.id, proposal).ok
    assert ann.keeper.confirm(ann.id, proposal).ok
    assert (ann.amounts(), len(trips)) == (["100.00"], 1)


def test_a_waiting_tool_that_is_late_is_given_up(new_keeper):
    back = threading.Event()

    @tool(Toolset.CONVERSATION, risk=Risk.READ, title="Dawdle", waits=True, timeout=0.05)
    def dawdle(errand: Errand) -> None:
        back.wait(60)

    assert Person.new(new_keeper(tools=[dawdle])).call("dawdle").code == "call.timed_out"
    back.set()


def test_a_tool_with_room_gives_a_model_a_long_text(with_model, model):
    @tool(Toolset.CONVERSATION, risk=Risk.READ, title="Read", room=5000)
    def read(call: Call) -> str:
        return "x" * 6000

    model.script(calls("read"), says("Long."))
    with_model(tools=[read]).say("tell me a joke")
    assert "x" * 5000 + "… (6000" in model.requests[-1]["messages"][-1]["content"]


def test_turns_that_wait_leave_the_event_loops_threads_to_others(with_model, model):
    left, back = threading.Event(), threading.Event()

    @tool(Toolset.CONVERSATION, risk=Risk.READ, title="Go out", waits=True, timeout=120)
    def go_out(errand: Errand) -> bool:
        left.set()
        return back.wait(60)

    ann = with_model(tools=[go_out])
    model.script(calls("go_out"), says("Back."))

    async def both():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        away = asyncio.create_task(ann.keeper.graph.ainvoke(**ann.message("tell me a joke", thread="slow")))
        while not (left.is_set() or away.done()):
            await asyncio.sleep(0.02)
        await ann.keeper.graph.ainvoke(**ann.message("lunch 28"))
        back.set()
        await away

    asyncio.run(both())
    assert (ann.amounts(), model.requests[-1]["messages"][-1]["content"]) == (
        ["28.00"],
        '{"status":"done","result":true}',
    )
