"""An entry's amount: the price, and the sum that a quantity, a tip or a shared bill makes of it."""

from dataclasses import dataclass, replace

from ..money import read_money
from .clause import Clause
from .reading import Doubt
from .tagger import Request, Word

_FIGURES = ("money", "number", "count")
_SUMS = {"quantity": ("*", "{other}*{total}"), "extra": ("+", "({total}+{other})"), "ways": ("/", "{total}/{other}")}


@dataclass(frozen=True)
class Sum:
    text: str
    """What the tool is given: the user's words, or arithmetic on them."""
    words: Clause
    """The words that it accounts for."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def has_currency(self) -> bool:
        return bool(self.words.marked("money"))


def read_total(request: Request) -> Sum | None:
    """By the rules for sums where their words are there, and otherwise by the roles that the tagger gave."""
    clause = request.clause
    if stated := clause.find("ledger.really_paid").slot("amount"):
        # The other amounts are its parts, or what it was before a discount.
        others = clause.join(word.clause for word in request.words if word.is_amount)
        if (len(clause.marked("money", "number")) > 1 and not clause.has("ledger.shared", "ledger.each")) or clause.has(
            "ledger.own_share"
        ):
            return Sum(stated.text, stated + others + clause.join(clause.marked("count")))
    if (price := find_price(request)) is None:
        return None
    total = read_sum(clause, price.clause)
    unsure = [price] if request.chance_of_role(price, "amount") < 0.85 else []
    for role, (sign, template) in _SUMS.items():
        word = next((each for each in request.playing(role) if each.kind in _FIGURES and each is not price), None)
        if word is None or not word.clause.value:
            continue
        chance, other = request.chance_of_role(word, role), word.clause.text if role == "extra" else word.clause.value
        if sign in total.text.lstrip("+") or word.clause & total.words:
            total = Sum(total.text, total.words + word.clause)
        elif chance > 0.7:
            total = Sum(template.format(total=total.text, other=other), total.words + word.clause)
            unsure += [word] if chance < 0.95 else []
    if total.text != price.clause.text and price.clause.value and not read_money(total.text):
        # A spoken price, such as 六块五, is read alone but not within a sum.
        total = replace(total, text=total.text.replace(price.clause.text, str(price.clause.value)))
    return replace(total, doubts=tuple(Doubt("role", word.clause.text) for word in unsure))


def find_price(request: Request) -> Word | None:
    """The number that is likeliest to be the amount, unless it is plainly something else."""
    amounts = [(request.chance_of_role(word, "amount"), word) for word in request.words if word.is_amount]
    chance, best = max(amounts, key=lambda each: each[0], default=(0, None))
    return best if chance > 0.1 else None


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
