"""Saving, finding and forgetting memories."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sqlalchemy import Column, ColumnElement, Index, Text, func, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from ...language.keywords import keywords
from ..matching import has_words
from ..records import Record, record_table
from ..refusals import Refusal
from ..unit import Selection, Unit
from .ranking import rank

MAX_CONTENT = 4000

memories = record_table(
    "memories",
    Column("content", Text, nullable=False),
    Column("terms", ARRAY(Text), nullable=False),
    Index("memories_by_term", "terms", postgresql_using="gin"),
)


class Memory(Record, frozen=True):
    table: ClassVar = memories
    noun: ClassVar = "memory"
    domain: ClassVar = "memory"

    content: str

    @property
    def label(self) -> str:
        return self.content


def indexed(content: str) -> dict[str, Any]:
    """The columns that store this content."""
    if len(content) > MAX_CONTENT:
        raise Refusal("memory.too_long", limit=MAX_CONTENT)
    return {"content": content, "terms": [term[:100] for term in keywords(content)]}  # An index entry has a size limit.


@dataclass(frozen=True)
class Memories:
    unit: Unit

    def save(self, content: str, replaces: int | None = None) -> Memory:
        """Saying a thing twice stores it once."""
        if replaces:
            [old] = self.unit.choose(Memory, Selection(ids=[replaces]))
            return self.unit.journal.change(old, **indexed(content))
        known = self.unit.newest(Memory, memories.c.content == content, limit=1)
        return (known or self.unit.journal.add(Memory, [indexed(content)]))[0]

    def append(self, selection: Selection, content: str) -> list[Memory]:
        joined = self.unit.voice.say("format.semicolon").join
        found = self._select(selection)
        return [self.unit.journal.change(each, **indexed(joined([each.content, content]))) for each in found]

    def forget(self, selection: Selection) -> list[Memory]:
        found = self._select(selection)
        self.unit.journal.remove(found)
        return found

    def recent(self, limit: int | None) -> list[Memory]:
        """The latest ones, oldest first."""
        return self.unit.newest(Memory, limit=limit)[::-1]

    def search(self, query: str, limit: int) -> list[Memory]:
        """The best matches first; none where no memory shares a word with the query."""
        wanted, mine = sorted(set(keywords(query))), memories.c.user_id == self.unit.user.id
        sharing = select(memories.c.id, memories.c.terms).where(mine, memories.c.terms.overlap(wanted))
        candidates = {row.id: row.terms for row in self.unit.connection.execute(sharing)}
        if not candidates:
            return []
        count = self.unit.connection.execute(select(func.count()).where(mine)).scalar_one()
        best = rank(wanted, candidates, count)[:limit]
        found = self.unit.newest(Memory, memories.c.id.in_(best), limit=None)
        return sorted(found, key=lambda memory: best.index(memory.id))

    def has(self, words: str) -> bool:
        return bool(self.search(words, 1))

    def _select(self, selection: Selection) -> list[Memory]:
        return self.unit.choose(Memory, selection, self._matching(selection.match))

    def _matching(self, match: str) -> ColumnElement[bool]:
        return has_words(memories.c.content, match) if match else true()
