"""Recording, finding and changing entries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, cached_property, partial
from typing import Any, Literal

from sqlalchemy import or_

from ..core.matching import has_words, is_within
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import Selection, UnitOfWork
from .categories import Categories, learn, learned_categories
from .entries import Entry, Kind, entries
from .finding import Filter
from .imports.counting import add_once
from .imports.matches import Match
from .loans import person_named
from .payees import from_same_payees
from .ranking import largest
from .routes import Routes
from .splits import kept_splits, split_columns
from .words import Period, amount_from, day_from, period_from, split_hashtags, tags_from

_REFUNDED_WITHIN = timedelta(days=90)
_EMPTY = {"tags": (), "splits": None}

Clearable = Literal["note", "merchant", "tags", "account", "to_account", "billed", "splits"]


@dataclass(frozen=True)
class Edit:
    """New values for an entry, in the user's words. What is empty stays as it is."""

    amount: str = ""
    note: str = ""
    when: str = ""
    kind: Kind | None = None
    category: str = ""
    currency: str = ""
    merchant: str = ""
    tags: Sequence[str] = ()
    untag: Sequence[str] = ()
    account: str = ""
    to_account: str = ""
    person: str = ""
    """Makes it a loan: spending is then owed by this person, and income owed to them."""
    clear: Sequence[Clearable] = ()
    """What to empty first, as a form can."""
    billed: str = ""
    split: Sequence[str] = ()
    """Parts such as "pets=20"."""


