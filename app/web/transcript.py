"""Turns as the chat page shows them: each card as it was said, with what has become of its rows since."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import RowMapping

from ...domain.conversation.history import is_last_reply
from ...domain.core.calls.proposals import LIFETIME, find_proposal
from ...domain.core.records import Record
from ...domain.core.row_states import RowState, RowStates
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger.entries import Entry
from ...domain.memory.knowledge.bases import Bases
from ...nodes.replies.cards import Card, Lookup
from ...tools.memory.knowledge import search_tool
from ...tools.runtime.declaration import Tool
from ...tools.runtime.receipts import ChangedRow
from .markdown import Node, parse
from .pending import ShownPending, ShownSettlement, pending_among, settlements_in


class ShownRow(ChangedRow, frozen=True):
    noun: str
    line: str = Field(description="The receipt's line about it. Empty if the receipt only counts it.")
    fate: RowState
    cells: dict[str, str] | None = Field(description="Its facts as they are now. Null if it is gone.")
    category: str | None = Field(description="An entry's, as a key, unless it is a transfer.")


class ShownProposal(BaseModel):
    state: Literal["open", "applied", "rejected", "lapsed"]
    yes: str = Field(description="The message that confirms it.")
    no: str
    no_because: str = Field(description="The message that rejects it, with `{reason}` to be filled in.")


class ShownCard(Card, frozen=True):
    title: str = Field(description="The tool's.")
    rest: str = Field(description="What `text` says besides the rows' lines, the choices and the request for a yes.")
    markdown: list[Node] | None = Field(description="A model's words, parsed.")
    rows: list[ShownRow]  # pyright: ignore[reportIncompatibleVariableOverride, reportGeneralTypeIssues]
    undo: Literal["possible", "done"] | None
    proposal: ShownProposal | None
    pending: ShownPending | None = Field(description="The offer or unread message that it asks about, until settled.")


class ShownLookup(Lookup, frozen=True):
    title: str


class ShownTurn(BaseModel):
    id: int
    message_id: str
    text: str
    settles: ShownSettlement | None = Field(description='What a text such as "pending 41 yes" means.')
    at: datetime
    reply: str | None = Field(description="Null while it is being answered, or if it was cut off.")
    cards: list[ShownCard]
    lookups: list[ShownLookup]
    is_awaited: bool = Field(description="Whether its question or proposal is what the next message would answer.")
    next_thread: str | None
    shared: bool = Field(description="Whether administrators may read its words.")


def shown_turns(unit: UnitOfWork, turns: Sequence[RowMapping], tools: Mapping[str, Tool]) -> list[ShownTurn]:
    cards = {turn.id: _cards(turn) for turn in turns}
    receipts = [card for each in cards.values() for card in each if card.change_id]
    batches, names = {str(card.change_id) for card in receipts}, {row.name for card in receipts for row in card.rows}
    states = RowStates.read(unit, batches, names)
    pending = pending_among(unit, {card.pending_id for each in cards.values() for card in each if card.pending_id})
    settles = settlements_in(unit, turns)
    return [_Showing(unit, turn, states, tools).shown(cards[turn.id], pending, settles.get(turn.id)) for turn in turns]


def _cards(turn: RowMapping) -> list[Card]:
    """An imported turn has its reply and no cards."""
    kept = (turn.answer or {}).get("cards") or ([{"text": turn.reply}] if turn.reply else [])
    return [Card(**each) for each in kept]


def _parsed(data: dict[str, Any] | None) -> dict[str, Any] | None:
    """The page has no parser, so a tool's own card gets its `markdown` as a tree."""
    return data | {"markdown": parse(data["markdown"])} if data and isinstance(data.get("markdown"), str) else data


