"""Listing, searching, and saying where a belief came from."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from ...domain.core.unit_of_work import Selection
from ...domain.memory import MAX_CONTENT, Memory
from ...domain.memory.mentions import mention
from ...domain.memory.recall import Hit, Recall
from ...domain.memory.relations import Relations
from ...domain.memory.search.query import Query
from ...language.facts import Type
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Ids, Limit, Phrase
from ..runtime.views import MAX_SHOWN, View, listing, rows_of

Question = Annotated[str, Field(max_length=MAX_CONTENT)]

SEARCH_SECONDS = 180  # The first search may have to fetch the embedding model.
_CLOSEST = 2


@tool(Toolset.MEMORY, risk=Risk.READ, title="List memories", tags=("memory",))
def memory_list(call: Call, limit: Limit | None = None, type: Type | None = None, learned: bool = False) -> View:
    """All memories, or those learned unasked."""
    voice, found = call.voice, call.memories.recent(limit, type, learned=learned)
    _note(call, found)
    if learned and not found:
        told = memory_list.function(call, limit, type)
        lines = [voice.say("memory.none_learned"), *([told.text] if told.data else [])]
        return View([], "\n".join(lines), shown=told.shown)
    title, empty = "learned_list" if learned else "list", "unknown" if type else "none"
    return listing(voice, found, title=voice.say(f"memory.{title}"), empty=voice.say(f"memory.{empty}"), from_end=True)


@tool(Toolset.MEMORY, risk=Risk.READ, title="Search memories", tags=("memory",), timeout=SEARCH_SECONDS)
def memory_search(call: Call, query: Question, limit: Limit = 5) -> View:
    """Search memories."""
    return _answer(call, Recall(call.unit, call.outside.meaning).search(query, limit))


@tool(Toolset.MEMORY, risk=Risk.READ, title="Follow relations", tags=("memory",), timeout=SEARCH_SECONDS, rare=True)
def query_knowledge_graph(call: Call, query: Question) -> View:
    """Answer a question such as "when is my sister's birthday?" by following facts from person to person."""
    paths = Relations(call.unit).answer(Query(query))
    answers = [
        {
            "facts": [hop.fact.model_dump(include={"subject", "relation", "value", "denied"}) for hop in path.hops],
            "memories": path.memories,
        }
        for path in paths
    ]
    hits = Recall(call.unit, call.outside.meaning).search(query, MAX_SHOWN if paths else 5)
    view = _answer(call, hits)
    return View({"paths": answers, "related": [] if paths else view.data}, view.text, shown=view.shown)


@tool(Toolset.MEMORY, risk=Risk.READ, title="Look at past memories", tags=("memory",), rare=True)
def memory_history(call: Call, query: Question = "", limit: Limit = 10) -> View:
    """What used to be true, and when: replaced and expired memories."""
    voice, recall = call.voice, Recall(call.unit, past=True)
    found = [hit.memory for hit in recall.search(query, limit) if hit.fits] if query else recall.latest(limit)
    past = [each for each in found if each.status(call.unit.moment) != "current"]
    if not past:
        # "I used to live in Paris" is a current memory about the past.
        now = _answer(call, Recall(call.unit).search(query, limit))
        return View(now.data, "\n".join([voice.say("memory.no_history"), now.text]) if now.data else now.text)
    _note(call, past)
    past.sort(key=lambda each: (each.held_from, each.id), reverse=True)
    lines = [f"#{each.id}  {each.content} · {each.when(voice)}" for each in past[:MAX_SHOWN]]
    return View(past, "\n".join([voice.say("memory.history"), *lines]), shown=rows_of(past))


@tool(Toolset.MEMORY, risk=Risk.READ, title="Show a memory's source", tags=("memory",), rare=True)
def memory_explain(call: Call, ids: Ids = (), match: Phrase = "") -> View:
    """Why you believe something: the message that it came from, and what it replaced."""
    voice = call.voice
    hits = Recall(call.unit).search(match, 3) if match and not ids else []
    found = [hit.memory for hit in hits if hit.fits] or call.memories.find(Selection(ids, match, scope="latest"))
    data, lines = [], []
    for memory in found:
        before = call.memories.replaced_by([memory])
        _note(call, [memory, *before])
        data.append(memory.model_dump() | {"source": memory.source, "told_at": memory.created_at, "replaced": before})
        lines += [memory.line(voice), memory.provenance(voice)]
        lines += [voice.say("memory.instead_of", content=each.content, when=each.when(voice)) for each in before]
    return View(data, "\n".join(lines), shown=rows_of(found))


def _answer(call: Call, hits: Sequence[Hit]) -> View:
    voice, found = call.voice, [hit.memory for hit in hits]
    if not found:
        return View([], voice.say("memory.unknown"))
    fitting = [hit.memory for hit in hits if hit.fits][:MAX_SHOWN]
    shown = fitting or found[:_CLOSEST]
    _note(call, found)
    older = {hit.memory.id for hit in hits if hit.is_older}
    lines = [voice.say("memory.found" if fitting else "memory.closest")]
    lines += [voice.say("memory.older", line=e.line(voice)) if e.id in older else e.line(voice) for e in shown]
    return View(found, "\n".join(lines), shown=rows_of(shown))


def _note(call: Call, shown: Sequence[Memory]) -> None:
    if shown:
        mention(call.unit, call.caller.turn_id, shown[-MAX_SHOWN:], processed=False)
