"""What the routes of every kind of row share: finding one by its number, and showing it with its revision."""

from datetime import date, datetime
from typing import Annotated, Any, Self

from fastapi import Path
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ...domain.core.journal import R
from ...domain.core.records import Record
from ...domain.core.text import Storable
from ...domain.core.unit_of_work import UnitOfWork
from .errors import Problem

RowId = Annotated[int, Path(ge=0, lt=2**31)]
Phrase = Annotated[Storable, Field(max_length=200)]


def _within_reach(day: date) -> date:
    if not 1900 <= day.year < 2200:
        raise ValueError("the year must be from 1900 to 2199")
    return day


Day = Annotated[date, AfterValidator(_within_reach)]


class Body(BaseModel):
    """A misspelt field is refused, since to ignore it would be to report a change that was not made."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


class Row(BaseModel):
    id: int
    revision: int = Field(description="Send it as `If-Match` to change the row only if nobody else has.")
    created_at: datetime

    @classmethod
    def of(cls, unit: UnitOfWork, record: Any) -> Self:
        return cls.model_validate(dict(record))


def find_row(unit: UnitOfWork, kind: type[R], id: int) -> R | None:
    return next(iter(unit.newest(kind, kind.table.c.id == id, limit=1)), None)


def get_row(unit: UnitOfWork, kind: type[R], id: int) -> R:
    if row := find_row(unit, kind, id):
        return row
    raise no_such_row(unit, kind, id)


def no_such_row(unit: UnitOfWork, kind: type[Record], id: int) -> Problem:
    return Problem.worded(404, f"{kind.noun}.no_such_id", unit.voice.say("call.no_such_row", id=id))
