"""Reminders and replies on their way out, when a process, Postgres or the platform fails."""

import threading

import pytest

from daykeeper.domain.conversation.channels.messages import replies
from daykeeper.tests.app.channels.chatting import Chatter, rows
from daykeeper.tests.app.channels.platforms.telegram import Telegram
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.locked import stopped_at

pytestmark = pytest.mark.processes


class SlowTelegram(Telegram):
    """It shows a message at once, and says so only while `answering` is set."""

    def __init__(self):
        super().__init__(webhook=False)
        self.answering = threading.Event()
        self.answering.set()

    def _send(self, given):
        answer = super()._send(given)
        self.answering.wait(60)
        return answer


def remind(person, receiver):
    person.do("destination_insert", url=receiver.url)
    person.do("schedule_insert", text="tea", when="in 1 second")


def is_sent(person):
    return [each["status"] for each in person.do("delivery_list")] == ["sent"]


def test_a_reminder_that_a_killed_worker_was_firing_is_fired_once_by_another(postgres, start, ann, receiver):
    with stopped_at(postgres.url, "INSERT", "deliveries") as reached:
        victim = start("worker")
        remind(ann, receiver)
        reached()
        start("worker")
        victim.kill()
        assert ann.notifications() == []
    eventually(lambda: is_sent(ann))
    assert (len(receiver.messages), len(ann.notifications())) == (1, 1)


def test_a_send_that_a_killed_worker_had_not_recorded_is_repeated_by_another(postgres, start, ann, receiver):
    with stopped_at(postgres.url, "UPDATE", "deliveries", "NEW.status = 'sent'") as reached:
        victim = start("worker")
        remind(ann, receiver)
        reached()
        start("worker")
        victim.kill()
        assert len(receiver.messages) == 1
    eventually(lambda: is_sent(ann))
    assert (len(receiver.messages), len(ann.notifications())) == (2, 1)


@pytest.mark.parametrize("what", ["reminder", "reply"])
def test_what_was_sent_while_postgres_was_down_is_not_sent_again(postgres, keeper, start, ann, receiver, what):
    with SlowTelegram() as telegram:
        worker = start("worker", **telegram.settings)
        chat, far_side = Chatter.bound(telegram, keeper, ann), receiver if what == "reminder" else telegram
        eventually(lambda: not rows(keeper, replies))
        far_side.answering.clear()
        if what == "reminder":
            remind(ann, receiver)
            assert receiver.asked.wait(60)
        else:
            assert "28" in chat.say("lunch 28")

        postgres.stop("immediate")
        far_side.answering.set()
        eventually(lambda: "waits for the database" in worker.log)
        postgres.start()

        if what == "reminder":
            eventually(lambda: is_sent(ann))
            assert len(receiver.messages) == 1
        else:
            assert "35" in chat.say("taxi 35")


def test_a_server_that_starts_while_its_platform_is_down_serves_the_rest_and_catches_up(keeper, start, ann):
    with Telegram(webhook=False) as telegram:
        first = start("worker", **telegram.settings)
        chat = Chatter.bound(telegram, keeper, ann)
        eventually(lambda: not rows(keeper, replies))
        first.kill()
        telegram.down = True
        chat.write("lunch 28")

        server = start("serve", **telegram.settings)
        eventually(lambda: telegram.dropped)
        assert "35" in server.say(ann, "taxi 35", "m1")
        telegram.down = False
        assert "28" in chat.read().text
        assert ann.amounts() == ["35.00", "28.00"]
