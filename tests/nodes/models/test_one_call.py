"""A message goes straight to the likeliest subgraph, whose model finishes in one call or hands the rest on."""

import json

import pytest

from daykeeper.tests.support.scripted_model import calls, calls_many, fails, says
from daykeeper.tests.support.scripted_router import split, to

MIXED = "clinic 75 and it seems that kiwi gives me hives"


def offered(request):
    return {each["function"]["name"] for each in request["tools"]}


def handing(domain, text, **more):
    return "route", {"tasks": [{"domain": domain, "goal": "change", "text": text, **more}]}


def model_calls(person):
    return person.state["usage"]["model_calls"]


def test_a_write_a_correction_a_total_and_small_talk_take_one_call_each(eve, model):
    story = [
        ("paid 27.40 for cat litter, balance 1,208.55", calls("ledger_insert", amount="27.40"), "Recorded #1"),
        ("no, 24.70", calls("ledger_update", ids=[1], amount="24.70"), "CN¥24.70"),
        ("how much did I spend today?", calls("ledger_summary", period="today", to_user=True), "spent CN¥24.70"),
        ("remind me at 7pm to stretch", calls("schedule_insert", text="stretch", when="7pm"), "19:00"),
        ("tell me a joke", says("Knock knock."), "Knock knock."),
    ]
    for text, answer, expected in story:
        model.script(answer)
        reply = eve.say(text)
        assert (expected in reply, "Nothing was changed" in reply, eve.awaiting) == (True, False, None), reply
        assert model_calls(eve) == 1


def test_a_list_for_the_user_that_found_nothing_goes_back_to_the_model(eve, model):
    eve.do("ledger_insert", amount="32", note="latte")
    model.script(*(calls("ledger_list", match=words, to_user=True) for words in ("coffee", "latte")))
    assert "CN¥32.00" in eve.say("list what I spent on coffee")


def test_a_fact_among_ledger_tools_is_handed_on_and_a_retry_does_neither_twice(eve, model):
    model.script(calls_many(("ledger_insert", {"amount": "75"}), handing("memory", "kiwi gives me hives")))
    model.script(calls("memory_save", content="kiwi gives me hives"))
    eve.say(MIXED, id="m1", interrupt_before=["memory"])
    eve.say(MIXED, id="m1")
    assert (eve.amounts(), eve.memories()) == (["75.00"], ["kiwi gives me hives"])
    assert (eve.state["routes"], len(model.requests)) == (["ledger", "memory"], 2)
    assert MIXED in model.requests[1]["messages"][-1]["content"]
    assert "route" not in offered(model.requests[1])


def test_a_subgraph_that_hands_everything_on_is_not_among_the_routes(eve, model):
    model.script(to("memory"), calls("memory_save", content="locker 12"))
    assert eve.say("locker 12").startswith("Remembered")
    assert eve.state["routes"] == ["memory"]


def test_an_unsure_list_is_one_task_and_the_reader_stands_in_if_the_model_fails(with_model, model):
    ann, text = with_model(), "taxi 20\nlunch 28\nthe blorp thing came to 7 or so i guess"
    model.script(fails(503))
    ann.say(text, id="m1", interrupt_before=["reply"])
    assert model.requests[0]["messages"][-1]["content"].endswith(text)
    assert "couldn't reach the model" in ann.say(text, id="m1")
    assert (ann.amounts(), len(model.requests)) == (["20.00", "28.00"], 1)


def test_a_message_for_three_domains_is_split_by_the_routers_model(eve, model):
    tasks = [("ledger", "taxi 20"), ("schedule", "remind me at 7pm to stretch"), ("memory", "remember that I swim")]
    made = {
        "ledger_insert": {"amount": "20"},
        "schedule_insert": {"when": "7pm"},
        "memory_save": {"content": "I swim"},
    }
    model.script(split(*((domain, "change", text) for domain, text in tasks)))
    model.respond = lambda request: calls_many(*(each for each in made.items() if each[0] in offered(request)))
    eve.say("\n".join(text for _, text in tasks))
    assert offered(model.requests[0]) == {"route"}
    assert (eve.amounts(), len(eve.reminders()), eve.memories()) == (["20.00"], 1, ["I swim"])


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("how much is in my savings account?", "ledger_account_list"), ("日均花了多少", "ledger_average")],
)
def test_a_rare_tool_is_shown_for_a_task_that_points_to_it_and_for_the_next(eve, model, text, wanted):
    model.script(calls("ledger_insert", amount="12"), calls(wanted, to_user=True), calls("ledger_insert", amount="9"))
    for each in ("tea 12", text, "bus 9"):
        eve.say(each)
    assert [wanted in offered(request) for request in model.requests] == [False, True, True]


def test_a_tool_that_another_covers_is_out_of_sight_and_still_works(eve, model):
    model.script(calls("ledger_insert", amount="12", note="tea"))
    eve.say("tea 12")
    assert "ledger_get_latest" not in json.dumps(model.requests)
    assert "tea" in eve.call("ledger_get_latest").text


def test_a_proposal_holds_the_rest_of_the_task(eve, model):
    debt = {"person": "Sam", "action": "lent", "amount": "84.20*0.3"}
    model.script(calls_many(("ledger_insert", {"amount": "84.20*0.7"}), ("ledger_loan_insert", debt)))
    assert eve.say("groceries 84.20, I paid, the usual split with Sam").startswith("I worked out this amount")
    eve.say("yes")
    assert eve.amounts() == ["58.94", "25.26"]
