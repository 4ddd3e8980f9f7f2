"""Work off the reply's path. APScheduler only wakes it: rows in Postgres say what is due."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler

from ..domain.calls.audit import blank_audit
from ..domain.conversations.conversations import purge_deleted
from ..domain.journal import UNDO_WINDOW, forget_old_changes
from ..domain.schedule.inbox import BATCH, fire_due
from ..storage import jobs
from ..storage.checkpoints import Checkpointer
from ..storage.database import Database
from ..storage.errors import DatabaseUnavailable

logger = logging.getLogger(__name__)

DELIVERY_SECONDS = 0.5
JOB_SECONDS = 5
KEEP_FINISHED_JOBS = timedelta(days=7)


class Workers:
    def __init__(self, database: Database, checkpointer: Checkpointer, clock: Callable[[], datetime]) -> None:
        self._database = database
        self._checkpointer = checkpointer
        self._clock = clock
        self._runner = jobs.JobRunner(database, clock, {"tidy": self._tidy})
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

    def run_jobs(self) -> int:
        now = self._clock().astimezone(UTC)
        with self._database.transaction() as connection:
            jobs.enqueue(connection, "tidy", {}, run_at=now, key=f"{now:%Y-%m-%d}")
        return self._runner.run_due()

    def _tidy(self, job: jobs.Job) -> None:
        """Once a day, erase for good what was deleted and can no longer be undone."""
        now = self._clock()
        with self._database.transaction() as connection:
            forget_old_changes(connection, now)
            blank_audit(connection, now - UNDO_WINDOW)
            jobs.prune(connection, now - KEEP_FINISHED_JOBS)
            for thread_id in purge_deleted(connection, now):
                self._checkpointer.delete_thread(thread_id)


def _patiently(work: Callable[[], int]) -> None:
    """Whatever was due stays due, so the next pass after an outage makes up for it."""
    try:
        work()
    except DatabaseUnavailable as error:
        logger.warning("A background pass was skipped: %s", error)
