"""A memory stops being current when it is contradicted, runs out or is forgotten, and at no other time."""

import json
import random

import pytest
from sqlalchemy import text

from daykeeper.tests.support.person import Person


def save(person, *contents):
    return [person.do("memory_save", content=content) for content in contents][-1]


def statuses(person):
    return [memory["status"] for memory in person.export()["memories"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Beijing", "I moved to Hangzhou"),
        ("I live in Leeds", "I don't live in Leeds any more"),
        ("I work at Acme", "Big news, I work for Initech now"),
        ("my bike lock code is 4410", "My bike lock code is 9021"),
        ("my dentist is Dr Rao", "my new dentist is Dr Silva"),
        ("The tent is in the attic", "I put the tent under the stairs"),
        ("I hate coriander", "I like coriander now"),
        ("I'm allergic to eggs", "I'm no longer allergic to eggs"),
        ("I'm vegetarian", "I eat meat again"),
        ("I'm single", "I got married last month"),
        ("我住在西安", "去年搬到了青岛"),
        ("我在银行上班", "我跳槽到保险公司了"),
        ("我妈的手机号是13800000000", "我妈手机号换成13900000000了"),
        ("我不喝咖啡", "我现在开始喝咖啡了"),
        ("I live in Beijing", "我搬到杭州了"),
    ],
)
def test_a_new_fact_replaces_the_one_it_contradicts(ann, old, new):
    save(ann, old, new)
    assert (ann.memories(), statuses(ann)) == ([new], ["replaced", "current"])
    ann.do("undo")
    assert (ann.memories(), statuses(ann)) == ([old], ["current"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Beijing", "My sister lives in Hangzhou"),
        ("I live in Beijing", "I used to live in Paris"),
        ("I live in Beijing", "I might move to Paris"),
        ("I live in Beijing", "I live in a small flat"),
        ("I live in Beijing", "My address is 12 Dongsi Street"),
        ("I live in Beijing", "I'm living in Rome until August"),
        ("I live in Beijing", "I don't live in Shanghai"),
        ("I'm allergic to eggs", "I'm allergic to penicillin"),
        ("my friend lives in Oslo", "my friend lives in Lima"),
        ("my cat is called Pip", "my cat is called Olive"),
        ("my rent is 900", "my rent is outrageous"),
        ("Kim: I live in Oslo", "Kim: I moved to Lima"),
        ("我住在西安", "我下个月搬到青岛"),
        ("我住在西安", "我姐搬家了，现在住青岛"),
        ("我住在西安", "如果我搬到青岛"),
        ("我女儿住在西安", "这周我女儿住奶奶家"),
        ("我喜欢吃辣", "我喜欢爬山"),
    ],
)
def test_facts_that_can_both_be_true_both_stay(ann, old, new):
    save(ann, old, new)
    assert ann.memories() == [old, new]


def test_what_else_a_replaced_memory_said_is_kept(ann):
    save(ann, "I live in Beijing and work at Acme", "I moved to Hangzhou")
    assert ann.memories() == ["I moved to Hangzhou", "work at Acme"]


def test_replacing_several_is_no_proposal_and_is_undone_as_one(ann):
    save(ann, "I live in Beijing", "My address is 12 Dongsi Street")
    assert ann.call("memory_save", content="I moved to Hangzhou").text.count("No longer current") == 2
    ann.do("undo")
    assert len(ann.memories()) == 2


def test_history_and_source_are_answered(ann, clock):
    ann.say("remember that I live in Beijing")
    clock.advance(days=30)
    ann.say("remember that I moved to Hangzhou")
    assert ann.call("memory_history", query="where did I live?").text.endswith("I live in Beijing · Jun 9 – Jul 9")
    why = ann.call("memory_explain", match="Hangzhou").text
    assert "you said: “remember that I moved to Hangzhou”" in why
    assert "It replaced “I live in Beijing”" in why
    assert [each["content"] for each in ann.do("memory_search", query="where do I live")] == ["I moved to Hangzhou"]


def test_moving_back_is_a_new_memory(ann):
    save(ann, "I live in Beijing", "I live in Hangzhou", "I live in Beijing")
    assert statuses(ann) == ["replaced", "replaced", "current"]


@pytest.mark.parametrize("again", ["i live in beijing.", "Ｉ live  in Beijing", "I'm living in Beijing"])
def test_the_same_thing_in_other_words_is_stored_once(ann, again):
    save(ann, "I live in Beijing", again)
    assert statuses(ann) == ["current"]


