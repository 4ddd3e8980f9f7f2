import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import Column, ForeignKey, Integer, MetaData, Table, Text, text

from daykeeper.storage import migrations
from daykeeper.storage.checkpoints import Checkpointer
from daykeeper.storage.errors import StorageError
from daykeeper.storage.jobs import jobs
from daykeeper.storage.migrations import VERSIONS, migrate
from daykeeper.storage.migrations.scripts import differences, upgrade, write_revision
from daykeeper.storage.schema import SCHEMA, metadata

TABLES_OUTSIDE = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"


@pytest.fixture
def blank(database):
    """A connection that sees none of our tables; nothing it does is kept."""
    with database.transaction() as connection, connection.begin_nested() as savepoint:
        connection.execute(text(f"DROP SCHEMA {SCHEMA} CASCADE"))
        yield connection
        savepoint.rollback()


def test_generated_migrations_build_the_tables_step_by_step(blank, tmp_path):
    versions = tmp_path / "100% 版本: all"
    versions.mkdir()
    migrate(blank, versions)

    tables = MetaData(schema=SCHEMA, naming_convention=metadata.naming_convention)
    jobs.to_metadata(tables)
    Table("people", tables, Column("id", Text, primary_key=True))
    write_revision(blank, versions, tables, "Add people")
    migrate(blank, versions)
    assert differences(blank, tables) == []

    Table("pets", tables, Column("id", Integer, primary_key=True), Column("owner", ForeignKey("people.id")))
    assert [change[0] for change in differences(blank, tables)] == ["add_table"]
    write_revision(blank, versions, tables, "Add pets")
    migrate(blank, versions)
    assert differences(blank, tables) == []
    assert sorted(file.name for file in versions.glob("*.py")) == ["0001_add_people.py", "0002_add_pets.py"]
    assert blank.scalar(text(TABLES_OUTSIDE)) == 0


def test_revision_0007_keeps_its_rows_and_gains_the_tables_of_0008(blank):
    blank.execute(text(f"CREATE SCHEMA {SCHEMA}"))
    upgrade(blank, VERSIONS, "0007")
    blank.execute(text("INSERT INTO users (id, role, last_language, created_at) VALUES ('ann', 'user', 'en', now())"))
    assert blank.scalar(text("SELECT to_regclass('pending_messages')")) is None
    migrate(blank)
    assert blank.scalars(text("SELECT id FROM users")).all() == ["ann"]
    assert [blank.scalar(text(f"SELECT count(*) FROM {name}")) for name in ("pending_messages", "wordings")] == [0, 0]


def test_the_quick_reading_of_revisions_agrees_with_alembic():
    scripts = list(ScriptDirectory(VERSIONS.parent).walk_revisions())
    assert migrations._revisions(VERSIONS, "revision") == {script.revision for script in scripts}
    assert migrations._revisions(VERSIONS, "down_revision") == {script.down_revision for script in scripts} - {None}


def test_processes_set_up_a_new_database_together_and_later_ones_skip_alembic(shared_server, new_child):
    url = shared_server.url(shared_server.create())
    racers = [new_child(DAYKEEPER_DATABASE_URL=url) for _ in range(2)]
    later = new_child(DAYKEEPER_DATABASE_URL=url)
    for child in racers:
        child.run("'imported'")
    for child in racers:
        child.send("database.open()")
    assert [child.answer() for child in racers] == ["None", "None"]
    assert later.run("database.open(), {'alembic', 'langgraph'} & set(sys.modules)") == "(None, set())"


def test_a_database_from_a_newer_release_is_refused_untouched(blank):
    blank.execute(text(f"CREATE SCHEMA {SCHEMA}; CREATE TABLE alembic_version AS SELECT 'future' AS version_num"))
    with pytest.raises(StorageError, match="newer release"):
        migrate(blank)
    assert blank.scalar(text(f"SELECT count(*) FROM pg_tables WHERE schemaname = '{SCHEMA}'")) == 1


def test_a_user_needs_only_a_schema_of_their_own_beside_a_platform_s_tables(shared_server, new_database, ask):
    name = shared_server.create()
    database = new_database(database_url=shared_server.url(name, "guest"))
    with pytest.raises(StorageError, match="CREATE SCHEMA daykeeper AUTHORIZATION"):
        database.open()
    with shared_server.connect(name) as owner:
        owner.execute("CREATE SCHEMA daykeeper AUTHORIZATION guest")
        owner.execute("CREATE TABLE public.checkpoints (theirs int)")
        owner.execute("CREATE TABLE public.checkpoint_migrations AS SELECT 99 AS v")
    assert Checkpointer(database).get_tuple({"configurable": {"thread_id": "t"}}) is None
    assert ask(database, TABLES_OUTSIDE) == 2
