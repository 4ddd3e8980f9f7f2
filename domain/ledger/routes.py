"""Where a typed entry's money left and arrived. No transfer moves only one kept account unless the user says so."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import UnitOfWork
from .account_names import account_for, card_digits, default_account, find_account, which_account
from .balances import balance_on
from .entries import Entry, Kind
from .words import DAY, amount_from


@dataclass(frozen=True)
class Routes:
    unit: UnitOfWork
    in_chat: bool
    """Someone is there to say what was left out. A program means what it passes."""

    def ends(self, kind: Kind, account: str, to_account: str, was: Entry | None = None) -> dict[str, str]:
        """Only a transfer has two. A name that the entry had already is not asked about."""
        if kind != "transfer":
            account, to_account = account or to_account, ""
        ends, settled = {"account": account, "to_account": to_account}, (was.account, was.to_account) if was else ()
        for end, other in (("account", "to_account"), ("to_account", "account")):
            if ends[end] not in settled:
                kept = kind == "transfer" or (self.in_chat and bool(card_digits(ends[end])))
                besides = find_account(self.unit, ends[other]) if ends[other] else None
                ends[end] = account_for(self.unit, ends[end], end, kept=kept, besides=besides.name if besides else "")
        return ends

    def completed(self, row: dict[str, Any], account: str, to_account: str) -> dict[str, Any]:
        """A new row with the ends that its words, `account` and `to_account`, left out."""
        default = default_account(self.unit)
        usual = default.name if default and default.currency == (row["billed_currency"] or row["currency"]) else ""
        if row["kind"] != "transfer":
            return row if account or to_account else row | {"account": usual}
        for end, other, words in (("account", "to_account", account), ("to_account", "account", to_account)):
            if words or not (row[other] and find_account(self.unit, row[other])):
                continue
            if end == "account" and usual not in ("", row[other]):
                row = row | {end: usual}
            elif self.in_chat and (
                question := which_account(self.unit, f"account.which_{end}", end, besides=row[other])
            ):
                raise question
        leaves, arrives = (find_account(self.unit, row[end]) for end in ("account", "to_account"))
        exchanges = leaves and arrives and row["currency"] == leaves.currency != arrives.currency
        if self.in_chat and arrives and exchanges and not row["billed_amount"]:
            raise Unclear("account.how_much_arrived", slot="billed", name=arrives.name, currency=arrives.currency)
        return row

    def billed(self, words: str, row: dict[str, Any]) -> dict[str, Any]:
        """With no currency in the words, it is that of the account which it moved."""
        if not words:
            return {"billed_amount": None, "billed_currency": None}
        moved = find_account(self.unit, row["to_account"] or row["account"])
        amount, currency = amount_from(words, "", moved.currency if moved else self.unit.user.profile.currency)
        if currency == row["currency"]:
            raise Refusal("account.billed_alike", currency=currency)
        return {"billed_amount": amount, "billed_currency": currency}

    def check(self, row: dict[str, Any]) -> None:
        if row["account"] and row["account"] == row["to_account"] and not row["billed_amount"]:
            raise Refusal("account.same", name=row["account"])

    def reach_back(self, account: str, to_account: str, day: date) -> None:
        """Where only one of a new transfer's accounts would count it, follow the other from its day too.

        That leaves the other's balance as it is, so the transfer then moves both, and deleting it restores both.
        """
        ends = [found for name in (account, to_account) if name and (found := find_account(self.unit, name))]
        if len(ends) == 2 and len(later := [each for each in ends if each.since > day]) == 1:
            opening = balance_on(self.unit, later[0], day - DAY)
            with self.unit.journal.side_effects():
                self.unit.journal.change(later[0], since=day, opening=opening, stated=opening)
