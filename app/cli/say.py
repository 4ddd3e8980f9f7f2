"""`daykeeper say`: one message, for scripts and quick notes."""

import shlex
from socket import socket

from ...domain.conversations.conversations import NotYourThread
from ...storage.errors import StorageError
from .boundary import INTERRUPTED, Complaint
from .launch import checked_option
from .relay import Saying
from .turn import Message, Turn
from .visit import Visit

_FACTS = ("routes", "awaiting", "needs_model", "cards", "usage", "next_thread")


def thread_of(visit: Visit, saying: Saying) -> str:
    checked_option(saying.id, "--id")
    thread = None if saying.thread is None else checked_option(saying.thread, "--thread")
    try:
        return visit.conversation(thread).thread_id
    except NotYourThread as error:
        raise Complaint(str(error)) from None


def say(visit: Visit, saying: Saying, thread: str, until: socket | None = None) -> int:
    """Returns the exit code. The turn is stopped by Ctrl-C, or when `until` is closed."""
    aside = visit.errors if saying.as_json else visit.screen
    aside.ring(visit.reminders())  # First, since the message may be "done".
    turn = Turn(visit, Message(thread, saying.text, saying.id), quiet=saying.as_json)
    try:
        state = turn.run(until)
    except StorageError as error:
        options = shlex.join(["--thread", thread, "--id", saying.id])
        raise Complaint(f"{error} {visit.say('say_again', options=options)}") from None
    if saying.as_json:
        facts = {name: state[name] for name in _FACTS}
        visit.screen.json({"reply": state["messages"][-1].text, **facts, "thread": thread, "id": saying.id})
    return INTERRUPTED if turn.stopped else 0
