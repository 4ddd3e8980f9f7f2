"""Calendars that are followed, and removed whole. It is 10:00 on Wednesday 9 June 2027."""

import json

import pytest

from daykeeper.tests.support.calendar_host import SECRET, CalendarHost, calendar
from daykeeper.tests.support.person import SHANGHAI, Person


@pytest.fixture
def host():
    with CalendarHost() as server:
        yield server


@pytest.fixture
def bea(new_keeper):
    """She may reach this machine."""
    return Person.new(new_keeper(private_pages=["127.0.0.1/32"]), timezone=SHANGHAI)


def hours(person):
    return {text: at[11:13] for text, at in person.reminders()}


def an_hour_later(person):
    person.keeper.clock.advance(hours=1)
    person.keeper.run_jobs()


def test_a_subscription_follows_its_publisher_and_keeps_what_the_user_changed(bea, host):
    host.content = calendar(standup=1, review=2, lunch=4, party=10)
    assert "4 added" in bea.say(f"subscribe to {host.address}")
    bea.do("schedule_delete", match="party")
    bea.do("schedule_update", match="lunch", text="sushi")
    bea.say("coffee 4")
    host.content = calendar(standup=3, retro=5, lunch=4, party=10)
    bea.keeper.run_jobs()
    assert host.fetches == 1
    an_hour_later(bea)
    assert hours(bea) == {"standup": "11", "sushi": "12", "retro": "13"}
    bea.say("undo")
    assert (bea.amounts(), len(hours(bea))) == ([], 3)
    assert SECRET not in json.dumps(bea.export()) + str(bea.keeper.audit(bea.id)) + bea.say("show my calendars")


@pytest.mark.parametrize(
    ("status", "content", "reason"),
    [(503, b"", "error 503"), (200, b"<html>Sign in</html>", "no calendar"), (200, calendar(a=1)[:-15], "cut short")],
)
def test_a_failed_refresh_loses_nothing_and_says_why(bea, host, status, content, reason):
    bea.do("calendar_subscribe", url=host.address)
    host.status, host.content = status, content
    an_hour_later(bea)
    assert (len(hours(bea)), reason in bea.say("show my calendars")) == (2, True)
    host.status, host.content = 200, calendar(standup=1)
    an_hour_later(bea)
    assert (hours(bea), bea.do("calendar_list")[0]["problem"]) == ({"standup": "09"}, None)


def test_a_private_address_is_not_fetched_unless_it_is_allowed(ann, host):
    assert "private address" in ann.say(f"subscribe to {host.address}")
    assert (host.fetches, ann.do("calendar_list")) == (0, [])


@pytest.mark.parametrize(
    "messages",
    [
        ("add this calendar {} as Work", "refresh my calendars", "unsubscribe from the work calendar", "yes"),
        ("订阅工作日历 {}", "刷新一下日历", "删除工作日历", "是"),
    ],
)
def test_a_calendar_is_refreshed_and_removed_in_chat(bea, host, messages):
    subscribe, refresh, remove, yes = messages
    bea.do("schedule_insert", text="own", when="tomorrow 8am")
    bea.say(subscribe.format(host.address))
    host.content = calendar(retro=5)
    bea.say(refresh)
    bea.say(remove)
    assert (bea.awaiting, hours(bea)) == ("confirmation", {"own": "08", "retro": "13"})
    bea.say(yes)
    an_hour_later(bea)
    assert (hours(bea), host.fetches) == ({"own": "08"}, 2)
    bea.say("undo")
    assert (len(hours(bea)), len(bea.do("calendar_list"))) == (2, 1)


def test_a_file_is_removed_whole_even_after_an_export_and_a_subscription_takes_over_from_one(bea, host, tmp_path):
    for content in (calendar("Club", chess=6), calendar("Club", darts=7), calendar("Old", standup=1)):
        (file := tmp_path / "any.ics").write_bytes(content)
        assert bea.keeper.import_file(bea.id, file).ok
    bea.do("calendar_subscribe", url=host.address)
    assert [each["name"] for each in bea.do("calendar_list")] == ["Club", "Team"]
    twin = bea.moved_to_new_user(tmp_path)
    twin.say("remove the club calendar")
    twin.say("yes")
    assert hours(twin) == {"standup": "09", "review": "10"}
