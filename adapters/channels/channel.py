"""What a chat app must do. It reports only private chats: what is said in a group never leaves its adapter."""

import hmac
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event, Lock
from typing import ClassVar, Literal

from pydantic import BaseModel, SecretStr

MAX_MEGABYTES = 20
"""For a file. Telegram gives a bot none that is larger."""
OLDEST_EVENT = 3 * 86_400
"""Seconds. A signed event that is older is a replay, whose id may have been forgotten."""
_LONGEST_WAIT = 3

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading an event or an answer of the wrong shape raises."""


class Media(BaseModel, frozen=True):
    kind: Literal["image", "file", "audio"]
    reference: str
    """Whatever the channel needs to download it."""
    name: str = ""
    size: int = 0


class Incoming(BaseModel, frozen=True):
    """A message, or the press of a button. With no text, media or button it is of a kind that cannot be read."""

    id: str
    """The same in a redelivery."""
    sender: str
    name: str = ""
    text: str = ""
    media: list[Media] = []
    button: str = ""
    edited: bool = False
    sent_at: float | None = None
    """A Unix time, by the platform's clock."""


class Button(BaseModel, frozen=True):
    label: str
    data: str
    """At most 64 bytes."""


@dataclass(frozen=True)
class Hook:
    """A request to a channel's webhook. Header names are in lower case."""

    method: str
    query: Mapping[str, str]
    headers: Mapping[str, str]
    body: bytes


@dataclass(frozen=True)
class Opened:
    """A webhook request that has proved its origin."""

    message: Incoming | None = None
    acknowledgement: str = "{}"
    media_type: str = "application/json"
    carrying: Callable[[str], str] | None = field(default=None, repr=False)
    """Where the response can hold the reply: its body for a text."""


class Forged(Exception):
    """A webhook request that the platform did not sign."""


class ChannelError(Exception):
    """The platform is down or busy, and a later try may succeed. The message never holds a secret."""

    def __init__(self, detail: str, retry_after: float = 0) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Refused(ChannelError):
    """The platform declined this one request."""


class TooLarge(Refused):
    """A file of more than MAX_MEGABYTES."""


class CannotPush(ChannelError):
    """Nothing can be sent to this person until they write again."""


Take = Callable[[Incoming], object]


class Channel(ABC):
    name: ClassVar[str]
    has_buttons: ClassVar[bool] = False
    replies_in_response: ClassVar[bool] = False
    longest: ClassVar[int]
    """The most that one message holds, in bytes of `encoding`."""
    encoding: ClassVar[str] = "utf-8"
    pause: ClassVar[float]
    """Seconds between two messages to one person."""

    has_webhook: bool
    """Otherwise one process must `listen`."""
    can_push = True

    def __init__(self) -> None:
        self._lock = Lock()
        self._free_at: dict[str, float] = {}
        """When each person who was written to lately may be written to again."""

    @abstractmethod
    def open(self, hook: Hook) -> Opened:
        """Raises Forged, or one of MALFORMED."""

    @abstractmethod
    def post(self, to: str, text: str, buttons: Sequence[Button], key: str) -> None:
        """One message, as plain text. A platform that can do so drops a second one with the same `key`."""

    @abstractmethod
    def download(self, media: Media) -> bytes: ...

    @abstractmethod
    def check(self) -> str:
        """Try the credentials, and return the bot's name."""

    @abstractmethod
    def close(self) -> None: ...

    def listen(self, take: Take, stopping: Event) -> None:
        """Until `stopping` or a ChannelError. A message is acknowledged only once `take` has returned."""
        raise NotImplementedError

    def register_webhook(self) -> None:  # noqa: B027 - most platforms are told in their own console
        """Tell the platform where the webhook is."""

    def send(self, to: str, text: str, buttons: Sequence[Button] = (), key: str = "") -> None:
        """`post`, at the platform's pace for one person, and never sooner than it has asked."""
        with self._lock:
            now = time.monotonic()
            self._free_at = {person: at for person, at in self._free_at.items() if at > now}
            wait = self._free_at.get(to, now) - now
            if wait > _LONGEST_WAIT:
                raise ChannelError("rate limit", wait)
            self._free_at[to] = now + wait + self.pause
        time.sleep(wait)
        try:
            self.post(to, text, buttons, key)
        except ChannelError as error:
            with self._lock:
                self._free_at[to] = time.monotonic() + max(error.retry_after, self.pause)
            raise

    def fits(self, text: str) -> bool:
        return len(text.encode(self.encoding)) <= self.longest

    def split(self, text: str) -> list[str]:
        """Parts that fit, broken after a line, a sentence or a word where one ends in the second half."""
        parts, text = [], text.strip()
        while not self.fits(text):
            head = text.encode(self.encoding)[: self.longest].decode(self.encoding, "ignore")
            ends = (head.rfind(mark, len(head) // 2) + 1 for mark in ("\n", "。", ". ", " "))
            end = next(filter(None, ends), len(head))
            parts.append(text[:end].rstrip())
            text = text[end:].lstrip()
        return [part for part in (*parts, text) if part]


def revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


def verify(given: str | None, expected: str) -> None:
    if not hmac.compare_digest((given or "").encode(errors="replace"), expected.encode()):
        raise Forged


def is_recent(timestamp: float) -> bool:
    return time.time() - timestamp < OLDEST_EVENT
