"""The workers keep going, and the server says when they do not."""

import sys
import time
from datetime import datetime, timedelta

from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import Person


class _StillADatetime(type):
    def __instancecheck__(cls, value):
        return isinstance(value, datetime)


class AnHourAgo(datetime, metaclass=_StillADatetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) - timedelta(hours=1)


def test_reminders_fire_after_the_wall_clock_steps_back(new_keeper, new_database_url, clock, monkeypatch):
    keeper = new_keeper(database_url=new_database_url())
    person, now = Person.new(keeper), time.time
    keeper.start_workers()
    for name in sys.modules.keys() - {__name__, "datetime", "_datetime"}:
        if getattr(sys.modules[name], "__dict__", {}).get("datetime") is datetime:
            monkeypatch.setattr(sys.modules[name], "datetime", AnHourAgo)
    monkeypatch.setattr(time, "time", lambda: now() - 3600)
    for text in ("tea", "cake"):
        person.do("schedule_insert", text=text, when="in 5 minutes")
        clock.advance(minutes=5)
        assert text in eventually(lambda: keeper.inbox(person.id), seconds=30)[0]


def test_the_server_is_not_ready_while_a_due_reminder_waits(new_keeper, new_database_url, clock):
    keeper = new_keeper(database_url=new_database_url())
    Person.new(keeper).do("schedule_insert", text="tea", when="in 5 minutes")
    with Served(keeper) as server:

        def status():
            return server.stranger().get(f"{server.url}/readyz").status_code

        clock.advance(minutes=6)
        assert status() == 200
        clock.advance(minutes=2)
        assert status() == 503
        keeper.deliver_due()
        assert status() == 200
