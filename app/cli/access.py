"""Ways in to the web app, for whoever has the terminal: links, passwords, invitations and tokens."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from getpass import getpass

from ...domain.core.refusals import Refusal
from ...domain.people.access import passwords
from ...domain.people.access.credentials import LINK_LIFETIME, Credentials
from ...domain.people.access.invitations import LIFETIME, Invitations
from ...domain.people.access.logins import keep_password_hash, member
from ...domain.people.users import OWNER, Role
from ..web.links import invitation_path, sign_in_path
from .context import CommandContext
from .errors import CommandError
from .launch import checked_option
from .options import PORT
from .screen import Screen


def print_link(command: CommandContext, user: str | None, url: str | None) -> None:
    with _credentials(command, user) as (stored, user_id):
        secret = stored.make_link(user_id)
    note = command.voice.say("serve.link", user=user_id, lifetime=command.voice.duration(LINK_LIFETIME))
    _hand_over(command, note, _address(command, url) + sign_in_path(secret))


def print_invitation(command: CommandContext, role: Role, url: str | None) -> None:
    with command.keeper.unit(OWNER) as unit:
        _, secret = Invitations(unit.connection, unit.moment).make(OWNER, role)
    note = command.voice.say("serve.invitation", lifetime=command.voice.duration(LIFETIME))
    _hand_over(command, note, _address(command, url) + invitation_path(secret))


def print_token(command: CommandContext, user: str | None, name: str) -> None:
    with _credentials(command, user) as (stored, user_id):
        _, secret = stored.make_token(user_id, checked_option(name, "NAME"))
    _hand_over(command, command.voice.say("serve.token", user=user_id), secret)


def set_password(command: CommandContext, user: str | None) -> None:
    with _credentials(command, user) as (_, user_id):  # An unknown user is refused before anything is typed.
        pass
    with _refusals_as_errors(command):
        hashed = passwords.hashed(_typed_password(command, user_id))
    with _credentials(command, user) as (stored, _):
        keep_password_hash(stored.connection, user_id, hashed)
        stored.sign_out(user_id)
    command.screen.write(command.voice.say("serve.password_set", user=user_id), "done")


def _typed_password(command: CommandContext, user_id: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        first = getpass(command.voice.say("serve.new_password", user=user_id))
        if first == getpass(command.voice.say("serve.again")):
            return first
    except EOFError:
        raise KeyboardInterrupt from None
    raise Refusal("password.differ")


@contextmanager
def _credentials(command: CommandContext, user: str | None) -> Iterator[tuple[Credentials, str]]:
    """Only for a user who exists, so that a slip in the name does not make a new one."""
    with _refusals_as_errors(command), command.keeper.database.transaction() as connection:
        found = member(connection, OWNER if user is None else checked_option(user, "--user"))
        yield Credentials(connection, command.keeper.clock()), found.id


@contextmanager
def _refusals_as_errors(command: CommandContext) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise CommandError(refusal.worded(command.voice)) from None


def _address(command: CommandContext, url: str | None) -> str:
    return (url or command.keeper.settings.public_url or f"http://127.0.0.1:{PORT}").rstrip("/")


def _hand_over(command: CommandContext, note: str, secret: str) -> None:
    """Standard output gets the secret alone, unwrapped, for a script or a click."""
    Screen(errors=True).write(note, "quiet")
    command.screen.raw(f"{secret}\n".encode())
