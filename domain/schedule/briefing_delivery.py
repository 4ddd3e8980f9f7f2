"""The text of a briefing, and its delivery when it is due."""

import logging
from collections import deque
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice, takewhile

from sqlalchemy import Connection, select, update
from sqlalchemy.exc import DBAPIError

from ...language.times.days import DAY, unit_around
from ..core.unit_of_work import UnitOfWork
from ..ledger.budgets import standings
from ..ledger.entries import category_name
from ..ledger.finding import Filter
from ..ledger.summary import summarise
from ..ledger.words import Period
from .agenda import agenda, folded
from .briefings import Briefing, Kind, briefings
from .delivery.firing import notify
from .events import TICK
from .lists import todos
from .progress import overdue
from .reminders import Reminder

logger = logging.getLogger(__name__)

MOST_LINES = 15
MOST_NAMES = 5

# Early in a week or a month a digest is of the one before; later on, of this one so far.
_LOOK_BACK = {"weekly": ("week", 3), "monthly": ("month", 14)}


def compose(unit: UnitOfWork, kind: Kind, day: date) -> str:
    return "\n".join(_morning(unit, day) if kind == "morning" else _digest(unit, kind, day))


def users_due(connection: Connection, now: datetime) -> list[str]:
    return list(connection.scalars(select(briefings.c.user_id).where(briefings.c.next_at <= now).distinct()))


def brief(unit: UnitOfWork) -> int:
    """Make the user's due briefings that no other process has in hand. Missed ones come once."""
    now, zone, mine = unit.moment, unit.user.zone, briefings.c.user_id == unit.user.id
    due = select(briefings).where(mine, briefings.c.next_at <= now).with_for_update(skip_locked=True)
    notes = []
    for row in unit.connection.execute(due).mappings().all():
        briefing = Briefing(**row)
        # The stored time may be by the clock of a zone that the user has left.
        missed = deque(takewhile(lambda at: at <= now, briefing.times(zone, row.next_at - TICK)), maxlen=1)
        if missed and (briefing.kind != "morning" or missed[0].date() == unit.now.date()):
            note = {"user_id": unit.user.id, "reminder_uid": briefing.uid, "kind": "briefing"}
            notes.append(note | {"due": missed[0], "text": _text_or_apology(unit, briefing.kind, missed[0].date())})
        following = next(briefing.times(zone, now), None)
        unit.connection.execute(update(briefings).where(mine, briefings.c.id == briefing.id).values(next_at=following))
    notify(unit.connection, notes, now)
    return len(notes)


def _text_or_apology(unit: UnitOfWork, kind: Kind, day: date) -> str:
    try:
        return compose(unit, kind, day)
    except DBAPIError:
        raise
    except Exception:  # One user's briefing must not stay due for ever and hold up everybody's.
        logger.exception("A %s briefing could not be made", kind)
        return unit.voice.say("briefing.failed")


def _morning(unit: UnitOfWork, day: date) -> Iterator[str]:
    voice = unit.voice
    yield voice.say("briefing.morning", day=voice.day(day, weekday=True))
    items = [group[0] for group in folded(agenda(unit, day, day + DAY)) if group[0].state != "done"]
    yield from (f"{item.clock(voice)}  {item.name(voice)}" for item in items[:MOST_LINES])
    if len(items) > MOST_LINES or not items:
        yield voice.say("list.more", count=len(items) - MOST_LINES) if items else voice.say("briefing.free")
    for key, found in (("overdue", overdue(unit)), ("todos", todos(unit))):
        if found:
            yield voice.say(f"briefing.{key}", names=_names(unit, found))
    yield from _budgets(unit, day)


def _names(unit: UnitOfWork, found: list[Reminder]) -> str:
    more = [unit.voice.say("list.more", count=len(found) - MOST_NAMES)] if len(found) > MOST_NAMES else []
    return " ".join([unit.voice.listing([each.text[:60] for each in found[:MOST_NAMES]]), *more])


def _digest(unit: UnitOfWork, kind: Kind, day: date) -> Iterator[str]:
    voice, (length, back) = unit.voice, _LOOK_BACK[kind]
    days = unit_around(day - timedelta(days=back), length)
    totals, earlier = (
        summarise(unit, Period(each.start, each.end), Filter()).totals
        for each in (days, unit_around(days.start - DAY, length))
    )
    yield voice.say("briefing.digest", period=voice.period(days.start, days.end))
    if not totals:
        yield voice.say("briefing.no_entries")
    for total in totals:
        currency = total.currency
        spent = voice.say("briefing.spent", amount=voice.money(total.spent, currency))
        was = next((voice.money(each.spent, currency) for each in earlier if each.currency == currency), None)
        yield voice.say(f"briefing.against_{length}", spent=spent, amount=was) if was else spent
        for category, amount in islice(total.by_category.items(), MOST_NAMES):
            yield f"· {category_name(category, voice)} {voice.money(amount, currency)}"
        if total.income:
            yield voice.say("briefing.income", amount=voice.money(total.income, currency))
    yield from _budgets(unit, min(days.last, day))


def _budgets(unit: UnitOfWork, day: date) -> Iterator[str]:
    voice = unit.voice
    for standing in standings(unit, Period.month_of(day)):
        budget, key = standing.budget, "briefing.over_budget" if standing.left < 0 else "briefing.budget"
        amount = voice.money(abs(standing.left), budget.currency)
        yield voice.say(key, name=budget.name(voice), percent=standing.percent, amount=amount)
