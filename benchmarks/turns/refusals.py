"""Bad input of a large size must be refused quickly, and in little memory."""

import time
from collections.abc import Iterator
from pathlib import Path

import httpx
from load import new_users
from servers import serving
from verdicts import at_most

from daykeeper import Daykeeper

_EVENT = "BEGIN:VEVENT\r\nUID:{}\r\nDTSTART:20280229T090000Z\r\nSUMMARY:leap\r\n{}END:VEVENT\r\n"
_RARE = "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;COUNT=99999\r\n"


def _calendar(events: int, rule: str = "") -> bytes:
    return f"BEGIN:VCALENDAR\r\n{''.join(_EVENT.format(n, rule) for n in range(events))}END:VCALENDAR\r\n".encode()


def _cases() -> Iterator[tuple[str, str, bytes]]:
    for megabytes in (1, 5, 100):
        rows = b"{}," * (megabytes * 2**20 // 3)
        yield f"An export of {megabytes} MB of empty rows", "/imports", b'{"format":1,"ledger":[%b{}]}' % rows
    yield "Ten events on 29 February, 99,999 times each", "/imports", _calendar(10, _RARE)
    yield "A calendar of 39 MB", "/imports", _calendar(520_000)
    yield "A chat body of 33 MB", "/chat/messages", b'{"files":[%b{}]}' % (b"{}," * 11_000_000)


def refusing(home: Path, url: str) -> bool:
    with (
        Daykeeper(home=home, database_url=url) as keeper,
        serving(DAYKEEPER_HOME=str(home), DAYKEEPER_DATABASE_URL=url) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{server.port}/api/v1", timeout=100, trust_env=False) as api,
    ):
        api.headers["Authorization"] = f"Bearer {new_users(keeper, 'refused', 1)[0].token}"
        api.post("/imports", params={"name": "warm-up"}, content=_calendar(1)).raise_for_status()
        before, times = server.peak_megabytes(), []
        for name, path, content in _cases():
            kind = "application/octet-stream" if path == "/imports" else "application/json"
            began = time.perf_counter()
            answer = api.post(path, params={"name": "file"}, content=content, headers={"Content-Type": kind})
            times.append(time.perf_counter() - began)
            assert answer.status_code < 500, answer.text
            print(f"{name}: {answer.status_code} in {times[-1]:.1f} s")
        added = server.peak_megabytes() - before
    return at_most("seconds for the slowest", max(times), 5) & at_most("MB added to the peak", added, 250)
