"""Find the amounts in a clause, and work out the sum that a quantity or a shared bill implies."""

from dataclasses import dataclass
from itertools import pairwise

from .clause import Clause
from .inert import AMOUNTS
from .tokens import Pause, is_unspaced


@dataclass(frozen=True)
class Sum:
    text: str
    """What the tool is given: the user's words, or arithmetic on them."""
    words: Clause
    """The words that it accounts for."""
    has_currency: bool


def find_amounts(clause: Clause) -> list[Clause]:
    """Money, and the bare numbers that are neither a label ("gate 12") nor a quantity ("2 coffees")."""
    numbers = clause.marked(*AMOUNTS)
    taken = clause.join(clause.find_all("ledger.sharers") + clause.find_all("ledger.multiplier"))
    numbers = [number for number in numbers if not number & taken]
    listed = _is_price_list(clause, numbers)
    return [number for number in numbers if number.only("money") or _is_amount(clause, number, numbers, listed)]


def read_sum(clause: Clause, amount: Clause) -> Sum:
    """The amount, times any quantity at a unit price, over any number of people who shared it."""
    written = clause.find("ledger.written_sum")
    text, words = (written.text, written) if written & amount else (_signed(clause, amount), amount)
    rest = clause - words
    if multiplier := rest.find("ledger.multiplier"):
        text, words = f"{_count(multiplier.slot('quantity'))}*{text}", words + multiplier
    elif (each := clause.find("ledger.each")) and len(quantities := _quantities(rest - each)) == 1:
        text, words = f"{_count(quantities[0])}*{text}", words + each
    elif priced := clause.find("ledger.priced_at"):
        text = f"{_count(priced.slot('quantity'))}*{text}"
    if halved := rest.find("ledger.halved"):
        text, words = f"{text}/2", words + halved + rest.join(rest.find_all("ledger.my_share"))
    elif rest.has("ledger.shared") and (sharers := rest.find("ledger.sharers")) and not rest.has("ledger.per_head"):
        text = f"{text}/{_count(sharers.slot('people'))}"
        words += sharers + rest.join(rest.find_all("ledger.my_share"))
    return Sum(text, words, bool(words.marked("money")))


def _is_amount(clause: Clause, number: Clause, numbers: list[Clause], listed: bool) -> bool:
    phrase = clause.phrase_of(number)
    before, after = phrase.before(number), phrase.after(number)
    if number.match("ledger.never_amount") or before.ending("ledger.label") or _is_glued(before, number, after):
        return False
    if not after or listed or after.opening("ledger.after_amount"):
        return True
    thing = next((thing for thing in after.marked("thing") if not after.before(thing)), None)
    if thing and is_unspaced(thing.text):
        return True  # A quantity would have its measure word.
    # "12 lunch" is a price and "12 eggs" is not; beside another number, a leading one is a quantity.
    if "." in number.text:
        return bool(after.marked("thing", "hint"))
    return thing is not None and len(numbers) == 1 and not before and not _is_plural(thing)


def _is_plural(thing: Clause) -> bool:
    return thing.tokens[-1].key.endswith("s") and not thing.match("ledger.mass_noun")


def _is_glued(before: Clause, number: Clause, after: Clause) -> bool:
    """Whether it is a piece of a code, such as "B2-117" or "3-1"."""
    left = [token for token in before.tokens[-2:] if number.tokens[0].start - token.end <= 1]
    right = [token for token in after.tokens[:2] if token.start - number.tokens[-1].end <= 1]
    return any(
        len(side) == 2 and side[0].end == side[1].start and {"-", ":", "/"} & {token.key for token in side}
        for side in (left, right)
    ) and not any(is_unspaced(token.key) for token in left)


def _is_price_list(clause: Clause, numbers: list[Clause]) -> bool:
    """Whether things and numbers alternate, as in "coffee 4 bagel 3"."""
    if len(numbers) < 2:
        return False
    gaps = [clause.before(numbers[0])] + [clause.after(one).before(two) for one, two in pairwise(numbers)]
    return all(gap.marked("thing") and not gap.ending("ledger.note_ending") for gap in gaps) and not any(
        _is_plural(thing) and thing.pause < Pause.COMMA and not gap.before(thing) and gap.after(thing).has("cues.empty")
        for gap in gaps[1:]
        for thing in gap.marked("thing")
    )


def _signed(clause: Clause, amount: Clause) -> str:
    sign = clause.before(amount)[-1:]
    return f"-{amount.text}" if sign.text == "-" and sign.tokens[0].end == amount.tokens[0].start else amount.text


def _quantities(clause: Clause) -> list[Clause]:
    return [number for number in clause.marked("count", "number") if number.value]


def _count(words: Clause) -> str:
    return str(next(number.value for number in words.marked("count", "number")))
