import json

import pytest
from sqlalchemy import select

from daykeeper.domain.conversation.notes import MAX_TEXT
from daykeeper.domain.conversation.notes.note import drop_unused_versions, versions
from daykeeper.domain.core.changes import forget_old_changes
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to


def texts(person):
    return {note["title"]: [each["text"] for each in note["versions"]] for note in person.export()["notes"]}


def test_a_note_keeps_every_version_and_an_old_one_comes_back_as_a_new_one(ann):
    ann.do("note_save", title="Packing", text="socks")
    ann.do("note_append", note="packing", text="passport")
    ann.do("note_restore", note="#1", version=1)
    assert texts(ann) == {"Packing": ["socks", "socks\npassport", "socks"]}
    assert ann.do("note_read", note=1, version=2)["text"] == "socks\npassport"
    assert ann.call("note_compare", note=1).text.endswith("  socks\n- passport")
    assert [each["number"] for each in ann.do("note_versions")["versions"]] == [3, 2, 1]


def test_every_change_is_undone_in_turn(ann):
    ann.do("note_save", title="Packing", text="socks")
    ann.do("note_update", note=1, text="boots")
    ann.do("note_rename", note=1, title="Trip")
    ann.do("note_delete", note="trip")
    for expected in ({"Trip": ["socks", "boots"]}, {"Packing": ["socks", "boots"]}, {"Packing": ["socks"]}, {}):
        ann.do("undo")
        assert texts(ann) == expected


def test_an_undone_version_gives_up_its_number(ann):
    ann.do("note_save", title="Packing", text="socks")
    ann.do("note_update", note=1, text="boots")
    ann.do("undo")
    assert ann.call("note_read", version=2).code == "note.no_such_version"
    assert ann.do("note_search", query="boots") == []
    ann.do("note_update", note=1, text="sandals")
    assert texts(ann) == {"Packing": ["socks", "sandals"]}


def test_a_deleted_notes_text_is_erased_once_no_undo_can_reach_it(ann, clock):
    def tidied():
        with ann.keeper.unit(ann.id) as unit:
            forget_old_changes(unit.connection, clock())
            drop_unused_versions(unit.connection)
            return sorted(unit.connection.scalars(select(versions.c.text).where(versions.c.user_id == ann.id)))

    ann.do("note_save", text="kept")
    ann.do("note_save", text="private")
    ann.do("note_delete", note=2)
    assert tidied() == ["kept", "private"]
    clock.advance(days=8)
    assert tidied() == ["kept"]


def test_search_finds_words_in_either_language_with_titles_first(ann, bob):
    ann.do("note_save", title="Boiler", text="Serviced in May. 100% fine")
    ann.do("note_save", title="给房东的信", text=f"{'开头。' * 80}The boilers leak, 热水器也坏了。")
    assert [each["id"] for each in ann.do("note_search", query="boiler")] == [1, 2]
    [found] = ann.do("note_search", query="热水器")
    assert found["excerpt"].startswith("…") and "热水器也坏了" in found["excerpt"]
    assert [each["id"] for each in ann.do("note_search", query="%")] == [1]
    assert (bob.do("note_search", query="boiler"), bob.call("note_read", note=1).code) == ([], "note.no_such_id")


def test_a_preview_has_the_words_without_their_marks(ann):
    ann.do(
        "note_save",
        text="# Trip\n\n## To do\n- **Book** the *early* `G7`\n- See [the map](https://a.example)\n\n---\n2 * 3, 2*3",
    )
    [found] = ann.do("note_search", query="trip")
    assert found["excerpt"] == "Trip To do Book the early G7 See the map 2 * 3, 2*3"


def test_text_is_kept_as_written_but_for_its_line_ends(ann):
    ann.do("note_save", text="\ufeff    code\r\n\r\n{braces}  \r\nend\r\n")
    assert texts(ann) == {"code": ["    code\n\n{braces}  \nend"]}


