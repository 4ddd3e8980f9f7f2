"""A change reaches its user's streams, whichever process made it."""

import json
import os
import signal
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue

import httpx
from sqlalchemy import text

from daykeeper.app.web import streams
from daykeeper.app.web.api import events
from daykeeper.storage.announcements import announce
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.person import Person

REFRESH, ENDED = "refresh", "ended"


class Stream:
    def __init__(self, client):
        self._heard = SimpleQueue()
        threading.Thread(target=self._read, args=[client], daemon=True).start()
        assert self.next() == REFRESH

    def next(self):
        return self._heard.get(timeout=60)

    @contextmanager
    def during(self, person):
        """Gives a list, which afterwards holds all that was heard."""
        heard = []
        yield heard
        with person.keeper.database.transaction() as connection:
            announce(connection, person.id, "marker")
        heard += iter(self.next, ("marker", None))

    def _read(self, client):
        with suppress(httpx.HTTPError), client.stream("GET", "/events") as response:
            for line in response.iter_lines():
                if line == "event: refresh":
                    self._heard.put(REFRESH)
                elif line.startswith("data: ") and (data := json.loads(line[6:])):
                    self._heard.put(tuple(data.values()))
        self._heard.put(ENDED)


def test_another_process_is_heard_by_the_user_alone_and_in_kinds_and_ids(server, api, ann, bob, new_keeper):
    hers, his, elsewhere = Stream(api), Stream(server.client(bob)), ann.on(new_keeper())
    with his.during(bob) as overheard, hers.during(ann) as heard:
        elsewhere.say("lunch 28")
    assert (heard, overheard) == ([("entries", None), ("turns", ann.thread())], [])
    with hers.during(ann) as heard:
        elsewhere.do("undo")
    assert heard == [("entries", None)]


def test_a_fired_reminder_and_a_recurring_entry_are_heard(api, ann, clock):
    ann.say("remind me in 5 minutes to stretch")
    ann.say("rent 3000 every month on the 10th")
    stream = Stream(api)
    with stream.during(ann) as heard:
        clock.advance(days=2)
        ann.keeper.deliver_due()
    assert {kind for kind, _ in heard} == {"occurrences", "reminders", "entries"}


def test_an_import_is_one_event_and_a_preview_is_none(api, ann, tmp_path):
    file = tmp_path / "bank.csv"
    file.write_text("date,description,amount\n" + "".join(f"2027-05-20,shop {n},-{n}.50\n" for n in range(1, 1500)))
    stream = Stream(api)
    with stream.during(ann) as heard:
        assert ann.keeper.import_file(ann.id, file).ok
    assert heard.count(("entries", None)) == 1 and len(heard) < 4
    with stream.during(ann) as heard:
        assert ann.call("ledger_delete", ids=[1, 2]).status == "proposed"
    assert heard == []


def test_a_payload_that_is_not_ours_is_ignored(api, ann):
    stream = Stream(api)
    with ann.keeper.database.transaction() as connection:
        connection.execute(text("SELECT pg_notify('daykeeper', '[not ours')"))
    with stream.during(ann) as heard:
        ann.do("memory_save", content="likes tea")
    assert heard == [("memories", None)]


def test_more_changes_than_a_stream_may_hold_become_a_refresh(api, ann, monkeypatch):
    stream = Stream(api)
    monkeypatch.setattr(events, "MAX_PENDING", 0)
    ann.do("memory_save", content="likes tea")
    assert stream.next() == REFRESH


def test_streams_share_one_connection_and_outlive_a_restart_of_postgres(serve, new_keeper, tmp_path):
    keeper = new_keeper(database_url=None, home=tmp_path)
    ann, server = Person.new(keeper), serve(keeper)
    first, second = Stream(server.client(ann)), Stream(server.client(ann))
    with keeper.database.transaction() as connection:
        listening = connection.scalar(text("SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'"))
        folder = connection.scalar(text("SHOW data_directory"))
    assert listening == 1

    os.kill(int((Path(folder) / "postmaster.pid").read_text().split()[0]), signal.SIGINT)
    assert (first.next(), second.next()) == (REFRESH, REFRESH)
    with first.during(ann) as heard:
        ann.do("ledger_insert", amount="3", note="tea")
    assert heard == [("entries", None)]


def test_a_stream_ends_with_its_session_and_a_user_has_only_so_many(server, ann, monkeypatch):
    monkeypatch.setattr(streams, "RECHECK_SECONDS", 0.1)
    monkeypatch.setattr(events, "MAX_STREAMS", 1)
    browser = server.browser(ann)
    stream = Stream(browser)
    assert browser.get("/events").json()["error"]["code"] == "live.too_many"
    browser.delete("/session")
    assert stream.next() == ENDED
    eventually(lambda: not ann.keeper.database.listener.followers_of(ann.id))
