"""What a model is sent. Whatever varies comes last, so that a provider's prompt cache covers the rest."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from ...domain.conversation.conversations import Conversations
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.memory import Memory
from ...domain.memory.learning.backlog import Message
from ...domain.memory.memory import is_current
from ...domain.memory.mentions import forgotten_turns
from ...domain.memory.recall import constraints, relevant
from ...domain.memory.search.meaning import Meaning
from ...language.facts import holds_secret
from ...tools.runtime.outcome import as_json
from ..domain import Domain
from ..state import Result, Step, Task, Turn

HISTORY_TURNS = 3
CHAT_HISTORY_TURNS = 6
ROUTER_HISTORY_TURNS = 2
# The last turn is what a follow-up points at, so it gets more room than those before it.
LAST_TURN_CHARACTERS, OLDER_TURN_CHARACTERS = 1200, 500
MEMORY_CHARACTERS = 800
MISSED_CHARACTERS, MISSED_MEMORIES = 6000, 300
SEARCHES = ("memory_search", "query_knowledge_graph")
FIRST_CALL_CHARACTERS = 15_500
"""With its tools. The history gives way to keep within it, and a provider's own fields take the rest of 16,000."""
USUAL_MESSAGE = 300
"""What a message has beyond this costs the history nothing: it is no ordinary one."""
LEAST_CHARACTERS = 120


def router_messages(unit: UnitOfWork, turn: Turn, extensions: str = "") -> list[BaseMessage]:
    instructions = f"{prompt('router')}\n{extensions}".strip()
    return [SystemMessage(instructions), *_history(unit, turn, ROUTER_HISTORY_TURNS), HumanMessage(turn.text)]


def task_messages(
    domain: Domain,
    unit: UnitOfWork,
    turn: Turn,
    task: Task,
    earlier: Sequence[Result],
    steps: Sequence[Step],
    meaning: Meaning | None,
    extensions: Sequence[str] = (),
    first_tools: Sequence[object] = (),
) -> list[BaseMessage]:
    instructions = f"{prompt('common')}\n\n{domain.prompt}"
    facts = [*_context(unit, turn, task, earlier, domain.chats), *_remembered(unit, task, meaning), *extensions]
    facts += [_all_else(unit)] if has_missed(task, steps) else []
    context = "; ".join(filter(None, facts))
    history = list(_history(unit, turn, CHAT_HISTORY_TURNS if domain.chats else HISTORY_TURNS))
    rest = [instructions, context, task.text[:USUAL_MESSAGE], first_tools]
    history = _fitted(history, FIRST_CALL_CHARACTERS - len(as_json(rest)))
    request = HumanMessage(f"<context>{context}</context>\n{task.text}")
    return [SystemMessage(instructions), *history, request, *replayed(steps)]


def has_missed(task: Task, steps: Sequence[Step]) -> bool:
    """Whether a search for the task's words has found nothing. The reader only guesses at one that would not."""
    guessed = any(each.tool in SEARCHES for each in task.guess)
    return task.goal != "change" and (guessed or any(each.missed for step in steps for each in step.outcomes))


def remembered(unit: UnitOfWork, task: Task, meaning: Meaning | None) -> list[Memory]:
    """The constraints, then what bears on the request."""
    return list({each.id: each for each in (*constraints(unit), *relevant(unit, meaning, task.text))}.values())


def learning_messages(unit: UnitOfWork, batch: Sequence[Message]) -> list[BaseMessage]:
    """A prompt of the user's words alone, with the memories that they may bear on: no reply and no tool's result."""
    known = {each.id: _cut(each.content, 200) for message in batch for each in relevant(unit, None, message.words)}
    known = {number: content for number, content in known.items() if not holds_secret(content)}
    messages = {number: message.words for number, message in enumerate(batch, 1)}
    return [SystemMessage(prompt("learn")), HumanMessage(as_json({"known": known, "messages": messages}))]


