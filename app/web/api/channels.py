"""Chat apps: binding them in Settings, and their webhooks."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from uuid import UUID

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, Field

from ....adapters.channels.channel import MALFORMED, Forged, Hook
from ....domain.conversation.channels import codes
from ....domain.conversation.channels.bindings import Binding, Bindings, change_binding
from ...channels.carrying import reply_within_deadline
from ...channels.running import ChatApps
from ..dependencies import InPerson, Keeper, Visitor
from ..errors import Problem


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    app.state.chat_apps = apps = ChatApps(app.state.site.keeper, webhooks=True)
    await asyncio.to_thread(apps.__enter__)
    try:
        yield
    finally:
        await asyncio.to_thread(apps.__exit__)


router = APIRouter(prefix="/channels", tags=["Chat apps"])
open_router = APIRouter(lifespan=_running, include_in_schema=False)


class BoundChat(BaseModel):
    id: UUID
    channel: str
    name: str = Field(description="The person's name there, or else their id.")
    all_reminders: bool = Field(description="Otherwise only reminders that were set in this chat come back to it.")
    trouble: str | None = Field(description="Why the latest reply was not sent.")
    created_at: datetime


class ChannelList(BaseModel):
    channels: list[str] = Field(description="Those that this server is set up for.")
    bindings: list[BoundChat]


class BindingCode(BaseModel):
    message: str = Field(description="What to send to the bot, in a private chat.")
    seconds: int = Field(description="How long it is good for.")


class BindingChange(BaseModel):
    all_reminders: bool


@router.get("")
def list_channels(visitor: Visitor, keeper: Keeper) -> ChannelList:
    with keeper.unit(visitor.context) as unit:
        bound = [_shown(each) for each in Bindings(unit).listed()]
    return ChannelList(channels=[each.name for each in keeper.chat_apps], bindings=bound)


@router.post("/codes", status_code=201)
def make_binding_code(visitor: InPerson, keeper: Keeper) -> BindingCode:
    """A code that binds one chat. It replaces the last one."""
    with keeper.unit(visitor.context) as unit:
        return BindingCode(message=f"/bind {codes.new_code(unit)}", seconds=codes.LIFETIME.seconds)


@router.patch("/bindings/{id}")
def change_bound_chat(id: UUID, body: BindingChange, visitor: Visitor, keeper: Keeper) -> BoundChat:
    with keeper.unit(visitor.context) as unit:
        change_binding(unit.connection, Bindings(unit).own(id).id, all_reminders=body.all_reminders)
        return _shown(Bindings(unit).own(id))


@router.delete("/bindings/{id}", status_code=204)
def unbind_chat(id: UUID, visitor: Visitor, keeper: Keeper) -> None:
    with keeper.unit(visitor.context) as unit:
        Bindings(unit).unbind(id)


@open_router.api_route("/hooks/{name}", methods=["GET", "POST"])
async def take_webhook(name: str, request: Request, keeper: Keeper) -> Response:
    """While the database is down this answers 503, and the platform sends the message again."""
    channel, apps = keeper.channels.get(name), request.app.state.chat_apps
    if not (channel and channel.has_webhook):
        raise Problem(404, "channel.no_webhook")
    hook = Hook(request.method, request.query_params, request.headers, await request.body())
    try:
        opened = channel.open(hook)
    except Forged:
        raise Problem(401, "channel.forged") from None
    except MALFORMED:
        raise Problem(400, "channel.malformed") from None
    if opened.message and opened.carrying:
        if text := await reply_within_deadline(apps, channel, opened.message):
            return Response(opened.carrying(text), media_type="application/xml")
    elif opened.message:
        await asyncio.to_thread(apps.take, channel, opened.message)
    return Response(opened.acknowledgement, media_type=opened.media_type)


def _shown(binding: Binding) -> BoundChat:
    return BoundChat.model_validate(dict(binding) | {"name": binding.name or binding.identity})
