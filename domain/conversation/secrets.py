"""Taking a secret out of the transcript, which models are shown."""

from sqlalchemy import (
    Connection,
    func,
    select,
    update,
)

from ..people.models.log import hide_in_calls
from .conversations import conversations
from .turns import turns

HIDDEN = "[hidden]"


def hide_url(connection: Connection, user_id: str, turn_id: int, url: str) -> None:
    """From one turn's message, and from its conversation's title, which may hold only the URL's start."""
    hiding = update(turns).where(turns.c.id == turn_id).values(text=func.replace(turns.c.text, url, HIDDEN))
    thread_id = connection.scalar(hiding.returning(turns.c.thread_id))
    this = (conversations.c.user_id == user_id) & (conversations.c.thread_id == thread_id)
    title = func.regexp_replace(conversations.c.title, r"[a-zA-Z0-9]+://\S*", HIDDEN, "g")
    connection.execute(update(conversations).where(this).values(title=title))
    hide_urls_in_calls(connection, user_id, turn_id)


def hide_urls_in_calls(connection: Connection, user_id: str, turn_id: int) -> None:
    """If a turn's message held a secret URL, every URL goes from the log of its model calls."""
    if connection.scalar(select(turns.c.text.contains(HIDDEN)).where(turns.c.id == turn_id)):
        hide_in_calls(connection, user_id, turn_id, r'[a-zA-Z0-9]+://[^\s"\\]*', HIDDEN)
