"""The OpenAPI document, mended where what FastAPI infers is not what is sent."""

from typing import Any

from fastapi import FastAPI

_CLOCK = r"^([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$"
_EVENTS = "text/event-stream"


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if not self.openapi_schema:
            _mend(super().openapi())
        return super().openapi()


def _mend(part: Any) -> None:
    if isinstance(part, dict):
        if part.get("format") == "time":  # That format demands an offset, and ours are times on the user's own clock.
            del part["format"]
            part["pattern"] = _CLOCK
        for status, response in part.get("responses", {}).items():
            if events := response.get("content", {}).pop(_EVENTS, None):
                # A stream's schema is that of one event, and its errors are JSON like any other.
                is_error = not status.startswith("2")
                response["content"] |= {"application/json": events} if is_error else {_EVENTS: {"schema": {}}}
        part = list(part.values())
    if isinstance(part, list):
        for each in part:
            _mend(each)
