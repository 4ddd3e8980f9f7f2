"""The threads that listen to the platforms and serve the chats. Rows say what is owed; an arrival only hastens it."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Self
from uuid import UUID

from ...adapters.channels.channel import Channel, ChannelError, Incoming
from ...domain.conversation.channels.messages import chats_with_work
from ...storage.errors import DatabaseUnavailable, LockTimeout
from ...storage.outages import in_the_end
from ..keeper import Daykeeper
from .reception import Stored, receive
from .serving import serve_chat

logger = logging.getLogger(__name__)

CHATS_AT_ONCE = 32
SWEEP_SECONDS = 1
LONGEST_REST = 30
_HINTS_AT_ONCE = 4


class ChatApps:
    """Runs the keeper's channels within a `with` block. `webhooks` says that this process serves theirs."""

    def __init__(self, keeper: Daykeeper, *, webhooks: bool = False) -> None:
        self.keeper, self._webhooks = keeper, webhooks
        self._stopping, self._lock = threading.Event(), threading.Lock()
        self._pool = ThreadPoolExecutor(CHATS_AT_ONCE, "daykeeper-chat")
        self._serving: dict[UUID, bool] = {}
        """The chats in hand, each with whether more has arrived since it was begun."""
        self._hang_ups: dict[str, threading.Event] = {}
        """By channel, what ends the listening."""
        self._hints = threading.Semaphore(_HINTS_AT_ONCE)

    def __enter__(self) -> Self:
        channels = self.keeper.channels.values()
        for channel in channels:
            if not channel.has_webhook:
                self._start(channel.name, partial(self._listen, channel))
            elif self._webhooks:
                self._start(channel.name, channel.register_webhook, once=True)
        if channels:
            self._start("the chats' queues", self._sweep)
        return self

    def __exit__(self, *_: object) -> None:
        """Waits for the turns and sends that are under way. A poll is left to run out: it acknowledges nothing."""
        with self._lock:
            self._stopping.set()
            for hang_up in self._hang_ups.values():
                hang_up.set()
        self._pool.shutdown(cancel_futures=True)

    def take(self, channel: Channel, message: Incoming, awaited: timedelta | None = None) -> Stored | str:
        """Returns once the message is safe to acknowledge."""
        received = receive(self.keeper, channel, message, awaited)
        if isinstance(received, Stored):
            self.wake(received.binding.id)
        # A crowd of strangers goes unanswered, sooner than use up the platform's rate limit.
        elif received and not awaited and self._hints.acquire(blocking=False):
            threading.Thread(target=self._hint, args=[channel, message.sender, received], daemon=True).start()
        return received

    def wake(self, binding_id: UUID) -> None:
        with self._lock:
            if not self._stopping.is_set():
                self._serving[binding_id] = in_hand = binding_id in self._serving
                if not in_hand:
                    self._pool.submit(self._serve, binding_id)

    def _serve(self, binding_id: UUID) -> None:
        try:
            serve_chat(self.keeper, binding_id, self._stopping)
        except DatabaseUnavailable as error:
            logger.warning("A chat must wait: %s", error)
        except Exception:  # The pool would keep it to itself.
            logger.exception("A chat could not be served")
        with self._lock:
            has_more = self._serving.pop(binding_id)
        if has_more:
            self.wake(binding_id)

    def _hint(self, channel: Channel, to: str, text: str) -> None:
        try:
            with suppress(ChannelError):
                channel.send(to, text)
        finally:
            self._hints.release()

    def _sweep(self) -> None:
        with self.keeper.database.transaction() as connection:
            chats = chats_with_work(connection, list(self.keeper.channels))
        for binding_id in chats:
            self.wake(binding_id)

    def _listen(self, channel: Channel) -> None:
        """Every process asks for the lock, and one listens until it loses that, its connection or its life."""
        with self._lock:
            if self._stopping.is_set():
                return
            self._hang_ups[channel.name] = hang_up = threading.Event()
        with suppress(LockTimeout), self.keeper.database.locks.hold(f"channel/{channel.name}", timeout=0, lost=hang_up):
            channel.listen(partial(self._take_in_the_end, channel), hang_up)

    def _take_in_the_end(self, channel: Channel, message: Incoming) -> None:
        """It waits out an outage of the database, since not every platform sends a message again."""
        in_the_end(partial(self.take, channel, message), unless=self._stopping.is_set)

    def _start(self, name: str, work: Callable[[], None], *, once: bool = False) -> None:
        def keep_trying() -> None:
            rest = 0.0
            while not self._stopping.wait(rest):
                began = time.monotonic()
                try:
                    work()
                except Exception as error:
                    expected = isinstance(error, ChannelError | DatabaseUnavailable)
                    logger.warning("Trouble with %s: %s", name, error, exc_info=not expected)
                    backoff = 1 if time.monotonic() - began > LONGEST_REST else min(max(1, rest * 2), LONGEST_REST)
                    rest = max(backoff, getattr(error, "retry_after", 0))
                    continue
                if once:
                    return
                rest = SWEEP_SECONDS

        threading.Thread(target=keep_trying, name=f"daykeeper-{name}", daemon=True).start()
