"""Work off the reply's path. APScheduler only wakes it: rows in Postgres say what is due."""

import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4

from apscheduler.schedulers.background import BackgroundScheduler

from ..adapters.channels.channel import Channel
from ..domain.access.attempts import forget_attempts
from ..domain.access.credentials import Credentials
from ..domain.access.invitations import Invitations
from ..domain.briefings.composing import brief, users_due
from ..domain.calls.audit import blank_audit, prune_audit
from ..domain.calls.outcomes import forget_outcomes
from ..domain.calls.proposals import forget_proposals
from ..domain.channels.codes import forget_codes
from ..domain.channels.messages import prune_messages
from ..domain.channels.origins import forget_origins
from ..domain.conversations.conversations import purge_deleted
from ..domain.conversations.transcripts import forget_transcripts
from ..domain.conversations.turns import forget_plans
from ..domain.delivery import outbox, presence
from ..domain.delivery.firing import BATCH, fire_due
from ..domain.imports.attachments import forget_unused
from ..domain.journal import UNDO_WINDOW, forget_old_changes
from ..domain.knowledge.bases import REFRESH_JOB
from ..domain.learning.backlog import LEARN_JOB
from ..domain.ledger import recurring
from ..domain.models.log import erase_old_calls, prune_calls
from ..domain.notes.note import drop_unused_versions
from ..domain.search.meaning import EMBED_JOB
from ..domain.tasks import task
from ..nodes.services import Services
from ..storage import jobs
from ..storage.checkpoints import Checkpointer
from ..storage.database import Database
from ..storage.errors import DatabaseUnavailable
from ..tools.call import Context
from . import memory_jobs, task_jobs
from .backups import save_daily
from .sending import send_owed

logger = logging.getLogger(__name__)

DELIVERY_SECONDS = 0.5
JOB_SECONDS = 5
SENDERS = 32
"""Destinations served at once. A dead one holds a single thread, and no connection to the database."""
KEEP_FINISHED_JOBS = timedelta(days=7)
KEEP_OLD_CHECKPOINTS = timedelta(days=30)
KEEP_LOGS = timedelta(days=400)


@dataclass(frozen=True)
class Workshop:
    """What a job's handler works with. `services` has the clock, the model, the executor and `unit`."""

    database: Database
    checkpointer: Checkpointer
    services: Services
    channels: Mapping[str, Channel]


def tidy(shop: Workshop, job: jobs.Job) -> None:
    """Erase for good what was deleted and can no longer be undone."""
    now = shop.services.clock()
    with shop.database.transaction() as connection:
        forget_old_changes(connection, now)
        forget_unused(connection, now)
        drop_unused_versions(connection)
        task.prune_tasks(connection, now)
        forget_attempts(connection, now)
        Credentials(connection, now).forget_expired()
        Invitations(connection, now).forget_expired()
        for forget in (
            blank_audit,
            erase_old_calls,
            forget_outcomes,
            forget_proposals,
            forget_plans,
            forget_transcripts,
        ):
            forget(connection, now - UNDO_WINDOW)
        for prune in (prune_audit, prune_calls):
            prune(connection, now - KEEP_LOGS)
        outbox.prune_deliveries(connection, now)
        prune_messages(connection, now)
        forget_codes(connection, now)
        forget_origins(connection, now)
        jobs.prune(connection, now - KEEP_FINISHED_JOBS)
        for thread_id in purge_deleted(connection, now):
            shop.checkpointer.delete_thread(thread_id)
    for thread_id in shop.checkpointer.idle_threads(now - KEEP_OLD_CHECKPOINTS):
        with shop.database.locks.hold(thread_id):
            shop.checkpointer.trim(thread_id, keep=1)


def back_up(shop: Workshop, job: jobs.Job) -> None:
    save_daily(shop.database, shop.services.executor.outside.settings, shop.services.clock())


