"""Offers, unread messages and learned wordings over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from daykeeper.domain.conversation.pending import MAX_LISTED
from daykeeper.tests.app.web.chatting import GUESSED, LOST


def pending(api, **options):
    return api.get("/pending", **options).raise_for_status().json()["items"]


def turns(api, person):
    query = {"thread": person.thread(), "limit": 200}
    return api.get("/chat/turns", params=query).raise_for_status().json()["items"][::-1]


def settle(api, item, choice):
    message = {"thread": item["thread"], "text": item["say"][choice]}
    return api.post("/chat/messages", json=message).raise_for_status().json()


def kinds(api):
    return [each["kind"] for each in api.get("/ledger/entries").json()["items"]]


def test_they_are_listed_for_their_user_alone_until_they_are_settled(server, api, ann, bob):
    ann.say(GUESSED["en"])
    ann.say(LOST["en"], thread="other")
    unread, offer = pending(api)
    assert (offer["kind"], offer["text"], offer["thread"]) == ("offer", GUESSED["en"], ann.thread())
    assert len(offer["preview"]) == 1 and "¥3.00" in offer["preview"][0]
    assert offer["say"].keys() == {"yes", "no", "again", *offer["choices"]}
    assert (unread["kind"], unread["preview"], unread["thread"]) == ("unread", [], ann.thread("other"))
    assert unread["say"].keys() == {"no", "again", *unread["choices"]}

    his = server.client(bob)
    assert pending(his) == []
    settle(his, offer | {"thread": bob.thread()}, "yes")
    assert (bob.amounts(), turns(his, bob)[0]["settles"], len(pending(api))) == ([], None, 2)

    settle(api, unread, "no")
    settle(api, offer, "income")
    assert (pending(api), kinds(api)) == ([], ["income"])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_offers_card_stays_open_through_other_messages_and_days_and_is_booked_once(api, ann, clock, language):
    api.headers["Accept-Language"] = language
    ann.say(GUESSED[language])
    ann.say("help")
    clock.advance(days=3)
    card = turns(api, ann)[0]["cards"][-1]
    assert (card["proposal"]["state"], card["proposal"]["yes"]) == ("open", card["pending"]["say"]["yes"])

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: settle(api, card["pending"], "yes"), range(3)))
    first, second, *taps = turns(api, ann)
    assert kinds(api) == ["expense"]
    assert (first["cards"][-1]["proposal"]["state"], first["cards"][-1]["pending"]) == ("applied", None)
    assert [each["settles"] for each in taps] == [{"choice": "yes", "text": GUESSED[language]}] * 3
    assert (first["settles"], second["settles"]) == (None, None)


@pytest.mark.parametrize(("choice", "state"), [("no", "rejected"), ("income", "lapsed")])
def test_a_card_closes_when_it_is_settled_from_another_conversation(api, ann, choice, state):
    ann.say(GUESSED["en"])
    settle(api, pending(api)[0] | {"thread": ann.thread("other")}, choice)
    card = turns(api, ann)[0]["cards"][-1]
    assert (card["proposal"]["state"], card["pending"]) == (state, None)


def test_a_reply_that_asks_about_several_lines_has_one_set_of_buttons(api, ann):
    ann.say(f"{LOST['zh']}\n{GUESSED['en']}")
    asking = [card for card in turns(api, ann)[0]["cards"] if card["pending_id"]]
    assert [bool(card["pending"]) for card in asking] == [False, True]


def test_cards_stay_open_beyond_what_the_list_holds(api, ann):
    for _ in range(MAX_LISTED + 1):
        ann.say(LOST["en"])
    assert len(pending(api)) == MAX_LISTED
    assert all(turn["cards"][-1]["pending"] for turn in turns(api, ann))


def test_a_learned_wording_is_listed_forgotten_and_brought_back(server, api, ann, bob):
    ann.say(GUESSED["en"])
    settle(api, pending(api)[0], "yes")
    [wording] = api.get("/wordings").json()["items"]
    assert (wording["wording"], wording["act"]) == ("beer {amount} and counting", "expense")
    his, path = server.client(bob), f"/wordings/{wording['id']}"
    assert (his.get("/wordings").json()["items"], his.delete(path).status_code) == ([], 404)

    forgotten = api.delete(path).raise_for_status().json()
    assert (api.get("/wordings").json()["items"], api.delete(path).status_code) == ([], 404)
    ann.say(GUESSED["en"])
    assert (ann.awaiting, kinds(api)) == ("confirmation", ["expense"])
    api.post("/undo", json={"change_id": forgotten["change_id"]}).raise_for_status()
    assert [each["id"] for each in api.get("/wordings").json()["items"]] == [wording["id"]]


def test_wordings_come_a_page_at_a_time(api, ann):
    for word in ("one", "two", "three"):
        ann.do("wording_learn", wording=word + " {amount}", act="income")
    first = api.get("/wordings", params={"limit": 2}).json()
    rest = api.get("/wordings", params={"cursor": first["next_cursor"]}).json()
    assert [each["wording"].split()[0] for each in first["items"] + rest["items"]] == ["three", "two", "one"]
