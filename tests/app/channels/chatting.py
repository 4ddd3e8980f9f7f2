"""A person in a chat app, and the Daykeeper behind it."""

from contextlib import contextmanager
from itertools import count

from daykeeper import Daykeeper
from daykeeper.domain.conversation.channels.codes import new_code
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import SHANGHAI, Clock, Person

_identities = count(70001)


@contextmanager
def serving(platform, database_url, **settings):
    """A server on a database of its own, since the platform's bot must have no other."""
    usual = {"language": "en", "timezone": SHANGHAI, "currency": "CNY", "model_retries": 0, "requests_per_minute": 9999}
    settings = usual | platform.settings | settings
    with Daykeeper(clock=Clock(), database_url=database_url, **settings) as keeper, Served(keeper) as server:
        keeper.channels[platform.name].pause = 0
        platform.site = server.url
        yield server


class Chatter:
    def __init__(self, platform):
        self.platform, self.who, self._read = platform, str(next(_identities)), 0

    @classmethod
    def bound(cls, platform, keeper, person=None):
        chatter = cls(platform)
        chatter.person = person or Person.new(keeper)
        assert chatter.person.id in chatter.say(f"/bind {code_for(chatter.person)}")
        return chatter

    @property
    def shown(self):
        return self.platform.shown[self.who]

    def write(self, text):
        self.platform.deliver(event := self.platform.text(self.who, text))
        return event

    def read(self):
        """The next message that the person has not looked at."""
        eventually(lambda: len(self.shown) > self._read, 60)
        self._read += 1
        return self.shown[self._read - 1]

    def say(self, text):
        self.write(text)
        return self.read().text

    def attach(self, kind, content, name=""):
        self.platform.deliver(self.platform.media(self.who, kind, content, name))
        return self.read().text

    def press(self, message, label):
        self.platform.deliver(self.platform.press(self.who, message.buttons[label]))
        return self.read().text

    def choose(self, message, number):
        """By its button where there are buttons, and otherwise by its number."""
        if self.platform.has_buttons:
            return self.press(message, list(message.buttons)[number - 1])
        assert f"\n{number}. " in message.text
        return self.say(str(number))


def code_for(person):
    with person.keeper.unit(person.id) as unit:
        return new_code(unit)


def rows(keeper, table):
    with keeper.database.transaction() as connection:
        return connection.execute(table.select()).all()
