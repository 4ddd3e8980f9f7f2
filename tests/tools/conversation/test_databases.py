"""The same shop in SQLite, Postgres and MariaDB, reached through an account that could write."""

import getpass
import subprocess
import time
from contextlib import contextmanager

import pytest
from pydantic import ValidationError
from sqlalchemy import NullPool, create_engine, text

from daykeeper import Settings
from daykeeper.adapters import sql_sources
from daykeeper.settings import SqlSource
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.programs import program
from daykeeper.tests.support.scripted_model import calls, says

SHOP = [
    "CREATE TABLE customers (id integer PRIMARY KEY, name varchar(40))",
    "CREATE TABLE orders (id integer PRIMARY KEY, buyer integer, total integer,"
    " FOREIGN KEY (buyer) REFERENCES customers (id))",
    "CREATE TABLE salaries (amount integer)",
    "INSERT INTO customers VALUES (1, '王芳'), (2, 'O''Neil')",
    "INSERT INTO orders VALUES " + ", ".join(f"({n}, {1 + n % 2}, 10)" for n in range(300)),
]


@contextmanager
def mariadb(folder):
    server, options = program("mariadbd"), ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
    options += ["--innodb-log-file-size=4M", "--innodb-buffer-pool-size=16M"]
    subprocess.run([program("mariadb-install-db"), *options, "--skip-test-db"], check=True, capture_output=True)
    (start := folder / "start.sql").write_text(
        "CREATE DATABASE shop CHARACTER SET utf8mb4;\nCREATE USER clerk@localhost IDENTIFIED BY 'hush';\n"
        "GRANT ALL ON shop.* TO clerk@localhost;\n"
    )
    options += ["--skip-networking", f"--socket={folder}/socket", f"--init-file={start}"]
    with subprocess.Popen([server, *options], stderr=subprocess.DEVNULL) as process:
        try:
            while not (folder / "socket").exists():
                assert process.poll() is None
                time.sleep(0.05)
            yield f"mysql+pymysql://clerk:hush@localhost/shop?unix_socket={folder}/socket"
        finally:
            process.terminate()


def stocked(url):
    with create_engine(url, poolclass=NullPool).begin() as connection:
        for statement in SHOP:
            connection.execute(text(statement))
    return url


