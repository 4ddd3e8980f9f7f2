"""Making transactions of a table's rows, with the file's own accounts, categories and tags."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import get_args

from ....language.categories import read_category
from ....language.lexicon import LANGUAGES, load_shared
from ....language.wording import replies
from ..categories import built_in_named
from ..entries import BUILT_IN, MAX_NAME, MAX_NOTE, MAX_TAGS, Loan, checked_amount
from ..words import tag_from
from .amounts import value_of
from .fees import Fees
from .kinds import other_account
from .roles import Roles, text
from .rows import Row
from .shares import Share
from .spelling import Spelling
from .statement import Transaction
from .words import currency_named, has, is_just, plain

_LONG_NUMBER = re.compile(r"\d{15,}|[\d.]+E\+\d+", re.IGNORECASE)
_DEFUSED = re.compile(r"(?<=[; ])'(?=[ \"]*[=+@-])")


@dataclass
class Transactions:
    spelling: Spelling
    roles: Roles
    rows: list[Row]
    fees: Fees
    seen: Counter[str] = field(default_factory=Counter)

    def of(self, row: Row) -> Iterator[Transaction]:
        """The row itself, and then each of its fees."""
        whole = self._whole(row)
        inside = self.fees.cost(row) if self.fees.included and not row.billed else 0
        rest = whole.amount + (inside if row.direction in ("in", "refund") else -inside)
        if rest > 0:
            yield replace(whole, amount=checked_amount(rest, whole.currency, rounded=True)) if inside else whole
        for number, fee in enumerate(self.fees.of(row)):
            yield Transaction(
                line=row.line,
                source=whole.source,
                kind="expense" if fee.cost > 0 else "refund",
                amount=checked_amount(abs(fee.cost), fee.currency, rounded=True),
                currency=fee.currency,
                date=row.date,
                note=f"{fee.heading}: {whole.note}".strip(": ")[:MAX_NOTE].strip(),
                merchant="",
                category="",
                identity=f"{whole.identity}|fee {number}",
                aliases=(whole.identity,) if self.fees.included else (),
                kept_category="other",
                account=_name(self.roles.account_of(row)),
            )

    def of_shared(self, row: Row, share: Share) -> Iterator[Transaction]:
        whole = self._whole(row)
        if share.spent:
            kind = "expense" if share.spent > 0 else "refund"
            yield replace(whole, kind=kind, amount=checked_amount(abs(share.spent), row.currency, rounded=True))
        for loan, person, amount in share.loans:
            owed = replace(whole, kind="transfer", amount=checked_amount(amount, row.currency, rounded=True))
            owed.aliases = (whole.identity,)
            yield replace(owed, loan=loan, person=_name(person), identity=f"{whole.identity}|{plain(person)}")

    def _whole(self, row: Row) -> Transaction:
        roles = self.roles
        amount, currency = row.billed or self._received(row) or (abs(row.value), row.currency)
        merchant, note = self._words(row)
        made = Transaction(
            line=row.line,
            source=self.spelling.table.layout,
            kind=row.kind or "expense",
            amount=amount and checked_amount(amount, currency, rounded=True),
            currency=currency,
            date=row.date,
            note=note[:MAX_NOTE].strip(),
            merchant=_name(merchant),
            category=text(row, roles.category),
            identity=self._identity(row),
            account=_name(roles.account_of(row)),
            direction=row.direction,
            tags=self._tags(text(row, roles.tags)),
        )
        if made.kind != "transfer":
            made.kept_category = self._kept(made.category, text(row, roles.subcategory))
        elif person := text(row, roles.person):
            made.loan = _loan(made.category, person)
            made.person = _name(person) if made.loan else ""
        else:
            self._route(made, row)
        return made

    def _identity(self, row: Row) -> str:
        table, amount = self.spelling.table, row.value and checked_amount(abs(row.value), row.currency)
        # Excel rounds long numbers when it saves a file again, so they cannot tell rows apart.
        usable = not row.clock and not _LONG_NUMBER.fullmatch(row.reference)
        by_reference = table.sheet.source.startswith("ofx") and row.reference
        said = row.reference if by_reference else plain(_joined(row.merchant, row.description))
        reference = row.reference.lstrip("0").lower() if usable else ""
        facts = f"{table.layout}|{row.date}|{row.clock}|{amount}|{row.currency}|{said.replace(' ', '')}|{reference}"
        return self._counted(facts + ("|-" if row.direction == "out" else "|+"))

    def _counted(self, facts: str, side: str = "") -> str:
        self.seen[facts + side] += 1
        return f"{facts}|{self.seen[facts + side]}"

    def _words(self, row: Row) -> tuple[str, str]:
        """Its merchant and its note."""
        roles = self.roles
        merchant = row.merchant if roles.payer is None else self._party(row)
        types = " ".join(dict.fromkeys(filter(None, (text(row, at) for at in self.spelling.columns.texts["type"]))))
        description = "" if roles.kept_by_user and row.description == types else row.description
        if roles.own_export:
            return _DEFUSED.sub("", merchant), _DEFUSED.sub("", description)
        note = _joined(merchant, description)
        if roles.kept_by_user and row.kind != "transfer":
            note = _joined(note, text(row, roles.subcategory)) or text(row, roles.category)
        return merchant, note

    def _party(self, row: Row) -> str:
        """Of payer and payee, the one who is not the user. A request for money lists them the other way round."""
        ends = [text(row, self.roles.payee), text(row, self.roles.payer)]
        ends = ends if row.direction == "out" else ends[::-1]
        if self.roles.parties_are_accounts:
            return "" if row.kind == "transfer" else ends[0]
        return min(ends, key=lambda name: name == self._usual_party)

    @cached_property
    def _parties(self) -> Counter[str]:
        return Counter(name for row in self.rows for name in {text(row, self.roles.payer), text(row, self.roles.payee)})

    @cached_property
    def _usual_party(self) -> str | None:
        first, *rest = [each for each in self._parties.most_common(3) if each[0]] or [("", 0)]
        return first[0] if rest and first[1] > rest[0][1] else None

    def _received(self, row: Row) -> tuple[Decimal, str] | None:
        """Where a file has both what was sent and what arrived, money that comes in counts as it arrived."""
        if row.direction != "in" or not self._target:
            return None
        amount, currency = (text(row, at) for at in self._target)
        value, code = value_of(amount, self.spelling.mark), currency_named(currency.upper(), row.currency)
        return (abs(value), code) if value and code else None

    @cached_property
    def _target(self) -> tuple[int, int] | None:
        headings = self.spelling.table.headings
        found = [at for at, each in enumerate(headings[:-1]) if each.startswith("target amount")]
        return (found[0], found[0] + 1) if found and has(headings[found[0] + 1], "headings.currency") else None

    def _route(self, made: Transaction, row: Row) -> None:
        """A transfer's `account` is where it left."""
        roles = self.roles
        if roles.parties_are_accounts:
            made.account, made.to_account = _name(text(row, roles.payer)), _name(text(row, roles.payee))
            return
        known = (each for each in (row.merchant, made.category) if each in self._accounts)
        other = _name(text(row, roles.to_account) or other_account(row, roles) or next(known, ""))
        made.to_account = "" if other == made.account else other
        side = row.direction
        if side == "neither" and self._signed_transfers:
            side = "out" if row.value < 0 else "in"
        if not made.account or side not in ("in", "out"):
            return
        made.side = side
        if side == "in":
            made.account, made.to_account = made.to_account, made.account
        if made.account and made.to_account:  # So that the other account's own file gives the same transfer.
            facts = f"{made.source}|{made.date}|{made.amount}|{made.currency}|{made.account}>{made.to_account}"
            made.aliases, made.identity = (made.identity,), self._counted(facts, side)

    @cached_property
    def _accounts(self) -> set[str]:
        return {self.roles.account_of(row) for row in self.rows} - {""}

    @cached_property
    def _signed_transfers(self) -> bool:
        return any(row.direction == "neither" and row.value < 0 for row in self.rows)

    def _kept(self, category: str, subcategory: str) -> str:
        if self.roles.own_export:
            return built_in_named(category) or _name(category)
        return _kept(category, subcategory) if self.roles.kept_by_user else ""

    def _tags(self, written: str) -> tuple[str, ...]:
        if not written:
            return ()
        spaced = self.roles.own_export or "#" in written or not written.isascii()
        parts = written.split() if self.roles.own_export else re.split(r"[,|;，、#\s]" if spaced else "[,|;]", written)
        return tuple(dict.fromkeys(filter(None, (_name(tag_from(each)) for each in parts))))[:MAX_TAGS]


@lru_cache(maxsize=1024)
def _kept(category: str, subcategory: str) -> str:
    """Another name for a built-in category gives that one. A category that says nothing gives none."""
    words = plain(category)
    if not words or is_just(words, "categories.none") or is_just(words, "categories.income"):
        return _kept(subcategory, "") if subcategory else ""
    stock = (
        key
        for key in BUILT_IN
        if key in load_shared("statements")["categories"] and is_just(words, f"categories.{key}")
    )
    return built_in_named(category) or next(stock, None) or read_category(category) or _name(category)


def _loan(category: str, person: str) -> Loan | None:
    """An export says in a loan's category which way it went."""
    wordings = ((loan, replies(language)["loans"][loan]) for language in LANGUAGES for loan in get_args(Loan))
    return next((loan for loan, wording in wordings if plain(wording.format(person=person)) == plain(category)), None)


def _joined(first: str, second: str) -> str:
    """Only one of them where that holds the other."""
    if plain(first) in plain(second):
        return second
    return first if plain(second) in plain(first) else f"{first} {second}"


def _name(written: str) -> str:
    return written[:MAX_NAME].strip()
