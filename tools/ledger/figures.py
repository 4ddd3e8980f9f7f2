"""Totals in words and bars."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger import Summary
from ...domain.ledger.entries import category_name
from ...domain.ledger.rates import Converted
from ...domain.ledger.summary import BY_TIME, FIGURES, Figure, Totals
from ...domain.ledger.words import DAY, Period
from ...language.wording import Localizer

_BAR_CELLS = 16
_EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(amount: Decimal, full: Decimal) -> str:
    if amount <= 0 or full <= 0:
        return ""
    cells, rest = divmod(max(int(8 * _BAR_CELLS * min(amount / full, 1)), 1), 8)
    return "█" * cells + _EIGHTHS[rest].strip()


def moneys(unit: UnitOfWork, amounts: Iterable[tuple[Decimal, str]]) -> str:
    """One total for each currency, since unlike currencies are never added."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for amount, currency in amounts:
        totals[currency] += amount
    said = [unit.voice.money(amount, currency) for currency, amount in totals.items() if amount]
    return " + ".join(said).replace("+ -", "− ") or unit.voice.money(Decimal(0), unit.user.profile.currency)


def figure(unit: UnitOfWork, summary: Summary, kind: Figure) -> str:
    if summary.nothing_matched:
        return unit.voice.say("summary.nothing_matched")
    if kind == "saved":
        return _saved(unit, summary)
    net = kind == "expense" and any(each.refunded for each in summary.totals)
    amount = moneys(unit, ((each.figure(kind), each.currency) for each in summary.totals))
    return unit.voice.say(f"summary.{'net' if net else FIGURES[kind]}", amount=amount)


def conversion(converted: Converted | None, voice: Localizer) -> str:
    """The one converted total, if every rate is known."""
    if not (converted and (converted.rates or converted.missing)):
        return ""
    if converted.missing:
        return voice.say("rate.missing", currencies=voice.listing(converted.missing), currency=converted.currency)
    amount = voice.money(converted.amount, converted.currency)
    return voice.say("rate.total", amount=amount, rates="".join(converted.notes(voice)))


def breakdown(summary: Summary, voice: Localizer) -> list[dict[str, str]]:
    """Rows of a table. Each currency's bars have a scale of their own."""
    return [row for totals in summary.totals for row in _rows(summary, totals, voice)]


def chart(summary: Summary, rows: list[dict[str, str]]) -> dict[str, object]:
    """The numbers behind the rows of a breakdown in one currency: the latest ones by time, otherwise the first."""
    [totals], over_time = summary.totals, summary.by in BY_TIME
    parts = list(totals.parts.items())
    kept = parts[-len(rows) :] if over_time else parts[: len(rows)]
    points = [{"key": key, "amount": amount} for key, amount in kept]
    return {"kind": "chart", "by": summary.by, "currency": totals.currency, "points": points}


def part_name(summary: Summary, key: str, voice: Localizer) -> str:
    if summary.by in BY_TIME:
        return _part_period(summary, date.fromisoformat(key)).named(voice)
    if summary.by == "category":
        return category_name(key, voice)
    return voice.say("summary.unnamed") if not key else f"#{key}" if summary.by == "tag" else key


def _saved(unit: UnitOfWork, summary: Summary) -> str:
    """With its share of income, where one currency is all there is."""
    voice, totals = unit.voice, [each for each in summary.totals if each.saved]
    if totals and all(each.saved < 0 for each in totals):
        return voice.say("summary.overspent", amount=moneys(unit, ((-each.saved, each.currency) for each in totals)))
    said = voice.say("summary.saved", amount=moneys(unit, ((each.saved, each.currency) for each in totals)))
    if len(totals) == 1 and totals[0].income >= totals[0].saved:
        return voice.say("summary.of_income", saved=said, percent=f"{totals[0].saved / totals[0].income:.0%}")
    return said


def _rows(summary: Summary, totals: Totals, voice: Localizer) -> list[dict[str, str]]:
    column, full = "when" if summary.by in BY_TIME else summary.by, max(totals.parts.values(), default=Decimal(0))
    return [
        {
            column: part_name(summary, key, voice),
            "amount": voice.money(amount, totals.currency),
            "bar": bar(amount, full),
        }
        for key, amount in totals.parts.items()
    ]


def _part_period(summary: Summary, start: date) -> Period:
    """Cut to the summary's own, so that half a week is not shown as a whole one."""
    if summary.by == "year":
        end = start.replace(year=start.year + 1)
    else:
        end = {"day": start + DAY, "week": start + 7 * DAY}.get(summary.by) or Period.month_of(start).end
    return Period(max(start, summary.start), min(end, summary.end))
