"""A model's write stands only on the user's words or a tool's result. Otherwise it is proposed."""

import pytest

from daykeeper.tests.support.scripted_model import calls, calls_many
from daykeeper.tests.support.scripted_router import to


def play(person, model, text, tool, arguments):
    model.script(to(tool.partition("_")[0]), calls(tool, **arguments))
    person.say(text)
    return len(person.amounts() + person.reminders() + person.memories()), person.awaiting


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("面条十八块五", "ledger_insert", {"amount": 18.5, "note": "面条"}),
        ("dinner 90 split among 3 people", "ledger_insert", {"amount": "90/3", "note": "dinner"}),
        ("2 coffees at 15 each", "ledger_insert", {"amount": "30"}),
        ("paid next month's rent, 2000", "ledger_insert", {"amount": "2000", "note": "rent"}),
        ("gym friday 3pm", "schedule_insert", {"when": "friday 3pm", "before": "0 min"}),
        ("tickets €24", "ledger_insert", {"amount": "24", "currency": "EUR"}),
        ("tea 12 yesterday", "ledger_insert", {"amount": "12", "when": "2027-06-08"}),
        ("tea 12", "ledger_insert", {"amount": "12", "when": "today"}),
        ("dentist on friday, it's at 3pm", "schedule_insert", {"text": "dentist", "when": "2027-06-11T15:00"}),
        ("每周五晚上8点倒垃圾", "schedule_insert", {"text": "倒垃圾", "when": "every friday 8pm"}),
        ("I can't eat peanuts", "memory_save", {"content": "Cannot eat peanuts"}),
    ],
)
def test_a_grounded_write_is_made_at_once(eve, model, text, tool, arguments):
    assert play(eve, model, text, tool, arguments) == (1, None)


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("had some tea", "ledger_insert", {"amount": "15"}),
        ("tea 12", "ledger_insert", {"amount": "120"}),
        ("tea 12", "ledger_insert", {"amount": "12*10"}),
        ("三杯茶", "ledger_insert", {"amount": "3"}),
        ("tickets €24", "ledger_insert", {"amount": "24"}),
        ("tea 12", "ledger_insert", {"amount": "12", "currency": "USD"}),
        ("tea 12", "ledger_insert", {"amount": "12", "when": "yesterday"}),
        ("tea 12 yesterday", "ledger_insert", {"amount": "12"}),
        ("I wish I had 500 for a bike", "ledger_insert", {"amount": "500"}),
        ("dentist tomorrow", "schedule_insert", {"text": "dentist", "when": "tomorrow 3pm"}),
        ("dentist tomorrow 3pm", "schedule_insert", {"text": "dentist", "when": "3pm"}),
        ("dentist friday 3pm", "schedule_insert", {"text": "dentist", "when": "every friday 3pm"}),
        ("dentist friday 3pm", "schedule_insert", {"text": "dentist", "when": "friday 3pm", "before": "1 hour"}),
        ("note this down", "memory_save", {"content": "Lives in Paris"}),
    ],
)
def test_an_ungrounded_write_waits_for_a_yes(eve, model, text, tool, arguments):
    assert play(eve, model, text, tool, arguments) == (0, "confirmation")
    eve.say("yes")
    assert len(eve.amounts() + eve.reminders() + eve.memories()) == 1


def test_a_tools_result_grounds_an_amount_but_a_row_number_does_not(eve, model):
    eve.do("ledger_insert", amount="17", note="canteen")
    for amount, awaiting in (("17", None), ("2", "confirmation")):
        model.script(to("ledger"), calls("ledger_get_latest"), calls("ledger_insert", amount=amount, note="canteen"))
        eve.say("same again at the canteen")
        assert eve.awaiting == awaiting
    assert eve.amounts() == ["17.00", "17.00"]


def test_an_amount_is_booked_as_often_as_it_was_said(eve, model):
    model.script(to("ledger"), calls_many(*[("ledger_insert", {"amount": "2", "note": "bus"})] * 3))
    eve.say("bus 2, bus 2")
    assert (eve.amounts(), eve.awaiting) == (["2.00", "2.00"], "confirmation")


