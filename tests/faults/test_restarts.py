"""Postgres is restarted under a server and a worker that are busy. Nobody restarts them."""

import threading
from itertools import count

import pytest

from daykeeper.tests.app.channels.chatting import Chatter
from daykeeper.tests.app.channels.platforms.telegram import Telegram
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.faults.postgres import Named, Private
from daykeeper.tests.faults.processes import Process, acknowledged, new_user
from daykeeper.tests.support.locked import stopped_at

pytestmark = pytest.mark.processes

CLIENTS = 6


@pytest.fixture(scope="module", params=[Named, Private])
def postgres(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("restarts")) as server:
        yield server


@pytest.fixture(scope="module")
def telegram(postgres):
    with Telegram(webhook=False) as platform:
        yield platform


@pytest.fixture(scope="module")
def server(postgres, keeper, telegram):
    settings = postgres.settings | telegram.settings
    with Process("serve", **settings) as server, Process("worker", **settings) as worker:
        worker.ready()
        yield server.ready()


def keep_writing(server, user, done, enough):
    """By chat and by the API in turn. `done` gets each amount that was acknowledged."""
    for amount in count(1):
        if enough.is_set():
            return
        if amount % 2:
            assert server.say(user, f"lunch {amount}", f"m{amount}").startswith("Recorded")
        else:
            acknowledged(lambda n=amount: server.post(user, "/ledger/entries", f"k{n}", json={"amount": str(n)}))
        done.append(f"{amount}.00")


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_every_acknowledged_write_is_there_once(postgres, keeper, server, telegram, meanwhile, ann, receiver, mode):
    users, enough = [(new_user(keeper), []) for _ in range(CLIENTS)], threading.Event()
    chat = Chatter.bound(telegram, keeper)
    ann.do("destination_insert", url=receiver.url)

    def each_writes_more():
        goals = [(done, len(done) + 3) for _, done in users]
        eventually(lambda: any(c.done() for c in clients) or all(len(done) >= goal for done, goal in goals))

    with server.events(ann) as lines:
        assert next(lines) == "event: refresh"
        try:
            with stopped_at(postgres.url, "UPDATE", "turns", f"NEW.reply > '' AND NEW.user_id = '{ann.id}'") as reached:
                clients = [meanwhile(keep_writing, server, user, done, enough) for user, done in users]
                cut_off = meanwhile(server.send, ann, "taxi 35", "m1")
                reached()
                each_writes_more()
                postgres.stop(mode)
                chat.write("coffee 18")
                postgres.start()
            each_writes_more()
        finally:
            enough.set()
        assert [each.result() for each in clients] == [None] * CLIENTS
        assert [user.amounts() for user, _ in users] == [done for _, done in users]

        assert (cut_off.result().status_code, ann.amounts()) == (503, ["35.00"])
        assert (server.say(ann, "taxi 35", "m1")[:11], ann.amounts()) == ("Recorded #1", ["35.00"])

        assert "event: refresh" in lines
        server.say(ann, "remind me in 1 second to stretch", "m2")
        assert any('"reminders"' in line for line in lines)

    assert ["stretch" in each for each in eventually(lambda: receiver.messages)] == [True]
    assert "18" in chat.read().text
    assert chat.person.amounts() == ["18.00"]


def test_the_first_requests_after_a_restart_find_no_dead_connection(postgres, keeper, server, meanwhile):
    users = [new_user(keeper) for _ in range(CLIENTS)]

    def statuses(id):
        sent = [meanwhile(server.send, user, "lunch 28", id) for user in users]
        return [each.result().status_code for each in sent]

    assert statuses("m1") == [200] * CLIENTS
    postgres.stop("immediate")
    postgres.start()
    assert statuses("m2") == [200] * CLIENTS
