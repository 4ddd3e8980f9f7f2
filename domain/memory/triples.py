"""Importing facts in bulk. Each becomes a memory, so it is searched, replaced, forgotten and exported as any other."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...language.facts import Fact, Statement, fact_of
from ..core.text import Storable
from ..core.unit_of_work import UnitOfWork
from .contradictions import Contradictions
from .memories import Memories
from .memory import Memory

LONGEST = 200
MAX_TRIPLES = 20_000

Phrase = Annotated[Storable, Field(min_length=1, max_length=LONGEST)]


class Triple(BaseModel, frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True):
    subject: Phrase
    relation: Phrase
    object: Phrase


class TripleFile(BaseModel, frozen=True):
    name: Storable = ""
    triples: Annotated[list[Triple], Field(max_length=MAX_TRIPLES)]


@dataclass(frozen=True)
class Imported:
    added: int
    known: int
    replaced: int


def import_triples(unit: UnitOfWork, file: TripleFile) -> Imported:
    """They replace the memories that they contradict, but not each other: a file has no before and after."""
    store = Memories(unit)
    held = [fact for memory in store.recent(None) for fact in memory.facts]
    seen, subjects = (
        set(map(_identity, held)),
        {name for fact in held for name in (fact.subject, fact.object, fact.key)},
    )
    rows: list[dict[str, Any]] = []
    clashing: dict[int, tuple[Memory, Contradictions, int]] = {}
    stated = [(triple, fact_of(triple.subject, triple.relation, triple.object)) for triple in file.triples]
    wanted = {_identity(fact) for _, facts in stated for fact in facts}
    for triple, facts in stated:
        if _identity(facts[-1]) in seen:
            continue
        seen.add(_identity(facts[-1]))
        content = " · ".join((triple.subject, triple.relation, triple.object))
        kind = "constraint" if facts[-1].key == "me/allergy" else "fact"
        row = store.row(content, Statement(kind), facts, source=file.name)
        rows.append(row | {"origin": "imported"})
        if facts[-1].subject in subjects:
            clashes = Contradictions(unit, facts)
            outdated = (old for old in clashes.contradicted if _identity(old.facts[-1]) not in wanted)
            clashing |= {old.id: (old, clashes, len(rows) - 1) for old in outdated}
    added = unit.journal.add(Memory, rows)
    for old, clashes, place in clashing.values():
        store.retire([old], clashes, by=added[place])
    return Imported(len(added), len(file.triples) - len(added), len(clashing))


def _identity(fact: Fact) -> tuple[str, str, bool]:
    return fact.key, fact.object, fact.denied
