import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from typing import Annotated, TypedDict
from uuid import uuid4

import pytest
from langchain_core.messages import HumanMessage
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from daykeeper.storage.checkpoints import Checkpointer
from daykeeper.storage.errors import DatabaseUnavailable

TABLES = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")


class Receipt(BaseModel):
    amount: Decimal
    day: date


class State(TypedDict, total=False):
    words: Annotated[list[str], lambda old, new: (old + new)[-4:]]
    set_once: list[str]


def build(saver, node=lambda state: {"words": ["ok"]}, **subgraph_options):
    inner = StateGraph(State).add_node("work", node).add_edge(START, "work").compile(**subgraph_options)
    return StateGraph(State).add_node("inner", inner).add_edge(START, "inner").compile(checkpointer=saver)


def thread(name=None, **more):
    return {"configurable": {"thread_id": name or str(uuid4())}, **more}


def name_of(config):
    return config["configurable"]["thread_id"]


@pytest.fixture
def saver(database):
    return Checkpointer(database)


@pytest.fixture
def rows(database, ask):
    return lambda config: [
        ask(database, f"SELECT count(*) FROM daykeeper.{table} WHERE thread_id = '{name_of(config)}'")
        for table in TABLES
    ]


def test_one_graph_serves_invoke_and_ainvoke_and_survives_a_restart(saver, database, database_url, new_database):
    config = thread()
    graph = build(saver)
    graph.invoke({"words": ["午饭"], "set_once": ["kept"]}, config)
    state = asyncio.run(graph.ainvoke({"words": ["打车"]}, config))
    database.close()
    assert state["set_once"] == ["kept"] and "打车" in state["words"]
    assert build(Checkpointer(new_database(database_url=database_url))).get_state(config).values == state


def test_allowed_types_come_back_as_themselves_without_a_warning(database, caplog):
    serde = Checkpointer(database, [Receipt]).serde
    value = [Receipt(amount=Decimal("28.00"), day=date(2027, 3, 10)), HumanMessage("午饭", id="m1")]
    with caplog.at_level(logging.WARNING):
        assert serde.loads_typed(serde.dumps_typed(value)) == value
    assert caplog.records == []


@pytest.mark.parametrize("durability", ["exit", "sync"])
@pytest.mark.parametrize("subgraph_memory", [None, True])
def test_trimming_bounds_a_thread_and_keeps_its_state(saver, rows, durability, subgraph_memory):
    graph, config, neighbour = build(saver, checkpointer=subgraph_memory), thread(), thread()
    graph.invoke({"words": ["mine"]}, neighbour)
    untouched = rows(neighbour)
    graph.invoke({"set_once": ["kept"]}, config, durability=durability)
    sizes = []
    for turn in range(8):
        graph.invoke({"words": [str(turn)]}, config, durability=durability)
        newest = [(past.values, past.tasks) for past in graph.get_state_history(config, limit=3)]
        saver.trim(name_of(config), keep=3)
        assert [(past.values, past.tasks) for past in graph.get_state_history(config)] == newest
        sizes.append(rows(config))
    assert sizes[-1] == sizes[3]
    assert graph.get_state(config).values["set_once"] == ["kept"]
    assert rows(neighbour) == untouched


@pytest.mark.parametrize("durability", ["exit", "sync"])
def test_a_paused_subgraph_resumes_after_a_trim(saver, durability):
    graph, config = build(saver, lambda state: {"words": [interrupt("sure?")]}), thread()
    for answer in ("yes", "no"):
        graph.invoke({"words": ["asked"]}, config, durability=durability)
        asyncio.run(saver.atrim(name_of(config), keep=1))
        assert graph.get_state(config, subgraphs=True).tasks[0].state.values["words"][-1] == "asked"
        assert graph.invoke(Command(resume=answer), config, durability=durability)["words"][-1] == answer


def test_a_thread_is_copied_rolled_back_pruned_and_deleted_as_the_server_asks(saver, rows):
    graph, source, copy, run = build(saver), thread(), thread(), str(uuid4())

    async def main():
        first = await graph.ainvoke({"words": ["first"], "set_once": ["kept"]}, source)
        size = rows(source)
        await graph.ainvoke({"words": ["second"]}, source | {"metadata": {"run_id": run}})
        await saver.adelete_for_runs([run])
        assert (await graph.aget_state(source)).values == first
        assert rows(source) == size

        await saver.acopy_thread(name_of(source), name_of(copy))
        await saver.adelete_thread(name_of(source))
        assert (rows(source), rows(copy)) == ([0, 0, 0], size)

        await saver.aprune([name_of(copy)])
        [latest] = [past async for past in graph.aget_state_history(copy)]
        assert latest.values == first
        await saver.aprune([name_of(copy)], strategy="delete_all")
        assert rows(copy) == [0, 0, 0]

    asyncio.run(main())


def test_calls_run_side_by_side(saver):
    both_inside = threading.Barrier(2, timeout=60)

    def enter(_):
        with saver._cursor():
            both_inside.wait()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(enter, range(2)))


def test_a_half_read_history_keeps_no_connection(database_url, new_database):
    saver, config = Checkpointer(new_database(database_url=database_url, pool_size=1)), thread()
    build(saver).invoke({"words": ["hello"]}, config)
    history = saver.list(config)
    assert next(history) and saver.get_tuple(config)


def test_set_up_is_safe_at_once_and_beside_an_open_transaction(shared_server, new_database):
    name = shared_server.create()
    savers = [Checkpointer(new_database(database_url=shared_server.url(name))) for _ in range(4)]
    with shared_server.connect(name) as bystander, ThreadPoolExecutor(4) as pool:
        bystander.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        assert list(pool.map(lambda saver: saver.get_tuple(thread()), savers)) == [None] * 4


@pytest.mark.parametrize("pipeline", [False, True])
def test_a_lost_connection_is_unavailable_once(saver, shared_server, database_name, pipeline):
    with pytest.raises(DatabaseUnavailable), saver._cursor(pipeline=pipeline) as cursor:
        shared_server.cut_connections(database_name)
        cursor.execute("SELECT 1")
    assert saver.get_tuple(thread()) is None
