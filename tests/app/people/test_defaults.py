import re

import pytest

from daykeeper import Settings
from daykeeper.app.people.defaults import ask_time_zone
from daykeeper.tests.support.person import Person


def asked(person, **settings):
    with person.keeper.unit(person.id) as unit:
        return ask_time_zone(unit.user.profile, Settings(**settings), unit.voice)


@pytest.mark.parametrize(("language", "currency"), [("en", "GBP"), ("zh", "CNY")])
def test_a_user_left_on_utc_is_asked_until_they_say_the_example(keeper, language, currency):
    person = Person.new(keeper, language=language, timezone="UTC", currency="USD")
    [example] = re.findall("“(.*)”", asked(person))
    person.say(example)
    assert (person.export()["profile"]["currency"], asked(person)) == (currency, "")


def test_utc_by_a_setting_is_not_questioned(keeper):
    assert asked(Person.new(keeper, timezone="UTC"), timezone="UTC") == ""
