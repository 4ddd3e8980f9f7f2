"""A task of the local reader's that is to run only if an earlier one found something, as "if it rains" is."""

from collections.abc import Sequence

from .state import Notice, Result


def unmet(only_if: str, earlier: Sequence[Result]) -> Result | None:
    """What to say in place of running the task; None if it is to run. The turn's first call is the one that checks."""
    checked = earlier[0].outcomes[0]
    if checked.ok and checked.data[only_if]:
        return None
    if (
        checked.status == "question" or only_if == "place"
    ):  # The answer brings the task back; and nobody asked for this.
        return Result()
    return Result(notices=[Notice(key="condition.not_met" if checked.ok else "condition.unknown")])
