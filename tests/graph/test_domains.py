from pathlib import Path

import pytest

from daykeeper import Daykeeper
from daykeeper.graph import DOMAINS
from daykeeper.nodes import router
from daykeeper.nodes.domain import Domain
from daykeeper.tests.graph.garden import tools as garden
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import split, to
from daykeeper.tools import Context
from daykeeper.tools.runtime.registry import Registry

COMMON = {"now_time", "calculator", "ask_user_question"}
GARDEN = Domain(
    "garden",
    toolset=[garden],
    prompt=Path(garden.__file__).with_name("prompt.md").read_text(),
    covers="their plants",
)


def offered(request):
    return {each["function"]["name"] for each in request["tools"]}


@pytest.mark.parametrize("domain", DOMAINS, ids=lambda domain: domain.name)
def test_a_rows_tools_are_declared_for_its_own_subgraph_or_for_none(domain):
    declared = Registry(domain.toolset).assemble(Context()).values()
    assert {each.toolset for each in declared} == {domain.name, "direct"}


@pytest.fixture
def misdirected(monkeypatch):
    """The router sends every task to the ledger's subgraph."""
    send = router.Send
    monkeypatch.setattr(router, "Send", lambda _, task: send("ledger", task))


def test_a_ledger_subgraph_offers_a_schedule_task_only_ledger_tools(misdirected, eve, model):
    model.script(to("schedule"), calls("schedule_insert", text="call Mum", when="tomorrow 9:00"))
    model.respond = lambda _: says("I have no tool for that.")
    eve.say("remind me to call Mum tomorrow 9:00")

    planning, tools = model.requests[1], eve.keeper.registry.assemble(Context())
    assert {tools[name].toolset for name in offered(planning) - {"more_tools"}} == {"ledger", "common"}
    assert planning["messages"][0]["content"].endswith(DOMAINS[0].prompt)
    assert eve.keeper.audit(eve.id)[-1].error == "schedule_insert is not in the ledger toolset."
    assert eve.reminders() == []


def test_a_ledger_subgraph_refuses_the_readers_own_schedule_call(misdirected, ann):
    ann.say("明早8点提醒我交房租")
    assert [card["code"] for card in ann.state["cards"]] == ["call.other_toolset"]
    assert ann.reminders() == []


@pytest.fixture
def gardener(monkeypatch, with_model):
    monkeypatch.setattr(Daykeeper, "domains", (*DOMAINS, GARDEN))
    return with_model()


def test_a_fifth_domain_takes_one_row_and_its_own_files(gardener, model):
    model.script(to("garden", "show"), calls("garden_check", plant="fern"))
    assert gardener.say("the fern, as usual") == "The fern is dry."
    assert gardener.state["routes"] == ["garden"]
    assert "garden" in dict(gardener.keeper.graph.get_subgraphs())

    routing, planning = model.requests
    assert "; garden (their plants)." in str(routing["tools"])
    assert planning["messages"][0]["content"].endswith(GARDEN.prompt)
    assert offered(planning) == {"garden_check", *COMMON}

    delegate = gardener.keeper.registry.assemble(Context())["delegate"]
    assert delegate.validated({"brief": "Which plants are dry?", "toolset": "garden"})


def test_a_fifth_domain_asks_and_proposes_like_the_others(gardener, model):
    model.script(to("garden"), calls("ask_user_question", questions=["Which plant?"]))
    assert gardener.say("the can, as usual") == "Which plant?"
    model.respond = lambda request: to("garden") if "route" in offered(request) else calls("garden_water", plant="fern")
    gardener.say("the fern")
    assert gardener.awaiting == "confirmation"
    assert (gardener.say("yes"), gardener.state["routes"]) == ("Watered the fern.", ["garden"])
    gardener.say("taxi 20")
    assert gardener.amounts() == ["20.00"]


def test_a_domain_that_is_not_in_the_table_is_never_routed_to(eve, model):
    model.script(split(("garden", "talk", "")), says("Hello."))
    assert (eve.say("the fern, as usual"), eve.state["routes"]) == ("Hello.", ["conversation"])
