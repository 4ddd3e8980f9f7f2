"""What the knowledge bases that a run enables change about a turn."""

from dataclasses import replace

from ...domain.core.unit_of_work import UnitOfWork
from ...domain.memory.knowledge.lookup import look_up
from ...domain.memory.search.meaning import IN_PASSING
from ...language.facts import is_inquiry
from ...language.reader.reading import Part, Reading
from ...tool_call import ToolCall
from ...tools.memory.knowledge import search_tool
from ...tools.runtime.call import Context
from ..services import Services
from ..state import Notice, Result

_SURELY_ABOUT_THEM = 0.6
_SEARCHES = ("memory_search", "query_knowledge_graph")


def with_documents(reading: Reading, unit: UnitOfWork, services: Services, context: Context) -> Reading:
    """Hand a question to the documents that answer it: through the model, or with none straight to the search."""
    if not context.knowledge_bases or len(reading.parts) != 1 or not _is_open(part := reading.parts[0]):
        return reading
    meaning, bases = services.executor.dependencies.meaning, dict.fromkeys(context.knowledge_bases)
    best = {base: found[0] for base in bases if (found := look_up(unit, meaning, base, part.text, 1, IN_PASSING))}
    sure = any(each.coverage >= _SURELY_ABOUT_THEM for each in best.values())
    has_model = services.models.is_set(unit)
    if not best or not (sure or not (has_model or part.intents)):
        return reading
    if has_model:
        return replace(reading, parts=(Part("conversation", part.text),), sure=True) if not part.intents else reading
    searches = tuple(ToolCall(tool=search_tool(base).name, arguments={"query": part.text}) for base in best)
    remembered = (part,) if part.intents else ()
    return replace(reading, parts=(*remembered, Part("conversation", part.text, searches)), sure=True)


def with_sources(result: Result, context: Context) -> Result:
    """A model may forget to cite, so the passages that it was given are named under its answer."""
    searches = {search_tool(base).name for base in context.knowledge_bases}
    read = (found for each in result.lookups if each.tool_call.tool in searches for found in each.data)
    places = dict.fromkeys(f"· {found['file']} · {found['place']}" for found in read)
    if not places or not (result.text or result.streamed):
        return result
    sources = Notice(key="knowledge.sources", values={"places": "\n".join(places)})
    return result.model_copy(update={"notices": [*result.notices, sources]})


def _is_open(part: Part) -> bool:
    if part.intents:
        return all(each.tool in _SEARCHES for each in part.intents)
    return not (part.reply or part.answers) and (part.domain == "conversation" or is_inquiry(part.text))
