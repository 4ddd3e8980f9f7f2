"""Making a transaction of what a picture says, for one user. What is unclear is asked."""

from datetime import date, timedelta
from decimal import Decimal

from ...core.refusals import Refusal, Unclear
from ...core.unit_of_work import UnitOfWork
from ...people.users import checked_currency
from ..entries import MAX_NOTE, checked_amount
from ..pictures import ScannedReceipt
from ..statements import Transaction
from ..statements.dates import read_date, usual_orders
from ..statements.statement import DateOrder
from ..statements.words import currency_named
from ..words import amount_from, day_from
from .attachments import Attachment


def transaction_of(
    unit: UnitOfWork, picture: Attachment, *, amount: str, when: str, currency: str, note: str
) -> tuple[Transaction, list[str]]:
    """The arguments are the user's words, and go before the picture's. Also gives what was assumed, worded."""
    scanned, own = picture.scanned or ScannedReceipt(), unit.user.profile.currency
    if scanned.kind in ("none", "failed") and not amount:
        raise Refusal(f"picture.{scanned.kind}", name=picture.name)
    printed = currency_named(scanned.currency, own) or currency_named(scanned.currency.upper(), own)
    code = checked_currency(currency) if currency else printed or own
    total, code = amount_from(amount, "", code) if amount else (_total(unit, picture, scanned, code), code)
    day, remarks = (day_from(unit, when), []) if when else _day(unit, picture, scanned)
    if not (currency or printed or amount or scanned.screen):
        remarks.append(unit.voice.say("picture.own_currency", currency=own))
    transaction = Transaction(
        line=0,
        source=picture.id,
        kind=scanned.kind if scanned.kind in ("income", "refund") else "expense",
        amount=total,
        currency=code,
        date=day,
        note=(note or scanned.merchant)[:MAX_NOTE],
        merchant=scanned.merchant,
        category="",
        identity=picture.id,
    )
    return transaction, remarks


def _total(unit: UnitOfWork, picture: Attachment, scanned: ScannedReceipt, currency: str) -> Decimal:
    try:
        return checked_amount(scanned.total or Decimal(0), currency)
    except Refusal:
        guesses = unit.voice.listing([str(each) for each in scanned.guesses])
        key = "picture.which_total" if guesses else "picture.no_total"
        raise Unclear(key, slot="amount", name=picture.name, guesses=guesses) from None


def _day(unit: UnitOfWork, picture: Attachment, scanned: ScannedReceipt) -> tuple[date, list[str]]:
    voice, today = unit.voice, unit.now.date()
    if scanned.screen and not scanned.dates:
        return today, [voice.say("picture.today")]
    spelled = next(filter(None, map(read_date, scanned.dates)), None)
    days = spelled.days if spelled else {}
    usual: list[DateOrder] = ["dmy"] if spelled and spelled.dotted and "dmy" in days else usual_orders(voice.region)
    order: DateOrder | None = next((each for each in usual if each in days), None)
    # A day yet to come is more likely a misread digit than another order.
    if order is None or days[order] > today + timedelta(days=1):
        raise Unclear("picture.no_date", slot="when", name=picture.name)
    open_ = len({days[each] for each in usual if each in days and days[each] <= today}) > 1
    return days[order], [voice.say("statement.by_region", order=voice.say(f"statement.orders.{order}"))] * open_
