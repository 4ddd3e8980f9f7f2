import base64
import json
import os
from hashlib import sha256
from uuid import uuid4

import pytest

from daykeeper.app.files import exports, file, json_rows
from daykeeper.app.web import transfers
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import Person


@pytest.fixture
def exported(ann, clock):
    ann.do("update_user_profile", name="安", assistant_emoji="🐧", language="zh")
    ann.say("打车 35.5")
    ann.do("ledger_insert", amount="980日元", note="拉面", when="昨天")
    ann.do("schedule_insert", text="喝水", when="5分钟后")
    ann.do("schedule_insert", text="周会", when="每周一上午10点", before="15分钟")
    ann.do("memory_save", content="护照在书房")
    clock.advance(minutes=10)
    ann.keeper.deliver_due()
    return ann.export()


@pytest.fixture
def bring(keeper, tmp_path):
    """Imports content for one new person, `bring.person`."""

    def run(content):
        path = tmp_path / "export.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return keeper.import_file(run.person.id, path)

    run.person = Person.new(keeper)
    return run


def test_an_export_comes_back_whole_and_only_once(exported, bring):
    assert bring(exported).text.startswith("已导入 2 笔账、2 个提醒、1 条通知、1 条记忆、1 个对话")
    assert bring(exported).data == {"added": {}, "skipped": 7}
    assert bring.person.export() == exported
    assert bring.person.do("memory_search", query="护照")


def test_an_import_can_be_undone(exported, bring):
    before = bring.person.export()
    bring(exported)
    bring.person.do("undo")
    assert bring.person.export() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_saved_again_by_an_editor_reads_the_same(exported, bring, encoding):
    assert bring(json.dumps(exported, ensure_ascii=False, indent=2).replace("\n", "\r\n").encode(encoding)).ok
    assert bring.person.export() == exported


def test_equal_rows_without_uids_stay_two_and_are_not_imported_again(bring):
    fare = {"amount": 2.1, "currency": "USD", "date": "2027-06-01", "note": "bus"}
    for _ in range(2):
        assert bring({"format": 1, "ledger": [fare, fare]}).ok
    assert bring.person.amounts() == ["2.10", "2.10"]


def entry(**values):
    fine = {"amount": "1", "currency": "USD", "date": "2027-06-01"}
    return {"format": 1, "profile": {"name": "Someone"}, "ledger": [fine, fine | values]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b'{"format": 1,\n "ledger": [', "line 2"),
        (b"{\xff\xd8\xff\xe0", "isn't text"),
        pytest.param(b'{"format":1,"ledger":[' + b"{}," * 300_000 + b"{}]}", "far more values", id="empty rows"),
        pytest.param(b'{"format":1,"more":[' + b"1.5," * 400_000 + b"0]}", "far more values", id="numbers"),
        pytest.param(b'{"format":1,"pictures":[{"name":"a","content":"' + b"A" * 5000, "valid JSON", id="cut short"),
        pytest.param(b"[" * 100_000, "not a Daykeeper export", id="deep"),
        ([1], "not a Daykeeper export"),
        ({"format": 2}, "newer Daykeeper"),
        (entry(amount="-1"), "entry 2 is wrong"),
        (entry(amount="NaN"), "ledger 2 → amount"),
        (entry(date="June"), "ledger 2 → date"),
        (entry(note="\0"), "ledger 2 → note"),
        ({"format": 1, "profile": {"timezone": "Atlantis"}}, "Atlantis"),
        ({"format": 1, "reminders": [{"text": "tea"}]}, "reminder 1 is wrong"),
    ],
)
def test_a_broken_file_names_its_fault_and_changes_nothing(bring, content, message):
    before = bring.person.export()
    assert message in bring(content).error
    assert bring.person.export() == before


def test_a_missing_file_is_named(ann, tmp_path):
    assert (
        ann.keeper.import_file(ann.id, tmp_path / "gone.json").error
        == "I can't open gone.json: No such file or directory."
    )


def test_an_export_holds_no_secret_and_both_ends_say_what_to_enter_again(ann, bring):
    ann.do("destination_insert", url="mailto://ann:hunter2@example.com", name="Mail")
    ann.add_servers(pantry={"url": "https://pantry.example/mcp?key=hunter2"})
    exported = ann.export()
    assert "hunter2" not in str(exported)
    assert exported["enter_again"] == {"destinations": ["Mail"], "mcp_servers": ["pantry"], "calendars": []}
    text = bring(exported).text
    assert "destinations again: Mail" in text and "MCP servers again: pantry" in text
    bring.person = ann
    assert "again" not in bring(exported).text


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("update_user_profile", {"timezone": "Europe/Paris"}), ("ledger_insert", {"amount": "3", "note": "tea"})],
)
def test_an_account_in_use_keeps_its_zone_and_currency(exported, bring, tool, arguments):
    bring.person.do(tool, **arguments)
    before = bring.person.export()["profile"]
    assert "USD" in bring(exported).text
    after = bring.person.export()["profile"]
    assert (after["timezone"], after["currency"], after["name"]) == (before["timezone"], "USD", "安")


