"""One user at one terminal: whose data, in which words, on which screen."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from ...domain.conversation.conversations import Conversation, Conversations, Exchange
from ...domain.core.text import is_storable
from ...domain.memory.knowledge.bases import Bases
from ...nodes.state import Card
from ...storage.errors import StorageError
from ...tools.ledger.attachments import replacing
from ...tools.runtime.call import Context
from ...tools.runtime.declaration import Risk
from ...tools.runtime.outcome import Outcome
from ..keeper import Daykeeper
from .errors import CommandError
from .screen import Screen, Tone

_TONES: dict[str | None, Tone] = {"question": "asking", "proposed": "asking", "failed": "problem"}


class CommandContext:
    def __init__(self, keeper: Daykeeper, user: str, log: Path) -> None:
        self.keeper, self.user, self.log = keeper, user, log
        self.screen, self.errors = Screen(), Screen(errors=True)
        self.knowledge_bases: list[str] | None = None
        self.tools = keeper.registry.assemble(Context(user_id=user))
        self._read_profile()

    def refresh(self) -> None:
        """A turn can change the language and the assistant's name. In an outage the last known ones serve."""
        with suppress(StorageError):
            self._read_profile()

    def searching(self, names: Sequence[str]) -> Self:
        """Enable these knowledge bases, and no others, for the messages to come. With no names it is the default."""
        if names:
            with self.keeper.unit(self.user) as unit:
                unknown = [name for name in names if not (name and is_storable(name) and Bases(unit).sources(name))]
            if unknown:
                raise CommandError(self.voice.say("knowledge.no_such_base", name=unknown[0]))
            self.keeper.refresh_documents(self.user)
        self.knowledge_bases = list(names) or None
        return self

    def say(self, key: str, /, **values: object) -> str:
        return self.voice.say(f"terminal.{key}", **values)

    @property
    def assistant(self) -> str:
        return f"{self.profile.assistant_emoji} {self.profile.assistant_name}".strip()

    def conversation(self, thread: str | None = None) -> Conversation:
        with self.keeper.unit(self.user) as unit:
            return Conversations(unit).current(thread)

    def transcript(self, conversation: Conversation, limit: int) -> list[Exchange]:
        with self.keeper.unit(self.user) as unit:
            return Conversations(unit).transcript(conversation, limit)

    def reminders(self) -> list[str]:
        """Those that have fired and not been shown. In an outage they wait for a later look."""
        try:
            return self.keeper.inbox(self.user)
        except StorageError:
            return []

    def sign(self) -> None:
        """Head a reply with the assistant's name, if the user gave it one or an emoji."""
        if self.assistant != "Daykeeper" and self.screen.is_terminal:
            self.screen.write(self.assistant, "name")

    def show(self, cards: Sequence[Card]) -> None:
        for card in cards:
            if card.table and self.screen.is_terminal:
                table = card.table
                rows = [[row.get(name, "") for name in table.columns] for row in table.rows]
                self.screen.table(table.title, table.columns, rows, table.footer)
            else:
                self.screen.write(card.text, self._tone(card))

    def show_outcome(self, outcome: Outcome) -> None:
        self.show([Card(text=outcome.text, tool=outcome.tool_call.tool, status=outcome.status, table=outcome.table)])

    def call(self, tool: str, /, **arguments: Any) -> Outcome:
        """Call a tool and show how it went. A command names exactly what it means, so it is its own yes."""
        outcome = self.keeper.call(Context(user_id=self.user, knowledge_bases=self.knowledge_bases), tool, **arguments)
        outcome = self.done(self.keeper.confirm(self.user, outcome.proposal_id) if outcome.proposal_id else outcome)
        self.show_outcome(outcome)
        return outcome

    @staticmethod
    def done(outcome: Outcome) -> Outcome:
        """Any other outcome fails the command."""
        if not outcome.ok:
            raise CommandError(outcome.text)
        return outcome

    def write_out(self, path: Path | None, content: bytes | Iterator[bytes]) -> bool:
        """Whether it went to a file, so that there is room for a message beside it."""
        blocks = [content] if isinstance(content, bytes) else content
        if path is None:
            for block in blocks:
                self.screen.raw(block)
            return False
        try:
            if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
                with path.open("wb") as file:
                    file.writelines(blocks)
                return False
            with replacing(path.expanduser().resolve()) as file:
                file.writelines(blocks)
        except OSError as error:
            raise CommandError(self.say("export.unwritable", path=path, reason=error.strerror)) from None
        return True

    def _tone(self, card: Card) -> Tone:
        tool = self.tools.get(card.tool or "")
        if card.status == "done" and tool and tool.risk != Risk.READ:
            return "done"
        return _TONES.get(card.status, "plain")

    def _read_profile(self) -> None:
        with self.keeper.unit(self.user) as unit:
            self.voice, self.profile = unit.voice, unit.user.profile
