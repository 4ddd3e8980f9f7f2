"""A guess is offered, a lost request is kept as unread, and settling either teaches its wording."""

import pytest

from daykeeper.tests.support.scripted_model import calls, fails
from daykeeper.tests.support.scripted_router import to

GUESS = "tea 4 and rising"
LOST = "get rid of the sprocket one"


def pending_id(person):
    return next(card["pending_id"] for card in person.state["cards"] if card.get("pending_id"))


def kinds(person):
    return [(entry["kind"], entry["amount"]) for entry in person.export()["ledger"]]


def test_a_guess_shows_what_it_would_store_and_stores_it_only_after_a_yes(ann):
    assert "4.00" in ann.say(GUESS)
    assert (ann.awaiting, ann.amounts()) == ("confirmation", [])
    assert ann.say("yes").startswith("Recorded")
    assert ann.amounts() == ["4.00"]


@pytest.mark.parametrize(
    ("answers", "stored"),
    [
        (["no"], []),
        (["income"], [("income", "4.00")]),
        (["no, 40", "yes"], [("expense", "40.00")]),
        (["that was 1 too much", "yes"], [("expense", "3.00")]),
        (["edit", "6", "yes"], [("expense", "6.00")]),
    ],
)
def test_an_offer_can_be_refused_read_otherwise_or_amended(ann, answers, stored):
    for text in ("bus 3", GUESS, *answers):
        ann.say(text)
    assert kinds(ann) == [("expense", "3.00"), *stored]
    assert "No message is waiting" in ann.say("pending")


def test_an_offer_outlives_other_messages_and_days_and_is_settled_once(ann, clock):
    ann.say(GUESS)
    number = pending_id(ann)
    ann.say("bus 3")
    clock.advance(days=3)
    assert GUESS in ann.say("pending", thread="other")
    ann.say(f"pending {number} yes", thread="other")
    assert "settled already" in ann.say(f"pending {number} yes")
    assert sorted((each["amount"], each["date"]) for each in ann.export()["ledger"]) == [
        ("3.00", "2027-06-09"),
        ("4.00", "2027-06-09"),
    ]


def test_a_retried_yes_books_once(ann):
    ann.say(GUESS)
    assert ann.say("yes", id="tap") == ann.say("yes", id="tap")
    assert ann.amounts() == ["4.00"]


def test_nobody_settles_anothers_offer(ann, bob):
    ann.say(GUESS)
    bob.say(f"pending {pending_id(ann)} yes")
    assert ann.amounts() == bob.amounts() == []


def test_the_clear_lines_of_a_list_are_booked_and_the_unclear_one_is_named(ann):
    assert "tea" in ann.say(f"bus 3\n{GUESS}\ntaxi 20")
    assert (ann.awaiting, ann.amounts()) == ("confirmation", ["3.00", "20.00"])


def test_a_yes_teaches_the_wording_to_that_user_until_it_is_removed(ann, bob):
    for text in (GUESS, "yes"):
        ann.say(text)
    assert ann.say("tea 5 and rising").startswith("Recorded")
    bob.say(GUESS)
    assert bob.awaiting == "confirmation"

    for wording in ann.do("wording_list"):
        ann.do("wording_delete", ids=[wording["id"]])
    ann.say("tea 6 and rising")
    assert ann.awaiting == "confirmation"


def test_a_yes_that_was_undone_teaches_nothing(ann):
    for text in (GUESS, "yes", "undo", GUESS):
        ann.say(text)
    assert (ann.awaiting, ann.amounts()) == ("confirmation", [])


def test_a_lost_request_is_kept_and_small_talk_is_not(ann):
    assert "unread" in ann.say(LOST)
    assert "unread" not in ann.say("what a lovely morning it is")
    waiting = ann.say("pending")
    assert LOST in waiting
    assert "lovely" not in waiting
    assert "OPENAI_API_KEY" not in waiting


def test_an_unread_message_is_read_again_once_there_is_a_model(ann, with_model, model):
    ann.say(LOST)
    number, helped = pending_id(ann), ann.on(with_model().keeper)
    model.script(to("memory"), calls("memory_save", content="the sprocket one"))
    helped.say(f"pending {number} again")
    assert ann.memories() == ["the sprocket one"]
    assert "No message is waiting" in ann.say("pending")


def test_a_guess_goes_to_the_model_whose_reading_teaches(with_model, model):
    eve = with_model()
    model.script(to("ledger"), calls("ledger_insert", amount="4", note="tea"))
    assert eve.say(GUESS).startswith("Recorded")
    assert eve.say("tea 5 and rising").startswith("Recorded")
    assert (eve.state["usage"]["model_calls"], eve.amounts()) == (0, ["4.00", "5.00"])