def test_a_name_is_not_overwritten(exported, bring):
    bring.person.do("update_user_profile", name="Annie")
    bring(exported)
    assert bring.person.export()["profile"]["name"] == "Annie"


@pytest.mark.parametrize("used_again", [False, True])
def test_a_deleted_conversation_comes_back_once(bring, used_again):
    person = bring.person
    person.say("lunch 12")
    exported = person.export()
    person.do("conversation_delete", conversation="lunch")
    if used_again:
        person.say("tea 3")
    assert [bring(exported).data["added"] for _ in range(2)] == [{"conversation": 1}, {}]
    assert bring(person.export()).data["added"] == {}
    assert [each["title"] for each in person.export()["conversations"]].count("lunch 12") == 1


def test_brackets_and_commas_in_text_are_not_counted_as_values(bring):
    turn = {"at": "2027-06-01T10:00:00Z", "text": '\\"[{,' * 300_000, "reply": ""}
    assert bring({"format": 1, "conversations": [{"turns": [turn]}]}).ok


def test_an_export_too_large_for_memory_comes_back_by_file_and_by_upload(bring, keeper, monkeypatch):
    for module in (file, json_rows, transfers):
        monkeypatch.setattr(module, "MEGABYTES_IN_MEMORY", 1)
    photos = {str(uuid4()): b"\xff\xd8\xff" + os.urandom(size) for size in (10, 43_000, 700_000, 700_001)}
    archive = {
        "format": 1,
        "ledger": [{"uid": uid, "amount": "1", "currency": "USD", "date": "2027-06-01"} for uid in photos],
        "entry_sources": {sha256(photo).hexdigest()[:24]: [uid] for uid, photo in photos.items()},
        "pictures": [{"name": "a.jpg", "content": base64.b64encode(photo).decode()} for photo in photos.values()],
    }
    assert bring(archive).ok
    assert "larger than 1 MB" in bring(b"a,b\n" * 300_000).error
    other, upload = Person.new(keeper), {"params": {"name": "all.json"}, "headers": {"Idempotency-Key": "one"}}
    with Served(keeper) as server:
        content = server.client(bring.person).get("/account/export").content
        first, again = (server.client(other).post("/imports", content=content, **upload) for _ in range(2))
    assert first.raise_for_status().json() == again.json()
    assert [base64.b64decode(each["content"]) for each in other.export()["pictures"]] == list(photos.values())


@pytest.fixture
def in_small_pieces(monkeypatch):
    for module in (json_rows, exports):
        monkeypatch.setattr(module, "PIECE_BYTES", 100)


@pytest.mark.parametrize(("encoding", "indent"), [("utf-8", None), ("utf-8-sig", 2), ("utf-16", 2), ("gb18030", None)])
def test_a_large_export_is_read_in_pieces_and_undone_as_one(exported, bring, in_small_pieces, encoding, indent):
    before = bring.person.export()
    content = json.dumps(exported, ensure_ascii=False, indent=indent).encode(encoding)
    assert bring(content).text.startswith("已导入 2 笔账、2 个提醒、1 条通知、1 条记忆、1 个对话")
    assert bring.person.export() == exported
    bring.person.do("undo")
    assert bring.person.export() == before


def test_pieces_keep_equal_rows_apart_and_name_a_fault_by_its_place_in_the_file(bring, in_small_pieces):
    rows = [{"amount": 1.5, "currency": "USD", "date": "2027-06-01", "note": '\\"],é'}] * 9
    assert "ledger 10 → amount" in bring({"format": 1, "ledger": [*rows, {}]}).error
    assert "entry 10 " in bring({"format": 1, "ledger": [*rows, rows[0] | {"currency": "?"}]}).error
    text = json.dumps({"ledger": rows, "format": 1}, indent=1)
    assert "line 57" in bring(text.replace("\n ]", ",\n ]").encode()).error
    assert all("valid JSON" in bring(text[:end].encode()).error for end in range(110, len(text), 37))
    assert bring.person.amounts() == []
    assert [bring(text.encode()).data["added"] for _ in range(2)] == [{"entry": 9}, {}]


def test_an_export_with_more_text_than_fits_in_memory_comes_back(bring, monkeypatch):
    for module in (file, json_rows):
        monkeypatch.setattr(module, "MEGABYTES_IN_MEMORY", 3)
    notes = [{"title": f"Diary {n}", "versions": [{"text": "天" * 50_000}]} for n in range(15)]
    assert bring({"format": 1, "notes": notes}).data["added"] == {"note": 15}


def test_messages_that_wait_to_be_settled_come_back_waiting(ann, bring, clock):
    ann.say("beer 3 and counting")
    ann.say("Sam owes maybe 40")
    clock.advance(days=3)
    assert bring(exported := ann.export()).ok
    assert bring.person.export()["conversations"] == exported["conversations"]
    lost, offered = bring.person.do("pending_list")
    assert (lost["text"], offered["text"]) == ("Sam owes maybe 40", "beer 3 and counting")
    bring.person.say(f"pending {offered['id']} again")
    bring.person.say("yes")
    assert [(each["amount"], each["date"]) for each in bring.person.export()["ledger"]] == [("3.00", "2027-06-09")]
