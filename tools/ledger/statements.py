"""Importing a statement or a picture, and saying what became of every row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, Literal

from pydantic import InstanceOf
from pydantic.json_schema import SkipJsonSchema

from ...domain.core.refusals import Unclear
from ...domain.ledger.account_names import account_for, default_account
from ...domain.ledger.budgets import budget_warnings, recently
from ...domain.ledger.categories import learned_categories
from ...domain.ledger.imports.attachments import Attachment, keep
from ...domain.ledger.imports.booking import Plan, book, give_accounts, is_booked, new_categories, plan
from ...domain.ledger.imports.history import Import
from ...domain.ledger.imports.layouts import remember, remembered
from ...domain.ledger.imports.matches import open_matches
from ...domain.ledger.imports.placing import compare, place
from ...domain.ledger.imports.scanned_receipts import transaction_of
from ...domain.ledger.statements import Options, Reading, Statement, Transaction, read_statement, unlocked
from ...domain.ledger.statements.mapping import NO_MAPPING, ColumnMapping, options_in
from ...domain.ledger.statements.outline import outline
from ...domain.ledger.statements.statement import ColumnName, CurrencyName, DateOrder, DecimalMark, Kinds, Spending
from ...language.reader.reading import Choice
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Phrase, Secret
from ..runtime.receipts import receipt
from ..runtime.views import View, table_of
from .parameters import Name
from .remarks import offer

Progress = Callable[[int, int], None]
"""Told the work done and the work in all."""

_SHOWN = 8


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import a statement", tags=("import",), timeout=600)
def import_statement(
    call: Call,
    statement: InstanceOf[Statement],
    date_order: DateOrder | None = None,
    spending: Spending | None = None,
    decimal: DecimalMark | None = None,
    currency: CurrencyName | None = None,
    date_column: ColumnName | None = None,
    amount_column: ColumnName | None = None,
    note_column: ColumnName | None = None,
    kinds: Kinds | None = None,
    member: ColumnName | None = None,
    account: Name = "",
    password: Secret = "",
    unreadable: Literal["ask", "skip"] = "ask",
    unbalanced: Literal["ask", "import"] = "ask",
    preview: bool = False,
    mapping: SkipJsonSchema[ColumnMapping] = "",
    suggested: SkipJsonSchema[ColumnMapping] = "",
    progress: SkipJsonSchema[Progress | None] = None,
) -> View:
    """Add the rows of a bank, card or wallet statement that the user does not have yet."""
    unit, voice = call.unit, call.voice
    columns = {"date_column": date_column, "amount_column": amount_column, "note_column": note_column, "member": member}
    options = Options(
        date_order=date_order, spending=spending, decimal=decimal, currency=currency, kinds=kinds, **columns
    )
    statement = unlocked(statement, password)
    if suggested and not mapping:
        raise _suggestion(statement, suggested, voice)
    options = Options.model_validate(options_in(mapping) | options.given)
    advance = _counter(progress, statement)
    reading = read_statement(
        statement,
        voice,
        unit.user.profile.currency,
        options,
        remembered=remembered(unit),
        name=unit.user.profile.name or "",
        skip_unreadable=unreadable == "skip",
        allow_unbalanced=unbalanced == "import",
        advance=advance,
    )
    placed = place(unit, reading, statement.name, account, asks=call.ledger.in_chat, preview=preview)
    made = plan(unit, reading.transactions)
    mood = "would" if preview else "did"
    lines = _account(reading, made, voice, mood)
    if names := new_categories(learned_categories(unit), made.new.values()):
        lines.append(voice.say(f"statement.{mood}.categories", names=_some(names, voice)))
    if preview:
        rows = [_cells(each, voice) for each in reading.transactions[:_SHOWN]]
        text = "\n".join([*lines, *("  ".join(row.values()) for row in rows)])
        return View(_data(reading, made), text, table_of(voice, "\n".join(lines), rows) if rows else None)
    if remember(unit, reading.layouts) and options.given:
        lines.append(voice.say("statement.will_remember"))
    _, held = book(unit, made, lambda rows: advance(2 * rows))
    if given := give_accounts(unit, made):
        lines.append(voice.say("statement.given_account", count=given))
    if count := len(made.new) + len(held) + given:
        days = [each.date for each in reading.transactions]
        account, part = next(iter(placed.items())) if len(placed) == 1 else ("", None)
        facts = {"name": statement.name, "account": account, "layout": part.layout if part else "", "row_count": count}
        uids = [*made.new, *made.matched, *made.known]
        unit.journal.add(Import, [facts | {"first_day": min(days), "last_day": max(days), "row_uids": uids}])
    lines += compare(unit, placed, waiting=len(held))
    lines += budget_warnings(unit, unit.journal.changes, since=recently(unit))
    if held:
        lines.append(offer(open_matches(unit, newest=len(held)), voice))
    return View(_data(reading, made), "\n".join(lines))


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import a receipt", tags=("import",))
def import_receipt(
    call: Call,
    picture: InstanceOf[Attachment],
    amount: Phrase = "",
    when: Phrase = "",
    currency: Phrase = "",
    note: Phrase = "",
    account: Name = "",
) -> View:
    """Record the payment in a picture that has been read, and keep the picture with its entry."""
    unit, voice = call.unit, call.voice
    if is_booked(unit, picture.id):
        return View({"imported": 0, "duplicates": 1, "to_merge": 0}, voice.say("picture.again", name=picture.name))
    transaction, remarks = transaction_of(unit, picture, amount=amount, when=when, currency=currency, note=note)
    default = default_account(unit)
    usual = default.name if default and default.currency == transaction.currency else ""
    transaction.account = account_for(unit, account, "account") if account else usual
    keep(unit, picture)
    earlier = len(unit.journal.changes)
    added, held = book(unit, plan(unit, [transaction]))
    told = offer(open_matches(unit, newest=1), voice) if held else receipt(unit.journal.changes[earlier:], voice)
    data = {"imported": len(added), "duplicates": 0, "to_merge": len(held), "entries": added}
    return View(data, "\n".join([told, *remarks, *budget_warnings(unit, unit.journal.changes[earlier:])]))


def _suggestion(statement: Statement, mapping: str, voice: Localizer) -> Unclear:
    """Shows each column that a model chose, with some of its values."""
    columns = {str(each.number): each.model_dump() for each in outline(statement, Options(), {}).columns}
    lines = [
        voice.say(f"statement.mapped.{name}", column=voice.say("statement.column", **columns[value]))
        if value in columns
        else voice.say(f"statement.mapped.{value}")
        for name, value in options_in(mapping).items()
        if value in columns or name == "spending"
    ]
    answers = {"use_mapping": mapping, "no_mapping": NO_MAPPING}
    choices = [Choice(label=voice.say(f"statement.{key}"), value=value) for key, value in answers.items()]
    return Unclear("statement.suggested", slot="mapping", choices=choices, name=statement.name, lines="\n".join(lines))


def _counter(progress: Progress | None, statement: Statement) -> Callable[[int], None]:
    """Storing a row takes about twice as long as reading it."""
    done, total = 0, 3 * sum(len(sheet.lines) for sheet in statement.sheets)

    def advance(work: int) -> None:
        nonlocal done
        done += work
        if progress:
            progress(done, total)

    return advance


def _data(reading: Reading, made: Plan) -> dict[str, Any]:
    return {
        "rows": len(reading.transactions) + len(reading.skipped) - reading.extra,
        "imported": len(made.new),
        "duplicates": made.duplicates,
        "to_merge": len(made.matched),
        "skipped": [{"line": line, "reason": reason} for line, reason in sorted(reading.skipped)],
    }


def _account(reading: Reading, made: Plan, voice: Localizer, mood: str) -> list[str]:
    counts = {"new": len(made.new), "duplicates": made.duplicates, "matched": len(made.matched)}
    counts["skipped"] = len(reading.skipped)
    parts = [voice.say(f"statement.{mood}.{name}", count=n) for name, n in counts.items() if n or name == "new"]
    rows = voice.say("statement.rows", count=sum(counts.values()) - reading.extra, parts=voice.listing(parts))
    by_reason: dict[str, list[int]] = defaultdict(list)
    for line, reason in sorted(reading.skipped):
        by_reason[reason].append(line)
    skipped = [
        voice.say(
            "statement.skipped", count=len(lines), lines=_some(lines, voice), why=voice.say(f"statement.reasons.{why}")
        )
        for why, lines in by_reason.items()
    ]
    remarks = [voice.say(each.key, **each.values) for each in reading.remarks]
    remarks += [voice.say("statement.extra", count=reading.extra)] if reading.extra else []
    return [rows, *([_totals(made.new.values(), voice)] if made.new else []), *skipped, *remarks]


def _totals(transactions: Iterable[Transaction], voice: Localizer) -> str:
    sums: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    days = set()
    for each in transactions:
        sums[each.kind][each.currency] += each.amount
        days.add(each.date)
    totals = [
        f"{voice.say(f'kinds.{kind}')} {' + '.join(voice.money(total, code) for code, total in sums[kind].items())}"
        for kind in ("expense", "income", "refund", "transfer")
        if kind in sums
    ]
    span = dict.fromkeys(voice.day(day) for day in (min(days), max(days)))
    return " · ".join([" – ".join(span), *totals])


def _some(lines: Sequence[int | str], voice: Localizer) -> str:
    return voice.listing([*map(str, lines[:_SHOWN]), *["…"] * (len(lines) > _SHOWN)])


def _cells(each: Transaction, voice: Localizer) -> dict[str, str]:
    kind, amount = voice.say(f"kinds.{each.kind}"), voice.money(each.amount, each.currency)
    return {"date": voice.day(each.date), "note": each.note[:50], "kind": kind, "amount": amount}
