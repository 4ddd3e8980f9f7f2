"""Memory's work off the reply's path."""

from datetime import timedelta

from ...domain.memory.knowledge.bases import REFRESH_JOB, Bases, drop_unused_documents
from ...domain.memory.knowledge.lookup import texts_of
from ...domain.memory.knowledge.tables import passages
from ...domain.memory.learning.backlog import LEARN_JOB
from ...domain.memory.memory import is_current, memories
from ...domain.memory.search.meaning import EMBED_JOB, IN_BACKGROUND, drop_unused_vectors
from ...domain.memory.search.texts import Texts
from ...domain.people.access.logins import is_disabled
from ...nodes.models.learning import learn_batch
from ...storage.job_runner import JobRunner
from ...storage.jobs import Job, enqueue, next_slot
from ..files.documents import DocumentIndexer
from .context import JobContext, context_of

GRACE = timedelta(seconds=5)
"""For the batch under way when the process closes. These jobs can take an hour, so it does not wait for their end."""
PUT_OFF_SECONDS = 3600


def runner(job_context: JobContext) -> JobRunner:
    """One of their own, so that a long one keeps no recurring entry waiting."""
    return job_context.runner({LEARN_JOB: _learn, REFRESH_JOB: _refresh_documents, EMBED_JOB: _embed}, grace=GRACE)


def _embed(job_context: JobContext, job: Job) -> None:
    """Embed a user's new texts, and after a change of model all of them, one batch to a transaction."""
    meaning, more = job_context.services.executor.dependencies.meaning, True
    while meaning and more and _may_go_on(job_context, job):
        with job_context.services.unit(context_of(job)) as unit:
            both = (Texts(unit, memories, is_current(unit.moment)), texts_of(unit))
            more = any(meaning.catch_up(texts, IN_BACKGROUND) for texts in both)


def _learn(job_context: JobContext, job: Job) -> None:
    while _may_go_on(job_context, job) and learn_batch(job_context.services, context_of(job)):
        continue


def _refresh_documents(job_context: JobContext, job: Job) -> None:
    """Each run books the next one first, so that no failure ends the series."""
    if not _may_go_on(job_context, job):
        return
    with job_context.services.unit(context_of(job)) as unit:
        if Bases(unit).has_documents():
            Bases(unit).refresh_later()
    DocumentIndexer(job_context.services, context_of(job), stopped=job.stopped).refresh()


def _may_go_on(job_context: JobContext, job: Job) -> bool:
    """A disabled user's work is put off by a new job, again and again until they are enabled."""
    if job.stopped.is_set():
        return False
    with job_context.services.unit(context_of(job)) as unit:
        if disabled := is_disabled(unit.connection, unit.user.id):
            run_at, key = next_slot(unit.moment, PUT_OFF_SECONDS)
            enqueue(unit.connection, job.kind, job.payload, run_at=run_at, user_id=unit.user.id, key=key)
    return not disabled


def tidy_indexes(job_context: JobContext, job: Job) -> None:
    """Erase what was derived from texts that are gone."""
    with job_context.database.transaction() as connection:
        drop_unused_documents(connection)
        drop_unused_vectors(connection, [memories, passages])
