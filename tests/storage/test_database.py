import socket
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from psycopg.errors import QueryCanceled
from sqlalchemy import Text, cast, exc, literal, select, text
from sqlalchemy.dialects.postgresql import JSON

from daykeeper.storage.errors import DatabaseUnavailable, StorageError
from daykeeper.storage.servers import check_server


def test_constructing_touches_nothing(tmp_path, new_database):
    new_database(home=tmp_path / "home").close()
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_a_named_server_is_used_and_described_without_its_password(
    scheme, database_url, database_name, new_database, tmp_path
):
    described = new_database(database_url=database_url.replace("postgresql", scheme), home=tmp_path / "home").describe()
    assert (described.private, described.binaries) == (False, None)
    assert described.location.startswith("ann@") and described.location.endswith(database_name)
    assert "hunter2" not in repr(described)
    assert int(described.version.split(".")[0]) >= 15
    assert not (tmp_path / "home").exists()


def test_a_transaction_commits_or_rolls_back(database, ask):
    ask(database, "CREATE TABLE amounts (amount int)")
    ask(database, "INSERT INTO amounts VALUES (28)")
    with database.driver_connection() as connection:
        connection.execute("INSERT INTO amounts VALUES (2)")
    with pytest.raises(KeyError), database.transaction() as connection:
        connection.exec_driver_sql("INSERT INTO amounts VALUES (35)")
        raise KeyError
    assert ask(database, "SELECT sum(amount) FROM daykeeper.amounts") == 30


def test_without_a_transaction_each_statement_stands(database, ask):
    add = text("INSERT INTO jars VALUES (:id)")
    with pytest.raises(exc.IntegrityError), database.autocommit() as connection:
        connection.execute(text("CREATE TABLE jars (id int PRIMARY KEY)"))
        connection.execute(add, {"id": 1})
        connection.execute(add, {"id": 1})
    with pytest.raises(KeyError), database.transaction() as connection:  # The same connection, as it was before.
        connection.execute(add, {"id": 2})
        raise KeyError
    assert ask(database, "SELECT count(*) FROM jars") == 1


def test_a_statement_s_error_quotes_no_parameter(database):
    with pytest.raises(exc.DataError) as caught, database.transaction() as connection:
        connection.execute(text("SELECT length(:label) / 0"), {"label": "a private word"})
    assert "private" not in str(caught.value)


def test_a_connection_cut_outside_a_transaction_is_an_outage_that_passes(database, database_name, shared_server):
    with pytest.raises(DatabaseUnavailable, match="lost"), database.autocommit() as connection:
        shared_server.cut_connections(database_name)
        connection.execute(text("SELECT 1"))
    with database.autocommit() as connection:
        assert connection.scalar(text("SELECT 1")) == 1


def test_sessions_are_alike_whatever_the_server_s_defaults(database_url, new_database, ask):
    options = "-c%20TimeZone%3DAsia/Tokyo%20-c%20default_transaction_isolation%3Dserializable"
    database = new_database(database_url=f"{database_url}&options={options}")
    assert ask(database, "SHOW TimeZone") == "UTC"
    assert ask(database, "SHOW transaction_isolation") == "read committed"


def test_json_is_sent_unescaped(database):
    with database.transaction() as connection:
        assert connection.scalar(select(cast(literal({"note": "午饭"}, JSON), Text))) == '{"note":"午饭"}'


def test_many_threads_may_be_first_and_share_a_small_pool(shared_server, new_database, ask):
    database = new_database(database_url=shared_server.url(shared_server.create()), pool_size=2)
    with ThreadPoolExecutor(8) as pool:
        sessions = set(pool.map(lambda _: ask(database, "SELECT pg_backend_pid()"), range(40)))
    assert len(sessions) <= 2


def test_an_idle_connection_that_was_cut_is_replaced_unnoticed(database, database_name, shared_server, ask):
    database.open()
    shared_server.cut_connections(database_name)
    assert ask(database, "SELECT 1") == 1


@pytest.mark.parametrize("then", ["SELECT 1", None], ids=["statement", "commit"])
def test_a_connection_cut_in_a_transaction_is_unavailable(database, database_name, shared_server, ask, then):
    with pytest.raises(DatabaseUnavailable, match="lost"), database.transaction() as connection:
        connection.exec_driver_sql("SELECT 1")
        shared_server.cut_connections(database_name)
        if then:
            connection.exec_driver_sql(then)
    assert ask(database, "SELECT 1") == 1


def test_a_statement_timeout_is_not_an_outage(database):
    with pytest.raises(exc.OperationalError) as caught, database.transaction() as connection:
        connection.exec_driver_sql("SET LOCAL statement_timeout = 10")
        connection.exec_driver_sql("SELECT pg_sleep(30)")
    assert isinstance(caught.value.orig, QueryCanceled)


def test_after_close_only_open_reopens(database, ask):
    database.open()
    database.close()
    with pytest.raises(DatabaseUnavailable, match="closed"):
        ask(database, "SELECT 1")
    database.open()
    assert ask(database, "SELECT 1") == 1


@pytest.fixture
def closed_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def test_an_unreachable_server_is_named_without_its_password(closed_port, new_database):
    database = new_database(database_url=f"postgresql://ann:hunter2@127.0.0.1:{closed_port}/books")
    with pytest.raises(DatabaseUnavailable, match=rf"ann@127.0.0.1:{closed_port}/books: Connection refused") as caught:
        database.open()
    assert "hunter" not in str(caught.value)
    with pytest.raises(DatabaseUnavailable), database.locks.hold("thread"):
        pass


def test_a_missing_database_is_named(shared_server, new_database):
    with pytest.raises(DatabaseUnavailable, match='database "absent" does not exist'):
        new_database(database_url=shared_server.url("absent")).open()


BAD_URLS = [
    "mysql://ann:hunter2@127.0.0.1:{port}/books",
    "hunter2",
    "postgresql://ann:hunter2%zz@127.0.0.1:{port}/books",
    "postgresql://ann:x@hunter2@127.0.0.1:{port}/books",
    "postgresql://ann:hunter2/x@127.0.0.1:{port}/books",
    "postgresql://ann:x@127.0.0.1:{port}/books?hunter2=1",
]


@pytest.mark.parametrize("url", BAD_URLS)
def test_a_bad_url_is_explained_and_never_quoted(url, closed_port, new_database):
    with pytest.raises(StorageError, match="not a Postgres URL") as caught:
        new_database(database_url=url.format(port=closed_port)).open()
    assert "hunter" not in "".join(traceback.format_exception(caught.value))


def test_another_encoding_is_refused(shared_server, new_database):
    name = shared_server.create("OWNER ann ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
    with pytest.raises(StorageError, match="encoding is LATIN1"):
        new_database(database_url=shared_server.url(name)).open()


def test_an_old_server_is_refused():
    with pytest.raises(StorageError, match="runs Postgres 14"):
        check_server(SimpleNamespace(info=SimpleNamespace(server_version=140_009)))
