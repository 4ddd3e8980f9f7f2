"""Saving, replacing, editing and forgetting memories."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, true

from ...language import Direction, read_duration
from ...language.facts import Fact, Statement, Type, end_of, is_allergy, read_statement
from ..core.matching import has_words
from ..core.refusals import Refusal
from ..core.unit_of_work import Selection, UnitOfWork
from .contradictions import Contradictions, profile_facts
from .memory import IMPORTANCE, Memory, indexed, is_current, memories
from .recall import Recall
from .relations import Relations
from .rivals import rivals_of
from .search.query import Query

MAX_SOURCE = 500


@dataclass(frozen=True)
class Saved:
    memory: Memory
    is_new: bool
    replaced: Sequence[Memory] = ()
    kept: Sequence[Memory] = ()
    """What was still true in the replaced ones, as memories of its own."""
    rivals: Sequence[Memory] = ()
    """Those that it may replace as well. Only the user can say."""


@dataclass(frozen=True)
class Memories:
    unit: UnitOfWork

    def save(
        self,
        content: str,
        *,
        replaces: int | None = None,
        until: str = "",
        kind: Type | None = None,
        importance: int | None = None,
        source: str = "",
        facts: Sequence[Fact] = (),
    ) -> Saved:
        """Store these very words, unless they are known, and retire what they contradict."""
        unit, statement = self.unit, self.read(content)
        facts = facts or statement.facts
        expires_at = self.end(until) if until and not is_allergy(content) else statement.until
        named = self._current(Selection(ids=[replaces])) if replaces else []
        clashes = Contradictions(unit, facts, passing=expires_at is not None, content=content)
        if known := clashes.repeated():
            others = [each for each in named if each.id != known.id]
            for each in others:
                unit.journal.change(each, replaced_at=unit.moment, replaced_by=known.uid)
            importance = importance or _chosen_importance([known, *others])
            return Saved(self._confirmed(known, expires_at, importance, source), is_new=False, replaced=others)

        row = self.row(content, statement, [*clashes.carried(), *facts], kind, expires_at, source)
        implied = [each for each in clashes.contradicted if each.id != replaces]
        importance = importance or _chosen_importance([*named, *implied]) or row["importance"]
        [memory] = unit.journal.add(Memory, [row | {"importance": importance}])
        for each in named:
            unit.journal.change(each, replaced_at=unit.moment, replaced_by=memory.uid)
        kept = self.retire(implied, clashes, by=memory)
        rivals = (each for each in rivals_of(unit, memory) if each.id < memory.id)
        exposed = [each for each in rivals if each.expires_at or not expires_at]
        return Saved(memory, True, [*named, *implied], kept, exposed)

    def read(self, content: str) -> Statement:
        return read_statement(content, self.unit.now, self.unit.voice.region)

    def row(
        self,
        content: str,
        statement: Statement,
        facts: Sequence[Fact],
        kind: Type | None = None,
        expires_at: datetime | None = None,
        source: str = "",
    ) -> dict[str, Any]:
        """A new memory's columns. Whatever its teller takes it for, an allergy is a constraint."""
        kind = statement.type if kind is None or (statement.type == "constraint" and is_allergy(content)) else kind
        return indexed(content, facts) | {
            "type": kind,
            "importance": IMPORTANCE[kind],
            "source": source[:MAX_SOURCE],
            "held_from": statement.since or self.unit.moment,
            "expires_at": expires_at,
        }

    def retire(self, old: Sequence[Memory], clashes: Contradictions, by: Memory | None = None) -> list[Memory]:
        """Returns the memories that keep whatever else they said."""
        rests = []
        with self.unit.journal.side_effects():
            for each in old:
                ended = max(by.held_from, each.held_from) if by else self.unit.moment
                self.unit.journal.change(each, replaced_at=ended, replaced_by=by and by.uid)
                if rest := clashes.rest_of(each):
                    statement = self.read(rest)
                    row = self.row(rest, statement, statement.facts, None, each.expires_at, each.source)
                    rests.append(row | each.model_dump(include={"origin", "confidence", "held_from"}))
        return self.unit.journal.add(Memory, rests)

    def follow_profile(self, fields: Sequence[str]) -> list[Memory]:
        """Retire the memories that these fields of the profile now contradict, and return them."""
        clashes = Contradictions(self.unit, profile_facts(self.unit.user.profile, fields))
        self.retire(clashes.contradicted, clashes)
        return clashes.contradicted

    def append(self, selection: Selection, content: str) -> list[Memory]:
        joined = self.unit.voice.say("format.semicolon").join
        return [self._edit(each, joined([each.content, content]), {}) for each in self._current(selection)]

    def update(
        self, selection: Selection, content: str, kind: Type | None, importance: int | None, until: str
    ) -> list[Memory]:
        """Edit in place, leaving no history. What the user has edited is no longer a guess."""
        values: dict[str, Any] = {"type": kind, "importance": importance}
        values = {name: value for name, value in values.items() if value}
        if until:
            values["expires_at"] = None if until == "never" else self.end(until)
        if not (content or values):
            raise Refusal("memory.nothing_to_change")
        return [self._edit(each, content or each.content, values) for each in self._current(selection)]

    def forget(self, selection: Selection) -> list[Memory]:
        """With scope "all", their history too."""
        found = self.find(selection)
        self.unit.journal.remove(found)
        return found

    def reject(self, selection: Selection) -> tuple[list[Memory], list[Memory]]:
        """Remove what was wrongly learned, and bring back what it replaced. Returns both."""
        learned = memories.c.origin == "learned"
        found = self.unit.choose(Memory, selection, learned, is_current(self.unit.moment), self._matching(selection))
        replaced = self.replaced_by([each for each in found if not each.replaced_at])
        self.unit.journal.remove(found)
        with self.unit.journal.side_effects():
            return found, [self.unit.journal.change(each, replaced_at=None, replaced_by=None) for each in replaced]

    def find(self, selection: Selection) -> list[Memory]:
        """Words pick among the current memories, or among the past ones if no current one has them."""
        matching, current = self._matching(selection), is_current(self.unit.moment)
        past_only = selection.match and not self.unit.newest(Memory, matching, current, limit=1)
        return self.unit.choose(
            Memory, selection, matching, true() if selection.scope == "all" or past_only else current
        )

    def recent(self, limit: int | None, kind: Type | None = None, *, learned: bool = False) -> list[Memory]:
        """The latest current ones, oldest first."""
        where = [memories.c.type == kind] if kind else []
        where += [memories.c.origin == "learned"] if learned else []
        return self.unit.newest(Memory, is_current(self.unit.moment), *where, limit=limit)[::-1]

    def replaced_by(self, later: Sequence[Memory]) -> list[Memory]:
        return self.unit.newest(Memory, memories.c.replaced_by.in_([each.uid for each in later]), limit=None)

    def has(self, words: str) -> bool:
        return Recall(self.unit).has(words)

    def _edit(self, memory: Memory, content: str, values: dict[str, Any]) -> Memory:
        if is_allergy(content):
            if values.get("expires_at"):
                raise Refusal("memory.allergy_stays")
            values = {"type": self.read(content).type} | values | {"expires_at": None}
        if content != memory.content:
            values = values | indexed(content, self.read(content).facts)
        told = {"origin": "told", "confidence": 1} if memory.origin == "learned" else {}
        return self.unit.journal.change(memory, **values, **told)

    def _confirmed(self, known: Memory, expires_at: datetime | None, importance: int | None, source: str) -> Memory:
        """Said again, a guess becomes certain and a passing thing may last longer. What is left unsaid stays."""
        given = {"expires_at": expires_at, "importance": importance}
        values: dict[str, Any] = {name: new for name, new in given.items() if new and new != getattr(known, name)}
        if known.origin == "learned":
            values |= {"origin": "told", "confidence": 1, "source": source[:MAX_SOURCE]}
        if not values:
            return known
        with self.unit.journal.side_effects():
            return self.unit.journal.change(known, **values)

    def end(self, words: str) -> datetime:
        length = None if words[:4].isdigit() else read_duration(words)
        end = self.unit.moment + length if length else end_of(self.unit.time(words, Direction.FORWARD))
        if end <= self.unit.moment:
            raise Refusal("memory.already_over", words=words)
        return end

    def _current(self, selection: Selection) -> list[Memory]:
        found = self.unit.choose(Memory, selection, is_current(self.unit.moment), self._matching(selection))
        if past := [each for each in found if each.replaced_at]:
            raise Refusal("memory.is_history", id=past[0].id)
        return found

    def _matching(self, selection: Selection) -> ColumnElement[bool]:
        """Those with the words, and those that answer them: "where I live" is "I moved to Leeds"."""
        if not selection.match:
            return true()
        worded = has_words(memories.c.content, selection.match)
        if self.unit.newest(Memory, worded, is_current(self.unit.moment), limit=1):
            return worded
        paths = Relations(self.unit).answer(Query(selection.match))
        return worded | memories.c.id.in_([path.memories[-1].id for path in paths])


def _chosen_importance(held: Sequence[Memory]) -> int | None:
    """The first that the user set, which passes to whatever takes that memory's place."""
    return next((each.importance for each in held if each.importance != IMPORTANCE[each.type]), None)
