"""Skills and MCP servers in an archive. Servers are only listed: without their secrets they cannot return."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...conversation.mcp.servers import Servers
from ...conversation.skills.skills import Skill, Skills, Status
from ...core.unit_of_work import UnitOfWork
from .rows import Importer, Rows, Saved, Short, every, written


class SavedSkill(Saved):
    text: str
    files: dict[str, str] = Field(default={})
    status: Status = "draft"


class ListedServer(BaseModel):
    name: Short


class ExtensionsSection(BaseModel):
    mcp_servers: Annotated[Rows[ListedServer], Field(max_length=100)] = []
    skills: Rows[SavedSkill] = []


def export(unit: UnitOfWork) -> dict[str, Any]:
    return {
        "skills": [written(unit, s, "name", "status", text=s.text, files=s.files) for s in every(unit, Skill)],
        "mcp_servers": [each.facts() for each in Servers(unit).listed()],
    }


def restore(importer: Importer, part: ExtensionsSection) -> None:
    skills = Skills(importer.unit)
    known = {each.name for each in skills.headings()}

    def columns(saved: SavedSkill) -> dict[str, Any] | None:
        values = skills.columns(saved.text, saved.files)
        if values["name"] in known:
            return None
        known.add(values["name"])
        return values | {"status": saved.status}

    importer.add(Skill, part.skills, columns)
    skills.check_count()

    unit = importer.unit
    servers = {each.name.lower() for each in Servers(unit).own()}
    if missing := [each.name for each in part.mcp_servers if each.name.lower() not in servers]:
        importer.remarks.append(unit.voice.say("import.add_servers", names=unit.voice.listing(missing)))
