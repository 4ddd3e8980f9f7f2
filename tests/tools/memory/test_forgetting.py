"""What is forgotten leaves every place that told of it."""

import json

import pytest
from sqlalchemy import text

from daykeeper.storage.backups.manifest import tables_in
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import says
from daykeeper.tests.support.scripted_router import to

SECRETS = ("zq77", "花生")


@pytest.fixture
def told(with_model, model, new_database_url):
    """Has told two things, and heard them back in lists, searches, a model's words and a draft's sources."""
    person = with_model(database_url=new_database_url())
    person.say("remember that my locker is zq77")
    person.say("what do you know about me?")
    person.say("lunch 28")
    person.do("memory_save", content="我对花生过敏")
    model.script(to("conversation", "talk"), says("Zq77 is your locker."), to("conversation", "talk"))
    model.script(says("别忘了你对花生过敏。"))
    person.say("tell me a story about the gym", thread="other")
    person.say("给我讲个关于晚饭的故事", thread="other")
    model.script(says("Dear cook"))
    person.do("note_draft", brief="ask the cook about my locker")
    assert all(each in json.dumps(person.export()["notes"], ensure_ascii=False) for each in SECRETS)
    return person


def places(person, api):
    """Those where a secret can be read."""
    turns = api.get("/admin/turns").json()["items"]
    traces = {each["trace_id"] for log in ("tool", "model") for each in api.get(f"/admin/{log}-calls").json()["items"]}
    seen = {
        "search": [person.do("conversation_search", query=each) for each in ("locker", "过敏")],
        "list": [api.get("/conversations", params={"q": each}).json() for each in ("", *SECRETS)],
        "chat": [api.get("/chat/turns", params={"thread": person.thread(each)}).json() for each in ("main", "other")],
        "export": person.export(),
        "log": [turns, *(api.get("/admin/trace", params={"user": person.id, "id": each}).json() for each in traces)],
    }
    return {name for name, shown in seen.items() if any(each in str(shown).lower() for each in SECRETS)}


def test_forgetting_everything_hides_it_everywhere_and_undo_and_redo_follow(told):
    with Served(told.keeper) as server:
        api = server.browser(server.promote(told))
        everywhere, said = places(told, api), told.export()["conversations"]
        assert len(everywhere) == 5
        told.say("forget everything")
        assert "zq77" in told.say("yes")
        assert places(told, api) == {"chat"}  # Its receipt, with Undo, stays until the next message.
        assert [each["title"] for each in told.export()["conversations"]] == ["lunch 28", ""]

        told.say("undo")
        assert places(told, api) == everywhere
        back = told.export()["conversations"]
        assert (back[0]["title"], back[0]["turns"][:3], back[1]) == (said[0]["title"], said[0]["turns"], said[1])
        told.say("redo")
        if told.awaiting:
            told.say("yes")
        told.say("tea 3")
        assert places(told, api) == set()


def test_it_is_in_no_table_once_undo_lapses(told, clock):
    told.say("forget everything")
    told.say("yes", id="yes")
    clock.advance(days=5)
    told.say("tea 3")
    clock.advance(days=3)
    told.keeper.run_jobs()
    with told.keeper.database.driver_connection() as connection:
        tables = tables_in(connection)
    with told.keeper.database.transaction() as connection:
        for table in tables:
            rows = str(connection.scalars(text(f"SELECT t::text FROM {table} t")).all()).lower()
            assert not [each for each in SECRETS if each in rows or each.encode().hex() in rows], table
    told.say("yes", id="yes")
    told.say("make it 4")
    assert told.amounts() == ["28.00", "4.00"]


def test_forgetting_one_thing_leaves_other_turns_and_no_trace_in_a_memory_told_with_it(ann):
    both = [{"content": each, "source": "my locker is zq77; tea"} for each in ("my locker is zq77", "tea")]
    ann.do("import_archive", archive={"format": 1, "memories": both})
    ann.say("tea 3")
    ann.do("memory_delete", match="locker")
    assert ("zq77" in str(ann.export()), ann.memories()) == (False, ["tea"])
    ann.do("memory_delete", match="tea")
    assert [each["text"] for each in ann.export()["conversations"][0]["turns"]] == ["tea 3"]


def test_another_users_turns_and_a_rejected_proposal_hide_nothing(ann):
    other = Person.new(ann.keeper)
    for person in (ann, other):
        person.say("remember that my locker is zq77")
    ann.say("forget everything")
    ann.say("no")
    assert ann.do("conversation_search", query="zq77")
    ann.do("memory_delete", match="locker")
    assert (ann.do("conversation_search", query="zq77"), len(other.do("conversation_search", query="zq77"))) == ([], 1)
