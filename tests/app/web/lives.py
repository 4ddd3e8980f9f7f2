"""A user with something in most tables, and a way to see every row, whichever tables there are."""

from sqlalchemy import text

from daykeeper.tests.support.person import SHANGHAI, Person

PRIVATE = "quokka"
"""It is in all that she wrote, and in none of the names by which a request may ask for it."""


def full_life(server):
    ann = Person.new(server.keeper, name=f"Ann {PRIVATE}", timezone=SHANGHAI, currency="CNY")
    ann.say(f"remember that my locker is behind the {PRIVATE}", id="m1")
    for amount in ("28", "35"):
        ann.do("ledger_insert", amount=amount, note=f"{PRIVATE} lunch")
    ann.do("schedule_insert", text=f"feed the {PRIVATE}", when="in 10 minutes")
    ann.do("schedule_insert", text=f"weigh the {PRIVATE}", when="every day at 9am")
    ann.do("briefing_update")
    ann.do("memory_learning", on=False)
    ann.do("wording_learn", wording=f"{PRIVATE} snacks {{amount}}", act="expense")
    ann.say(f"paid 12 or 15 for {PRIVATE}", id="m2")
    browser = server.browser(ann)
    for path, body in (
        ("/account/tokens", {"name": PRIVATE}),
        ("/destinations", {"url": "json://hooks.example/secret", "name": PRIVATE}),
        ("/notes", {"title": "Zoo", "text": f"The {PRIVATE} sleeps."}),
        ("/ledger/accounts", {"name": f"{PRIVATE} bank", "balance": "100"}),
        ("/ledger/budgets", {"amount": "900"}),
        ("/ledger/categories", {"name": f"{PRIVATE} food"}),
        ("/calendar/feed", None),
    ):
        browser.post(path, json=body).raise_for_status()
    browser.post("/knowledge/sources?base=zoo&name=zoo.txt", content=f"The zoo has a {PRIVATE}.").raise_for_status()
    browser.put("/account/password", json={"new": f"my {PRIVATE} password"}).raise_for_status()
    server.keeper.clock.advance(minutes=11)
    server.keeper.deliver_due(send=False)
    assert ann.call("ledger_delete", ids=[1, 2]).proposal_id
    return ann


def every_row(keeper):
    """By table, as JSON values."""
    with keeper.database.transaction() as connection:
        tables = connection.scalars(text("SELECT tablename FROM pg_tables WHERE schemaname = 'daykeeper'")).all()
        rows = 'SELECT to_jsonb(t) FROM daykeeper."{}" t ORDER BY 1'
        return {table: connection.scalars(text(rows.format(table))).all() for table in tables}


def rows_about(keeper, person):
    """Her threads' ids begin with her own, so this finds her checkpoints too."""
    found = {
        table: [row for row in rows if person.id in str(row) or PRIVATE in str(row)]
        for table, rows in every_row(keeper).items()
    }
    return {table: rows for table, rows in found.items() if rows}
