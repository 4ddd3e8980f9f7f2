import json

from daykeeper.domain.memory.wordings import act_taught
from daykeeper.tests.support.person import Person

WORDING = "gave the cleaner {amount}"


def taught(person):
    with person.keeper.unit(person.id) as unit:
        return act_taught(unit, WORDING)


def test_a_wording_is_listed_and_forgotten_by_its_user_alone(ann, bob):
    ann.do("wording_learn", wording=WORDING, act="expense")
    assert "gave the cleaner … · expense" in ann.call("wording_list").text
    assert (taught(bob), bob.call("wording_delete", ids=1).code) == (None, "wording.no_such_id")
    ann.do("wording_delete", ids=1)
    assert taught(ann) is None
    ann.do("undo")
    assert taught(ann) == "expense"


def test_wordings_survive_export_and_import_and_are_added_once(ann, keeper, tmp_path):
    ann.do("ledger_insert", amount=60, note="cleaner")
    ann.do("wording_learn", wording=WORDING, act="expense", example="entries/1")
    (path := tmp_path / "export.json").write_text(json.dumps(ann.export()))
    moved = Person.new(keeper)
    for _ in range(2):
        assert keeper.import_file(moved.id, path).ok
    assert [each["wording"] for each in moved.export()["wordings"]] == [WORDING]
    assert moved.export()["wordings"] == ann.export()["wordings"]
    assert taught(moved) == "expense"


def test_a_wording_that_no_longer_holds_is_not_revived_by_an_import(ann, keeper, tmp_path):
    ann.do("ledger_insert", amount=60, note="cleaner")
    ann.do("wording_learn", wording=WORDING, act="expense", example="entries/1")
    ann.do("ledger_delete", ids=1)
    (path := tmp_path / "export.json").write_text(json.dumps(ann.export()))
    moved = Person.new(keeper)
    assert keeper.import_file(moved.id, path).ok
    assert (taught(ann), taught(moved)) == (None, None)
