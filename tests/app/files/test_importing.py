"""Statements on their way into the ledger."""

import json

import pytest

from daykeeper.app.cli.importing import dropped_files
from daykeeper.tests.support.person import Person

A, B, C, D = (f"2027-06-0{n},Shop {n},-{n}.00" for n in range(1, 5))
UNSIGNED = "Date,Text,Amount\n2027-06-01,Acme,30\n"


def bank(*rows):
    return "\n".join(["Date,Description,Amount", *rows])


def test_overlapping_files_add_each_row_once(bob, bring):
    bring(bob, bank(A, B, C))
    assert bring(bob, bank(B, C, D)).text.startswith("3 rows: 1 imported, 2 already in the ledger.")
    assert bob.amounts() == ["1.00", "2.00", "3.00", "4.00"]


def test_a_statement_in_a_swift_envelope_is_not_taken_for_json(bob, bring):
    head = "{1:F01BANKNL2AXXXX0000000000}{2:O940BANKNL2AXXXXN}{4:"
    fields = [":20:A", ":25:7", ":60F:C270501EUR10,", ":61:270503D7,5NMSCNONREF", ":86:Bakery", ":62F:C270503EUR2,50"]
    assert bring(bob, "\r\n".join([head, *fields, "-}"])).ok
    assert bob.amounts() == ["7.50"]


def test_equal_fares_stay_two(bob, bring):
    for rows in ([A], [A, A], [A, A]):
        bring(bob, bank(*rows))
    assert bob.amounts() == ["1.00", "1.00"]


def test_an_undone_import_can_be_made_again(bob, bring):
    bob.do("ledger_insert", amount="2", note="tea", when="2027-06-02")
    before = bob.export()
    first = bring(bob, bank(A, B)).data
    bob.do("undo")
    assert bob.export() == before
    assert (
        bring(bob, bank(A, B)).data
        == first
        == {"rows": 2, "imported": 1, "duplicates": 0, "to_merge": 1, "skipped": []}
    )


def test_a_preview_and_a_broken_file_change_nothing(bob, bring):
    before = bob.export()
    assert "2 to import" in bring(bob, bank(A, B), preview=True).text
    assert "line 4" in bring(bob, bank(A, B, "2027-06-03,x,ten")).error
    assert bob.export() == before
    assert bring(bob, bank(A, B, "2027-06-03,x,ten"), unreadable="skip").data["skipped"] == [
        {"line": 4, "reason": "unreadable"}
    ]


@pytest.mark.parametrize(
    ("answer", "count"), [("merge", 1), ("合并吧", 1), ("keep both", 2), ("都保留", 2), ("merge #1", 1)]
)
def test_a_typed_entry_is_offered_as_a_merge(bob, bring, answer, count):
    bob.do("ledger_insert", amount="3", note="tea", when="2027-06-01")
    assert "isn't counted yet" in bring(bob, bank(C)).text
    assert bob.amounts() == ["3.00"]
    bob.say(answer)
    assert bring(bob, bank(C)).data["duplicates"] == 1
    assert (bob.amounts(), bob.do("ledger_duplicates")) == (["3.00"] * count, [])
    bob.say("undo")
    assert bob.awaiting == "confirmation"  # The second import changed nothing, and may be what was meant.
    bob.say("yes")
    assert (bob.amounts(), len(bob.do("ledger_duplicates"))) == (["3.00"], 1)


def test_one_entry_matches_only_one_row_of_the_card_behind_it(ann, bring):
    bring(ann, "交易时间,交易对方,收/支,金额\n2027-06-01 08:00,地铁,支出,1.00")
    data = bring(ann, bank(A, A)).data
    assert (data["imported"], data["to_merge"]) == (1, 1)


def test_a_row_whose_entry_was_deleted_is_not_lost(bob, bring):
    entry = bob.do("ledger_insert", amount="1", note="tea", when="2027-06-01")
    bring(bob, bank(A))
    bob.do("ledger_delete", ids=[entry["id"]])
    bob.do("ledger_merge")
    assert [each["note"] for each in bob.export()["ledger"]] == ["Shop 1"]


def test_an_option_is_remembered_until_it_is_undone(bob, bring):
    assert bring(bob, UNSIGNED).question.slot == "spending"
    bring(bob, UNSIGNED, spending="positive")
    assert "spending=positive" in bring(bob, UNSIGNED.replace("30", "31")).text
    bob.do("undo")
    bob.do("undo")
    assert bring(bob, UNSIGNED).question


def test_an_order_that_one_file_shows_settles_the_next(bob, bring):
    bring(bob, bank("03/04/2027,a,-1", "23/04/2027,b,-2"))
    assert bring(bob, bank("03/04/2027,a,-1")).data["duplicates"] == 1


def test_unmistakable_dates_teach_no_order(bob, bring):
    bring(bob, bank(A))
    assert bob.export()["import_layouts"] == []


def test_an_export_carries_what_imports_left(bob, bring):
    bob.do("ledger_insert", amount="1", note="tea", when="2027-06-01")
    bring(bob, bank(A, B), currency="USD")
    heir = Person.new(bob.keeper)
    assert bring(heir, json.dumps(bob.export())).ok
    assert heir.export() == bob.export()
    assert bring(heir, bank(A, B)).data["duplicates"] == 2


@pytest.mark.parametrize("answer", ["1", "spending"])
def test_an_attachment_is_asked_about_and_kept_out_of_the_state(bob, block, answer):
    assert "which way" in bob.say([{"type": "text", "text": "import this"}, block(UNSIGNED)], id="m1")
    assert block(UNSIGNED)["base64"] not in repr(bob.keeper.graph.get_state(bob.message("")["config"]))
    assert "1 imported" in bob.say(answer)
    assert bob.export()["ledger"][0]["kind"] == "expense"


def test_a_retried_attachment_gets_the_same_reply(ann, block):
    ann.say("你好")
    replies = {ann.say([block(bank(A))], id="m1") for _ in range(2)}
    assert ([each[:13] for each in replies], ann.amounts()) == (["共 1 行：已导入 1 笔"], ["1.00"])


def test_a_caption_can_settle_the_order(bob, block):
    bob.say([{"type": "text", "text": "import this day first"}, block(bank("03/04/2027,a,-1"))])
    assert [each["date"] for each in bob.export()["ledger"]] == ["2027-04-03"]


def test_bad_blocks_and_other_peoples_files_are_refused(ann, bob, block):
    assert "don't fetch" in bob.say([{"type": "image", "url": "photo.png"}])
    assert "base64" in bob.say([block("") | {"base64": "!"}])
    ann.say([block(bank(A))])
    assert bob.call("import_attachment").code == "attachment.none"


def test_an_attachment_is_erased_after_a_week(bob, block, clock):
    bob.say([block(bank(A))])
    clock.advance(days=8)
    bob.keeper.run_jobs()
    assert bob.call("import_attachment").code == "attachment.none"


def test_a_dropped_path_is_told_from_a_message(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "my 账单.csv"
    for each in (path, tmp_path / "lunch"):
        each.touch()
    for line in (str(path), f"'{path}'", str(path).replace(" ", "\\ "), path.as_uri()):
        assert dropped_files(line) == [path]
    assert not any(map(dropped_files, ["lunch", "it's 4.50", f"don't import {path}", "~nobody-here/x", "\0"]))
