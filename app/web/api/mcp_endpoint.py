"""/mcp: Daykeeper's tools for other assistants, over streamable HTTP."""

from fastapi import APIRouter, Request, Response
from starlette.types import Message, Receive, Scope, Send

from ....tools.runtime.call import Context
from ..dependencies import ThisSite, Visitor
from ..errors import Problem
from ..site import Site

open_router = APIRouter(include_in_schema=False)


class _Exchange(Response):
    """Hands the request, whose body has been read and checked, to the SDK."""

    def __init__(self, site: Site, user: Context, request_body: bytes) -> None:
        super().__init__()
        self._site, self._user = site, user
        self._unread: list[Message] = [{"type": "http.request", "body": request_body}]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from ...mcp.server import answer_http

        async def replay() -> Message:
            return self._unread.pop() if self._unread else await receive()

        async with self._site.shares.of(self._user.user_id, reads=False):
            await answer_http(self._site.keeper, self._user, scope, replay, send)


@open_router.post("/mcp")
async def exchange(request: Request, visitor: Visitor, site: ThisSite) -> Response:
    if visitor.session:
        raise Problem(401, "mcp.needs_token")
    return _Exchange(site, Context.of_existing(visitor.id), await request.body())
