"""Whether two records are likely one payment, whichever came first and wherever each came from.

One source lists a payment once. So two typed entries are never alike, nor are two rows of one account's statements.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import Any, Literal
from uuid import UUID

from ....language.keywords import keywords
from ..statements.words import is_just

TYPED, RECURRING = "typed", "recurring"
"""The sources that are no file. A picture's is its id, and a statement's its layout, then "/" and its account's uid."""
_IS_PICTURE = re.compile("[0-9a-f]{24}").fullmatch

DAYS_APART = 3
"""A card posts a weekend's purchases up to three days later."""
DAYS_FROM_PLAN = 5

Likeness = Literal["same", "near", "share", "foreign", "prepaid"]
"""The amounts are equal; differ as by a tip; are a bill and one's share; or are in two currencies. Or, "prepaid", one
was paid from a card that the other topped up."""

_TRIED = 50
_NO_TIPS = {"CNY", "JPY", "KRW", "TWD"}


class Witness(IntEnum):
    """Who says that a payment was made. The higher knows its amount and its account better."""

    RECURRING = 0
    TYPED = 1
    PICTURE = 2
    STATEMENT = 3

    @classmethod
    def of(cls, *sources: str) -> "Witness":
        named = {RECURRING: cls.RECURRING, TYPED: cls.TYPED}
        return max(named.get(each, cls.PICTURE if _IS_PICTURE(each) else cls.STATEMENT) for each in sources)


@dataclass
class Payment:
    """An entry, or a row that would become one."""

    uid: UUID
    row: Any
    """Anything with an entry's fields."""
    source: str
    witness: Witness
    others: Sequence[str] = ()
    """The sources of the rows that were merged into it, or wait to be."""
    lent: Decimal = Decimal(0)
    """The rest of a bill that the user paid for others too."""

    @cached_property
    def words(self) -> set[str]:
        terms = keywords(f"{self.row.note} {self.row.merchant}")
        telling = (each for each in terms if len(each) > 1 + each.isascii() and not each.isdigit())
        return {each for each in telling if not is_just(each, "accounts.any_payment")}

    @property
    def amounts(self) -> set[tuple[Decimal, str]]:
        """What a statement might show for it."""
        row = self.row
        billed = {(row.billed_amount, row.billed_currency)} if row.billed_amount else set()
        return {(row.amount, row.currency), (row.amount + self.lent, row.currency), *billed}


def is_plain_transfer(row: Any) -> bool:
    return row.kind == "transfer" and not row.loan


def sides(row: Any) -> dict[str, str]:
    """The account that the money went "out" of or came "in" to, where it did. An unknown one is empty."""
    if is_plain_transfer(row):
        return {"out": row.account, "in": row.to_account}
    return {"out" if row.kind == "expense" or row.loan in ("lent", "repaid") else "in": row.account}


def is_one_source(first: str, second: str) -> bool:
    """A statement that was given no account may be any account's."""
    (layout, _, account), (other_layout, _, other) = first.partition("/"), second.partition("/")
    return layout == other_layout and (account == other or not (account and other))


def note_shared_bills(payments: Sequence[Payment]) -> None:
    """An expense and the loans of the same day and note were paid as one."""
    lent: dict[tuple[Any, ...], Decimal] = defaultdict(Decimal)
    for row in (each.row for each in payments if each.row.loan == "lent"):
        lent[row.date, row.note, row.currency] += row.amount
    for each in payments if lent else ():
        if each.row.kind == "expense":
            each.lent = lent.get((each.row.date, each.row.note, each.row.currency), Decimal(0))


