"""A well-behaved model, through the real ChatOpenAI and a scripted server."""

import asyncio
import json

import pytest

from daykeeper.tests.support.scripted_model import calls, calls_many, says
from daykeeper.tests.support.scripted_router import split, to
from daykeeper.tools import Call, Risk, Toolset, View, tool


def offered(request):
    return {each["function"]["name"] for each in request["tools"]}


@pytest.mark.parametrize(
    "story",
    [
        [
            ("ledger", "change", "tea 12", "ledger_insert", {"amount": "12", "note": "tea"}, "Recorded #1"),
            ("ledger", "change", "no, 21", "ledger_update", {"scope": "latest", "amount": "21"}, "CN¥21.00"),
            ("ledger", "show", "the last one?", "ledger_list_recent", {"limit": 1}, "#1  tea"),
            ("ledger", "show", "recent?", "ledger_list_recent", {}, "#1  tea"),
            ("ledger", "show", "today's?", "ledger_list", {"period": "today"}, "#1  tea"),
            ("ledger", "show", "total?", "ledger_summary", {}, "spent CN¥21.00"),
            ("ledger", "change", "drop it", "ledger_delete", {"ids": [1]}, "Deleted #1"),
            ("conversation", "change", "undo", "undo", {}, "restored #1"),
        ],
        [
            ("schedule", "change", "gym at 7pm", "schedule_insert", {"text": "gym", "when": "7pm"}, "19:00"),
            ("schedule", "change", "make it 8pm", "schedule_update", {"ids": [1], "when": "8pm"}, "20:00"),
            ("schedule", "show", "the last one?", "schedule_list_recent", {"limit": 1}, "#1  gym"),
            ("schedule", "show", "recent?", "schedule_list_recent", {}, "#1  gym"),
            ("schedule", "show", "pending?", "schedule_list", {}, "#1  gym"),
            ("schedule", "change", "gym is off", "schedule_delete", {"match": "gym"}, "cancelled #1"),
        ],
        [
            ("memory", "change", "my bike is green", "memory_save", {"content": "Bike is green"}, "Remembered #1"),
            ("memory", "change", "with a bell", "memory_append", {"content": "has a bell"}, "green; has a bell"),
            ("memory", "show", "my bike?", "memory_search", {"query": "bike"}, "green"),
            ("memory", "show", "all of it?", "memory_list", {}, "green"),
            ("memory", "change", "forget the bike", "memory_delete", {"match": "bike"}, "Forgot #1"),
            ("memory", "change", "I'm Eve", "update_user_profile", {"name": "Eve"}, "Your name: Eve"),
            ("memory", "show", "my profile?", "query_user_profile", {}, "Your name: Eve"),
        ],
        [
            ("conversation", "change", "name this Plans", "conversation_rename", {"title": "Plans"}, "#1  Plans"),
            ("conversation", "show", "which is this?", "conversation_current", {}, "#1  Plans"),
            ("conversation", "change", "start over", "conversation_new", {}, "#2"),
            ("conversation", "show", "my chats?", "conversation_list", {}, "#2  (untitled)"),
            ("conversation", "change", "go to 2", "conversation_switch", {"conversation": 2}, "Switched"),
            ("conversation", "change", "drop chat 2", "conversation_delete", {"conversation": 2}, "deleted #2"),
            # Last, since old turns may quote outside text, after which a model's write needs a yes.
            ("conversation", "show", "find Plans", "conversation_search", {"query": "plans"}, "name this Plans"),
        ],
    ],
    ids=["ledger", "schedule", "memory", "conversation"],
)
def test_every_tool_works_through_the_model_alone_in_two_calls(eve, model, story):
    for domain, goal, text, name, arguments, expected in story:
        model.script(to(domain, goal), calls(name, **arguments))
        assert expected in eve.say(text)
        assert (eve.awaiting, eve.state["usage"]["model_calls"]) == (None, 2)
        assert name in str(model.requests[-1]["tools"])  # Declared in full, or named among the rare ones.


def test_a_subgraph_is_offered_and_allowed_only_its_own_toolset(eve, model):
    model.script(to("ledger"), calls("memory_save", content="tea 12"), calls("ledger_insert", amount="12"))
    eve.say("tea 12")
    assert not any(name.startswith(("memory", "schedule", "undo", "import")) for name in offered(model.requests[1]))
    assert "not in the ledger toolset" in json.loads(model.requests[2]["messages"][-1]["content"])["error"]
    assert (eve.amounts(), eve.memories()) == (["12.00"], [])