@pytest.mark.parametrize(
    ("content", "last_day"),
    [
        ("I'm in Chengdu this week", 13),
        ("the car is parked in bay 12 today", 9),
        ("I'm using a loan laptop until Friday", 11),
        ("I'm off sick for 2 days", 11),
        ("我明天在天津开会", 10),
        ("我在老家待到周六", 12),
        ("no sugar until Friday", 11),
        ("my hotel room is 412 tonight", 9),
        ("本周的门禁密码是7788", 13),
    ],
)
def test_a_passing_thing_expires(ann, clock, content, last_day):
    save(ann, content)
    clock.set(f"2027-06-{last_day:02}T23:59")
    assert ann.memories() == [content]
    clock.advance(minutes=1)
    assert (statuses(ann), ann.do("memory_list"), ann.do("memory_search", query=content)) == (["expired"], [], [])
    assert content in ann.call("memory_history").text


def test_a_lasting_thing_does_not_expire_for_naming_a_time(ann, clock):
    lasting = [
        "my passport expires next month",
        "the pharmacy is open until 9pm",
        "I started a new job this week",
        "Kim: I'm in Chengdu this week",
        "I didn't learn to swim until August",
        "I'm at the gym every Monday",
        "我从下周起在家办公",
        "我今天发现自己对虾过敏",
    ]
    save(ann, *lasting)
    clock.advance(days=900)
    assert ann.memories() == lasting


def test_an_allergy_never_expires_whatever_the_caller_says(ann):
    saved = ann.do("memory_save", content="I'm allergic to pollen", until="Friday", type="event")
    assert (saved["expires_at"], saved["type"], saved["importance"]) == (None, "constraint", 5)
    assert ann.call("memory_update", ids=[1], until="Friday").code == "memory.allergy_stays"


def test_an_end_can_be_given_moved_and_lifted(ann):
    assert ann.call("memory_save", content="no sugar", until="2027-06-20").text.endswith("until Jun 20")
    assert "until Jun 30" in ann.call("memory_update", match="sugar", until="June 30").text
    assert ann.do("memory_update", match="sugar", until="never", importance=5)[0]["expires_at"] is None
    assert ann.call("memory_save", content="no salt", until="yesterday").code == "memory.already_over"


def test_a_profile_change_retires_only_what_it_contradicts(ann):
    save(ann, "my name is Annie", "my time zone is Tokyo", "my currency is euros", "I live in Beijing")
    ann.do("update_user_profile", name="Ann", timezone="Asia/Tokyo", currency="USD")
    assert ann.memories() == ["my time zone is Tokyo", "I live in Beijing"]
    ann.do("undo")
    assert len(ann.memories()) == 4


@pytest.mark.parametrize("contents", [["I hum"], ["I live in Oslo", "I live in Lima"]])
def test_forgetting_everything_is_a_proposal_and_takes_the_history(ann, contents):
    save(ann, *contents)
    proposed = ann.call("memory_delete", scope="all")
    assert (proposed.status, len(statuses(ann))) == ("proposed", len(contents))
    assert ann.keeper.confirm(ann.id, proposed.proposal_id).ok
    assert statuses(ann) == []


def test_a_forgotten_memory_is_in_no_table_once_undo_lapses(new_keeper, new_database_url, clock):
    ann = Person.new(new_keeper(database_url=new_database_url()))
    save(ann, "my safe code is zq7713")
    ann.do("memory_delete", match="safe")
    clock.advance(days=8)
    ann.keeper.run_jobs()
    with ann.keeper.database.transaction() as connection:
        for table in connection.scalars(text("SELECT tablename FROM pg_tables WHERE schemaname = 'daykeeper'")).all():
            assert not connection.scalar(text(f"SELECT count(*) FROM {table} t WHERE t::text LIKE '%zq7713%'")), table


def test_an_export_imports_whole(ann, keeper, clock, tmp_path):
    bob = Person.new(keeper)
    save(ann, "I live in Oslo", "I moved to Lima", "I'm in Cusco today", "my sister is called Ida")
    clock.advance(days=2)
    (tmp_path / "ann.json").write_text(json.dumps(ann.export()))
    assert bob.keeper.import_file(bob.id, tmp_path / "ann.json").ok
    assert bob.export()["memories"] == ann.export()["memories"]
    save(bob, "I live in Quito")
    assert statuses(bob) == ["replaced", "replaced", "expired", "current", "current"]


def test_any_run_of_moves_and_undos_leaves_the_last_home_standing(ann):
    chance, homes = random.Random(6), []
    for _ in range(40):
        if homes and chance.random() < 0.35:
            ann.do("undo")
            homes.pop()
        elif (home := f"I live in {chance.choice(['Oslo', 'Lima', 'Quito'])}") not in homes[-1:]:
            homes.append(save(ann, home)["content"])
        assert ann.memories() == homes[-1:]
