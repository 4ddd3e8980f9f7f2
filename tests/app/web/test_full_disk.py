"""A full disk is named, and the answer says what was saved."""

import shutil
from contextlib import contextmanager
from types import SimpleNamespace

import psycopg
import pytest

from daykeeper.app.cli.doctor import Doctor
from daykeeper.storage.errors import DiskFull
from daykeeper.tests.support.person import Person


@pytest.fixture
def database_url(new_database_url):
    return new_database_url()


@contextmanager
def no_room_for(url, event, table):
    """Postgres refuses these writes with the error that it gives on a full disk."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"""
            CREATE FUNCTION daykeeper.no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
            CREATE TRIGGER no_room BEFORE {event} ON daykeeper.{table} FOR EACH ROW EXECUTE FUNCTION daykeeper.no_room()
        """)
        yield
        connection.execute("DROP FUNCTION daykeeper.no_room CASCADE")


@pytest.mark.parametrize(
    ("event", "table", "kept"),
    [
        ("INSERT", "turns", False),
        ("INSERT", "entries", False),
        ("INSERT", "audit", False),
        ("UPDATE", "turns", True),
        ("INSERT", "checkpoints", True),
    ],
)
def test_a_message_is_told_whether_its_write_was_kept(server, api, ann, database_url, event, table, kept):
    ann.say("hello")
    message = {"text": "lunch 28", "id": "m1", "thread": ann.thread()}
    with no_room_for(database_url, event, table):
        refused = api.post("/chat/messages", json=message)
        with pytest.raises(DiskFull, match="28.00" if kept else "Nothing was saved"):
            ann.say("lunch 28", id="m1")
    said = refused.json()["error"]["message"]
    assert (refused.status_code, "disk is full" in said, "28.00" in said) == (507, True, kept)
    assert ann.amounts() == ["28.00"] * kept
    assert api.get(f"{server.url}/readyz").json()["error"]["code"] == "disk.no_room"
    assert api.post("/chat/messages", json=message).is_success
    assert ann.amounts() == ["28.00"]


def test_the_private_cluster_warns_and_then_refuses_writes_whole(serve, new_keeper, tmp_path, monkeypatch):
    keeper = new_keeper(database_url=None, home=tmp_path)
    person, server = Person.new(keeper), serve(keeper)
    api = server.client(person)

    def with_free(megabytes):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=megabytes * 2**20))
        with keeper.unit(person.id) as unit:
            findings = list(Doctor(None, keeper, unit.voice)._upkeep())
        sent = [api.post("/chat/messages", json={"text": "tea 3"}), api.post("/ledger/entries", json={"amount": "3"})]
        return [each.tone for each in findings], [each.status_code for each in sent], api.get(f"{server.url}/readyz")

    tones, statuses, ready = with_free(300)
    assert (tones, statuses, "300 MB" in ready.json()["warning"]) == (["asking"], [200, 201], True)
    tones, statuses, ready = with_free(5)
    assert (tones, statuses, ready.status_code) == (["problem"], [507, 507], 503)
    assert len(api.get("/account/export").json()["ledger"]) == 2
    tones, statuses, ready = with_free(5000)
    assert (tones, statuses, ready.json()) == ([], [200, 201], {"status": "ok"})
