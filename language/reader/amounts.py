"""Find the amounts in a clause, and work out the sum that a quantity, a tip or a shared bill implies."""

from dataclasses import dataclass
from itertools import pairwise

from .clause import Clause
from .inert import AMOUNTS
from .tokens import is_unspaced

_FIRST_ROUTE = 20
_OPERANDS = ("ledger.sharers", "ledger.multiplier", "ledger.extra")
_PRICE_VERBS = ("ledger.paid", "ledger.got", "ledger.each", "ledger.income", "ledger.refund", "ledger.record")


@dataclass(frozen=True)
class Sum:
    text: str
    """What the tool is given: the user's words, or arithmetic on them."""
    words: Clause
    """The words that it accounts for."""

    @property
    def has_currency(self) -> bool:
        return bool(self.words.marked("money"))


def find_amounts(clause: Clause) -> list[Clause]:
    """Money, and the bare numbers that are neither a label ("gate 12") nor a quantity ("3 beers")."""
    operands = clause.join(hit for name in _OPERANDS for hit in clause.find_all(name))
    numbers = [number for number in clause.marked(*AMOUNTS) if not number & operands]
    listed = _is_price_list(clause, numbers)
    return [
        number
        for number in numbers
        if number.only("money")
        or (
            not _is_label(clause, number)
            and not _is_version(clause, number, numbers)
            and (listed or _stands_as_price(clause, number, alone=len(numbers) == 1))
        )
    ]


def read_sum(clause: Clause, amount: Clause) -> Sum:
    """The amount, times a quantity at that unit price, plus a tip, over the people who shared it."""
    total = _multiplied(clause, Sum(amount.text, amount))
    rest = clause - total.words
    extra = rest.find("ledger.extra")
    if added := extra.slot("added"):
        total = Sum(f"({total.text}+{added.text})", total.words + extra)
    share = rest.join(rest.find_all("ledger.my_share"))
    if halved := rest.find("ledger.halved"):
        return Sum(f"{total.text}/2", total.words + halved + share)
    sharers = rest.find("ledger.sharers")
    if rest.has("ledger.shared") and not rest.has("ledger.per_head") and (people := _count(sharers.slot("people"))):
        return Sum(f"{total.text}/{people}", total.words + sharers + share)
    return total


def _multiplied(clause: Clause, price: Sum) -> Sum:
    rest = clause - price.words
    if multiplier := rest.after(price.words).opening("ledger.multiplier"):
        quantity, words = _count(multiplier), multiplier
    elif words := clause.find("ledger.each") - price.words:
        counts = (rest - words).marked("count", "number")
        quantity = _count(counts[0]) if len(counts) == 1 else ""
    else:
        quantity = _count(clause.find("ledger.priced_at").slot("quantity"))
    return Sum(f"{quantity}*{price.text}", price.words + words) if quantity else price


def _count(words: Clause) -> str:
    return next((str(number.value) for number in words.marked("count", "number") if number.value > 0), "")


def _is_label(clause: Clause, number: Clause) -> bool:
    """Whether the words before a bare number make it something other than a price."""
    before = clause.phrase_of(number).before(number)
    if number.match("ledger.never_amount") or before.ending("ledger.label"):
        return True
    if "." in number.text:
        return False
    if before.ending("ledger.route"):
        return number.value >= _FIRST_ROUTE
    return bool(before.ending("ledger.vague_lead") or number.match("ledger.watts")) and not clause.has(*_PRICE_VERBS)


def _is_version(clause: Clause, number: Clause, numbers: list[Clause]) -> bool:
    """A digit that ends a name in Latin letters, where a price comes later: "Xbox1手柄 299"."""
    letter = clause.source[: number.tokens[0].start][-1:]
    return len(number.text) == 1 and letter.isascii() and letter.isalpha() and number is not numbers[-1]


def _stands_as_price(clause: Clause, number: Clause, *, alone: bool) -> bool:
    phrase = clause.phrase_of(number)
    after = phrase.after(number)
    if not after or after.opening("ledger.after_amount"):
        return True
    thing = next((thing for thing in after.marked("thing") if not after.before(thing)), None)
    if thing and is_unspaced(thing.text):
        return True  # A quantity would have its measure word.
    if "." in number.text:
        return bool(after.marked("thing", "hint"))
    # "12 lunch" is a price and "12 eggs" is not; beside another number, a leading one is a quantity.
    singular = thing is not None and (not thing.tokens[-1].key.endswith("s") or thing.match("ledger.mass_noun"))
    return bool(singular) and alone and not phrase.before(number)


def _is_price_list(clause: Clause, numbers: list[Clause]) -> bool:
    """Whether things and numbers alternate, as in "coffee 4 bagel 3"."""
    if len(numbers) < 2:
        return False
    gaps = [clause.before(numbers[0]), *(clause.after(one).before(two) for one, two in pairwise(numbers))]
    return all(gap.marked("thing") and not gap.ending("ledger.note_ending") for gap in gaps)
