"""The schedule's commands and their options. Each imports its work only when it runs."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context, Option

from .boundary import boundary
from .options import User, user_of

commands = typer.Typer(rich_markup_mode=None)
destinations = typer.Typer(rich_markup_mode=None)
commands.add_typer(destinations, name="destinations")


@commands.command()
def worker(context: Context) -> None:
    """Deliver reminders with no chat open, until stopped."""
    with boundary(context.obj) as launch:
        from .worker import work

        work(launch.command())


@commands.command()
def calendar(
    context: Context,
    file: Annotated[str, Argument(metavar="[FILE]", show_default=False, help="Default: standard output.")] = "-",
    user: User = None,
) -> None:
    """Write your schedule as an .ics file."""
    with boundary(context.obj) as launch:
        from .destinations import export_calendar

        export_calendar(launch.command(user, existing=True), None if file == "-" else Path(file))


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
    with boundary(context.obj) as launch:
        from .destinations import send_test

        send_test(launch.command(user_of(context, user)), _pointing_at(name))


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
    with boundary(context.obj) as launch:
        from .destinations import run

        run(launch.command(user_of(context, user)), tool, **arguments)
