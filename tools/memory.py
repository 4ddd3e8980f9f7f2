"""The memory toolset, with the profile."""

from typing import Annotated, get_args

from pydantic import Field

from ..domain.accounts import ProfileField, checked_profile
from ..domain.memory import MAX_CONTENT, Memory
from ..domain.refusals import Refusal
from ..domain.unit import Scope, Selection
from .call import Call
from .declaration import Risk, Toolset, tool
from .parameters import Id, Ids, Limit, Phrase, Words
from .views import View, listing, rows_of

Content = Annotated[Words, Field(min_length=1, max_length=MAX_CONTENT)]
Name = Annotated[Words, Field(max_length=60)]


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Remember something", tags=("memory",))
def memory_save(call: Call, content: Content, replaces: Id | None = None) -> View:
    """Remember a fact. `replaces` is the id of one that it corrects."""
    earlier = len(call.unit.journal.changes)
    memory = call.memories.save(content, replaces)
    known = len(call.unit.journal.changes) == earlier
    return View(memory, call.voice.say("memory.known", line=memory.line(call.voice)) if known else "")


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Add to a memory", tags=("memory",))
def memory_append(call: Call, content: Content, ids: Ids = (), match: Phrase = "") -> list[Memory]:
    """Add to a memory, by default the latest."""
    return call.memories.append(Selection(ids, match, scope="one" if match else "latest"), content)


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Forget something", tags=("memory",))
def memory_delete(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one") -> list[Memory]:
    """Forget memories."""
    return call.memories.forget(Selection(ids, match, scope=scope))


@tool(Toolset.MEMORY, risk=Risk.READ, title="List memories", tags=("memory",))
def memory_list(call: Call, limit: Limit | None = None) -> View:
    """All memories."""
    voice, found = call.voice, call.memories.recent(limit)
    return listing(voice, found, title=voice.say("memory.list"), empty=voice.say("memory.none"), from_end=True)


@tool(Toolset.MEMORY, risk=Risk.READ, title="Search memories", tags=("memory",))
def memory_search(call: Call, query: Annotated[str, Field(max_length=MAX_CONTENT)], limit: Limit = 5) -> View:
    """Search memories by keywords."""
    voice, found = call.voice, call.memories.search(query, limit)
    lines = [voice.say("memory.found"), *(memory.line(voice) for memory in found)]
    return View(found, "\n".join(lines) if found else voice.say("memory.unknown"), shown=rows_of(found))


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Update the profile", tags=("profile",))
def update_user_profile(
    call: Call,
    name: Name = "",
    assistant_name: Name = "",
    assistant_emoji: Annotated[str, Field(max_length=16)] = "",
    language: Phrase = "",
    timezone: Phrase = "",
    currency: Phrase = "",
) -> View:
    """Set the user's name, your own name or emoji, language (zh, en), IANA time zone or ISO currency."""
    given = {"name": name, "assistant_name": assistant_name, "assistant_emoji": assistant_emoji}
    given |= {"language": language, "timezone": timezone, "currency": currency}
    if not (words := {field: value for field, value in given.items() if value}):
        raise Refusal("profile.nothing_to_change")
    profile = call.unit.change_profile(**checked_profile(words))
    details = (profile.detail(field, call.voice) for field in get_args(ProfileField) if field in words)
    return View(profile, f"{call.voice.say('profile.changed')} {' · '.join(details)}")


@tool(Toolset.MEMORY, risk=Risk.READ, title="Read the profile", tags=("profile",))
def query_user_profile(call: Call, field: ProfileField | None = None) -> View:
    """The user's profile."""
    profile = call.unit.user.profile
    return View(profile, profile.detail(field, call.voice) if field else "\n".join(profile.details(call.voice)))
