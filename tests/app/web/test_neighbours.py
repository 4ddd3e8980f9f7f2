"""One user's long work holds up nobody else, and ends when its client has gone."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from daykeeper.app.web import shares
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.locked import stopped_at
from daykeeper.tests.support.person import Person

EXPORT = {
    "params": {"name": "all.json"},
    "content": json.dumps(
        {
            "format": 1,
            "notifications": [{"text": "pill", "due": "2024-01-01T08:00:00Z"}],
            "memories": [{"content": "the tent is in the attic"}],
            "notes": [{"title": "Packing", "versions": [{"text": "tent"}]}],
        }
    ),
}


@pytest.fixture
def database_url(new_database_url):
    """Its own, since a trigger is put in it."""
    return new_database_url()


def test_while_an_import_and_its_users_writes_wait_others_chat_and_are_reminded(server, ann, bob, clock, database_url):
    for person in (ann, bob):
        person.do("schedule_insert", text="stretch", when="in 5 minutes")
    anns, bobs = server.client(ann), server.client(bob)
    with ThreadPoolExecutor(64) as pool:
        with stopped_at(database_url, "INSERT", "memories") as reached:
            sent = [pool.submit(anns.post, "/imports", **EXPORT)]
            reached()
            sent += [pool.submit(anns.post, "/ledger/entries", json={"amount": "1", "note": "tea"}) for _ in range(45)]
            messages = ({"text": ("午饭 2", "taxi 2 yesterday")[n % 2], "thread": ann.thread(n)} for n in range(12))
            sent += [pool.submit(anns.post, "/chat/messages", json=each) for each in messages]
            eventually(lambda: len(anns.get("/conversations").json()["items"]) == 12)

            assert bobs.post("/chat/messages", json={"text": "lunch 9"}, timeout=20).json()["routes"] == ["ledger"]
            clock.advance(minutes=5)
            assert (server.keeper.deliver_due(), len(bob.notifications())) == (1, 1)
            assert not any(each.done() for each in sent)
        assert all(each.result().is_success for each in sent)
    assert (server.keeper.deliver_due(), len(ann.amounts())) == (1, 57)


def test_an_import_whose_client_has_gone_is_rolled_back(server, ann, database_url, monkeypatch):
    class Noting:
        def __init__(self, variable):
            self.variable, self.events, self.reset = variable, [], variable.reset

        def set(self, event):
            self.events.append(event)
            return self.variable.set(event)

    monkeypatch.setattr(shares, "abandoned", noting := Noting(shares.abandoned))
    with stopped_at(database_url, "INSERT", "memories") as reached:
        with pytest.raises(httpx.ReadTimeout):
            server.client(ann).post("/imports", **EXPORT, timeout=1)
        reached()
        eventually(noting.events[0].is_set)
    assert (ann.memories(), ann.notifications()) == ([], [])
    assert server.client(ann).post("/imports", **EXPORT).is_success


def test_turns_that_are_admitted_a_few_at_a_time_all_get_their_reply(serve, new_keeper):
    server = serve(new_keeper(pool_size=2))
    people = [Person.new(server.keeper) for _ in range(3)]
    clients = [server.client(each) for each in people]

    def say(number):
        return clients[number % 3].post("/chat/messages", json={"text": "tea 3", "thread": f"burst {number}"})

    with ThreadPoolExecutor(30) as pool:
        assert {each.status_code for each in pool.map(say, range(30))} == {200}
    assert [len(each.amounts()) for each in people] == [10] * 3