def test_everyday_messages_cost_no_call_and_a_known_domain_costs_no_routing(with_model, model):
    person = with_model()
    for text in ("taxi 20", "remind me at 7pm to stretch", "hello", "how much did I spend today?"):
        person.say(text)
    assert model.requests == []
    model.script(says("Why did the scarecrow win a prize? He stood out in his field."))
    assert person.say("tell me a joke").endswith("in his field.")
    assert person.state["usage"]["model_calls"] == 1
    assert person.state["usage"]["input_tokens"] > person.state["usage"]["output_tokens"] > 0


def test_the_router_can_use_a_cheaper_model(with_model, model):
    model.script(to("conversation", "talk"), says("Hello."))
    with_model(local_reader=False, router_model="cheap").say("taxi 20, remind me at 7pm to stretch")
    assert [request["model"] for request in model.requests] == ["cheap", "scripted"]


def test_a_task_that_waits_sees_the_result_before_it(eve, model):
    eve.do("ledger_insert", amount="64", note="water bill")
    tasks = ("ledger", "show", "last water bill"), ("schedule", "change", "remind me of it at 7pm", True)
    model.script(split(*tasks), calls("ledger_get_latest"), calls("schedule_insert", text="water bill 64", when="7pm"))
    eve.say("find my last water bill and remind me of it at 7pm")
    assert "64.00" in model.requests[-1]["messages"][-1]["content"]
    assert (eve.state["routes"], eve.reminders()) == (["ledger", "schedule"], [("water bill 64", "2027-06-09T19:00")])


def test_a_model_that_makes_one_call_at_a_time_gets_to_finish(eve, model):
    model.script(to("ledger"), calls("ledger_insert", amount="12", note="tea"), calls("ledger_insert", amount="30"))
    eve.say("tea 12 and cake 30")
    assert eve.amounts() == ["12.00", "30.00"]


def test_changes_to_several_rows_in_any_number_of_calls_are_one_proposal(eve, model):
    eve.do("ledger_insert", amount="12", note="yoga")
    eve.do("schedule_insert", text="yoga", when="7pm")
    model.script(split(("ledger", "change", "drop yoga"), ("schedule", "change", "drop yoga")))
    model.respond = lambda request: calls(
        "ledger_delete" if "ledger_delete" in offered(request) else "schedule_delete", ids=1
    )
    assert eve.say("drop all the yoga").count("· delete") == 2
    assert (eve.awaiting, len(eve.amounts()), len(eve.reminders())) == ("confirmation", 1, 1)
    eve.say("yes")
    assert (eve.state["routes"], eve.amounts(), eve.reminders()) == (["ledger", "schedule"], [], [])
    assert len(model.requests) == 3


def test_an_addition_keeps_its_place_behind_a_deletion(eve, model):
    eve.do("ledger_insert", amount="12")
    model.script(to("ledger"), calls_many(("ledger_delete", {"scope": "latest"}), ("ledger_insert", {"amount": "30"})))
    eve.say("delete the last one and add 30")
    assert eve.amounts() == ["30.00"]


def test_a_no_with_a_reason_goes_back_to_the_model(eve, model):
    for amount in (12, 30):
        eve.do("ledger_insert", amount=amount)
    model.script(to("ledger"), calls("ledger_delete", scope="all"), calls("ledger_delete", ids=[2]))
    eve.say("clear the ledger")
    eve.say("no, only the dearer one")
    assert "rejected" in model.requests[-1]["messages"][-1]["content"]
    assert eve.amounts() == ["12.00"]


def test_the_model_can_ask_and_use_the_answer_with_the_first_message(eve, model):
    model.script(
        to("ledger"), calls("ask_user_question", questions=["Paid or received?"], choices=["paid", "received"])
    )
    assert eve.say("Lee 50") == "Paid or received?\n1. paid\n2. received"
    assert eve.awaiting == "answer"
    model.script(to("ledger"), calls("ledger_insert", amount="50", note="Lee", kind="income"))
    eve.say("2")
    assert (eve.amounts(), eve.awaiting) == (["50.00"], None)


def test_long_help_is_sent_only_on_demand(eve, model):
    model.script(to("ledger"), calls("ledger_insert", help=True), calls("ledger_insert", amount="3*16"))
    eve.say("3 teas at 16 each")
    assert ["Foreign money stays" in json.dumps(request) for request in model.requests] == [False, False, True]
    assert eve.amounts() == ["48.00"]


def test_the_prompt_has_a_stable_prefix_and_a_bounded_history(eve, model, clock):
    for _ in range(9):
        clock.advance(hours=5)
        model.script(to("conversation", "talk"), says(" ".join(map(str, range(500)))))
        eve.say("go on " * 300)
    first, earlier, last = (model.requests[n] for n in (1, -3, -1))
    assert (first["tools"], first["messages"][0]) == (last["tools"], last["messages"][0])
    assert len(json.dumps(earlier)) == len(json.dumps(last))


