from decimal import Decimal

import pytest
from sqlalchemy import Column, Integer, MetaData, Numeric, Table, bindparam, exc, insert, select
from sqlalchemy.dialects.postgresql import JSONB

from daykeeper.storage import prebuilt
from daykeeper.storage.errors import DatabaseUnavailable

jars = Table(
    "jars",
    MetaData(),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("amount", Numeric, server_default="0"),
    Column("label", JSONB(none_as_null=True)),
)
ADD = insert(jars)
FROM = select(jars).where(jars.c.id >= bindparam("first")).order_by(jars.c.id).limit(5)


@pytest.fixture(autouse=True)
def no_jars_yet(database):
    with database.transaction() as connection:
        jars.drop(connection, checkfirst=True)
        jars.create(connection)


def test_it_writes_and_reads_what_execute_would(database):
    with database.transaction() as connection:
        assert prebuilt.run(connection, ADD, {"id": 1, "amount": Decimal("0.10"), "label": {"for": "午饭 %s"}}) == []
        prebuilt.run(connection, ADD, {"id": 2, "label": None})
        found = prebuilt.run(connection, FROM, {"first": 1})
        assert [row._asdict() for row in found] == connection.execute(FROM, {"first": 1}).mappings().all()
        assert found == [(1, Decimal("0.10"), {"for": "午饭 %s"}), (2, 0, None)]
        assert prebuilt.run(connection, FROM, {"first": 3}) == []


def test_it_is_part_of_the_transaction_and_fails_with_sqlalchemy_s_errors(database, ask):
    with pytest.raises(exc.IntegrityError) as caught, database.transaction() as connection:
        for _ in range(2):
            prebuilt.run(connection, ADD, {"id": 1, "label": "a private word"})
    assert "private" not in str(caught.value)
    assert ask(database, "SELECT count(*) FROM jars") == 0


def test_without_a_transaction_each_statement_stands(database, ask):
    with pytest.raises(exc.IntegrityError), database.autocommit() as connection:
        for _ in range(2):
            prebuilt.run(connection, ADD, {"id": 1})
    with pytest.raises(KeyError), database.transaction() as connection:  # The same connection, as it was before.
        prebuilt.run(connection, ADD, {"id": 2})
        raise KeyError
    assert ask(database, "SELECT count(*) FROM jars") == 1


@pytest.mark.parametrize("opened", ["transaction", "autocommit"])
def test_a_cut_connection_is_an_outage_that_passes(database, database_name, shared_server, opened):
    with pytest.raises(DatabaseUnavailable, match="lost"), getattr(database, opened)() as connection:
        prebuilt.run(connection, FROM, {"first": 1})
        shared_server.cut_connections(database_name)
        prebuilt.run(connection, FROM, {"first": 1})
    with getattr(database, opened)() as connection:
        assert prebuilt.run(connection, FROM, {"first": 1}) == []


def test_a_statement_that_it_cannot_run_is_refused(database):
    with database.transaction() as connection:
        with pytest.raises(exc.InvalidRequestError, match="first"):
            prebuilt.run(connection, FROM, {})
        with pytest.raises(ValueError, match="IN list"):
            prebuilt.run(connection, select(jars).where(jars.c.id.in_([1, 2])), {})
