"""Totals, averages and comparisons."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ...domain.ledger import Kind, Summary
from ...domain.ledger.finding import Filter
from ...domain.ledger.summary import BY_TIME, By, Per, averages, period_before, summarise
from ...domain.ledger.words import ALL_TIME, DAY, Period, period_from
from ...domain.people.users import checked_currency
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Phrase
from ..runtime.views import MAX_SHOWN, View, table_of
from .figures import about, breakdown, chart, conversion, figure, part_name
from .parameters import MONEY, Name


@tool(Toolset.LEDGER, risk=Risk.READ, title="Add up entries", tags=MONEY)
def ledger_summary(
    call: Call,
    period: Phrase = "",
    match: Phrase = "",
    category: Name = "",
    kind: Kind | None = None,
    tag: Name = "",
    by: By = "category",
    currency: Phrase = "",
) -> View:
    """Totals of spending and income, by default for this month. period may be "all"; currency converts."""
    unit, voice, wanted = call.unit, call.voice, Filter(match, category, None, tag)
    usual = {"month": str(unit.now.year), "year": ALL_TIME}.get(by, ALL_TIME if tag else "")
    days = period_from(unit, period or usual)
    summary = summarise(unit, days, wanted, kind or "expense", by, currency and checked_currency(currency))
    figures = [figure(unit, summary, summary.kind)]
    if not kind and any(each.income for each in summary.totals):
        figures.append(figure(unit, summary, "income"))
    totals = voice.say("format.semicolon").join(figures)
    headline = voice.say("summary.headline", about=about(unit, days, wanted), totals=totals)
    rows = breakdown(summary, voice)
    shown = rows[-2 * MAX_SHOWN :] if by in BY_TIME else rows[:MAX_SHOWN]
    more = voice.say("list.more", count=len(rows) - len(shown)) if len(shown) < len(rows) else ""
    if by == "category" and len(rows) <= len(summary.totals):
        shown = []
    view = _view(voice, summary, headline, shown, [more, conversion(summary, voice)])
    # Unlike currencies share no scale, so they stay a table.
    return replace(view, card=chart(summary, shown)) if shown and len(summary.totals) == 1 else view


@tool(Toolset.LEDGER, risk=Risk.READ, title="Work out an average", tags=MONEY, rare=True)
def ledger_average(
    call: Call,
    per: Per = "day",
    period: Phrase = "",
    match: Phrase = "",
    category: Name = "",
    kind: Kind = "expense",
    tag: Name = "",
) -> View:
    """Average spending or income. By default over this month, or per month over all time."""
    unit, voice, wanted = call.unit, call.voice, Filter(match, category, None, tag)
    days = period_from(unit, period or (ALL_TIME if per == "month" else ""))
    found = averages(unit, summarise(unit, days, wanted, kind), per)
    words = about(unit, days, Filter(match, category, None if kind == "expense" else kind, tag))
    lines = [
        voice.say(
            f"average.{per}",
            amount=voice.money(each.amount, each.currency),
            total=voice.money(each.total, each.currency),
            count=each.count,
        )
        for each in found
    ]
    said = voice.say("summary.headline", about=words, totals=voice.say("format.semicolon").join(lines))
    return View(found, said if found else voice.say("entry.no_match", words=words))


@tool(Toolset.LEDGER, risk=Risk.READ, title="Compare two periods", tags=MONEY, rare=True)
def ledger_compare(
    call: Call,
    period: Phrase = "",
    against: Phrase = "",
    match: Phrase = "",
    category: Name = "",
    kind: Kind = "expense",
    tag: Name = "",
) -> View:
    """Spending or income in one period against another. By default this month against the one before."""
    unit, voice, wanted = call.unit, call.voice, Filter(match, category, None, tag)
    days = period_from(unit, period)
    other = period_from(unit, against) if against else period_before(days)
    new, old = (summarise(unit, each, wanted, kind) for each in (days, other))
    lines = [
        voice.say("summary.headline", about=about(unit, each.period, wanted), totals=figure(unit, each, kind))
        for each in (new, old)
    ]
    data, notes = {"period": new, "against": old}, []
    if new.nothing_matched and old.nothing_matched:
        return View(data, "\n".join(lines))
    lines.append(voice.say("format.semicolon").join(_differences(new, old, voice)) or voice.say("compare.same"))
    passed = unit.now.date() + DAY - days.start
    if days.start <= unit.now.date() < days.end - DAY and passed < other.end - other.start:
        # A period that is still running looks cheap beside a whole one.
        data["against_so_far"] = so_far = summarise(unit, Period(other.start, other.start + passed), wanted, kind)
        notes.append(voice.say("compare.so_far", days=so_far.period.named(voice), total=figure(unit, so_far, kind)))
    rows = list(_side_by_side(new, old, voice))
    return _view(voice, data, "\n".join(lines), rows if len(rows) > 1 else [], notes)


def _view(voice: Localizer, data: object, title: str, rows: list[dict[str, str]], notes: list[str]) -> View:
    footer = "\n".join(filter(None, notes))
    lines = ["  ".join(row.values()).strip() for row in rows]
    return View(
        data, "\n".join(filter(None, [title, *lines, footer])), table_of(voice, title, rows, footer) if rows else None
    )


def _differences(new: Summary, old: Summary, voice: Localizer) -> Iterator[str]:
    now, then = ({each.currency: each.figure(summary.kind) for each in summary.totals} for summary in (new, old))
    for currency in now | then:
        before = then.get(currency, Decimal(0))
        if change := now.get(currency, 0) - before:
            said = voice.say("compare.up" if change > 0 else "compare.down", amount=voice.money(abs(change), currency))
            yield voice.say("compare.share", change=said, percent=f"{abs(change) / before:.0%}") if before > 0 else said


def _side_by_side(new: Summary, old: Summary, voice: Localizer) -> Iterator[dict[str, str]]:
    now, then = (
        {(key, each.currency): amount for each in summary.totals for key, amount in each.parts.items()}
        for summary in (new, old)
    )
    for key, currency in now | then:
        amount, before = (each.get((key, currency), Decimal(0)) for each in (now, then))
        yield {
            "category": part_name(new, key, voice),
            "amount": voice.money(amount, currency),
            "change": ("+" if amount >= before else "−") + voice.money(abs(amount - before), currency),
        }
