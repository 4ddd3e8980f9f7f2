"""Entries that post themselves, such as the rent on the 1st: once for each day, however late and whoever tries."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from decimal import ROUND_DOWN, Decimal
from itertools import islice, takewhile
from typing import Any, ClassVar
from uuid import uuid4, uuid5
from zoneinfo import ZoneInfo

from pydantic import Field, computed_field
from sqlalchemy import (
    Column,
    Connection,
    Date,
    DateTime,
    Index,
    Integer,
    Numeric,
    Table,
    Text,
    Uuid,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, insert

from ...language import Repeat, read_repeat
from ...language.times.describe import describe_repeat
from ...language.wording import Localizer
from ...storage import jobs
from ...storage.announcements import announce
from ...storage.schema import metadata
from ..core.changes import reserve_ids
from ..core.journal import Change
from ..core.matching import has_words, is_within
from ..core.records import Record, owner, record_table, revisions
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import Selection, UnitOfWork
from ..schedule.recurrence import fire_times
from .budgets import budget_warnings, recently
from .categories import learned_categories
from .entries import MAX_NOTE, Entry, Kind, entries, heading, route
from .imports.counting import not_yet_counted
from .notices import warn_once
from .words import DAY, Period, amount_from, coming_period

JOB = "post_recurring"
BATCH = 500
MAX_WARNING = 60
"""In days."""
MAX_INSTALMENTS = 600
COPIED = ("kind", "amount", "currency", "category", "note", "merchant", "tags", "account", "to_account")
"""The columns that each posted entry takes over."""

recurring = record_table(
    "recurring_entries",
    Column("kind", Text, nullable=False),
    Column("amount", Numeric, nullable=False),
    Column("currency", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("merchant", Text, nullable=False),
    Column("tags", ARRAY(Text), nullable=False),
    Column("account", Text, nullable=False),
    Column("to_account", Text, nullable=False),
    Column("repeat", JSONB, nullable=False),
    Column("since", Date, nullable=False),
    Column("next_date", Date),
    Column("next_at", DateTime(timezone=True)),
    Column("warn_days", Integer),
    Column("total", Numeric),
    Index("recurring_entries_due", "next_at", postgresql_where="next_at IS NOT NULL"),
)

# Out of the journal's reach: undoing a change to a rule puts back an old `next_date`, but cannot rewind this.
posted = Table(
    "recurring_posted",
    metadata,
    owner(),
    Column("recurring_uid", Uuid, primary_key=True),
    Column("through", Date, nullable=False),
)


class Recurring(Record, frozen=True):
    table: ClassVar = recurring
    noun: ClassVar = "recurring"
    domain: ClassVar = "ledger"

    kind: Kind
    amount: Decimal
    currency: str
    category: str
    note: str
    merchant: str
    tags: tuple[str, ...]
    account: str
    to_account: str
    repeat: Repeat
    since: date
    """The day that the rule counts from. Nothing is posted for it."""
    next_date: date | None
    """None once the rule has run out."""
    next_at: datetime | None = Field(exclude=True)
    warn_days: int | None = None
    """How long before each day the user is told."""
    total: Decimal | None = None
    """For instalments, what they come to. The last takes what does not divide."""

    @property
    def label(self) -> str:
        return self.note

    @computed_field
    @property
    def left(self) -> Decimal | None:
        """Of instalments, what is still to be posted."""
        return (
            self.total - self.amount * (self._number_of(self.next_date) - 1) if self.total and self.next_date else None
        )

    def days_in(self, period: Period) -> Iterator[date]:
        """Those on which it has yet to post."""
        if self.next_date:
            days = _days(self.repeat, self.since, max(self.next_date, period.start) - DAY)
            yield from takewhile(lambda day: day < period.end, days)

    def posting_on(self, day: date) -> dict[str, Any]:
        """The amount and the note of one day's entry. An instalment is numbered."""
        if not (self.total and (count := self.repeat.count)):
            return {"amount": self.amount, "note": self.note}
        number = self._number_of(day)
        amount = self.total - self.amount * (count - 1) if number == count else self.amount
        return {"amount": amount, "note": f"{self.note[: MAX_NOTE - 8]} {number}/{count}".strip()}

    def _number_of(self, day: date) -> int:
        return sum(1 for _ in takewhile(lambda each: each <= day, _days(self.repeat, self.since, self.since)))

    def details(self, voice: Localizer) -> list[str]:
        what = f"{self.note} {voice.money(self.amount, self.currency)}".strip()
        rule = describe_repeat(self.repeat, voice.language)
        timing = voice.say("recurring.next", day=voice.day(self.next_date)) if self.next_date else ""
        filed = [heading(self.kind, self.category, voice), route(self.account, self.to_account)]
        warning = voice.say("recurring.warns", count=self.warn_days) if self.warn_days else ""
        left = voice.say("recurring.left", amount=voice.money(self.left, self.currency)) if self.left else ""
        return [what, *filed, rule, timing, left, warning]

    def line(self, voice: Localizer) -> str:
        """Without its number, which would be taken for an entry's."""
        return " · ".join(filter(None, self.details(voice)))


