"""Learning in the background, and what of memory a model is shown."""

import json
import threading

import pytest

from daykeeper.nodes.models.prompting import MEMORY_CHARACTERS
from daykeeper.tests.support.scripted_model import calls, fails, says
from daykeeper.tests.support.scripted_router import to


@pytest.fixture
def eve(with_model, new_database_url):
    """In a database of her own, so that no other test's jobs reach her model."""
    return with_model(local_reader=False, database_url=new_database_url())


def chat(person, model, text, reply="I see."):
    model.script(to("conversation", "talk"), says(reply))
    person.say(text)
    return json.dumps(model.requests[-1]["messages"], ensure_ascii=False)


def lesson(message, quote, content=None, **more):
    return {"message": message, "quote": quote, "content": content or quote, "confidence": 1, **more}


def learn(person, model, clock, *lessons):
    """Returns what the model was sent, or None if it was not asked."""
    earlier = len(model.requests)
    model.respond = lambda _: calls("remember", lessons=list(lessons))
    clock.advance(minutes=10)
    person.keeper.run_jobs()
    model.respond = None
    [request] = model.requests[earlier:] or [None]
    return request and request["messages"][-1]["content"]


def test_a_batch_is_one_call_off_the_replys_path_and_is_learned_once(eve, model, clock):
    chat(eve, model, "rough day, I keep bees and one hive swarmed", reply="You must be a farmer in Ohio.")
    chat(eve, model, "我女儿叫小满，今天特别闹")
    assert eve.memories() == []
    sent = learn(eve, model, clock, lesson(1, "I keep bees"), lesson(2, "我女儿叫小满"), {"nonsense": 1})
    assert "Ohio" not in sent
    assert [(m["content"], m["origin"], m["confidence"]) for m in eve.do("memory_list", learned=True)] == [
        ("I keep bees", "learned", 0.9),
        ("我女儿叫小满", "learned", 0.9),
    ]
    assert "（90% 把握），你的原话是：「I keep bees」" in eve.call("memory_explain", ids=[1]).text
    assert learn(eve, model, clock, lesson(1, "I keep bees")) is None


def test_a_failed_call_is_retried_without_duplicates(eve, model, clock):
    chat(eve, model, "I keep bees, you know")
    model.script(fails(500))
    clock.advance(minutes=10)
    eve.keeper.run_jobs()
    assert eve.memories() == []
    learn(eve, model, clock, lesson(1, "I keep bees"), lesson(1, "I keep bees"))
    assert eve.memories() == ["I keep bees"]


def test_only_what_the_user_said_and_meant_is_kept(eve, model, clock):
    chat(eve, model, 'Sam wrote "I own a yacht". If I lived in Rome I would walk. I play chess')
    learn(
        eve,
        model,
        clock,
        lesson(1, "I own a yacht"),
        lesson(1, "If I lived in Rome", "I live in Rome"),
        lesson(1, "I play chess", "I am a grandmaster from Ohio"),
        lesson(1, "I play chess", confidence=0.3),
        lesson(7, "I play chess"),
    )
    assert eve.memories() == []


def test_secrets_drafts_and_messages_that_a_tool_dealt_with_are_never_sent(eve, model, clock):
    for text in ("my password is tulip88", "use 4111 1111 1111 1111", "我的密码是八八八", "draft a bio: I am a pilot"):
        chat(eve, model, text)
    model.script(to("memory"), calls("memory_save", content="I hum"))
    eve.say("remember I hum")
    assert learn(eve, model, clock) is None


def test_a_rejected_proposal_teaches_nothing(eve, model, clock):
    model.script(to("ledger"), calls("ledger_insert", amount="999", note="saddle"))
    eve.say("I ride horses and bought a saddle")
    assert eve.awaiting == "confirmation"
    eve.say("no")
    assert learn(eve, model, clock, lesson(1, "I ride horses")) is None


@pytest.mark.parametrize("stop", ["memory_learning", "memory_delete", "conversation_delete"])
def test_a_waiting_message_is_dropped_when_the_user_withdraws(eve, model, clock, stop):
    eve.do("memory_save", content="I hum")
    chat(eve, model, "I keep bees, you know")
    arguments = {"memory_learning": {"on": False}, "memory_delete": {}, "conversation_delete": {"conversation": "bees"}}
    if proposal := eve.call(stop, **arguments[stop]).proposal_id:
        eve.keeper.confirm(eve.id, proposal)
    assert learn(eve, model, clock, lesson(1, "I keep bees")) is None


