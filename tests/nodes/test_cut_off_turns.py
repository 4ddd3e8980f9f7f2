"""Turns that were cut off, and retried or followed by something else."""

import pytest

from daykeeper.domain.conversation import turns


@pytest.fixture
def asked(ann):
    """Has two coffees and two taxis, and was asked whether to delete the coffees."""
    for text in ("coffee 4", "coffee 5", "taxi 20", "taxi 30"):
        ann.say(text)
    ann.say("delete all the coffee entries", id="coffees")
    assert ann.awaiting == "confirmation"
    return ann


def test_a_retried_yes_answers_the_proposal_that_it_was_said_to(asked):
    asked.say("yes", id="yes", interrupt_before=["reply"])
    asked.say("delete all the taxi entries")
    assert "coffee" in asked.say("yes", id="yes")
    assert asked.amounts() == ["20.00", "30.00"]


def test_after_an_old_preview_comes_again_a_yes_applies_neither(asked):
    asked.say("delete all the taxi entries")
    asked.say("delete all the coffee entries", id="coffees")
    assert "no longer open" in asked.say("yes")
    assert len(asked.amounts()) == 4


@pytest.mark.parametrize("then", ["no", "hello", None])
def test_a_proposal_that_a_cut_off_yes_applied_is_never_called_unapplied(asked, then):
    asked.say("yes", id="yes", interrupt_before=["reply"])
    reply = asked.say(then) if then else asked.keeper.stop(asked.id, asked.thread(), "yes")["messages"][0].content
    assert "has been made" in reply
    assert asked.amounts() == ["20.00", "30.00"]


def test_undo_gets_past_a_turn_that_was_finished_after_a_later_one(ann):
    text = "taxi 20. How much did I spend? Also remind me at 7pm to run"
    ann.say(text, id="m", interrupt_before=["reply"])
    assert ann.reminders() == []
    ann.do("ledger_update", ids=1, amount=25)
    ann.say(text, id="m")
    assert (ann.amounts(), len(ann.reminders())) == (["25.00"], 1)
    for _ in range(2):
        if (outcome := ann.call("undo")).proposal_id:
            ann.keeper.confirm(ann.id, outcome.proposal_id)
    assert ann.amounts() == ann.reminders() == []


@pytest.mark.parametrize("cut_off", [["ledger"], None])
def test_an_id_that_comes_again_with_other_words_is_refused(ann, cut_off):
    ann.say("taxi 20", id="m", interrupt_before=cut_off)
    assert "different message" in ann.say("bus 3", id="m")
    assert (ann.state["cards"][0]["status"], ann.awaiting) == ("failed", None)
    assert "20.00" in ann.say("taxi 20", id="m")
    assert ann.amounts() == ["20.00"]


def test_a_try_that_stored_no_plan_gives_way_to_the_next(ann):
    with ann.keeper.database.transaction() as connection:
        turns.begin(connection, ann.id, ann.thread(), "m", "taxi 20", ann.keeper.clock())
    assert "3.00" in ann.say("bus 3", id="m")
    with ann.keeper.database.transaction() as connection:
        assert turns.of_message(connection, ann.thread(), "m").text == "bus 3"


def test_a_message_whose_secret_was_hidden_is_still_known_again(ann):
    text = "send my reminders to ntfy://hush"
    assert ann.say(text, id="m") == ann.say(text, id="m")
    assert "different message" in ann.say("tea 3", id="m")