def add_recurring(unit: UnitOfWork, entry: dict[str, Any], when: str, warn_days: int | None = None) -> Recurring:
    """`entry` is the columns of one entry."""
    row = {name: entry[name] for name in COPIED} | timing_from(unit, when) | {"warn_days": warn_days or None}
    return unit.journal.add(Recurring, [row])[0]


def add_instalments(
    unit: UnitOfWork, entry: dict[str, Any], count: int, when: str, warn_days: int | None = None
) -> tuple[Recurring, dict[str, Any] | None]:
    """Spread an entry's amount over months, from its own day or from the day or month in `when`.

    With the rule come the first instalment's amount and note if its day has come, for the caller to record.
    """
    total, first = entry["amount"], _first_instalment(unit, when) if when else entry["date"]
    if not (each := (total / count).quantize(total, ROUND_DOWN)):
        raise Refusal("entry.not_positive")
    repeat = Repeat(unit="month", month_days=(first.day,), start=first, count=count)
    has_come = first <= unit.now.date()
    row = {name: entry[name] for name in COPIED} | {"amount": each, "total": total, "warn_days": warn_days or None}
    timing = timing_of(unit, repeat, first - DAY, after=first if has_come else first - DAY)
    [rule] = unit.journal.add(Recurring, [row | timing])
    return rule, rule.posting_on(first) | {"date": first} if has_come else None


def _first_instalment(unit: UnitOfWork, words: str) -> date:
    """Of a month, the day with today's number."""
    if read_repeat(words, unit.now, unit.voice.region):
        return timing_from(unit, words)["next_date"]
    start, end = coming_period(unit, words)
    return min(start + (unit.now.day - 1) * DAY, end - DAY) if start.day == 1 else start


def change_recurring(
    unit: UnitOfWork, selection: Selection, *, amount: str, when: str, since: str, warn_days: int | None, **given: str
) -> list[Recurring]:
    """`given` are a note and a category. With `since`, the days before it keep the old values."""
    if not (amount or when or any(given.values()) or warn_days is not None):
        raise Refusal("entry.nothing_to_change")
    given["category"] = given["category"] and learned_categories(unit).checked(given["category"], unit.voice)
    values = {name: value for name, value in given.items() if value} | (timing_from(unit, when) if when else {})
    values |= {} if warn_days is None else {"warn_days": warn_days or None}
    changed = []
    for rule in _choose(unit, selection):
        if rule.total and (amount or when or since):
            raise Refusal("recurring.instalments_fixed")
        new = values | (amount_from(amount, "", rule.currency)._asdict() if amount else {})
        first = coming_period(unit, since).start if since else date.min
        is_later = rule.next_date and rule.next_date < first
        changed.append(_change_later(unit, rule, new, first) if is_later else unit.journal.change(rule, **new))
    return changed


def _change_later(unit: UnitOfWork, rule: Recurring, values: dict[str, Any], first: date) -> Recurring:
    """The rule ends before that day, and one with the new values takes over."""
    repeat = Repeat(**values["repeat"]) if "repeat" in values else rule.repeat
    timing = timing_of(unit, repeat, values.get("since", rule.since), after=first - DAY)
    if not timing["next_date"]:
        raise Refusal("recurring.never", words=unit.voice.day(first))
    ended = rule.repeat.model_copy(update={"until": first - DAY})
    unit.journal.change(rule, repeat=ended.model_dump(mode="json", exclude_defaults=True))
    kept = rule.model_dump(include={*COPIED, "warn_days"})
    return unit.journal.add(Recurring, [kept | values | timing])[0]


def stop_recurring(unit: UnitOfWork, selection: Selection) -> list[Recurring]:
    found = _choose(unit, selection)
    unit.journal.remove(found)
    return found


def _choose(unit: UnitOfWork, selection: Selection) -> list[Recurring]:
    """A change is from now on, so days that no worker has posted yet are posted first, as the rule stood."""
    post_due(unit)
    note, match = recurring.c.note, selection.match
    where = [has_words(note, match) | is_within(note, match)] if match else []
    running = [*where, recurring.c.next_date.is_not(None)]
    is_one = selection.scope == "one" and unit.newest(Recurring, *running, limit=1)
    return unit.choose(Recurring, selection, *(running if is_one else where))


