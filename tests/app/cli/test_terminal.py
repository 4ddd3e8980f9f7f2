"""The chat, as a real process on a real terminal. Its tests share one, and each starts a conversation of its own."""

import os
import pty
import re
import select
import subprocess
import sys
import termios
import threading
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from daykeeper import Daykeeper
from daykeeper.domain.people.users import OWNER
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import ScriptedModel, calls, chunk, says, stalls, streams
from daykeeper.tests.support.strict_providers import ANSWER, KEY, Kimi

pytestmark = pytest.mark.processes

PATIENCE = 120
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"
PROFILE = {"language": "en", "timezone": "UTC", "currency": "USD"}
TALK = calls("route", tasks=[{"domain": "conversation", "goal": "talk"}])
FOR_THE_MODEL = "tell me a story about lighthouses"


class Terminal:
    def __init__(self, **variables):
        self._pty, inner = pty.openpty()
        termios.tcsetwinsize(inner, (40, 100))
        # A shell that runs the tests in the background has them ignore Ctrl-C, and a child would inherit that.
        start = "import os, signal; signal.signal(signal.SIGINT, signal.default_int_handler); os.login_tty(os.dup(0))"
        start += "; from daykeeper.app.cli import main; main()"
        variables |= {"TERM": "xterm", "LC_ALL": "C.UTF-8", "PROMPT_TOOLKIT_NO_CPR": "1", "COLUMNS": "100"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", start], stdin=inner, stdout=inner, stderr=inner, env=os.environ | variables
        )
        self._inner, self.raw, self._seen = inner, b"", 0

    @property
    def text(self):
        return re.sub(r"\x1b\[[?\d;]*[a-zA-Z]|\r", "", self.raw.decode(errors="ignore"))

    def type(self, keys):
        os.write(self._pty, keys.encode())

    def wait_for(self, words):
        """Returns what came between the last words waited for and these."""
        while (found := self.text.find(words, self._seen)) < 0:
            assert select.select([self._pty], [], [], PATIENCE)[0], f"No {words!r} in:\n{self.text[self._seen :]}"
            self.raw += os.read(self._pty, 65536)
        passed, self._seen = self.text[self._seen : found], found + len(words)
        return passed

    def say(self, line, reply):
        """Returns what was shown, once the next prompt is up."""
        self.type(f"{line}\r")
        return self.wait_for(reply) + reply + self.wait_for("\n\n")

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self._inner)[3] & termios.ECHO)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._pty)
        os.close(self._inner)


@pytest.fixture(scope="module")
def url(new_database_url):
    return new_database_url()


@pytest.fixture(scope="module")
def owner(url):
    with Daykeeper(database_url=url, **PROFILE) as keeper:
        yield Person(keeper, OWNER)


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="module")
def opened(url, owner, model, tmp_path_factory):
    """A chat that resumes a conversation, after a reminder was missed."""
    with Daykeeper(database_url=url, clock=lambda: datetime.now(UTC) - timedelta(hours=3), **PROFILE) as earlier:
        thread = earlier.call(OWNER, "conversation_new").next_thread
        earlier.graph.invoke({"messages": [("user", "bagel 2.75")]}, {"configurable": {"thread_id": thread}})
        owner.on(earlier).do("schedule_insert", text="water the fern", when="in 1 hour")
    terminal = Terminal(
        DAYKEEPER_HOME=str(tmp_path_factory.mktemp("home")),
        DAYKEEPER_DATABASE_URL=url,
        DAYKEEPER_MODEL="scripted",
        OPENAI_BASE_URL=model.url,
    )
    terminal.greeting = terminal.wait_for("water the fern") + "water the fern" + terminal.wait_for("\n")
    yield terminal
    terminal.close()


@pytest.fixture
def chat(opened):
    opened.say("/new", "Started conversation")
    return opened


