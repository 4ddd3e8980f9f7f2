"""Keeping who may get in across a restore, so that an old backup brings back no password or token that was ended."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import delete, insert, select, update

from ...domain.conversation.channels.bindings import bindings
from ...domain.people.access.credentials import credentials
from ...domain.people.access.logins import logins
from ...domain.people.users import users
from ...domain.schedule.calendars.feeds import feeds
from ...storage.database import Database


@contextmanager
def keeping_ways_in(database: Database) -> Iterator[None]:
    """Around a restore. It covers each account that is there both before and after, and not a namesake."""
    with database.transaction() as connection:
        roles = {(each.id, each.created_at): each.role for each in connection.execute(select(users))}
        bound = connection.scalars(select(bindings.c.id)).all()
        rows = {table: connection.execute(select(table)).mappings().all() for table in (logins, credentials, feeds)}
    yield
    with database.transaction() as connection:
        restored = connection.execute(select(users.c.id, users.c.created_at)).all()
        same = {user_id: roles[user_id, made] for user_id, made in restored if (user_id, made) in roles}
        for user_id, role in same.items():
            connection.execute(update(users).where(users.c.id == user_id).values(role=role))
        connection.execute(delete(bindings).where(bindings.c.user_id.in_(same), bindings.c.id.not_in(bound)))
        for table, before in rows.items():
            connection.execute(delete(table).where(table.c.user_id.in_(same)))
            if kept := [dict(each) for each in before if each["user_id"] in same]:
                connection.execute(insert(table), kept)