def timing_from(unit: UnitOfWork, words: str) -> dict[str, Any]:
    if not words:
        raise Unclear("recurring.how_often", slot="when")
    repeat, today = read_repeat(words, unit.now, unit.voice.region), unit.now.date()
    if repeat is None or repeat.within_day:
        raise Refusal("recurring.unreadable", words=words)
    timing = timing_of(unit, repeat, today, after=today)
    if not timing["next_date"]:
        raise Refusal("recurring.never", words=words)
    return timing


def timing_of(unit: UnitOfWork, repeat: Repeat, since: date, *, after: date) -> dict[str, Any]:
    """The columns of a rule whose first entry is the first one later than `after`. An entry has no hour."""
    repeat = repeat.model_copy(update={"times": ()})
    rule = {"repeat": repeat.model_dump(mode="json", exclude_defaults=True), "since": since}
    return rule | _next(unit, next(_days(repeat, since, after), None))


def enqueue_due(connection: Connection, now: datetime) -> int:
    """Give a job to each user who has something to post, and return how many users that is."""
    due = select(recurring.c.user_id, func.min(recurring.c.next_at)).where(recurring.c.next_at <= now)
    users = connection.execute(due.group_by(recurring.c.user_id).order_by(recurring.c.user_id)).all()
    for user_id, earliest in users:
        # With the hour in its key, a job that has failed for good is followed by another.
        key = f"{earliest.timestamp():.0f}/{now.astimezone(UTC):%Y-%m-%dT%H}"
        jobs.enqueue(connection, JOB, {}, run_at=now, user_id=user_id, key=key)
    return len(users)


def post_due(unit: UnitOfWork) -> None:
    """Under the user's lock. It goes around the journal, so "undo" still means the user's own last change."""
    rules = unit.find(Recurring, recurring.c.next_at <= unit.moment, order=[recurring.c.id], limit=None)
    latest = unit.newest(Entry, limit=1) if rules else []
    for rule in rules:
        assert rule.next_date
        own = (posted.c.user_id == unit.user.id) & (posted.c.recurring_uid == rule.uid)
        through = unit.connection.scalar(select(posted.c.through).where(own)) or date.min
        after = max(through, rule.next_date - DAY)
        due = takewhile(lambda day: day <= unit.now.date(), _days(rule.repeat, rule.since, after))
        if days := list(islice(due, BATCH)):
            _post(unit, rule, days)
        following = next(_days(rule.repeat, rule.since, days[-1] if days else after), None)
        this = (recurring.c.user_id == unit.user.id) & (recurring.c.id == rule.id)
        unit.connection.execute(update(recurring).where(this).values(_next(unit, following)))
    if rules:
        added = unit.newest(Entry, *(entries.c.id > each.id for each in latest), limit=None)
        for line in budget_warnings(unit, [Change(None, each) for each in added], since=recently(unit)):
            warn_once(unit, uuid4(), line)


def _post(unit: UnitOfWork, rule: Recurring, days: list[date]) -> None:
    connection, user_id = unit.connection, unit.user.id
    copied = {name: getattr(rule, name) for name in COPIED} | {"tags": list(rule.tags)}
    # The uid is the same wherever a day is posted, so merging two copies of a ledger does not double it.
    rows = [copied | rule.posting_on(day) | {"date": day, "uid": uuid5(rule.uid, day.isoformat())} for day in days]
    until_next = next(_days(rule.repeat, rule.since, days[0]), date.max) - days[0]
    if rows := not_yet_counted(unit, rows, until_next.days // 2):
        first = reserve_ids(connection, user_id, entries, len(rows))
        adding = insert(entries).values(user_id=user_id, revision=revisions.next_value(), created_at=unit.moment)
        connection.execute(adding.on_conflict_do_nothing(), [row | {"id": n} for n, row in enumerate(rows, first)])
        announce(connection, user_id, entries.name)
    noting = insert(posted).values(user_id=user_id, recurring_uid=rule.uid, through=days[-1])
    connection.execute(noting.on_conflict_do_update(constraint=posted.primary_key, set_={"through": days[-1]}))


def _next(unit: UnitOfWork, day: date | None) -> dict[str, Any]:
    return {"next_date": day, "next_at": day and datetime.combine(day, time(), unit.user.zone)}


def _days(repeat: Repeat, since: date, after: date) -> Iterator[date]:
    zone = ZoneInfo("UTC")
    created, later_than = (datetime.combine(day, time(), zone) for day in (since, after))
    return (
        each.date() for each in fire_times(repeat, created=created, zone=zone, default_time=time(), after=later_than)
    )
