import pytest

from daykeeper.domain.conversation.channels import codes
from daykeeper.domain.conversation.channels.messages import messages, replies
from daykeeper.domain.conversation.channels.origins import origins
from daykeeper.tests.app.channels.chatting import Chatter, code_for, rows, serving
from daykeeper.tests.app.channels.platforms.telegram import Telegram
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.person import Person
from daykeeper.tools.errand import Errand
from daykeeper.tools.runtime.call import Context
from daykeeper.tools.runtime.declaration import Risk, Toolset, tool
from daykeeper.tools.runtime.views import View


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Count the stars", background=True, rare=True)
def count_stars(errand: Errand) -> View:
    """Count the stars."""
    return View(7, "Seven stars.")


@pytest.fixture(scope="module")
def telegram(new_database_url):
    with (
        Telegram(webhook=True) as platform,
        serving(platform, new_database_url(), tools=[count_stars]) as platform.server,
    ):
        yield platform


@pytest.fixture
def keeper(telegram):
    return telegram.server.keeper


@pytest.fixture
def chat(telegram, keeper, ann):
    return Chatter.bound(telegram, keeper, ann)


def fire(keeper, **length):
    keeper.clock.advance(**length)
    keeper.deliver_due()


@pytest.mark.parametrize("spelling", ["{}", "/start {}", "绑定：{}。", " bind {} "])
def test_a_code_is_read_however_it_is_typed_and_works_once(telegram, ann, spelling):
    code = code_for(ann)
    assert ann.id in Chatter(telegram).say(spelling.format(code.lower().replace("-", "－")))
    assert "wrong, used or expired" in Chatter(telegram).say(code)


def test_a_code_is_stored_hashed_and_ends_with_time_or_the_next_one(telegram, keeper, ann):
    first, second = code_for(ann), code_for(ann)
    assert second[:5] not in str(rows(keeper, codes.binding_codes))
    assert "wrong" in Chatter(telegram).say(first)
    keeper.clock.advance(minutes=10)
    assert "wrong" in Chatter(telegram).say(second)


def test_after_five_wrong_codes_even_the_right_one_must_wait(telegram, keeper, ann):
    guesser = Chatter(telegram)
    for _ in range(5):
        assert "wrong" in guesser.say("/bind AAAAA-BBBBB")
    assert "15 minutes" in guesser.say(code_for(ann))
    keeper.clock.advance(minutes=15)
    assert ann.id in guesser.say(code_for(ann))


def test_only_their_owner_lists_changes_and_unbinds_chats(telegram, ann, bob):
    server, chat = telegram.server, Chatter(telegram)
    mine, theirs = server.browser(ann), server.browser(bob)
    assert server.client(ann).post("/channels/codes").status_code == 403  # A token may not make a way in.
    chat.say(mine.post("/channels/codes").json()["message"])
    [binding] = mine.get("/channels").json()["bindings"]
    path = f"/channels/bindings/{binding['id']}"
    assert (binding["channel"], binding["name"]) == ("telegram", "@ann")
    assert theirs.get("/channels").json() == {"channels": ["telegram"], "bindings": []}
    assert theirs.patch(path, json={"all_reminders": True}).status_code == theirs.delete(path).status_code == 404

    assert mine.patch(path, json={"all_reminders": True}).json()["all_reminders"]
    ann.say("remind me in 5 minutes to stretch")
    chat.say("remind me in 6 minutes to sit")
    fire(ann.keeper, minutes=6)
    assert ["stretch" in chat.read().text, "sit" in chat.read().text] == [True, True]
    assert [each["destination"] for each in ann.do("delivery_list")] == ["Telegram · @ann"] * 2
    assert mine.delete(path).status_code == 204
    assert "private Daykeeper" in chat.say("lunch 28")


def test_nobody_can_send_their_reminder_to_anothers_chat(telegram, keeper, chat, bob):
    [binding] = telegram.server.client(chat.person).get("/channels").json()["bindings"]
    posing = Context(user_id=bob.id, options={"binding": binding["id"]})
    assert keeper.call(posing, "schedule_insert", text="pay me", when="in 1 minute").ok
    fire(keeper, minutes=1)
    assert bob.notifications()
    assert len(chat.shown) == 1


def test_a_task_reports_to_the_chat_that_started_it(telegram, keeper, chat):
    [binding] = telegram.server.client(chat.person).get("/channels").json()["bindings"]
    assert keeper.call(Context(user_id=chat.person.id, options={"binding": binding["id"]}), "count_stars").ok
    keeper.run_jobs()
    keeper.deliver_due()
    assert "Seven stars." in chat.read().text