@contextmanager
def outage(url):
    name = psycopg.conninfo.conninfo_to_dict(url)["dbname"]
    with psycopg.connect(url, dbname="postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        ours = "datname = %s AND usename = user"
        admin.execute(f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE {ours}", [name])
        try:
            yield
        finally:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def write_then_hold(model, amount, answer):
    """Script a turn that books `amount` and then wants a story, which `answer` tells. The event marks that request."""
    asked = threading.Event()

    def respond(request):
        tools = [each["function"]["name"] for each in request["tools"]]
        if "route" in tools:
            return calls("route", tasks=tasks)
        if "ledger_insert" in tools:
            return calls("ledger_insert", amount=amount, note="lunch")
        asked.set()
        return answer

    tasks = [
        {"domain": "ledger", "goal": "change", "text": f"lunch {amount}"},
        {"domain": "conversation", "goal": "talk", "text": FOR_THE_MODEL, "waits": True},
    ]
    model.respond = respond
    return f"lunch {amount}, then {FOR_THE_MODEL}", asked


def titles(owner):
    return [each["title"] for each in owner.do("conversation_list")]


def test_it_opens_on_the_last_turns_and_what_was_missed(opened):
    assert "› bagel 2.75\n  Recorded #1" in opened.greeting
    assert "water the fern · late" in opened.greeting
    assert "Your times are in UTC" in opened.greeting


def test_a_receipt_and_a_table(chat):
    assert "✓ Recorded" in chat.say("taxi 1234.50", "$1,234.50")
    assert re.search(r"# +Date +Note +Category +Amount", chat.say("show my entries", "Amount"))


def test_text_streams_before_the_model_ends_and_stays_text(chat, model):
    shown = threading.Event()

    def pieces():
        yield chunk({"content": "Once [bold]upon[/] a :smile: time.\x1b[2J\x1b]0;title\x07 It was dark. And"})
        shown.wait(PATIENCE)
        yield chunk({"content": " then dawn."}, "stop")

    model.script(TALK, streams(pieces()))
    chat.type(f"{FOR_THE_MODEL}\r")
    chat.wait_for("Once [bold]upon[/] a :smile: time.")
    shown.set()
    chat.wait_for("then dawn.")
    chat.say("/history lighthouses", "came up")
    assert b"\x1b[2J" not in chat.raw
    assert b"\x1b]0;" not in chat.raw


def test_ctrl_c_stops_a_turn_and_says_what_was_done(chat, model, owner):
    message, asked = write_then_hold(model, "41", stalls())
    chat.type(f"{message}\r")
    assert asked.wait(PATIENCE)
    chat.type(CTRL_C)
    chat.wait_for("Stopped. This was already done:")
    chat.wait_for("lunch $41.00")
    chat.say("tea 3.10", "Recorded")
    assert owner.amounts()[-2:] == ["41.00", "3.10"]


def test_ctrl_c_at_the_prompt_clears_the_line(chat, owner):
    chat.type("yacht")
    chat.wait_for("yacht")
    chat.say(f"{CTRL_C}tea 3.20", "Recorded")
    assert owner.export()["ledger"][-1]["note"] == "tea"


def test_a_paste_is_one_message(chat, owner):
    chat.say("\x1b[200~tea 3.30\rbus 2.40\x1b[201~", "$2.40")
    assert [turn["text"] for turn in owner.export()["conversations"][-1]["turns"]] == ["tea 3.30\nbus 2.40"]


def test_a_reminder_rings_once_and_spares_what_is_being_typed(chat, owner):
    chat.type("coffee")
    chat.wait_for("coffee")
    bells = chat.raw.count(b"\a")
    owner.do("schedule_insert", text="stretch", when="in 1 second")
    chat.wait_for("⏰ stretch")
    assert "coffee $4.60" in chat.say(" 4.60", "Recorded")
    assert (chat.text.count("⏰ stretch"), chat.raw.count(b"\a")) == (1, bells + 1)


def test_help_completion_and_mistakes(chat):
    assert "/undo" in chat.say("/hel\t", "Ctrl-D leave")
    chat.say("/frobnicate", "I don't know /frobnicate")
    chat.say("/switch", "That needs more")
    chat.say("/undo 5", "I changed nothing")


def test_conversations_are_renamed_listed_chosen_and_deleted(chat, owner):
    chat.say("/rename trip north", "renamed")
    chat.say("ferry 9", "Recorded")
    chat.say("/new trip south", "Started")
    assert "trip north" in chat.say("/history", "This is conversation")
    chat.say("/switch trip", "Which one")
    chat.say("9", "Which one")
    chat.say("1", "Switched to conversation")
    chat.wait_for("› ferry 9")
    chat.say("/delete", "deleted")
    assert "trip north" not in titles(owner)
    assert "ferry" not in chat.say(f"{UP}tea 3.40", "Recorded")


def test_a_command_means_this_terminals_conversation(chat, owner):
    chat.say("/rename here", "renamed")
    owner.do("conversation_new", title="elsewhere")
    chat.say("/rename still here", "renamed")
    chat.say("/delete elsewhere", "deleted")
    assert chat.say("/history", "This is conversation").rstrip().endswith("still here")
    chat.say("/delete", "deleted")
    assert not {"here", "still here", "elsewhere"} & set(titles(owner))


def test_undo_asks_when_it_is_a_proposal(chat, owner):
    before = owner.amounts()
    with Daykeeper(
        database_url=owner.keeper.settings.database_url, clock=lambda: datetime.now(UTC) - timedelta(days=2)
    ) as earlier:
        owner.on(earlier).do("ledger_insert", amount="77", note="old")
    chat.say("/undo", "Go ahead?")
    chat.say("n", "left it as it was")
    chat.say("/undo", "Go ahead?")
    chat.say("y", "Undone")
    assert owner.amounts() == before


def test_a_message_cut_off_by_an_outage_is_sent_again_and_booked_once(chat, model, owner, url):
    down = threading.Event()
    message, asked = write_then_hold(model, "43", lambda exchange: (down.wait(PATIENCE), says("Up.")(exchange)))
    chat.type(f"{message}\r")
    assert asked.wait(PATIENCE)
    with outage(url):
        down.set()
        chat.wait_for("Press Enter to send")
        chat.say("tea 99", "not sent")
    chat.say("", "lunch $43.00")
    assert (owner.amounts().count("43.00"), owner.amounts().count("99.00")) == (1, 0)
    assert "Traceback" not in chat.text
    assert "background pass" not in chat.text


def test_the_assistant_signs_and_ctrl_d_leaves(chat, owner):
    """Last, since it ends the shared chat."""
    owner.do("update_user_profile", assistant_name="Pip", assistant_emoji="🦊")
    chat.say("remind me tomorrow at 9am to post the form", "🦊 Pip\n✓ Reminder set")
    chat.type(CTRL_D)
    chat.wait_for("1 reminder is pending")
    assert chat.process.wait(PATIENCE) == 0
    assert chat.echoes


def test_an_offer_is_taken_by_its_number_with_no_model(new_database_url, tmp_path):
    url = new_database_url()
    with Daykeeper(database_url=url, **PROFILE) as keeper:
        owner = Person(keeper, OWNER)
        assert owner.amounts() == []
        with closing(Terminal(DAYKEEPER_HOME=str(tmp_path), DAYKEEPER_DATABASE_URL=url, DAYKEEPER_MODEL="")) as chat:
            chat.wait_for("No model is set")
            chat.say("/new", "Started conversation")
            assert "? I'm not sure" in chat.say("beer 3 and counting", "1. Yes  2. No  3. Edit  4. Income")
            assert owner.amounts() == []
            chat.say("4", "✓")
        assert [(each["kind"], each["amount"]) for each in owner.export()["ledger"]] == [("income", "3.00")]


def test_the_first_run_offers_a_model_and_saves_only_one_that_passes(new_database_url, tmp_path):
    variables = {"DAYKEEPER_HOME": str(tmp_path), "DAYKEEPER_DATABASE_URL": new_database_url()}
    with Kimi() as kimi, closing(Terminal(**variables)) as terminal:

        def answer(*questions_and_lines):
            for question, line in questions_and_lines:
                terminal.wait_for(question)
                terminal.type(f"{line}\r")

        answer(("Connect", "yes"), ("number (Enter", "99"))
        for before, key in (("Give a number", "sk-wrong"), ("refused the key", KEY)):
            terminal.wait_for(before)
            answer(("number (Enter", "kimi"), ("Address", f"{kimi.url}/v1"), ("API key", key), ("Model [", ""))
        terminal.wait_for("kimi-k2.6 is connected")
        terminal.say(FOR_THE_MODEL, ANSWER)
        answer(("›", "/model"), ("number (Enter", ""))
        terminal.wait_for("Nothing was changed")
        assert KEY not in terminal.text
