"""What to reply to one stored message. Running it again for the same message has no second effect."""

import time
from base64 import b64encode
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from langchain_core.messages import HumanMessage
from sqlalchemy import RowMapping

from ...adapters.channels.channel import MAX_MEGABYTES, Button, Channel, Incoming, Media, Refused, TooLarge
from ...domain.conversation import turns
from ...domain.conversation.channels.bindings import Binding
from ...domain.conversation.channels.messages import KEPT, Queues
from ...domain.conversation.channels.origins import OPTION
from ...domain.conversation.pending import open_pending
from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.access.logins import is_disabled
from ...language.lexicon import LANGUAGES
from ...language.reader import read_verdict
from ...language.wording import Localizer
from ...nodes.reply import is_reused_id
from ...nodes.routing.attachments import MAX_FILES
from ...nodes.routing.intake import ANSWERS, ID_REUSED, SENT_AT
from ...nodes.state import Answer
from ...tools.runtime.call import Context
from ..keeper import Daykeeper
from ..people.defaults import ask_time_zone
from . import buttons
from .offers import numbered, picked
from .reception import UNBIND, WELCOME

_COMMANDS = ("/help", "/undo", "/new", "/history")
_CLOCK_SLACK = 60
"""Seconds. A shorter wait may be no more than the difference between two machines' clocks."""


@dataclass(frozen=True)
class Reply:
    text: str
    buttons: list[Button] = field(default_factory=list)
    proposes: bool = False
    next_thread: str | None = None
    unbinds: bool = False