@dataclass(frozen=True)
class _Showing:
    unit: UnitOfWork
    turn: RowMapping
    states: RowStates
    tools: Mapping[str, Tool]

    def shown(
        self, cards: list[Card], pending: Mapping[int, ShownPending], settles: ShownSettlement | None
    ) -> ShownTurn:
        turn, answer = self.turn, self.turn.answer or {}
        is_awaited = bool(answer.get("awaiting")) and is_last_reply(self.unit, turn.thread_id, turn.id)
        # The cards of a reply can share one pending message. The last, which is any offer, has its buttons.
        asking = next((each for each in reversed(cards) if each.pending_id), None)
        waiting = pending.get(asking.pending_id or 0) if asking else None
        return ShownTurn(
            id=turn.id,
            message_id=turn.message_id,
            text=turn.text,
            settles=settles,
            at=turn.received_at,
            reply=turn.reply,
            cards=[self._card(each, is_awaited, waiting if each is asking else None) for each in cards],
            lookups=[self._lookup(Lookup(**each)) for each in answer.get("lookups", [])],
            is_awaited=is_awaited,
            next_thread=answer.get("next_thread"),
            shared=turn.shared,
        )

    def _title(self, tool: str) -> str:
        if tool in self.tools:
            return self.unit.voice.title(tool, self.tools[tool].title)
        # A knowledge base has its tool only in the runs that name it.
        searches = (search_tool(base) for base in {each.base for each in Bases(self.unit).sources()})
        return next((each.title for each in searches if each.name == tool), tool)

    def _lookup(self, lookup: Lookup) -> ShownLookup:
        return ShownLookup.model_validate(
            dict(lookup) | {"title": self._title(lookup.tool), "data": _parsed(lookup.data)}
        )

    def _card(self, card: Card, is_awaited: bool, pending: ShownPending | None) -> ShownCard:
        lines = card.text.split("\n")
        # Rows of two kinds can have one number. A line with it is then about the kind that users point at.
        named = sorted(card.rows, key=lambda row: not Record.kinds[row.name.partition("/")[0]].referable)
        rows = [self._row(card.change_id, row, lines) for row in named] if card.change_id else []
        if card.proposal_id:
            lines.pop()
        choices = "".join(f"\n{number}. {each.label}" for number, each in enumerate(card.choices, 1))
        more = {
            "title": self._title(card.tool) if card.tool else "",
            "rest": "\n".join(lines).removesuffix(choices),
            "markdown": None if card.tool or card.status or card.code else parse(card.text),
            "data": _parsed(card.data),
            "rows": rows,
            "undo": self._undo(card.change_id, rows) if card.change_id else None,
            "proposal": self._proposal(card, is_awaited, pending),
            "pending": pending,
        }
        return ShownCard.model_validate(dict(card) | more)

    def _row(self, batch: str, row: ChangedRow, lines: list[str]) -> ShownRow:
        """Takes the row's own line out of `lines`."""
        table, _, number = row.name.partition("/")
        place = next((n for n, line in enumerate(lines) if f"#{number}  " in line), None)
        now = self.states.row(row.name)
        return ShownRow(
            **dict(row),
            noun=Record.kinds[table].noun,
            line="" if place is None else lines.pop(place),
            fate=self.states.of_row(batch, self.turn.received_at, row.name, row.revision),
            category=now.category if isinstance(now, Entry) and now.kind != "transfer" else None,
            cells=now.cells(self.unit.voice) if now and place is not None else None,
        )

    def _undo(self, batch: str, rows: list[ShownRow]) -> Literal["possible", "done"] | None:
        if not rows:
            state = self.states.of_batch(batch, self.turn.received_at)
            return "done" if state == "undone" else "possible" if state else None
        if all(self.states.can_undo(batch, row.name) for row in rows):
            return "possible"
        return "done" if all(row.fate == "undone" for row in rows) else None

    def _proposal(self, card: Card, is_awaited: bool, pending: ShownPending | None) -> ShownProposal | None:
        """An offer is open until it is settled. Any other proposal lapses with the next message, or with time."""
        unit = self.unit
        if not (proposal := card.proposal_id and find_proposal(unit.connection, unit.user.id, card.proposal_id)):
            return None
        stands = pending if card.pending_id else is_awaited and unit.moment - proposal.made_at <= LIFETIME
        return ShownProposal(
            state="lapsed" if proposal.status == "open" and not stands else proposal.status,
            yes=pending.say["yes"] if pending else unit.voice.say("chat.say_yes"),
            no=pending.say["no"] if pending else unit.voice.say("chat.say_no"),
            no_because=unit.voice.say("chat.say_no_because", reason="{reason}"),
        )
