"""Calling a platform over HTTP: at its pace, within bounds, and with errors that hold no address or token."""

import json
import logging
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import httpx

from ..proxies import cause_of, http_client
from .channel import MALFORMED, MAX_MEGABYTES, ChannelError, Refused, TooLarge

SECONDS = 15
_LONGEST_DOWNLOAD = 120

# Telegram and WeChat put their tokens and secrets in the URL, which httpx logs.
logging.getLogger("httpx").addFilter(
    lambda record: not re.search(r"/bot\d+:|(access_token|secret)=", record.getMessage())
)


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx.Headers
    body: bytes

    @cached_property
    def json(self) -> dict[str, Any]:
        """Empty for anything but a JSON object."""
        try:
            found = json.loads(self.body)
        except MALFORMED:
            return {}
        return found if isinstance(found, dict) else {}

    def failure(self, detail: object = "") -> ChannelError:
        """Wrong credentials count as an outage: nothing should be given up while someone mends them."""
        words = f"HTTP {self.status} {detail}"[:200].strip()
        if self.status in (400, 403, 410):
            return Refused(words)
        wait = self.headers.get("retry-after") or self.headers.get("x-ogw-ratelimit-reset", "")
        return ChannelError(words, float(wait) if wait.isdecimal() else 0)


class Caller:
    """Safe to share between threads. The pace is kept in each process; past that, the platform's 429 sets it."""

    def __init__(self, per_second: float) -> None:
        self._gap, self._next = 1 / per_second, 0.0
        self._lock = threading.Lock()
        self._client: httpx.Client | None = None

    def request(self, method: str, url: str, *, limit: int = MAX_MEGABYTES * 2**20, **options: Any) -> Answer:
        try:
            with self._turn().stream(method, url, **options) as response:
                body, deadline = bytearray(), time.monotonic() + _LONGEST_DOWNLOAD
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > limit:
                        raise TooLarge("too large")
                    if time.monotonic() > deadline:
                        raise ChannelError("too slow")
                return Answer(response.status_code, response.headers, bytes(body))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ChannelError(cause_of(error)) from None

    def file(self, url: str, **options: Any) -> bytes:
        answer = self.request("GET", url, **options)
        if answer.status != 200:
            raise Refused("HTTP 404") if answer.status == 404 else answer.failure()
        return answer.body

    def close(self) -> None:
        with self._lock:
            client, self._client = self._client, None
        if client:
            client.close()

    def _turn(self) -> httpx.Client:
        with self._lock:
            client = self._client = self._client or http_client(timeout=SECONDS)
            wait = max(0.0, self._next - time.monotonic())
            self._next = time.monotonic() + wait + self._gap
        time.sleep(wait)
        return client


class AccessToken:
    """One that a platform hands out for a while. `fetch` gives it with its life in seconds."""

    def __init__(self, fetch: Callable[[], tuple[str, float]]) -> None:
        self._fetch, self._lock = fetch, threading.Lock()
        self._token, self._until = "", 0.0

    def used(self, call: Callable[[str], Answer], is_stale: Callable[[Answer], bool]) -> Answer:
        """The call's answer, after one more try with a new token if the platform no longer took the old one."""
        if not is_stale(answer := call(self.current())):
            return answer
        self._until = 0
        return call(self.current())

    def current(self) -> str:
        with self._lock:
            if time.time() >= self._until:
                self._token, seconds = self._fetch()
                self._until = time.time() + seconds - 120
            return self._token
