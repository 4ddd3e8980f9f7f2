import socket
import time

import pytest

from daykeeper import Daykeeper
from daykeeper.storage.errors import DatabaseUnavailable
from daykeeper.storage.migrations.scripts import differences
from daykeeper.storage.schema import metadata
from daykeeper.tests.support.person import Person


def test_the_migrations_equal_the_schema(keeper):
    with keeper.database.transaction() as connection:
        assert differences(connection, metadata) == []


def test_workers_fire_a_reminder_only_once_started(ann, clock):
    ann.do("schedule_insert", text="tea", when="in 1 minute")
    clock.advance(minutes=1)
    assert ann.notifications() == []
    ann.keeper.start_workers()
    deadline = time.monotonic() + 60
    while not ann.notifications() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert ann.notifications() == [("tea", "2027-06-09T10:01", False)]


@pytest.mark.parametrize(
    ("zone", "locale", "expected"),
    [
        ("Asia/Shanghai", "zh_CN.UTF-8", ("zh", "Asia/Shanghai", "CNY")),
        ("Europe/Berlin", "en_US.UTF-8", ("en", "Europe/Berlin", "EUR")),
        ("UTC", "fr_CA", ("en", "UTC", "CAD")),
        ("Etc/UTC", "C", ("en", "UTC", "USD")),
    ],
)
def test_a_new_profile_starts_from_the_system(new_keeper, monkeypatch, zone, locale, expected):
    monkeypatch.setenv("TZ", zone)
    monkeypatch.setattr("tzlocal.unix._cache_tz_name", None)
    monkeypatch.setenv("LC_ALL", locale)
    profile = Person.new(new_keeper(language=None, timezone=None, currency=None)).export()["profile"]
    assert (profile["language"], profile["timezone"], profile["currency"]) == expected


def test_a_wrong_setting_is_named():
    with pytest.raises(TypeError, match="no setting named hmoe"):
        Daykeeper(hmoe="somewhere")
    with pytest.raises(ValueError, match="Mars/Olympus"):
        Daykeeper(timezone="Mars/Olympus")


def test_an_unreachable_database_is_named_without_its_password():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        keeper = Daykeeper(database_url=f"postgresql://ann:hunter2@127.0.0.1:{unused.getsockname()[1]}/books")
        with pytest.raises(DatabaseUnavailable, match=r"127\.0\.0\.1") as raised:
            Person(keeper, "ann").say("tea 3")
    assert "hunter2" not in str(raised.value)
