"""Sending a message, following its reply, stopping it, and reading what has been said."""

import asyncio
import json
from collections.abc import AsyncIterator
from datetime import UTC, timedelta
from typing import Annotated, Any
from uuid import uuid4

from fastapi import APIRouter, Header, Query, Request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from ....domain.conversation.conversations import Conversations, NotYourThread, owner_of
from ....domain.conversation.history import is_last_reply, turn_for, turns_of
from ....domain.conversation.turns import share, thread_of_retry
from ....domain.memory.knowledge.bases import Bases
from ....nodes.replies.cards import Card
from ....nodes.reply import is_reused_id
from ....nodes.routing.attachments import MAX_FILES
from ....nodes.state import MAX_MESSAGE, Awaiting
from ....tools.runtime.call import Context
from ...keeper import Daykeeper
from ..bodies import accepts
from ..dependencies import Keeper, ThisSite, Visitor
from ..errors import Problem, answer
from ..identity import Identity
from ..markdown import parse
from ..paging import Page, Paging
from ..runs import MAX_RUNS, Message, Run, State, TooManyRuns
from ..site import Site
from ..transcript import ShownTurn, shown_turns
from ..transfers import EventStream

router = APIRouter(prefix="/chat", tags=["Chat"])

FILE_MEGABYTES = 25
MAX_MEGABYTES = FILE_MEGABYTES * 4 // 3 + 2
"""Of a request, in which files are base64."""
HEARTBEAT_SECONDS = 10
FRAME_SECONDS = 0.05

# Dropped here in one pass. Splitting at them would take many times the body's size in memory.
_NO_SPACES = {code: None for code in range(0x3001) if chr(code).isspace()}

Id = Annotated[str, Field(min_length=1, max_length=200)]
Key = Annotated[str | None, Header(pattern=r"^[ -~]{1,200}$", description="Stands in for the message's `id`.")]


class File(BaseModel):
    name: str = Field("", max_length=1000)
    media_type: str = Field("", max_length=200, description="With `audio/…` it is a voice message.")
    base64: Annotated[str, AfterValidator(lambda text: text.translate(_NO_SPACES))]


class Sent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field("", max_length=100_000, description="Over 4,000 characters, the reply is a refusal.")
    id: Id | None = Field(None, description="On one thread it has one effect and one reply. Other text is refused.")
    thread: Id | None = Field(None, description="Any text that nobody else uses. By default the current conversation.")
    files: list[File] = Field([], max_length=MAX_FILES)
    answers: int | None = Field(None, description="For a button: its turn, which must be the thread's last reply.")
    knowledge_bases: list[Annotated[str, Field(min_length=1, max_length=60)]] = Field([], max_length=20)
    waited: int = Field(0, ge=0, le=365 * 86400, description="Seconds since it was written. It is read as of then.")


class Stop(BaseModel):
    thread: Id
    id: Id
    text: str = Field("", max_length=100_000, description="For the transcript, if the message has not arrived yet.")


class Sharing(BaseModel):
    shared: bool


class Reply(BaseModel):
    thread: str
    turn_id: int
    reply: str
    cards: list[Card]
    routes: list[str]
    awaiting: Awaiting
    needs_model: bool
    next_thread: str | None = Field(description="Where the next message should go, if this one changed conversation.")
    usage: dict[str, int]

    @classmethod
    def of(cls, message: Message, state: State) -> "Reply":
        last = state["messages"][-1]
        named = {"thread": message.thread, "turn_id": last.id.removeprefix("reply-"), "reply": last.text}
        return cls.model_validate(state | named)


class Options(BaseModel):
    characters: int = MAX_MESSAGE
    files: int = MAX_FILES
    megabytes: int = Field(default=FILE_MEGABYTES, description="Of all its files together.")
    knowledge_bases: list[str]
    voice: bool = Field(description="Whether a recording would be transcribed.")


@router.get("/options")
def show_options(keeper: Keeper, visitor: Visitor) -> Options:
    """What a message may hold."""
    with keeper.unit(visitor.context) as unit:
        bases = {each.base.lower(): each.base for each in Bases(unit).sources()}
    return Options(voice=bool(keeper.settings.transcription_model), knowledge_bases=sorted(bases.values()))


@router.post("/messages")
@accepts(megabytes=MAX_MEGABYTES)
async def send_message(sent: Sent, site: ThisSite, visitor: Visitor, idempotency_key: Key = None) -> Reply:
    """Say something, and wait for the reply. The turn goes on if the connection drops: send it again, with its id."""
    thread = sent.thread or (None if sent.id or idempotency_key else visitor.user.current_thread)
    if thread is None or sent.answers is not None:
        thread = await run_in_threadpool(_admitted, site.keeper, visitor, sent, idempotency_key)
    message = _message(visitor, sent, thread, idempotency_key)
    return Reply.of(message, await _state(_run(site, message, watched=False)))


@router.post("/stream", response_class=EventStream)
@accepts(megabytes=MAX_MEGABYTES)
async def stream_message(
    sent: Sent, site: ThisSite, visitor: Visitor, request: Request, idempotency_key: Key = None
) -> EventStream:
    """The same, as server-sent events.

    `progress` has the running `tool`'s title, and all the `text` so far with its `markdown`. It comes at least every 10
    seconds. The last event is a `turn`, as `GET /chat/turns` gives it, or an `error` with its `status`.
    """
    thread = await run_in_threadpool(_admitted, site.keeper, visitor, sent, idempotency_key)
    message = _message(visitor, sent, thread, idempotency_key)
    return EventStream(_events(request, site.keeper, visitor, message, _run(site, message, watched=True)))


