"""Claiming due jobs, keeping their leases while handlers run, and recording how each attempt ended."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from queue import Empty, SimpleQueue
from typing import Any

from sqlalchemy import (
    select,
)

from .database import Database
from .errors import DatabaseUnavailable
from .jobs import Job, Status, held_by, jobs

logger = logging.getLogger(__name__)

_TICK = 1.0  # While a job runs, seconds between renewing leases and between looks for newly due jobs.
_LONGEST_BACKOFF = timedelta(hours=1)


@dataclass(frozen=True)
class JobRunner:
    """Runs the kinds of job it has handlers for. Any number of runners may share a database."""

    database: Database
    clock: Callable[[], datetime]
    handlers: Mapping[str, Callable[[Job], None]]
    workers: int = 4
    lease: timedelta = timedelta(seconds=60)
    max_attempts: int = 5
    backoff: timedelta = timedelta(seconds=30)
    grace: timedelta = timedelta(0)

    def run_due(self, until: threading.Event | None = None) -> int:
        """Run jobs, `workers` at a time, until none is due or running. Return the number of attempts made.

        Once `until` is set it hands the running jobs back for any runner to take, and gives their handlers `grace`.
        """
        running: set[_Attempt] = set()
        ended: SimpleQueue[_Attempt] = SimpleQueue()
        tick = min(_TICK, self.lease.total_seconds() / 3)
        renewed = time.monotonic()
        made = 0
        while not (until and until.is_set()):
            try:
                if time.monotonic() - renewed >= tick:
                    self._renew(running)
                    renewed = time.monotonic()
                while len(running) < self.workers and (job := self._claim(running)):
                    attempt = _Attempt(job, self._attempt, ended)
                    attempt.start()
                    running.add(attempt)
                    made += 1
            except DatabaseUnavailable as error:
                if not running:
                    raise
                logger.warning("Jobs are running without the database: %s", error)
            if not running:
                return made
            try:
                running.remove(ended.get(timeout=tick))
            except Empty:
                continue
        self._hand_back(running)
        return made

    def _hand_back(self, running: set["_Attempt"]) -> None:
        for job in (attempt.job for attempt in running):
            job.stopped.set()
            with self.database.transaction() as connection:
                connection.execute(jobs.update().where(held_by(job)).values(status=Status.WAITING, run_at=self.clock()))
        deadline = time.monotonic() + self.grace.total_seconds()
        for attempt in running:
            attempt.join(deadline - time.monotonic())

    def _claim(self, running: set["_Attempt"]) -> Job | None:
        now = self.clock()
        due = (
            jobs.select()
            .where(jobs.c.finished_at.is_(None), jobs.c.run_at <= now, jobs.c.kind.in_(list(self.handlers)))
            # After the machine has slept, our own leases look run out too.
            .where(jobs.c.id.not_in([attempt.job.id for attempt in running]))
            .order_by(jobs.c.run_at, jobs.c.id)
            .limit(1)
            .with_for_update(skip_locked=True)
        )
        with self.database.transaction() as connection:
            while row := connection.execute(due).first():
                change = jobs.update().where(jobs.c.id == row.id)
                if row.status == Status.RUNNING:
                    change = change.values(last_error="Its lease ran out")
                # A job that kills its process never records a failure, and must not be taken over for ever.
                if row.attempts >= self.max_attempts:
                    connection.execute(change.values(status=Status.FAILED, finished_at=now))
                    continue
                job = Job(row.id, row.kind, row.payload, row.user_id, row.attempts + 1)
                connection.execute(change.values(status=Status.RUNNING, attempts=job.attempt, run_at=now + self.lease))
                return job
        return None

    def _renew(self, running: set["_Attempt"]) -> None:
        with self.database.transaction() as connection:
            for job in (attempt.job for attempt in running):
                held = select(jobs.c.id).where(held_by(job))
                if connection.scalar(held) is None:
                    job.stopped.set()
                # A row that its handler has locked cannot be taken over, and waiting for it would stall the rest.
                unlocked = jobs.c.id.in_(held.with_for_update(skip_locked=True).correlate(None))
                connection.execute(jobs.update().where(unlocked).values(run_at=self.clock() + self.lease))

    def _attempt(self, job: Job) -> None:
        try:
            self.handlers[job.kind](job)
        except Exception as error:
            if job.stopped.is_set():  # The process may be closing what the handler was using.
                return
            logger.exception("Attempt %d at %s job %d failed", job.attempt, job.kind, job.id)
            outcome = self._after_failure(job, error)
        else:
            outcome = {"status": Status.DONE, "finished_at": self.clock()}
        if job.stopped.is_set():  # It may have returned with work left, before its job was handed back.
            return
        try:
            with self.database.transaction() as connection:
                connection.execute(jobs.update().where(held_by(job)).values(outcome))
        except DatabaseUnavailable as error:
            logger.warning("The outcome of %s job %d was lost, so it will run again: %s", job.kind, job.id, error)

    def _after_failure(self, job: Job, error: Exception) -> dict[str, Any]:
        # Postgres text holds neither NUL nor a lone surrogate.
        words = f"{type(error).__name__}: {error}"[:1000].replace("\0", "").encode(errors="replace").decode()
        if job.attempt >= self.max_attempts:
            return {"status": Status.FAILED, "last_error": words, "finished_at": self.clock()}
        delay = min(self.backoff * 2 ** min(job.attempt - 1, 20), _LONGEST_BACKOFF)
        return {"status": Status.WAITING, "last_error": words, "run_at": self.clock() + delay}


class _Attempt(threading.Thread):
    """A daemon, so a slow handler cannot keep the program from exiting; its job is taken over later."""

    def __init__(self, job: Job, work: Callable[[Job], None], ended: "SimpleQueue[_Attempt]") -> None:
        super().__init__(name=f"daykeeper-job-{job.id}", daemon=True)
        self.job = job
        self._work = work
        self._ended = ended

    def run(self) -> None:
        try:
            self._work(self.job)
        finally:
            self._ended.put(self)
