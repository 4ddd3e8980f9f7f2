"""A user as the tests see one: someone who says things, and whose data can be looked at."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from daykeeper import Daykeeper
from daykeeper.domain.people.access.logins import set_disabled

SHANGHAI, NEW_YORK = "Asia/Shanghai", "America/New_York"


class Clock:
    """Starts on Wednesday 9 June 2027, at 10:00 in Shanghai and 22:00 the evening before in New York."""

    def __init__(self):
        self.set("2027-06-09T10:00")

    def __call__(self):
        return self.now

    def set(self, local, zone=SHANGHAI):
        self.now = datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(zone))

    def advance(self, **length):
        self.now = self.now.astimezone(ZoneInfo("UTC")) + timedelta(**length)


@dataclass
class Person:
    keeper: Daykeeper
    id: str
    state: dict | None = None
    """The graph's output for the last message."""

    @classmethod
    def new(cls, keeper, **profile):
        person = cls(keeper, f"user-{uuid4().hex[:8]}")
        if profile:
            person.do("update_user_profile", **profile)
        return person

    def on(self, keeper):
        """The same person, talking to another instance."""
        return Person(keeper, self.id)

    def thread(self, name="main"):
        return f"{self.id}/{name}"

    def message(self, text, id=None, thread="main", **context):
        """Arguments for `invoke`, `stream` and their async forms."""
        return {
            "input": {"messages": [{"role": "user", "content": text, "id": id}]},
            "config": {"configurable": {"thread_id": self.thread(thread)}},
            "context": {"user_id": self.id, **context},
        }

    def say(self, text, id=None, thread="main", **options):
        self.state = state = self.keeper.graph.invoke(**self.message(text, id, thread), **options)
        return state["messages"][-1].content

    @property
    def awaiting(self):
        return self.state["awaiting"]

    def call(self, tool, /, **arguments):
        return self.keeper.call(self.id, tool, **arguments)

    def do(self, tool, /, **arguments):
        outcome = self.call(tool, **arguments)
        assert outcome.ok, outcome.error
        return outcome.data

    @contextmanager
    def disabled(self):
        with self.keeper.database.transaction() as connection:
            set_disabled(connection, self.id, True)
        yield
        with self.keeper.database.transaction() as connection:
            set_disabled(connection, self.id, False)

    def add_servers(self, **servers):
        return self.do("mcp_server_save", config=json.dumps({"mcpServers": servers}))

    def export(self):
        return self.keeper.export(self.id)

    def moved_to_new_user(self, folder):
        """Someone new, who has imported this person's export."""
        (file := folder / "export.json").write_text(json.dumps(self.export()))
        twin = Person.new(self.keeper)
        assert self.keeper.import_file(twin.id, file).ok
        return twin

    def amounts(self):
        return [entry["amount"] for entry in self.export()["ledger"]]

    def reminders(self):
        """Each active reminder's text and next time, to the minute."""
        active = (each for each in self.export()["reminders"] if each["status"] == "active")
        return [(each["text"], each["upcoming"][0][:16]) for each in active]

    def memories(self):
        return [memory["content"] for memory in self.export()["memories"] if memory["status"] == "current"]

    def notifications(self):
        return [(each["text"], each["due"][:16], each["late"]) for each in self.export()["notifications"]]
