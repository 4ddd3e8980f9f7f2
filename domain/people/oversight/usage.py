"""How much Daykeeper was used over some days, and what that cost in tokens and time."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, Select, Text, func, select

from ...conversation.turns import turns
from ..models.log import model_calls
from .logs import TURN_LATENCY

MOST_USERS = 50

_LOCAL = turns.c.model_calls == 0
_TURNS = (func.count().label("turns"), func.count().filter(_LOCAL).label("local_turns"))
_TOKENS = (
    func.count().label("model_calls"),
    func.count().filter(model_calls.c.estimated).label("estimated_calls"),
    func.sum(model_calls.c.input_tokens).label("input_tokens"),
    func.sum(model_calls.c.output_tokens).label("output_tokens"),
)


class Figures(BaseModel, frozen=True):
    turns: int = 0
    local_turns: int = Field(default=0, description="Turns with no model call.")
    model_calls: int = Field(default=0, description="In turns and outside them.")
    estimated_calls: int = Field(default=0, description="Model calls whose tokens are an estimate.")
    input_tokens: int = 0
    output_tokens: int = 0


class Share(Figures, frozen=True):
    name: str = Field(description="The day, the user's id or the purpose.")


class Latency(BaseModel, frozen=True):
    median_ms: float
    p95_ms: float


class Usage(BaseModel, frozen=True):
    total: Figures
    local_latency: Latency | None = Field(description="Of turns with no model call. Null if there were none.")
    model_latency: Latency | None
    days: list[Share]
    users: list[Share] = Field(description="The 50 who spent the most tokens.")
    purposes: list[Share]


def read_usage(connection: Connection, now: datetime, days: int) -> Usage:
    """Of today and the days before it, in the time zone of `now`."""
    dates = [now.date() - timedelta(days=back) for back in reversed(range(days))]
    period = _Period(connection, datetime.combine(dates[0], time(), now.tzinfo))
    by_day = period.by(*(_day_of(each, str(now.tzinfo)) for each in (turns.c.received_at, model_calls.c.made_at)))
    total = {name: sum(getattr(each, name) for each in by_day.values()) for name in Figures.model_fields}
    return Usage(
        total=Figures(**total),
        local_latency=period.latency(_LOCAL),
        model_latency=period.latency(~_LOCAL),
        days=[by_day.get(name) or Share(name=name) for name in map(date.isoformat, dates)],
        users=_costliest(period.by(turns.c.user_id, model_calls.c.user_id))[:MOST_USERS],
        purposes=_costliest(period.by(None, model_calls.c.purpose)),
    )


@dataclass(frozen=True)
class _Period:
    connection: Connection
    start: datetime

    def by(self, of_turn: ColumnElement[Any] | None, of_call: ColumnElement[Any]) -> dict[str, Share]:
        queries: list[Select] = [select(of_call.label("name"), *_TOKENS).where(model_calls.c.made_at >= self.start)]
        if of_turn is not None:
            queries.append(select(of_turn.label("name"), *_TURNS).where(self._answered))
        found: dict[str, dict[str, Any]] = {}
        for query in queries:
            for row in self.connection.execute(query.group_by("name")).mappings():
                found.setdefault(row["name"], {}).update(dict(row))
        return {name: Share(**figures) for name, figures in found.items()}

    def latency(self, which: ColumnElement[bool]) -> Latency | None:
        half, most = (func.percentile_cont(share).within_group(TURN_LATENCY) for share in (0.5, 0.95))
        median, p95 = self.connection.execute(select(half, most).where(self._answered, which)).one()
        return None if median is None else Latency(median_ms=median, p95_ms=p95)

    @property
    def _answered(self) -> ColumnElement[bool]:
        """Imported turns were never answered here, so they have no end."""
        return (turns.c.received_at >= self.start) & turns.c.ended_at.is_not(None)


def _day_of(moment: ColumnElement[datetime], zone: str) -> ColumnElement[str]:
    return func.to_char(func.timezone(zone, moment), "YYYY-MM-DD", type_=Text)


def _costliest(shares: dict[str, Share]) -> list[Share]:
    return sorted(shares.values(), key=lambda each: (-each.input_tokens - each.output_tokens, -each.turns, each.name))
