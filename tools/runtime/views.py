"""What a reading tool found, as data and as the user is shown it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from ...domain.core.records import Record
from ...language.reader.reading import Question, Rows
from ...language.wording import Localizer

MAX_SHOWN = 30


class Table(BaseModel, frozen=True):
    """The same content as a view's text, for screens that can draw columns."""

    title: str
    columns: dict[str, str]
    """Headings, by column name."""
    rows: list[dict[str, str]]
    footer: str = ""


@dataclass(frozen=True)
class View:
    """A tool that returns one needs no model to word its result."""

    data: Any
    text: str = ""
    """Where a write leaves this empty, its receipt is shown."""
    table: Table | None = None
    shown: Rows | None = None
    next_thread: str | None = None
    """The thread that the user's next message should go to."""
    links: Sequence[str] = ()
    """Addresses that came from outside as they are, which a model may therefore open without asking."""
    footnote: str = ""
    """Goes under a model's words where only the model saw this result: its sources, or a credit that is owed."""
    card: dict[str, Any] | None = None
    """JSON values for a card of the tool's own on the web page. Its `kind` names a file in app/web/static/cards."""
    preview: str = ""
    """What a proposal shows under the rows that a write would change, where those do not say it all."""
    question: Question | None = None
    """What to ask the user, now that the call is done."""
    missed: bool = False
    """A search found nothing that fits, so a model is asked, if there is one."""
    untrusted: bool = False
    """This time it holds text that a stranger may have written."""

    def with_notes(self, notes: Iterable[str]) -> "View":
        """With more lines under its text, and under its table."""
        lines = list(notes)
        table = self.table and self.table.model_copy(update={"footer": "\n".join([self.table.footer, *lines]).strip()})
        return replace(self, text="\n".join([self.text, *lines]), table=table)


def rows_of(records: Sequence[Record]) -> Rows | None:
    if not records:
        return None
    same = [each for each in records if type(each) is type(records[-1])][:MAX_SHOWN]
    return Rows(domain=same[0].domain, ids=[each.id for each in same], labels=[each.label[:500] for each in same])


def listing(voice: Localizer, records: Sequence[Record], *, title: str, empty: str, from_end: bool = False) -> View:
    """A list of rows, of which the user is shown the first MAX_SHOWN, or with `from_end` the last."""
    if not records:
        return View([], empty)
    shown = records[-MAX_SHOWN:] if from_end else records[:MAX_SHOWN]
    footer = voice.say("list.more", count=len(records) - len(shown)) if len(shown) < len(records) else ""
    text = "\n".join(filter(None, [title, *(each.line(voice) for each in shown), footer]))
    cells = [{"id": str(each.id)} | each.cells(voice) for each in shown]
    return View(list(records), text, table_of(voice, title, cells, footer) if len(shown) > 1 else None, rows_of(shown))


def single(voice: Localizer, records: Sequence[Record], *, empty: str) -> View:
    return View(records[0], records[0].line(voice), shown=rows_of(records[:1])) if records else View(None, empty)


def table_of(voice: Localizer, title: str, rows: list[dict[str, str]], footer: str = "") -> Table:
    columns = {name: voice.say(f"columns.{name}") for name in rows[0]}
    return Table(title=title, columns=columns, rows=rows, footer=footer)
