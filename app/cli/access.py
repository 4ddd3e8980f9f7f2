"""Ways in to the web app, for whoever has the terminal: links, passwords, invitations and tokens."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from getpass import getpass

from ...domain.access import passwords
from ...domain.access.credentials import LINK_LIFETIME, Credentials
from ...domain.access.invitations import LIFETIME, Invitations
from ...domain.access.logins import keep_password_hash, member
from ...domain.accounts import OWNER, Role
from ...domain.refusals import Refusal
from ..web.links import invitation_path, sign_in_path
from .boundary import Complaint
from .launch import checked_option
from .screen import Screen
from .visit import Visit
from .web_arguments import PORT


def print_link(visit: Visit, user: str | None, url: str | None) -> None:
    with _credentials(visit, user) as (stored, user_id):
        secret = stored.make_link(user_id)
    note = visit.voice.say("serve.link", user=user_id, lifetime=visit.voice.duration(LINK_LIFETIME))
    _hand_over(visit, note, _address(visit, url) + sign_in_path(secret))


def print_invitation(visit: Visit, role: Role, url: str | None) -> None:
    with visit.keeper.unit(OWNER) as unit:
        _, secret = Invitations(unit.connection, unit.moment).make(OWNER, role)
    note = visit.voice.say("serve.invitation", lifetime=visit.voice.duration(LIFETIME))
    _hand_over(visit, note, _address(visit, url) + invitation_path(secret))


def print_token(visit: Visit, user: str | None, name: str) -> None:
    with _credentials(visit, user) as (stored, user_id):
        _, secret = stored.make_token(user_id, checked_option(name, "NAME"))
    _hand_over(visit, visit.voice.say("serve.token", user=user_id), secret)


def set_password(visit: Visit, user: str | None) -> None:
    with _credentials(visit, user) as (_, user_id):  # An unknown user is refused before anything is typed.
        pass
    with _complaining(visit):
        hashed = passwords.hashed(_typed_password(visit, user_id))
    with _credentials(visit, user) as (stored, _):
        keep_password_hash(stored.connection, user_id, hashed)
        stored.sign_out(user_id)
    visit.screen.write(visit.voice.say("serve.password_set", user=user_id), "done")


def _typed_password(visit: Visit, user_id: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        first = getpass(visit.voice.say("serve.new_password", user=user_id))
        if first == getpass(visit.voice.say("serve.again")):
            return first
    except EOFError:
        raise KeyboardInterrupt from None
    raise Refusal("password.differ")


@contextmanager
def _credentials(visit: Visit, user: str | None) -> Iterator[tuple[Credentials, str]]:
    """Only for a user who exists, so that a slip in the name does not make a new one."""
    with _complaining(visit), visit.keeper.database.transaction() as connection:
        found = member(connection, OWNER if user is None else checked_option(user, "--user"))
        yield Credentials(connection, visit.keeper.clock()), found.id


@contextmanager
def _complaining(visit: Visit) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Complaint(refusal.worded(visit.voice)) from None


def _address(visit: Visit, url: str | None) -> str:
    return (url or visit.keeper.settings.public_url or f"http://127.0.0.1:{PORT}").rstrip("/")


def _hand_over(visit: Visit, note: str, secret: str) -> None:
    """Standard output gets the secret alone, unwrapped, for a script or a click."""
    Screen(errors=True).write(note, "quiet")
    visit.screen.raw(f"{secret}\n".encode())
