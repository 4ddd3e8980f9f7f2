"""Routing a message that settles a pending one: by a yes, a no, a choice of what it was, or reading it again."""

from collections.abc import Callable

from ...domain.conversation.pending import open_pending
from ...domain.core.unit_of_work import UnitOfWork
from ...language.reader.clause import plain_words
from ...language.reader.pending import read_settlement
from ...language.reader.reading import Pending
from ..state import DialogueState, Notice, Routing, Task

GONE = Routing(notices=[Notice(key="pending.gone")])


def route_settlement(
    unit: UnitOfWork, text: str, dialogue: DialogueState, read_again: Callable[[Pending], tuple[Routing, bool]]
) -> tuple[Routing, bool] | None:
    """The routing and whether it is sure, if that is what the message does. No model has a part in a yes."""
    last = dialogue.focus.pending
    if not (last or dialogue.passed_over or any(map(str.isdigit, text))) or len(text) > 60:
        return None
    if not (settlement := read_settlement(plain_words(text))):
        return None
    choice = settlement.choice
    if settlement.id is None and not last:
        awaits_other = dialogue.proposal or dialogue.focus.question
        last = dialogue.passed_over if choice == "yes" and not awaits_other else None
    if not (wanted := settlement.id or (last and last.id)):
        return None
    if not (found := open_pending(unit, wanted)):
        return GONE, True
    [pending] = found
    if choice == "again" or (choice == "yes" and not pending.proposal_id):
        routing, sure = read_again(pending)
        return routing.model_copy(update={"settles": pending}), sure
    return _chosen(pending, choice), True


def _chosen(pending: Pending, choice: str) -> Routing:
    if choice in ("yes", "no"):
        return Routing(verdict="yes" if choice == "yes" else "no", settles=pending)
    if choice == "edit":
        return Routing(notices=[Notice(key="pending.edit", values={"text": pending.text})], edits=pending)
    if not (call := pending.readings.get(choice)):
        return Routing(notices=[Notice(key="pending.cannot_be", values={"text": pending.text})], edits=pending)
    task = Task(number=0, domain=call.toolset or "", text=pending.text, goal="change", calls=[call])
    return Routing(
        tasks=[task.model_copy(update={"readings": {choice: call}, "wording": pending.wording})], settles=pending
    )