@dataclass(frozen=True)
class Ledger:
    unit: UnitOfWork
    in_chat: bool = False

    def add(self, amount: str, note: str, **details: Any) -> Entry | Match:
        """Takes the arguments of `row`. A payment that the ledger may have already waits as a `Match`."""
        row = self.row(amount, note, **details)
        self._routes.reach_back(row["account"], row["to_account"], row["date"])
        return add_once(self.unit, [row])[0]

    def row(
        self,
        amount: str,
        note: str,
        *,
        when: str = "",
        kind: Kind = "expense",
        category: str | None = None,
        currency: str = "",
        merchant: str = "",
        tags: Sequence[str] = (),
        account: str = "",
        to_account: str = "",
        billed: str = "",
        split: Sequence[str] = (),
        guessed: bool = False,
        with_person: bool = False,
    ) -> dict[str, Any]:
        """A new entry's columns. A `guessed` category gives way where the user has corrected that same guess."""
        day, (note, hashtags) = day_from(self.unit, when), split_hashtags(note)
        if not amount:
            raise Unclear("entry.how_much_for" if note else "entry.how_much", slot="amount", note=note)
        money = amount_from(amount, currency, self.unit.user.profile.currency)
        row = {"kind": kind, "date": day, "note": note, "merchant": merchant, "tags": tags_from([*tags, *hashtags])}
        row |= money._asdict() | self._routes.ends("expense" if with_person else kind, account, to_account)
        row |= self._routes.billed(billed, row)
        row = row if with_person else self._routes.completed(row, account, to_account)
        self._routes.check(row)
        row["category"] = self._filed(row, category or "", guessed)
        return row | (split_columns(row, split, self._categories, self.unit.voice) if split else {})

    def update(self, selection: Selection, edit: Edit, *, alike: bool = False) -> list[Entry]:
        """With `alike`, of all entries from the payees of those selected."""
        if edit == Edit():
            raise Refusal("entry.nothing_to_change")
        day = day_from(self.unit, edit.when) if edit.when else None  # Refused before any question about which one.
        found = from_same_payees(self.unit, self._select(selection)) if alike else self._select(selection)
        return self._change([(entry, self._values(entry, edit, day)) for entry in found])

    def update_each(self, edits: Sequence[tuple[Entry, Edit]]) -> list[Entry]:
        days = {words: day_from(self.unit, words) for words in {edit.when for _, edit in edits} if words}
        return self._change([(entry, self._values(entry, edit, days.get(edit.when))) for entry, edit in edits])

    def delete(self, selection: Selection) -> list[Entry]:
        found = self._select(selection)
        self.unit.journal.remove(found)
        return found

    def amount_of(self, entry: int) -> str:
        """Empty if there is no entry with this number."""
        return "".join(str(each.amount) for each in self.unit.newest(Entry, Entry.table.c.id == entry, limit=1))

    def recent(self, limit: int, match: str = "") -> list[Entry]:
        """The entries recorded last, newest first."""
        return self.unit.newest(Entry, *Filter(match).where(self.unit), limit=limit)

    def search(
        self, *, period: str = "", order: Literal["date", "largest"] = "date", limit: int | None = None, **filters: Any
    ) -> list[Entry]:
        """Takes the fields of a `Filter`. In date order, a limit keeps the latest.

        "Largest" is of expenses unless another kind is named.
        """
        wanted = Filter(**filters)
        if order == "largest":
            return largest(self.unit, replace(wanted, kind=wanted.kind or "expense"), self._period(period), limit)
        where = wanted.where(self.unit, self._period(period))
        return self.unit.find(Entry, *where, order=[entries.c.date.desc(), entries.c.id.desc()], limit=limit)[::-1]

    def has(self, match: str) -> bool:
        return bool(self.recent(1, match))

    @cached_property
    def _categories(self) -> Categories:
        return learned_categories(self.unit)

    @property
    def _routes(self) -> Routes:
        return Routes(self.unit, self.in_chat)

    @cached_property
    def _person(self) -> Callable[[str], str]:
        """Looks a name up once, however many entries get it."""
        return cache(partial(person_named, self.unit))

    def _period(self, words: str) -> Period | None:
        return period_from(self.unit, words) if words else None

    def _select(self, selection: Selection) -> list[Entry]:
        where = Filter(selection.match).where(self.unit, self._period(selection.period))
        return self.unit.choose(Entry, selection, *where)

    def _change(self, changes: Sequence[tuple[Entry, dict[str, Any]]]) -> list[Entry]:
        if len(changes) > 1:  # A preview should show what would change, and not all that was looked at.
            changes = [(entry, values) for entry, values in changes if _differs(entry, values)]
        if not changes:
            raise Refusal("entry.already_so")
        for entry, values in changes:
            moved = {name: values.get(name, getattr(entry, name)) for name in ("account", "to_account", "date")}
            if moved["to_account"] and _differs(entry, moved):
                self._routes.reach_back(*moved.values())
        pairs = list(zip((entry for entry, _ in changes), self.unit.journal.change_each(changes), strict=True))
        learn(self.unit, [pair for pair in pairs if pair[0].merchant in ("", pair[1].merchant)])
        return [changed for _, changed in pairs]

    def _values(self, entry: Entry, edit: Edit, day: date | None) -> dict[str, Any]:
        cleared = {name: _EMPTY.get(name, "") for name in edit.clear if name != "billed"}
        entry, (note, hashtags) = entry.model_copy(update=cleared), split_hashtags(edit.note)
        # A merchant that was read out of the old note goes with it.
        stale = note and entry.merchant in entry.note and entry.merchant.lower() not in note.lower()
        values = {
            "note": note or entry.note,
            "merchant": edit.merchant or ("" if stale else entry.merchant),
            "date": day or entry.date,
            "tags": tags_from([*entry.tags, *edit.tags, *hashtags], without=edit.untag),
        } | self._kind(entry, edit)
        if edit.amount or edit.currency:
            values |= amount_from(edit.amount or str(entry.amount), edit.currency, entry.currency)._asdict()
        if edit.account or edit.to_account or cleared or values["kind"] != entry.kind:
            moves = "expense" if values["loan"] else values["kind"]
            ends = edit.account or entry.account, edit.to_account or entry.to_account
            values |= self._routes.ends(moves, *ends, was=entry)
        if edit.billed or "billed" in edit.clear or values.get("currency", "") == entry.billed_currency:
            values |= self._routes.billed(edit.billed, dict(entry) | values)
        self._routes.check(dict(entry) | values)
        if edit.category:
            values["category"] = self._categories.checked(edit.category, self.unit.voice)
        elif all(values[name] == getattr(entry, name) for name in ("note", "merchant", "kind")):
            pass  # A new guess would be the old one.
        elif self._is_guess(entry) or {entry.kind, values["kind"]} not in ({entry.kind}, {"expense", "refund"}):
            values["category"] = self._categories.guess(values["note"], values["kind"], values["merchant"])
        return values | self._splits(entry, edit, values)

    def _splits(self, entry: Entry, edit: Edit, values: dict[str, Any]) -> dict[str, Any]:
        """To file a split entry under a category files all of it there."""
        if edit.split:
            return split_columns(dict(entry) | values, edit.split, self._categories, self.unit.voice)
        return kept_splits(entry, values, self.unit.voice) if entry.splits and not edit.category else {"splits": None}

    def _is_guess(self, entry: Entry) -> bool:
        """A guessed category follows the note. One that the user chose or taught stays."""
        taught = self._categories.lesson(entry.note, entry.merchant)
        return not taught and entry.category == self._categories.guess(entry.note, entry.kind, entry.merchant)

    def _kind(self, entry: Entry, edit: Edit) -> dict[str, Any]:
        if edit.person:
            loan = entry.loan or ("borrowed" if entry.kind in ("income", "refund") else "lent")
            return {"kind": "transfer", "person": self._person(edit.person), "loan": loan}
        if edit.kind in (None, entry.kind):
            return {"kind": entry.kind, "loan": entry.loan}
        return {"kind": edit.kind, "person": "", "loan": None}

    def _filed(self, row: dict[str, Any], words: str, guessed: bool) -> str:
        note, kind, merchant = row["note"], row["kind"], row["merchant"]
        if not words:
            bought = self._refunded(row) if kind == "refund" else None
            return bought.category if bought else self._categories.guess(note, kind, merchant)
        category, lesson = self._categories.checked(words, self.unit.voice), self._categories.lesson(note, merchant)
        if guessed and (category == "other" or (lesson and lesson.instead_of == category)):
            return self._categories.guess(note, kind, merchant, otherwise=category)
        return category

    def _refunded(self, refund: dict[str, Any]) -> Entry | None:
        """The purchase that a refund is likely for, so that it lowers the category that was raised."""
        words = refund["merchant"] or refund["note"]
        could_be = (
            entries.c.kind == "expense",
            entries.c.currency == refund["currency"],
            entries.c.amount >= refund["amount"],
            entries.c.date.between(refund["date"] - _REFUNDED_WITHIN, refund["date"]),
        )
        named = or_(has_words(entries.c.note + " " + entries.c.merchant, words), is_within(entries.c.note, words))
        order = [(entries.c.amount == refund["amount"]).desc(), entries.c.date.desc(), entries.c.id.desc()]
        found = self.unit.find(Entry, *could_be, *([named] if words else []), order=order, limit=2)
        # With no words to go by, only a purchase of that very amount, or the only one large enough, is safe.
        return found[0] if found and (words or len(found) == 1 or found[0].amount == refund["amount"]) else None


def _differs(entry: Entry, values: dict[str, Any]) -> bool:
    return Entry.model_validate(dict(entry) | values) != entry
