"""Making a transaction of what a picture says, for one user. What is unclear is asked."""

from datetime import date, timedelta
from decimal import Decimal

from ..accounts import checked_currency
from ..ledger.entries import MAX_NOTE, checked_amount
from ..ledger.words import amount_from, day_from
from ..pictures import Slip
from ..refusals import Refusal, Unclear
from ..statements import Transaction
from ..statements.dates import read_date, usual_orders
from ..statements.statement import DateOrder
from ..statements.words import currency_named
from ..unit import Unit
from .attachments import Attachment


def transaction_of(
    unit: Unit, picture: Attachment, *, amount: str, when: str, currency: str, note: str
) -> tuple[Transaction, list[str]]:
    """The arguments are the user's words, and go before the picture's. Also gives what was assumed, worded."""
    slip, own = picture.slip or Slip(), unit.user.profile.currency
    if slip.kind in ("none", "failed") and not amount:
        raise Refusal(f"picture.{slip.kind}", name=picture.name)
    code = checked_currency(currency) if currency else currency_named(slip.currency, own) or own
    total, code = amount_from(amount, "", code) if amount else (_total(unit, picture, slip, code), code)
    day, remarks = (day_from(unit, when), []) if when else _day(unit, picture, slip)
    transaction = Transaction(
        line=0,
        source=picture.id,
        kind=slip.kind if slip.kind in ("income", "refund") else "expense",
        amount=total,
        currency=code,
        date=day,
        note=(note or slip.merchant)[:MAX_NOTE],
        merchant=slip.merchant,
        category="",
        identity=picture.id,
    )
    return transaction, remarks


def _total(unit: Unit, picture: Attachment, slip: Slip, currency: str) -> Decimal:
    try:
        return checked_amount(slip.total or Decimal(0), currency)
    except Refusal:
        guesses = unit.voice.listing([str(each) for each in slip.guesses])
        key = "picture.which_total" if guesses else "picture.no_total"
        raise Unclear(key, slot="amount", name=picture.name, guesses=guesses) from None


def _day(unit: Unit, picture: Attachment, slip: Slip) -> tuple[date, list[str]]:
    voice, today = unit.voice, unit.now.date()
    if slip.screen and not slip.dates:
        return today, [voice.say("picture.today")]
    spelled = next(filter(None, map(read_date, slip.dates)), None)
    days = spelled.days if spelled else {}
    usual: list[DateOrder] = ["dmy"] if spelled and spelled.dotted and "dmy" in days else usual_orders(voice.region)
    order: DateOrder | None = next((each for each in usual if each in days), None)
    # A day yet to come is more likely a misread digit than another order.
    if order is None or days[order] > today + timedelta(days=1):
        raise Unclear("picture.no_date", slot="when", name=picture.name)
    open_ = len({days[each] for each in usual if each in days and days[each] <= today}) > 1
    return days[order], [voice.say("statement.by_region", order=voice.say(f"statement.orders.{order}"))] * open_
