"""The turns that this process is running. A turn belongs to no request, so it goes on when its client leaves.

Nothing here is needed for a message to have one effect: sent again to any process, it waits for the thread and then
gets the stored reply. Sent again to this one, it also sees the progress.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from langchain_core.messages import HumanMessage

from ...domain.conversation.history import turn_for
from ...nodes.routing.intake import ANSWERS, SENT_AT
from ...storage.errors import StorageError
from ...tools.runtime.call import Context
from ..keeper import Daykeeper

logger = logging.getLogger(__name__)

MAX_RUNS = 16
"""For one user, in one process."""
STOP_CHECK_SECONDS = 3.0
"""How often a slow turn looks whether another process has stopped it."""

State = dict[str, Any]


class TooManyRuns(Exception):
    """The user has MAX_RUNS messages under way."""


@dataclass(frozen=True)
class Message:
    context: Context
    thread: str
    id: str
    text: str
    files: list[dict[str, str]] = field(default_factory=list, repr=False)
    """Content blocks."""
    answers: int | None = None
    sent_at: datetime | None = None

    @property
    def key(self) -> tuple[str, str, str]:
        return self.context.user_id, self.thread, self.id

    @property
    def content(self) -> int:
        """A hash that tells it from another message with its id."""
        return hash((self.text, *(value for file in self.files for value in file.values())))

    def arguments(self) -> dict[str, Any]:
        content: Any = [{"type": "text", "text": self.text}, *self.files] if self.files else self.text
        given = {ANSWERS: self.answers, SENT_AT: self.sent_at}
        extras = {name: value for name, value in given.items() if value is not None}
        return {
            "input": {"messages": [HumanMessage(content, id=self.id, additional_kwargs=extras)]},
            "config": {"configurable": {"thread_id": self.thread}},
            "context": self.context,
        }


class Run:
    def __init__(self, keeper: Daykeeper, message: Message, *, watched: bool) -> None:
        self._keeper, self._message = keeper, message
        self.text = ""
        """What a model has said so far."""
        self.tool: dict[str, str] | None = None
        """The name and title of the tool that was called last, unless the model has spoken since."""
        self._moved = asyncio.Event()
        self._begun = asyncio.get_running_loop().create_future()
        self._work = asyncio.create_task(self._stream(watched))
        self.ending = asyncio.create_task(self._see_through())
        self.ending.add_done_callback(lambda _: self._wake())

    async def state(self) -> State:
        return await asyncio.shield(self.ending)

    async def moves(self, patience: float) -> AsyncIterator[None]:
        """Yields at once, then when there is progress or `patience` seconds have passed, until the turn is over."""
        while not self.ending.done():
            moved = self._moved
            yield
            try:
                await asyncio.wait_for(moved.wait(), patience)
            except TimeoutError:
                continue

    def cancel(self) -> None:
        """For a turn that has been stopped, so that its thread is free and its model is not waited for."""
        self._work.cancel()

    async def _see_through(self) -> State:
        # One that still waits to be admitted asks the database nothing: a burst has hundreds of them.
        await asyncio.wait([self._begun, self._work], return_when=asyncio.FIRST_COMPLETED)
        is_answered = False
        while not (await asyncio.wait([self._work], timeout=0.5 if is_answered else STOP_CHECK_SECONDS))[0]:
            if is_answered:  # And not by this run, which would have ended by now.
                self.cancel()
            is_answered = is_answered or await asyncio.to_thread(self._is_answered)
        if not self._work.cancelled():
            return self._work.result()
        message = self._message
        return await asyncio.to_thread(self._keeper.stop, message.context, message.thread, message.id, message.text)

    def _is_answered(self) -> bool:
        try:
            with self._keeper.unit(self._message.context) as unit:
                turn = turn_for(unit, self._message.thread, self._message.id)
        except StorageError:
            return False
        return turn is not None and turn.reply is not None

    async def _stream(self, watched: bool) -> State:
        state: State = {}
        options = {"stream_mode": ["messages", "custom", "values"] if watched else ["values"], "subgraphs": True}
        async for inside, mode, event in self._keeper.graph.astream(**self._message.arguments(), **options):
            if not self._begun.done():
                self._begun.set_result(None)
            if mode == "values" and not inside:
                state = event
            elif mode == "custom" and "tool" in event:
                self.tool = event
                self._wake()
            elif mode == "messages" and inside:  # The reply node's own chunk comes as cards.
                self.text, self.tool = self.text + event[0].text, None
                self._wake()
        return state

    def _wake(self) -> None:
        self._moved.set()
        self._moved = asyncio.Event()


class Runs:
    def __init__(self, keeper: Daykeeper) -> None:
        self._keeper = keeper
        self._running: dict[tuple[str, str, str, int], Run] = {}
        self._counts: Counter[str] = Counter()

    def join(self, message: Message, *, watched: bool) -> Run:
        """The message's run, which is started if need be. One that is not `watched` reports no progress."""
        key, user_id = (*message.key, message.content), message.context.user_id
        if key not in self._running:
            if self._counts[user_id] >= MAX_RUNS:
                raise TooManyRuns
            self._counts[user_id] += 1
            self._running[key] = run = Run(self._keeper, message, watched=watched)
            run.ending.add_done_callback(lambda ending: self._forget(key, ending))
        return self._running[key]

    def cancel(self, message: Message) -> None:
        for key, run in self._running.items():
            if key[:3] == message.key:
                run.cancel()

    async def finish(self, seconds: float) -> None:
        """Give the turns time to end. One that is cut off stays open, and is replayed if its message comes again."""
        if self._running:
            await asyncio.wait([run.ending for run in self._running.values()], timeout=seconds)

    def _forget(self, key: tuple[str, str, str, int], ending: asyncio.Task[State]) -> None:
        del self._running[key]
        self._counts[key[0]] -= 1
        if not self._counts[key[0]]:
            del self._counts[key[0]]
        if not ending.cancelled() and (error := ending.exception()):  # Its client may not be there to be told.
            logger.warning("A turn failed: %r", error)
