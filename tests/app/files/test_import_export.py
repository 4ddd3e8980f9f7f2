import json

import pytest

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
