"""Totals, averages, comparisons and net worth."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ...domain.ledger import Summary
from ...domain.ledger.finding import Filter
from ...domain.ledger.summary import BY_TIME, By, Figure, Per, averages, period_before, summarise
from ...domain.ledger.words import ALL_TIME, DAY, Period, period_from
from ...domain.ledger.worth import net_worth
from ...domain.people.users import checked_currency
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Phrase
from ..runtime.views import MAX_SHOWN, View, table_of
from .figures import breakdown, chart, conversion, figure, moneys, part_name
from .filters import about, account_meant, currency_notes
from .parameters import MONEY, Name, Names
from .remarks import debt_line


@tool(Toolset.LEDGER, risk=Risk.READ, title="Add up entries", tags=MONEY)
def ledger_summary(
    call: Call,
    period: Phrase = "",
    match: Phrase = "",
    category: Name = "",
    kind: Figure | None = None,
    tag: Name = "",
    by: By = "category",
    currency: Phrase = "",
    account: Name = "",
    over: Phrase = "",
    under: Phrase = "",
    without: Names = (),
) -> View:
    """Totals of spending and income, by default for this month. period may be "all"; currency converts."""
    unit, voice = call.unit, call.voice
    wanted = Filter(match, category, None, tag, account_meant(unit, account), over, under, without)
    usual = {"month": str(unit.now.year), "year": ALL_TIME}.get(by, ALL_TIME if tag else "")
    days = period_from(unit, period or usual)
    summary = summarise(unit, days, wanted, kind or "expense", by, currency and checked_currency(currency))
    figures = [figure(unit, summary, summary.kind)]
    if not kind and any(each.income for each in summary.totals):
        figures.append(figure(unit, summary, "income"))
    if kind == "saved" and not summary.nothing_matched:
        figures += [figure(unit, summary, each) for each in ("income", "expense")]
    totals = voice.say("format.semicolon").join(figures)
    headline = voice.say("summary.headline", about=about(unit, days, wanted), totals=totals)
    rows = breakdown(summary, voice)
    shown = rows[-2 * MAX_SHOWN :] if by in BY_TIME else rows[:MAX_SHOWN]
    more = voice.say("list.more", count=len(rows) - len(shown)) if len(shown) < len(rows) else ""
    if by == "category" and (kind == "saved" or len(rows) <= len(summary.totals)):
        shown, more = [], ""
    notes = [conversion(summary.converted, voice), *currency_notes(unit, days, wanted)]
    view = _view(voice, summary, headline, shown, [more, *notes])
    # Unlike currencies share no scale, so they stay a table.
    return replace(view, card=chart(summary, shown)) if shown and len(summary.totals) == 1 else view


@tool(Toolset.LEDGER, risk=Risk.READ, title="Work out an average", tags=MONEY, rare=True)
def ledger_average(
    call: Call,
    per: Per = "day",
    period: Phrase = "",
    match: Phrase = "",
    category: Name = "",
    kind: Figure = "expense",
    tag: Name = "",
    account: Name = "",
    without: Names = (),
) -> View:
    """Average spending or income. By default over this month, or per month over all time."""
    unit, voice = call.unit, call.voice
    wanted = Filter(match, category, None, tag, account_meant(unit, account), without=without)
    days = period_from(unit, period or (ALL_TIME if per == "month" else ""))
    found = averages(unit, summarise(unit, days, wanted, kind), per)
    words = about(unit, days, wanted) + ("" if kind == "expense" else f" · {voice.say(f'kinds.{kind}')}")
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
    kind: Figure = "expense",
    tag: Name = "",
    account: Name = "",
    without: Names = (),
) -> View:
    """Spending or income in one period against another. By default this month against the one before."""
    unit, voice = call.unit, call.voice
    wanted = Filter(match, category, None, tag, account_meant(unit, account), without=without)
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
    notes += _in_one_currency(new, old, voice)
    passed = unit.now.date() + DAY - days.start
    if days.start <= unit.now.date() < days.end - DAY and passed < other.end - other.start:
        # A period that is still running looks cheap beside a whole one.
        data["against_so_far"] = so_far = summarise(unit, Period(other.start, other.start + passed), wanted, kind)
        notes.append(voice.say("compare.so_far", days=so_far.period.named(voice), total=figure(unit, so_far, kind)))
    rows = list(_side_by_side(new, old, voice))
    return _view(voice, data, "\n".join(lines), rows if len(rows) > 1 and kind != "saved" else [], notes)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show net worth", tags=MONEY, rare=True)
def ledger_net_worth(call: Call) -> View:
    """What the user's accounts hold and people owe them, less what they owe."""
    voice, worth = call.voice, net_worth(call.unit)
    if not (worth.accounts or worth.debts):
        return View(worth, voice.say("account.none"))
    title = voice.say("worth.total", amount=moneys(call.unit, ((n, code) for code, n in worth.totals.items())))
    rows = [{"account": each.account, "amount": voice.money(each.amount, each.currency)} for each in worth.accounts]
    notes = [*(debt_line(each, voice) for each in worth.debts), conversion(worth.converted, voice)]
    return _view(voice, worth, title, rows, notes)


def _view(voice: Localizer, data: object, title: str, rows: list[dict[str, str]], notes: list[str]) -> View:
    footer = "\n".join(filter(None, notes))
    lines = ["  ".join(row.values()).strip() for row in rows]
    return View(
        data, "\n".join(filter(None, [title, *lines, footer])), table_of(voice, title, rows, footer) if rows else None
    )


def _differences(new: Summary, old: Summary, voice: Localizer) -> Iterator[str]:
    now, then = ({each.currency: each.figure(summary.kind) for each in summary.totals} for summary in (new, old))
    for currency in now | then:
        after, before = (each.get(currency, Decimal(0)) for each in (now, then))
        if after != before:
            yield _difference(after, before, currency, voice)


def _difference(after: Decimal, before: Decimal, currency: str, voice: Localizer) -> str:
    if not (change := after - before):
        return voice.say("compare.same")
    said = voice.say("compare.up" if change > 0 else "compare.down", amount=voice.money(abs(change), currency))
    return voice.say("compare.share", change=said, percent=f"{abs(change) / before:.0%}") if before > 0 else said


def _in_one_currency(new: Summary, old: Summary, voice: Localizer) -> Iterator[str]:
    """The whole difference where some of either period is foreign, or else which rate is lacking for it."""
    converted = [each.converted for each in (new, old) if each.converted]
    if lacking := next((each for each in converted if each.missing), None):
        missing = sorted({code for each in converted for code in each.missing})
        yield conversion(lacking.model_copy(update={"missing": missing}), voice)
    elif converted:
        currency = converted[0].currency
        after, before = (
            each.converted.amount if each.converted else sum((t.figure(each.kind) for t in each.totals), Decimal(0))
            for each in (new, old)
        )
        rates = dict.fromkeys(line for each in converted for line in each.notes(voice))
        amounts = {"after": voice.money(after, currency), "before": voice.money(before, currency)}
        change = _difference(after, before, currency, voice)
        yield voice.say("compare.in_all", **amounts, change=change, rates=voice.listing(list(rates)))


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
