"""The messages that wait to be learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from sqlalchemy import ColumnElement, exists, select, update
from sqlalchemy.dialects.postgresql import insert

from ....language.facts import own_words
from ....storage import jobs
from ...conversation.conversations import conversations
from ...conversation.turns import turns
from ...core.calls.proposals import proposals
from ...core.unit_of_work import UnitOfWork
from ..mentions import mentions
from .consent import may_learn

LEARN_JOB = "learn"
BATCH = 20
GATHERING_SECONDS = 300
"""Messages of one such stretch share a job, and so a model call."""
_TO_FINISH = timedelta(minutes=2)  # For the stretch's last turn to be answered, and its proposal too.


@dataclass(frozen=True)
class Message:
    turn_id: int
    said_at: datetime
    words: str
    """The user's own. Empty where nothing may be learned from it."""


@dataclass(frozen=True)
class Backlog:
    unit: UnitOfWork

    def add(self, turn_id: int) -> None:
        unit = self.unit
        waiting = insert(mentions).values(turn_id=turn_id, user_id=unit.user.id, processed=False)
        if may_learn(unit) and unit.connection.scalar(waiting.on_conflict_do_nothing().returning(mentions.c.turn_id)):
            end, key = jobs.next_slot(unit.moment, GATHERING_SECONDS)
            jobs.enqueue(unit.connection, LEARN_JOB, {}, run_at=end + _TO_FINISH, user_id=unit.user.id, key=key)

    def put_off(self) -> None:
        """Until the user's next day, which brings a new quota."""
        unit = self.unit
        tomorrow = datetime.combine(unit.now.date() + timedelta(days=1), time(), unit.user.zone)
        jobs.enqueue(unit.connection, LEARN_JOB, {}, run_at=tomorrow, user_id=unit.user.id, key=f"{tomorrow:%Y-%m-%d}")

    def next_batch(self) -> list[Message]:
        """The oldest answered ones."""
        unapplied = exists().where(proposals.c.turn_id == turns.c.id, proposals.c.status != "applied")
        barred = unapplied | (turns.c.id <= conversations.c.deleted_through)
        query = (
            select(turns.c.id, turns.c.received_at, turns.c.text, barred.label("barred"))
            .join_from(mentions, turns, mentions.c.turn_id == turns.c.id)
            .join(conversations, conversations.c.thread_id == turns.c.thread_id)
            .where(self._waiting, turns.c.reply.is_not(None))
        )
        rows = self.unit.connection.execute(query.order_by(turns.c.id).limit(BATCH)).all()
        allowed = may_learn(self.unit)
        return [Message(r.id, r.received_at, own_words(r.text) if allowed and not r.barred else "") for r in rows]

    def take(self, batch: Sequence[Message]) -> list[Message]:
        """Mark these as processed, and return those that may still be learned from. Only under the user's lock."""
        wanted = {each.turn_id for each in batch}
        still = [each for each in self.next_batch() if each.turn_id in wanted and each.words]
        self._mark(mentions.c.turn_id.in_(wanted))
        return still

    def drop(self) -> None:
        """After "forget it", a message from before must not bring it back."""
        self._mark()

    @property
    def _waiting(self) -> ColumnElement[bool]:
        return (mentions.c.user_id == self.unit.user.id) & ~mentions.c.processed

    def _mark(self, *where: ColumnElement[bool]) -> None:
        self.unit.connection.execute(update(mentions).where(self._waiting, *where).values(processed=True))
