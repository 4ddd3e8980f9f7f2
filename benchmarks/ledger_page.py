"""The Ledger page with 1,000 entries and with 100,000: `uv run python benchmarks/ledger_page.py`.

Each ledger is spread evenly over ten years, so the larger also has a hundred times as many in each month. It times the
page's API calls over loopback, and the page in Chromium until the entries and the chart are drawn. Each figure is the
median wall time of rounds that alternate between the two. It needs the dev dependencies and Chromium.
Exits 1 if the large ledger's first screen takes more than twice as long as the small one's.
"""

import sys
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar

import httpx
from playwright.sync_api import Browser, Page, sync_playwright
from sqlalchemy import text

from daykeeper import Daykeeper
from daykeeper.domain.core.changes import reserve_ids
from daykeeper.domain.ledger.entries import BUILT_IN, entries
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.programs import program

T = TypeVar("T")

SIZES, API_ROUNDS, PAGE_ROUNDS, MOST = (1_000, 100_000), 15, 7, 2
NOW = datetime(2027, 6, 30, 12, tzinfo=UTC)
MONTH = {"start": "2027-06-01", "end": "2027-07-01"}
DEEP = urlsafe_b64encode(b'["2018-07-01",0]').decode()

READS = {
    "A month's first 50": ("/ledger/entries", MONTH),
    "50 from nine years back": ("/ledger/entries", {"cursor": DEEP}),
    "A month's totals and charts": ("/ledger/summary", MONTH | {"by": "day"}),
    "All time's totals and charts": ("/ledger/summary", {"by": "month"}),
    "Search of all time": ("/ledger/entries", {"q": "bakery 7"}),
    "Search of all time, its totals": ("/ledger/summary", {"q": "bakery 7", "by": "month"}),
    "Search that finds nothing": ("/ledger/entries", {"q": "zebra"}),
    "Budgets": ("/ledger/budgets", {}),
}

FILL = """
INSERT INTO daykeeper.entries (user_id, id, revision, created_at, kind, amount, currency, date, category, note)
SELECT 'ann', n, nextval('daykeeper.revisions'), now(), 'expense', round(1 + 199 * random()::numeric, 2), 'USD',
       DATE '2027-06-30' - floor(3650 * random())::int, (CAST(:categories AS text[]))[1 + n % 13],
       (ARRAY['corner bakery ', 'city transit ', 'green grocer '])[1 + n % 3] || n % 50
FROM generate_series(1, :size) AS n
"""


def serve(stack: ExitStack, size: int) -> Served:
    home = stack.enter_context(TemporaryDirectory())
    settings = {"database_url": None, "language": "en", "timezone": "UTC", "currency": "USD"}
    keeper = stack.enter_context(Daykeeper(home=home, clock=lambda: NOW, **settings))
    assert keeper.call("ann", "ledger_budget_save", amount="3000").ok
    with keeper.database.transaction() as connection:
        reserve_ids(connection, "ann", entries, size)
        connection.execute(text("SELECT setseed(0.5)"))
        connection.execute(text(FILL), {"size": size, "categories": list(BUILT_IN)})
        connection.execute(text("ANALYZE daykeeper.entries"))
    return stack.enter_context(Served(keeper))


def compare(name: str, subjects: Sequence[T], work: Callable[[T], object], rounds: int) -> float:
    def milliseconds(subject: T) -> float:
        started = time.perf_counter()
        work(subject)
        return 1000 * (time.perf_counter() - started)

    timed = [[milliseconds(each) for each in subjects] for _ in range(rounds + 1)][1:]  # The first warms up.
    small, large = map(median, zip(*timed, strict=True))
    print(f"| {name} | {small:.0f} | {large:.0f} |", flush=True)
    return large / small


def edit(client: httpx.Client) -> None:
    client.patch("/ledger/entries/1", json={"note": "mended"}).raise_for_status()


def signed_in(browser: Browser, server: Served) -> Page:
    context = browser.new_context(base_url=server.url, viewport={"width": 1280, "height": 800})
    context.add_cookies([server.cookie("ann")])  # pyright: ignore[reportArgumentType]
    return context.new_page()


def show(page: Page, address: str) -> None:
    page.goto(address, wait_until="commit")
    page.wait_for_function("() => document.querySelector('.ledger-entries .item') && document.querySelector('.trend')")


def main() -> int:
    with ExitStack() as stack:
        servers = [serve(stack, size) for size in SIZES]
        clients = [server.client("ann") for server in servers]
        print("| Milliseconds | {:,} entries | {:,} entries |".format(*SIZES))
        for name, (path, query) in READS.items():
            compare(name, clients, lambda c, p=path, q=query: c.get(p, params=q).raise_for_status(), API_ROUNDS)
        compare("An edit", clients, edit, API_ROUNDS)

        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=program("chromium"))
        stack.callback(browser.close)
        pages = [signed_in(browser, server) for server in servers]
        ratio = compare("In the browser: this month", pages, lambda page: show(page, "/ledger"), PAGE_ROUNDS)
        compare("In the browser: all time", pages, lambda page: show(page, "/ledger?period=all"), PAGE_ROUNDS)
        compare("In the browser: a search", pages, lambda page: show(page, "/ledger?q=bakery+7"), PAGE_ROUNDS)
    return int(ratio > MOST)


if __name__ == "__main__":
    sys.exit(main())
