"""Bodies that are not JSON: a file on its way in or out, and a stream of events."""

from collections.abc import AsyncIterator
from contextlib import ExitStack
from pathlib import PureWindowsPath
from tempfile import TemporaryFile
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from ..files.file import MEGABYTES_IN_MEMORY, File, could_be_export
from .errors import Problem
from .shares import while_awaited

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}

FILE_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": _BYTES}}
"""The `openapi_extra` of a route that takes an `Upload`."""


async def _upload(
    request: Request, name: Annotated[str, Query(max_length=255, description="What the file is called.")]
) -> AsyncIterator[File]:
    """The body goes to disk as it arrives. Only an export may be too large for memory.

    The work on a file is dropped if its client leaves.
    """
    declared = request.headers.get("content-length", "")
    size, start = 0, b""
    with ExitStack() as unfinished:
        spool = unfinished.enter_context(await run_in_threadpool(TemporaryFile))
        async for chunk in request.stream():
            size, start = size + len(chunk), (start + chunk[:100])[:100]
            is_large = max(size, float(declared) if declared.isdecimal() else 0) > MEGABYTES_IN_MEMORY * 2**20
            if is_large and not could_be_export(start):
                raise Problem(413, "http.too_large", limit=MEGABYTES_IN_MEMORY)
            await run_in_threadpool(spool.write, chunk)
        await run_in_threadpool(spool.seek, 0)
        unfinished.pop_all()
    # Only a label, so folders are dropped, with either kind of slash.
    request.state.upload = await run_in_threadpool(File.of, PureWindowsPath(name).name.strip() or "file", spool)
    async with while_awaited(request):
        yield request.state.upload


Upload = Annotated[File, Depends(_upload, scope="function")]


class Download(Response):
    media_type = "application/octet-stream"

    def __init__(self, content: bytes, name: str, status_code: int = 200) -> None:
        """`name` goes into a header as it is, so it must not be a user's text."""
        super().__init__(content, status_code, {"Content-Disposition": f'attachment; filename="{name}"'})


class EventStream(StreamingResponse):
    media_type = "text/event-stream"
