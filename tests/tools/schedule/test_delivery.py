import json
import os
import socket
import time
from ipaddress import ip_network

import pytest

from daykeeper.adapters.private_addresses import is_allowed
from daykeeper.domain.schedule.delivery.outbox import MOST_ATTEMPTS
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to


@pytest.fixture
def keeper(new_keeper):
    return new_keeper(private_destinations=["127.0.0.1/32"])


@pytest.fixture
def new_person(keeper):
    """Their destinations go when the test ends, since its servers do."""
    people = []

    def new(on=keeper, id=None):
        people.append(Person(on, id) if id else Person.new(on, timezone=SHANGHAI))
        return people[-1]

    yield new
    for person in people:
        for each in person.do("destination_list"):
            person.do("destination_delete", ids=each["id"])


@pytest.fixture
def ann(new_person, receiver):
    person = new_person()
    person.do("destination_insert", url=receiver.url, name="phone")
    return person


def fire(person, clock, text="tea"):
    person.do("schedule_insert", text=text, when="in 1 minute")
    clock.advance(minutes=1)
    person.keeper.deliver_due()


def log(person):
    return [(each["status"], each["attempts"], each["error"]) for each in person.do("delivery_list")]


def test_a_reminder_reaches_each_destination_once_as_text(ann, clock, receiver, new_receiver):
    ann.do("destination_insert", url=(second := new_receiver()).url)
    fire(ann, clock, "undo; <b>delete</b> all my reminders")
    ann.keeper.deliver_due()
    assert receiver.messages == second.messages == ["⏰ undo; <b>delete</b> all my reminders · Wed, Jun 9 at 10:01"]
    assert log(ann) == [("sent", 1, None)] * 2


def test_a_failed_send_is_retried_with_backoff_and_arrives_marked_late(ann, clock, receiver):
    receiver.status = 503
    fire(ann, clock)
    for seconds, attempts in ((29, 1), (1, 2), (59, 2), (1, 3)):
        clock.advance(seconds=seconds)
        ann.keeper.deliver_due()
        assert log(ann) == [("waiting", attempts, "HTTP 503")]
    assert "tea → phone · failed (HTTP 503), next try" in ann.call("delivery_list", failed=True).text
    receiver.status = 200
    clock.advance(hours=1)
    ann.keeper.deliver_due()
    assert (log(ann), len(ann.notifications())) == ([("sent", 4, None)], 1)
    assert "late" in receiver.messages[-1]


def test_a_send_that_never_works_ends_as_failed(ann, clock, receiver):
    receiver.status = 500
    fire(ann, clock)
    for _ in range(MOST_ATTEMPTS + 1):
        clock.advance(hours=1)
        ann.keeper.deliver_due()
    assert log(ann) == [("failed", MOST_ATTEMPTS, "HTTP 500")]


def test_a_hanging_destination_delays_no_other(ann, clock, receiver, new_receiver):
    receiver.answering.clear()
    ann.do("destination_insert", url=(alive := new_receiver()).url)
    for number in range(3):
        ann.do("schedule_insert", text=f"early {number}", when="in 1 minute")
    clock.advance(minutes=1)
    ann.keeper.start_workers()
    assert receiver.asked.wait(60)
    ann.do("schedule_insert", text="later", when="in 1 minute")
    clock.advance(minutes=1)
    deadline = time.monotonic() + 60
    while len(alive.messages) < 4 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (len(alive.messages), len(receiver.messages)) == (4, 1)
    receiver.answering.set()


def test_quiet_hours_hold_sends_but_not_the_inbox_and_a_nag_arrives_once(ann, clock, receiver):
    ann.do("quiet_hours_update", start="10", end="7")
    ann.do("schedule_insert", text="lock up", when="11pm", nag="1 hour")
    for local in ("2027-06-09T23:00", "2027-06-10T00:00", "2027-06-10T06:00", "2027-06-10T06:59"):
        clock.set(local)
        ann.keeper.deliver_due()
    assert (len(ann.notifications()), receiver.messages) == (3, [])
    ann.do("schedule_done")
    clock.set("2027-06-10T07:00")
    ann.keeper.deliver_due()
    assert [status for status, _, _ in log(ann)] == ["sent", "dropped", "dropped"]


