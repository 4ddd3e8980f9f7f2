"""`daykeeper destinations` and `daykeeper calendar`."""

import sys
import time
from pathlib import Path
from typing import Any

from ...domain.schedule.delivery import outbox
from ...tools.runtime.outcome import Outcome
from ...tools.schedule.delivery import line
from .archive import write_out
from .boundary import FAILED
from .context import CommandContext
from .errors import CommandError

LONGEST_TEST = 60
"""Seconds."""


def run(command: CommandContext, tool: str, **arguments: Any) -> None:
    command.show_outcome(_done(command, tool, **arguments))


def send_test(command: CommandContext, which: dict[str, Any]) -> None:
    """Waits for each result, which a running worker may be the one to get."""
    wanted = _done(command, "destination_test", **which).data["deliveries"]
    deadline = time.monotonic() + LONGEST_TEST
    with command.screen.waiting(command.say("working")):
        while True:
            command.keeper.deliver_due()
            with command.keeper.unit(command.user) as unit:
                tests = [each for each in outbox.latest(unit, 1000) if each.id in wanted]
            if all(each.status != "waiting" for each in tests) or time.monotonic() > deadline:
                break
            time.sleep(0.2)
    for each in reversed(tests):
        command.screen.write(line(each, command.voice), "done" if each.status == "sent" else "problem")
    if any(each.status != "sent" for each in tests):
        sys.exit(FAILED)


def export_calendar(command: CommandContext, path: Path | None) -> None:
    if write_out(command, path, _done(command, "export_calendar").data.encode()):
        command.screen.write(command.voice.say("calendar.written", path=path), "done")


def _done(command: CommandContext, tool: str, **arguments: Any) -> Outcome:
    outcome = command.keeper.call(command.user, tool, **arguments)
    if not outcome.ok:
        raise CommandError(outcome.text)
    return outcome
