import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from daykeeper.storage.job_runner import JobRunner
from daykeeper.storage.jobs import cancel, enqueue, jobs, prune, report

NOON = datetime(2027, 3, 10, 12, tzinfo=UTC)
SHORT = timedelta(milliseconds=60)


class Queue:
    """The jobs table, with a clock that moves only when told to."""

    def __init__(self, database):
        self.database = database
        self.now = NOON

    def add(self, kind="send", payload=None, run_at=NOON, **options):
        with self.database.transaction() as connection:
            return enqueue(connection, kind, payload, run_at=run_at, **options)

    def row(self, job_id):
        with self.database.transaction() as connection:
            return connection.execute(jobs.select().where(jobs.c.id == job_id)).first()

    def run(self, handler, **options):
        return JobRunner(self.database, lambda: self.now, {"send": handler}, **options).run_due()


class Slow:
    """A handler that runs until it is let go."""

    def __init__(self):
        self.started, self.finish = threading.Event(), threading.Event()

    def __call__(self, job):
        self.job = job
        self.started.set()
        assert self.finish.wait(60)


@pytest.fixture
def queue(database):
    with database.transaction() as connection:
        jobs.create(connection, checkfirst=True)
        connection.execute(jobs.delete())
    return Queue(database)


@pytest.fixture
def background():
    with ThreadPoolExecutor(4) as pool:
        yield pool.submit


def fail(job):
    raise OSError(f"no route\0\ud800 {job.attempt}")


def test_a_job_runs_once_when_due_and_only_where_it_has_a_handler(queue):
    seen = []
    job_id = queue.add(payload={"text": "交房租"}, user_id="ann", run_at=NOON + timedelta(hours=1))
    unknown = queue.add("learn")
    assert queue.run(seen.append) == 0
    queue.now += timedelta(hours=1)
    assert (queue.run(seen.append), queue.run(seen.append)) == (1, 0)
    assert [(job.id, job.payload, job.user_id, job.attempt) for job in seen] == [(job_id, {"text": "交房租"}, "ann", 1)]
    assert (queue.row(job_id).status, queue.row(job_id).finished_at) == ("done", queue.now)
    assert queue.row(unknown).status == "waiting"


def test_a_job_goes_with_its_caller_s_transaction(queue, database):
    with pytest.raises(ValueError, match="time zone"), database.transaction() as connection:
        enqueue(connection, "send", {}, run_at=NOON)
        enqueue(connection, "send", {}, run_at=NOON.replace(tzinfo=None))
    assert queue.run(print) == 0


def test_a_key_makes_it_once_only_until_it_is_pruned(queue, database):
    assert queue.add(key="rent") and queue.add(key="rent", user_id="ann")
    waiting = queue.add("learn", key="rent")
    assert queue.run(lambda job: None) == 2
    assert queue.add(key="rent") is queue.add(key="rent", user_id="ann") is None
    with database.transaction() as connection:
        assert (prune(connection, NOON), prune(connection, NOON + timedelta(days=1))) == (0, 2)
    assert queue.add(key="rent") and queue.row(waiting)


def test_failures_back_off_and_end_at_the_limit(queue):
    job_id = queue.add()
    for seconds in (30, 60):
        assert (queue.run(fail, max_attempts=3), queue.run(fail, max_attempts=3)) == (1, 0)
        queue.now += timedelta(seconds=seconds)
        assert queue.row(job_id).run_at == queue.now
    queue.run(fail, max_attempts=3)
    assert (queue.row(job_id).status, queue.row(job_id).last_error) == ("failed", "OSError: no route? 3")
    queue.now += timedelta(days=1)
    assert queue.run(fail) == 0


def test_runners_share_the_work_without_doubling_it(queue, background):
    ids, seen = [queue.add() for _ in range(30)], []
    runs = [background(queue.run, lambda job: seen.append(job.id)) for _ in range(3)]
    assert sum(run.result() for run in runs) == 30
    assert sorted(seen) == ids


def test_a_slow_job_holds_up_neither_earlier_nor_later_ones(queue, database, background, eventually):
    slow = Slow()

    def handle(job):
        if job.payload == "slow":
            with database.transaction() as connection:
                assert report(connection, job, {"done": 1})
                slow(job)

    slow_id, earlier = queue.add(payload="slow"), queue.add()
    run = background(queue.run, handle, lease=SHORT)
    assert slow.started.wait(60)
    eventually(lambda: queue.row(earlier).status == "done")
    later = queue.add()
    eventually(lambda: queue.row(later).status == "done")
    slow.finish.set()
    assert run.result() == 3
    assert queue.row(slow_id).progress == {"done": 1}


def test_a_running_job_keeps_its_lease_even_across_a_jump_in_time(queue, background, eventually):
    job_id, slow = queue.add(), Slow()
    run = background(queue.run, slow, lease=SHORT)
    assert slow.started.wait(60)
    queue.now += timedelta(hours=8)
    eventually(lambda: queue.row(job_id).run_at > queue.now)
    assert queue.run(fail) == 0
    slow.finish.set()
    assert (run.result(), queue.row(job_id).status) == (1, "done")


def test_a_job_whose_lease_ran_out_is_taken_over_and_its_old_holder_is_fenced(queue, database, background):
    job_id, stale, fresh = queue.add(), Slow(), Slow()
    first = background(Queue(database).run, stale, lease=SHORT)
    assert stale.started.wait(60)
    queue.now += timedelta(minutes=2)

    def take_over():
        while not queue.run(fresh):  # The row is skipped while the old holder renews it.
            pass

    second = background(take_over)
    assert fresh.started.wait(60) and stale.job.stopped.wait(60)
    with database.transaction() as connection:
        assert not report(connection, stale.job, "mine")
    stale.finish.set()
    first.result()
    assert (queue.row(job_id).status, queue.row(job_id).attempts) == ("running", 2)
    fresh.finish.set()
    second.result()
    assert queue.row(job_id).status == "done"


def test_a_job_that_kills_its_process_is_given_up_at_the_limit(queue, database_url, new_child):
    job_id = queue.add()
    child = new_child(DAYKEEPER_DATABASE_URL=database_url)
    child.run("(jobs := __import__('daykeeper.storage.job_runner', fromlist=['job_runner']))")
    noon = f"lambda: jobs.datetime.fromisoformat('{NOON}')"
    child.run(f"jobs.JobRunner(database, {noon}, {{'send': lambda job: os.kill(os.getpid(), 9)}}).run_due()")
    queue.now += timedelta(minutes=2)
    assert queue.run(fail, max_attempts=1) == 0
    assert (queue.row(job_id).status, queue.row(job_id).last_error) == ("failed", "Its lease ran out")


def test_only_its_user_cancels_a_job_and_the_handler_hears_of_it(queue, database, background):
    job_id, slow = queue.add(user_id="ann"), Slow()
    run = background(queue.run, slow, lease=SHORT)
    assert slow.started.wait(60)
    with database.transaction() as connection:
        assert not cancel(connection, job_id, at=NOON, user_id="bob")
        assert cancel(connection, job_id, at=NOON, user_id="ann")
    assert slow.job.stopped.wait(60)
    slow.finish.set()
    run.result()
    assert queue.row(job_id).status == "cancelled"
