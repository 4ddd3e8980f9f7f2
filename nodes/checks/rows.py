"""Whether the row that the reader's change or deletion found is surely the one that the user means."""

from typing import Any

from ...language.keywords import keywords
from ...language.reader.reading import Focus
from ...tool_call import Doubt, ToolCall
from ...tools.runtime.outcome import Outcome

_REVISING = {f"{domain}_{verb}" for domain in ("ledger", "schedule", "memory") for verb in ("update", "delete")}


def with_doubt_of_rows(outcome: Outcome, focus: Focus) -> Outcome:
    """A held call with a doubt is proposed, however few rows it changes. One that changes several is anyway."""
    call, rows = outcome.tool_call, outcome.data
    if outcome.status != "held" or call.tool not in _REVISING or call.doubt or not isinstance(rows, list):
        return outcome
    doubt = _doubt(call, rows[0], focus) if len(rows) == 1 else None
    return outcome.model_copy(update={"tool_call": call.model_copy(update={"doubt": doubt})})


def _doubt(call: ToolCall, row: dict[str, Any], focus: Focus) -> Doubt | None:
    recent = [each for each in focus.recent if each.domain == call.toolset]
    labels = {number: label for each in recent for number, label in zip(each.ids, each.labels, strict=False)}
    if row.get("repeat") and not call.arguments.get("period"):
        # Straight after it was set, a change to a series corrects that message.
        just_set = focus.touched is not None and focus.touched in focus.recent[:1] and row["id"] in focus.touched.ids
        if call.tool.endswith("_delete") or not just_set:
            return "series"
    if call.arguments.get("scope") == "all":  # The user thinks that there are several.
        return "older"
    if "ids" in call.arguments or (call.arguments.get("period") and row.get("repeat")):
        return None
    words = call.arguments.get("match", "")
    is_close = not any(map(str.isalpha, words)) or not set(keywords(words)).isdisjoint(
        keywords(labels.get(row["id"], ""))
    )
    return None if row["id"] in labels and is_close else "older"
