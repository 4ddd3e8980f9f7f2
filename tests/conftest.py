"""One real Postgres for the whole run. Tests keep apart by each having users of their own."""

import io
import os
import socket
from contextlib import ExitStack
from urllib.parse import urlencode

import psycopg
import pytest
from PIL import Image, ImageDraw, ImageFont

from daykeeper import Daykeeper
from daykeeper.storage.cluster import Cluster
from daykeeper.tests.support.person import NEW_YORK, SHANGHAI, Clock, Person
from daykeeper.tests.support.scripted_model import ScriptedModel

pytest_plugins = ["daykeeper.tests.support.running"]


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings(tmp_path_factory):
    """No test can reach the developer's own data, .env file or model provider, nor a service that needs no key."""
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        for name in [
            name for name in os.environ if name.startswith(("DAYKEEPER_", "OPENAI_", "LANGSMITH_", "TAVILY_"))
        ]:
            patch.delenv(name)
        closed.bind(("127.0.0.1", 0))  # Held but never listened on, so whatever connects is refused.
        for service in ("WEATHER", "TAVILY", "RATES"):
            patch.setenv(f"DAYKEEPER_{service}_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        folder = tmp_path_factory.mktemp("elsewhere")
        patch.setenv("DAYKEEPER_HOME", str(folder / "home"))
        patch.chdir(folder)
        yield


@pytest.fixture(scope="session")
def new_database_url(tmp_path_factory):
    """Makes databases, owned by a user who is no superuser. Unless one is to be `empty`, it has the tables already."""
    cluster = Cluster(tmp_path_factory.mktemp("postgres"))
    parameters = cluster.join()
    with psycopg.connect(autocommit=True, **parameters) as admin:
        admin.execute("CREATE ROLE keeper LOGIN")
        admin.execute("ALTER SYSTEM SET fsync = off")
        admin.execute("SELECT pg_reload_conf()")

        def url(name):
            return f"postgresql://keeper@/{name}?{urlencode({'host': parameters['host'], 'port': 5432})}"

        def create(*, empty=False):
            name = f"test_{os.urandom(4).hex()}"
            admin.execute(f"CREATE DATABASE {name} OWNER keeper TEMPLATE {'template1' if empty else 'migrated'}")
            return url(name)

        admin.execute("CREATE DATABASE migrated OWNER keeper")
        with Daykeeper(database_url=url("migrated")):
            pass
        yield create
    cluster.leave()


@pytest.fixture(scope="session")
def database_url(new_database_url):
    return new_database_url()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def new_keeper(request, clock):
    with ExitStack() as stack:

        def start(**settings):
            usual = {"language": "en", "timezone": "UTC", "currency": "USD"}
            if "database_url" not in settings:
                usual["database_url"] = request.getfixturevalue("database_url")
            return stack.enter_context(Daykeeper(clock=clock, **usual | settings))

        yield start


@pytest.fixture
def keeper(new_keeper):
    return new_keeper()


@pytest.fixture
def ann(keeper):
    return Person.new(keeper, timezone=SHANGHAI, currency="CNY")


@pytest.fixture
def bob(keeper):
    return Person.new(keeper, timezone=NEW_YORK, currency="USD")


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def with_model(new_keeper, model):
    """Makes a person in Shanghai whose Daykeeper has the scripted model."""

    def person(**settings):
        keeper = new_keeper(**{"base_url": model.url, "model": "scripted", "model_retries": 0} | settings)
        return Person.new(keeper, timezone=SHANGHAI, currency="CNY")

    return person


@pytest.fixture
def eve(with_model):
    """Her local reader is off, so the model does everything."""
    return with_model(local_reader=False)


@pytest.fixture
def printed():
    """Draws a receipt. A tab parts a label from its amount."""

    def draw(*lines, turned=0):
        image = Image.new("RGB", (520, 80 + 44 * len(lines)), "white")
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(28)
        for number, line in enumerate(lines):
            label, _, amount = line.partition("\t")
            pen.text((30, 40 + 44 * number), label, "black", font)
            pen.text((490, 40 + 44 * number), amount, "black", font, anchor="ra")
        file = io.BytesIO()
        image.rotate(turned, expand=True).save(file, "PNG")
        return file.getvalue()

    return draw
