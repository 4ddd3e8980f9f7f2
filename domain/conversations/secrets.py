"""Taking a secret out of the transcript, which models are shown."""

from sqlalchemy import Connection, func, update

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
