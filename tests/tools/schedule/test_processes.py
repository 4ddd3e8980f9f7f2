"""Real `daykeeper worker` processes on the real clock."""

import random
import signal
import time
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from daykeeper import Daykeeper
from daykeeper.domain.schedule.inbox import occurrences
from daykeeper.domain.schedule.reminders import Reminder, reminders
from daykeeper.domain.schedule.timing import Timing
from daykeeper.storage.jobs import jobs
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.person import Person


@pytest.fixture
def keeper(own_database_url):
    with Daykeeper(database_url=own_database_url, timezone="UTC", language="en") as keeper:
        yield keeper


def test_killing_workers_loses_and_doubles_nothing(keeper, launch):
    """Reminders are released a batch at a time, and each worker is killed while it is firing them."""
    chance, users, each = random.Random(5), [f"user-{n}" for n in range(4)], 1000
    due = datetime.now(UTC).replace(microsecond=0)
    for user in users:
        with keeper.unit(user) as unit:
            row = Timing(zone="UTC", start=due).columns() | {"next_at": None}
            unit.journal.add(Reminder, [row | {"text": str(n)} for n in range(each)])

    def fired():
        with keeper.database.transaction() as connection:
            return connection.scalar(select(func.count()).select_from(occurrences))

    workers = [launch("worker") for _ in range(3)]
    for worker in workers:
        worker.stdout.readline()
    for round, victim in enumerate(workers):
        before = fired()
        with keeper.database.transaction() as connection:
            connection.execute(update(reminders).where(reminders.c.id % 3 == round).values(next_at=due))
        eventually(lambda before=before: fired() > before, every=0.01)
        time.sleep(chance.uniform(0, 0.03))
        victim.kill()
    for worker in workers:
        worker.wait()
    eventually(lambda: keeper.deliver_due() is not None and fired() >= len(users) * each)
    for user in users:
        assert sorted(int(note["text"]) for note in keeper.export(user)["notifications"]) == list(range(each))


def test_a_send_cut_off_by_a_kill_is_repeated_but_the_inbox_has_it_once(keeper, launch, receiver):
    owner = Person(keeper, "owner")
    owner.do("destination_insert", url=receiver.url)
    receiver.answering.clear()
    worker = launch("worker")
    eventually(keeper.has_other_worker)
    owner.do("schedule_insert", text="tea", when="in 1 second")
    assert receiver.asked.wait(60)
    worker.kill()
    worker.wait()
    receiver.answering.set()
    assert [each["status"] for each in owner.do("delivery_list")] == ["waiting"]
    with keeper.database.transaction() as connection:  # As when the dead worker's lease runs out.
        connection.execute(update(jobs).values(run_at=jobs.c.run_at - timedelta(minutes=2)))
    eventually(lambda: keeper.deliver_due() is not None and owner.do("delivery_list")[0]["status"] == "sent")
    assert (len(receiver.messages), len(owner.notifications())) == (2, 1)


def test_a_worker_that_is_told_to_stop_says_that_it_has_gone(keeper, launch):
    worker = launch("worker")
    eventually(keeper.has_other_worker)
    worker.send_signal(signal.SIGTERM)
    assert (worker.wait(60), keeper.has_other_worker()) == (0, False)


def test_the_commands_add_and_test_a_destination_and_write_a_calendar(keeper, launch, receiver, tmp_path):
    Person(keeper, "owner").do("schedule_insert", text="tea", when="every day 4pm")
    writing = launch("calendar", str(tmp_path / "mine.ics"))
    assert "phone" in launch("destinations", "add", receiver.url, "--name", "phone").communicate()[0]
    receiver.status = 401
    testing = launch("destinations", "test", "phone")
    assert ("Test → phone · failed (HTTP 401)" in testing.communicate()[0], testing.returncode) == (True, 1)
    assert (writing.wait(60), "RRULE:FREQ=DAILY" in (tmp_path / "mine.ics").read_text()) == (0, True)
