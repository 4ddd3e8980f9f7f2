"""Filing by payee: the user's rules, and the other entries that a correction could apply to."""

from collections.abc import Sequence

from sqlalchemy import func

from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .categories import Categories, Lesson, key_of, learned_categories, payee_key, payee_of
from .entries import Entry, entries


def save_rule(unit: UnitOfWork, payee: str, category: str, replaces: str = "") -> Lesson:
    """`replaces` is the payee of a rule that is being reworded."""
    categories = learned_categories(unit)
    category = categories.checked(category, unit.voice)
    if not key_of(payee):
        raise Refusal("lesson.needs_words")
    if replaces and payee_key(replaces) != payee_key(payee):
        delete_rule(unit, replaces)
    row = {"words": payee_of(payee), "category": category, "instead_of": ""}
    return unit.journal.add(Lesson, [row])[0]


def delete_rule(unit: UnitOfWork, payee: str) -> Lesson:
    """The rule for these words, or the only one that has them. Those that it had overruled go with it."""
    rules, wanted = learned_categories(unit).rules, payee_key(payee)
    found = [each for each in rules if payee_key(each.words) == wanted]
    found = found or [each for each in rules if wanted and set(wanted) <= set(payee_key(each.words))]
    if len(found) != 1:
        raise Refusal("lesson.no_match", words=payee)
    [rule] = found
    unit.journal.remove([rule])
    if older := [each for each in unit.every(Lesson) if payee_key(each.words) == payee_key(rule.words)]:
        with unit.journal.side_effects():
            unit.journal.remove(older)
    return rule


def from_same_payees(unit: UnitOfWork, found: Sequence[Entry]) -> list[Entry]:
    """These entries and all others from their payees, oldest first."""
    payees = {(payee_of(each.merchant or each.note), each.kind == "income") for each in found}
    others = (each for payee, is_income in payees for each in paid_to(unit, payee, is_income=is_income))
    return sorted({each.id: each for each in (*found, *others)}.values(), key=lambda each: each.id)


def others_to_refile(unit: UnitOfWork, before: Entry, after: Entry) -> list[Entry]:
    """After one entry's category was corrected, the others from its payee that are filed elsewhere."""
    is_refiled = (before.id, before.note, before.kind) == (after.id, after.note, after.kind) and not after.splits
    if not is_refiled or before.category == after.category:
        return []
    return [each for each in from_same_payees(unit, [after]) if each.category != after.category]


def paid_to(unit: UnitOfWork, payee: str, *, is_income: bool = False) -> list[Entry]:
    """The entries that a rule for this payee would file. Split ones have been filed by hand, and are left out."""
    if not (words := key_of(payee)):
        return []
    written = func.translate(func.lower(entries.c.merchant + " " + entries.c.note), "'’", "")
    # The words were folded, so only those that stand as they were typed can narrow the search.
    typed = [word for word in words if word in payee.lower()]
    kinds = entries.c.kind.in_(["income"] if is_income else ["expense", "refund"])
    holding = (func.strpos(written, word) > 0 for word in typed)
    rule = Categories([], [Lesson.model_construct(words=payee, category="other")])
    candidates = unit.newest(Entry, kinds, entries.c.splits.is_(None), *holding, limit=None)
    return [each for each in candidates if rule.lesson(each.note, each.merchant)]
