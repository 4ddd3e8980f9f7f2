"""SQL that a model wrote, for what the fixed tools cannot ask. A call's arguments are the model's plan.

Reading and writing are two tools, because a question is offered only tools that cannot change anything.
"""

from decimal import Decimal
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from ...domain.core.refusals import Unclear
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Phrase
from ..runtime.views import MAX_SHOWN, Table, View
from .parameters import MONEY
from .remarks import with_remarks

SURE_ENOUGH = 0.6
_PLACES = 4

Confidence = Annotated[float, Field(ge=0, le=1)]


@tool(Toolset.LEDGER, risk=Risk.READ, title="Query the ledger", tags=MONEY, rare=True, timeout=20)
def ledger_text2sql(
    call: Call, confidence: Confidence, sql: str = "", meaning: Phrase = "", question: Phrase = ""
) -> View:
    """One Postgres SELECT, if no other tool fits, on ledger(id, date, kind, amount, currency, spending, category,
    note, merchant, tags text[], account, to_account, person, loan). spending is expenses less refunds. Group sums by
    currency. meaning says what it finds and question what to ask if confidence (0-1) is low, in the user's language.
    """
    from ...domain.ledger.sql_writes import ask  # sqlglot is slow to load.

    _ask_if_unsure(confidence, question)
    found, voice = ask(call.unit, sql), call.voice
    if not found.rows:
        return View(found, "\n".join(filter(None, [meaning, voice.say("sql.nothing")])))
    rows = [[cell(value) for value in row] for row in found.rows[:MAX_SHOWN]]
    hidden = len(found.rows) - len(rows)
    footer = voice.say("sql.more" if found.more else "list.more", count=hidden) if hidden else ""
    columns = {str(number): name for number, name in enumerate(found.columns)}
    title = meaning or voice.say("sql.result")
    table = Table(
        title=title, columns=columns, rows=[dict(zip(columns, row, strict=True)) for row in rows], footer=footer
    )
    lines = [title, *(" | ".join(row) for row in (found.columns, *rows)), footer]
    return View(found, "\n".join(filter(None, lines)), table)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Change entries by a query", tags=MONEY, rare=True, timeout=60)
def ledger_text2sql_write(
    call: Call, confidence: Confidence, sql: str = "", meaning: Phrase = "", question: Phrase = ""
) -> View:
    """As ledger_text2sql, with one UPDATE, DELETE or INSERT. The user sees the rows and must confirm."""
    from ...domain.ledger.sql_writes import apply

    _ask_if_unsure(confidence, question)
    call.ask_first(call.voice.say("sql.preview", meaning=meaning or sql[:200]))
    return with_remarks(call, partial(apply, call.unit, sql))


def _ask_if_unsure(confidence: float, question: str) -> None:
    if confidence < SURE_ENOUGH:
        raise Unclear("question.own" if question else "sql.unsure", slot=None, text=question)


def cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    if isinstance(value, Decimal) and value.is_finite() and int(value.as_tuple().exponent) < -_PLACES:
        whole, _, fraction = f"{value:.{_PLACES}f}".partition(".")  # An average comes with sixteen.
        return f"{whole}.{fraction.rstrip('0'):0<2}"
    return "" if value is None else str(value)[:200]
