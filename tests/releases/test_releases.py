"""Every release's data opens whole in this one."""

import json
from datetime import datetime

import pytest

from daykeeper.domain.people.access.credentials import Credentials
from daykeeper.storage.backups import Backup, restore
from daykeeper.tests.releases.record import HERE
from daykeeper.tests.support.person import Person

RELEASES = sorted(path.stem for path in HERE.glob("*.zip"))


def within(new, old):
    """The part of `new` that `old` has keys for: a later release may export more."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: within(new[key], old[key]) for key in old if key in new and key != "format"}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(within, new, old))
    return new


@pytest.fixture(params=RELEASES)
def recorded(request, clock):
    recorded = json.loads((HERE / f"{request.param}.json").read_text("utf-8"))
    clock.now = datetime.fromisoformat(recorded["now"])
    return recorded | {"backup": HERE / f"{request.param}.zip"}


def test_a_backup_is_restored_whole_and_life_goes_on(recorded, new_keeper, new_database_url, clock):
    url = new_database_url(empty=True)
    with new_keeper(database_url=url) as restoring, recorded["backup"].open("rb") as file:
        restore(restoring.database, Backup(file))
    keeper = new_keeper(database_url=url)
    for user, export in recorded["exports"].items():
        assert within(keeper.export(user), export) == within(export, export)
    with keeper.unit("ann") as unit:
        assert Credentials(unit.connection, unit.moment).use("token", recorded["token"]).user_id == "ann"

    ann, bob = Person(keeper, "ann"), Person(keeper, "bob")
    amounts = ann.amounts()
    ann.say("是")
    assert (ann.amounts(), len(ann.state["messages"])) == ([], 20)
    ann.say("撤销")
    assert "#1" in ann.say("午饭 28", id="m0")
    assert ann.amounts() == amounts
    bob.say("tomorrow at 10am")
    assert ("call the bank", "2027-06-09T10:00") in bob.reminders()
    bob.say("paid 12 or 15 for grommets")
    assert "grommets" in bob.call("pending_list").text
    bob.do("wording_learn", wording="grommets {amount}", act="expense")
    clock.advance(days=1)
    assert keeper.deliver_due() == 3


def test_an_export_is_imported(recorded, keeper, tmp_path):
    for export in recorded["exports"].values():
        person, path = Person.new(keeper), tmp_path / "export.json"
        path.write_text(json.dumps(export))
        assert keeper.import_file(person.id, path).ok
        for part in ("ledger", "reminders", "memories", "notes"):
            assert len(person.export()[part]) == len(export[part])
        assert person.amounts() == [each["amount"] for each in export["ledger"]]
