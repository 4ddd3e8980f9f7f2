"""The daily job that erases what has been kept for long enough. docs/reference/backups.md gives the schedule."""

from datetime import datetime, timedelta

from sqlalchemy import Connection

from ...domain.conversation.background_tasks import prune_tasks
from ...domain.conversation.channels.codes import forget_codes
from ...domain.conversation.channels.messages import prune_messages
from ...domain.conversation.channels.origins import forget_origins
from ...domain.conversation.conversations import purge_deleted
from ...domain.conversation.notes.note import drop_unused_versions
from ...domain.conversation.pending import forget_settled
from ...domain.conversation.transcriptions import forget_transcripts
from ...domain.conversation.turns import forget_plans
from ...domain.core.calls.audit import blank_audit, prune_audit
from ...domain.core.calls.outcomes import forget_outcomes
from ...domain.core.calls.proposals import forget_proposals
from ...domain.core.changes import UNDO_WINDOW, forget_old_changes
from ...domain.ledger.imports.attachments import forget_unused
from ...domain.memory.forgetting import erase_forgotten
from ...domain.people.access.attempts import forget_attempts
from ...domain.people.access.credentials import Credentials
from ...domain.people.access.invitations import Invitations
from ...domain.people.models.log import erase_old_calls, prune_calls
from ...domain.schedule.delivery.outbox import prune_deliveries
from ...storage import jobs
from .context import JobContext

KEEP_FINISHED_JOBS = timedelta(days=7)
KEEP_OLD_CHECKPOINTS = timedelta(days=30)
KEEP_LOGS = timedelta(days=400)


def tidy(job_context: JobContext, job: jobs.Job) -> None:
    now = job_context.services.clock()
    with job_context.database.transaction() as connection:
        _erase_what_cannot_be_undone(connection, now)
        _forget_ways_in(connection, now)
        _forget_requests(connection, now - UNDO_WINDOW)
        _prune_logs_and_queues(connection, now)
        for thread_id in erase_forgotten(connection) | purge_deleted(connection, now):
            job_context.checkpointer.delete_thread(thread_id)
    for thread_id in job_context.checkpointer.idle_threads(now - KEEP_OLD_CHECKPOINTS):
        with job_context.database.locks.hold(thread_id):
            job_context.checkpointer.trim(thread_id, keep=1)


def _erase_what_cannot_be_undone(connection: Connection, now: datetime) -> None:
    """The journal goes first, since the rest spare whatever it could still bring back."""
    forget_old_changes(connection, now)
    forget_unused(connection, now)
    drop_unused_versions(connection)
    forget_origins(connection, now)


def _forget_ways_in(connection: Connection, now: datetime) -> None:
    forget_attempts(connection, now)
    forget_codes(connection, now)
    Credentials(connection, now).forget_expired()
    Invitations(connection, now).forget_expired()


def _forget_requests(connection: Connection, before: datetime) -> None:
    """Their words in the logs, and all that a retry would have needed."""
    for forget in (
        blank_audit,
        erase_old_calls,
        forget_outcomes,
        forget_proposals,
        forget_plans,
        forget_settled,
        forget_transcripts,
    ):
        forget(connection, before)


def _prune_logs_and_queues(connection: Connection, now: datetime) -> None:
    prune_audit(connection, now - KEEP_LOGS)
    prune_calls(connection, now - KEEP_LOGS)
    prune_tasks(connection, now)
    prune_deliveries(connection, now)
    prune_messages(connection, now)
    jobs.prune(connection, now - KEEP_FINISHED_JOBS)
