"""Daykeeper inside another LangGraph graph acts for that run's user."""

import asyncio
from dataclasses import dataclass, field
from typing import TypedDict

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from pydantic import BaseModel

from daykeeper.tools import Context


@dataclass
class AsDataclass:
    user_id: str
    disabled_tools: list[str] = field(default_factory=list)
    tenant: str = "theirs"


class AsModel(BaseModel):
    user_id: str
    disabled_tools: list[str] = []


class AsDict(TypedDict):
    user_id: str


def around(node, schema=None, checkpointer=None):
    outer = StateGraph(MessagesState, context_schema=schema)
    return outer.add_node("daykeeper", node).add_edge(START, "daykeeper").compile(checkpointer)


@pytest.fixture
def owners_ledger(keeper):
    """Fails the test if it changes."""
    before = keeper.export("owner")["ledger"]
    yield
    assert keeper.export("owner")["ledger"] == before


@pytest.mark.usefixtures("owners_ledger")
@pytest.mark.parametrize("schema", [None, Context, AsDataclass, AsModel, AsDict])
@pytest.mark.parametrize("saver", [None, InMemorySaver])
def test_as_a_node_it_acts_for_the_outer_runs_user(ann, schema, saver):
    outer = around(ann.keeper.graph, schema, saver and saver())
    outer.invoke(**ann.message("taxi 20"))
    asyncio.run(outer.ainvoke(**ann.message("bus 3")))
    assert ann.amounts() == ["20.00", "3.00"]

    assert "?" in outer.invoke(**ann.message("delete all entries"))["messages"][-1].content
    outer.invoke(**ann.message("yes"))
    assert ann.amounts() == []


@pytest.mark.usefixtures("owners_ledger")
def test_called_from_within_a_node_it_gets_the_user_and_the_options(ann):
    def node(state):
        return ann.keeper.graph.invoke(state, {"configurable": {"thread_id": ann.thread("inner")}})

    outer = around(node, AsDataclass)
    outer.invoke(**ann.message("taxi 20"))
    outer.invoke(**ann.message("bus 3", disabled_tools=["ledger_insert"]))
    assert ann.amounts() == ["20.00"]


def test_a_supervisors_hand_off_answers_the_users_latest_message(ann):
    hand_off = AIMessage("", tool_calls=[{"id": "1", "name": "transfer_to_daykeeper", "args": {}}])
    messages = [HumanMessage("bus 3"), AIMessage("Noted."), HumanMessage("taxi 20"), hand_off]
    run = ann.message("") | {"input": {"messages": [*messages, ToolMessage("Transferred.", tool_call_id="1")]}}
    assert "taxi" in around(ann.keeper.graph).invoke(**run)["messages"][-1].content
    assert ann.amounts() == ["20.00"]


@pytest.mark.usefixtures("owners_ledger")
def test_a_user_in_the_config_is_honoured(ann):
    graph, said, thread = ann.keeper.graph, {"messages": [("user", "taxi 20")]}, {"thread_id": ann.thread()}
    graph.invoke(said, {"configurable": thread | {"user_id": ann.id}})
    graph.invoke(said, {"configurable": thread, "user_id": ann.id})
    graph.with_config(configurable={"user_id": ann.id}).invoke(said, {"configurable": thread})
    around(graph).invoke(said, {"configurable": thread | {"user_id": ann.id}})
    assert ann.amounts() == ["20.00"] * 4


@pytest.mark.usefixtures("owners_ledger")
@pytest.mark.parametrize(
    "misplaced",
    [
        {"input": {"user_id": "ann"}},
        {"config": {"metadata": {"user_id": "ann"}}},
        {"config": {"context": {"user_id": "ann"}}},
        {"config": {"userId": "ann"}},
        {"keywords": {"user_id": "ann"}},
        {"keywords": {"context": {"user": "ann"}}},
        {"keywords": {"context": {"user_id": "ann"}}, "config": {"user_id": "bob"}},
    ],
)
def test_a_user_anywhere_else_is_refused(keeper, misplaced):
    said = {"messages": [("user", "taxi 20")]} | misplaced.get("input", {})
    config = {"configurable": {"thread_id": "misplaced"}} | misplaced.get("config", {})
    with pytest.raises(ValueError, match="context"):
        keeper.graph.invoke(said, config, **misplaced.get("keywords", {}))