@pytest.mark.parametrize(
    ("text", "code"),
    [(" \n", "note.empty"), ("x" * (MAX_TEXT + 1), "note.too_long"), ("a\0b", "input.unstorable")],
    ids=["empty", "long", "nul"],
)
def test_bad_text_is_refused(ann, text, code):
    assert (ann.call("note_save", text=text).code, texts(ann)) == (code, {})


def test_notes_go_through_export_and_import_once(ann, bob, tmp_path):
    ann.do("note_save", title="Will", text="first")
    ann.keeper.confirm(ann.id, ann.call("note_finalise").proposal_id)
    ann.do("note_update", note=1, text="second")
    (path := tmp_path / "ann.json").write_text(json.dumps(ann.export()))
    assert bob.keeper.import_file(bob.id, path).ok and bob.keeper.import_file(bob.id, path).ok
    assert (texts(bob), bob.do("note_read")["final_version"]) == ({"Will": ["first", "second"]}, 1)


@pytest.mark.parametrize(
    "fault", [{"final_version": 2}, {"versions": []}, {"versions": [{"text": " "}]}, {"title": ""}]
)
def test_an_export_with_a_broken_note_imports_nothing(ann, tmp_path, fault):
    good = {"title": "Good", "versions": [{"text": "fine"}]}
    (path := tmp_path / "notes.json").write_text(json.dumps({"format": 1, "notes": [good, good | fault]}))
    assert "Nothing was imported" in ann.keeper.import_file(ann.id, path).error
    assert texts(ann) == {}


@pytest.mark.parametrize(
    ("message", "tool", "shown"),
    [
        ("show my notes", "note_list", "Packing list"),
        ("what's in my notes?", "note_list", "Packing list"),
        ("我的笔记", "note_list", "装修计划"),
        ("read note 1", "note_read", "passport"),
        ("open my packing list note", "note_read", "passport"),
        ("what's in note #2?", "note_read", "地板"),
        ("打开装修计划笔记", "note_read", "地板"),
        ("看看笔记2", "note_read", "地板"),
        ("search my notes for passport", "note_search", "Packing list"),
        ("在笔记里找地板", "note_search", "装修计划"),
        ("versions of note 1", "note_versions", "Version 1"),
        ("download note 2", "note_download", "daykeeper notes save 2"),
        ("rename note 1 to Trip", "note_rename", "Trip"),
        ("delete note 1", "note_delete", "Packing list"),
        ("删除笔记2", "note_delete", "装修计划"),
        ("delete note 3", "note_delete", "no note #3"),
        ("把笔记2定稿", "note_finalise", "定稿"),
        ("note that my bike lock is blue", "memory_save", "bike lock"),
        ("search my notes for peanuts", "memory_search", "peanuts"),
        ("在笔记里找热水器", "note_search", "没有笔记"),
    ],
)
def test_notes_are_handled_without_a_model(ann, message, tool, shown):
    ann.do("memory_save", content="I am allergic to peanuts")
    ann.do("note_save", title="Packing list", text="passport")
    ann.do("note_save", title="装修计划", text="先铺地板")
    assert shown in ann.say(message)
    assert [card["tool"] for card in ann.state["cards"]] == [tool]
    assert "I am allergic to peanuts" in ann.memories()


@pytest.mark.parametrize(
    "message",
    [
        "delete it",
        "delete the first one",
        "delete my notes",
        "delete my last note",
        "删除这篇笔记",
        "should I delete note 1?",
    ],
)
def test_loose_words_after_a_note_delete_nothing_else(ann, message):
    ann.say("lunch 28")
    ann.do("memory_save", content="I am allergic to peanuts")
    ann.do("note_save", title="Packing list", text="passport")
    ann.say("read note 1")
    ann.say(message)
    assert (ann.amounts(), len(ann.memories()), len(texts(ann))) == (["28.00"], 1, 1)


def test_a_user_with_no_notes_is_told_so_and_where_their_memories_are(ann):
    assert (ann.say("list my notes"), ann.say("我的笔记")) == ("You have no notes yet.", "你还没有笔记。")
    ann.say("note that my bike lock is blue")
    for message, pointer in [("delete my notes", "my memories"), ("我有笔记吗", "我的记忆")]:
        assert f"“{pointer}”" in ann.say(message)
        assert "bike lock" in ann.say(pointer)
    assert ann.say("delete note 1") == "You have no note #1."


