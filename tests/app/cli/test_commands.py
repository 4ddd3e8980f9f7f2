"""The commands, on a private cluster. Most run in this process, because loading the stack takes seconds."""

import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

from daykeeper import Daykeeper
from daykeeper.app.cli import main
from daykeeper.storage.errors import DatabaseUnavailable
from daykeeper.tests.support.outside_services import Search
from daykeeper.tests.support.person import Clock, Person
from daykeeper.tests.support.scripted_model import answers, calls, calls_many, fails, says
from daykeeper.tests.support.statement_files import printed_table, zipped

COMMANDS = ("say", "tools", "export", "import", "doctor", "eval", "explain", "kb", "notes")


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    """Holds the cluster open between commands."""
    with Daykeeper(home=tmp_path_factory.mktemp("home"), language="en", timezone="UTC", currency="USD") as opened:
        yield opened


@pytest.fixture
def sam(keeper):
    return Person.new(keeper, name="Sam")


@pytest.fixture
def run(keeper, capfd, monkeypatch):
    for name, value in {"HOME": keeper.settings.home, "LANGUAGE": "en", "TIMEZONE": "UTC", "CURRENCY": "USD"}.items():
        monkeypatch.setenv(f"DAYKEEPER_{name}", str(value))

    def command(*arguments, stdin=b"", **variables):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            for name, value in variables.items():
                patch.setenv(name, value)
            patch.setattr(sys, "argv", ["daykeeper", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
            main()
        return Ran(ended.value.code, *capfd.readouterr())

    return command


def test_help_and_version_load_none_of_the_heavy_stack():
    script = f"""
import sys
from daykeeper.app.cli import main
for sys.argv[1:] in (["--help"], ["--version"], *([name, "--help"] for name in {COMMANDS})):
    try:
        main()
    except SystemExit as ended:
        assert not ended.code
print([name for name in sys.modules if name.startswith(("langgraph", "langchain", "sqlalchemy", "psycopg"))])
"""
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert all(f"daykeeper {name}" in out for name in COMMANDS)
    assert out.endswith("\n[]\n")


def test_say_books_once_for_one_id(run, sam):
    first, second = (run("say", "lunch", "12.50", "--id", "m1", "--user", sam.id) for _ in range(2))
    assert first == second
    assert first.out.startswith("Recorded #1  lunch $12.50")
    assert (first.code, first.err, sam.amounts()) == (0, "", ["12.50"])


def test_say_as_json_from_standard_input(run, sam):
    facts = run("say", "-", "--json", "--user", sam.id, "--thread", sam.thread(), stdin="午饭 28\n".encode()).json
    assert facts["reply"] == facts["cards"][0]["text"]
    assert (facts["routes"], facts["awaiting"], facts["needs_model"]) == (["ledger"], None, False)
    assert (facts["thread"], facts["usage"]["model_calls"]) == (sam.thread(), 0)


def test_a_leading_dash_is_text_but_a_mistyped_option_is_not(run, sam):
    assert "more than zero" in run("say", "-5 lunch", "--user", sam.id).out
    assert run("say", "lunch 5", "--jsno", "--user", sam.id).code == 2
    assert sam.amounts() == []


@pytest.mark.parametrize(
    ("stdin", "reply"), [(b"", "empty"), (b"tea 3 " * 9000, "too long"), (b"tea\xff 3", "broken")], ids=range(3)
)
def test_bad_input_is_refused(run, sam, stdin, reply):
    assert reply in run("say", "-", "--user", sam.id, stdin=stdin).out
    assert sam.amounts() == []


def test_a_later_yes_confirms(run, sam):
    for amount in ("3", "4"):
        sam.do("ledger_insert", amount=amount, note="tea")
    assert run("say", "delete all entries", "--json", "--user", sam.id).json["awaiting"] == "confirmation"
    run("say", "yes", "--user", sam.id)
    assert sam.amounts() == []


@pytest.mark.parametrize(
    ("answers", "kinds"),
    [
        (["yes"], ["expense"]),
        (["1"], ["expense"]),
        (["１"], ["expense"]),
        (["2"], []),
        (["income"], ["income"]),
        (["4"], ["income"]),
        (["hello", "4"], []),
    ],
)
def test_an_offer_is_settled_by_a_word_or_by_its_number(run, sam, answers, kinds):
    assert "1. Yes  2. No  3. Edit  4. Income" in run("say", "beer 3 and counting", "--user", sam.id).out
    assert sam.amounts() == []
    for answer in answers:
        run("say", answer, "--user", sam.id)
    assert [(each["kind"], each["amount"]) for each in sam.export()["ledger"]] == [(kind, "3.00") for kind in kinds]


def test_an_edited_offer_is_offered_again(run, sam):
    assert "3. Edit" in run("say", "beer 3 and counting", "--user", sam.id).out
    assert "What should change" in run("say", "3", "--user", sam.id).out
    assert "$4.00" in run("say", "make it 4", "--user", sam.id).out
    run("say", "1", "--user", sam.id)
    assert [(each["kind"], each["amount"]) for each in sam.export()["ledger"]] == [("expense", "4.00")]


def test_an_unread_message_is_settled_by_a_number(run, sam):
    assert "1. Remember  2. Reminder  3. Dismiss" in run("say", "plumber", "--user", sam.id).out
    run("say", "1", "--user", sam.id)
    assert [each["content"] for each in sam.export()["memories"]] == ["plumber"]


@pytest.fixture
def explain(run, tmp_path, model):
    """With a database that nothing could open, and a model that must not be asked."""
    variables = {"DAYKEEPER_DATABASE_URL": "not a url", "DAYKEEPER_MODEL": "scripted", "OPENAI_BASE_URL": model.url}
    yield lambda *arguments, **more: run("--home", tmp_path, "explain", *arguments, **variables | more)
    assert (model.requests, list(tmp_path.iterdir())) == ([], [])


def test_explain_shows_marks_roles_doubts_and_calls(explain):
    ran = explain("beer 3 and counting")
    assert (ran.code, ran.err) == (0, "")
    assert ["3", "number", "amount"] in [line.split()[:3] for line in ran.out.splitlines()]
    assert all(each in ran.out for each in ("acts: expense", "Guessed", "“counting”", 'ledger_insert(amount="3"'))


def test_explain_as_json_has_each_request_of_a_message(explain):
    facts = explain("taxi 18, and remind me tomorrow at 3pm to call Mum", "--json").json
    assert [(each["outcome"], each["calls"][0]["tool"]) for each in facts["parts"]] == [
        ("sure", "ledger_insert"),
        ("sure", "schedule_insert"),
    ]
    assert all(each["rule"] or each["act"] for each in facts["parts"])
    taxi, reminder = facts["requests"]
    assert taxi["acts"]["expense"] > 0.5
    assert [each["role"] for each in reminder["words"] if "time" in each["marks"]] == ["when"]


def test_explain_says_when_it_is_lost_and_when_stored_rows_would_matter(explain):
    assert "kept as unread" in explain("plumber").out
    assert explain("delete the coffee", "--json").json["looked_up"] == ["coffee"]


def test_explain_speaks_chinese(explain):
    assert "确定：“打车32”" in explain("-", stdin="打车32\n".encode(), DAYKEEPER_LANGUAGE="zh").out


@pytest.mark.parametrize(
    ("stdin", "words"), [(b" ", "no message"), (b"tea 3 " * 9000, "at most"), (b"tea\xff", "not text")], ids=range(3)
)
def test_explain_refuses_what_is_no_message(explain, stdin, words):
    ran = explain("-", stdin=stdin)
    assert (ran.code, ran.out) == (1, "")
    assert words in ran.err


@pytest.mark.parametrize("text", ["?!", "tea and " * 150, "-5 {lunch} [red]\x1b[2J"], ids=range(3))
def test_explain_takes_any_text(explain, text):
    ran = explain(text)
    assert (ran.code, ran.err) == (0, "")
    assert ran.out
    assert "\x1b" not in ran.out


def test_say_delivers_a_missed_reminder_once_and_beside_the_json(run, keeper, sam):
    long_ago = Clock()
    long_ago.set("2020-01-06T10:00")
    with Daykeeper(home=keeper.settings.home, clock=long_ago) as earlier:
        sam.on(earlier).do("schedule_insert", text="feed the fish", when="2020-01-07T10:00")
    first, second = (run("say", "hi", "--json", "--user", sam.id) for _ in range(2))
    assert first.json["reply"]
    assert "feed the fish · late" in first.err
    assert second.err == ""


def test_an_outage_says_how_to_retry(run, sam, monkeypatch):
    def lost(*_, **__):
        raise DatabaseUnavailable("It is gone.")

    monkeypatch.setattr("daykeeper.nodes.routing.threads.Threads.admit", lost)
    ran = run("say", "tea 3", "--user", sam.id, "--id", "m1", "--thread", sam.id)
    assert ran.code == 1
    assert ran.err.endswith(f"--thread {sam.id} --id m1\n")


@pytest.mark.parametrize(
    ("options", "variables", "words"),
    [
        ((), {"DAYKEEPER_POOL_SIZE": "many"}, "DAYKEEPER_POOL_SIZE is wrong"),
        ((), {"DAYKEEPER_TIMEZONE": "Mars/Olympus"}, "Mars/Olympus"),
        ((), {"DAYKEEPER_TOKENS": "{"}, "DAYKEEPER_TOKENS"),
        ((), {"DAYKEEPER_DATABASE_URL": "mysql://secret"}, "not a Postgres URL"),
        (("--user", ""), {}, "--user must be"),
        (("--thread", "x" * 300), {}, "--thread must be"),
    ],
)
def test_a_bad_setting_or_option_gets_one_line(run, options, variables, words):
    ran = run("say", "hi", *options, **variables)
    assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert words in ran.err


def test_another_users_thread_is_refused(run, sam):
    sam.say("hi")
    ran = run("say", "hi", "--thread", sam.thread())
    assert ran.code == 1
    assert "belongs to another user" in ran.err


def test_an_unexpected_error_goes_to_a_private_log(run, keeper, monkeypatch):
    monkeypatch.setattr("daykeeper.app.cli.archive.export_to", lambda *_: 1 / 0)
    ran, log = run("export"), keeper.settings.home / "daykeeper.log"
    assert (ran.code, ran.err) == (1, f"Something went wrong. The details are in {log}\n")
    assert "ZeroDivisionError" in log.read_text()
    assert log.stat().st_mode & 0o777 == 0o600


def test_an_export_is_private_and_can_be_imported(run, keeper, sam, tmp_path):
    sam.do("ledger_insert", amount="28", note="午饭")
    path, heir = tmp_path / "all.json", Person.new(keeper)
    path.write_text("older")
    assert "1 entry" in run("export", path, "--user", sam.id).out
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o600, [path])
    assert json.loads(path.read_bytes()) == run("export", "--user", sam.id).json == sam.export()
    assert run("import", path, "--user", heir.id).code == 0
    assert heir.amounts() == ["28.00"]


def test_a_statement_is_previewed_settled_by_an_option_and_exported(run, sam, tmp_path):
    path = tmp_path / "bank.csv"
    path.write_text("Date,Text,Amount\n2020-06-01,Acme,30\n")
    command = ["import", path, "--user", sam.id]
    assert "--spending positive | negative" in run(*command).err
    assert "1 to import" in run(*command, "--spending", "positive", "--preview").out
    assert sam.amounts() == []
    assert run(*command, "--spending", "positive").code == 0
    assert "1 entry" in run("export", tmp_path / "out.beancount", "--period", "2020", "--user", sam.id).out
    assert "30.00 USD" in (tmp_path / "out.beancount").read_text()


LOCKED = zipped({"bank.csv": "Date,Text,Amount\n2020-06-01,Tea,-3.00\n"}, password="s3cret")
ODD_TYPE = b"Date,Type,Text,Amount\n2020-06-01,Expense,a,1\n2020-06-02,Claim,b,2\n2020-06-03,Income,c,3\n"
SHARED = b"Date,Description,Category,Cost,Currency,Jo,Mia\n2020-06-01,Taxi,Taxi,8.00,USD,-4.00,4.00\n"
UNBALANCED = printed_table(
    [
        "Date|Text|Amount|Balance",
        "2020-06-01|Tea|-3.00|47.00",
        "2020-06-02|Bus|-2.00|45.00",
        "2020-06-03|Jam|-4.00|9.00",
    ]
)


@pytest.mark.parametrize(
    ("content", "option", "value", "amount"),
    [
        (LOCKED, "--password", "s3cret", "3.00"),
        (ODD_TYPE, "--kinds", "Claim=refund", "2.00"),
        (SHARED, "--member", "Jo", "4.00"),
        (UNBALANCED, "--unbalanced", "import", "4.00"),
    ],
    ids=["password", "kinds", "member", "unbalanced"],
)
def test_a_script_is_told_the_option_that_answers_a_question(run, sam, tmp_path, content, option, value, amount):
    (path := tmp_path / "statement").write_bytes(content)
    asked = run("import", path, "--user", sam.id)
    assert (asked.code, sam.amounts()) == (1, [])
    assert f"run it again with: {option} " in asked.err
    assert run("import", path, option, value, "--user", sam.id).code == 0
    assert amount in sam.amounts()


@pytest.mark.parametrize("command", ["export", "import"])
def test_a_file_that_is_out_of_reach(run, tmp_path, command):
    ran = run(command, tmp_path / "nowhere" / "all.json")
    assert ran.code == 1
    assert "No such file" in ran.err


def test_tools_are_listed_and_switched(run, sam):
    assert "ledger_insert" in run("tools").out
    for options, state in [
        (["--off"], ("off", 0, None)),
        (["--percent", "30"], ("rollout", 30, None)),
        (["--retire-for", "memory_save"], ("retired", 100, "memory_save")),
    ]:
        [tool] = run("tools", "memory_append", *options, "--json").json
        assert (tool["switch"], tool["percent"], tool["successor"]) == state
    assert sam.call("memory_append", content="x").code == "call.retired"
    assert run("tools", "memory_save", "--retire-for", "memory_append").code == 1
    run("tools", "memory_append", "--on")
    assert {tool["switch"] for tool in run("tools", "--json").json} == {"on"}


def test_a_switch_is_checked(run):
    assert "Did you mean ledger_delete?" in run("tools", "ledger_delet", "--off").err
    assert run("tools", "undo", "--retire-for", "zzz").code == run("tools", "undo", "--retire-for", "undo").code == 1
    for wrong in (["--off"], ["undo", "--on", "--off"], ["undo", "--percent", "101"]):
        assert run("tools", *wrong).code == 2


def test_doctor_is_content_without_a_model(run):
    ran = run("doctor")
    assert ran.code == 0
    assert "private Postgres" in ran.out


def test_doctor_goes_on_past_a_bad_home(run, tmp_path):
    (tmp_path / "file").touch()
    ran = run("--home", tmp_path / "file" / "home", "doctor")
    assert (ran.code, ran.err) == (1, "")
    assert "Model: none" in ran.out
    assert "2 problems" in ran.out


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        (calls("calculator", expression="362*1847"), 0, "right tool call"),
        (calls("calculator", expression="1847+362"), 1, "wrong name or arguments"),
        (calls("abacus", expression="1847*362"), 1, "wrong name or arguments"),
        (calls_many(("calculator", "{")), 1, "wrong name or arguments"),
        (says("668614"), 1, "did not call the tool"),
        (fails(401), 1, "OPENAI_API_KEY"),
        (fails(404), 1, "DAYKEEPER_MODEL"),
    ],
)
def test_doctor_judges_a_tool_loop(run, model, answer, code, words):
    model.script(answer, says("668614"))
    ran = run("doctor", OPENAI_BASE_URL=model.url, DAYKEEPER_MODEL="big")
    assert (ran.code, len(model.requests)) == (code, 1 if code else 2)
    assert words in ran.out


