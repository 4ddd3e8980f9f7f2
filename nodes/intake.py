"""Taking a message in: its turn, what the last turn left, and whether it can be read at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256

from ..domain.accounts import note_activity
from ..domain.conversations import turns
from ..domain.conversations.conversations import Conversations
from ..domain.text import is_storable, made_storable
from ..domain.unit import Unit
from ..language.keywords import language_of
from .state import MAX_MESSAGE, Memo, Notice, Routing, Turn

ANSWERS = "answers"
"""Among a message's additional keywords: the id of the turn whose button sent it."""
SENT_AT = "sent_at"
"""Among them too: the moment from which a late message's times count. Only a datetime does, so no JSON can set it."""


@dataclass(frozen=True)
class Intake:
    turn: Turn
    routing: Routing | None
    """Where there is nothing left to decide: an earlier try decided it, or the message is refused."""
    afresh: bool
    """The conversation was deleted, so its earlier messages must not show."""


def take_in(
    unit: Unit, thread_id: str, message_id: str, text: str, files: Sequence[str] = (), extras: Mapping[str, object] = {}
) -> Intake:
    """`files` are the names of the message's attachments, which the transcript shows after its text.

    `extras` are its additional keywords. One that a button sent is refused after any later turn.
    """
    _follow_language(unit, text)
    conversations = Conversations(unit)
    conversation = conversations.claim(thread_id)
    text = " ".join(filter(None, [text, *(f"📎 {name}" for name in files)]))
    stored = made_storable(text[:MAX_MESSAGE])
    answers, sent_at = extras.get(ANSWERS), extras.get(SENT_AT)
    at = sent_at if isinstance(sent_at, datetime) else unit.moment
    row = turns.begin(unit.connection, unit.user.id, thread_id, _key(message_id), stored, at)
    if not conversation.title and row.reply is None:
        conversations.name_after(conversation, stored)

    follows = row.previous_answer and row.previous_id > conversation.deleted_through
    memo = Memo(**row.previous_answer["memo"]) if follows else Memo()
    if row.routing:  # A retry answers what the first try did, whatever has been asked since.
        memo = Memo(**row.routing["memo"])
    turn = Turn(id=row.id, thread_id=thread_id, text=row.text, received_at=row.received_at, memo=memo)
    if row.reply is not None:
        routing = Routing()
    elif row.routing is not None:
        routing = Routing(**row.routing["routing"])
    elif answers is not None and answers != row.previous_id:
        routing = Routing(notices=[Notice(key="chat.outdated_button")])
    else:
        routing = _refusal(text)
    return Intake(turn, routing, afresh=conversation.hidden)


def keep_routing(unit: Unit, turn: Turn, routing: Routing) -> None:
    turns.keep_routing(unit.connection, turn.id, _as_kept(turn, routing))


def agreed_routing(unit: Unit, turn: Turn, routing: Routing) -> tuple[Turn, Routing]:
    """Keep a model's routing, or follow that of a retry which has overtaken this run.

    A restart of Postgres frees the thread's lock, so both may be running. On one plan they make each write once.
    """
    kept = turns.keep_first_routing(unit.connection, turn.id, _as_kept(turn, routing))
    return turn.model_copy(update={"memo": Memo(**kept["memo"])}), Routing(**kept["routing"])


def _as_kept(turn: Turn, routing: Routing) -> dict[str, object]:
    return {"memo": turn.memo.model_dump(mode="json"), "routing": routing.model_dump(mode="json")}


def _follow_language(unit: Unit, text: str) -> None:
    language = language_of(text)
    if language and language != unit.user.language and not unit.user.profile.language_chosen:
        note_activity(unit.connection, unit.user.id, last_language=language)
        unit.user = replace(unit.user, language=language)


def _refusal(text: str) -> Routing | None:
    if len(text) > MAX_MESSAGE:
        return Routing(notices=[Notice(key="input.too_long", values={"limit": MAX_MESSAGE})])
    if not is_storable(text):
        return Routing(notices=[Notice(key="input.unstorable")])
    return None if text.strip() else Routing(notices=[Notice(key="input.empty")])


def _key(message_id: str) -> str:
    """Any id will do, even one that Postgres could not store or index."""
    fits = len(message_id) <= 200 and is_storable(message_id)
    return message_id if fits else sha256(message_id.encode(errors="surrogatepass")).hexdigest()
