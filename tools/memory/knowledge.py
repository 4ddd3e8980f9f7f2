"""Knowledge bases: a search tool for each one that a run enables, and the tools that list and remove them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Annotated

from pydantic import Field

from ...domain.core.refusals import Refusal
from ...domain.memory.knowledge.bases import Bases, Contents
from ...domain.memory.knowledge.lookup import look_up
from ...domain.memory.knowledge.passages import Passage
from ...domain.memory.knowledge.tables import Source
from ...domain.memory.search.meaning import embed_later
from ...language.wording import Localizer
from ..runtime.call import Call, Context
from ..runtime.declaration import Risk, Tool, Toolset, tool
from ..runtime.parameters import Ids, Limit
from ..runtime.views import MAX_SHOWN, View
from .recalling import SEARCH_SECONDS, Question, more_line

TAG = "documents"
MOST_PASSAGES = 4

Name = Annotated[str, Field(min_length=1, max_length=60)]
Paths = Annotated[list[Annotated[str, Field(max_length=4096)]], Field(min_length=1)]


def search_tools(context: Context) -> Iterator[Tool]:
    yield from map(search_tool, context.knowledge_bases or ())


@lru_cache(maxsize=256)
def search_tool(base: str) -> Tool:
    def search(call: Call, query: Question, limit: Limit = MOST_PASSAGES) -> View:
        if not Bases(call.unit).sources(base):
            raise Refusal("knowledge.no_such_base", name=base)
        found = look_up(call.unit, call.outside.meaning, base, query, limit + 1)
        found, left = found[:limit], found[limit:]
        lines = [call.voice.say("knowledge.found" if found else "knowledge.nothing", name=base)]
        lines += [f"[{number}] {each.file} · {each.place}\n{each.text}" for number, each in enumerate(found, 1)]
        return View(found, "\n".join(lines + [more_line(call, limit)] * bool(left)))

    search.__doc__ = f"Search the user's documents named {base!r}. Cite the file and place of what you use."
    # A provider allows only ASCII in a tool's name.
    slug = re.sub(r"[^a-z0-9]+", "_", base.lower()).strip("_")[:40]
    unique = slug if slug == base.lower() else f"{slug}_{sha256(base.lower().encode()).hexdigest()[:6]}".lstrip("_")
    declare = tool(
        Toolset.CONVERSATION,
        risk=Risk.READ,
        title=base,
        tags=(TAG,),
        timeout=SEARCH_SECONDS,
        untrusted=True,
        name=f"search_{unique}",
    )
    return declare(search)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Add to a knowledge base", tags=("knowledge",))
def knowledge_add(call: Call, name: Name, paths: Paths) -> list[Source]:
    """Note where a base's documents come from. It opens nothing: `Daykeeper.add_documents` reads the files."""
    return Bases(call.unit).add(name, paths)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Upload to a knowledge base", tags=("knowledge",), timeout=600)
def knowledge_upload(
    call: Call, name: Name, file: Annotated[str, Field(min_length=1, max_length=255)], passages: list[Passage]
) -> View:
    """Add a document that has been read already. `file` is only what it is called."""
    bases = Bases(call.unit)
    held = bases.contents(bases.put(name, file, passages))
    if call.outside.meaning:
        embed_later(call.unit)
    return View(held.source, f"{call.voice.say('source.added')} {described(held, call.voice)}")


@tool(Toolset.MEMORY, risk=Risk.READ, title="List knowledge bases", tags=("knowledge",), rare=True)
def knowledge_list(call: Call) -> View:
    """The user's knowledge bases."""
    bases = Bases(call.unit)
    held = [bases.contents(each) for each in sorted(bases.sources(), key=lambda each: each.base.lower())]
    lines = [call.voice.say("knowledge.list"), *(described(each, call.voice) for each in held)]
    return View(held, "\n".join(lines) if held else call.voice.say("knowledge.none"))


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Remove a knowledge base", tags=("knowledge",), rare=True)
def knowledge_remove(call: Call, name: Name, ids: Ids = ()) -> list[Source]:
    """Remove a knowledge base, or some of its sources. The files themselves stay."""
    return Bases(call.unit).remove(name, ids)


def described(contents: Contents, voice: Localizer) -> str:
    counts = [
        voice.say("knowledge.files", count=contents.files),
        voice.say("knowledge.passages", count=contents.passages),
    ]
    problems = [
        voice.say("knowledge.skipped", name=name, reason=voice.say(f"knowledge.problems.{problem}"))
        for name, problem in list(contents.problems.items())[:MAX_SHOWN]
    ]
    return "\n".join([" · ".join([contents.source.line(voice), *counts]), *problems])
