"""Questions to the databases that the admin has named. Whoever may use a source sees all the rows of its tables."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import Field

from ...adapters.pages import one_line
from ...adapters.sql_sources import MAX_ROWS, MAX_VALUE, QueryFailed, Reader, Unreachable, reading
from ...domain.core.refusals import Refusal
from ...settings import SqlSource
from ..errand import Errand
from ..ledger.sql import cell
from ..runtime.declaration import Need, Risk, Toolset, tool
from ..runtime.parameters import Phrase
from ..runtime.views import MAX_SHOWN, Table, View

ROOM = 8000

_READING: dict[str, Any] = {
    "risk": Risk.READ,
    "tags": ("sql",),
    "timeout": 40,
    "rare": True,
    "waits": True,
    "untrusted": True,  # Customers write a shop's rows.
    "room": ROOM,
    "needs": Need("DAYKEEPER_SQL_SOURCES", lambda settings: settings.sql_sources),
}


@tool(Toolset.CONVERSATION, title="List a database's tables", **_READING)
def sql_list_tables(errand: Errand, source: Phrase = "") -> View:
    """The outside databases that the user may query, with their dialects and tables."""
    lines = []
    for name in [source] if source else _permitted(errand):
        try:
            with _opened(errand, name) as (_, reader):
                about = " · ".join(filter(None, [reader.dialect, _permitted(errand)[name].description]))
                lines.append(f"{name} ({about}): {one_line(', '.join(reader.tables))}")
        except Refusal as refusal:
            if source:
                raise
            lines.append(refusal.worded(errand.voice))  # One that is down must not hide the others.
    return View(text := "\n".join(lines), text)


@tool(Toolset.CONVERSATION, title="Describe a table", **_READING)
def sql_describe_table(errand: Errand, table: Phrase, source: Phrase = "") -> View:
    """A table's columns, types and keys."""
    with _opened(errand, source) as (name, reader):
        if table not in reader.tables:
            raise Refusal("database.no_such_table", source=name, table=table)
        columns = reader.columns(table)
    headings = [errand.voice.say(f"database.columns.{each}") for each in ("name", "type", "note")]
    text, drawn = _tabled(f"{name} · {table}", headings, _cells(each.values() for each in columns))
    return View(text, text, drawn)


@tool(Toolset.CONVERSATION, title="Query a database", **_READING)
def sql_query(errand: Errand, sql: Annotated[str, Field(min_length=1)], source: Phrase = "") -> View:
    """One SELECT on an outside database, in its dialect. Look at its tables first. At most 100 rows."""
    from ...storage.sql_guard import Forbidden, Guard  # sqlglot is slow to load.

    with _opened(errand, source) as (name, reader):
        guard = Guard(reader.dialect, reader.relations)
        try:
            query = guard.checked(sql)
        except Forbidden as error:
            raise Refusal("database.forbidden", reason=error) from None
        headings, rows = reader.rows(lambda most: guard.sql(guard.capped(query, most)))
    say, cells = errand.voice.say, _cells(rows[:MAX_ROWS])
    more, hidden = len(rows) > MAX_ROWS, len(cells) - MAX_SHOWN
    footer = (
        say("sql.more" if more else "list.more", count=hidden)
        if hidden > 0
        else ""
        if rows
        else say("database.nothing")
    )
    text, table = _tabled(name, headings, cells[:MAX_SHOWN], footer)
    # As one text, of which a model sees far more than it does of a list.
    data = {"count": len(cells), "more": more, "rows": "\n".join(map(" | ".join, [table.columns.values(), *cells]))}
    card = {"kind": "query", "sql": sql, "table": table}
    return View(data, text, table, footnote=say("database.from", source=name), card=card)


def _cells(rows: Iterable[Iterable[Any]]) -> list[list[str]]:
    return [list(map(_shown, row)) for row in rows]


def _shown(value: Any) -> str:
    is_cut = isinstance(value, str | bytes) and len(value) > MAX_VALUE
    if isinstance(value, bytes):
        return f"(>{MAX_VALUE} B)" if is_cut else f"({len(value)} B)"
    return f"{one_line(value[:MAX_VALUE])}…" if is_cut else one_line(cell(value))


def _tabled(title: str, headings: list[str], rows: list[list[str]], footer: str = "") -> tuple[str, Table]:
    columns = {str(number): one_line(name)[:200] for number, name in enumerate(headings)}
    table = Table(
        title=title, columns=columns, rows=[dict(zip(columns, row, strict=True)) for row in rows], footer=footer
    )
    return "\n".join(filter(None, [title, *map(" | ".join, [columns.values(), *rows]), footer])), table


def _permitted(errand: Errand) -> dict[str, SqlSource]:
    user, sources = errand.user, errand.outside.settings.sql_sources
    permitted = {name: each for name, each in sources.items() if user.role == "admin" or {user.id, "*"} & {*each.users}}
    if not permitted:
        raise Refusal("database.none")
    return permitted


@contextmanager
def _opened(errand: Errand, name: str) -> Iterator[tuple[str, Reader]]:
    """A source that the user may not use is refused in the same words as one that does not exist."""
    sources = _permitted(errand)
    name = name or (next(iter(sources)) if len(sources) == 1 else "")
    if name not in sources:
        raise Refusal("database.which", sources=errand.voice.listing(list(sources)))
    try:
        with reading(name, sources[name]) as reader:
            yield name, reader
    except Unreachable:
        raise Refusal("database.unreachable", source=name) from None
    except QueryFailed as error:
        raise Refusal("database.failed", source=name, reason=one_line(str(error))) from None
