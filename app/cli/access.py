"""The commands that serve the web app and let people in: links, passwords, invitations and tokens."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from getpass import getpass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Context, Option

from .boundary import boundary
from .errors import CommandError
from .options import User, started
from .screen import Screen

if TYPE_CHECKING:
    from ...domain.people.access.credentials import Credentials
    from .context import CommandContext

PORT = 8330

commands = typer.Typer(rich_markup_mode=None)

Url = Annotated[
    str | None,
    Option("--url", metavar="URL", help=f"The app's address. Default: DAYKEEPER_PUBLIC_URL, or port {PORT} here."),
]


@commands.command()
def serve(
    context: Context,
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help=f"0 takes any that is free. Default: {PORT}; a demo, 0.")
    ] = None,
    demo: Annotated[bool, Option("--demo", help="Show invented data, which is erased when it stops.")] = False,
) -> None:
    """Serve the web app and the API, and deliver reminders."""
    if demo and context.obj:
        context.fail("A demo has a throwaway home of its own. Leave out --home or --demo.")
    if port is None:
        port = 0 if demo else PORT  # On the usual port, a browser would send its unsent messages to the demo.
    home = TemporaryDirectory(prefix="daykeeper-demo-") if demo else nullcontext(context.obj)
    with home as folder, boundary(Path(folder) if folder else None, demo=demo) as launch:
        from .serve import serve

        serve(launch, host, port)


@commands.command()
def link(context: Context, user: User = None, url: Url = None) -> None:
    """Print a link that signs in to the web app once."""
    with started(context, user, existing=True) as command:
        from ...domain.people.access.credentials import LINK_LIFETIME
        from ..web.links import sign_in_path

        with _credentials(command) as stored:
            secret = stored.make_link(command.user)
        note = command.voice.say("serve.link", user=command.user, lifetime=command.voice.duration(LINK_LIFETIME))
        _hand_over(command, note, _address(command, url) + sign_in_path(secret))


@commands.command()
def password(context: Context, user: User = None) -> None:
    """Set a password, and sign every browser out."""
    with started(context, user, existing=True) as command:
        from ...domain.people.access import logins, passwords

        hashed = passwords.hashed(_typed_password(command))
        with _credentials(command) as stored:
            logins.keep_password_hash(stored.connection, command.user, hashed)
            stored.sign_out(command.user)
        command.screen.write(command.voice.say("serve.password_set", user=command.user), "done")


@commands.command()
def invite(
    context: Context,
    admin: Annotated[bool, Option("--admin", help="Make them an administrator.")] = False,
    url: Url = None,
) -> None:
    """Print a link by which one person makes an account."""
    with started(context) as command:
        from ...domain.people.access.invitations import LIFETIME, Invitations
        from ..web.links import invitation_path

        with command.keeper.unit(command.user) as unit:
            _, secret = Invitations(unit.connection, unit.moment).make(command.user, "admin" if admin else "member")
        note = command.voice.say("serve.invitation", lifetime=command.voice.duration(LIFETIME))
        _hand_over(command, note, _address(command, url) + invitation_path(secret))


@commands.command()
def token(
    context: Context,
    name: Annotated[str, Argument(metavar="NAME", help="What it is for. Settings lists it by this name.")],
    user: User = None,
) -> None:
    """Print a new API token."""
    with started(context, user, existing=True) as command:
        from .launch import checked_option

        with _credentials(command) as stored:
            _, secret = stored.make_token(command.user, checked_option(name, "NAME"))
        _hand_over(command, command.voice.say("serve.token", user=command.user), secret)


def _typed_password(command: "CommandContext") -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        first = getpass(command.voice.say("serve.new_password", user=command.user))
        if first == getpass(command.voice.say("serve.again")):
            return first
    except EOFError:
        raise KeyboardInterrupt from None
    raise CommandError(command.voice.say("password.differ"))


@contextmanager
def _credentials(command: "CommandContext") -> Iterator["Credentials"]:
    from ...domain.people.access.credentials import Credentials

    with command.keeper.database.transaction() as connection:
        yield Credentials(connection, command.keeper.clock())


def _address(command: "CommandContext", url: str | None) -> str:
    return (url or command.keeper.settings.public_url or f"http://127.0.0.1:{PORT}").rstrip("/")


def _hand_over(command: "CommandContext", note: str, secret: str) -> None:
    """Standard output gets the secret alone, unwrapped, for a script or a click."""
    Screen(errors=True).write(note, "quiet")
    command.screen.raw(f"{secret}\n".encode())
