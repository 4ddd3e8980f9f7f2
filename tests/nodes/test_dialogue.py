"""Whole exchanges with no model."""

import pytest

from daykeeper.language.lexicon import LANGUAGES
from daykeeper.language.wording import replies


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n ", "empty"),
        pytest.param("taxi 20 " * 100_000, "too long", id="long"),
        ("taxi\0 20", "NUL"),
        ("taxi 20 \ud83d", "broken character"),
        ("taxi -20", "more than zero"),
        ("taxi $900000000", "too large"),
        ("remind me yesterday at 3pm to call", "already passed"),
        ("remind me on february 30 to call", "isn't a date"),
        ("set my time zone to Mars/Olympus", "Mars/Olympus"),
    ],
)
def test_bad_input_gets_a_clear_message_and_stores_nothing(ann, text, message):
    assert message in ann.say(text)
    assert ann.amounts() == ann.reminders() == []
    assert len(ann.state["messages"][0].content) <= 4001
    assert ann.say("bus 3").startswith("Recorded")


def test_a_message_may_come_as_content_blocks_or_with_any_id(ann):
    for _ in range(2):
        ann.say([{"type": "text", "text": "taxi 20"}], id="\0" + "x" * 5000)
    assert ann.amounts() == ["20.00"]


def test_a_list_comes_as_a_table_too(ann):
    for text in ("taxi 20", "bus 3", "list today's expenses"):
        ann.say(text)
    assert list(ann.state["cards"][0]["table"]["columns"]) == ["id", "date", "note", "category", "amount"]


def test_without_a_model_it_says_so_and_does_not_pretend(ann):
    assert "can't chat about that" in ann.say("write me a poem about autumn")
    assert (ann.state["routes"], ann.state["needs_model"]) == (["conversation"], True)


def test_replies_follow_the_language_of_the_message(ann):
    assert ann.say("打车 20").startswith("已记账")
    assert ann.say("ktv 88").startswith("已记账")
    assert ann.say("I paid 5 for a coffee").startswith("Recorded")


def test_a_question_outlives_one_unrelated_message_but_not_two(ann):
    ann.say("remind me to water the basil")
    assert ann.awaiting == "answer"
    ann.say("taxi 20")
    ann.say("tomorrow at 7pm")
    assert ann.reminders() == [("water the basil", "2027-06-10T19:00")]

    for text in ("remind me to buy soil", "bus 3", "bus 4", "tomorrow at 8pm"):
        ann.say(text)
    assert len(ann.reminders()) == 1


def test_two_questions_are_asked_one_after_the_other(ann):
    ann.say("remind me to water the basil")
    assert "soil" in ann.say("remind me to buy soil")
    assert "basil" in ann.say("tomorrow at 8pm").splitlines()[-1]
    ann.say("friday at 7pm")
    assert ann.reminders() == [("buy soil", "2027-06-10T20:00"), ("water the basil", "2027-06-11T19:00")]


def test_a_choice_is_made_by_its_number(ann):
    for text in ("taxi 20", "bus 3", "taxi 30", "delete the taxi entry"):
        ann.say(text)
    assert ann.awaiting == "answer"
    ann.say("1")
    assert ann.amounts() == ["3.00", "30.00"]


@pytest.mark.parametrize(
    ("answers", "left"),
    [(["yes"], 0), (["no"], 2), (["no", "yes"], 2), (["hello", "yes"], 2), (["yes", "undo"], 2)],
)
def test_only_a_prompt_yes_applies_a_proposal(ann, answers, left):
    for text in ("taxi 20", "bus 3", "delete all of today's entries"):
        ann.say(text)
    assert ann.awaiting == "confirmation"
    for answer in answers:
        ann.say(answer)
    assert (len(ann.amounts()), ann.awaiting) == (left, None)


def test_a_yes_in_another_thread_confirms_nothing(ann):
    for text in ("taxi 20", "bus 3", "delete all of today's entries"):
        ann.say(text)
    ann.say("yes", thread="other")
    assert len(ann.amounts()) == 2


def test_undo_reverts_the_whole_of_the_last_turn(ann):
    ann.say("bus 3")
    ann.say("taxi 20, and remind me tomorrow at 9am to file the receipt")
    ann.say("undo")
    assert (ann.amounts(), ann.reminders()) == (["3.00"], [])


def test_a_stopped_turn_says_what_it_did_and_does_no_more(ann):
    text = "taxi 20, and remind me tomorrow at 9am to file the receipt"
    ann.say(text, id="early", interrupt_before=["ledger"])
    assert ann.keeper.stop(ann.id, ann.thread(), "early")["messages"][0].content == "Stopped. Nothing was changed."
    assert ann.keeper.graph.invoke(**ann.message(text) | {"input": None})["messages"][-1].content.startswith("Stopped")
    assert ann.amounts() == ann.reminders() == []

    ann.say("bus 3", id="late", interrupt_before=["reply"])
    assert ann.keeper.stop(ann.id, ann.thread(), "late")["messages"][0].content.splitlines() == [
        "Stopped. This was already done:",
        "Recorded #1  bus CN¥3.00 · Transport · Jun 9",
    ]


@pytest.mark.parametrize("text", ["undo, taxi 38", "撤销，打车38"])
def test_an_undo_runs_before_the_entry_beside_it(ann, text):
    ann.say("lunch 20")
    ann.say(text)
    assert ann.amounts() == ["38.00"]


def test_undo_asks_when_the_last_request_changed_nothing(ann):
    for text in ("lunch 20", "taxi -5", "undo"):
        ann.say(text)
    assert (ann.awaiting, ann.amounts()) == ("confirmation", ["20.00"])


def test_a_total_never_counts_what_the_same_reply_deleted(ann):
    ann.say("晚饭 32")
    assert "支出 ¥20.00" in ann.say("删掉最后一笔，今天花了多少，午饭20")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_in_the_help_works_without_a_model(ann, language):
    lines = replies(language)["set"]["help"].split("\n\n")[1].splitlines()
    for example in (each for line in lines for each in line.split("  ")[-1].split(" · ")):
        ann.say(example.strip())
        assert ann.state["cards"][0]["status"] == "done", example


def test_a_bare_number_is_of_what_the_last_reply_was_about(ann):
    for text in ("remind me at 7pm to run", "taxi 20", "bus 3", "how much did I spend today?", "delete #1"):
        ann.say(text)
    assert (ann.amounts(), len(ann.reminders())) == (["3.00"], 1)
