"""The audit log, each request's trace, the delivery log and usage."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from .....domain.people.oversight.logs import LoggedDelivery, LoggedModelCall, LoggedToolCall, LoggedTurn, Logs
from .....domain.people.oversight.traces import Trace, read_trace
from .....domain.people.oversight.usage import Usage, read_usage
from ...dependencies import Admin, Keeper
from ...paging import Page, Paging

router = APIRouter()

_ID = attrgetter("id")
Id = Annotated[str, Query(max_length=500)]


@dataclass
class _Reader:
    admin: Admin
    keeper: Keeper
    paging: Paging
    user: Annotated[str | None, Query(max_length=500, description="Only this user's.")] = None
    failed: Annotated[bool, Query(description="Only what went wrong.")] = False

    @contextmanager
    def logs(self) -> Iterator[Logs]:
        before = self.paging.after(int)
        with self.keeper.database.transaction() as connection:
            yield Logs(
                connection, self.admin.id, self.keeper.clock(), self.paging.limit + 1, before, self.user, self.failed
            )


Reader = Annotated[_Reader, Depends()]


@router.get("/turns")
def list_turns(reader: Reader) -> Page[LoggedTurn]:
    with reader.logs() as logs:
        return reader.paging.page(logs.turns(), _ID)


@router.get("/tool-calls")
def list_tool_calls(reader: Reader, tool: Id = "") -> Page[LoggedToolCall]:
    """What administrators change is here too, under names that begin with `admin.`."""
    with reader.logs() as logs:
        return reader.paging.page(logs.tool_calls(tool), _ID)


@router.get("/model-calls")
def list_model_calls(reader: Reader) -> Page[LoggedModelCall]:
    with reader.logs() as logs:
        return reader.paging.page(logs.model_calls(), _ID)


@router.get("/deliveries")
def list_all_deliveries(reader: Reader) -> Page[LoggedDelivery]:
    with reader.logs() as logs:
        return reader.paging.page(logs.deliveries(), _ID)


@router.get("/trace")
def show_trace(user: Id, id: Id, admin: Admin, keeper: Keeper) -> Trace:
    """`id` is the `trace_id` of a row of this user's in any of the logs."""
    with keeper.database.transaction() as connection:
        return read_trace(connection, admin.id, user, id, keeper.clock())


@router.get("/usage")
def show_usage(admin: Admin, keeper: Keeper, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Usage:
    """Days are those of the caller's time zone, and the last is today."""
    with keeper.database.transaction() as connection:
        return read_usage(connection, admin.voice.now, days)
