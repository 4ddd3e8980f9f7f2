"""Bodies that are not JSON: a file on its way in or out, and a stream of events."""

from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from ..files.file import File

_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}

FILE_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": _BYTES}}
"""The `openapi_extra` of a route that takes an `Upload`."""


async def _upload(
    request: Request, name: Annotated[str, Query(max_length=255, description="What the file is called.")]
) -> File:
    # Only a label, so folders are dropped, with either kind of slash.
    return File(PureWindowsPath(name).name.strip() or "file", await request.body())


Upload = Annotated[File, Depends(_upload)]


class Download(Response):
    media_type = "application/octet-stream"

    def __init__(self, content: bytes, name: str, status_code: int = 200) -> None:
        """`name` goes into a header as it is, so it must not be a user's text."""
        super().__init__(content, status_code, {"Content-Disposition": f'attachment; filename="{name}"'})


class EventStream(StreamingResponse):
    media_type = "text/event-stream"
