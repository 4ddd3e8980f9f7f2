"""Taking a message in: its turn, what the last turn left, and whether it can be read at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256

from sqlalchemy import Connection

from ...domain.conversation import turns
from ...domain.conversation.arrivals import Arrival, arrival
from ...domain.conversation.conversations import Conversations
from ...domain.conversation.secrets import HIDDEN
from ...domain.core.text import is_storable, made_storable
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.users import User
from ...language.keywords import language_of
from ...tools.runtime.call import Caller, Context
from ..services import Services
from ..state import MAX_MESSAGE, DialogueState, Notice, Routing, Turn

ANSWERS = "answers"
"""Among a message's additional keywords: the id of the turn whose button sent it."""
SENT_AT = "sent_at"
"""Among them too: the moment from which a late message's times count. Only a datetime does, so no JSON can set it."""
ID_REUSED = "chat.id_reused"
"""The code of the card that refuses a message whose id belongs to another. No turn is stored for it."""


class IdReused(Exception):
    """Its one argument is the reply."""


@dataclass(frozen=True)
class Message:
    thread_id: str
    id: str
    text: str
    files: Sequence[str] = ()
    """The names of its attachments, which the transcript shows after its text."""
    extras: Mapping[str, object] = field(default_factory=dict)
    """Its additional keywords."""


@dataclass(frozen=True)
class Intake:
    """A message that has been looked at. `begin` makes it a turn, so that it is stored together with its routing."""

    message: Message
    text: str
    received_at: datetime
    language: str | None
    """Where it is not the one that the user last wrote in."""
    found: Arrival
    dialogue: DialogueState
    refusal: Routing | None

    def begin(
        self, unit: UnitOfWork, routing: Routing | None = None, *, to_stop: bool = False
    ) -> tuple[Turn, Routing | None]:
        """Store the turn with this routing, if it is known. What another try of the message has stored comes first.

        A restart of Postgres frees the thread's lock, so both may be running. On one plan they make each write once.
        Raises IdReused if what is stored is another message, unless that is only `to_stop` it.
        """
        thread_id, dialogue, text = self.message.thread_id, self.dialogue, self.text
        plan = routing and {"memo": self.found.memo, "routing": routing.model_dump(mode="json")}
        message = (thread_id, message_key(self.message.id), text, self.received_at)
        row = turns.begin(unit.connection, unit.user.id, *message, plan)
        if not to_stop and self._is_other_than(row, routing):
            raise IdReused(unit.voice.say(ID_REUSED))
        if row.routing and row.routing != plan:  # A retry answers what the first try did, whatever was asked since.
            dialogue, routing = DialogueState(**row.routing["memo"]), Routing(**row.routing["routing"])
        if row.answered:
            routing = Routing()
        elif self.found.untitled:
            Conversations(unit).name_after(thread_id, row.text)
        text = row.text if routing else text
        return Turn(id=row.id, thread_id=thread_id, text=text, received_at=row.received_at, dialogue=dialogue), routing

    def _is_other_than(self, row: turns.Begun, routing: Routing | None) -> bool:
        if not row.routing and (not row.answered or row.text in ("", self.message.text)):
            return False  # Nothing has run yet; or it was stopped, by a caller who need not say all that it held.
        stored = Routing(**row.routing["routing"]) if row.routing and self.message.files else None
        if stored and routing and not self.refusal and _attachments(routing) != _attachments(stored):
            return True
        if HIDDEN in row.text:
            before, *between, after = row.text.split(HIDDEN)  # A secret stood there, which may be any text.
            is_framed = self.text.startswith(before) and self.text.endswith(after)
            return not (is_framed and all(each in self.text for each in between))
        return row.text != self.text


def take_in(
    services: Services, context: Context, connection: Connection, message: Message
) -> tuple[UnitOfWork, Intake]:
    """The unit is on the given connection. A message that a button sent is refused after any later turn."""
    caller = Caller(context, services.clock(), trace_id="")
    while not (found := arrival(connection, context.user_id, message.thread_id)):
        Conversations(services.executor.unit_on(connection, caller)).claim(message.thread_id)
    unit = caller.unit(connection, found.user)
    if language := _new_language(unit.user, message.text):
        unit.user = replace(unit.user, language=language)

    text = " ".join(filter(None, [message.text, *(f"📎 {name}" for name in message.files)]))
    answers, sent_at = message.extras.get(ANSWERS), message.extras.get(SENT_AT)
    outdated = answers is not None and answers != found.previous_id
    return unit, Intake(
        message,
        made_storable(text[:MAX_MESSAGE]),
        sent_at if isinstance(sent_at, datetime) else unit.moment,
        language,
        found,
        DialogueState(**found.memo),
        Routing(notices=[Notice(key="chat.outdated_button")]) if outdated else _refusal(text),
    )


def _new_language(user: User, text: str) -> str | None:
    language = language_of(text)
    return None if language == user.language or user.profile.language_chosen else language


def _refusal(text: str) -> Routing | None:
    if len(text) > MAX_MESSAGE:
        return Routing(notices=[Notice(key="input.too_long", values={"limit": MAX_MESSAGE})])
    if not is_storable(text):
        return Routing(notices=[Notice(key="input.unstorable")])
    return None if text.strip() else Routing(notices=[Notice(key="input.empty")])


def _attachments(routing: Routing) -> set[str | None]:
    """A stored file's id is a digest of its content."""
    return {call.arguments.get("attachment") for task in routing.tasks for call in task.calls} - {None}


def message_key(message_id: str) -> str:
    """Any id will do, even one that Postgres could not store or index."""
    fits = len(message_id) <= 200 and is_storable(message_id)
    return message_id if fits else sha256(message_id.encode(errors="surrogatepass")).hexdigest()
