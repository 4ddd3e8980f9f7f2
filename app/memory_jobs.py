"""Memory's work off the reply's path."""

from ..domain.knowledge.bases import Bases, drop_unused_documents
from ..domain.knowledge.lookup import texts_of
from ..domain.knowledge.tables import passages
from ..domain.memory.memory import is_current, memories
from ..domain.search.meaning import IN_BACKGROUND, drop_unused_vectors
from ..domain.search.texts import Texts
from ..nodes.learning import learn_batch
from ..storage.jobs import Job
from .documents import Library
from .workshop import Workshop, context_of


def embed(shop: Workshop, job: Job) -> None:
    """Embed a user's new texts, and after a change of model all of them, one batch to a transaction."""
    meaning, more = shop.services.executor.outside.meaning, True
    while meaning and more and not job.stopped.is_set():
        with shop.services.unit(context_of(job)) as unit:
            both = (Texts(unit, memories, is_current(unit.moment)), texts_of(unit))
            more = any(meaning.catch_up(texts, IN_BACKGROUND) for texts in both)


def learn(shop: Workshop, job: Job) -> None:
    while not job.stopped.is_set() and learn_batch(shop.services, context_of(job)):
        continue


def refresh_documents(shop: Workshop, job: Job) -> None:
    """Each run books the next one first, so that no failure ends the series."""
    with shop.services.unit(context_of(job)) as unit:
        if Bases(unit).has_documents():
            Bases(unit).refresh_later()
    Library(shop.services, context_of(job), stopped=job.stopped).refresh()


def tidy_indexes(shop: Workshop, job: Job) -> None:
    """Erase what was derived from texts that are gone."""
    with shop.database.transaction() as connection:
        drop_unused_documents(connection)
        drop_unused_vectors(connection, [memories, passages])
