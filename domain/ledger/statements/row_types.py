"""What a column of types says of each row, value by value. A value that matters and is unknown is asked about."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from .conventions import Conventions
from .kinds import names_spending
from .roles import Roles, text
from .rows import Direction, Row
from .signs import direction_of, follow_unsigned
from .words import has, is_just, plain

_MEANINGS = (
    "balance",
    "authorisation",
    "exchange",
    "own",
    "top_up",
    "own_if_nameless",
    "transfer",
    "expense",
    "income",
)
_DIRECTIONS: dict[str, Direction] = {"expense": "out", "income": "in", "refund": "refund", "transfer": "neither"}
_MOST_TYPES = 12
"""A column with more values than this, and no "in" or "out" among them, is no list of types."""


@lru_cache(maxsize=1024)
def meaning_of(value: str) -> str:
    """The name of the list under `types` that holds it, or nothing."""
    return next((name for name in _MEANINGS if is_just(plain(value), f"types.{name}")), "")


@dataclass
class RowTypes:
    roles: Roles
    conventions: Conventions
    has_status: bool

    def follow(self, rows: list[Row]) -> None:
        """Sets each row's direction, kind or reason to be skipped, so far as its type settles them."""
        by_value = self._by_value(rows)
        listed = any(meaning_of(each) == "expense" for each in by_value)
        decides = listed or self.roles.own_export or self._gives_direction(by_value)
        sorted_ = self.conventions.table.sheet.names_type or (listed and not self.has_status)
        between_own = self.roles.kept_by_user or self.roles.to_account is not None or sorted_
        if decides and not (listed or between_own):
            follow_unsigned([row for row in rows if not row.direction])
        unknown = {}
        for value, alike in by_value.items():
            if answer := self.conventions.answer(value):
                _take(answer, alike, directed=decides)
                continue
            for row in alike:
                self._follow_meanings(row, between_own=between_own)
                if decides and not row.direction:
                    row.direction = self._direction(value, listed=between_own) or ("neither" if row.kind else "")
            # A wallet leaves its own moves blank, and a card may mark only its credits.
            matters = value or (not self.has_status and {"in", "out"} <= set(map(direction_of, by_value)))
            if decides and matters and (open_ := [row for row in alike if not row.direction and not row.skip]):
                unknown[value] = open_
        if unknown:
            raise self.conventions.which_kind(*next(iter(unknown.items())))

    def follow_refunded(self, rows: list[Row]) -> None:
        """A payment marked "refunded" has a row for its refund in some files, and in others stands for both."""
        back = {(abs(row.value), row.currency) for row in rows if row.direction in ("in", "refund")}
        marked = [row for row in rows if row.status == "refunded" and row.direction == "out" and row.balance is None]
        if open_ := [row for row in marked if (abs(row.value), row.currency) not in back]:
            if not (answer := self.conventions.answer("refunded")):
                raise self.conventions.which_kind("refunded", open_)
            _take(answer, open_, directed=True)

    def _by_value(self, rows: list[Row]) -> dict[str, list[Row]]:
        """By the first column of types. Where that says nothing of direction, the sheet's name may."""
        sheet, column = self.conventions.table.sheet, next(iter(self.roles.types), None)
        found: dict[str, list[Row]] = defaultdict(list)
        spellings: dict[str, str] = {}
        for row in rows:
            value = text(row, column)
            found[spellings.setdefault(plain(value) or value, value)].append(row)
        if sheet.names_type and not any(direction_of(each) or meaning_of(each) for each in found):
            return {sheet.name: rows}
        return found

    def _gives_direction(self, by_value: dict[str, list[Row]]) -> bool:
        """Whether the amounts leave it to the types."""
        sheet = self.conventions.table.sheet
        if sheet.signed or set(by_value) <= {""}:
            return False
        if sheet.names_type and sheet.name in by_value and (direction_of(sheet.name) or meaning_of(sheet.name)):
            return True
        signs: dict[str, list[bool]] = defaultdict(list)
        for value, alike in by_value.items():
            signs[direction_of(value)] += [row.value < 0 for row in alike]
        if any(map(any, signs.values())):
            # A few reversals among amounts that are otherwise positive both ways.
            return all(signs[side] and 2 * sum(signs[side]) < len(signs[side]) for side in ("in", "out"))
        if signs["in"] or signs["out"] or (sheet.names_type and sheet.name in by_value):
            return True
        rows = [row for alike in by_value.values() for row in alike]
        told = self.conventions.options.spending or self.conventions.earlier.spending
        return 1 < len(by_value) <= _MOST_TYPES and not told and not any(row.direction or row.plus for row in rows)

    def _follow_meanings(self, row: Row, *, between_own: bool) -> None:
        sheet = self.conventions.table.sheet
        values = [*(text(row, at) for at in self.roles.types), sheet.name if sheet.names_type else ""]
        said = set(map(meaning_of, values))
        if "balance" in said or "authorisation" in said:
            row.skip = "balance" if "balance" in said else "authorisation"
        elif self._is_own(row, said, values) or (between_own and meaning_of(values[0] or values[-1]) == "transfer"):
            row.kind, row.exchange = "transfer", "exchange" in said
        elif any(direction_of(each) == "refund" for each in values) and row.direction != "out" and between_own:
            row.kind = "refund"
        elif self.roles.kept_by_user and said & {"expense", "income"}:
            row.kind = "expense" if "expense" in said else "income"

    def _is_own(self, row: Row, said: set[str], values: list[str]) -> bool:
        if said & {"own", "exchange"} or any(
            is_just(plain(text(row, at)), "types.yes") for at in self.roles.is_transfer
        ):
            return True
        if "top_up" in said:
            return row.value > 0 and not has(row.words, "rows.from_someone") and not has(row.words, "rows.wages")
        payer, payee = text(row, self.roles.payer), text(row, self.roles.payee)
        if "own_if_nameless" in said:
            return not (row.merchant or payer or payee) and row.description in ("", *values)
        return bool(payer) and payer == payee

    def _direction(self, value: str, *, listed: bool) -> Direction:
        """Outside a list of the user's own, a transfer may be to anyone, and a phrase such as "Card purchase" tells."""
        if listed:
            return direction_of(value)
        if said := direction_of(value):
            return "" if meaning_of(value) == "transfer" and said == "neither" else said
        words = plain(value)
        out = has(words, "rows.spent") or has(words, "headings.out") or names_spending(value)
        into = any(has(words, name) for name in ("rows.received", "rows.card_paid", "headings.in"))
        return "refund" if has(words, "rows.refund") else "" if out == into else "out" if out else "in"


def _take(answer: Any, rows: list[Row], *, directed: bool) -> None:
    for row in rows:
        if answer == "skip":
            row.skip = "left_out"
        else:
            row.kind = answer
            row.direction = _DIRECTIONS[answer] if directed else row.direction