def test_a_guess_is_offered_when_the_model_is_down(with_model, model):
    eve = with_model()
    model.script(fails(503), fails(503))
    eve.say(GUESS)
    assert (eve.awaiting, eve.amounts()) == ("confirmation", [])
    eve.say("yes")
    assert eve.amounts() == ["4.00"]


def test_a_correction_after_a_lost_message_leaves_the_older_row_alone(ann):
    for text in ("taxi 20", LOST, "no, 240"):
        ann.say(text)
    assert ann.amounts() == ["20.00"]


def test_a_change_to_a_row_from_another_conversation_is_proposed(ann):
    ann.say("taxi 20", thread="earlier")
    ann.say("change the taxi to 25")
    assert (ann.awaiting, ann.amounts()) == ("confirmation", ["20.00"])
    ann.say("yes")
    assert ann.amounts() == ["25.00"]


def test_deleting_a_series_is_proposed(ann):
    for text in ("remind me every day at 8pm to water the basil", "cancel the basil reminder"):
        ann.say(text)
    assert (ann.awaiting, len(ann.reminders())) == ("confirmation", 1)


@pytest.mark.parametrize(("correction", "amount"), [("多记了3块", "17.00"), ("the lunch was 15", "15.00")])
def test_a_correction_changes_the_entry_and_adds_none(ann, correction, amount):
    for text in ("lunch 20", correction):
        ann.say(text)
    assert ann.amounts() == [amount]


def test_a_yes_to_an_offer_leaves_the_unread_line_beside_it_pending(ann):
    for text in (f"{GUESS}\nhow much did I spend on sprockets?", "yes"):
        ann.say(text)
    assert ann.amounts() == ["4.00"]
    assert "sprockets" in ann.say("pending")


@pytest.mark.parametrize(
    ("before", "text", "offered"),
    [
        ([], "groceries 50 split with noor", "Lent to noor"),
        (["向房东借了300"], "房东的300还了", "还给房东"),
        ([], "motel 90 dinner 20 cab 12 all acme expenses", "add entry: motel"),
        (["2 mugs 9 each"], "3 actually", "change entry"),
        (["gas 30", "snacks 8"], "the first one was 35", "change entry #1"),
        (["明晚7点跟小李吃饭", "买了束花88"], "他不来了 提醒撤了吧", "提醒"),
        ([], "MILK 3.10\nEGGS 4.20\nTOTAL 7.30", "add entry: MILK"),
        (["remind me about the webinar friday 1pm london time"], "actually make it 2", "change reminder"),
        (["remind me on the 27th at 8pm about the play"], "remind me at 6 that evening instead", "change reminder"),
    ],
)
def test_words_that_may_mean_more_than_they_say_are_offered(ann, before, text, offered):
    for each in before:
        ann.say(each)
    stored = ann.export()
    assert offered in ann.say(text)
    assert [ann.export()[rows] for rows in ("ledger", "reminders")] == [stored["ledger"], stored["reminders"]]


@pytest.mark.parametrize(
    ("before", "text", "reply"),
    [
        (["pizza 21.4"], "*21.45", "Updated #1"),
        (["pizza 21.4"], "how much was it again", "21.40"),
        (["tea 3", "tea 4"], "delete both teas", "2 items"),
        (["rent 900", "pens 4", "tape 2"], "delete all three", "3 items"),
        (["bagel 3", "cab 14"], "delete everything but the cab", "unread"),
        ([], "记住我的狗叫豆包，狗粮120", "已记账"),
        ([], "明天9点提醒我交300定金，今天晚饭30", "300定金"),
        (["petrol 60"], "fuel total this week", "60.00"),
        (["lunch 9"], "what did i spend on coffee", "no entry matches"),
        ([], "the recital is on 22 august, remind me a week before", "7 days ahead of Aug 22"),
        (["提醒我交报告"], "每天早上8点提醒我吃药 周末不用", "吃药"),
        ([], "新同事叫小吴 记一下 中午请他吃饭花了66", "已记住"),
    ],
)
def test_no_part_of_a_message_is_dropped(ann, before, text, reply):
    for each in before:
        ann.say(each)
    assert reply in ann.say(text)


def test_with_a_model_an_entry_among_other_words_is_read_by_it(ann, with_model, model):
    story = "paid 18 for parking, it was miles from the office"
    assert ann.say(story).startswith("Recorded")
    eve = with_model()
    model.script(calls("ledger_insert", amount="18", note="parking"))
    eve.say("lunch 12")
    assert not model.requests
    eve.say(story)
    assert (len(model.requests), eve.amounts()) == (1, ["12.00", "18.00"])
