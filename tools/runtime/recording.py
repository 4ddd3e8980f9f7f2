"""The records of a call: its outcome under its key, its audit row, and its run for LangChain's callbacks."""

import time
from collections.abc import Callable
from typing import Any

from langchain_core.callbacks import CallbackManagerForToolRun
from langchain_core.messages import ToolMessage
from langchain_core.runnables.config import ensure_config, get_callback_manager_for_config

from ...domain.conversation.secrets import HIDDEN, hide_url
from ...domain.core.calls.audit import AuditRow, write_audit
from ...domain.core.calls.outcomes import keep_outcome
from ...domain.core.text import is_storable
from ...domain.core.unit_of_work import UnitOfWork
from ...tool_call import ToolCall
from .checks import summary
from .declaration import Risk, Tool
from .outcome import Outcome, as_json, truncated
from .parameters import Source
from .transaction import Batch


def record(unit: UnitOfWork, batch: Batch, outcome: Outcome, *, replayed: bool = False) -> None:
    """Write a call's audit row, and keep a write's outcome for a retry to find."""
    caller, tool_call = batch.caller, outcome.tool_call
    tool = batch.tools.get(tool_call.tool)
    secrets = _secrets(tool, tool_call)
    for url in (str(tool_call.arguments[name]) for name in secrets):
        if caller.turn_id and "://" in url and is_storable(url):
            hide_url(unit.connection, unit.user.id, caller.turn_id, url)
    row = AuditRow(
        user_id=unit.user.id,
        trace_id=caller.trace_id,
        tool=summary(tool_call.tool),
        version=tool and tool.version,
        writes=outcome.wrote or bool(tool and tool.risk != Risk.READ),
        arguments=summary(tool_call.arguments | secrets),
        status="replayed" if replayed else outcome.status,
        size=len(as_json(outcome.data)),
        latency_ms=1000 * (time.perf_counter() - batch.started),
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


def traced(batch: Batch, run: Callable[[], list[Outcome]]) -> list[Outcome]:
    """Run a batch, and report each of its calls as a tool run to the callbacks of the LangChain run that it is in."""
    tool_runs = [(call, _start_run(batch.tools.get(call.tool), call)) for call in batch.calls]
    try:
        outcomes = run()
    except BaseException as error:
        for _, tool_run in tool_runs:
            tool_run.on_tool_error(error)
        raise
    # A batch that did not commit has one outcome for all of its calls.
    each_calls = outcomes if len(outcomes) == len(tool_runs) else outcomes * len(tool_runs)
    for (call, tool_run), outcome in zip(tool_runs, each_calls, strict=True):
        if tool_run.handlers:
            content, status = outcome.truncated().for_model(), "error" if outcome.status == "failed" else "success"
            tool_run.on_tool_end(ToolMessage(content, name=call.tool, tool_call_id=call.key or "", status=status))
    return outcomes


def _start_run(tool: Tool | None, call: ToolCall) -> CallbackManagerForToolRun:
    inputs = truncated(call.arguments | _secrets(tool, call))
    return get_callback_manager_for_config(ensure_config()).on_tool_start(
        {"name": call.tool, "description": tool.description if tool else ""},
        summary(inputs),
        name=call.tool,
        inputs=inputs,
        tool_call_id=call.key,
    )


def _secrets(tool: Tool | None, call: ToolCall) -> dict[str, Any]:
    """A placeholder for each argument that no log may hold."""
    return {name: HIDDEN for name in call.arguments if tool and tool.sources.get(name) == Source.SECRET}
