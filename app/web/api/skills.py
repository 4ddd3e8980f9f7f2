"""A user's skills, and the examples that they can start from."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.conversation.skills.document import read_document
from ....domain.conversation.skills.folders import examples, read_path, read_upload
from ....domain.conversation.skills.skills import Skill, Skills, Status
from ....domain.core.unit_of_work import UnitOfWork
from ..dependencies import Keeper, Visitor
from ..rows import Body, Phrase, Row, RowId, get_row
from ..transfers import FILE_BODY, Upload
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/skills", tags=["Skills"])


class Example(BaseModel):
    name: str
    description: str


class SkillHeading(Example):
    id: int
    status: Status


class SkillList(BaseModel):
    items: list[SkillHeading]
    examples: list[Example] = Field(description="Those that the user does not have.")


class SkillRow(Row):
    name: str
    description: str
    status: Status
    text: str = Field(description="Its SKILL.md.")
    files: list[str]

    @classmethod
    def of(cls, unit: UnitOfWork, record: Skill) -> "SkillRow":
        return cls.model_validate(dict(record) | {"files": sorted(record.files)})


class UploadedSkill(Written[SkillRow]):
    left_out: list[str] = Field(description="Links, and files that are not text.")


class SkillText(Body):
    text: Annotated[str, Field(description="A SKILL.md.")]


class SkillStatus(Body):
    status: Literal["published", "disabled"]


class ChosenExample(Body):
    name: Phrase


@router.get("")
def list_skills(keeper: Keeper, visitor: Visitor) -> SkillList:
    with keeper.unit(visitor.context) as unit:
        own = Skills(unit).headings()
    others = (
        read_document(read_path(path).text) for name, path in examples().items() if name not in {s.name for s in own}
    )
    return SkillList(
        items=[SkillHeading(**each._asdict()) for each in own],
        examples=[Example(name=each.name, description=each.description) for each in others],
    )


@router.post("")
def draft_skill(skill: SkillText, writer: Writer) -> Written[SkillRow]:
    """A new skill is a draft. A name that is taken is refused."""
    return writer.written(writer.write("import_skill", {"text": skill.text, "new": True}), Skill, SkillRow.of)


@router.post("/uploads", openapi_extra=FILE_BODY)
def upload_skill(file: Upload, writer: Writer) -> UploadedSkill:
    """A SKILL.md, or a ZIP of a skill's folder. It replaces the skill of its name."""
    folder = read_upload(file.content)
    outcome = writer.write("import_skill", {"text": folder.text, "files": folder.files})
    return UploadedSkill(**dict(writer.written(outcome, Skill, SkillRow.of)), left_out=folder.left_out)


@router.post("/examples")
def publish_example(example: ChosenExample, writer: Writer) -> Written[SkillRow]:
    return writer.written(writer.write("skill_publish", {"name": example.name}), Skill, SkillRow.of)


@router.get("/{id}")
def show_skill(id: RowId, keeper: Keeper, visitor: Visitor) -> SkillRow:
    with keeper.unit(visitor.context) as unit:
        return SkillRow.of(unit, get_row(unit, Skill, id))


@router.put("/{id}")
def edit_skill(id: RowId, skill: SkillText, writer: Writer) -> Written[SkillRow]:
    """Its name, status and files stay."""
    outcome = writer.change(Skill, id, "import_skill", lambda old: {"text": skill.text, "replaces": old.name})
    return writer.written(outcome, Skill, SkillRow.of)


@router.patch("/{id}")
def set_skill_status(id: RowId, change: SkillStatus, writer: Writer) -> Written[SkillRow]:
    tool = "skill_publish" if change.status == "published" else "skill_disable"
    return writer.written(writer.change(Skill, id, tool, lambda skill: {"name": skill.name}), Skill, SkillRow.of)


@router.delete("/{id}")
def delete_skill(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Skill, id, "skill_delete", lambda skill: {"name": skill.name}))
