"""Whether a transaction of tool calls may commit. A rule returns if so, and otherwise raises."""

from collections.abc import Callable

from ...domain.core.calls.proposals import Proposal, close_proposal
from ...domain.core.refusals import Refusal
from .declaration import Toolset
from .outcome import Outcome
from .transaction import ToolTransaction

CommitRule = Callable[[ToolTransaction], None]


class RolledBack(Exception):
    def __init__(self, outcome: Outcome, proposal: Proposal | None = None) -> None:
        self.outcome = outcome
        self.proposal = proposal


def hold(transaction: ToolTransaction, *, behind: bool) -> None:
    """For one call of a turn, whose other calls are not known yet."""
    if transaction.existing_rows or transaction.reasons_to_ask or (behind and transaction.previews):
        raise RolledBack(
            Outcome(tool_call=transaction.outcomes[0].tool_call, status="held", data=transaction.outcomes[0].data)
        )


def propose(transaction: ToolTransaction) -> None:
    """For all the calls of a request."""
    tools = (transaction.tools.get(each.tool_call.tool) for each in transaction.outcomes)
    is_import = all(tool and tool.toolset == Toolset.DIRECT for tool in tools)  # Handing over the file was the yes.
    if (transaction.existing_rows <= 1 or is_import) and not transaction.reasons_to_ask:
        return
    voice, caller = transaction.unit.voice, transaction.caller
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
    raise RolledBack(
        Outcome(tool_call=transaction.outcomes[-1].tool_call, status="proposed", text=text, proposal_id=proposal.id),
        proposal,
    )


def as_previewed(proposal: Proposal, transaction: ToolTransaction) -> None:
    """For a proposal's calls, after a yes."""
    if not transaction.replayed and transaction.revisions != proposal.revisions:
        raise Refusal("proposal.stale")
    if not close_proposal(transaction.unit.connection, transaction.unit.user.id, proposal.id, "applied"):
        raise Refusal("proposal.gone")
