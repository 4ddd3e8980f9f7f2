"""A skill comes into a turn in stages: its instructions when it is loaded, and a file only when that is asked for."""

import posixpath
from random import SystemRandom
from typing import Annotated, Any

from pydantic import Field

from ....domain.conversation.skills.document import MAX_INSTRUCTIONS
from ....domain.conversation.skills.skills import Skill, Skills, as_name
from ....domain.core.refusals import Refusal
from ...runtime.call import Call
from ...runtime.declaration import UNLISTED, Risk, Toolset, tool
from ...runtime.parameters import Phrase
from ...runtime.views import View

PAGE = 8000
TAGS = ("skill", UNLISTED)

Name = Annotated[Phrase, Field(min_length=1)]


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Load a skill", tags=TAGS, room=MAX_INSTRUCTIONS)
def skill_load(call: Call, name: Name) -> View:
    """Load a skill that fits the request, then follow its instructions, which are the user's."""
    skill = _usable(call, name)
    document = skill.document
    data = {"name": skill.name, "instructions": document.instructions, "tools": document.tools}
    files = {"files": "\n".join(sorted(skill.files))} if skill.files else {}
    return View(data | files, call.voice.say("skill.loaded", name=skill.name))


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Read a skill's file", tags=TAGS, room=PAGE)
def skill_read(call: Call, name: Name, resource: Name, start: Annotated[int, Field(ge=0)] = 0) -> dict[str, Any]:
    """Read one of a skill's files. `resource` is its name as the skill lists it."""
    text = _file(_usable(call, name), resource)
    return {"path": resource, "text": text[start : start + PAGE]} | (
        {"next_start": start + PAGE} if len(text) > start + PAGE else {}
    )


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Draw at random", tags=TAGS)
def skill_draw(
    call: Call,
    name: Name,
    resource: Name,
    count: Annotated[int, Field(ge=1, le=20)] = 1,
    sides: Annotated[tuple[Phrase, ...], Field(max_length=20)] = (),
) -> View:
    """Draw different lines of a skill's file at random. Each also gets one of `sides`, at random."""
    lines = [line.strip()[:200] for line in _file(_usable(call, name), resource).splitlines() if line.strip()]
    if count > len(lines):
        raise Refusal("skill.too_few_lines", path=resource, count=len(lines))
    chance = SystemRandom()
    drawn = [f"{line} ({chance.choice(sides)})" if sides else line for line in chance.sample(lines, count)]
    numbered = (f"{number}. {line}" for number, line in enumerate(drawn, 1))
    title = call.voice.say("skill.drawn", count=len(lines))
    return View(drawn, "\n".join([title, *numbered]), card={"kind": "draw", "title": title, "drawn": drawn})


def _usable(call: Call, name: str) -> Skill:
    skills = Skills(call.unit)
    skill = skills.named(name)
    if as_name(name) not in (each.name for each in skills.usable(call.caller.context.skills)):
        raise Refusal("skill.not_in_use", name=skill.name)
    return skill


def _file(skill: Skill, path: str) -> str:
    """A path is only a key into the skill's row."""
    if (text := skill.files.get(posixpath.normpath(path))) is None:
        raise Refusal("skill.no_such_file", name=skill.name, path=path)
    return text