@pytest.mark.parametrize(
    ("second", "words"),
    [(fails(400, "no signature"), "no signature"), (says(""), "said nothing"), (answers({}, "length"), "OUTPUT_LIMIT")],
)
def test_doctor_fails_at_the_second_step(run, model, second, words):
    model.script(calls("calculator", expression="1847 * 362"), second)
    ran = run("doctor", OPENAI_BASE_URL=model.url, DAYKEEPER_MODEL="big")
    assert (ran.code, words in ran.out) == (1, True)


def test_connecting_a_model_from_a_script_says_what_to_set(run):
    ran = run("model")
    assert (ran.code, "OPENAI_API_KEY" in ran.err) == (1, True)


def test_doctor_tries_the_router_model_too(run, model):
    model.script(calls("calculator", expression="1847 * 362"), says("668614"), fails(404))
    ran = run("doctor", OPENAI_BASE_URL=model.url, DAYKEEPER_MODEL="big", DAYKEEPER_ROUTER_MODEL="small")
    assert [request["model"] for request in model.requests] == ["big", "big", "small"]
    assert "DAYKEEPER_ROUTER_MODEL" in ran.out


@pytest.mark.processes
def test_a_closed_pipe_ends_it_quietly(keeper):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "daykeeper", "--home", keeper.settings.home, "export"]
    ended = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")


