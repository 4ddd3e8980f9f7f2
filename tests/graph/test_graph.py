import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from daykeeper.domain.conversation.conversations import NotYourThread


def test_the_router_hands_off_to_four_compiled_subgraphs(keeper):
    subgraphs = dict(keeper.graph.get_subgraphs())
    assert list(subgraphs) == ["ledger", "schedule", "memory", "conversation"]
    assert all({"plan", "tools"} <= set(each.nodes) for each in subgraphs.values())


def test_studio_draws_every_way_through(keeper):
    def edges(graph):
        return {(edge.source.strip("_"), edge.target.strip("_")) for edge in graph.get_graph().edges}

    subgraphs = dict(keeper.graph.get_subgraphs())
    through = {edge for domain in subgraphs for edge in [("router", domain), (domain, "reply")]}
    assert edges(keeper.graph) == {
        ("start", "router"),
        ("router", "reply"),
        ("reply", "router"),
        ("reply", "end"),
        *through,
    }
    loop = {("start", "plan"), ("plan", "tools"), ("tools", "plan"), ("plan", "end"), ("tools", "end")}
    assert all(edges(each) == loop for each in subgraphs.values())


def test_one_message_reaches_several_subgraphs(ann):
    assert ann.say("地铁 6，另外后天上午10点提醒我取快递").splitlines() == [
        "已记账 #1  地铁 ¥6.00 · 交通 · 6月9日",
        "已设提醒 #1  取快递 · 6月11日 周五 10:00",
    ]
    assert (ann.state["routes"], ann.awaiting, ann.state["needs_model"]) == (["ledger", "schedule"], None, False)


def test_a_run_needs_only_a_thread(keeper):
    state = keeper.graph.invoke({"messages": [("user", "sandwich 6.25")]}, {"configurable": {"thread_id": 7}})
    assert state["routes"] == ["ledger"]
    assert "6.25" in [entry["amount"] for entry in keeper.export("owner")["ledger"]]


@pytest.mark.parametrize("configurable", [{}, {"thread_id": ""}, {"thread_id": "a\0b"}, {"thread_id": "x" * 5000}])
def test_a_missing_or_unusable_thread_id_is_named(keeper, configurable):
    with pytest.raises(ValueError, match="thread"):
        keeper.graph.invoke({"messages": [("user", "tea 3")]}, {"configurable": configurable})


def test_a_retried_message_is_booked_once_and_gets_its_own_reply(ann):
    first = ann.say("taxi 20", id="m1")
    ann.say("taxi 20")
    assert ann.say("taxi 20", id="m1") == first
    assert ann.amounts() == ["20.00", "20.00"]


def test_a_turn_cut_off_after_its_write_can_be_retried_or_resumed(ann):
    for id in ("retried", "resumed"):
        ann.say("taxi 20", id=id, interrupt_before=["reply"])
        again = ann.message("taxi 20", id) | ({"input": None} if id == "resumed" else {})
        assert ann.keeper.graph.invoke(**again)["messages"][-1].content.startswith("Recorded")
    assert ann.amounts() == ["20.00", "20.00"]


def test_a_new_message_does_not_take_up_an_interrupted_turn(ann):
    ann.say("taxi 20", interrupt_before=["ledger"])
    ann.say("bus 3")
    assert ann.amounts() == ["3.00"]


def test_turns_that_race_on_one_thread_across_instances_are_all_kept(ann, new_keeper):
    both = (ann, ann.on(new_keeper()))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: both[n % 2].say(f"taxi {n + 1}"), range(8)))
    messages = ann.keeper.graph.get_state({"configurable": {"thread_id": ann.thread()}}).values["messages"]
    assert sorted(each.content for each in messages[::2]) == [f"taxi {n + 1}" for n in range(8)]


def test_ainvoke_and_astream_run_the_same_graph(ann):
    async def talk():
        await asyncio.gather(*(ann.keeper.graph.ainvoke(**ann.message(f"taxi {n}")) for n in (1, 2, 3)))
        return [update async for update in ann.keeper.graph.astream(**ann.message("bus 4"))]

    assert [next(iter(update)) for update in asyncio.run(talk())] == ["router", "ledger", "reply"]
    assert sorted(ann.amounts()) == ["1.00", "2.00", "3.00", "4.00"]


def test_the_stream_reports_tools_and_carries_the_reply_once(ann):
    modes = {"stream_mode": ["custom", "messages"], "subgraphs": True}
    events = [(mode, data) for _, mode, data in ann.keeper.graph.stream(**ann.message("taxi 20"), **modes)]
    assert events[0] == ("custom", {"tool": "ledger_insert", "title": "Record an entry"})
    assert [data[0].content for _, data in events[1:]] == ["Recorded #1  taxi CN¥20.00 · Transport · Jun 9"]


def test_a_thread_is_its_owners_alone(ann, bob):
    ann.say("taxi 20")
    with pytest.raises(NotYourThread):
        ann.keeper.graph.invoke(**ann.message("undo") | {"context": {"user_id": bob.id}})
    assert ann.amounts() == ["20.00"]


def test_a_conversation_survives_a_restart(ann, new_keeper):
    ann.say("remind me to water the basil")
    ann.keeper.close()
    again = ann.on(new_keeper())
    again.say("tomorrow at 7pm")
    assert again.reminders() == [("water the basil", "2027-06-10T19:00")]
    assert len(again.state["messages"]) == 4


def test_a_threads_checkpoints_stop_growing(ann):
    def size_after(turns):
        for _ in range(turns):
            ann.say("taxi 20")
        tables = ("checkpoints", "checkpoint_blobs", "checkpoint_writes")
        with ann.keeper.database.transaction() as connection:
            query = "SELECT coalesce(sum(length(t::text)), 0) FROM daykeeper.{} t WHERE thread_id = %s"
            return sum(connection.exec_driver_sql(query.format(each), (ann.thread(),)).scalar() for each in tables)

    early, late = size_after(25), size_after(50)
    assert late < early * 1.05
    assert len(ann.state["messages"]) == 20
    assert len(ann.export()["conversations"][0]["turns"]) == 75
