"""What the WeChat mini-program needs beyond the rest of the API: signing in, and its subscription messages."""

import logging
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from ....adapters.channels.channel import ChannelError
from ....adapters.channels.mini_program import MiniProgram
from ....domain.conversation.channels import codes
from ....domain.conversation.channels.bindings import Bindings, binding_of
from ....domain.conversation.channels.grants import add_grants, grants_needed
from ....domain.people.access.logins import is_disabled
from ..dependencies import Keeper, ThisSite, Visitor
from ..errors import Problem
from . import PREFIX

logger = logging.getLogger(__name__)

router = APIRouter(prefix="/mini-program", tags=["Chat apps"])
open_router = APIRouter(prefix=PREFIX, tags=["Chat apps"])


async def _program(keeper: Keeper) -> MiniProgram:
    if not keeper.mini_program:
        raise Problem(404, "mini_program.not_set_up")
    return keeper.mini_program


async def _binding_id(visitor: Visitor) -> UUID:
    if not visitor.binding:
        raise Problem(403, "mini_program.only")
    return visitor.binding


Program = Annotated[MiniProgram, Depends(_program)]
BindingId = Annotated[UUID, Depends(_binding_id)]


class WeChatLogin(BaseModel):
    login_code: str = Field(min_length=1, max_length=200, description="From `wx.login`.")
    binding_code: str | None = Field(None, max_length=100, description="From `POST /channels/codes`, the first time.")


class BoundSession(BaseModel):
    token: str = Field(description="A bearer token. It ends after 7 days, or with the binding.")
    user: str
    binding: UUID
    thread: str = Field(description="The conversation that the binding began with.")


class Grants(BaseModel):
    template: str | None = Field(description="For `wx.requestSubscribeMessage`. Null if the server sends no messages.")
    left: int
    needed: int = Field(description="How many reminders are still to come here.")


@open_router.post("/sign-in/mini-program")
def sign_in_by_wechat(body: WeChatLogin, program: Program, site: ThisSite) -> BoundSession:
    """A WeChat user who is not bound yet, and gives no `binding_code`, gets 403 `mini_program.unbound`."""
    try:
        identity = program.identity(body.login_code)
    except ChannelError as error:
        logger.warning("WeChat did not check a sign-in: %s", error)
        raise Problem(503, "mini_program.unchecked", detail=str(error)) from None
    if not identity:
        raise Problem(401, "mini_program.bad_login")
    # Refused only after the transaction, which must commit the count of guesses.
    with site.credentials() as stored:
        connection, code, may_guess = stored.connection, codes.code_in(body.binding_code or ""), True
        if code and not binding_of(connection, program.name, identity):
            may_guess = codes.try_code(connection, code, program.name, identity, "", stored.now)
        binding = binding_of(connection, program.name, identity)
        if binding and not is_disabled(connection, binding.user_id):
            token = stored.make_binding_token(binding.user_id, binding.id)
            return BoundSession(token=token, user=binding.user_id, binding=binding.id, thread=binding.thread_id)
    if binding:
        raise Problem(401, "user.disabled")
    if not may_guess:
        minutes = codes.WINDOW // timedelta(minutes=1)
        raise Problem(429, "channel.too_many_guesses", minutes=minutes).retry_after(codes.WINDOW.seconds)
    raise Problem(403, "mini_program.unbound" if body.binding_code is None else "channel.wrong_code")


@router.get("/grants")
def show_grants(visitor: Visitor, binding_id: BindingId, program: Program, keeper: Keeper) -> Grants:
    """WeChat delivers one subscription message for each time that the user has agreed to one."""
    with keeper.unit(visitor.context) as unit:
        binding = Bindings(unit).own(binding_id)
        return Grants(template=program.template, left=binding.grants, needed=grants_needed(unit.connection, binding))


@router.post("/grants")
def add_grant(visitor: Visitor, binding_id: BindingId, program: Program, keeper: Keeper) -> Grants:
    """Count one that the user has just agreed to."""
    with keeper.unit(visitor.context) as unit:
        add_grants(unit.connection, binding_id, 1)
    return show_grants(visitor, binding_id, program, keeper)
