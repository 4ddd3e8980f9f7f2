"""A user is made on first use, so work that is under way when one is deleted must not count as such a use."""

import asyncio
from uuid import uuid4

import pytest
from sqlalchemy import select

from daykeeper.domain.ledger import recurring
from daykeeper.domain.memory.knowledge.bases import REFRESH_JOB
from daykeeper.domain.memory.learning.backlog import LEARN_JOB
from daykeeper.domain.people.users import users
from daykeeper.domain.schedule.delivery import outbox
from daykeeper.nodes.routing.threads import Threads
from daykeeper.storage import jobs
from daykeeper.storage.errors import StorageError


@pytest.fixture(scope="module")
def database_url(new_database_url):
    return new_database_url()


def exists(person):
    with person.keeper.database.transaction() as connection:
        return person.id in connection.scalars(select(users.c.id)).all()


@pytest.mark.parametrize("kind", [recurring.JOB, LEARN_JOB, REFRESH_JOB, outbox.JOB])
def test_a_job_that_outlives_its_user_ends_quietly(with_model, clock, kind):
    ann = with_model()
    ann.keeper.delete_user(ann.id)
    with ann.keeper.database.transaction() as connection:
        jobs.enqueue(connection, kind, str(uuid4()), run_at=clock(), user_id=ann.id)
    ann.keeper.run_jobs()
    ann.keeper.deliver_due()
    with ann.keeper.database.transaction() as connection:
        assert connection.scalars(select(jobs.jobs.c.status).filter_by(user_id=ann.id)).all() == ["done"]
    assert not exists(ann)


@pytest.mark.parametrize("is_async", [False, True])
def test_a_message_that_was_waiting_for_its_thread_leaves_nothing(ann, keeper, monkeypatch, is_async):
    ann.say("lunch 28")
    claim = Threads.claim

    def deleted_once_admitted(*arguments):
        claim(*arguments)
        keeper.delete_user(ann.id)

    monkeypatch.setattr(Threads, "claim", deleted_once_admitted)
    message = ann.message("taxi 35")
    with pytest.raises(StorageError, match="deleted"):
        asyncio.run(keeper.graph.ainvoke(**message)) if is_async else keeper.graph.invoke(**message)
    assert (exists(ann), keeper.threads.checkpointer.get_tuple(message["config"])) == (False, None)


def test_a_deleted_id_can_be_used_afresh(ann, keeper):
    ann.say("lunch 28")
    keeper.delete_user(ann.id)
    ann.say("taxi 35")
    assert ann.amounts() == ["35.00"]
