"""What is left of a call: its outcome under its key, and its audit row."""

import time

from ..domain.calls.audit import AuditRow, write_audit
from ..domain.calls.outcomes import keep_outcome
from ..domain.conversations.secrets import HIDDEN, hide_url
from ..domain.text import is_storable
from ..domain.unit import Unit
from .call import Caller
from .checks import summary
from .declaration import Risk, Tool
from .outcome import Outcome, as_json
from .parameters import Source


def record(
    unit: Unit, caller: Caller, tool: Tool | None, outcome: Outcome, started: float, *, replayed: bool = False
) -> None:
    order = outcome.order
    secrets = [name for name in order.arguments if tool and tool.sources.get(name) == Source.SECRET]
    for url in (str(order.arguments[name]) for name in secrets):
        if caller.turn_id and "://" in url and is_storable(url):
            hide_url(unit.connection, unit.user.id, caller.turn_id, url)
    row = AuditRow(
        user_id=unit.user.id,
        trace_id=caller.trace_id,
        tool=summary(order.tool),
        version=tool and tool.version,
        writes=outcome.wrote or bool(tool and tool.risk != Risk.READ),
        arguments=summary(order.arguments | dict.fromkeys(secrets, HIDDEN)),
        status="replayed" if replayed else outcome.status,
        size=len(as_json(outcome.data)),
        latency_ms=1000 * (time.perf_counter() - started),
        error=outcome.text if outcome.status == "failed" else None,
        made_at=unit.moment,
    )
    # Within a turn a failed write is kept too: the model may have mended it, and a retry must not then do both.
    failed_write = outcome.status == "failed" and caller.turn_id and tool and tool.risk != Risk.READ
    if order.key and not replayed and (outcome.wrote or failed_write):
        # A digest stands for the arguments, which may be a whole file.
        kept = outcome.model_dump(mode="json", exclude={"order": {"arguments"}} if order.digest else None)
        keep_outcome(unit.connection, unit.user.id, order.key, caller.turn_id, kept, unit.moment, audited=row)
    else:
        write_audit(unit.connection, row)
