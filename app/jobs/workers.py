"""Work off the reply's path. Timers only wake it: rows in Postgres say what is due."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial
from uuid import uuid4

from ...domain.ledger import bills, recurring
from ...domain.people.users import Erased
from ...domain.schedule.briefing_delivery import brief, users_due
from ...domain.schedule.calendars import following
from ...domain.schedule.delivery import outbox, presence
from ...domain.schedule.delivery.firing import BATCH, fire_due, users_with_due, wait_briefly
from ...storage import jobs
from ...storage.errors import DatabaseUnavailable, LockTimeout
from ...tools.runtime.call import Context
from . import calendars as calendar_jobs
from . import memory as memory_jobs
from . import tasks as task_jobs
from .backups import save_daily
from .context import Handler, JobContext, context_of
from .sending import send_owed
from .tidying import tidy

logger = logging.getLogger(__name__)

DELIVERY_SECONDS = 0.5
JOB_SECONDS = 5
SENDERS = 32
"""Destinations served at once. A dead one holds a single thread, and no connection to the database."""
SEND_LEASE = timedelta(seconds=10)
"""How long a reminder waits for a process that died while it was sending."""


def _back_up(job_context: JobContext, job: jobs.Job) -> None:
    save_daily(job_context.database, job_context.services.executor.dependencies.settings, job_context.services.clock())


def _post_recurring(job_context: JobContext, job: jobs.Job) -> None:
    with job_context.services.unit(context_of(job), lock=True) as unit:
        recurring.post_due(unit)


DAILY: dict[str, Handler] = {"back_up": _back_up, "tidy": tidy, "tidy_indexes": memory_jobs.tidy_indexes}
"""The kinds that get a job by themselves, once each UTC day."""


class Workers:
    def __init__(self, job_context: JobContext) -> None:
        self._database, self._services, self._clock = (
            job_context.database,
            job_context.services,
            job_context.services.clock,
        )
        self._id = uuid4()
        self._threads: list[threading.Thread] = []
        self._stopping = threading.Event()
        self._daily = job_context.runner(DAILY)
        self._memory = memory_jobs.runner(job_context)
        self._poster = job_context.runner({recurring.JOB: _post_recurring})
        # A runner of its own, so that no other kind of job can keep a reminder waiting.
        sending = {outbox.JOB: partial(send_owed, stopping=self._stopping)}
        self._sender = job_context.runner(
            sending, workers=SENDERS, lease=SEND_LEASE, backoff=SEND_LEASE, max_attempts=100
        )
        self._tasks = task_jobs.runner(job_context)
        self._calendars = job_context.runner({following.JOB: calendar_jobs.refresh})
        self._warned_in = ""

    def start(self) -> None:
        if self._threads:
            return
        passes = [
            (self._fire_reminders, DELIVERY_SECONDS),
            (self._sender.run_due, DELIVERY_SECONDS),
            (self._run_tasks, DELIVERY_SECONDS),
            (self._make_briefings, JOB_SECONDS),
            (self._post_recurring, JOB_SECONDS),
            (self._warn_of_bills, JOB_SECONDS),
            (self._refresh_calendars, JOB_SECONDS),
            (self._run_daily, JOB_SECONDS),
            (self._run_memory, JOB_SECONDS),
            (self._check_in, presence.BEAT.total_seconds()),
        ]
        self._threads = [
            threading.Thread(target=self._repeat, args=each, name="daykeeper-worker", daemon=True) for each in passes
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Waits for the sends that are under way, since one that is cut off would be sent again."""
        threads, self._threads = self._threads, []
        if threads:
            self._stopping.set()
            for thread in threads:
                thread.join()
            self._stopping.clear()
            with suppress(DatabaseUnavailable), self._database.transaction() as connection:
                presence.check_out(connection, self._id)

    def has_other(self) -> bool:
        with self._database.transaction() as connection:
            return presence.another_is_running(connection, self._id)

    def deliver_due(self, *, send: bool) -> int:
        fired = self._fire_reminders()
        self._post_recurring()
        self._warn_of_bills()
        self._make_briefings()
        if send:
            self._sender.run_due()
        return fired

    def run_jobs(self) -> int:
        passes = (self._post_recurring, self._refresh_calendars, self._run_daily, self._run_memory, self._run_tasks)
        return sum(each() for each in passes)

    def _repeat(self, work: Callable[[], object], seconds: float) -> None:
        """Paced by the monotonic clock, since the wall clock can step back. What a pass misses stays due."""
        while True:
            began = time.monotonic()
            try:
                work()
            except DatabaseUnavailable as error:
                logger.warning("A background pass was skipped: %s", error)
            except Exception:
                logger.exception("A background pass failed")
            if self._stopping.wait(began + seconds - time.monotonic()):
                return

    def _fire_reminders(self, user_id: str | None = None) -> int:
        """If a long transaction has some user's inbox, each user gets a pass of their own, and only that one waits."""
        fired = 0
        while True:
            try:
                with self._database.transaction() as connection:
                    count = fire_due(connection, self._clock(), user_id)
            except LockTimeout:
                with self._database.transaction() as connection:
                    users = [] if user_id else users_with_due(connection, self._clock())
                return fired + sum(map(self._fire_reminders, users))
            fired += count
            if count < BATCH or self._stopping.is_set():
                return fired

    def _make_briefings(self) -> None:
        with self._database.transaction() as connection:
            users = users_due(connection, self._clock())
        for user in users:
            with suppress(Erased, LockTimeout), self._services.unit(Context.of_existing(user)) as unit:
                wait_briefly(unit.connection)
                brief(unit)

    def _post_recurring(self) -> int:
        made = 0
        while True:
            with self._database.transaction() as connection:
                due = recurring.enqueue_due(connection, self._clock())
            attempts = self._poster.run_due()
            made += attempts
            if not (due and attempts):
                return made

    def _warn_of_bills(self) -> None:
        """Once an hour, since a warning is days ahead."""
        now = self._clock().astimezone(UTC)
        if (hour := f"{now:%F %H}") == self._warned_in:
            return
        with self._database.transaction() as connection:
            users = bills.users_to_warn(connection, now)
        for user in users:
            with suppress(Erased), self._services.unit(Context.of_existing(user), lock=True) as unit:
                bills.warn_ahead(unit)
        self._warned_in = hour

    def _refresh_calendars(self) -> int:
        with self._database.transaction() as connection:
            following.enqueue_due(connection, self._clock())
        return self._calendars.run_due(until=self._stopping)

    def _run_daily(self) -> int:
        now = self._clock().astimezone(UTC)
        with self._database.transaction() as connection:
            for kind in DAILY:
                jobs.enqueue(connection, kind, {}, run_at=now, key=f"{now:%Y-%m-%d}")
        return self._daily.run_due()

    def _run_memory(self) -> int:
        return self._memory.run_due(until=self._stopping)

    def _run_tasks(self) -> int:
        return self._tasks.run_due(until=self._stopping)

    def _check_in(self) -> None:
        with self._database.transaction() as connection:
            presence.check_in(connection, self._id)
