"""The pieces of a reply, as a screen that can do more than print text needs them."""

from typing import Any

from pydantic import BaseModel

from ...language.reader.reading import Question
from ...tools.runtime.outcome import Outcome
from ...tools.runtime.receipts import ChangedRow
from ...tools.runtime.views import Table

MAX_LOOKUPS = 12
MAX_LINKS = 8


class Option(BaseModel, frozen=True):
    label: str
    say: str
    """The message that picks it."""


class Card(BaseModel, frozen=True):
    """One piece of a reply. The reply's text is its cards' texts, line after line."""

    text: str
    tool: str | None = None
    status: str | None = None
    code: str | None = None
    """What kind of failure or notice it is, for programs."""
    table: Table | None = None
    data: dict[str, Any] | None = None
    """For the tool's own card, which `kind` names."""
    rows: list[ChangedRow] = []
    change_id: str | None = None
    """With the rows' names, what `undo_change` takes."""
    proposal_id: str | None = None
    choices: list[Option] = []
    pending_id: int | None = None
    """Of the offer or the unread message that it asks about."""

    @classmethod
    def of(cls, outcome: Outcome) -> "Card":
        return cls(
            text=outcome.text,
            tool=outcome.tool_call.tool,
            status=outcome.status,
            code=outcome.code or None,
            table=outcome.table,
            data=outcome.card,
            rows=outcome.rows,
            change_id=outcome.change_id,
            proposal_id=outcome.proposal_id,
        )

    @classmethod
    def asking(cls, question: Question) -> "Card":
        """The reader takes a tool's choice by its number. A model's own goes back to the model, in its words."""
        numbered = enumerate(question.choices, 1)
        choices = [Option(label=each.label, say=str(n) if question.slot else each.label) for n, each in numbered]
        return cls(text=question.text, status="question", choices=choices)


class Lookup(BaseModel, frozen=True):
    """A read that only the model saw, so that the user can tell what its words rest on."""

    tool: str
    about: str
    links: list[str] = []
    data: dict[str, Any] | None = None

    @classmethod
    def of(cls, outcome: Outcome) -> "Lookup":
        about = " · ".join(value for value in outcome.tool_call.arguments.values() if value and isinstance(value, str))
        return cls(tool=outcome.tool_call.tool, about=about[:200], links=outcome.links[:MAX_LINKS], data=outcome.card)
