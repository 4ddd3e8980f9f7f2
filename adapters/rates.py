"""Exchange rates from Frankfurter (frankfurter.dev), version 2 of its API: open source, keyless, self-hostable."""

import datetime
import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field, TypeAdapter

from .proxies import cause_of, http_client

_SECONDS = 5
_MAX_BYTES = 100_000
_NO_RATE = (404, 422)  # No data for that day, and a currency that it does not know.


class _Published(BaseModel):
    date: datetime.date
    base: str
    quote: str
    rate: Annotated[Decimal, Field(ge=0)]
    """Rounded to six decimals at most, so a tiny one is 0."""


@dataclass(frozen=True)
class Frankfurter:
    """A request holds two currency codes and perhaps a day, and nothing else of the user's."""

    url: str
    name: str = "Frankfurter"

    def rate(self, base: str, quote: str, day: datetime.date | None) -> tuple[datetime.date, Decimal] | None:
        body = self._get({"base": base, "quotes": quote} | ({"date": day.isoformat()} if day else {}))
        try:
            published = TypeAdapter(list[_Published]).validate_python(json.loads(body, parse_float=Decimal))
        except (ValueError, RecursionError) as error:
            raise ConnectionError("unreadable answer") from error
        return max(
            ((each.date, each.rate) for each in published if (each.base, each.quote) == (base, quote)), default=None
        )

    def _get(self, query: dict[str, str]) -> bytes:
        import httpx

        try:
            with (
                http_client(timeout=_SECONDS) as client,
                client.stream("GET", f"{self.url.rstrip('/')}/rates", params=query) as response,
            ):
                if response.status_code in _NO_RATE:
                    return b"[]"
                if not response.is_success:
                    raise ConnectionError(f"HTTP {response.status_code}")
                body = b""
                for chunk in response.iter_bytes():
                    if len(body := body + chunk) > _MAX_BYTES:
                        raise ConnectionError("oversized answer")
                return body
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ConnectionError(cause_of(error)) from error
