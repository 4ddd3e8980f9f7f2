"""Limits on a request's body, applied as it arrives, whether or not it said how long it would be."""

import json
import math
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, TypeVar

from starlette.datastructures import Headers
from starlette.types import Message, Receive, Scope

from ...domain.core.text import is_storable
from ..files.json_size import has_more
from .errors import Problem

MAX_MEGABYTES = 1
MAX_DEPTH = 32
MAX_VALUES = 50_000
"""Each is looked at on the event loop, here and again by its route's model."""

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_megabytes: dict[object, int] = {}


def accepts(*, megabytes: int) -> Callable[[Endpoint], Endpoint]:
    """Let a route take a larger body than others do."""

    def allow(endpoint: Endpoint) -> Endpoint:
        _megabytes[endpoint] = megabytes
        return endpoint

    return allow


class CheckedBody:
    """Stands in for `receive`. By the time that anything reads the body, the router has named the endpoint."""

    def __init__(self, scope: Scope, receive: Receive) -> None:
        headers = Headers(scope=scope)
        self._scope, self._receive = scope, receive
        self._declared = float(length) if (length := headers.get("content-length", "")).isdecimal() else 0
        self._is_json = headers.get("content-type", "").partition(";")[0].strip().lower().endswith(("/json", "+json"))
        self._size = 0
        self._json = bytearray()

    async def __call__(self) -> Message:
        self._check_size(self._declared)
        message = await self._receive()
        chunk = message.get("body", b"")
        self._size += len(chunk)
        self._check_size(self._size)
        if self._is_json and message["type"] == "http.request":
            self._json += chunk
            if self._json and not message.get("more_body"):
                _check_json(self._json)
                self._json.clear()
        return message

    def _check_size(self, size: float) -> None:
        megabytes = _megabytes.get(self._scope.get("endpoint"), MAX_MEGABYTES)
        if size > megabytes * 2**20:
            raise Problem(413, "http.too_large", limit=megabytes)


def _check_json(body: bytearray) -> None:
    try:
        text = body.decode(json.detect_encoding(body), "surrogatepass")
        if has_more(text, ",", MAX_VALUES):
            raise Problem(413, "http.too_many_values", limit=f"{MAX_VALUES:,}")
        if has_more(text, "{[", MAX_DEPTH * (min(text.count(","), MAX_VALUES) + 1)):
            raise Problem(422, "http.too_deep", limit=MAX_DEPTH)
        level, count = [json.loads(text)], 0
    except RecursionError:
        raise Problem(422, "http.too_deep", limit=MAX_DEPTH) from None
    except ValueError:
        raise Problem(400, "http.not_json") from None
    for depth in range(MAX_DEPTH + 1):
        if (count := count + len(level)) > MAX_VALUES:
            raise Problem(413, "http.too_many_values", limit=f"{MAX_VALUES:,}")
        level = list(chain.from_iterable(_inside(each, depth) for each in level))


def _inside(value: object, depth: int) -> Iterable[object]:
    """What a value holds, once it has been found fit itself."""
    match value:
        case str() if not is_storable(value):
            raise Problem(422, "input.unstorable")
        case int() if value.bit_length() > 63:
            raise Problem(422, "http.out_of_range")
        case float() if not math.isfinite(value):
            raise Problem(422, "http.out_of_range")
        case dict() | list() if depth == MAX_DEPTH:
            raise Problem(422, "http.too_deep", limit=MAX_DEPTH)
        case dict():
            return [*value, *value.values()]
        case list():
            return value
    return ()
