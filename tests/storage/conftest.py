import itertools
import shutil
import subprocess
import sys
import time
from urllib.parse import quote

import psycopg
import pytest

from daykeeper.settings import Settings
from daykeeper.storage.cluster import Cluster
from daykeeper.storage.database import Database

# Answers each line of Python on its standard input with one line: the value, or the storage error.
CHILD = """
import os, signal, sys
from daykeeper.settings import Settings
from daykeeper.storage.database import Database
from daykeeper.storage.errors import StorageError

database = Database(Settings(_env_file=None))

def ask(sql):
    with database.transaction() as connection:
        result = connection.exec_driver_sql(sql)
        return result.scalar() if result.returns_rows else None

for line in sys.stdin:
    try:
        print(eval(line), flush=True)
    except StorageError as error:
        print("StorageError:", error, flush=True)
"""


class Child:
    """Another process with a `database` of its own."""

    def __init__(self, process):
        self.process = process

    def send(self, code):
        self.process.stdin.write(code + "\n")
        self.process.stdin.flush()

    def answer(self):
        return self.process.stdout.readline().strip()

    def run(self, code):
        self.send(code)
        return self.answer()

    def ask(self, sql):
        return self.run(f"ask({sql!a})")

    def exit(self):
        self.process.stdin.close()
        assert self.process.wait(60) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()


class SharedServer:
    """One cluster that stands in for a server someone else runs."""

    def __init__(self, parameters):
        self.parameters = parameters
        self.admin = psycopg.connect(autocommit=True, **parameters)
        self.admin.execute("CREATE ROLE ann LOGIN; CREATE ROLE guest LOGIN")
        self._numbers = itertools.count()

    def create(self, options="OWNER ann"):
        name = f"test{next(self._numbers)}"
        self.admin.execute(f"CREATE DATABASE {name} {options}")
        return name

    def url(self, name, user="ann"):
        return f"postgresql://{user}:hunter2@/{name}?host={quote(self.parameters['host'])}&port=5432"

    def connect(self, name):
        return psycopg.connect(autocommit=True, **self.parameters | {"dbname": name})

    def cut_connections(self, name):
        self.admin.execute("SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = %s", [name])


@pytest.fixture(autouse=True)
def _no_outside_database(monkeypatch):
    for name in ("DATABASE_URL", "HOME", "POSTGRES_BIN", "POOL_SIZE"):
        monkeypatch.delenv(f"DAYKEEPER_{name}", raising=False)


@pytest.fixture(scope="session")
def stopped_home(tmp_path_factory):
    """Copying a home is several times quicker than creating one."""
    home = tmp_path_factory.mktemp("stopped")
    with Database(Settings(home=home, database_url=None, postgres_bin=None, _env_file=None)):
        return home


@pytest.fixture
def used_home(stopped_home, tmp_path):
    yield shutil.copytree(stopped_home, tmp_path / "home")
    shutil.rmtree(tmp_path / "home", ignore_errors=True)


@pytest.fixture(scope="session")
def shared_server(stopped_home, tmp_path_factory):
    cluster = Cluster(shutil.copytree(stopped_home, tmp_path_factory.mktemp("shared") / "home"))
    server = SharedServer(cluster.join())
    server.admin.execute("ALTER SYSTEM SET fsync = off")
    server.admin.execute("SELECT pg_reload_conf()")
    yield server
    server.admin.close()
    cluster.leave()
    shutil.rmtree(cluster.folder)


@pytest.fixture
def new_database():
    """Make `Database` objects that are closed after the test."""
    made = []

    def make(**settings):
        made.append(Database(Settings(_env_file=None, **settings)))
        return made[-1]

    yield make
    for database in made:
        database.close()


@pytest.fixture(scope="module")
def database_name(shared_server):
    return shared_server.create()


@pytest.fixture
def database_url(shared_server, database_name):
    """A database shared by one test module, owned by a user who is no superuser."""
    return shared_server.url(database_name)


@pytest.fixture
def database(new_database, database_url):
    return new_database(database_url=database_url)


@pytest.fixture
def new_child(monkeypatch):
    """Start processes; keywords are environment variables."""
    started = []

    def start(*prefix, **variables):
        with monkeypatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, str(value))
            process = subprocess.Popen(
                [*prefix, sys.executable, "-B", "-c", CHILD],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                cwd="/",
                start_new_session=True,
            )
        started.append(process)
        return Child(process)

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)

    return wait


@pytest.fixture
def ask():
    def run(database, sql):
        with database.transaction() as connection:
            result = connection.exec_driver_sql(sql)
            return result.scalar() if result.returns_rows else None

    return run
