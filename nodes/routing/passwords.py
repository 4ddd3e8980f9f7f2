"""A file's password, typed in chat. It is used before the graph runs, so that no turn, checkpoint or model sees it."""

import re
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select

from ...domain.conversation.arrivals import arrival
from ...domain.conversation.secrets import HIDDEN
from ...domain.conversation.turns import turns
from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger.imports.attachments import Attachment, attached, keep
from ...domain.ledger.statements import without_password
from ...language.reader import Situation, read_message, read_verdict
from ...tool_call import ToolCall
from ..state import DialogueState

_NAMED = re.compile(
    r"(?:\bpass(?:word|code|phrase)\b|\bpwd?\b|密码|解压码)(?:\s+is\b|是|为)?[\s:：=]*([!-~]+(?: [!-~]+)*)",
    re.IGNORECASE,
)
_ALONE = re.compile(r"\s*(?:(?:it'?s|it is|try|是|试试)\s*)?([!-~]{3,200})[\s。]*", re.IGNORECASE)
_CODE = re.compile(r"(?<![\d.,])(\d{6,20}[Xx]?)(?![.,]?\d)")
_LONGEST = 400


@dataclass(frozen=True)
class Unlocked:
    text: str
    """The message without the password."""
    name: str
    call: ToolCall
    """The import, of a copy that needs no password if this one was right."""


def may_be_password(text: str) -> bool:
    """By its shape alone, so that other messages cost no query."""
    return len(text) <= _LONGEST and any((_NAMED.search(text), _ALONE.fullmatch(text), _CODE.search(text)))


def awaited_import(unit: UnitOfWork, thread_id: str) -> ToolCall | None:
    """The one whose password the conversation has asked for."""
    found = arrival(unit.connection, unit.user.id, thread_id)
    question = DialogueState(**found.memo).focus.question if found else None
    return question.call if question and question.slot == "password" else None


def as_first_taken(unit: UnitOfWork, thread_id: str, message_id: str) -> str | None:
    """The hidden text of a message that is being sent again, after its question has been answered."""
    this = (turns.c.user_id == unit.user.id, turns.c.thread_id == thread_id, turns.c.message_id == message_id)
    return unit.connection.scalar(select(turns.c.text).where(*this, turns.c.text.contains(HIDDEN)))


def unlock(unit: UnitOfWork, call: ToolCall, text: str) -> Unlocked | None:
    """None if the message is about something else. A wrong password is hidden too, as it may be nearly right."""
    try:
        file = attached(unit, call.arguments.get("attachment", ""), picture=False)
    except Refusal:
        return None
    named, alone = _NAMED.search(text), _ALONE.fullmatch(text)
    said = [each[1] for each in (named, alone) if each]
    tried = [*said, *(each.split()[0].strip("\"'.,") for each in said), *_CODE.findall(text)[:3]]
    for password in filter(None, dict.fromkeys(tried)):
        with suppress(Refusal):
            if content := without_password(file.name, file.content, password):
                keep(unit, copy := Attachment(file.name, content))
                return Unlocked(text.replace(password, HIDDEN), file.name, _with(call, attachment=copy.id))
    if not (named or (alone and not _is_request(unit, text))):
        return None
    # The tool then says that this password does not open it.
    return Unlocked(text.replace(said[0], HIDDEN), file.name, _with(call, password=HIDDEN))


def _is_request(unit: UnitOfWork, text: str) -> bool:
    """Such as "cancel" or "help"."""
    parts = read_message(text, Situation(unit.now)).parts if text.strip().isalpha() else ()
    return bool(read_verdict(text)) or any(each.understood for each in parts)


def _with(call: ToolCall, **arguments: str) -> ToolCall:
    others = {name: value for name, value in call.arguments.items() if name != "password"}
    return ToolCall(tool=call.tool, arguments=others | arguments)
