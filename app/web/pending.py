"""Offers and unread messages as the pages show them, and the messages by which their buttons settle them."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import RowMapping, select

from ...domain.conversation.conversations import conversations
from ...domain.conversation.pending import MAX_LISTED, open_pending
from ...domain.conversation.turns import NOT_FORGOTTEN, turns
from ...domain.core.unit_of_work import UnitOfWork
from ...language.reader.marking import read_clause
from ...language.reader.pending import read_settlement
from ...language.reader.reading import Pending

_NUMBERED = re.compile(r"\D{1,20}\d{1,17}\D{1,20}")
"""Spares the reader the messages that cannot be like "pending 41 yes"."""


class ShownPending(BaseModel):
    id: int
    kind: Literal["offer", "unread"]
    thread: str
    text: str = Field(description="The message, or the part of it that is not settled.")
    at: datetime
    preview: list[str] = Field(description="What a yes to an offer would do, a line for each change.")
    choices: list[str] = Field(description="What else it may be: expense, income, refund, transfer, remind, remember.")
    say: dict[str, str] = Field(description="The chat message for each choice, for `no`, `again` and an offer's `yes`.")


class ShownSettlement(BaseModel):
    choice: str = Field(description="`yes`, `no`, `edit`, `again`, or what it was said to be.")
    text: str = Field(description="Of the pending message.")


def all_pending(unit: UnitOfWork) -> list[ShownPending]:
    """The latest first."""
    return _shown(unit, open_pending(unit))


def pending_among(unit: UnitOfWork, ids: Collection[int]) -> dict[int, ShownPending]:
    """Those of them that are not settled yet."""
    wanted = list(ids)
    batches = (wanted[start : start + MAX_LISTED] for start in range(0, len(wanted), MAX_LISTED))
    return {each.id: each for batch in batches for each in _shown(unit, open_pending(unit, *batch))}


def settlements_in(unit: UnitOfWork, said: Sequence[RowMapping]) -> dict[int, ShownSettlement]:
    """By turn, what each message such as "pending 41 yes" chose, and for which text."""
    read = {x.id: read_settlement(read_clause(x.text, unit.now)) for x in said if _NUMBERED.fullmatch(x.text)}
    named = {turn: (each.id, each.choice) for turn, each in read.items() if each and each.id}
    if not named:
        return {}
    # From the turn's answer, since the row of a settled message is soon tidied away.
    text = turns.c.answer["memo"]["focus"]["pending"]["text"].as_string()
    its_conversation = (conversations.c.thread_id == turns.c.thread_id) & (turns.c.id > conversations.c.deleted_through)
    query = select(turns.c.id, text).join(conversations, its_conversation).where(turns.c.user_id == unit.user.id)
    rows = unit.connection.execute(query.where(NOT_FORGOTTEN, turns.c.id.in_([id for id, _ in named.values()])))
    texts = {id: text for id, text in rows if text}
    return {turn: ShownSettlement(choice=choice, text=texts[id]) for turn, (id, choice) in named.items() if id in texts}


def _shown(unit: UnitOfWork, found: list[Pending]) -> list[ShownPending]:
    if not found:
        return []
    query = select(turns.c.id, turns.c.thread_id).where(turns.c.id.in_([each.id for each in found]))
    threads, say = {row.id: row.thread_id for row in unit.connection.execute(query)}, unit.voice.say
    return [
        ShownPending(
            id=each.id,
            kind="offer" if each.proposal_id else "unread",
            thread=threads[each.id],
            text=each.text,
            at=each.said_at,
            preview=[line.removeprefix("· ") for line in each.preview.splitlines()],
            choices=each.choices,
            say={
                choice: say("pending.numbered", id=each.id, choice=say(f"pending.choices.{choice}"))
                for choice in (*(["yes"] if each.proposal_id else []), "no", "again", *each.choices)
            },
        )
        for each in found
    ]
