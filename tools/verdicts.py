"""Whether a trial may commit. A verdict returns if so, and otherwise raises."""

from collections.abc import Callable

from ..domain.calls.proposals import Proposal, close_proposal
from ..domain.refusals import Refusal
from .declaration import Toolset
from .outcome import Outcome
from .trial import Trial

Verdict = Callable[[Trial], None]


class RolledBack(Exception):
    def __init__(self, outcome: Outcome, proposal: Proposal | None = None) -> None:
        self.outcome = outcome
        self.proposal = proposal


def hold(trial: Trial, *, behind: bool) -> None:
    """For one call of a turn, whose other calls are not known yet."""
    if trial.existing_rows or trial.reasons_to_ask or (behind and trial.previews):
        raise RolledBack(Outcome(order=trial.outcomes[0].order, status="held", data=trial.outcomes[0].data))


def propose(trial: Trial) -> None:
    """For all the calls of a request."""
    tools = (trial.tools.get(each.order.tool) for each in trial.outcomes)
    is_import = all(tool and tool.toolset == Toolset.DIRECT for tool in tools)  # Handing over the file was the yes.
    if (trial.existing_rows <= 1 or is_import) and not trial.reasons_to_ask:
        return
    voice, caller = trial.unit.voice, trial.caller
    reasons = dict.fromkeys(trial.reasons_to_ask) or [voice.say("proposal.several", count=trial.existing_rows)]
    preview = "\n".join([*reasons, *(worded() for worded in trial.previews)])
    proposal = Proposal(
        id=caller.trace_id,
        turn_id=caller.turn_id,
        orders=[outcome.order.model_dump(mode="json") for outcome in trial.outcomes],
        revisions=trial.revisions,
        made_at=caller.now,
    )
    text = f"{preview}\n{voice.say('proposal.ask')}"
    raise RolledBack(
        Outcome(order=trial.outcomes[-1].order, status="proposed", text=text, proposal_id=proposal.id), proposal
    )


def as_previewed(proposal: Proposal, trial: Trial) -> None:
    """For a proposal's calls, after a yes."""
    if not trial.replayed and trial.revisions != proposal.revisions:
        raise Refusal("proposal.stale")
    if not close_proposal(trial.unit.connection, trial.unit.user.id, proposal.id, "applied"):
        raise Refusal("proposal.gone")
