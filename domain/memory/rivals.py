"""Current memories that may be about the same thing, and say different things of it."""

from ...language.facts import Fact, read_topic
from ..core.unit_of_work import UnitOfWork
from .memory import Memory, is_current, memories
from .search.query import Query
from .search.texts import Texts

_MOST_COMPARED = 20


def alike(unit: UnitOfWork, content: str) -> list[Memory]:
    """The current memories that are worded most like a text with a topic, the newest first."""
    if not read_topic(content):
        return []
    texts = Texts(unit, memories, is_current(unit.moment))
    best = texts.best(texts.weigh(Query(content).terms), _MOST_COMPARED)
    return unit.newest(Memory, memories.c.id.in_(best), limit=None) if best else []


def rivals_of(unit: UnitOfWork, memory: Memory) -> list[Memory]:
    """Older and newer ones, the newest first."""
    others = (each for each in alike(unit, memory.content) if each.id != memory.id)
    return [each for each in others if _may_replace(*sorted((memory, each), key=lambda one: -one.id))]


def _may_replace(new: Memory, old: Memory) -> bool:
    topic, held = read_topic(new.content), read_topic(old.content)
    if not (topic and held and topic.may_replace(held)):
        return False
    if not (new.facts and old.facts):
        return True
    return _may_clash(new.facts[-1], old.facts[-1], same_words=topic.words == held.words)


def _may_clash(new: Fact, old: Fact, *, same_words: bool) -> bool:
    """Facts may show that the two are about different people, or about what there can be several of."""
    return (new.single or old.single) and (same_words or new.subject == old.subject)
