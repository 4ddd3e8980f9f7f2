"""The limit on requests a minute. It is counted in each process's memory, so that a request is not a write."""

import math
import time

from .errors import Problem


class Rates:
    """Each caller has a bucket that holds a minute's requests and refills evenly."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._full_at: dict[str, float] = {}
        self._swept_at = time.monotonic()

    def spend(self, caller: str) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(caller, now), now) + 60 / self._per_minute
        if (wait := round(full_at - now - 60, 3)) > 0:
            raise Problem(429, "http.too_fast", limit=self._per_minute).retry_after(math.ceil(wait))
        self._full_at[caller] = full_at
        if now - self._swept_at > 60:
            self._full_at = {each: moment for each, moment in self._full_at.items() if moment > now}
            self._swept_at = now
