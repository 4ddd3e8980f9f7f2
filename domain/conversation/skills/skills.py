"""A user's skills. One is a draft until they publish it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import Field
from sqlalchemy import Column, Text, func, select
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from ....language.normalise import fold
from ....language.wording import Localizer
from ...core.records import Record, record_table
from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ..extension_names import note_names
from .document import Document, read_document, tidy
from .folders import checked_files

MAX_SKILLS = 100

Status = Literal["draft", "published", "disabled"]

skills = record_table(
    "skills",
    Column("name", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("aliases", ARRAY(Text), nullable=False),
    Column("status", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("files", JSONB, nullable=False),
)


class Skill(Record, frozen=True):
    table: ClassVar = skills
    noun: ClassVar = "skill"
    domain: ClassVar = "conversation"

    name: str
    description: str
    status: Status
    text: str = Field(exclude=True)
    """Its SKILL.md."""
    files: dict[str, str] = Field(exclude=True)

    @property
    def label(self) -> str:
        return self.name

    @property
    def document(self) -> Document:
        return read_document(self.text)

    def details(self, voice: Localizer) -> list[str]:
        return [self.name, voice.say(f"skill.states.{self.status}")]


class Heading(NamedTuple):
    """A skill without its texts, which may be large."""

    id: int
    name: str
    description: str
    aliases: list[str]
    status: Status


@dataclass(frozen=True)
class Skills:
    unit: UnitOfWork

    def headings(self) -> list[Heading]:
        if not self.unit.user.extension_names:
            return []
        mine = select(*(skills.c[name] for name in Heading._fields)).where(skills.c.user_id == self.unit.user.id)
        return [Heading(*row) for row in self.unit.connection.execute(mine.order_by(skills.c.name))]

    def usable(self, only: Sequence[str] | None) -> list[Heading]:
        """The published ones; or a run's own choice, which may name a draft to try it out."""
        if only is None:
            return [each for each in self.headings() if each.status == "published"]
        return [each for each in self.headings() if each.status != "disabled" and each.name in map(as_name, only)]

    def find(self, name: str) -> Skill | None:
        return next(iter(self.unit.newest(Skill, skills.c.name == as_name(name), limit=1)), None)

    def named(self, name: str) -> Skill:
        if skill := self.find(name):
            return skill
        raise Refusal("skill.no_such_skill", name=name)

    def save(self, text: str, files: Mapping[str, str] | None = None, *, status: Status | None = None) -> Skill:
        """A new skill is a draft. One of the same name is replaced, and keeps its status and any files not given."""
        values = self.columns(text, files or {}) | ({"status": status} if status else {})
        if old := self.find(values["name"]):
            return self.unit.journal.change(old, **values | ({"files": old.files} if files is None else {}))
        [skill] = self.unit.journal.add(Skill, [{"status": "draft"} | values])
        self.check_count()
        return skill

    def columns(self, text: str, files: Mapping[str, str]) -> dict[str, Any]:
        document = read_document(text)
        note_names(self.unit, [document.name, *document.aliases])
        heading = {"name": document.name, "description": document.description, "aliases": document.aliases}
        return heading | {"text": tidy(text), "files": checked_files(files)}

    def check_count(self) -> None:
        count = select(func.count()).where(skills.c.user_id == self.unit.user.id)
        if self.unit.connection.execute(count).scalar_one() > MAX_SKILLS:
            raise Refusal("skill.too_many", limit=MAX_SKILLS)

    def set_status(self, name: str, status: Status) -> Skill:
        skill = self.named(name)
        if skill.status == status:
            raise Refusal("skill.already", name=skill.name, status=self.unit.voice.say(f"skill.states.{status}"))
        return self.unit.journal.change(skill, status=status)

    def remove(self, name: str) -> Skill:
        self.unit.journal.remove([skill := self.named(name)])
        return skill


def as_name(words: str) -> str:
    """People say "Weekly Report" for weekly-report."""
    return "-".join(fold(words).replace("_", " ").split())
