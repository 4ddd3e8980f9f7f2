"""What a route asks for in its signature: `def show(visitor: Visitor, keeper: Keeper)`."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection

from ..keeper import Daykeeper
from .errors import Problem
from .identity import Identity, identity_of
from .site import Site

# The guard has read the token by now. This puts the scheme in the OpenAPI document.
_bearer = HTTPBearer(auto_error=False, scheme_name="token", description="An API token, from Settings.")


async def _site(request: Request) -> Site:
    return request.app.state.site


async def _keeper(request: Request) -> Daykeeper:
    return request.app.state.site.keeper


async def signed_in(request: HTTPConnection, _: Annotated[object, Depends(_bearer)]) -> Identity:
    if not (identity := identity_of(request)):
        raise Problem(401, "http.signed_out")
    if identity.disabled:
        raise Problem(401, "user.disabled")
    return identity


Visitor = Annotated[Identity, Depends(signed_in)]
"""Who is calling: `id`, `role`, `voice`, and `user` with the profile."""


async def administrator(visitor: Visitor) -> Identity:
    if visitor.role != "admin":
        raise Problem(403, "http.admins_only")
    return visitor


async def _in_person(visitor: Visitor) -> Identity:
    if not visitor.session:
        raise Problem(403, "http.sessions_only")
    return visitor


async def fair_share(request: Request, visitor: Visitor) -> AsyncIterator[None]:
    async with request.app.state.site.shares.taken(request, visitor.id):
        yield


Admin = Annotated[Identity, Depends(administrator)]
InPerson = Annotated[Identity, Depends(_in_person)]
"""A visitor with a session. A token must not be able to make a way in that outlasts its own revocation."""
Keeper = Annotated[Daykeeper, Depends(_keeper)]
ThisSite = Annotated[Site, Depends(_site)]
