"""What the user's memories, notes and documents change about how a question is routed."""

from dataclasses import replace

from ...domain.core.unit_of_work import UnitOfWork
from ...domain.memory.answers import find_answers
from ...domain.memory.knowledge.lookup import look_up
from ...domain.memory.search.meaning import IN_PASSING
from ...language.facts import asks_for_fact, is_inquiry, speaks_of_self
from ...language.reader.reading import Part, Reading
from ...tool_call import ToolCall
from ...tools.memory.knowledge import search_tool
from ...tools.runtime.call import Context
from ..models.prompting import SEARCHES
from ..services import Services
from ..state import Notice, Result

_SURELY_ABOUT_THEM = 0.6


def with_documents(reading: Reading, unit: UnitOfWork, services: Services, context: Context) -> Reading:
    """Hand a question that the reader could not place to whatever answers it: a memory search, or the documents."""
    if len(reading.parts) != 1 or not _is_open(part := reading.parts[0]):
        return reading
    if services.local_reader and _is_answered(part, unit, services, context):
        search = ToolCall(tool="memory_search", arguments={"query": part.text})
        return replace(reading, parts=(Part("memory", part.text, (search,)),), sure=True)
    if not context.knowledge_bases:
        return reading
    meaning, bases = services.executor.dependencies.meaning, dict.fromkeys(context.knowledge_bases)
    best = {base: found[0] for base in bases if (found := look_up(unit, meaning, base, part.text, 1, IN_PASSING))}
    sure = any(each.coverage >= _SURELY_ABOUT_THEM for each in best.values())
    has_model = services.models.is_set(unit)
    if not best or not (sure or not has_model):
        return reading
    if has_model:
        return replace(reading, parts=(Part("conversation", part.text),), sure=True)
    searches = tuple(ToolCall(tool=search_tool(base).name, arguments={"query": part.text}) for base in best)
    return replace(reading, parts=(Part("conversation", part.text, searches),), sure=True)


def with_sources(result: Result, context: Context) -> Result:
    """A model may forget to cite, so the passages that it was given are named under its answer."""
    searches = {search_tool(base).name for base in context.knowledge_bases or ()}
    read = (found for each in result.lookups if each.tool_call.tool in searches for found in each.data)
    places = dict.fromkeys(f"· {found['file']} · {found['place']}" for found in read)
    if not places or not (result.text or result.streamed):
        return result
    sources = Notice(key="knowledge.sources", values={"places": "\n".join(places)})
    return result.model_copy(update={"notices": [*result.notices, sources]})


def _is_open(part: Part) -> bool:
    return not (part.understood or part.answers) and (part.domain == "conversation" or is_inquiry(part.text))


def _is_answered(part: Part, unit: UnitOfWork, services: Services, context: Context) -> bool:
    """A model is left every question but one that seems to be for memory, and a request for advice is none."""
    for_memory = part.rule == "tagger:recall" or any(each.tool in SEARCHES for each in part.guess)
    if (part.guess and not for_memory) or part.open_ended or not asks_for_fact(part.text):
        return False
    has_model = services.models.is_set(unit)
    if has_model and not for_memory:
        return False
    meaning = services.executor.dependencies.meaning
    found = find_answers(unit, meaning, part.text, context.knowledge_bases, 1, IN_PASSING)
    if has_model:  # It words a passage better than the passage does.
        return found.fit and not any(each.is_document and each.fits for each in found.excerpts)
    is_personal = for_memory or part.domain == "memory" or (part.domain == "conversation" and speaks_of_self(part.text))
    return found.fit or (bool(found.hits) and meaning is not None and is_personal)
