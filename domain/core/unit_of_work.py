"""The unit of work: one user, one transaction, one moment."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Executable, Select, Text, bindparam, func, select

from ...language import Direction, When, read_time
from ...language.reader.reading import Choice
from ...language.wording import Localizer
from ..people.users import Profile, User
from .journal import Journal, R
from .records import Record
from .refusals import Refusal, Unclear

MAX_CHOICES = 8

Scope = Literal["one", "latest", "all"]


@dataclass(frozen=True)
class Selection:
    """The rows that a user points at. With scope "one", several matches get a question."""

    ids: Sequence[int] = ()
    match: str = ""
    period: str = ""
    scope: Scope = "one"


@dataclass
class UnitOfWork:
    connection: Connection
    user: User
    moment: datetime
    batch: str
    """Changes that share a batch are undone together."""
    _ahead: dict[type[Record], tuple[int, list[dict[str, Any]]]] = field(default_factory=dict, init=False, repr=False)
    """Rows that were read ahead, with how many changes the journal then held."""

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.connection, self.user.id, self.batch, self.moment)

    @property
    def voice(self) -> Localizer:
        return self.user.voice(self.moment)

    @property
    def now(self) -> datetime:
        """The moment in the user's time zone."""
        return self.voice.now

    def change_profile(self, **values: Any) -> Profile:
        """The rest of this unit's work follows the new profile."""
        profile = self.journal.change(self.user.profile, **values)
        language = profile.language if profile.language_chosen else self.user.language
        self.user = replace(self.user, profile=profile, language=language)
        return profile

    def time(self, words: str, direction: Direction) -> When:
        if when := read_time(words, self.now, direction, self.voice.region):
            return when
        raise Refusal("time.unreadable", words=words)

    def find(self, kind: type[R], *where: ColumnElement[bool], order: Sequence[Any], limit: int | None) -> list[R]:
        query = select(kind.table).where(kind.table.c.user_id == self.user.id, *where).order_by(*order).limit(limit)
        return [kind(**row) for row in self.connection.execute(query).mappings()]

    def read(self, kind: type[R], query: Select[Any], **values: Any) -> list[R]:
        """The rows of a query that takes the user's id as `user`."""
        return [kind(**row) for row in self.connection.execute(query, {"user": self.user.id, **values}).mappings()]

    def every(self, kind: type[R]) -> list[R]:
        """All of the user's rows of a kind, oldest first."""
        rows = self._as_read_ahead(kind)
        return self.read(kind, _every(kind)) if rows is None else [kind(**row) for row in rows]

    def read_ahead(self, *kinds: type[Record]) -> None:
        """Get in one statement what `every` will be asked for. Only for kinds that change through the journal alone."""
        if any(self._as_read_ahead(kind) is None for kind in kinds):
            [found] = self.connection.execute(_every_as_json(*kinds), {"user": self.user.id})
            for kind, rows in zip(kinds, found, strict=True):
                self._ahead[kind] = len(self.journal.changes), json.loads(rows, parse_float=Decimal)

    def _as_read_ahead(self, kind: type[Record]) -> list[dict[str, Any]] | None:
        if kind not in self._ahead:
            return None
        changes, rows = self._ahead[kind]
        return None if any(isinstance(each.record, kind) for each in self.journal.changes[changes:]) else rows

    def newest(self, kind: type[R], *where: ColumnElement[bool], limit: int | None) -> list[R]:
        return self.find(kind, *where, order=[kind.table.c.id.desc()], limit=limit)

    def choose(self, kind: type[R], selection: Selection, *where: ColumnElement[bool]) -> list[R]:
        """The selected rows, oldest first. Ids, where given, stand in for `where`."""
        if selection.ids:
            found = self.newest(kind, kind.table.c.id.in_(selection.ids), limit=None)
            if missing := set(selection.ids) - {record.id for record in found}:
                raise Refusal(f"{kind.noun}.no_such_id", id=min(missing))
            return found[::-1]
        found = self.newest(kind, *where, limit={"one": MAX_CHOICES, "latest": 1, "all": None}[selection.scope])
        if not found:
            words = " ".join(filter(None, (selection.period, selection.match)))
            raise Refusal(f"{kind.noun}.no_match" if words else f"{kind.noun}.none", words=words)
        if selection.scope == "one" and len(found) > 1:
            choices = [Choice(label=record.line(self.voice), value=[record.id]) for record in reversed(found)]
            raise Unclear("question.which", slot="ids", choices=choices)
        return found[::-1]


@cache
def _every(kind: type[Record]) -> Select[Any]:
    return select(kind.table).where(kind.table.c.user_id == bindparam("user")).order_by(kind.table.c.id)


@cache
def _every_as_json(*kinds: type[Record]) -> Executable:
    as_json = (_every(kind).with_only_columns(func.to_json(kind.table.table_valued())) for kind in kinds)
    return select(*(func.to_json(func.array(rows.scalar_subquery())).cast(Text) for rows in as_json))
