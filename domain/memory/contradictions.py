"""Which current memories some new facts repeat or contradict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import bindparam, select

from ...language import read_currency
from ...language.facts import (
    ME,
    Fact,
    fact_of,
    holds_secret,
    is_role,
    read_language,
    read_statement,
    read_topic,
    words_said,
)
from ...language.places import read_zone
from ..core.unit_of_work import UnitOfWork
from ..people.users import Profile
from .memory import Memory, is_current, memories
from .rivals import alike
from .search.query import digest_of

_SHORTEST_REST = 4
_PROFILE_READERS = {"timezone": read_zone, "currency": read_currency, "language": read_language}

_SAME_WORDS = select(memories).where(
    memories.c.user_id == bindparam("user"), memories.c.digest == bindparam("digest"), is_current(bindparam("now"))
)


@dataclass(frozen=True)
class Contradictions:
    unit: UnitOfWork
    facts: Sequence[Fact]
    passing: bool = False
    """The facts will expire, so they leave lasting ones alone: a month in Rome is no move."""
    content: str = ""
    """The sentence that states them, if there is one. It is compared as well, since it may say more than they do."""

    def repeated(self) -> Memory | None:
        """The memory that has these facts and every one of these words. In a password, case and signs count too."""
        said = words_said(self.content)
        same = [*self._same_words, *(old for old in self.agreeing if said <= words_said(old.content))]
        if same and holds_secret(self.content):
            return next((old for old in same if not _differs_in_secret(self.content, old.content)), None)
        return next(iter(same), None)

    @cached_property
    def agreeing(self) -> list[Memory]:
        """Those that state all these facts, in whatever words."""
        return [old for old in self._related if self._repeats(old)]

    @cached_property
    def contradicted(self) -> list[Memory]:
        """With those that it says again more fully."""
        found = [old for old in self._related if self._denied(old)]
        if self.content:
            said, topic = words_said(self.content), read_topic(self.content)
            found += [*self._same_words, *(old for old in self.agreeing if words_said(old.content) <= said)]
            for old in alike(self.unit, self.content):
                found += [old] if topic and (held := read_topic(old.content)) and topic.replaces(held) else []
        return list({old.id: old for old in found if old.expires_at or not self.passing}.values())

    def carried(self) -> list[Fact]:
        """Who is who outlives the rest: Theo is still a brother after "my brother Theo lives in Lisbon" ends."""
        subjects = {fact.subject for fact in self.facts}
        held = (fact for old in self.contradicted for fact in old.facts if fact not in self._denied(old))
        return [fact for fact in held if is_role(fact.relation) and fact.object in subjects and fact not in self.facts]

    def rest_of(self, old: Memory) -> str:
        """What else it said: "work at Acme", of "I live in Beijing and work at Acme"."""
        return self._rest(old.content, self._denied(old))

    def _rest(self, content: str, facts: Sequence[Fact]) -> str:
        phrases = read_statement(content, self.unit.now).phrases
        gone = {(fact.relation, fact.object) for fact in facts}
        others = [each for each in phrases if gone.isdisjoint((fact.relation, fact.object) for fact in each.facts)]
        if len(others) == len(phrases) or not any(each.facts or each.size >= _SHORTEST_REST for each in others):
            return ""
        return self.unit.voice.listing([each.text for each in others])

    def _denied(self, old: Memory) -> list[Fact]:
        return [
            held
            for held in old.facts
            if any(self._is_about(new, held) and new.contradicts(_comparable(held, new)) for new in self.facts)
        ]

    def _repeats(self, old: Memory) -> bool:
        def says(new: Fact, held: Fact) -> bool:
            return (new.key, new.object, new.denied) == (held.key, held.object, held.denied)

        lasting_alike = self.passing == (old.expires_at is not None)
        return lasting_alike and all(any(says(new, held) for held in old.facts) for new in self.facts)

    def _is_about(self, new: Fact, held: Fact) -> bool:
        return held.subject in (new.subject, self._aliases.get(new.subject))

    @cached_property
    def _same_words(self) -> list[Memory]:
        same = self.unit.read(Memory, _SAME_WORDS, digest=digest_of(self.content), now=self.unit.moment)
        return sorted(same, key=lambda each: -each.id)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """Where the user has named one sister, Anna, "my sister" and "Anna" are each the other."""
        if all(fact.subject == ME for fact in self.facts):
            return {}
        named: dict[str, set[str]] = {}
        for fact in (*self.facts, *(fact for old in self._holding([ME]) for fact in old.facts)):
            if fact.subject == ME and is_role(fact.relation):
                named.setdefault(fact.key, set()).add(fact.object)
        only = {role: names.pop() for role, names in named.items() if len(names) == 1}
        return only | {name: role for role, name in only.items()}

    @cached_property
    def _related(self) -> list[Memory]:
        subjects = {fact.subject for fact in self.facts}
        return self._holding([*subjects, *filter(None, map(self._aliases.get, subjects))]) if subjects else []

    def _holding(self, entities: list[str]) -> list[Memory]:
        return self.unit.newest(Memory, memories.c.entities.overlap(entities), is_current(self.unit.moment), limit=None)


def profile_facts(profile: Profile, fields: Sequence[str]) -> list[Fact]:
    facts = fact_of(ME, "name", profile.name) if "name" in fields and profile.name else []
    values = {field: getattr(profile, field) for field in fields if field in _PROFILE_READERS}
    return facts + [Fact(subject=ME, relation=f, object=value, value=value, single=True) for f, value in values.items()]


def _differs_in_secret(new: str, old: str) -> bool:
    """A capital at the start and a full stop at the end belong to the sentence."""
    return new.strip().rstrip(".。")[1:].split() != old.strip().rstrip(".。")[1:].split()


def _comparable(held: Fact, new: Fact) -> Fact:
    """A profile holds codes, and "Tokyo" agrees with Asia/Tokyo."""
    read = _PROFILE_READERS.get(held.relation)
    return held.model_copy(update={"object": new.object}) if read and read(held.value) == new.value else held
