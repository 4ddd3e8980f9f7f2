"""The columns that say what a row is and how it was filed: its type, accounts, parties, category and tags."""

import re
from dataclasses import dataclass
from functools import cache

from ....language.lexicon import LANGUAGES
from ....language.wording import replies
from .amounts import is_blank, read_figure
from .columns import Columns
from .rows import Row
from .signs import direction_of
from .tables import Table, cell
from .words import has, is_just, plain, plain_heading

_NUMBERED = re.compile(r"[A-Z]{0,2}[\d *-]+|[A-Z]{2}\d\d[A-Z\d ]{10,}")


@dataclass(frozen=True)
class Roles:
    types: list[int]
    """The likeliest to decide a row comes first."""
    is_transfer: list[int]
    account: int | None
    to_account: int | None
    payer: int | None
    payee: int | None
    parties_are_accounts: bool
    product: int | None
    category: int | None
    subcategory: int | None
    group: int | None
    tags: int | None
    person: int | None
    own_export: bool
    """Daykeeper wrote the file, so each cell is taken as it stands."""
    kept_by_user: bool
    """It comes from an app in which the user filed each row, and not from a bank or a wallet."""

    def account_of(self, row: Row) -> str:
        if self.parties_are_accounts:
            return text(row, self.payee if row.direction in ("in", "refund") else self.payer)
        return text(row, self.account)


def text(row: Row, column: int | None) -> str:
    return "" if is_blank(found := cell(row.cells, column)) else found


def find_roles(table: Table, columns: Columns) -> Roles:
    taken = {*columns.money, *columns.dates, *columns.members, columns.balance, columns.currency}
    rest = [at for at in range(table.width) if at not in taken]

    def headed(name: str) -> list[int]:
        return [at for at in rest if is_just(table.headings[at], f"headings.{name}")]

    def first(found: list[int]) -> int | None:
        return next(iter(found), None)

    own = next((names for names in _export_headings() if set(names.values()) <= set(table.headings)), None)
    types = _types(table, columns, rest)
    filed = [at for at in columns.texts["category"] if at not in types]
    subs = [at for at in filed if has(table.headings[at], "headings.subcategory")]
    groups = [at for at in filed if has(table.headings[at], "headings.category_group")]
    category = first([at for at in filed if at not in subs + groups] or filed)
    account = first([at for at in headed("account") if own or _holds_names(table, at)])
    payer, payee = first(headed("payer")), first(headed("payee"))
    if payer is None or payee is None:
        payer = payee = None
    ends = payer is not None and bool(headed("payer_type"))
    labels = {plain(table.sheet.name), *(plain(each) for at in types for each in table.values(at))}
    sorted_ = not columns.texts["status"] and any(is_just(each, "types.expense") for each in labels)
    return Roles(
        types=[table.headings.index(own["kind"])] if own else types,
        is_transfer=headed("is_transfer"),
        account=account,
        to_account=None
        if account is None
        else first([at for at in headed("to_account") if own or _holds_names(table, at)]),
        payer=payer,
        payee=payee,
        parties_are_accounts=ends,
        product=first(headed("product")),
        category=category,
        subcategory=first([at for at in subs if at != category]),
        group=first(groups[::-1]),
        tags=first(headed("tags")),
        person=table.headings.index(own["person"]) if own else None,
        own_export=bool(own),
        kept_by_user=category is not None and (account is not None or ends or sorted_),
    )


def _types(table: Table, columns: Columns, rest: list[int]) -> list[int]:
    """Those headed as types, and any other that mostly says "in" or "out"."""

    def share(at: int) -> float:
        values = table.values(at)
        return sum(direction_of(each) in ("in", "out") and (len(each) > 1 and each != "--") for each in values) / len(
            values
        )

    def is_type(at: int) -> bool:
        if has(table.headings[at], "headings.other_type") or is_just(table.headings[at], "headings.is_transfer"):
            return False
        return at in columns.texts["type"] or (share(at) >= 0.5 and not any(map(read_figure, table.values(at))))

    others = sorted((at for at in rest if at not in columns.directions and is_type(at)), key=share, reverse=True)
    return [*columns.directions, *others]


def _holds_names(table: Table, column: int) -> bool:
    """A bank's column of the same heading holds account numbers."""
    values = [each for each in table.values(column) if not is_blank(each)]
    return not values or not all(map(_NUMBERED.fullmatch, values))


@cache
def _export_headings() -> list[dict[str, str]]:
    written = (replies(language)["exports"]["columns"] for language in LANGUAGES)
    return [{name: plain_heading(heading) for name, heading in each.items()} for each in written]
