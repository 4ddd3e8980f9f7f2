"""`daykeeper worker`, `daykeeper calendar` and `daykeeper destinations`."""

import signal
import sys
import threading
import time
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context, Option

from .boundary import FAILED
from .options import User, started

LONGEST_TEST = 60
"""Seconds."""

commands = typer.Typer(rich_markup_mode=None)
destinations = typer.Typer(rich_markup_mode=None)
commands.add_typer(destinations, name="destinations")


@commands.command()
def worker(context: Context) -> None:
    """Deliver reminders with no chat open, until stopped."""
    with started(context) as command:
        from ..channels.running import ChatApps
        from .answering import answering

        stopping = threading.Event()  # Sends that are under way are finished first.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        with answering(command), ChatApps(command.keeper):
            command.keeper.start_workers()
            command.screen.write(command.voice.say("worker.started", log=command.log), "quiet")
            while not stopping.wait(1):  # In steps, because Windows does not interrupt an endless wait.
                pass


@commands.command()
def calendar(
    context: Context,
    file: Annotated[str, Argument(metavar="[FILE]", show_default=False, help="Default: standard output.")] = "-",
    user: User = None,
) -> None:
    """Write your schedule as an .ics file."""
    with started(context, user, existing=True) as command:
        path = None if file == "-" else Path(file)
        if command.write_out(path, command.done(command.keeper.call(command.user, "export_calendar")).data.encode()):
            command.screen.write(command.voice.say("calendar.written", path=path), "done")


@destinations.callback(invoke_without_command=True)
def listed(context: Context, user: User = None) -> None:
    """List, add or test where reminders are sent."""
    if context.invoked_subcommand is None:
        _run(context, user, "destination_list")


@destinations.command()
def add(
    context: Context,
    url: Annotated[str, Argument(metavar="[URL]", help="An Apprise URL, or desktop. Default: ask for it.")] = "",
    name: Annotated[str, Option("--name", metavar="NAME", help="What to call it.")] = "",
    user: User = None,
) -> None:
    """Send reminders there too."""
    _run(context, user, "destination_insert", url=url or typer.prompt("URL", hide_input=True), name=name)


@destinations.command()
def remove(context: Context, name: Annotated[str, Argument(help="Its name or number.")], user: User = None) -> None:
    """Stop sending there."""
    _run(context, user, "destination_delete", **_pointing_at(name))


@destinations.command()
def test(
    context: Context, name: Annotated[str, Argument(help="Its name or number. Default: all.")] = "", user: User = None
) -> None:
    """Send a test message, and say how it went."""
    with started(context, user) as command:
        from ...domain.schedule.delivery import outbox
        from ...tools.schedule.delivery import line

        sent = command.done(command.keeper.call(command.user, "destination_test", **_pointing_at(name)))
        # A running worker may be the one to get the results.
        deadline = time.monotonic() + LONGEST_TEST
        with command.screen.waiting(command.say("working")):
            while True:
                command.keeper.deliver_due()
                with command.keeper.unit(command.user) as unit:
                    tests = [each for each in outbox.latest(unit, 1000) if each.id in sent.data["deliveries"]]
                if all(each.status != "waiting" for each in tests) or time.monotonic() > deadline:
                    break
                time.sleep(0.2)
        for each in reversed(tests):
            command.screen.write(line(each, command.voice), "done" if each.status == "sent" else "problem")
        if any(each.status != "sent" for each in tests):
            sys.exit(FAILED)


@destinations.command()
def log(
    context: Context,
    failed: Annotated[bool, Option("--failed", help="Only those that failed.")] = False,
    user: User = None,
) -> None:
    """Show the latest deliveries."""
    _run(context, user, "delivery_list", failed=failed, limit=30)


@destinations.command()
def quiet(
    context: Context,
    start: Annotated[str, Argument(help="A clock time, or off.")],
    end: Annotated[str, Argument(help="A clock time.")] = "",
    user: User = None,
) -> None:
    """Hold sends between two times each day."""
    if start != "off" and not end:
        context.fail("Give two times, as in: daykeeper destinations quiet 22:00 07:00")
    _run(context, user, "quiet_hours_update", **({"off": True} if start == "off" else {"start": start, "end": end}))


def _pointing_at(name: str) -> dict[str, Any]:
    return {"ids": [int(name)]} if name.isdecimal() else {"match": name}


def _run(context: Context, user: str | None, tool: str, **arguments: Any) -> None:
    """A name may match several destinations, so a proposal is shown and not confirmed."""
    with started(context, user) as command:
        command.show_outcome(command.done(command.keeper.call(command.user, tool, **arguments)))