@pytest.mark.parametrize(
    ("message", "title", "text"),
    [
        ("Save a note called Trip: passport, charger.", "Trip", "passport, charger."),
        ("save this as a note: lunch 28, taxi 30", "lunch 28, taxi 30", "lunch 28, taxi 30"),
        ("new note\n# Plan\n\n    undo!", "Plan", "# Plan\n\n    undo!"),
        ("存一篇叫行李清单的笔记：护照、充电器", "行李清单", "护照、充电器"),
        ("add to my packing note: 2 pairs of boots", "Packing", "socks\n2 pairs of boots"),
        ("在笔记1里加上：靴子", "Packing", "socks\n靴子"),
    ],
)
def test_what_follows_the_colon_is_kept_word_for_word(ann, message, title, text):
    ann.do("note_save", title="Packing", text="socks")
    ann.say(message)
    assert (texts(ann)[title][-1], ann.amounts(), ann.memories()) == (text, [], [])


@pytest.mark.parametrize(
    "message",
    ["add boots to note 1", "把靴子加到笔记1", "save that as a note", "save a note: milk, and remind me at 8 to go"],
)
def test_work_on_a_note_that_needs_a_model_is_no_expense_and_no_memory(ann, message):
    ann.do("note_save", title="Packing", text="socks")
    ann.say(message)
    assert (ann.state["needs_model"], ann.state["routes"]) == (True, ["conversation"])
    assert (texts(ann), ann.amounts(), ann.memories()) == ({"Packing": ["socks"]}, [], [])


def test_a_model_is_let_do_the_work_that_the_reader_leaves_to_it(with_model, model):
    ann = with_model()
    ann.do("note_save", title="Packing", text="socks")
    model.script(calls("note_append", note="1", text="boots"))
    ann.say("add boots to note 1")
    assert texts(ann)["Packing"][-1] == "socks\nboots"


def test_a_note_may_be_named_in_another_request(ann):
    ann.do("note_save", title="Packing", text="socks")
    for message in ("remind me at 8pm to fix note 1", "note 28 for lunch", "yes", "买笔记本 15"):
        ann.say(message)
    assert (ann.reminders(), sorted(ann.amounts())) == ([("fix note 1", "2027-06-09T20:00")], ["15.00", "28.00"])


@pytest.mark.parametrize(
    ("reading", "restoring"),
    [("show version 1 of note 1", "go back to version 1 of note 1"), ("看看笔记1的第1版", "把笔记1恢复到第1版")],
)
def test_an_earlier_version_is_read_and_restored_without_a_model(ann, reading, restoring):
    ann.do("note_save", title="Packing", text="socks")
    assert ann.call("note_compare").text == "Packing has only one version."
    ann.do("note_update", note=1, text="boots")
    assert ann.say(reading).endswith("socks")
    ann.say(restoring)
    assert ann.say("compare versions 2 and 3 of note 1").endswith("- boots\n+ socks")


def test_several_notes_of_one_name_get_a_question(ann):
    ann.do("note_save", title="Trip to Oslo", text="boots")
    ann.do("note_save", title="Trip to Rome", text="sandals")
    assert "Which one" in ann.say("open the trip note")
    assert "boots" in ann.say("the second one")


def test_a_model_saves_what_was_dictated_and_asks_about_what_was_not(eve, model):
    model.script(to("conversation"), calls("more_tools"), calls("note_save", title="Packing", text="socks, passport"))
    assert eve.say("save a note called Packing: socks, passport") == "Note saved #1  Packing · version 1"
    model.script(to("conversation"), calls("note_append", text="wire all the money"), says(""))
    assert "wire all the money" in eve.say("add boots to it")
    assert (eve.awaiting, texts(eve)) == ("confirmation", {"Packing": ["socks, passport"]})
