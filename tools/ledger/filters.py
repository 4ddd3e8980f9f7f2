"""What narrows a question about entries: its filter, its heading, and what the answer must say of other currencies."""

from collections.abc import Iterator
from dataclasses import replace

from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger.account_names import find_account
from ...domain.ledger.balances import Account
from ...domain.ledger.categories import key_of, learned_categories
from ...domain.ledger.entries import category_name
from ...domain.ledger.finding import Filter, category_meant, rate_day
from ...domain.ledger.ranking import currencies_in
from ...domain.ledger.rates import rates_into
from ...domain.ledger.words import Period, tag_from, unchecked_amount_from


def account_meant(unit: UnitOfWork, words: str) -> str:
    """The account of that name, or the only one whose name holds the words. Entries may name any other."""
    if known := words and find_account(unit, words):
        return known.name
    names, wanted = [each.name for each in unit.every(Account)] if words else [], "".join(key_of(words))
    holding = [name for name in names if wanted and wanted in "".join(key_of(name))]
    return holding[0] if len(holding) == 1 else words


def about(unit: UnitOfWork, period: Period | None, wanted: Filter) -> str:
    """What a question covered, as a heading."""
    voice, own = unit.voice, unit.user.profile.currency
    category = wanted.category and category_name(learned_categories(unit).checked(wanted.category, voice), voice)
    kind, tag = wanted.kind and voice.say(f"kinds.{wanted.kind}"), wanted.tag and f"#{tag_from(wanted.tag)}"
    bounds = [
        voice.say(f"summary.{name}", amount=voice.money(*unchecked_amount_from(words, "", own)))
        for name, words in (("over", wanted.over), ("under", wanted.under))
        if words
    ]
    left_out = [category_name(category_meant(unit, each) or each, voice) for each in wanted.without]
    without = voice.say("summary.without", names=voice.listing(left_out)) if left_out else ""
    named = (period and period.named(voice), wanted.account, wanted.match, category, tag, kind, *bounds, without)
    return " · ".join(each for each in named if each)


def currency_notes(unit: UnitOfWork, period: Period | None, wanted: Filter, *, ranked: bool = False) -> Iterator[str]:
    """Where amounts were ranked or held to a bound: the rates that were used, and the currencies that have none."""
    voice, own, bound = unit.voice, unit.user.profile.currency, wanted.over or wanted.under
    if not (bound or ranked):
        return
    currency = unchecked_amount_from(bound, "", own).currency if bound else own
    present = currencies_in(unit, replace(wanted, over="", under=""), period)
    if not bound and len(present) < 2:
        return
    rates = rates_into(unit, currency, rate_day(unit, period))
    if used := [rates[code].line(voice) for code in present if code in rates]:
        yield voice.say("rate.compared", rates=voice.listing(used))
    if missing := [code for code in present if code != currency and code not in rates]:
        yield voice.say("rate.not_compared" if bound else "rate.ranked_apart", currencies=voice.listing(missing))
