"""Listing, searching, and saying where a belief came from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ...domain.core.unit_of_work import Selection
from ...domain.memory import MAX_CONTENT, Memory
from ...domain.memory.answers import Answers, find_answers
from ...domain.memory.mentions import mention
from ...domain.memory.recall import Recall
from ...domain.memory.relations import Relations
from ...domain.memory.search.query import Query
from ...language.facts import Type
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Ids, Limit, Phrase
from ..runtime.views import MAX_SHOWN, View, listing, rows_of

Question = Annotated[str, Field(max_length=MAX_CONTENT)]

SEARCH_SECONDS = 180  # The first search may have to fetch the embedding model.
_CLOSEST = 3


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
    """Search memories, and in chat notes and documents too."""
    return _search(call, query, limit)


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
    view = _search(call, query, MAX_SHOWN if paths else 5)
    return replace(view, data={"paths": answers, "related": [] if paths else view.data})


@tool(Toolset.MEMORY, risk=Risk.READ, title="Look at past memories", tags=("memory",), rare=True)
def memory_history(call: Call, query: Question = "", limit: Limit = 10) -> View:
    """What used to be true, and when: replaced and expired memories."""
    voice, recall = call.voice, Recall(call.unit, past=True)
    found = [hit.memory for hit in recall.search(query, limit) if hit.fits] if query else recall.latest(limit)
    past = [each for each in found if each.status(call.unit.moment) != "current"]
    if not past:
        # "I used to live in Paris" is a current memory about the past.
        now = _answer(call, Answers(Recall(call.unit).search(query, limit)))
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


def _search(call: Call, query: str, limit: int) -> View:
    """A person who asks does not know where they kept it. A program that calls is given memories alone."""
    if call.caller.turn_id is None:
        found = Answers(Recall(call.unit, call.outside.meaning).search(query, limit + 1))
    else:
        found = find_answers(call.unit, call.outside.meaning, query, call.caller.context.knowledge_bases, limit + 1)
    view = _answer(call, Answers(found.hits[:limit], found.excerpts[:limit]))
    left = (*found.hits[min(limit, MAX_SHOWN) :], *found.excerpts[min(limit, MAX_SHOWN) :])
    return replace(view.with_notes([more_line(call, limit)] * any(each.fits for each in left)), missed=not found.fit)


def more_line(call: Call, limit: int) -> str:
    return call.voice.say("memory.more" if limit < MAX_SHOWN and call.caller.turn_id else "memory.more_on_page")


def _answer(call: Call, found: Answers) -> View:
    voice = call.voice
    if found.fit:
        hits, excerpts = [each for each in found.hits if each.fits], [each for each in found.excerpts if each.fits]
    else:
        hits, excerpts = found.hits[:_CLOSEST], found.excerpts[:_CLOSEST]
    if not (hits or excerpts):
        return View([], voice.say("memory.unknown"))
    _note(call, [hit.memory for hit in found.hits])
    lines = [voice.say("memory.closest" if not found.fit else "memory.found" if hits else "memory.found_elsewhere")]
    for hit in hits[:MAX_SHOWN]:
        lines.append(voice.say("memory.older", line=hit.memory.line(voice)) if hit.is_older else hit.memory.line(voice))
    lines += [f"[{number}] {each.source}\n{each.content}" for number, each in enumerate(excerpts[:MAX_SHOWN], 1)]
    places = "\n".join(dict.fromkeys(f"· {each.source}" for each in excerpts))
    return View(
        [*(hit.memory for hit in found.hits), *excerpts],
        "\n".join(lines),
        shown=rows_of([hit.memory for hit in hits]),
        footnote=places and voice.say("knowledge.sources", places=places),
        untrusted=any(each.is_document for each in excerpts),
    )


def _note(call: Call, shown: Sequence[Memory]) -> None:
    if shown:
        mention(call.unit, call.caller.turn_id, shown[-MAX_SHOWN:], processed=False)
