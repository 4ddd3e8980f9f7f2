"""A sentence as subject-relation-object facts. Only plain statements are read; anything else yields none."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from ..reader.clause import Clause
from ..reader.grammar import choices
from ..reader.inert import is_question
from .names import (
    ME,
    Entity,
    attribute_of,
    entity_of,
    is_name,
    is_plain,
    is_role,
    key_of,
    plain_clause,
    relation_of,
    relations_in,
    relative_of,
    role_of,
)

_LONGEST_OBJECT = 8
_SEVERAL = frozenset({"allergy", "likes", "eats"})
_ONE_PERSON = frozenset(
    {"mother", "father", "wife", "husband", "partner", "girlfriend", "boyfriend"}
    | {"boss", "doctor", "dentist", "vet", "landlord", "barber"}
)
# "My friend" may be another one each time, so nothing said of one contradicts anything.
ANYONE = ("/friend", "/colleague", "/cousin", "/neighbour", "/roommate", "/aunt", "/uncle", "/teacher")


class Fact(BaseModel, frozen=True):
    """Subject, relation and object are keys; `value` is the object as it was worded."""

    subject: str
    relation: str
    object: str
    value: str
    denied: bool = False
    single: bool = False
    """The subject has one such object at a time, as with a home and unlike a liking."""
    news: bool = Field(default=False, exclude=True)
    """It was told as a change: "I moved", not "I live"."""

    @property
    def key(self) -> str:
        return f"{self.subject}/{self.relation}"

    def contradicts(self, old: "Fact") -> bool:
        """Given that both are about the same subject."""
        if (self.relation, old.relation) == ("eats", "diet"):
            return not (self.denied or old.denied) and bool(plain_clause(self.value).match("facts.meat"))
        if self.relation != old.relation or self.subject.endswith(ANYONE):
            return False
        if self.object == old.object:
            return self.denied != old.denied
        # A street and its city are both where one lives.
        if self.relation == "home" and not self.news and _has_digit(self.value) != _has_digit(old.value):
            return False
        return self.single and not self.denied and not old.denied


@dataclass(frozen=True)
class Phrase:
    text: str
    size: float
    facts: tuple[Fact, ...]


def fact_of(subject: str, relation: str, value: str) -> list[Fact]:
    """The facts of a triple that a file or a model spelled out. A relation of its own may have several objects."""
    who, what = plain_clause(subject), plain_clause(value)
    named = relation_of(plain_clause(relation.replace("_", " ")))
    built_in = any(named in choices(f"facts.{table}") for table in ("roles", "attributes", "verbs"))
    entity = entity_of(who) or Entity(key_of(who))
    return _facts(entity, named, what, single=None if built_in else False, value=value)


def read_phrases(clause: Clause, now: datetime) -> list[Phrase]:
    phrases, speaker = [], Entity(ME)
    for words in _parts(clause):
        core = words.trim("facts.opening", "facts.closing")
        real = core and len(core.unquoted) > len(core) / 2 and not is_question(words)
        facts = next(filter(None, _readings(core, speaker, now)), []) if real else []
        # What follows an unread phrase may be about whoever that was about.
        if facts:
            speaker = Entity(facts[-1].object if is_role(facts[-1].relation) else facts[-1].subject)
        elif any(is_role(relation) for relation, _ in relations_in(words)) or words.has("facts.pronoun"):
            speaker = None
        phrases.append(Phrase(words.text, words.size, tuple(facts)))
    return phrases


def _parts(clause: Clause) -> Iterator[Clause]:
    for rest in clause.phrases():
        for joint in rest.find_all("facts.joint"):
            yield rest.before(joint)
            rest = rest.after(joint.slot("word"))
        yield rest


def _readings(core: Clause, speaker: Entity | None, now: datetime) -> Iterator[list[Fact]]:
    yield _owned(core)
    yield _named(core)
    yield _told(core, "says", speaker, only="birthday")
    times = core.marked("time")
    if all(time.value.start <= now for time in times) or core.has("facts.done"):
        timeless = core.unmarked("time").trim("facts.opening", "facts.closing")
        yield _told(timeless, "denies", speaker)
        yield _told(timeless, "says", speaker)
        yield _placed(timeless)


def _told(core: Clause, table: str, speaker: Entity | None, only: str = "") -> list[Fact]:
    for relation in [only] if only else choices(f"facts.{table}"):
        hit = core.match(f"facts.{table}.{relation}")
        who, what = hit.slot("subject"), hit.slot("object")
        subject = entity_of(who) if who else speaker
        if hit and subject and _is_object(what) and not (relation == "home" and what.has("facts.dwelling")):
            facts = _facts(subject, relation, what, denied=table == "denies")
            return [each.model_copy(update={"news": core.has("facts.done")}) for each in facts]
    return []


def _owned(core: Clause) -> list[Fact]:
    """As in "my sister's birthday is 3 May". Chinese does not mark where the owner ends, so each place is tried."""
    hit = core.match("facts.owned")
    what, whole = hit.slot("object"), hit.slot("whole") + hit.slot("subject") + hit.slot("relation")
    if not _is_object(what) or what.has("facts.not_value"):
        return []
    whole -= whole.opening("facts.article")
    for at in _owner_ends(whole):
        subject, rest = entity_of(whole[:at]) if at else Entity(ME), whole[at:]
        # Only a built-in attribute shows where a bare name ends: 小王生日, but not 健身房柜子号.
        marked = not at or whole[:at].ending("facts.of") or whole[:at].opening("facts.mine")
        known = rest.classify("facts.attributes")[0]
        if subject and (relation := attribute_of(rest) if marked or "/" in subject.key else known):
            return _facts(subject, relation, what, single=True) if _is_value_of(rest, what) else []
    return []


def _is_value_of(attribute: Clause, value: Clause) -> bool:
    figures = _has_digit(value.text) or bool(value.marked("time", "number", "money"))
    if attribute.has("facts.numeric"):
        return figures
    return not attribute.match("facts.loose") or figures or value.text[:1].isupper() or "@" in value.text


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _owner_ends(whole: Clause) -> list[int]:
    """The likeliest first: after a possessive, after a role, after "my", and then anywhere."""
    marks = [*reversed(whole.find_all("facts.of")), *(w for r, w in reversed(relations_in(whole)) if is_role(r))]
    ends = [len(whole) - len(whole.after(mark)) for mark in marks]
    return [at for at in (*ends, len(whole.opening("facts.mine")), *range(2, 5)) if at < len(whole)]


def _named(core: Clause) -> list[Fact]:
    """As in "my sister is called Anna", but not "my sister is tall"."""
    hit = core.match("facts.named")
    who, name = relative_of(hit.slot("role")), hit.slot("object")
    announced = (hit - name).has("facts.naming")
    proper = name.text[:1].isupper() or (not name.text.isascii() and name.match("facts.proper"))
    return _facts(who, "name", name) if who and not who.name and (announced or proper) and _is_called(name) else []


def _is_called(name: Clause) -> bool:
    return name.size <= 3 and is_plain(name) and not name.has("facts.not_person")


def _placed(core: Clause) -> list[Fact]:
    hit = core.match("facts.placed")
    thing, where = hit.slot("subject"), hit.slot("object")
    thing -= thing.opening("facts.mine") or thing.opening("facts.article")
    if not is_name(thing) or role_of(thing) or not _is_object(where):
        return []
    return _facts(Entity(key_of(thing)), "place", where)


def _is_object(words: Clause) -> bool:
    return 0 < words.size <= _LONGEST_OBJECT and not words.match("facts.pronoun") and not words.has("facts.not_object")


def _facts(
    subject: Entity, relation: str, what: Clause, *, denied: bool = False, single: bool | None = None, value: str = ""
) -> list[Fact]:
    if relation == "name" and "/" in subject.key:
        owner, _, relation = subject.key.rpartition("/")
        subject, single = Entity(owner), None
    if single is None:
        single = relation in _ONE_PERSON if is_role(relation) else relation not in _SEVERAL
    key = ME if what.match("facts.me") else key_of(what)
    fact = Fact(
        subject=subject.key, relation=relation, object=key, value=value or what.text, denied=denied, single=single
    )
    if not subject.role:
        return [fact]
    only = subject.role in _ONE_PERSON
    return [Fact(subject=ME, relation=subject.role, object=subject.key, value=subject.name, single=only), fact]
