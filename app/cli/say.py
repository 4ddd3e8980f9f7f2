"""`daykeeper say`: one message, for scripts and quick notes."""

import shlex
from socket import socket

from ...domain.conversation.conversations import NotYourThread
from ...domain.conversation.turns import thread_of_retry
from ...domain.core.text import is_storable
from ...storage.errors import StorageError
from .boundary import INTERRUPTED
from .context import CommandContext
from .errors import CommandError
from .launch import checked_option
from .relay import Saying
from .turn import Message, Turn

_FACTS = ("routes", "awaiting", "needs_model", "cards", "usage", "next_thread")


def thread_of(command: CommandContext, saying: Saying) -> str:
    checked_option(saying.id, "--id")
    thread = None if saying.thread is None else checked_option(saying.thread, "--thread")
    if thread is None and is_storable(saying.text):
        with command.keeper.unit(command.user) as unit:
            thread = thread_of_retry(unit.connection, unit.user.id, saying.id, saying.text)
    try:
        return command.conversation(thread).thread_id
    except NotYourThread as error:
        raise CommandError(str(error)) from None


def say(command: CommandContext, saying: Saying, thread: str, until: socket | None = None) -> int:
    """Returns the exit code. The turn is stopped by Ctrl-C, or when `until` is closed."""
    aside = command.errors if saying.as_json else command.screen
    aside.ring(command.reminders())  # First, since the message may be "done".
    turn = Turn(command, Message(thread, saying.text, saying.id), quiet=saying.as_json)
    try:
        state = turn.run(until)
    except StorageError as error:
        options = shlex.join(["--thread", thread, "--id", saying.id])
        raise CommandError(f"{error} {command.say('say_again', options=options)}") from None
    if saying.as_json:
        facts = {name: state[name] for name in _FACTS}
        command.screen.json({"reply": state["messages"][-1].text, **facts, "thread": thread, "id": saying.id})
    return INTERRUPTED if turn.stopped else 0
