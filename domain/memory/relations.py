"""Following facts from one person or thing to the next. Every fact belongs to a memory, and holds while that does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...language.facts import ME, Fact, asks_about_others, asks_of, is_role, names_in
from ..core.unit_of_work import UnitOfWork
from .memory import Memory, is_current, memories
from .search.query import Query, plain_terms

MAX_HOPS = 3
_MOST_READ = 5000
_MOST_PATHS = 50


@dataclass(frozen=True)
class Hop:
    fact: Fact
    memory: Memory | None
    """None for the step to someone known only as "my sister"."""


@dataclass(frozen=True)
class Path:
    hops: tuple[Hop, ...]
    at: str
    left: frozenset[str]
    """The question's words that are not accounted for yet."""

    @property
    def memories(self) -> list[Memory]:
        return list({hop.memory.id: hop.memory for hop in self.hops if hop.memory}.values())


@dataclass(frozen=True)
class Relations:
    unit: UnitOfWork
    past: bool = False
    """The last hop is one that no longer holds."""

    def answer(self, query: Query) -> list[Path]:
        """The shortest paths that account for every word of the question."""
        names = names_in(query.text)
        hops = self._hops([ME, *names])
        known = {name for hop in hops for name in (hop.fact.subject, hop.fact.object)}
        starts = [name for name in names if name in known and name != ME and query.words & set(plain_terms(name))]
        paths = [Path((), name, query.words - set(plain_terms(name))) for name in starts]
        if not asks_about_others(query.text):
            paths.append(Path((), ME, query.words))
        for _ in range(MAX_HOPS):
            paths = [longer for path in paths for longer in _continued(path, hops, query)][:_MOST_PATHS]
            if not paths:
                break
            if found := [path for path in paths if self._is_answer(path, query)]:
                return found
            paths = [path for path in paths if self._holds(path.hops[-1])]
            hops = self._hops([path.at for path in paths])
        return []

    def _is_answer(self, path: Path, query: Query) -> bool:
        last = path.hops[-1]
        # A sister's name is what the sister hop leads to.
        left = path.left - query.words_for("name") if is_role(last.fact.relation) else path.left
        return not left and last.memory is not None and self._holds(last) != self.past and _is_in_order(path, query)

    def _holds(self, hop: Hop) -> bool:
        return hop.memory is None or hop.memory.status(self.unit.moment) == "current"

    def _hops(self, entities: Sequence[str]) -> list[Hop]:
        where = [memories.c.entities.overlap(entities)] + ([] if self.past else [is_current(self.unit.moment)])
        found = self.unit.newest(Memory, *where, limit=_MOST_READ) if entities else []
        return [Hop(fact, memory) for memory in reversed(found) for fact in memory.facts]


def _continued(path: Path, hops: Sequence[Hop], query: Query) -> Iterator[Path]:
    unnamed = [
        Hop(Fact(subject=path.at, relation=role, object=f"{path.at}/{role}", value=""), None)
        for role in {relation for relation, _ in query.relations if is_role(relation)}
    ]
    for hop in (*hops, *unnamed):
        fact = hop.fact
        # Backwards only from a name in the question: "who lives in Lisbon?"
        backwards = fact.object == path.at != ME and not path.hops
        if fact.subject != path.at and not backwards:
            continue
        own = Query(fact.relation).words
        named = query.words_for(fact.relation) or (own if own <= query.words else set())
        if named & path.left or (hop.memory and not path.hops and not path.left):
            yield Path((*path.hops, hop), fact.subject if backwards else fact.object, path.left - named)
    # What was said of "my sister" was said of Anna, if that is her name.
    if not path.hops and path.at != ME:
        roles = [hop for hop in hops if hop.fact.subject == ME and is_role(hop.fact.relation)]
        for hop in roles:
            if hop.fact.object == path.at and sum(each.fact.key == hop.fact.key for each in roles) == 1:
                yield Path((hop,), hop.fact.key, path.left)


def _is_in_order(path: Path, query: Query) -> bool:
    """My sister's boss is not my boss's sister."""
    walked = [hop.fact.relation for hop in path.hops if is_role(hop.fact.relation)]
    asked = [relation for relation, _ in query.relations if is_role(relation)]
    return len(asked) < 2 or walked == (asked[::-1] if asks_of(query.text) else asked)