@pytest.mark.processes
def test_a_piped_chat_in_a_bare_locale(keeper):
    ended = subprocess.run(
        [sys.executable, "-m", "daykeeper", "--home", keeper.settings.home],
        input="午饭 28\n\ntaxi 18\n/undo\n/rename errands\n/quit\ntea 3\n".encode(),
        env=os.environ | {"LANG": "C", "LC_ALL": "C"},
        capture_output=True,
        check=False,
    )
    assert (ended.returncode, ended.stderr) == (0, b"")
    lines = ended.stdout.decode().splitlines()
    assert len(lines) == 4
    assert lines[0].startswith("已记账 #1  午饭")
    assert [entry["note"] for entry in keeper.export("owner")["ledger"]] == ["午饭"]


def test_a_knowledge_base_is_added_with_progress_and_searched_only_where_it_is_enabled(run, tmp_path):
    (tmp_path / "bins.md").write_text("Glass is collected on Mondays.")
    run("say", "thanks")  # Replies follow the last message's language, which an earlier test may have left Chinese.
    added = run("kb", "add", "flat", tmp_path)
    assert (added.code, added.err.strip(), "1 file · 1 passage" in added.out) == (0, "1/1 bins.md", True)
    (tmp_path / "bins.md").write_text("Glass is collected on Fridays.")
    question = "which day is glass collected?"
    assert "Fridays" in run("kb", "search", "flat", question).out
    assert "Fridays" in run("say", "--kb", "flat", question).out
    lines = f"{question}\n/kb off\n{question}\n/kb flat\n{question}\n"
    chat = [sys.executable, "-c", "from daykeeper.app.cli import main; main()", "--kb", "flat"]
    assert subprocess.run(chat, input=lines, capture_output=True, text=True, check=True).stdout.count("Fridays") == 2
    assert run("kb", "remove", "flat").code == 0
    for refused in (run("say", "--kb", "flat", question), run("kb", "add", "flat", tmp_path / "absent")):
        assert (refused.code, refused.out) == (1, "")


