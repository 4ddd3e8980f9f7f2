"""The two graphs that Daykeeper is measured against, on its own Postgres and its own model."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import AIMessage
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from sqlalchemy import text

from daykeeper import Daykeeper
from daykeeper.nodes.state import Input
from daykeeper.tools import Toolset
from daykeeper.tools.runtime.call import Context
from daykeeper.tools.runtime.declaration import Tool


def floor(keeper: Daykeeper) -> CompiledStateGraph:
    """Three empty nodes, but for one INSERT; Daykeeper's checkpointer and 20-message window."""
    with keeper.database.transaction() as connection:
        connection.execute(text("CREATE TABLE IF NOT EXISTS public.floor (id bigserial PRIMARY KEY, note text)"))
    insert = text("INSERT INTO public.floor (note) VALUES (:note)")

    def route(_: Input) -> None:
        pass

    def act(state: Input) -> None:
        with keeper.database.transaction() as connection:
            connection.execute(insert, {"note": state["messages"][-1].text})

    def reply(_: Input) -> dict[str, Any]:
        return {"messages": [AIMessage("Recorded")]}

    builder = StateGraph(Input).add_sequence([route, act, reply]).add_edge(START, "route")
    return builder.compile(keeper.threads.checkpointer)


@contextmanager
def stock(keeper: Daykeeper, user: str, database_url: str, model_url: str) -> Iterator[CompiledStateGraph]:
    """LangChain's agent with every tool that a subgraph has, and LangGraph's saver, both with their defaults."""

    def adapted(tool: Tool) -> StructuredTool:
        def run(**arguments: Any) -> str:
            return keeper.call(user, tool.name, **arguments).for_model()

        schema = tool.parameters.model_json_schema()
        return StructuredTool(name=tool.name, description=tool.description, args_schema=schema, func=run)

    tools = keeper.registry.assemble(Context(user_id=user)).values()
    model = ChatOpenAI(base_url=model_url, model="scripted", api_key="none")
    with PostgresSaver.from_conn_string(database_url) as saver:
        saver.setup()
        yield create_agent(model, [adapted(t) for t in tools if t.toolset != Toolset.DIRECT], checkpointer=saver)
