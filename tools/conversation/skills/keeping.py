"""Drafting, publishing and disabling a user's skills."""

from typing import Annotated

from pydantic import Field

from ....domain.conversation.skills.document import MAX_DESCRIPTION, MAX_INSTRUCTIONS, read_document, written
from ....domain.conversation.skills.folders import examples, read_path
from ....domain.conversation.skills.skills import Skill, Skills, as_name
from ....domain.core.refusals import Refusal
from ....domain.core.text import shortened
from ....language.keywords import keywords
from ...runtime.call import Call
from ...runtime.declaration import UNLISTED, Risk, Toolset, tool
from ...runtime.parameters import Lines, Phrase
from ...runtime.receipts import receipt
from ...runtime.views import View, table_of
from .using import Name

TAGS = ("skill",)


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="List skills", tags=(*TAGS, UNLISTED))
def skill_list(call: Call, query: Phrase = "") -> View:
    """The user's skills, the closest to `query` first."""
    voice, wanted = call.voice, set(keywords(query))
    found = Skills(call.unit).headings()
    found.sort(key=lambda each: -len(wanted.intersection(keywords(f"{each.name} {each.description}"))))
    if not found:
        return View([], voice.say("skill.none", examples=voice.listing(list(examples()))))
    rows = [
        {
            "skill": s.name,
            "skill_status": voice.say(f"skill.states.{s.status}"),
            "purpose": shortened(s.description, 80),
        }
        for s in found
    ]
    title = voice.say("skill.list")
    data = [{"name": each.name, "status": each.status, "description": each.description} for each in found]
    return View(data, "\n".join([title, *(" · ".join(row.values()) for row in rows)]), table_of(voice, title, rows))


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Show a skill", tags=(*TAGS, UNLISTED), room=MAX_INSTRUCTIONS)
def skill_show(call: Call, name: Name) -> View:
    """A skill's SKILL.md, to look at or revise."""
    skill = Skills(call.unit).named(name)
    text = "\n".join([skill.line(call.voice), skill.text.strip(), *(f"· {path}" for path in sorted(skill.files))])
    return View(skill.model_dump() | {"text": skill.text, "files": sorted(skill.files)}, text)


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Draft a skill", tags=TAGS, rare=True)
def skill_save(
    call: Call,
    name: Name,
    description: Annotated[str, Field(min_length=1, max_length=MAX_DESCRIPTION)],
    instructions: Annotated[str, Field(min_length=1, max_length=MAX_INSTRUCTIONS)],
    tools: Lines = (),
) -> View:
    """Draft a skill, or rewrite one. The description says when to use it. The user publishes it."""
    skills = Skills(call.unit)
    old = skills.find(name)
    skill = skills.save(written(as_name(name), description, instructions, list(tools), over=old.text if old else ""))
    if skill.status == "published":
        call.ask_first(f"{call.voice.say('skill.in_use', name=skill.name)}\n{skill.text.strip()}")
    hint = [call.voice.say("skill.to_publish", name=skill.name)] if skill.status == "draft" else []
    lines = [receipt(call.unit.journal.changes[-1:], call.voice), skill.description, instructions, *hint]
    return View(skill, "\n".join(lines), card={"kind": "skill", **skill.model_dump(), "instructions": instructions})


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Publish a skill", tags=(*TAGS, UNLISTED))
def skill_publish(call: Call, name: Name) -> Skill:
    """Put a skill to use."""
    skills = Skills(call.unit)
    if not skills.find(name) and (example := examples().get(as_name(name))):
        folder = read_path(example)
        return skills.save(folder.text, folder.files, status="published")
    unseen = [each.record.uid for each in call.unit.journal.changes]
    skill = skills.set_status(name, "published")
    if skill.uid in unseen:  # Written in the same breath, so the user has not read it yet.
        call.ask_first(skill.text.strip())
    return skill


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Disable a skill", tags=(*TAGS, UNLISTED))
def skill_disable(call: Call, name: Name) -> Skill:
    """Stop using a skill, and keep it."""
    return Skills(call.unit).set_status(name, "disabled")


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Delete a skill", tags=(*TAGS, UNLISTED))
def skill_delete(call: Call, name: Name) -> Skill:
    """Delete a skill."""
    return Skills(call.unit).remove(name)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import a skill", tags=TAGS)
def import_skill(
    call: Call,
    text: str,
    files: dict[str, str] | None = None,
    publish: bool = False,
    new: bool = False,
    replaces: Phrase = "",
) -> Skill:
    """Add a SKILL.md and its files, in place of any of its name. Or it must be `new`, or the one that it `replaces`."""
    skills, name = Skills(call.unit), read_document(text).name
    if new and skills.find(name):
        raise Refusal("skill.taken", name=name)
    if replaces and skills.named(replaces).name != name:
        raise Refusal("skill.renamed", name=replaces)
    return skills.save(text, files, status="published" if publish else None)
