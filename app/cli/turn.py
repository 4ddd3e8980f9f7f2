"""Running one message through the graph while the user watches, and stopping it on Ctrl-C."""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from socket import socket
from typing import Any
from uuid import uuid4

from rich.console import Group

from ...domain.conversation import turns
from ...nodes.replies.cards import Option
from ...nodes.state import Answer, Card
from ...storage.errors import StorageError
from ..channels.offers import is_number, numbered, numbered_settlings, picked
from .context import CommandContext
from .screen import spinner

State = dict[str, Any]


@dataclass(frozen=True)
class Message:
    """Sending the same one again has no second effect."""

    thread: str
    text: str
    id: str = field(default_factory=lambda: uuid4().hex)
    files: list[dict[str, str]] = field(default_factory=list, repr=False)
    """Content blocks, which are sent in place of the text."""


class Turn:
    """A `quiet` one prints nothing, and so numbers no choices."""

    def __init__(self, command: CommandContext, message: Message, *, quiet: bool = False) -> None:
        self._command, self._message = command, message
        self._quiet, self._streams = quiet, command.screen.is_terminal and not quiet
        self._spinner = spinner(command.say("working"))
        self._live = command.screen.live(self._spinner)
        self._streamed = ""
        self._open_line = ""
        self.stopped = False

    def run(self, until: socket | None = None) -> State:
        """Ctrl-C stops it, and so does the closing of `until`."""
        if (
            not self._quiet
            and is_number(self._message.text)
            and (option := picked(self._options(before=self._message.id), self._message.text))
        ):
            self._message = replace(self._message, text=option.say)
        # The runner turns Ctrl-C into cancellation. Closing it waits for the graph's threads, so the stop comes first.
        with asyncio.Runner() as runner:
            try:
                with self._watched():
                    state = runner.run(self._follow(until))
            except (KeyboardInterrupt, asyncio.CancelledError):
                return self.stop()
        return self._shown(state)

    def stop(self) -> State:
        """Close the turn, so that it can do no more, and say what it had done."""
        self.stopped = True
        command, message = self._command, self._message
        with _uninterrupted():
            return self._shown(command.keeper.stop(command.user, message.thread, message.id, message.text))

    async def _follow(self, until: socket | None) -> State:
        if until and (task := asyncio.current_task()):
            loop = asyncio.get_running_loop()
            loop.add_reader(until, lambda: loop.remove_reader(until) and task.cancel())
        command, message, state = self._command, self._message, {}
        async for inside, mode, event in command.keeper.graph.astream(
            {"messages": [{"role": "user", "content": message.files or message.text, "id": message.id}]},
            {"configurable": {"thread_id": message.thread}},
            context={"user_id": command.user, "knowledge_bases": command.knowledge_bases},
            stream_mode=["messages", "custom", "values"],
            subgraphs=True,
        ):
            if mode == "values" and not inside:
                state = event
            elif mode == "custom" and "tool" in event:
                self._spinner = spinner(f"{command.voice.title(event['tool'], event['title'])}…")
                self._redraw()
            elif mode == "messages" and inside and self._streams:  # The reply node's own chunk is drawn from the cards.
                self._hear(event[0].text)
        return state

    @contextmanager
    def _watched(self) -> Iterator[None]:
        if self._streams:
            self._live.start()
        try:
            yield
        finally:
            self._live.stop()
            if self._open_line:
                self._command.screen.write(self._open_line)

    def _hear(self, piece: str) -> None:
        """Finished lines are printed for good. The last is redrawn as it grows, so that it wraps between words."""
        if not self._streamed:
            self._command.sign()
        self._streamed += piece
        finished, newline, self._open_line = (self._open_line + piece).rpartition("\n")
        self._redraw()
        if newline:
            self._command.screen.write(finished.removesuffix("\r"))

    def _redraw(self) -> None:
        text = [self._command.screen.styled(self._open_line)] if self._open_line else []
        self._live.update(Group(*text, self._spinner))

    def _shown(self, state: State) -> State:
        if self._quiet:
            return state
        cards = [Card(**card) for card in state["cards"]]
        with _uninterrupted():
            self._command.refresh()
            if not self._streamed:
                self._command.sign()
            self._command.show(cards[1:] if cards and cards[0].text == self._streamed else cards)
            with suppress(StorageError):  # The reply has named the choices in words.
                if any(card.pending_id for card in cards) and (options := self._options()):
                    self._command.screen.write("  ".join(numbered(options)), "quiet")
        return state

    def _options(self, before: str = "") -> list[Option]:
        """What a number picks after the thread's latest reply, or the one `before` a message that is sent again."""
        with self._command.keeper.unit(self._command.user) as unit:
            last = turns.latest_answered(unit.connection, unit.user.id, self._message.thread, before)
            return numbered_settlings(unit.voice, Answer(**last.answer)) if last and last.answer else []


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """An impatient second Ctrl-C must not hide what was already done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
