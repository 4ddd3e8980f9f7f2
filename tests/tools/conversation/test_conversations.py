import pytest

from daykeeper.tests.support.person import Person


@pytest.fixture
def talker(ann):
    ann.say("taxi 20", thread="first")
    ann.say("remember that my locker is 77", thread="second")
    return ann


def titles(person):
    return [each["title"] for each in person.do("conversation_list")]


def test_conversations_are_listed_by_their_first_message_latest_first(talker):
    assert titles(talker) == ["remember that my locker is 77", "taxi 20"]


def test_search_finds_ones_own_words_only(talker, bob):
    assert [each["conversation"] for each in talker.do("conversation_search", query="lockers")] == [2]
    assert bob.do("conversation_search", query="locker") == []


def test_new_and_switch_name_the_thread_to_go_on_in(talker):
    started = talker.call("conversation_new", title="Holiday")
    assert talker.do("conversation_current")["thread_id"] == started.next_thread
    assert talker.call("conversation_switch", conversation="taxi").next_thread == talker.thread("first")
    assert talker.do("conversation_current")["id"] == 1
    assert talker.call("conversation_switch", conversation="99").code == "conversation.no_match"


def test_renaming_and_deleting_can_be_undone(talker):
    talker.do("conversation_rename", conversation="1", title="Fares")
    assert talker.call("conversation_delete", conversation="Fares").text == "Conversation deleted #1  Fares"
    assert "Fares" not in titles(talker)
    assert talker.do("conversation_search", query="taxi") == []
    assert talker.call("undo").text == "Undone, restored #1  Fares"
    talker.do("undo")
    assert "taxi 20" in titles(talker)


def test_a_deleted_thread_starts_afresh_when_it_is_used_again(talker):
    talker.do("conversation_delete", conversation="1")
    talker.say("bus 3", thread="first")
    assert "taxi" not in repr(talker.state) + repr(talker.export()["conversations"])


def test_what_was_deleted_is_erased_once_undo_lapses(new_keeper, new_database_url, clock):
    person = Person.new(new_keeper(database_url=new_database_url()))
    person.say("remember that my secret word is marzipan")
    person.do("memory_save", content="Keep marzipan cold", idempotency_key="k")
    person.keeper.confirm(person.id, person.call("memory_delete", scope="all").proposal_id)
    person.do("conversation_delete", conversation="1")
    clock.advance(days=8)
    assert person.keeper.run_jobs() > 0
    assert person.keeper.run_jobs() == 0
    with person.keeper.database.transaction() as connection:
        for table in connection.exec_driver_sql(
            "SELECT tablename FROM pg_tables WHERE schemaname = 'daykeeper'"
        ).scalars():
            rows = connection.exec_driver_sql(f"SELECT * FROM daykeeper.{table}").all()
            assert "marzipan" not in repr(rows), table


def test_the_common_tools(ann):
    assert ann.do("calculator", expression="(2+3)*1.5") == {"result": "7.5"}
    assert ann.call("calculator", expression="9**9**9").code == "calculator.cannot"
    assert ann.do("now_time", timezone="London")["now"] == "2027-06-09T03:00:00+01:00"
    asked = ann.call("ask_user_question", questions=["How many?", "Which size?"], choices=["small", "large"])
    assert asked.text == "How many?\nWhich size?\n1. small\n2. large"
