"""`daykeeper destinations` and `daykeeper calendar`."""

import sys
import time
from pathlib import Path
from typing import Any

from ...domain.delivery import outbox
from ...tools.outcome import Outcome
from ...tools.schedule.delivery import line
from .archive import write_out
from .boundary import FAILED, Complaint
from .visit import Visit

LONGEST_TEST = 60
"""Seconds."""


def run(visit: Visit, tool: str, **arguments: Any) -> None:
    visit.show_outcome(_done(visit, tool, **arguments))


def send_test(visit: Visit, which: dict[str, Any]) -> None:
    """Waits for each result, which a running worker may be the one to get."""
    wanted = _done(visit, "destination_test", **which).data["deliveries"]
    deadline = time.monotonic() + LONGEST_TEST
    with visit.screen.waiting(visit.say("working")):
        while True:
            visit.keeper.deliver_due()
            with visit.keeper.unit(visit.user) as unit:
                tests = [each for each in outbox.latest(unit, 1000) if each.id in wanted]
            if all(each.status != "waiting" for each in tests) or time.monotonic() > deadline:
                break
            time.sleep(0.2)
    for each in reversed(tests):
        visit.screen.write(line(each, visit.voice), "done" if each.status == "sent" else "problem")
    if any(each.status != "sent" for each in tests):
        sys.exit(FAILED)


def export_calendar(visit: Visit, path: Path | None) -> None:
    if write_out(visit, path, _done(visit, "export_calendar").data.encode()):
        visit.screen.write(visit.voice.say("calendar.written", path=path), "done")


def _done(visit: Visit, tool: str, **arguments: Any) -> Outcome:
    outcome = visit.keeper.call(visit.user, tool, **arguments)
    if not outcome.ok:
        raise Complaint(outcome.text)
    return outcome
