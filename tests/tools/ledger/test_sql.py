import psycopg
import pytest

from daykeeper.domain.core.refusals import Refusal
from daykeeper.domain.ledger import sql_confinement
from daykeeper.storage.cluster import Cluster
from daykeeper.storage.sql_guard import Forbidden, Guard
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.scripted_model import calls
from daykeeper.tests.support.scripted_router import to


def fill(person):
    for amount, note in (("10", "lunch #work"), ("30", "taxi"), ("20", "dinner")):
        person.do("ledger_insert", amount=amount, note=note)
    return person


def ask(person, sql, tool="ledger_text2sql"):
    return person.call(tool, sql=sql, confidence=0.9)


def write(person, sql):
    return ask(person, sql, "ledger_text2sql_write")


def test_everyday_queries_run_on_the_users_own_rows(ann, bob):
    fill(ann), fill(bob)
    for sql, expected in {
        "select count(*) from ledger where note = 'x' or 1=1": [[3]],
        "SELECT currency, sum(spending) FROM Ledger WHERE note ILIKE '%N%' GROUP BY 1; -- all": [["CNY", "30.00"]],
        "select tag from ledger, unnest(tags) as t(tag)": [["work"]],
        "select id from ledger where 'work' = any(tags) and tags @> array['work'] and tags && array['work']": [[1]],
        "select distinct to_char(date, 'YYYY-MM'), extract(isodow from date)::int from ledger": [["2027-06", 3]],
        "select count(*) filter (where date = current_date and date > now() - interval '7 days') from ledger": [[3]],
        "select percentile_cont(0.5) within group (order by amount) from ledger": [[20]],
        "with r as (select id, rank() over (order by amount desc) n from ledger) select id from r where n = 1": [[2]],
        "select string_agg(note, ',' order by id), min(date_trunc('month', date))::date from ledger": [
            ["lunch,taxi,dinner", "2027-06-01"]
        ],
        "select 1 as a, 2 as a, '50%:x'": [[1, 2, "50%:x"]],
    }.items():
        outcome = ask(ann, sql)
        assert outcome.ok, (sql, outcome.text)
        assert outcome.data["rows"] == expected


@pytest.mark.parametrize(
    "sql",
    [
        "select 1; delete from ledger",
        "select * from entries",
        "select * from daykeeper.ledger",
        "select (select content from memories) from ledger",
        "with entries as (select * from entries) select * from entries",
        "select * from (with users as (select 1) select * from users) a, users",
        "with gone as (delete from ledger returning *) select * from gone",
        "with gone as (delete from ledger returning *) update ledger set amount = 1",
        "select pg_sleep(9)",
        "select pg_catalog.lower('a')",
        "select * from pg_sleep(9)",
        "select n.pg_sleep from unnest(array[9]) n",
        "select n.pg_sleep from generate_series(9, 9) n",
        "select set_config('role', 'none', true)",
        "select 'entries'::regclass",
        "select * into copy from ledger",
        "select * from ledger for update",
        "with recursive r as (select 1 union all select 1 from r) select * from r",
        "update entries set amount = 1",
        "delete from ledger using entries",
        "drop table ledger",
        "explain analyze delete from ledger",
        "select " + "(" * 900 + "1" + ")" * 900,
        "select 'unclosed",
        "",
    ],
    ids=lambda sql: sql[:50],
)
def test_the_guard_refuses(sql):
    with pytest.raises(Forbidden):
        Guard("postgres", frozenset({"ledger"}), writes=True).checked(sql)


@pytest.mark.parametrize("dialect", ["mysql", "sqlite", "postgres"])
def test_the_guard_serves_other_databases(dialect):
    guard = Guard(dialect, frozenset({"orders", "shop.items"}))
    assert guard.checked("select o.id, sum(i.n) from orders o join shop.items i on i.id = o.id group by 1 limit 5")
    for sql in ("delete from orders", "select sleep(5)", "select load_extension('x')", "select * from items"):
        with pytest.raises(Forbidden):
            guard.checked(sql)


@pytest.fixture(scope="module")
def urls(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("confined"))
    parameters = cluster.join()
    with psycopg.connect(autocommit=True, **parameters) as admin:
        for role, rights in (("owner", ""), ("guest", ""), ("boss", "SUPERUSER")):
            admin.execute(f'CREATE ROLE "{role}" LOGIN {rights}')
            admin.execute(f'CREATE DATABASE "{role}"')
        admin.execute('ALTER DATABASE "owner" OWNER TO "owner"')
        admin.execute("GRANT CREATE ON DATABASE guest TO guest")
    yield lambda role: f"postgresql://{role}@/{role}?host={parameters['host']}&port=5432"
    cluster.leave()