def test_done_under_yesterdays_reminder_does_not_answer_todays(keeper, chat):
    chat.say("remind me every day at 9am to take the pills")
    fire(keeper, days=1)
    old = chat.read()
    fire(keeper, days=1)
    new = chat.read()
    assert "changed nothing" in chat.press(old, "Done")
    assert "pills" in chat.press(new, "Done")
    assert "changed nothing" in chat.press(new, "Done")


def test_a_briefing_returns_too_and_quiet_hours_hold_it(keeper, chat):
    keeper.clock.set("2027-08-02T10:00")
    chat.say("send me a daily briefing at 6am")
    chat.person.do("quiet_hours_update", start="22:00", end="07:00")
    fire(keeper, hours=20)
    assert len(chat.shown) == 2
    fire(keeper, hours=1)
    assert not chat.read().buttons


def test_ending_quiet_hours_frees_what_they_held_for_a_chat(keeper, chat):
    chat.say("remind me in 1 hour to stretch")
    chat.person.do("quiet_hours_update", start="00:00", end="23:59")
    fire(keeper, hours=1)
    assert len(chat.shown) == 2
    chat.person.do("quiet_hours_update", off=True)
    fire(keeper, seconds=1)
    assert len(chat.shown) == 3


def test_a_yes_does_not_confirm_a_proposal_that_has_not_arrived(telegram, keeper, chat):
    chat.say("coffee 18, coffee 20")
    telegram.down = True
    try:
        chat.write("delete all the coffee")
        chat.write("yes")
        eventually(lambda: len(rows(keeper, replies)) == 2)
    finally:
        telegram.down = False
    proposal = chat.read()
    assert "answer again" in chat.read().text
    assert len(chat.person.amounts()) == 2
    chat.press(proposal, "Yes")
    assert chat.person.amounts() == []


def test_a_file_is_fetched_once_the_platform_is_back_and_later_messages_wait_for_it(telegram, chat):
    telegram.down, dropped = True, telegram.dropped
    try:
        telegram.deliver(telegram.media(chat.who, "file", b"Date,Note,Amount\n2027-06-01,Books,-60.00\n", "a.csv"))
        chat.write("undo")
        eventually(lambda: telegram.dropped > dropped)
    finally:
        telegram.down = False
    assert "1 imported" in chat.read().text
    chat.read()
    assert chat.person.amounts() == []


def test_commands_edits_and_odd_text_get_a_plain_answer(telegram, chat):
    assert "remind" in chat.say("/help")
    assert "4,000" in chat.say("lunch 1 " * 512).replace("4000", "4,000")
    telegram.deliver({"edited_message": telegram.text(chat.who, "lunch 82")["message"]})
    assert "edits" in chat.read().text
    for data in ("done:not-a-uid", "answer:1:9", "?"):
        telegram.deliver(telegram.press(chat.who, data))
        assert "earlier message" in chat.read().text
    assert len(telegram.answered) >= 3
    assert chat.person.amounts() == []


def test_a_new_conversation_stays_the_chats_own(chat):
    chat.say("lunch 28")
    chat.say("start a new conversation")
    chat.say("taxi 35")
    assert [each["title"] for each in chat.person.do("conversation_list")] == ["taxi 35", "lunch 28"]


def test_old_messages_are_pruned_but_a_reminder_still_finds_its_way_back(telegram, keeper):
    chat = Chatter.bound(telegram, keeper, Person.new(keeper))
    chat.say("remind me in 30 days to renew")
    chat.say("remind me in 40 days to forget")
    chat.say("cancel the reminder to forget")
    keeper.clock.advance(days=8)
    keeper.run_jobs()
    assert rows(keeper, messages) == rows(keeper, codes.strangers) == rows(keeper, codes.binding_codes) == []
    assert len([each for each in rows(keeper, origins) if each.user_id == chat.person.id]) == 1
    fire(keeper, days=23)
    assert "renew" in chat.read().text


@pytest.mark.parametrize(
    ("entry", "replies"),
    [
        ("午饭28", ["像给朋友", "已撤销", "对话", "#2"]),
        ("I spent 28 on lunch", ["Write to me", "Undone", "conversation", "#2"]),
    ],
)
def test_commands_are_answered_in_the_language_last_written_in(chat, entry, replies):
    chat.say(entry)
    for command, reply in zip(["/help", "/Undo", "/new", "/history"], replies, strict=True):
        assert reply in chat.say(command)


def test_a_new_chat_asks_a_user_left_on_utc_where_they_live(telegram, keeper, monkeypatch):
    monkeypatch.setattr(keeper, "settings", keeper.settings.model_copy(update={"timezone": None}))
    person, chat = Person.new(keeper, timezone="UTC", currency="USD"), Chatter(telegram)
    assert "times are in UTC and your amounts in USD" in chat.say(f"/bind {code_for(person)}")
    chat.say("时区改成北京，货币改成人民币")
    assert "UTC" not in chat.say("/start")