@pytest.mark.parametrize("way", ["sync", "async"])
def test_conversation_streams_and_the_pieces_make_up_the_reply(eve, model, way):
    tasks = ("ledger", "change", "tea 12"), ("conversation", "talk", "is tea good for me")
    model.script(split(*tasks))
    model.respond = lambda request: (
        calls_many(("ledger_insert", {"amount": "12"}), text="Never shown.")
        if "ledger_insert" in offered(request)
        else says("Mostly, yes. It has 0.5 g of this,\nand more.")
    )
    run = eve.message("tea 12, and is tea good for me") | {"stream_mode": "messages", "subgraphs": True}

    async def collect():
        return [event async for event in eve.keeper.graph.astream(**run)]

    events = asyncio.run(collect()) if way == "async" else list(eve.keeper.graph.stream(**run))
    pieces = [message.content for _, (message, _) in events]
    assert len(pieces) > 3
    assert "".join(pieces) == "Mostly, yes. It has 0.5 g of this,\nand more.\nRecorded #1  CN¥12.00 · Other · Jun 9"
    assert "".join(pieces) == eve.export()["conversations"][0]["turns"][0]["reply"]


def test_a_rare_tool_is_only_named_until_the_model_asks_for_more(with_model, model):
    @tool(Toolset.LEDGER, risk=Risk.READ, title="Forecast", rare=True)
    def forecast(call: Call) -> View:
        """Next month's likely spending."""
        return View({}, "About the same.")

    model.script(to("ledger", "show"), calls("more_tools"), calls("forecast"))
    assert with_model(local_reader=False, tools=[forecast]).say("and next month?") == "About the same."
    _, before, after = model.requests
    assert ("forecast" in json.dumps(before), "forecast" in offered(before)) == (True, False)
    assert "forecast" in offered(after)


def test_an_undo_or_a_new_time_zone_is_never_run_beside_another_task(eve, model):
    eve.do("ledger_insert", amount="20")
    model.script(split(("conversation", "change", "undo that"), ("ledger", "change", "taxi 38")))
    model.script(calls("undo"), calls("ledger_insert", amount="38"))
    eve.say("undo that, and taxi 38")
    assert eve.amounts() == ["38.00"]

    model.script(split(("memory", "change", "I'm in New York"), ("schedule", "change", "gym friday 8am")))
    model.script(calls("update_user_profile", timezone="America/New_York"), calls("schedule_insert", when="friday 8am"))
    eve.say("I'm in New York, gym friday 8am")
    assert eve.export()["reminders"][0]["upcoming"] == ["2027-06-11T08:00:00-04:00"]


def test_one_call_at_a_time_also_finishes_a_list_of_rows_or_of_equal_fares(eve, model):
    model.script(to("ledger"), *[calls("ledger_insert", amount="2", note="bus")] * 2)
    eve.say("bus 2, bus 2")
    assert eve.amounts() == ["2.00", "2.00"]
    model.script(to("ledger"), calls("ledger_delete", ids=[1]), calls("ledger_delete", ids=[2]))
    assert eve.say("delete #1 and #2").count("· delete") == 2


def test_a_question_or_a_total_beside_a_write_is_shown(eve, model):
    model.script(to("ledger"), calls_many(("ledger_insert", {"amount": "12"}), text="Logged! How much was the taxi?"))
    assert (eve.say("tea 12, a taxi too").splitlines()[1:], eve.awaiting) == (["How much was the taxi?"], "answer")
    model.script(to("ledger"), calls_many(("ledger_insert", {"amount": "8"}), ("ledger_summary", {})))
    assert "spent CN¥20.00" in eve.say("8, what's my total now")


def test_a_question_outlives_a_look_at_the_same_domain(eve, model):
    model.script(to("ledger"), calls("ledger_insert", note="tea"), to("ledger", "show"), calls("ledger_summary"))
    model.script(calls("route", tasks=[{"domain": "ledger", "goal": "change", "text": None, "waits": None}]))
    model.script(calls("ledger_insert", amount="12", note="tea"))
    for text in ("bought tea", "my total?", "12"):
        eve.say(text)
    assert (eve.amounts(), eve.awaiting) == (["12.00"], None)


def test_a_model_that_looked_and_rightly_did_nothing_may_say_why(eve, model):
    model.script(to("ledger"), calls("ledger_list", match="gym"), says("There is no gym entry."))
    assert eve.say("drop the gym one") == "There is no gym entry.\nNothing was changed."