@pytest.fixture(scope="module", params=["sqlite", "postgres", pytest.param("mysql", marks=pytest.mark.installs)])
def url(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    if request.param == "sqlite":
        yield stocked(f"sqlite:///{folder}/the shop.db")
    elif request.param == "postgres":
        yield stocked(request.getfixturevalue("new_database_url")().replace("postgresql:", "postgresql+psycopg:"))
    else:
        with mariadb(folder) as served:
            yield stocked(served)


@pytest.fixture
def sources(url):
    return {"shop": {"url": url, "users": ["*"], "tables": ["customers", "orders"], "description": "the tea shop"}}


@pytest.fixture
def keeper(new_keeper, sources):
    return new_keeper(sql_sources=sources)


def test_a_model_looks_at_the_tables_and_then_asks(with_model, model, sources):
    sql = (
        "SELECT name, sum(total) AS spent FROM orders JOIN customers c ON c.id = buyer WHERE name LIKE '%芳' GROUP BY 1"
    )
    model.script(calls("route", tasks=[{"domain": "conversation", "goal": "talk"}]), calls("sql_list_tables"))
    model.script(calls("sql_describe_table", table="orders"), calls("sql_query", sql=sql), says("1,500."))
    reply = with_model(local_reader=False, sql_sources=sources).say("what has Wang Fang spent in the shop?")
    assert reply == "1,500.\nFrom the database shop."
    tables, columns, rows = (each["content"] for each in model.requests[-1]["messages"] if each["role"] == "tool")
    assert 'the tea shop): customers, orders"' in tables
    assert "buyer | INTEGER | → customers.id" in columns.replace("(11)", "")
    assert r"name | spent\n王芳 | 1500" in rows


def test_rows_are_capped(ann):
    for sql, count, more in [
        ("SELECT a.id FROM orders a, orders b, orders c", 100, True),
        ("SELECT id FROM orders UNION SELECT id FROM customers ORDER BY 1 LIMIT 250", 100, True),
        ("SELECT id, id FROM orders LIMIT 3 OFFSET 5", 3, False),
        ("SELECT name FROM customers WHERE name = 'O''Neil'", 1, False),
        ("SELECT id FROM orders WHERE id < 0", 0, False),
    ]:
        found = ann.do("sql_query", sql=sql)
        assert (found["count"], found["more"]) == (count, more)


def test_the_database_cuts_a_long_value_before_it_sends_it(new_keeper, url):
    text_type, bytes_type = ("longtext", "longblob") if url.startswith("mysql") else ("text", "bytea")
    with create_engine(url, poolclass=NullPool).begin() as connection:
        connection.execute(text(f"CREATE TABLE files (id integer, words {text_type}, content {bytes_type})"))
        rows = [{"id": 1, "w": "长" * 10**6, "c": bytes(10**6)}, {"id": 2, "w": "short", "c": b"abc"}]
        connection.execute(text("INSERT INTO files VALUES (:id, :w, :c)"), [*rows, {"id": 3, "w": None, "c": None}])
    with sql_sources.reading("shop", SqlSource(url=url)) as reader:
        _, [sent] = reader.rows(lambda most: f"SELECT words, content FROM files WHERE id = 1 LIMIT {most}")
    assert [len(each) for each in sent] == [sql_sources.MAX_VALUE + 1] * 2
    ann = Person.new(new_keeper(sql_sources={"shop": {"url": url, "users": ["*"]}}))
    found = ann.do("sql_query", sql="WITH f AS (SELECT * FROM files) SELECT * FROM f ORDER BY id DESC")["rows"]
    assert found.splitlines()[1:] == ["3 |  | ", "2 | short | (3 B)", f"1 | {'长' * 200}… | (>200 B)"]


def test_the_guard_refuses_writes_and_tables_that_were_not_named(ann):
    for sql in ["DELETE FROM orders", "SELECT 1; DROP TABLE orders", "SELECT * FROM salaries", "SELECT sleep(1)"]:
        assert ann.call("sql_query", sql=sql).code == "database.forbidden"
    assert ann.call("sql_describe_table", table="salaries").code == "database.no_such_table"
    assert "colour" in ann.call("sql_query", sql="SELECT colour FROM orders").error


def test_the_connection_refuses_a_write_by_itself(url):
    with (
        pytest.raises(sql_sources.QueryFailed, match=r"(?i)read.?only"),
        sql_sources.reading("shop", SqlSource(url=url)) as reader,
    ):
        reader.rows(lambda _: "DELETE FROM orders")


def test_the_database_stops_a_slow_query(ann, monkeypatch):
    monkeypatch.setattr(sql_sources, "SECONDS", 1)
    sql = "SELECT sum(a.id * b.id + c.id * d.id) FROM orders a, orders b, orders c, orders d"
    assert ann.call("sql_query", sql=sql).code == "database.failed"


def test_a_source_is_for_admins_and_whoever_it_names(new_keeper, tmp_path):
    url = stocked(f"sqlite:///{tmp_path}/shop.db")
    gone = f"sqlite:///{tmp_path}/gone.db"
    keeper = new_keeper(
        sql_sources={"shop": {"url": url, "users": ["clerk"]}, "hr": {"url": url}, "old": {"url": gone}}
    )
    owner, clerk = Person(keeper, "owner"), Person(keeper, "clerk")
    assert [line[:9] for line in owner.do("sql_list_tables").splitlines()] == ["shop (sql", "hr (sqlit", "I can't c"]
    assert clerk.call("sql_query", source="hr", sql="SELECT 1").error == "Name one of these databases: shop."
    assert Person.new(keeper).call("sql_query", source="shop", sql="SELECT 1").code == "database.none"
    assert not (tmp_path / "gone.db").exists()


def test_a_source_of_another_kind_is_refused_without_showing_its_password():
    with pytest.raises(ValidationError, match="give a mysql") as raised:
        Settings(sql_sources={"shop": {"url": "oracle://clerk:hush@db/shop"}})
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_sqlites_own_functions_work(ann):
    answers = {
        "date('now', '-7 days') < date('now')": "1",
        "strftime('%Y-%m', '2027-03-15', '-1 month')": "2027-02",
        "strftime('%s', 'now') - unixepoch('now')": "0",
        "printf('%.2f', total(total))": "3000.00",
        "typeof(count(*))": "integer",
        "json_extract('{\"a\": [7]}', '$.a[0]')": "7",
    }
    rows = ann.do("sql_query", sql=f"SELECT {', '.join(answers)} FROM orders")["rows"]
    assert rows.splitlines()[1].split(" | ") == list(answers.values())
    assert "not allowed" in ann.call("sql_query", sql="SELECT load_extension('x')").error
