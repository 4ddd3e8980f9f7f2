"""Work off the reply's path. APScheduler only wakes it: rows in Postgres say what is due."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from ..domain.calls.audit import blank_audit
from ..domain.conversations.conversations import purge_deleted
from ..domain.journal import UNDO_WINDOW, forget_old_changes
from ..domain.ledger import recurring
from ..domain.schedule.inbox import BATCH, fire_due
from ..nodes.services import Services
from ..storage import jobs
from ..storage.checkpoints import Checkpointer
from ..storage.database import Database
from ..storage.errors import DatabaseUnavailable
from ..tools.call import Context

logger = logging.getLogger(__name__)

DELIVERY_SECONDS = 0.5
JOB_SECONDS = 5
KEEP_FINISHED_JOBS = timedelta(days=7)


@dataclass(frozen=True)
class Workshop:
    """What a job's handler works with. `services` has the clock, the model, the executor and `unit`."""

    database: Database
    checkpointer: Checkpointer
    services: Services


def tidy(shop: Workshop, job: jobs.Job) -> None:
    """Erase for good what was deleted and can no longer be undone."""
    now = shop.services.clock()
    with shop.database.transaction() as connection:
        forget_old_changes(connection, now)
        blank_audit(connection, now - UNDO_WINDOW)
        jobs.prune(connection, now - KEEP_FINISHED_JOBS)
        for thread_id in purge_deleted(connection, now):
            shop.checkpointer.delete_thread(thread_id)


def post_recurring(shop: Workshop, job: jobs.Job) -> None:
    assert job.user_id
    with shop.services.unit(Context(user_id=job.user_id), lock=True) as unit:
        recurring.post_due(unit)


HANDLERS: dict[str, Callable[[Workshop, jobs.Job], None]] = {
    "tidy": tidy,
    recurring.JOB: post_recurring,
}
"""By kind of job. A handler must bear being run twice for one job."""

DAILY = ("tidy",)
"""The kinds that get a job by themselves, once each UTC day."""


class Workers:
    def __init__(self, shop: Workshop) -> None:
        self._database = shop.database
        self._clock = shop.services.clock
        handlers = {kind: partial(handler, shop) for kind, handler in HANDLERS.items()}
        self._runner = jobs.JobRunner(shop.database, self._clock, handlers)
        self._poster = jobs.JobRunner(shop.database, self._clock, {recurring.JOB: handlers[recurring.JOB]})
        self._scheduler: BackgroundScheduler | None = None

    def start(self) -> None:
        if self._scheduler:
            return
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
        for work, seconds in ((self.deliver_due, DELIVERY_SECONDS), (self.run_jobs, JOB_SECONDS)):
            self._scheduler.add_job(_patiently, "interval", [work], seconds=seconds, next_run_time=datetime.now(UTC))
        self._scheduler.start()

    def stop(self) -> None:
        scheduler, self._scheduler = self._scheduler, None
        if scheduler:
            scheduler.shutdown()

    def deliver_due(self) -> int:
        now, fired = self._clock(), 0
        while True:
            with self._database.transaction() as connection:
                count = fire_due(connection, now)
            fired += count
            if count < BATCH:
                return fired

    def post_recurring(self) -> None:
        """Post the recurring entries that are due, and run no other kind of job."""
        while True:
            with self._database.transaction() as connection:
                due = recurring.enqueue_due(connection, self._clock())
            if not (due and self._poster.run_due()):
                return

    def run_jobs(self) -> int:
        now = self._clock().astimezone(UTC)
        with self._database.transaction() as connection:
            for kind in DAILY:
                jobs.enqueue(connection, kind, {}, run_at=now, key=f"{now:%Y-%m-%d}")
            recurring.enqueue_due(connection, now)
        return self._runner.run_due()


def _patiently(work: Callable[[], int]) -> None:
    """Whatever was due stays due, so the next pass after an outage makes up for it."""
    try:
        work()
    except DatabaseUnavailable as error:
        logger.warning("A background pass was skipped: %s", error)
