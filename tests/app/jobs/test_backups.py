"""Backing up, restoring, moving between servers, and what the daily jobs keep."""

import io
import json
import os
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from sqlalchemy import text

from daykeeper import Daykeeper
from daykeeper.app.people.ways_in import keeping_ways_in
from daykeeper.domain.people.access.credentials import Credentials
from daykeeper.domain.people.access.logins import is_disabled
from daykeeper.storage.backups import Backup, back_up, restore
from daykeeper.storage.backups.folder import daily_backups
from daykeeper.storage.backups.reading import BadBackup, InUse
from daykeeper.storage.binaries import bundled_folders, find_binaries
from daykeeper.tests.app.cli.test_serve import run
from daykeeper.tests.releases.record import live
from daykeeper.tests.support.person import Clock, Person


def backup_of(keeper):
    file = io.BytesIO()
    back_up(keeper.database, file, keeper.clock())
    return file.getvalue()


def members(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows(content):
    return {name: sorted(data.splitlines()) for name, data in members(content).items() if name != "manifest.json"}


def altered(content, changes):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, data in (members(content) | changes).items():
            archive.writestr(name, data)
    return file.getvalue()


def with_manifest(content, **changes):
    return altered(content, {"manifest.json": json.dumps(json.loads(members(content)["manifest.json"]) | changes)})


@pytest.fixture(scope="module")
def content(new_database_url):
    clock = Clock()
    with Daykeeper(database_url=new_database_url(), clock=clock) as keeper:
        live(keeper, clock)
        return backup_of(keeper)


@pytest.mark.processes
def test_every_row_moves_to_another_major_version_and_back(content, new_keeper, new_database_url, tmp_path):
    server = new_keeper(database_url=new_database_url())
    major = int(server.database.describe().version.partition(".")[0])
    other = next(folder for folder in bundled_folders() if find_binaries(folder).major != major)
    private = new_keeper(database_url=None, home=tmp_path, postgres_bin=other)
    assert not private.database.describe().version.startswith(f"{major}.")

    restore(private.database, Backup(io.BytesIO(content)))
    restore(server.database, Backup(io.BytesIO(backup_of(private))))
    assert rows(backup_of(server)) == rows(content)
    assert Person(server, "bob").say("tea 3", thread="other").startswith("Recorded #4")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda content: b"", "foreign"),
        (lambda content: b'{"format": 1}', "foreign"),
        (lambda content: altered(content, {"manifest.json": "[]"}), "foreign"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[:100] + bytes(len(content) // 4) + content[100 + len(content) // 4 :], "damaged"),
        (lambda content: altered(content, {"tables/entries.copy": ""}), "damaged"),
        (lambda content: altered(content, {"tables/entries.copy": "nonsense\n"}), "damaged"),
        (lambda content: with_manifest(content, tables={}), "damaged"),
        (lambda content: with_manifest(content, revisions=[]), "damaged"),
        (lambda content: with_manifest(content, sequences={"jobs_id_seq": -5}), "damaged"),
        (lambda content: with_manifest(content, format=2), "newer"),
        (lambda content: with_manifest(content, revisions=["9999"]), "newer"),
    ],
)
def test_a_bad_file_changes_nothing(content, new_keeper, target, spoil, reason):
    keeper = new_keeper(database_url=target)
    before = rows(backup_of(keeper))
    with pytest.raises(BadBackup) as refused:
        restore(keeper.database, Backup(io.BytesIO(spoil(content))))
    assert refused.value.reason == reason
    assert rows(backup_of(keeper)) == before


@pytest.fixture(scope="module")
def target(new_database_url):
    url = new_database_url()
    with Daykeeper(database_url=url) as keeper:
        Person.new(keeper).say("tea 3")
    return url


def test_a_database_in_use_is_not_restored_over(content, new_keeper, target):
    new_keeper(database_url=target)
    with pytest.raises(InUse):
        restore(new_keeper(database_url=target).database, Backup(io.BytesIO(content)))


@pytest.mark.processes
def test_the_commands_move_a_home_to_a_server_and_keep_what_they_replace(tmp_path, new_database_url):
    home = os.environ | {"DAYKEEPER_HOME": str(tmp_path), "DAYKEEPER_LANGUAGE": "en"}
    server, file = home | {"DAYKEEPER_DATABASE_URL": new_database_url(empty=True)}, tmp_path / "my backup.zip"
    run(home, "say", "lunch 12.50")
    assert run(home, "backup", file).stdout.startswith("Backed up")
    assert file.stat().st_mode & 0o777 == 0o600
    assert run(server, "restore", file).stdout.startswith("Restored")
    assert run(server, "say", "tea 3").stdout.startswith("Recorded #2")

    refused = run(server, "restore", file)
    assert (refused.returncode, "--replace" in refused.stderr) == (1, True)
    with Daykeeper(database_url=server["DAYKEEPER_DATABASE_URL"]) as other:
        other.export("owner")
        assert "Another Daykeeper" in run(server, "restore", file, "--replace").stderr
    assert "before-restore" in run(server, "restore", file, "--replace").stdout
    assert [each["note"] for each in json.loads(run(server, "export").stdout)["ledger"]] == ["lunch"]
    [earlier] = (tmp_path / "backups").iterdir()
    assert b"tea" in members(earlier.read_bytes())["tables/entries.copy"]