def test_a_note_is_shown_whole_and_saved_without_replacing_a_file_unasked(run, sam, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sam.do("note_save", title="../给房东的信", text="first")
    sam.do("note_update", note=1, text="长" * 9000)
    assert "给房东的信" in run("notes", "list", "--user", sam.id).out
    assert run("notes", "show", "房东", "--user", sam.id).out == "长" * 9000 + "\n"
    assert not run("notes", "save", 1, "--version", 1, "--user", sam.id).code
    assert "already there" in run("notes", "save", 1, "--user", sam.id).err
    assert (tmp_path / "给房东的信.md").read_text("utf-8") == "first\n"
    assert "no note #2" in run("notes", "show", 2, "--user", sam.id).err


def test_doctor_says_which_outside_tools_are_set_up_and_tries_them(run, tmp_path):
    assert "Web search: off. It needs DAYKEEPER_SEARXNG_URL" in run("doctor").out
    (tmp_path / "empty.db").touch()
    sources = {name: {"url": f"sqlite:///{tmp_path}/{name}.db", "users": ["sam"]} for name in ("empty", "gone")}
    with Search() as search:
        search.allows_json = False
        ran = run("doctor", DAYKEEPER_SEARXNG_URL=search.url, DAYKEEPER_SQL_SOURCES=json.dumps(sources))
    for words in ("search.formats", "sandbox works", "empty has 0 tables, for administrators, sam", "2 problems"):
        assert words in ran.out


@pytest.mark.parametrize("command", ["export", "calendar", "notes list", "channels", "channels unbind 1"])
def test_a_slip_in_a_users_name_makes_no_user_to_show(run, command):
    for _ in range(2):
        assert run(*command.split(), "--user", "smA") == Ran(1, "", "There is no user named “smA”.\n")


@pytest.mark.parametrize("command", ["destinations", "channels bind", "mcp list"])
def test_an_empty_user_is_not_the_owner(run, command):
    ran = run(*command.split(), "--user", "")
    assert (ran.code, "--user" in ran.err) == (1, True)


def test_doctor_questions_a_utc_that_no_setting_chose(run, monkeypatch):
    run("say", "set my time zone to UTC")
    assert "live elsewhere" not in run("doctor").out
    monkeypatch.delenv("DAYKEEPER_TIMEZONE")
    assert "live elsewhere" in run("doctor").out


def test_a_home_with_backups_and_no_cluster_says_so(run, tmp_path):
    with Daykeeper(home=tmp_path) as earlier:
        Person(earlier, "owner").say("lunch 12")
        earlier.run_jobs()
    (tmp_path / "postgres").rename(tmp_path / "broken")
    ran = run("--home", tmp_path, "doctor")
    assert "has backups but no database" in ran.err
    assert "holds data that this database does not have" in ran.out


def test_doctor_fails_while_a_due_reminder_waits(run, keeper):
    clock = Clock()
    clock.set("2020-01-01T10:00")
    with Daykeeper(home=keeper.settings.home, clock=clock) as earlier:
        Person.new(earlier).do("schedule_insert", text="tea", when="in 5 minutes")
    ran = run("doctor")
    assert (ran.code, "Nothing is delivering reminders" in ran.out) == (1, True)
    keeper.deliver_due()
    assert run("doctor").code == 0
