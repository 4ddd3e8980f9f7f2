"""The memories that a model is told of without asking."""

from ..search.meaning import IN_PASSING, Meaning
from ..unit import Unit
from .memory import Memory, is_current, memories
from .recall import Recall

MOST_RELEVANT = 3
_MOST_CONSTRAINTS = 50


def constraints(unit: Unit) -> list[Memory]:
    """The most important first, and of those the surest and newest."""
    order = [memories.c.importance.desc(), memories.c.confidence.desc(), memories.c.id.desc()]
    held = (memories.c.type == "constraint", is_current(unit.moment))
    return unit.find(Memory, *held, order=order, limit=_MOST_CONSTRAINTS)


def relevant(unit: Unit, meaning: Meaning | None, request: str) -> list[Memory]:
    if not unit.newest(Memory, limit=1):
        return []
    return [hit.memory for hit in Recall(unit, meaning).search(request, MOST_RELEVANT, IN_PASSING)]