@dataclass
class Pairing:
    """Pairs the rows of one source with entries, each at most once. Every lookup is by day, so its time is linear."""

    category_of: Callable[[Any], str]
    default_account: str
    days: int = DAYS_FROM_PLAN
    pairs: dict[UUID, tuple[UUID, Likeness]] = field(default_factory=dict)
    """By row: its entry, and how they are alike."""
    _taken: set[UUID] = field(default_factory=set)

    def pair(self, rows: Sequence[Payment], entries: Iterable[Payment]) -> dict[UUID, tuple[UUID, Likeness]]:
        """Equal amounts go first, among them those that share a word, and among those the closest in time."""
        exact: dict[Any, list[Payment]] = defaultdict(list)
        loose: dict[Any, list[Payment]] = defaultdict(list)
        source, from_bank = rows[0].source, rows[0].witness == Witness.STATEMENT
        for entry in entries:
            if not any(is_one_source(source, each) for each in (entry.source, *entry.others)):
                for amount in entry.amounts:
                    exact[amount, entry.row.date.toordinal()].append(entry)
                if not (from_bank and entry.witness == Witness.STATEMENT):
                    loose[None, entry.row.date.toordinal()].append(entry)
        amounts = {amount for amount, _ in exact}
        equal = [(row, found) for row in rows if (found := row.amounts & amounts)]
        self._pass(equal, exact, lambda row, entry: self._equal(row, entry) if row.words & entry.words else None)
        self._pass(equal, exact, self._equal)
        self._pass([(row, {None}) for row in rows] if loose else [], loose, self._unequal)
        return self.pairs

    def _pass(
        self,
        rows: Sequence[tuple[Payment, Iterable[Any]]],
        by_day: Mapping[Any, list[Payment]],
        test: Callable[[Payment, Payment], Likeness | None],
    ) -> None:
        for days in sorted(range(-self.days, self.days + 1), key=abs):
            for row, keys in rows:
                for entry in () if row.uid in self.pairs else self._free(by_day, keys, row.row.date.toordinal() + days):
                    if self._could_be(row, entry, abs(days)) and (likeness := test(row, entry)):
                        self.pairs[row.uid] = entry.uid, likeness
                        self._taken.add(entry.uid)
                        break

    def _free(self, by_day: Mapping[Any, list[Payment]], keys: Iterable[Any], day: int) -> Iterator[Payment]:
        for key in keys:
            alike = by_day.get((key, day), [])
            while alike and alike[-1].uid in self._taken:
                alike.pop()
            yield from (each for each in islice(reversed(alike), _TRIED) if each.uid not in self._taken)

    def _could_be(self, row: Payment, entry: Payment, days: int) -> bool:
        """Whether they are close in time and went the same way, through accounts that do not contradict each other."""
        if days > DAYS_APART and Witness.RECURRING not in (row.witness, entry.witness):
            return False
        mine, theirs = self._sides(row), self._sides(entry)
        if not (shared := mine.keys() & theirs.keys()):
            return False
        clash = any(mine[side] and theirs[side] and mine[side] != theirs[side] for side in shared)
        if len(mine) == len(theirs) == 1:  # A wallet and the card behind it are two accounts, and name the same shop.
            return not clash or bool(row.words & entry.words)
        ends = [mine.get(side) or theirs.get(side) for side in ("out", "in")]
        if clash or (ends[0] and ends[0] == ends[1]):
            return False
        # A bank cannot always tell a transfer from spending or income. Spending that was typed is no transfer.
        other = min(row, entry, key=lambda each: is_plain_transfer(each.row))
        return is_plain_transfer(other.row) or (other.witness == Witness.STATEMENT and any(ends))

    def _sides(self, payment: Payment) -> dict[str, str]:
        """The default account was perhaps only assumed."""
        assumed = "" if payment.witness == Witness.STATEMENT else self.default_account
        return {side: "" if name == assumed else name.lower() for side, name in sides(payment.row).items()}

    def _equal(self, row: Payment, entry: Payment) -> Likeness | None:
        low, high = sorted((row, entry), key=lambda each: each.witness)
        # A bank's words for the rent can be anything, but "lunch 12" is not the subscription that costs 12.
        is_told = low.witness == Witness.RECURRING and high.witness < Witness.STATEMENT
        if is_told and not (row.words & entry.words or self._category(row, entry) or is_plain_transfer(low.row)):
            return None
        if row.row.currency != entry.row.currency:
            return "foreign"
        return "same" if row.row.amount == entry.row.amount else "share"

    def _unequal(self, row: Payment, entry: Payment) -> Likeness | None:
        if "transfer" in (row.row.kind, entry.row.kind):
            return None
        low, high = sorted((row, entry), key=lambda each: each.witness)
        if low.witness != Witness.RECURRING and (high.row.date < low.row.date or low.witness == high.witness):
            return None  # Nothing is charged before it is bought.
        related = bool(row.words & entry.words)
        if low.row.currency != high.row.currency:
            return "foreign" if related and high.witness == Witness.STATEMENT and not low.row.billed_amount else None
        said, paid = low.row.amount + low.lent, high.row.amount + high.lent
        if high.witness == Witness.PICTURE and said > paid and low.witness == Witness.TYPED:
            said, paid = paid, said  # A receipt is printed before the tip.
        ratio = paid / said
        if low.witness == Witness.RECURRING:
            fits = 0.75 <= ratio <= 1.34 and (related or self._category(row, entry) in ("salary", "housing"))
            return "near" if fits else None
        if 0.95 <= ratio <= 1.3:
            return "near" if related or (ratio >= 1.08 and self._is_tipped(low, high)) else None
        people = round(ratio)
        divides = 2 <= people <= 12 and abs(paid - people * said) < people * Decimal("0.01") and not low.lent
        # A share with cents is seldom a bill's exact part by chance.
        is_share = divides and low.row.kind == "expense" and (related or (said % 1 and self._category(row, entry)))
        return "share" if is_share else None

    def _is_tipped(self, bill: Payment, charge: Payment) -> bool:
        if bill.row.kind != "expense" or bill.row.currency in _NO_TIPS:
            return False
        kinds = self.category_of(bill.row), self.category_of(charge.row)
        return kinds in (("food", "food"), ("food", "other"), ("transport", "transport"))

    def _category(self, row: Payment, entry: Payment) -> str:
        """The one that they share, if it says anything."""
        category = self.category_of(row.row)
        return category if category == self.category_of(entry.row) != "other" else ""
