"""Links that let someone in: an invitation, or a way back for a user who has forgotten their password."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from .....domain.core.text import MAX_ID
from .....domain.people.access.credentials import Credentials
from .....domain.people.access.invitations import Invitation, Invitations
from .....domain.people.users import Role
from ...dependencies import InPerson, Keeper, ThisSite
from ...errors import Problem
from ...links import invitation_path, qr_code, reset_path
from ...paging import Page, Paging
from ...rows import Body
from ...site import host_of, is_loopback
from .acts import Acting

router = APIRouter()


class NewInvitation(Body):
    role: Role = "member"
    note: Annotated[str, Field(max_length=100, description="Whom it is for. Only administrators see it.")] = ""


class PasswordReset(Body):
    user_id: Annotated[str, Field(max_length=MAX_ID)]


class WayIn(BaseModel, frozen=True):
    url: str = Field(description="It works once, and cannot be read again.")
    qr: str = Field(description="The same as a QR code, in a data: URL.")
    is_local: bool = Field(description="The address works only on the server's own machine.")

    @classmethod
    def at(cls, url: str) -> "WayIn":
        return WayIn(url=url, qr=qr_code(url), is_local=is_loopback(host_of(url)))


class MadeInvitation(Invitation, WayIn, frozen=True):
    """An invitation, with the link that admits one person."""


@router.get("/invitations")
def list_invitations(keeper: Keeper, paging: Paging) -> Page[Invitation]:
    """Those that have been neither used nor revoked, and have not expired."""
    with keeper.database.transaction() as connection:
        return paging.cut(Invitations(connection, keeper.clock()).pending())


@router.post("/invitations", status_code=201)
def invite(body: NewInvitation, _: InPerson, acts: Acting, site: ThisSite, request: Request) -> MadeInvitation:
    with acts.doing("invite", **dict(body)) as unit:
        made, secret = Invitations(unit.connection, unit.moment).make(acts.admin.id, body.role, body.note.strip())
    return MadeInvitation(**dict(made), **dict(WayIn.at(site.url(request, invitation_path(secret)))))


@router.delete("/invitations/{id}", status_code=204)
def revoke_invitation(id: UUID, acts: Acting) -> None:
    with acts.doing("revoke_invitation", id=str(id)) as unit:
        if not Invitations(unit.connection, unit.moment).revoke(id):
            raise Problem(404, "http.not_found")


@router.post("/password-resets", status_code=201)
def reset_password(body: PasswordReset, _: InPerson, acts: Acting, site: ThisSite, request: Request) -> WayIn:
    """Remove the user's password and end their sessions. The link asks for a new one, within the hour."""
    with acts.doing("reset_password", user=body.user_id) as unit:
        secret = Credentials(unit.connection, unit.moment).reset(body.user_id)
    return WayIn.at(site.url(request, reset_path(secret)))
