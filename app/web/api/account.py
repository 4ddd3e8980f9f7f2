"""A user's own account: password, sessions, tokens, and taking or deleting their data."""

from datetime import datetime, timedelta
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, StringConstraints
from pydantic_core import to_json

from ....domain.core.refusals import Refusal
from ....domain.people.access import passwords
from ....domain.people.access.credentials import Credential, Kind
from ....domain.people.access.invitations import usual_username
from ....domain.people.access.logins import keep_password_hash, password_hash
from ....domain.people.oversight.standing import check_not_last_admin
from ....domain.people.users import OWNER
from ...files.exports import spool_export
from ..dependencies import InPerson, Keeper, ThisSite, Visitor
from ..errors import Problem
from ..identity import set_cookie
from ..links import qr_code, sign_in_path
from ..paging import Page, Paging
from ..site import Site, host_of, is_loopback
from .session import Typed, is_password

router = APIRouter(prefix="/account", tags=["Account"])

PHONE_LINK_LIFETIME = timedelta(minutes=5)


class PasswordChange(BaseModel, extra="forbid"):
    current: Typed = Field("", description="Needed if there is one.")
    new: Typed


class SignedIn(Credential, frozen=True):
    is_current: bool


class TokenWanted(BaseModel, extra="forbid"):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
    days: Annotated[int, Field(ge=1, le=3650)] | None = Field(None, description="Null for one that never expires.")


class NewToken(Credential, frozen=True):
    token: str = Field(description="It is shown only this once.")


class PhoneLink(BaseModel):
    url: str
    qr: str = Field(description="The same as a QR code, in a data: URL.")
    expires_at: datetime
    is_local: bool = Field(description="The address means this machine, so no other device can open it.")


class Deletion(BaseModel, extra="forbid"):
    username: Typed
    password: Typed = Field("", description="Needed if there is one.")


@router.put("/password", status_code=204)
def change_password(body: PasswordChange, visitor: InPerson, site: ThisSite, request: Request) -> None:
    """Set the password, and end every other session."""
    _check_password(site, request, visitor.id, body.current)
    hashed = passwords.hashed(body.new)
    with site.credentials() as stored:
        keep_password_hash(stored.connection, visitor.id, hashed)
        stored.sign_out(visitor.id, but=visitor.session)


@router.get("/sessions")
def list_sessions(visitor: Visitor, site: ThisSite, paging: Paging) -> Page[SignedIn]:
    with site.credentials() as stored:
        found = stored.of(visitor.id, "session")
    found.sort(key=lambda each: each.id != visitor.session)
    return paging.cut([SignedIn(**dict(each), is_current=each.id == visitor.session) for each in found])


@router.delete("/sessions", status_code=204)
def end_other_sessions(visitor: InPerson, site: ThisSite) -> None:
    with site.credentials() as stored:
        stored.sign_out(visitor.id, but=visitor.session)


@router.delete("/sessions/{id}", status_code=204)
def end_session(id: UUID, visitor: InPerson, site: ThisSite) -> None:
    _revoke(site, visitor.id, "session", id)


@router.post("/phone-link")
def make_phone_link(visitor: InPerson, site: ThisSite, request: Request) -> PhoneLink:
    """A link that signs another device in, once."""
    with site.credentials() as stored:
        url = site.url(request, sign_in_path(stored.make_link(visitor.id, PHONE_LINK_LIFETIME)))
    is_local = is_loopback(host_of(url))
    return PhoneLink(url=url, qr=qr_code(url), expires_at=stored.now + PHONE_LINK_LIFETIME, is_local=is_local)


@router.get("/tokens")
def list_tokens(visitor: Visitor, site: ThisSite, paging: Paging) -> Page[Credential]:
    with site.credentials() as stored:
        return paging.cut(stored.of(visitor.id, "token"))


@router.post("/tokens", status_code=201)
def make_token(body: TokenWanted, visitor: InPerson, site: ThisSite) -> NewToken:
    with site.credentials() as stored:
        made, secret = stored.make_token(visitor.id, body.name, timedelta(days=body.days) if body.days else None)
    return NewToken(**dict(made), token=secret)


@router.delete("/tokens/{id}", status_code=204)
def revoke_token(id: UUID, visitor: Visitor, site: ThisSite) -> None:
    _revoke(site, visitor.id, "token", id)


@router.get("/export")
def export_everything(visitor: Visitor, keeper: Keeper) -> StreamingResponse:
    """All of the user's data, as `daykeeper export` writes it."""
    with keeper.unit(visitor.context, lock=True) as unit:
        _, blocks = spool_export(unit, to_json)
    headers = {"Content-Disposition": f'attachment; filename="daykeeper-{visitor.voice.now:%Y-%m-%d}.json"'}
    return StreamingResponse(blocks, headers=headers, media_type="application/json")


@router.post("/delete", status_code=204)
def delete_everything(body: Deletion, visitor: InPerson, site: ThisSite, request: Request, response: Response) -> None:
    """Erase the account and all its data. It cannot be undone."""
    if usual_username(body.username) != usual_username(visitor.id):
        raise Refusal("user.not_confirmed", id=visitor.id)
    _check_password(site, request, visitor.id, body.password)
    if visitor.id != OWNER:  # The owner starts again empty, and is still an administrator.
        with site.keeper.database.transaction() as connection:
            check_not_last_admin(connection, visitor.id)
    site.keeper.delete_user(visitor.context)
    set_cookie(request, response, None)


def _check_password(site: Site, request: Request, user_id: str, password: str) -> None:
    """An unlocked phone is not enough to take an account over, or to destroy it."""
    with site.keeper.database.transaction() as connection:
        has_one = password_hash(connection, user_id)
    if has_one and not is_password(site, request, user_id, password):
        raise Problem(403, "password.wrong")


def _revoke(site: Site, user_id: str, kind: Kind, id: UUID) -> None:
    with site.credentials() as stored:
        if not stored.revoke(user_id, kind, id):
            raise Problem(404, "http.not_found")
