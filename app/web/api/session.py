"""Signing in, by password, link or invitation, and out again."""

import math
from dataclasses import replace
from datetime import datetime, time
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from ....domain.people.access import passwords
from ....domain.people.access.attempts import Attempt
from ....domain.people.access.invitations import Invitations, usual_username
from ....domain.people.access.logins import is_disabled, keep_password_hash, member, password_hash
from ....domain.people.users import Role, Users
from ....tools.runtime.call import Context
from ...people.defaults import defaults_in
from ..browsers import browser_name
from ..dependencies import InPerson, ThisSite, Visitor
from ..errors import Problem
from ..identity import address_of, identity_of, set_cookie, voice_of
from ..site import Site
from . import PREFIX

router = APIRouter(tags=["Account"])
open_router = APIRouter(prefix=PREFIX, tags=["Account"])

Typed = Annotated[str, Field(max_length=1000)]


class Session(BaseModel):
    id: str = Field(description="The user's id, which is also their username.")
    role: Role
    name: str | None
    language: str = Field(description="The chosen language, or else the one that the user last wrote in.")
    language_chosen: bool
    timezone: str
    currency: str
    default_hour: time
    assistant_name: str
    assistant_emoji: str
    has_password: bool
    has_model: bool
    now: datetime = Field(description="The server's time, in the user's time zone.")


class ByPassword(BaseModel):
    username: Typed
    password: Typed


class BySecret(BaseModel):
    secret: Typed


class Resetting(BySecret):
    password: Typed


class Joining(ByPassword, BySecret):
    timezone: Annotated[str, Field(max_length=60)] = Field("", description="The browser's. Default: the server's.")


class Invited(BaseModel):
    invited_by: str
    role: Role


@router.get("/session")
def show_session(visitor: Visitor, site: ThisSite) -> Session:
    """Who is calling."""
    return _session(site, visitor.id)


@router.delete("/session", status_code=204)
def sign_out(visitor: InPerson, site: ThisSite, request: Request, response: Response) -> None:
    assert visitor.session
    with site.credentials() as stored:
        stored.revoke(visitor.id, "session", visitor.session)
    set_cookie(request, response, None)


@open_router.get("/sign-in")
def show_session_if_any(site: ThisSite, request: Request) -> Session | None:
    """The same as `GET /session`, but null for a stranger, whose visit is no error."""
    identity = identity_of(request)
    return _session(site, identity.id) if identity and not identity.disabled else None


@open_router.post("/sign-in/password")
def sign_in_by_password(body: ByPassword, site: ThisSite, request: Request, response: Response) -> Session:
    with site.credentials() as stored:
        # An id that a program made may have capitals.
        is_exact = password_hash(stored.connection, body.username)
    user_id = body.username if is_exact else usual_username(body.username)
    if not is_password(site, request, user_id, body.password):
        raise Problem(401, "password.no_match")
    return _begin(site, request, response, user_id)


@open_router.post("/sign-in/link")
def sign_in_by_link(body: BySecret, site: ThisSite, request: Request, response: Response) -> Session:
    """Use up a link that `daykeeper serve` or `daykeeper link` printed, or that a QR code holds."""
    with site.credentials() as stored:
        link = stored.use("link", body.secret)
    if not link:
        raise Problem(401, "link.gone")
    return _begin(site, request, response, link.user_id)


@open_router.post("/sign-in/reset")
def sign_in_by_reset(body: Resetting, site: ThisSite, request: Request, response: Response) -> Session:
    """Use up a link, and set the password of its user, who must have none. A refused password leaves the link good."""
    with site.credentials() as stored:
        link = stored.use("link", body.secret)
        if not link or password_hash(stored.connection, link.user_id):
            raise Problem(401, "link.gone")
        # Hashed within the transaction, so that a stranger cannot make the server hash.
        keep_password_hash(stored.connection, link.user_id, passwords.hashed(body.password))
        stored.sign_out(link.user_id)
    return _begin(site, request, response, link.user_id)


@open_router.post("/invitation/check")
def check_invitation(body: BySecret, site: ThisSite) -> Invited:
    """Whether an invitation is still good. It is a POST so that the secret is in no log of addresses."""
    with site.keeper.database.transaction() as connection:
        invitation = Invitations(connection, site.keeper.clock()).find(body.secret)
        maker = member(connection, invitation.invited_by)
    return Invited(invited_by=maker.name or maker.id, role=invitation.role)


@open_router.post("/invitation/accept")
def accept_invitation(body: Joining, site: ThisSite, request: Request, response: Response) -> Session:
    check_invitation(body, site)  # First, so that a stranger cannot make the server hash.
    hashed, local = passwords.hashed(body.password), defaults_in(body.timezone, site.keeper.users.defaults)
    accounts = Users(replace(local, language=voice_of(request).language))
    with site.keeper.database.transaction() as connection:
        invitations = Invitations(connection, site.keeper.clock())
        user_id = invitations.accept(body.secret, body.username, hashed, accounts, site.keeper.settings.tokens)
    return _begin(site, request, response, user_id)


def is_password(site: Site, request: Request, user_id: str, password: str) -> bool:
    """Check a password, within the limit on guesses."""
    attempt, database = Attempt(user_id, address_of(request)), site.keeper.database
    with database.transaction() as connection:
        wait, known = attempt.count(connection, site.keeper.clock()), password_hash(connection, user_id)
    if wait:
        seconds = math.ceil(wait.total_seconds())
        raise Problem(429, "password.too_many", count=math.ceil(seconds / 60)).retry_after(seconds)
    if not passwords.matches(password, known):
        return False
    with database.transaction() as connection:
        attempt.succeeded(connection)
    return True


def _begin(site: Site, request: Request, response: Response, user_id: str) -> Session:
    with site.credentials() as stored:
        if is_disabled(stored.connection, user_id):
            raise Problem(401, "user.disabled")
        if (before := identity_of(request)) and before.session:
            stored.revoke(before.id, "session", before.session)
        secret = stored.open_session(user_id, browser_name(request.headers.get("user-agent", "")))
    set_cookie(request, response, secret)
    return _session(site, user_id)


def _session(site: Site, user_id: str) -> Session:
    with site.keeper.unit(Context.of_existing(user_id)) as unit:
        user, has_password = unit.user, bool(password_hash(unit.connection, user_id))
        has_model = site.keeper.models.is_set(unit)
    account = {"id": user.id, "role": user.role, "language": user.language, "has_password": has_password}
    return Session(**dict(user.profile) | account, has_model=has_model, now=unit.now)
