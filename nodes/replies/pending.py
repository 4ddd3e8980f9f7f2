"""What a turn leaves pending, how the reply asks about it, and what a settled one teaches."""

from collections.abc import Iterator, Mapping

from ...domain.core.text import shortened
from ...domain.memory.wordings import MAX_WORDING
from ...language import read_money
from ...language.reader.reading import Pending
from ...language.wording import Localizer
from ...tool_call import ToolCall
from ..state import Result, Task, Turn
from .cards import Card, Option

_LONGEST_QUOTE = 80


def left_pending(turn: Turn, results: Mapping[int, Result]) -> Pending | None:
    """The tasks that were offered, and those that may be requests and came to nothing."""
    done = [(task, results[task.number]) for task in turn.routing.tasks if task.number in results]
    unclear = [task for task, result in done if _is_offer(result) or is_unread(task, result)]
    if not unclear:
        settled = turn.routing.settles
        if settled and settled.unread and turn.routing.verdict == "yes":
            return Pending(id=turn.id, text=settled.unread, said_at=settled.said_at, beside_rows=True)
        return turn.routing.edits
    proposed = [each for result in results.values() for each in result.outcomes if each.status == "proposed"]
    offer = next((each for each in proposed if each.proposal_id), None) if any(_is_offer(r) for _, r in done) else None
    only = unclear[0] if len(unclear) == 1 and len(proposed) <= 1 else None
    return Pending(
        id=turn.id,
        text="\n".join(dict.fromkeys(task.text for task in unclear)),
        said_at=turn.received_at,
        offered=[each.tool_call.model_copy(update={"key": None}) for each in proposed] if offer else [],
        preview=offer.text[offer.text.find("\n· ") + 1 :].rpartition("\n")[0] if offer else "",
        unread="\n".join(task.text for task, result in done if offer and is_unread(task, result)),
        beside_rows=any(each.wrote for _, result in done for each in result.outcomes),
        proposal_id=offer and offer.proposal_id,
        readings=only.readings if only else {},
        wording=only.wording if only else "",
    )


def is_unread(task: Task, result: Result) -> bool:
    """No model read it, because there was none or it failed at once, and no guess could stand in."""
    unhandled = result.needs_model or (result.model_failed and not (result.outcomes or result.streamed))
    return (unhandled and not task.is_talk) or (result.guessed and all(x.status == "failed" for x in result.outcomes))


def unread_card(voice: Localizer, task: Task, pending: Pending | None) -> Card:
    if task.is_talk:
        return Card(text=voice.say("pending.talk"), code="pending.talk")
    words = [voice.say(f"pending.choices.{act}") for act in (pending.choices if pending else ())]
    quoted = shortened(" ".join(task.text.split()), _LONGEST_QUOTE)
    text = voice.say("pending.which" if words else "pending.unread", text=quoted, choices=" · ".join(words))
    options = [Option(label=each, say=each) for each in words]
    return Card(text=text, status="question", code="pending.unread", choices=options, pending_id=pending and pending.id)


def offer_card(voice: Localizer, card: Card, pending: Pending) -> Card:
    """The proposal's card, with Edit and the other readings in place of its last line."""
    others = [voice.say(f"pending.choices.{act}") for act in pending.choices]
    asking = voice.say("pending.ask_or" if others else "pending.ask", choices=" · ".join(others))
    options = [Option(label=each, say=each) for each in (voice.say("pending.choices.edit"), *others)]
    preview = card.text.rpartition("\n")[0]
    return card.model_copy(update={"text": f"{preview}\n{asking}", "choices": options, "pending_id": pending.id})


def lessons_of(turn: Turn, results: Mapping[int, Result]) -> Iterator[ToolCall]:
    """A wording is learned where one row was added for it, and one of the reader's own readings gives that row."""
    settled = turn.routing.settles if turn.routing.verdict == "yes" else None
    tasks = {task.number: task for task in turn.routing.tasks}
    for number, result in results.items():
        source = tasks.get(number, settled)
        wrote = [each for each in result.outcomes if each.wrote]
        if source and 0 < len(source.wording) <= MAX_WORDING and len(wrote) == 1 and wrote[0].changed:
            for act in (act for act, reading in source.readings.items() if _is_same(reading, wrote[0].tool_call)):
                lesson = {"wording": source.wording, "act": act, "example": wrote[0].changed[0]}
                yield ToolCall(tool="wording_learn", arguments=lesson, key=f"turn-{turn.id}/{number}/learn")


def _is_same(reading: ToolCall, made: ToolCall) -> bool:
    def values(call: ToolCall) -> tuple[object, ...]:
        given = call.arguments
        amount = read_money(str(given.get("amount", "")))
        return call.tool, given.get("kind", "expense"), amount and amount.amount, given.get("when") or ""

    return reading.tool.endswith("_insert") and values(reading) == values(made)


def _is_offer(result: Result) -> bool:
    return result.guessed and any(each.status == "proposed" for each in result.outcomes)