@dataclass(frozen=True)
class Answering:
    keeper: Daykeeper
    channel: Channel
    binding: Binding
    message: Incoming

    def reply(self) -> Reply:
        """Raises ChannelError if a file cannot be fetched just now."""
        with self.keeper.unit(self._context) as unit:
            voice = unit.voice
            try:
                begun = self._turn(unit)
                if begun and begun.reply is not None:
                    return self._reply_of(voice, begun)
                if (known := self._without_a_turn(unit)) is not None:
                    return known
                is_call = self.message.button and not self.message.button.startswith((buttons.ANSWER, buttons.PENDING))
                tool_call = buttons.tool_call_for(unit, self.message.button, self._id) if is_call else None
                words, answers = ("", None) if tool_call else self._words(unit)
            except Refusal as refusal:
                return Reply(refusal.worded(voice))
        if tool_call:
            return Reply(self.keeper.submit(self._context, tool_call).text)
        try:
            files = [self._block(each) for each in self.message.media[: MAX_FILES + 1]]
        except TooLarge:
            return self.given_up("channel.too_large", limit=MAX_MEGABYTES)
        except Refused as error:
            return self.given_up("channel.no_file", detail=str(error))
        content: Any = [{"type": "text", "text": words}, *files] if files else words
        extras = {ANSWERS: answers, SENT_AT: self._sent_at()}
        said = {"messages": [HumanMessage(content, id=self._id, additional_kwargs=extras)]}
        config: Any = {"configurable": {"thread_id": self.binding.thread_id}}
        state = self.keeper.graph.invoke(said, config, context=self._context)
        return self.given_up(ID_REUSED) if is_reused_id(state) else self._stored_reply()

    def given_up(self, key: str, **values: Any) -> Reply:
        """An earlier try may have begun a turn. Then the reply says what that had done."""
        with self.keeper.unit(self._context) as unit:
            if not self._turn(unit):
                return Reply(unit.voice.say(key, **values))
        self.keeper.stop(self._context, self.binding.thread_id, self._id)
        return self._stored_reply()

    @property
    def _context(self) -> Context:
        return Context.of_existing(self.binding.user_id, remote=True, options={OPTION: str(self.binding.id)})

    @property
    def _id(self) -> str:
        return f"{self.binding.id.hex}/{self.message.id}"

    def _sent_at(self) -> datetime | None:
        """For a message that has waited, here or at its platform."""
        waited = time.time() - self.message.sent_at if self.message.sent_at else 0
        return self.keeper.clock() - timedelta(seconds=waited) if _CLOCK_SLACK < waited < KEPT.total_seconds() else None

    def _turn(self, unit: UnitOfWork) -> RowMapping | None:
        return turns.of_message(unit.connection, self.binding.thread_id, self._id)

    def _without_a_turn(self, unit: UnitOfWork) -> Reply | None:
        message, say = self.message, unit.voice.say
        command = message.text.strip().casefold()
        if is_disabled(unit.connection, unit.user.id):
            return Reply(say("user.disabled"))
        if message.edited or not (command or message.media or message.button):
            return Reply(say("channel.edited" if message.edited else "channel.unreadable"))
        if command == WELCOME:
            where = ask_time_zone(unit.user.profile, self.keeper.settings, unit.voice)
            return Reply(f"{say('channel.welcome', user=unit.user.id)}\n\n{where}".rstrip())
        if command == "/bind":
            return Reply(say("channel.bound_already", user=unit.user.id))
        if command == UNBIND:
            return Reply(say("channel.unbound"), unbinds=True)
        asks_for_more = command in (Localizer(each, unit.now).say("channel.more_word") for each in LANGUAGES)
        if asks_for_more and self.channel.replies_in_response:
            return Reply("" if Queues(unit.connection, self.binding.id).unsent() else say("channel.no_more"))
        return None

    def _words(self, unit: UnitOfWork) -> tuple[str, int | None]:
        """What the graph is to read, and the turn that a choice answers. It counts only for what the person saw."""
        if self.message.button.startswith(buttons.PENDING):
            return self._settlement(unit), None
        text, last = self.message.text, turns.latest_answered(unit.connection, unit.user.id, self.binding.thread_id)
        answer = Answer(**last.answer) if last and last.answer else None
        if self.message.button:
            options = buttons.options_of(unit.voice, answer) if answer else []
            offered = [each.data for each in buttons.for_turn(last.id, options)] if last else []
            # Refused here, since even a refused turn would end the proposal that is open now.
            if not last or self.message.button not in offered:
                raise Refusal("channel.stale_button")
            return options[offered.index(self.message.button)].say, last.id
        if answer and answer.awaiting:
            option = None if self.channel.has_buttons else picked(buttons.numbered_options(unit.voice, answer), text)
            verdict = read_verdict(text) if answer.awaiting == "confirmation" else None
            agrees = option or (verdict and verdict.verdict == "yes")
            if agrees and any(each.proposes for each in Queues(unit.connection, self.binding.id).unsent()):
                raise Refusal("channel.unseen_proposal")
            if option:
                return option.say, None
        if (command := text.strip().casefold()) in _COMMANDS:  # In the user's language, so that the reply keeps to it.
            return unit.voice.say(f"channel.commands.{command[1:]}"), None
        return text.removeprefix("/") if text[1:].isalpha() else text, None  # "/done" is that word.

    def _settlement(self, unit: UnitOfWork) -> str:
        pending_id, words = buttons.settlement_for(unit.voice, self.message.button)
        # A second press begins no turn, which would end the proposal that is open now. A retry finishes its own.
        if not (open_pending(unit, pending_id) or self._turn(unit)):
            raise Refusal("pending.gone")
        return words

    def _block(self, media: Media) -> dict[str, Any]:
        if media.size > MAX_MEGABYTES * 2**20:
            raise TooLarge("as declared")
        content = b64encode(self.channel.download(media)).decode()
        kind = "audio/*" if media.kind == "audio" else "application/octet-stream"
        return {"type": media.kind, "base64": content, "mime_type": kind, "extras": {"filename": media.name}}

    def _stored_reply(self) -> Reply:
        with self.keeper.unit(self._context) as unit:
            turn = self._turn(unit)
            assert turn
            return self._reply_of(unit.voice, turn)

    def _reply_of(self, voice: Localizer, turn: RowMapping) -> Reply:
        answer = Answer(**turn.answer)
        options = buttons.numbered_options(voice, answer)
        proposes = answer.awaiting == "confirmation" or bool(options)
        if self.channel.has_buttons:
            return Reply(turn.reply, buttons.for_answer(voice, turn.id, answer), proposes, answer.next_thread)
        return Reply("\n".join([turn.reply, *numbered(options)]), [], proposes, answer.next_thread)