def test_restoring_over_a_database_brings_back_no_ended_token_and_no_disabled_user(new_keeper, new_database_url, clock):
    keeper = new_keeper(database_url=new_database_url())
    person, file = Person.new(keeper, name="Ann"), io.BytesIO()

    def with_credentials(work):
        with keeper.database.transaction() as connection:
            return work(Credentials(connection, clock()))

    old, old_secret = with_credentials(lambda stored: stored.make_token(person.id, "leaked"))
    back_up(keeper.database, file, clock())
    with_credentials(lambda stored: stored.revoke(person.id, "token", old.id))
    _, new_secret = with_credentials(lambda stored: stored.make_token(person.id, "new"))
    with person.disabled():
        with keeping_ways_in(keeper.database):
            restore(keeper.database, Backup(file))
        assert with_credentials(lambda stored: is_disabled(stored.connection, person.id))
    assert with_credentials(lambda stored: [bool(stored.use("token", x)) for x in (old_secret, new_secret)]) == [0, 1]


def test_the_private_cluster_keeps_its_latest_daily_backups(new_keeper, clock, tmp_path):
    keeper = new_keeper(database_url=None, home=tmp_path, backups_kept=2)
    person = Person.new(keeper)
    for _ in range(3):
        person.say("tea 3")
        keeper.run_jobs()
        keeper.run_jobs()
        clock.advance(days=1)
    kept = daily_backups(tmp_path)
    assert [path.name for path in kept] == ["daily-2027-06-10.zip", "daily-2027-06-11.zip"]
    assert [len(rows(path.read_bytes())["tables/entries.copy"]) for path in kept] == [2, 3]


def test_a_fresh_cluster_is_announced_and_spares_the_old_ones_backups(new_keeper, clock, tmp_path, caplog):
    def live_for(days, keeper, message):
        for _ in range(days):
            Person(keeper, "ann").say(message)
            keeper.run_jobs()
            clock.advance(days=1)

    with new_keeper(database_url=None, home=tmp_path, backups_kept=2) as keeper:
        live_for(2, keeper, "lunch 12")
    good = {path: path.read_bytes() for path in daily_backups(tmp_path)}
    (tmp_path / "postgres").rename(tmp_path / "broken")
    clock.advance(hours=-23)

    fresh = new_keeper(database_url=None, home=tmp_path, backups_kept=2)
    assert f"restore {tmp_path}/backups/daily-2027-06-10.zip" in caplog.text
    live_for(5, fresh, "tea 3")  # By then it has more rows than the old one had.
    assert {path: path.read_bytes() for path in good} == good
    assert [path.stem[-2:] for path in daily_backups(tmp_path)] == ["09", "10", "13", "14"]


def test_what_a_user_erases_still_leaves_the_backups(new_keeper, clock, tmp_path):
    keeper = new_keeper(database_url=None, home=tmp_path, backups_kept=1)
    Person(keeper, "ann").say("lunch 12")
    keeper.run_jobs()
    keeper.delete_user("ann")
    clock.advance(days=1)
    keeper.run_jobs()
    assert [rows(path.read_bytes())["tables/entries.copy"] for path in daily_backups(tmp_path)] == [[]]


def test_keys_checkpoints_and_audit_rows_go_on_schedule_and_the_ledger_stays(new_keeper, new_database_url, clock):
    keeper = new_keeper(database_url=new_database_url())
    clock.now = datetime.now(UTC)  # LangGraph dates checkpoints by the real clock.
    person = Person.new(keeper)
    for _ in range(3):
        person.say("tea 3")

    def counts_after(days):
        clock.advance(days=days)
        keeper.run_jobs()
        with keeper.database.transaction() as connection:
            tables = ("outcomes", "checkpoints", "audit")
            return [connection.scalar(text(f"SELECT count(*) FROM {table}")) for table in tables]

    assert counts_after(6) == [3, 3, 3]
    assert counts_after(2) == [0, 3, 3]
    assert counts_after(23) == [0, 1, 3]
    assert counts_after(370) == [0, 1, 0]
    person.say("tea 3")
    assert (len(person.amounts()), len(person.state["messages"])) == (4, 8)