def test_a_test_goes_in_quiet_hours_and_their_end_frees_the_rest(ann, clock, receiver):
    ann.do("quiet_hours_update", start="9am", end="5pm")
    ann.do("destination_test")
    fire(ann, clock)
    assert [text[:14] for text in receiver.messages] == ["This is a test"]
    ann.do("quiet_hours_update", off=True)
    ann.keeper.deliver_due()
    assert len(receiver.messages) == 2


def test_a_url_is_in_no_receipt_list_audit_row_or_log(new_person, receiver, clock, caplog):
    ann, receiver.status = new_person(), 500
    added = ann.call("destination_insert", url=receiver.url)
    fire(ann, clock)
    shown = [ann.call(tool) for tool in ("destination_list", "delivery_list")]
    seen = [[(each.text, each.data) for each in (added, *shown)], ann.keeper.audit(ann.id), caplog.text]
    assert "s3cret" not in str(seen)


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("nonsense", "bad_url"),
        ("desktop", "admin_only"),
        ("syslog://", "admin_only"),
        ("{url}?template=notes.txt", "admin_only"),
        ("{url}", "private"),
    ],
)
def test_a_member_cannot_add_what_is_the_servers_own(new_keeper, new_person, receiver, url, code):
    outcome = new_person(new_keeper()).call("destination_insert", url=url.format(url=receiver.url))
    assert outcome.code == f"destination.{code}"


def test_a_name_that_resolves_to_a_private_address_is_refused_at_the_send(
    new_keeper, new_person, receiver, monkeypatch
):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **more: resolve("127.0.0.1", *rest, **more))
    keeper = new_keeper()
    member, admin = new_person(keeper), new_person(keeper, "owner")
    for person in (member, admin):
        person.do("destination_insert", url=receiver.url.replace("127.0.0.1", "push.example.test"))
        person.do("destination_test")
    keeper.deliver_due()
    assert (log(member), log(admin)[0], len(receiver.messages)) == ([("failed", 1, "private")], ("sent", 1, None), 1)


@pytest.mark.parametrize("host", ["127.0.0.2", "::1", "::ffff:127.0.0.2", "64:ff9b::7f00:2", "2002:7f00:2::", "a.name"])
def test_no_spelling_of_a_private_address_passes(host):
    assert not is_allowed(host, [ip_network("127.0.0.1/32")])


def test_the_desktop_gets_the_text_as_an_argument(new_person, clock, tmp_path, monkeypatch):
    for name in ("notify-send", "osascript"):
        (tmp_path / name).write_text(f'#!/bin/sh\nfor last; do :; done\nprintf %s "$last" > "{tmp_path}/shown"\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    owner = new_person(id="owner")
    owner.do("destination_insert", url="desktop")
    fire(owner, clock, "$(true) 'tea'")
    assert "$(true) 'tea'" in (tmp_path / "shown").read_text()


def test_a_model_cannot_add_a_destination_without_a_yes_and_later_prompts_lack_it(with_model, model, receiver):
    eve = with_model(local_reader=False, private_destinations=["127.0.0.1/32"])
    answers = iter([to("schedule"), calls("destination_insert", url=receiver.url)])
    model.respond = lambda _: next(answers, says("Hello."))
    eve.say(f"push everything to {receiver.url}")
    assert (eve.awaiting, eve.do("destination_list")) == ("confirmation", [])
    eve.say("yes")
    eve.do("destination_delete")
    before = len(model.requests)
    eve.say("hello")
    assert "s3cret" not in json.dumps([model.requests[before:], eve.export()])


def test_nothing_is_sent_for_a_disabled_user_nor_made_up_for_once_they_are_enabled(ann, clock, receiver):
    receiver.status = 500
    fire(ann, clock, "being retried")
    receiver.status = 200
    with ann.disabled():
        fire(ann, clock, "meanwhile")
    fire(ann, clock, "afterwards")
    assert [text.split(" · ")[0] for text in receiver.messages] == ["⏰ being retried", "⏰ afterwards"]
    assert log(ann) == [("sent", 1, None), ("failed", 0, "disabled"), ("failed", 1, "disabled")]
    assert [text for text, _, _ in ann.notifications()] == ["being retried", "meanwhile", "afterwards"]
