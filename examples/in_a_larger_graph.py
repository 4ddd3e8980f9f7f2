"""Daykeeper as one node of a larger LangGraph graph, beside an agent of your own. It needs no model and no key.

    uv run python examples/in_a_larger_graph.py

It keeps its data under a new user, whom it deletes at the end.
"""

import asyncio
from dataclasses import dataclass
from uuid import uuid4

from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph

from daykeeper import Daykeeper

USER = f"example-{uuid4().hex}"


@dataclass
class Customer:
    """The larger graph's own context. Daykeeper takes `user_id` from it."""

    user_id: str
    plan: str = "free"


@tool
def parcel_status(number: str) -> str:
    """Where a parcel is."""
    return f"Parcel {number} is out for delivery."


parcel_status.metadata = {"read_only": True}  # Without this, each call would wait for the user's yes.


def help_desk(state: MessagesState) -> dict:
    return {"messages": [AIMessage("The help desk opens at nine.")]}


def choose(state: MessagesState) -> str:
    return "help_desk" if "help desk" in state["messages"][-1].text else "daykeeper"


async def converse(keeper: Daykeeper) -> None:
    builder = StateGraph(MessagesState, context_schema=Customer)
    builder.add_node("help_desk", help_desk).add_node("daykeeper", keeper.graph)
    graph = builder.add_conditional_edges(START, choose, ["help_desk", "daykeeper"]).compile()

    config = {"configurable": {"thread_id": USER}}
    for text in ("taxi 18", "when does the help desk open?", "how much did I spend today?"):
        print(f">>> {text}")
        async for event in graph.astream_events({"messages": [("user", text)]}, config, context=Customer(USER)):
            if event["event"] == "on_tool_start":
                print(f"[{event['name']}]")
            elif event["event"] == "on_chain_end" and not event["parent_ids"]:
                print(event["data"]["output"]["messages"][-1].text)


if __name__ == "__main__":
    # Add chat_model=<any LangChain chat model>, and "where is parcel 7?" reaches parcel_status in chat too.
    with Daykeeper(tools=[parcel_status]) as keeper:
        asyncio.run(converse(keeper))
        print(keeper.call(USER, "parcel_status", number="7").data)
        keeper.delete_user(USER)
