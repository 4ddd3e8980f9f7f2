"""SQL that a model wrote for the ledger. A write never runs: it becomes a query for rows that the ledger then changes.

Import this lazily: it loads sqlglot.
"""

from decimal import Decimal
from typing import Any, get_args

from sqlalchemy import func, select
from sqlglot import exp

from ...storage.sql_guard import Forbidden, Guard
from ..core.refusals import Refusal
from ..core.text import is_storable
from ..core.unit_of_work import Selection, UnitOfWork
from .entries import MAX_NAME, MAX_NOTE, Entry, Kind, entries
from .finding import mine
from .ledger import Edit, Ledger
from .sql_confinement import RELATION, Found, run_confined
from .words import tag_from

MAX_READ = 200
MAX_WRITTEN = 1000

_GUARD = Guard("postgres", frozenset({RELATION}), writes=True)
_WRITABLE = ("date", "kind", "amount", "currency", "category", "note", "merchant", "tags", "account", "to_account")


def ask(unit: UnitOfWork, sql: str) -> Found:
    statement = _checked(unit, sql)
    if not isinstance(statement, exp.Query):
        raise Refusal("sql.is_write")
    named = {column.name.lower() for column in statement.find_all(exp.Column)}
    if statement.find(exp.Sum, exp.Avg) and named & {"amount", "spending"} and "currency" not in named:
        currencies = select(func.count(entries.c.currency.distinct())).where(mine(unit))
        if unit.connection.execute(currencies).scalar_one() > 1:
            raise Refusal("sql.mixed_currencies")
    return run_confined(unit, _GUARD.sql(statement), MAX_READ)


def apply(unit: UnitOfWork, sql: str) -> list[Entry]:
    statement, ledger = _checked(unit, sql), Ledger(unit)
    if isinstance(statement, exp.Insert):
        return unit.journal.add(Entry, [_new_row(ledger, values) for values in _inserted(unit, statement)])
    if not isinstance(statement, exp.Update | exp.Delete):
        raise Refusal("sql.is_read")
    assigned = [(_target(each), each.expression) for each in statement.expressions]
    columns = [exp.column("id", statement.this.alias_or_name), *(value for _, value in assigned)]
    query = exp.select(*columns).from_(statement.this).where(statement.args.get("where"))
    query.set("with_", statement.args.get("with_"))
    new_values = {number: values for number, *values in _rows(unit, query)}
    selection = Selection(ids=list(new_values))
    if isinstance(statement, exp.Delete):
        return ledger.delete(selection)
    names = [name for name, _ in assigned]
    found = unit.choose(Entry, selection)
    return ledger.update_each([(each, _edit(each, _values(names, new_values[each.id]))) for each in found])


def _checked(unit: UnitOfWork, sql: str) -> Any:
    try:
        statement = _GUARD.checked(sql)
    except Forbidden as error:
        raise Refusal("sql.forbidden", reason=error) from error
    # The server's today is not the user's.
    now = {exp.CurrentDate: ("date", unit.now.date()), exp.CurrentTimestamp: ("timestamp", f"{unit.now:%F %T}")}
    for node in list(statement.find_all(*now)):
        kind, value = now[type(node)]
        node.replace(exp.cast(exp.Literal.string(value), kind))
    return statement


def _target(assignment: Any) -> str:
    name = assignment.this.name.lower() if isinstance(assignment, exp.EQ) else ""
    return _writable(name if isinstance(assignment.this, exp.Column) else assignment.sql())


def _writable(name: str) -> str:
    if name not in _WRITABLE:
        raise Refusal("sql.not_writable", name=name[:MAX_NAME], known=", ".join(_WRITABLE))
    return name


def _rows(unit: UnitOfWork, query: Any) -> list[list[Any]]:
    found = run_confined(unit, _GUARD.sql(query), MAX_WRITTEN)
    if found.more:
        raise Refusal("sql.too_many", limit=MAX_WRITTEN)
    if not found.rows:
        raise Refusal("sql.no_rows")
    return found.rows


def _inserted(unit: UnitOfWork, statement: exp.Insert) -> list[dict[str, Any]]:
    names = [_writable(each.name.lower()) for each in statement.this.expressions]
    if not statement.expression:
        raise Refusal("sql.no_rows")
    source = exp.Subquery(this=statement.expression, alias=exp.TableAlias(this=exp.to_identifier("added")))
    query = exp.select("*").from_(source)
    query.set("with_", statement.args.get("with_"))
    rows = _rows(unit, query)
    if "amount" not in names or len(rows[0]) != len(names):
        raise Refusal("sql.name_columns")
    return [_values(names, row) for row in rows]


def _values(names: list[str], row: list[Any]) -> dict[str, Any]:
    """A row as a tool would have been given it, under a tool's limits."""
    values: dict[str, Any] = {}
    for name, value in zip(names, row, strict=True):
        items = value if name == "tags" else [value]
        texts = [_text(each) for each in items] if isinstance(items, list) else [""]
        limit = MAX_NOTE if name == "note" else MAX_NAME
        fits = all(0 < len(each) <= limit and is_storable(each) for each in texts)
        if not fits or (name == "kind" and value not in get_args(Kind)):
            raise Refusal("sql.bad_value", name=name, value=str(value)[:MAX_NAME])
        values[name] = texts if name == "tags" else texts[0]
    if "amount" in values:
        values["amount"] += "*1"  # The result of a sum, which may be rounded to its currency.
    if "date" in values:
        values["when"] = values.pop("date")[:10]
    return values


def _text(value: Any) -> str:
    if value is None or isinstance(value, list | bool):
        return ""
    return value.strip() if isinstance(value, str) else f"{Decimal(value):f}"


def _edit(entry: Entry, values: dict[str, Any]) -> Edit:
    dropped = [tag for tag in entry.tags if tag not in map(tag_from, values.get("tags", entry.tags))]
    return Edit(**values, untag=dropped)


def _new_row(ledger: Ledger, values: dict[str, Any]) -> dict[str, Any]:
    return ledger.row(values.pop("amount"), values.pop("note", ""), **values)
