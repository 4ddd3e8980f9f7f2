"""Whether a transaction of tool calls may commit. A rule returns None if so, and otherwise a `Rollback`."""

from collections.abc import Callable
from dataclasses import dataclass

from ...domain.core.calls.proposals import Proposal, close_proposal
from ...domain.core.refusals import Refusal
from .declaration import Toolset
from .outcome import Outcome
from .transaction import ToolTransaction


@dataclass(frozen=True)
class Rollback:
    """The calls are sound but must not commit yet. Their caller gets this outcome instead."""

    outcome: Outcome
    proposal: Proposal | None = None


CommitRule = Callable[[ToolTransaction], Rollback | None]


def always(_: ToolTransaction) -> None:
    """Commit whatever the calls did."""


def hold(transaction: ToolTransaction, *, behind: bool) -> Rollback | None:
    """Hold one call of a turn if, with the turn's other calls, it might have to be proposed."""
    if transaction.existing_rows or transaction.reasons_to_ask or (behind and transaction.previews):
        [tried] = transaction.outcomes
        return Rollback(Outcome(tool_call=tried.tool_call, status="held", data=tried.data))
    return None


def propose(transaction: ToolTransaction) -> Rollback | None:
    """Propose all the calls of a request if they change several existing rows, or one has a reason to ask."""
    tools = (transaction.batch.tools.get(each.tool_call.tool) for each in transaction.outcomes)
    is_import = all(tool and tool.toolset == Toolset.DIRECT for tool in tools)  # Handing over the file was the yes.
    if (transaction.existing_rows <= 1 or is_import) and not transaction.reasons_to_ask:
        return None
    voice, caller = transaction.unit.voice, transaction.batch.caller
    reasons = dict.fromkeys(transaction.reasons_to_ask) or [
        voice.say("proposal.several", count=transaction.existing_rows)
    ]
    preview = "\n".join([*reasons, *transaction.previews])
    proposal = Proposal(
        id=caller.trace_id,
        turn_id=caller.turn_id,
        tool_calls=[outcome.tool_call.model_dump(mode="json") for outcome in transaction.outcomes],
        revisions=transaction.revisions,
        made_at=caller.now,
    )
    text = f"{preview}\n{voice.say('proposal.ask')}"
    return Rollback(
        Outcome(tool_call=transaction.outcomes[-1].tool_call, status="proposed", text=text, proposal_id=proposal.id),
        proposal,
    )


def as_previewed(proposal: Proposal, transaction: ToolTransaction) -> None:
    """Commit a proposal's calls after a yes, and close it. Refuses if it is closed, or its rows have changed."""
    if not transaction.replayed and transaction.revisions != proposal.revisions:
        raise Refusal("proposal.stale")
    if not close_proposal(transaction.unit.connection, transaction.unit.user.id, proposal.id, "applied"):
        raise Refusal("proposal.gone")
