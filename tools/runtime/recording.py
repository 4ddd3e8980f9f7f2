"""What is left of a call: its outcome under its key, and its audit row."""

import time

from ...domain.conversation.secrets import HIDDEN, hide_url
from ...domain.core.calls.audit import AuditRow, write_audit
from ...domain.core.calls.outcomes import keep_outcome
from ...domain.core.text import is_storable
from ...domain.core.unit_of_work import UnitOfWork
from .call import Caller
from .checks import summary
from .declaration import Risk, Tool
from .outcome import Outcome, as_json
from .parameters import Source


def record(
    unit: UnitOfWork, caller: Caller, tool: Tool | None, outcome: Outcome, started: float, *, replayed: bool = False
) -> None:
    tool_call = outcome.tool_call
    secrets = [name for name in tool_call.arguments if tool and tool.sources.get(name) == Source.SECRET]
    for url in (str(tool_call.arguments[name]) for name in secrets):
        if caller.turn_id and "://" in url and is_storable(url):
            hide_url(unit.connection, unit.user.id, caller.turn_id, url)
    row = AuditRow(
        user_id=unit.user.id,
        trace_id=caller.trace_id,
        tool=summary(tool_call.tool),
        version=tool and tool.version,
        writes=outcome.wrote or bool(tool and tool.risk != Risk.READ),
        arguments=summary(tool_call.arguments | dict.fromkeys(secrets, HIDDEN)),
        status="replayed" if replayed else outcome.status,
        size=len(as_json(outcome.data)),
        latency_ms=1000 * (time.perf_counter() - started),
        error=outcome.text if outcome.status == "failed" else None,
        made_at=unit.moment,
    )
    # Within a turn a failed write is kept too: the model may have mended it, and a retry must not then do both.
    failed_write = outcome.status == "failed" and caller.turn_id and tool and tool.risk != Risk.READ
    if tool_call.key and not replayed and (outcome.wrote or failed_write):
        # A digest stands for the arguments, which may be a whole file.
        kept = outcome.model_dump(mode="json", exclude={"tool_call": {"arguments"}} if tool_call.digest else None)
        keep_outcome(unit.connection, unit.user.id, tool_call.key, caller.turn_id, kept, unit.moment)
    write_audit(unit.connection, row)