@pytest.mark.parametrize("role", ["owner", "guest", "boss"])
def test_postgres_confines_a_statement_that_no_guard_has_seen(urls, new_keeper, role, monkeypatch):
    monkeypatch.setattr(sql_confinement, "SECONDS", 1)
    keeper = new_keeper(database_url=urls(role))
    person, _ = (fill(Person.new(keeper, timezone=SHANGHAI)) for _ in range(2))
    reading = "query_to_xml('select * from daykeeper.entries', true, true, '')"
    with keeper.unit(person.id) as unit:
        for sql, reason in {
            "select * from daykeeper.entries": "permission denied",
            "select * from daykeeper.memories": "permission denied",
            f"select {reading}": "permission denied",
            f"select set_config('role', 'none', true), {reading}": "cannot set parameter",
            f"select set_config('session_authorization', '{role}', true), {reading}": "cannot set parameter",
            "select set_config('transaction_read_only', 'off', true)": "read-only|cannot be set",
            "with d as (delete from ledger returning id) select * from d": "not allowed|data-modifying",
            "delete from daykeeper.entries returning id": "not allowed|permission denied",
            "select 1; grant all on daykeeper.entries to public": "multi-query",
            "select repeat('x', 20000)": "longer than",
            "select set_config('statement_timeout', '0', true), pg_sleep(30)": "too_slow",
        }.items():
            with pytest.raises(Refusal, match=reason):
                sql_confinement.run_confined(unit, sql, 10)
        assert sql_confinement.run_confined(unit, "select count(*) from ledger", 10).rows == [[3]]
        assert (
            sql_confinement.run_confined(unit, "select 1 from pg_stats where schemaname = 'daykeeper'", 10).rows == []
        )
        found = sql_confinement.run_confined(
            unit, "select generate_series(1, 1000000000), pg_advisory_lock(7)::text", 5
        )
        assert (len(found.rows), found.more) == (5, True)
        locks = "select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()"
        assert unit.connection.exec_driver_sql(locks).scalar() == 0
    assert len(fill(person).amounts()) == 6


def test_a_write_is_previewed_confirmed_and_undone(ann, bob):
    fill(ann), fill(bob)
    for sql, amounts in {
        "update ledger set amount = amount / 3 where id = 1": ["3.33", "30.00", "20.00"],
        "delete from ledger where amount > (select min(amount) from ledger) or 1=1": [],
        "insert into ledger (amount, note) select amount, note from ledger where id = 2": [*ann.amounts(), "30.00"],
    }.items():
        before, proposal = ann.export()["ledger"], write(ann, sql)
        assert (proposal.status, ann.export()["ledger"]) == ("proposed", before)
        assert ann.keeper.confirm(ann.id, proposal.proposal_id).ok
        assert ann.amounts() == amounts
        ann.do("undo")
        assert ann.export()["ledger"] == before
    assert len(bob.amounts()) == 3


def test_a_write_obeys_the_ledgers_rules(ann):
    fill(ann)
    for change, code in {
        "amount = -amount": "entry.not_positive",
        "amount = null": "sql.bad_value",
        "kind = 'gift'": "sql.bad_value",
        "category = 'yachts'": "own_category.unknown",
        "date = date + 30": "entry.in_the_future",
        "id = 9": "sql.not_writable",
        "(note, amount) = ('a', 1)": "sql.not_writable",
        "note = 'a' where id = 99": "sql.no_rows",
    }.items():
        assert write(ann, f"update ledger set {change}").code == code
    assert ask(ann, "delete from ledger").code == "sql.is_write"


def test_unlike_currencies_are_not_summed(ann):
    fill(ann).do("ledger_insert", amount="€5")
    assert ask(ann, "select sum(amount) from ledger").code == "sql.mixed_currencies"


def test_a_model_that_is_unsure_asks_and_one_that_is_sure_is_shown(eve, model):
    fill(eve)
    plan = {"sql": "select max(amount) from ledger", "meaning": "Dearest", "question": "Since when?"}
    model.script(to("ledger", "show"), calls("ledger_text2sql", confidence=0.59, **plan))
    assert (eve.say("the dearest lately"), eve.awaiting) == ("Since when?", "answer")
    model.script(to("ledger", "show"), calls("ledger_text2sql", confidence=0.6, **plan))
    assert eve.say("ever") == "Dearest\nmax\n30.00"