@pytest.mark.parametrize(
    "read",
    [calls("calculator", expression="7*11"), calls("ledger_list", match="tea 77"), calls("ledger_summary", match="77")],
)
def test_a_model_cannot_ground_a_number_by_passing_it_through_a_tool(eve, model, read):
    model.script(to("ledger"), read, calls("ledger_insert", amount="77"))
    eve.say("had some tea")
    assert (eve.amounts(), eve.awaiting) == ([], "confirmation")


@pytest.mark.parametrize(
    ("text", "arguments", "awaiting"),
    [
        ("我搬到东京了", {"timezone": "Asia/Tokyo"}, None),
        ("use japanese yen from now on", {"currency": "JPY"}, None),
        ("call me Eve", {"name": "Eve", "currency": "JPY"}, "confirmation"),
    ],
)
def test_a_time_zone_or_currency_must_have_been_named(eve, model, text, arguments, awaiting):
    model.script(to("memory"), calls("update_user_profile", **arguments))
    eve.say(text)
    assert eve.awaiting == awaiting


def test_a_sum_on_the_users_own_price_is_grounded(eve, model):
    model.script(to("ledger"), calls("calculator", expression="45*1.2"), calls("ledger_insert", amount="54"))
    eve.say("brunch 45 with the usual tip")
    assert eve.amounts() == ["54.00"]


def test_a_change_may_repeat_the_words_and_the_day_of_its_receipt(eve, model):
    play(eve, model, "dentist friday 3pm", "schedule_insert", {"text": "dentist", "when": "friday 3pm"})
    play(eve, model, "make it 4pm", "schedule_update", {"ids": [1], "text": "dentist", "when": "2027-06-11T16:00"})
    assert eve.reminders() == [("dentist", "2027-06-11T16:00")]


@pytest.mark.parametrize(
    ("text", "arguments", "working"),
    [
        ("groceries 84.20, split 60/40", {"amount": "84.20*0.6"}, "Worked out: 84.20*0.6 = 50.52"),
        ("外套599打八折", {"amount": "599*0.8"}, "推算：599*0.8 = 479.2"),
        ("gave 50 for the logs, got 15 back", {"amount": "35"}, "Worked out: 50-15 = 35"),
        ("dinner 90 with 2 friends, my share", {"amount": "90/3"}, "Worked out: 90/3 = 30"),
    ],
)
def test_an_amount_that_is_worked_out_is_stored_with_its_working(eve, model, text, arguments, working):
    model.script(to("ledger"), calls("ledger_insert", **arguments))
    assert working in eve.say(text)
    assert (len(eve.amounts()), eve.awaiting) == (1, None)


def test_a_correction_may_use_the_numbers_of_the_message_before(eve, model):
    play(eve, model, "3 tickets at 13.50", "ledger_insert", {"amount": "3*13.50"})
    play(eve, model, "make that 4 tickets", "ledger_update", {"ids": [1], "amount": "4*13.50"})
    assert eve.amounts() == ["54.00"]


def test_a_day_may_be_shared_by_several_appointments(eve, model):
    model.script(to("schedule"), calls_many(*(("schedule_insert", {"when": f"2027-06-15 {n}:00"}) for n in (9, 15))))
    eve.say("on the 15th: dentist at 9am, then the bank around 3")
    assert [at for _, at in eve.reminders()] == ["2027-06-15T09:00", "2027-06-15T15:00"]


@pytest.mark.parametrize(("day", "awaiting"), [("07", None), ("09", "confirmation")])
def test_a_time_counted_from_a_remembered_day_is_checked(eve, model, day, awaiting):
    eve.do("memory_save", content="Mum's birthday is on August 14")
    when = f"a week before Mum's birthday = 2027-08-{day}"
    model.script(to("schedule"), calls("schedule_insert", text="Mum's birthday", when=when))
    reply = eve.say("remind me a week before Mum's birthday")
    assert eve.awaiting == awaiting
    assert ("I worked out this time" if awaiting else "Worked out: Aug 14 − a week") in reply


@pytest.mark.parametrize(
    ("when", "stored"),
    [("morra at 11 = tomorrow 11:00", 1), ("morra at 11 = tomorrow 15:00", 0), ("the morn = tomorrow 11:00", 0)],
)
def test_dialect_may_be_restated_as_far_as_it_was_said(eve, model, when, stored):
    model.script(to("schedule"), calls("schedule_insert", text="bins", when=when))
    reply = eve.say("bins oot morra at 11")
    assert (len(eve.reminders()), f"Worked out: {when}" in reply) == (stored, bool(stored))
