"""A task of the local reader's that is to run only if the forecast before it says so: "if it rains, …"."""

from collections.abc import Sequence

from ...language.reader.weather import TOOL
from ..state import Notice, Result, Task


def unmet(only_if: str, earlier: Sequence[Result]) -> Result | None:
    """What to say in place of running the task; None if it is to run."""
    forecast = next((each for result in earlier for each in result.outcomes if each.tool_call.tool == TOOL), None)
    status = forecast and forecast.status
    if forecast and forecast.ok and forecast.data[only_if]:
        return None
    # The answer to a question brings the task back, and nobody asked for their place to be remembered.
    if status == "question" or only_if == "place":
        return Result()
    return Result(notices=[Notice(key="condition.not_met" if status == "done" else "condition.unknown")])


def caveats(tasks: Sequence[Task], results: Sequence[Result]) -> list[Notice]:
    """Nobody may think that the forecast is being watched, whether rules or a model went by it."""
    if not any(task.waits and task.domain == "schedule" for task in tasks):
        return []
    reads = (each for result in results for each in (*result.lookups, *result.outcomes))
    return [Notice(key="condition.once")] if any(each.ok and each.tool_call.tool == TOOL for each in reads) else []
