"""`daykeeper say`: one message, for scripts and quick notes."""

import shlex
import sys
from uuid import uuid4

from ...domain.conversations.conversations import NotYourThread
from ...nodes.state import MAX_MESSAGE
from ...storage.errors import StorageError
from .boundary import INTERRUPTED, Complaint
from .launch import checked_option
from .screen import Screen
from .turn import Message, Turn
from .visit import Visit

_FACTS = ("routes", "awaiting", "needs_model", "cards", "usage", "next_thread")


def say(visit: Visit, words: list[str], message_id: str | None, thread: str | None, *, as_json: bool) -> None:
    text = _standard_input() if words == ["-"] else " ".join(words)
    message_id = uuid4().hex if message_id is None else checked_option(message_id, "--id")
    try:
        thread = visit.conversation(None if thread is None else checked_option(thread, "--thread")).thread_id
    except NotYourThread as error:
        raise Complaint(str(error)) from None

    visit.keeper.deliver_due()
    Screen(errors=as_json).ring(visit.reminders())  # First, since the message may be "done".
    turn = Turn(visit, Message(thread, text, message_id), quiet=as_json)
    try:
        state = turn.run()
    except StorageError as error:
        options = shlex.join(["--thread", thread, "--id", message_id])
        raise Complaint(f"{error} {visit.say('say_again', options=options)}") from None
    if as_json:
        facts = {name: state[name] for name in _FACTS}
        visit.screen.json({"reply": state["messages"][-1].text, **facts, "thread": thread, "id": message_id})
    if turn.stopped:
        sys.exit(INTERRUPTED)


def _standard_input() -> str:
    """Enough to tell that a message is too long. Bytes that are not text stay in, for the graph to refuse."""
    given = sys.stdin.buffer.read(8 * MAX_MESSAGE).decode(sys.stdin.encoding, "surrogateescape")
    return given if len(given) > MAX_MESSAGE + 2 else given.removeprefix("\ufeff").strip()