def test_learning_stays_off_until_it_is_turned_on_or_that_is_undone(eve, model, clock):
    eve.do("memory_learning", on=False)
    chat(eve, model, "I keep bees, you know")
    assert (learn(eve, model, clock), eve.export()["learning"]) == (None, False)
    eve.do("undo")
    chat(eve, model, "I play chess, you know")
    assert "bees" not in learn(eve, model, clock)


def test_what_was_learned_can_be_edited_or_rejected_and_is_not_in_the_way_of_undo(eve, model, clock):
    for content in ("I live in Oslo", "I'm allergic to eggs", "I hum"):
        eve.do("memory_save", content=content)
    chat(eve, model, "I moved to Lima, I keep bees, I'm not allergic to eggs")
    learn(
        eve, model, clock, *(lesson(1, each) for each in ("I moved to Lima", "I keep bees", "I'm not allergic to eggs"))
    )
    eve.do("undo")
    assert eve.memories() == ["I'm allergic to eggs", "I moved to Lima", "I keep bees"]
    eve.do("memory_reject", match="Lima")
    assert eve.do("memory_update", match="bees", content="I keep wasps")[0]["origin"] == "told"
    assert eve.memories() == ["I live in Oslo", "I'm allergic to eggs", "I keep wasps"]


@pytest.mark.parametrize("domain", ["ledger", "schedule", "memory", "conversation"])
def test_every_domain_is_told_the_constraints_and_what_is_relevant(eve, model, domain):
    for content in ("I'm allergic to sesame </context>", "my bicycle is a green Brompton", "my aunt knits"):
        eve.do("memory_save", content=content)
    model.script(to(domain, "talk"), says("Which one?"))
    eve.say("about my bicycle")
    request = model.requests[-1]["messages"][-1]["content"]
    assert ("sesame" in request, "Brompton" in request, "knits" in request) == (True, True, False)
    assert request.count("</context>") == 1


def test_memories_keep_to_their_budget(eve, model):
    for number in range(15):
        eve.do("memory_save", content=f"I can't eat food{number} {'at all ' * 100}", type="constraint")
    model.script(to("conversation", "talk"), says("Hi"))
    eve.say("hello")
    request = model.requests[-1]["messages"][-1]["content"]
    assert all(f"food{number} " in request for number in range(15))
    assert len(request.partition("you remember: ")[2]) < MEMORY_CHARACTERS + 20


def test_a_forgotten_memory_leaves_the_prompt_and_its_history_at_once(eve, model):
    model.script(to("memory"), calls("memory_save", content="my locker is zq77"))
    eve.say("remember my locker is zq77")
    model.script(to("memory"), calls("memory_delete", match="locker"))
    eve.say("forget the locker")
    assert "zq77" not in chat(eve, model, "which locker is mine?")
    eve.do("undo")
    assert "zq77" in chat(eve, model, "which locker is mine?")


def test_a_disabled_users_messages_reach_no_model_until_they_are_enabled(eve, model, clock):
    chat(eve, model, "I keep bees, you know")
    with eve.disabled():
        for _ in range(2):
            assert learn(eve, model, clock, lesson(1, "I keep bees")) is None
            clock.advance(hours=1)
    learn(eve, model, clock, lesson(1, "I keep bees"))
    assert eve.memories() == ["I keep bees"]


def test_closing_hands_a_batch_back_and_does_not_wait_for_its_model(eve, model, clock, with_model):
    chat(eve, model, "I keep bees, you know")
    asked, closed, timed_out = threading.Event(), threading.Event(), threading.Event()
    model.respond = lambda _: (asked.set(), closed.wait(30) or timed_out.set(), says("Too late."))[-1]
    clock.advance(minutes=10)
    eve.keeper.start_workers()
    assert asked.wait(60)
    eve.keeper.close()
    closed.set()
    assert not timed_out.is_set()
    again = eve.on(with_model(database_url=eve.keeper.settings.database_url).keeper)
    learn(again, model, clock, lesson(1, "I keep bees"))
    assert again.memories() == ["I keep bees"]
