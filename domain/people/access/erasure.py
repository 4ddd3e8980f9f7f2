"""Deleting a user, with everything of theirs, for good."""

from sqlalchemy import Connection, delete, select

from ....storage.jobs import jobs
from ...conversation.conversations import conversations
from ..users import users


def threads_of(connection: Connection, user_id: str) -> list[str]:
    """Their checkpoints are the caller's to delete: no key ties those to a user."""
    return list(connection.scalars(select(conversations.c.thread_id).where(conversations.c.user_id == user_id)))


def erase(connection: Connection, user_id: str) -> None:
    """Every other table cascades from `users`. A job that is running finds itself gone and stops."""
    connection.execute(delete(users).where(users.c.id == user_id))
    connection.execute(delete(jobs).where(jobs.c.user_id == user_id))
