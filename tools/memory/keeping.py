"""Saving, importing, editing and forgetting memories, and the user's say over what is learned unasked."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ...domain.core.refusals import Unclear
from ...domain.core.unit_of_work import MAX_CHOICES, Scope, Selection
from ...domain.memory import MAX_CONTENT, Memory, triples
from ...domain.memory.forgetting import hide_copies
from ...domain.memory.learning.backlog import Backlog
from ...domain.memory.learning.consent import allow_learning
from ...domain.memory.mentions import mention, message_of
from ...domain.memory.search.meaning import embed_later
from ...language.facts import Type
from ...language.reader.reading import Choice, Question
from ...tool_call import ToolCall
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import FutureTime, Id, Ids, Phrase, Words
from ..runtime.views import View

Content = Annotated[Words, Field(min_length=1, max_length=MAX_CONTENT)]
Importance = Annotated[int, Field(ge=1, le=5)]


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Remember something", tags=("memory",))
def memory_save(
    call: Call,
    content: Content,
    replaces: Id | None = None,
    until: FutureTime = "",
    type: Type | None = None,
    importance: Importance | None = None,
) -> View:
    """Remember a fact. `replaces` is the id of one that it makes untrue; `until` is for a passing one."""
    source = message_of(call.unit, call.caller.turn_id)
    saved = call.memories.save(content, replaces=replaces, until=until, kind=type, importance=importance, source=source)
    line = saved.memory.line(call.voice)
    known = call.voice.say("memory.known" if replaces is None else "memory.kept", line=line)
    lines = [f"{call.voice.say('memory.added')} {line}" if saved.is_new else known]
    lines += retired(call, saved.replaced)
    lines += [call.voice.say("memory.kept", line=each.line(call.voice)) for each in saved.kept]
    written(call, [saved.memory, *saved.kept])
    return View(saved.memory, "\n".join(lines), question=_which_it_replaces(call, saved.memory, saved.rivals))


def _which_it_replaces(call: Call, memory: Memory, rivals: Sequence[Memory]) -> Question | None:
    """The new memory is stored already, so nothing is lost if this goes unanswered."""
    if not rivals:
        return None
    say = call.voice.say
    if len(rivals) == 1:
        key, choices = "memory.rival", [Choice(label=say("memory.replace_it"), value=rivals[0].id)]
    else:
        key, choices = "memory.rivals", [Choice(label=e.line(call.voice), value=e.id) for e in rivals[:MAX_CHOICES]]
    choices.append(Choice(label=say("memory.keep", count=len(rivals)), value=0))
    mention(call.unit, call.caller.turn_id, rivals)
    text = Unclear(key, slot="replaces", choices=choices, line=rivals[0].line(call.voice)).worded(call.voice)
    again = ToolCall(tool="memory_save", arguments={"content": memory.content})
    return Question(domain="memory", text=text, call=again, slot="replaces", choices=choices)


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Add to a memory", tags=("memory",))
def memory_append(call: Call, content: Content, ids: Ids = (), match: Phrase = "") -> list[Memory]:
    """Add to a memory, by default the latest."""
    return written(call, call.memories.append(Selection(ids, match, scope="one" if match else "latest"), content))


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Edit a memory", tags=("memory",))
def memory_update(
    call: Call,
    ids: Ids = (),
    match: Phrase = "",
    content: Annotated[Words, Field(max_length=MAX_CONTENT)] = "",
    type: Type | None = None,
    importance: Importance | None = None,
    until: FutureTime = "",
) -> list[Memory]:
    """Mend a memory that was never right. importance is 1 to 5; until="never" keeps it for good."""
    return written(call, call.memories.update(Selection(ids, match), content, type, importance, until))


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Forget something", tags=("memory",), timeout=120)
def memory_delete(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one") -> list[Memory]:
    """Forget memories."""
    found = call.memories.forget(Selection(ids, match, scope=scope))
    if scope == "all" and not (ids or match):
        call.ask_first(call.voice.say("memory.everything", count=len(found)))
    mention(call.unit, call.caller.turn_id, found)
    hide_copies(call.unit, found, call.caller.turn_id)
    Backlog(call.unit).drop()
    return found


def written(call: Call, changed: list[Memory]) -> list[Memory]:
    mention(call.unit, call.caller.turn_id, changed)
    if call.outside.meaning:
        embed_later(call.unit)
    return changed


def retired(call: Call, replaced: Sequence[Memory]) -> list[str]:
    if replaced:
        mention(call.unit, call.caller.turn_id, replaced)
    return [call.voice.say("memory.replaced", line=each.line(call.voice)) for each in replaced]


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Turn learning on or off", tags=("memory",), rare=True)
def memory_learning(call: Call, on: bool) -> View:
    """Whether to pick up memories from chat unasked."""
    allow_learning(call.unit, on)
    if not on:
        Backlog(call.unit).drop()
    state = "off" if not on else "on" if call.outside.models.is_set(call.unit) else "on_without_model"
    return View({"learning": on}, call.voice.say(f"learning.{state}"))


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Reject a learned memory", tags=("memory",), rare=True)
def memory_reject(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one") -> View:
    """Remove what was wrongly learned, and bring back what it replaced."""
    rejected, restored = call.memories.reject(Selection(ids, match, scope=scope))
    mention(call.unit, call.caller.turn_id, rejected)
    lines = [call.voice.say("learning.rejected", line=each.line(call.voice)) for each in rejected]
    lines += [call.voice.say("memory.kept", line=each.line(call.voice)) for each in restored]
    return View(rejected, "\n".join(lines))


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import facts", tags=("import", "memory"), timeout=600)
def import_triples(call: Call, file: triples.TripleFile) -> View:
    """Add the subject-relation-object facts that the user does not have yet."""
    done = triples.import_triples(call.unit, file)
    if call.outside.meaning:
        embed_later(call.unit)
    counts = {name: count for name, count in vars(done).items() if count or name == "added"}
    return View(
        done, call.voice.say("format.space").join(call.voice.say(f"triples.{n}", count=c) for n, c in counts.items())
    )