@router.post("/stop")
async def stop_message(stop: Stop, site: ThisSite, visitor: Visitor) -> ShownTurn:
    """End a turn, whichever process runs it. Its reply says what it had done, and it can do no more."""
    message = Message(_context(visitor), stop.thread, stop.id, stop.text)
    async with site.shares.of(visitor.id, reads=False):
        await run_in_threadpool(site.keeper.stop, message.context, message.thread, message.id, message.text)
    site.runs.cancel(message)
    return await run_in_threadpool(_shown, site.keeper, visitor, message)


@router.get("/turns")
def list_turns(thread: Annotated[Id, Query()], keeper: Keeper, visitor: Visitor, paging: Paging) -> Page[ShownTurn]:
    """A thread's turns, the newest first."""
    tools = keeper.registry.assemble(visitor.context)
    with keeper.unit(visitor.context) as unit:
        if owner_of(unit.connection, thread) not in (None, visitor.id):
            raise NotYourThread
        turns = turns_of(unit, thread, before=paging.after(int), limit=paging.limit + 1)
        return paging.page(shown_turns(unit, turns, tools), key=lambda turn: turn.id)


@router.put("/turns/{id}/shared", status_code=204)
def share_turn(id: int, sharing: Sharing, keeper: Keeper, visitor: Visitor) -> None:
    """Let administrators read a turn's message, reply and tool calls in the audit log, or stop them."""
    with keeper.unit(visitor.context) as unit:
        if not share(unit.connection, visitor.id, id, shared=sharing.shared):
            raise Problem(404, "http.not_found")


def _admitted(keeper: Daykeeper, visitor: Identity, sent: Sent, key: str | None) -> str:
    """The message's thread. An old button is turned away here, before its message could end a newer proposal."""
    with keeper.unit(visitor.context, lock=not (sent.thread or visitor.user.current_thread)) as unit:
        named = sent.thread or thread_of_retry(unit.connection, visitor.id, sent.id or key or "", sent.text)
        thread = Conversations(unit).current(named).thread_id
        is_outdated = sent.answers is not None and not is_last_reply(unit, thread, sent.answers)
        if is_outdated and not turn_for(unit, thread, sent.id or key or ""):
            raise Problem(409, "chat.outdated_button")
    return thread


def _message(visitor: Identity, sent: Sent, thread: str, key: str | None) -> Message:
    files = [
        {"type": "file", "base64": each.base64, "mime_type": each.media_type or "application/octet-stream"}
        | {"filename": each.name}
        for each in sent.files
    ]
    context = _context(visitor, knowledge_bases=sent.knowledge_bases)
    sent_at = visitor.voice.now.astimezone(UTC) - timedelta(seconds=sent.waited) if sent.waited else None
    return Message(context, thread, sent.id or key or uuid4().hex, sent.text, files, sent.answers, sent_at)


def _context(visitor: Identity, **fields: Any) -> Context:
    """A reply is in its message's language, whichever the page is in."""
    return visitor.context.model_copy(update={"language": None, **fields})


def _run(site: Site, message: Message, *, watched: bool) -> Run:
    try:
        return site.runs.join(message, watched=watched)
    except TooManyRuns:
        raise Problem(429, "chat.too_many", limit=MAX_RUNS).retry_after(5) from None


async def _state(run: Run) -> State:
    if is_reused_id(state := await run.state()):
        raise Problem.worded(422, "call.key_reused", state["messages"][-1].text)
    return state


async def _events(
    request: Request, keeper: Daykeeper, visitor: Identity, message: Message, run: Run
) -> AsyncIterator[str]:
    try:
        async for _ in run.moves(HEARTBEAT_SECONDS):
            yield await run_in_threadpool(_progress, visitor, run.tool, run.text)
            await asyncio.wait([run.ending], timeout=FRAME_SECONDS)
        await _state(run)
        yield _event("turn", (await run_in_threadpool(_shown, keeper, visitor, message)).model_dump(mode="json"))
    except Exception as raised:  # noqa: BLE001 - the boundary, since the response's status has been sent
        response = await run_in_threadpool(answer, request, raised)
        yield _event("error", {"status": response.status_code, **json.loads(bytes(response.body))})


def _progress(visitor: Identity, tool: dict[str, str] | None, text: str) -> str:
    """Each frame parses all the text so far, which is too slow for the event loop."""
    title = tool and visitor.voice.title(tool["tool"], tool["title"])
    return _event("progress", {"tool": title, "text": text, "markdown": parse(text)})


def _event(name: str, data: dict[str, Any]) -> str:
    return f"event: {name}\ndata: {json.dumps(data, ensure_ascii=False)}\n\n"


def _shown(keeper: Daykeeper, visitor: Identity, message: Message) -> ShownTurn:
    tools = keeper.registry.assemble(message.context)
    with keeper.unit(visitor.context) as unit:
        turn = turn_for(unit, message.thread, message.id)
        assert turn
        return shown_turns(unit, [turn], tools)[0]
