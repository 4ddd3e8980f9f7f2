"""Lists come a page at a time: `?limit=50&cursor=…` gives `{"items": […], "next_cursor": …}`."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, Field, TypeAdapter
from pydantic_core import to_json

from .errors import Problem

MAX_LIMIT = 200

T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = Field(description="Send it as `cursor` for the next page. Null on the last.")


@dataclass(frozen=True)
class PageRequest:
    limit: int
    cursor: str | None

    def after(self, kind: type[T]) -> T | None:
        """The sort key of the last item that the caller has, such as an `int` or a `tuple[date, int]`."""
        if not self.cursor:
            return None
        try:
            return _adapter(kind).validate_json(urlsafe_b64decode(self.cursor + "=="))
        except ValueError:
            raise Problem(422, "http.bad_cursor") from None

    def page(self, items: Sequence[T], key: Callable[[T], object]) -> Page[T]:
        """`items` are the `limit + 1` that follow `after`. The extra one only shows that there are more."""
        shown = list(items[: self.limit])
        return Page(items=shown, next_cursor=_cursor(key(shown[-1])) if len(items) > self.limit else None)

    def cut(self, everything: Sequence[T]) -> Page[T]:
        """A page of a list that is at hand whole, or as far as `reach`."""
        return self.page(everything[self._start :], key=lambda _: self._start + self.limit)

    @property
    def reach(self) -> int:
        """How many of a list's items `cut` needs."""
        return self._start + self.limit + 1

    @property
    def _start(self) -> int:
        if not 0 <= (start := self.after(int) or 0) < 2**31:
            raise Problem(422, "http.bad_cursor")
        return start


async def _page_request(
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = 50,
    cursor: Annotated[str | None, Query(max_length=2000, description="The last page's `next_cursor`.")] = None,
) -> PageRequest:
    return PageRequest(limit, cursor)


Paging = Annotated[PageRequest, Depends(_page_request)]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _cursor(key: object) -> str:
    return urlsafe_b64encode(to_json(key)).decode().rstrip("=")
