"""Memory's work off the reply's path."""

from datetime import timedelta

from ..domain.access.logins import is_disabled
from ..domain.knowledge.bases import REFRESH_JOB, Bases, drop_unused_documents
from ..domain.knowledge.lookup import texts_of
from ..domain.knowledge.tables import passages
from ..domain.learning.backlog import LEARN_JOB
from ..domain.memory.memory import is_current, memories
from ..domain.search.meaning import EMBED_JOB, IN_BACKGROUND, drop_unused_vectors
from ..domain.search.texts import Texts
from ..nodes.learning import learn_batch
from ..storage.job_runner import JobRunner
from ..storage.jobs import Job, enqueue, next_slot
from .documents import Library
from .workshop import Workshop, context_of

GRACE = timedelta(seconds=5)
"""For the batch under way when the process closes. These jobs can take an hour, so it does not wait for their end."""
PUT_OFF_SECONDS = 3600


def runner(shop: Workshop) -> JobRunner:
    """One of their own, so that a long one keeps no recurring entry waiting."""
    return shop.runner({LEARN_JOB: _learn, REFRESH_JOB: _refresh_documents, EMBED_JOB: _embed}, grace=GRACE)


def _embed(shop: Workshop, job: Job) -> None:
    """Embed a user's new texts, and after a change of model all of them, one batch to a transaction."""
    meaning, more = shop.services.executor.outside.meaning, True
    while meaning and more and _may_go_on(shop, job):
        with shop.services.unit(context_of(job)) as unit:
            both = (Texts(unit, memories, is_current(unit.moment)), texts_of(unit))
            more = any(meaning.catch_up(texts, IN_BACKGROUND) for texts in both)


def _learn(shop: Workshop, job: Job) -> None:
    while _may_go_on(shop, job) and learn_batch(shop.services, context_of(job)):
        continue


def _refresh_documents(shop: Workshop, job: Job) -> None:
    """Each run books the next one first, so that no failure ends the series."""
    if not _may_go_on(shop, job):
        return
    with shop.services.unit(context_of(job)) as unit:
        if Bases(unit).has_documents():
            Bases(unit).refresh_later()
    Library(shop.services, context_of(job), stopped=job.stopped).refresh()


def _may_go_on(shop: Workshop, job: Job) -> bool:
    """A disabled user's work is put off by a new job, again and again until they are enabled."""
    if job.stopped.is_set():
        return False
    with shop.services.unit(context_of(job)) as unit:
        if disabled := is_disabled(unit.connection, unit.user.id):
            run_at, key = next_slot(unit.moment, PUT_OFF_SECONDS)
            enqueue(unit.connection, job.kind, job.payload, run_at=run_at, user_id=unit.user.id, key=key)
    return not disabled


def tidy_indexes(shop: Workshop, job: Job) -> None:
    """Erase what was derived from texts that are gone."""
    with shop.database.transaction() as connection:
        drop_unused_documents(connection)
        drop_unused_vectors(connection, [memories, passages])