def _context(unit: UnitOfWork, turn: Turn, task: Task, earlier: Sequence[Result], chats: bool) -> Iterator[str]:
    profile = unit.user.profile
    yield f"now {unit.now:%Y-%m-%d %H:%M} {unit.now:%a} {profile.timezone}"
    yield f"{profile.currency}; language {unit.user.language}"
    if chats:
        yield f"your name is {profile.assistant_name}{profile.assistant_emoji}"
    if profile.name:
        yield f"the user is {profile.name}"
    if turn.routing.verdict == "no":
        yield "the user rejected the proposed part; what has a receipt is already done"
    if task.text != turn.text:
        yield f"your task, below, is part of this message: {_quoted(turn.text, LAST_TURN_CHARACTERS)}"
    if others := [each.text for each in turn.routing.tasks if each.text not in (task.text, turn.text)]:
        yield f"others see to: {' '.join(_quoted(each, LEAST_CHARACTERS) for each in others)}"
    if task.waits:
        found = [each.text or each.for_model() for result in earlier for each in (*result.lookups, *result.outcomes)]
        said = [result.streamed + result.text for result in earlier]
        gave = " | ".join(filter(None, [*found, *said])) or "nothing"
        yield f"earlier tasks gave: {_cut(gave, LAST_TURN_CHARACTERS)}"


def _remembered(unit: UnitOfWork, task: Task, meaning: Meaning | None) -> Iterator[str]:
    """For as long as there is room."""
    each_room = max(MEMORY_CHARACTERS // max(len(constraints(unit)), 4) - 3, 40)
    quoted, room = [], MEMORY_CHARACTERS
    for memory in remembered(unit, task, meaning):
        # Outside memory's own tasks a number would be taken for an entry's or a reminder's.
        number = f"#{memory.id} " if task.domain == "memory" else ""
        words = as_json(number + _cut(memory.content, each_room - len(number) - 1)).replace("<", "‹")
        if len(words) < room:
            quoted.append(words)
            room -= len(words) + 1
    if quoted:
        yield f"you remember: {' '.join(quoted)}"


def _all_else(unit: UnitOfWork) -> str:
    """The latest memories, since a model can tell that one answers a question with which it shares no word."""
    latest = (each.content for each in unit.newest(Memory, is_current(unit.moment), limit=MISSED_MEMORIES))
    quoted, room = [], MISSED_CHARACTERS
    for words in (_quoted(each, 200) for each in latest if not holds_secret(each)):
        if (room := room - len(words) - 1) < 0:
            break
        quoted.append(words)
    return (
        f"keywords found no answer; see if one of these memories, the newest first, is it: {' '.join(quoted)}"
        * bool(quoted)
    )


def _history(unit: UnitOfWork, turn: Turn, length: int) -> Iterator[BaseMessage]:
    conversations = Conversations(unit)
    exchanges = conversations.transcript(conversations.claim(turn.thread_id), length)
    forgotten = forgotten_turns(unit, turn.thread_id, exchanges[0].at) if exchanges else set()
    for exchange in exchanges:
        if (exchange.at, exchange.text) in forgotten:
            yield from (HumanMessage("…"), AIMessage("(This was about a memory that is now forgotten.)"))
            continue
        room = LAST_TURN_CHARACTERS if exchange is exchanges[-1] else OLDER_TURN_CHARACTERS
        yield HumanMessage(_cut(exchange.text, room) or "…")
        yield AIMessage(_cut(exchange.reply, room))


def _fitted(history: list[BaseMessage], room: int) -> list[BaseMessage]:
    """Fit the history to its room: drop the oldest turns, down to two, then cut the longest messages short."""
    while len(history) > 4 and _size(history) > room:
        history = history[2:]
    for longest in range(LAST_TURN_CHARACTERS, LEAST_CHARACTERS - 1, -20):
        if _size(history) <= room:
            break
        history = [type(each)(_cut(each.text, longest)) for each in history]
    return history


def _size(history: list[BaseMessage]) -> int:
    return len(as_json([{"role": each.type, "content": each.text} for each in history]))


def replayed(steps: Sequence[Step]) -> Iterator[BaseMessage]:
    """A task's steps as messages. Built from steps, so that no call can be left without its answer."""
    for step in steps:
        calls = [{"id": call.id, "name": call.tool, "args": call.arguments} for call in step.calls]
        yield AIMessage(step.text, tool_calls=calls, additional_kwargs=step.extras)
        for call, outcome in zip(step.calls, step.outcomes, strict=True):
            yield ToolMessage(outcome.for_model(), tool_call_id=call.id)
        if not step.calls:
            yield HumanMessage(prompt("no_call"))


def _quoted(text: str, room: int) -> str:
    return as_json(_cut(text, room)).replace("<", "‹")


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]}…"


@cache
def prompt(name: str) -> str:
    return (Path(__file__).parent.with_name("prompts") / f"{name}.md").read_text(encoding="utf-8").strip()