def post_recurring(shop: Workshop, job: jobs.Job) -> None:
    assert job.user_id
    with shop.services.unit(Context(user_id=job.user_id), lock=True) as unit:
        recurring.post_due(unit)


HANDLERS: dict[str, Callable[[Workshop, jobs.Job], None]] = {
    "tidy": tidy,
    "back_up": back_up,
    recurring.JOB: post_recurring,
    LEARN_JOB: memory_jobs.learn,
    REFRESH_JOB: memory_jobs.refresh_documents,
    EMBED_JOB: memory_jobs.embed,
    "tidy_indexes": memory_jobs.tidy_indexes,
}
"""By kind of job. A handler must bear being run twice for one job."""

DAILY = (
    "back_up",
    "tidy",
    "tidy_indexes",
)
"""The kinds that get a job by themselves, once each UTC day."""


class Workers:
    def __init__(self, shop: Workshop) -> None:
        self._database = shop.database
        self._clock = shop.services.clock
        handlers = {kind: partial(handler, shop) for kind, handler in HANDLERS.items()}
        self._runner = jobs.JobRunner(shop.database, self._clock, handlers)
        self._poster = jobs.JobRunner(shop.database, self._clock, {recurring.JOB: handlers[recurring.JOB]})
        self._services = shop.services
        # A runner of its own, so that no other kind of job can keep a reminder waiting.
        sending = {outbox.JOB: partial(send_owed, shop.database, shop.services, shop.channels, self._is_stopping)}
        self._sender = jobs.JobRunner(shop.database, self._clock, sending, workers=SENDERS, max_attempts=100)
        self._tasks = task_jobs.runner(shop.database, shop.services)
        self._id = uuid4()
        self._scheduler: BackgroundScheduler | None = None
        self._stopping = threading.Event()

    def start(self) -> None:
        if self._scheduler:
            return
        # A pass that outlasts its interval is expected, and APScheduler would warn of each.
        logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"coalesce": True, "misfire_grace_time": None})
        passes = {
            self.fire_reminders: DELIVERY_SECONDS,
            self.send_owed: DELIVERY_SECONDS,
            self.run_tasks: DELIVERY_SECONDS,
            self.make_briefings: JOB_SECONDS,
            self.run_jobs: JOB_SECONDS,
            self._check_in: presence.BEAT.total_seconds(),
        }
        for work, seconds in passes.items():
            self._scheduler.add_job(_patiently, "interval", [work], seconds=seconds, next_run_time=datetime.now(UTC))
        self._scheduler.start()

    def stop(self) -> None:
        """Waits for the sends that are under way, since one that is cut off would be sent again."""
        scheduler, self._scheduler = self._scheduler, None
        if scheduler:
            self._stopping.set()
            scheduler.shutdown()
            self._stopping.clear()
            with suppress(DatabaseUnavailable), self._database.transaction() as connection:
                presence.check_out(connection, self._id)

    def has_other(self) -> bool:
        with self._database.transaction() as connection:
            return presence.another_is_running(connection, self._id)

    def fire_reminders(self) -> int:
        fired = 0
        while True:
            with self._database.transaction() as connection:
                count = fire_due(connection, self._clock())
            fired += count
            if count < BATCH or self._is_stopping():
                return fired

    def make_briefings(self) -> None:
        with self._database.transaction() as connection:
            users = users_due(connection, self._clock())
        for user in users:
            with self._services.unit(Context(user_id=user)) as unit:
                brief(unit)

    def send_owed(self) -> int:
        return self._sender.run_due()

    def run_tasks(self) -> int:
        return self._tasks.run_due(until=self._stopping)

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

    def _check_in(self) -> None:
        with self._database.transaction() as connection:
            presence.check_in(connection, self._id)

    def _is_stopping(self) -> bool:
        return self._stopping.is_set()


def _patiently(work: Callable[[], object]) -> None:
    """Whatever was due stays due, so the next pass after an outage makes up for it."""
    try:
        work()
    except DatabaseUnavailable as error:
        logger.warning("A background pass was skipped: %s", error)
