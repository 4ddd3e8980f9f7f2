"""A keyed request that comes again after it ended in a proposal, and so left no outcome under its key."""

from ..domain.calls.proposals import find_proposal
from ..domain.refusals import Refusal
from .call import Caller
from .executor import Executor
from .failures import failure
from .outcome import Order, Outcome


def repeated_proposal(executor: Executor, caller: Caller, order: Order) -> Outcome | None:
    """What became of the proposal. None if there is none or it is still open: the order is then tried again."""
    with executor.unit(caller) as unit:
        proposal = find_proposal(unit.connection, unit.user.id, caller.trace_id)
        if proposal and proposal.orders[0].get("digest") != order.digest:
            return failure(order, None, Refusal("call.key_reused"), unit.voice)
    return executor.confirm(caller, proposal.id)[-1] if proposal and proposal.status != "open" else None
