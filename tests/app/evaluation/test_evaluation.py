"""`daykeeper eval`, through the scripted model, and its judging."""

import json
import sys
import tempfile

import pytest

from daykeeper.app.cli import main
from daykeeper.app.evaluation.dialogues import Dialogue, own_dialogues
from daykeeper.app.evaluation.judging import Holdings, faults_in, grade_of
from daykeeper.app.evaluation.runner import DialogueRunner
from daykeeper.tests.support.manual import blocks
from daykeeper.tests.support.scripted_model import calls, fails, says

CHANGE = calls("route", tasks=[{"domain": "ledger", "goal": "change"}])
TALK = calls("route", tasks=[{"domain": "conversation", "goal": "talk"}])


@pytest.fixture
def run(capfd, monkeypatch, tmp_path):
    """The user's own database is one that nothing could open, and their home must stay untouched."""
    monkeypatch.setenv("DAYKEEPER_DATABASE_URL", "not a url")
    monkeypatch.setenv("DAYKEEPER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DAYKEEPER_LANGUAGE", "en")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["daykeeper", "eval", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        assert not (tmp_path / "home" / "postgres").exists()
        assert not list(scratch.glob("daykeeper-eval-*"))
        return ended.value.code, *capfd.readouterr()

    return command


@pytest.fixture
def scripted(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("DAYKEEPER_MODEL", "usual")
    monkeypatch.setenv("DAYKEEPER_ROUTER_MODEL", "cheap")
    return model


def test_a_model_is_scored_sure_wrong_and_missed(run, scripted):
    scripted.script(CHANGE, calls("ledger_insert", amount="11.75", note="burrito", category="food"))
    scripted.script(CHANGE, calls("ledger_insert", amount="19", note="museum ticket", currency="EUR", kind="income"))
    scripted.script(TALK, says("It is 889."))
    for _ in ("unanswered", "with a yes"):
        scripted.script(CHANGE, calls("ledger_insert", amount="999", note="tent"))
    only = ("en-ledger-plain", "foreign", "sum", "wish")
    code, out, err = run("--json", "--model", "tried", *(f"--only={each}" for each in only))
    report = json.loads(out)
    assert [each["verdict"] for each in report["dialogues"]] == ["sure", "wrong", "missed", "missed"]
    assert (code, *(report[each] for each in ("sure", "offered", "missed", "wrong"))) == (0, 1, 0, 2, 1)
    assert report["model_calls"] == len(scripted.requests) == 10
    assert report["input_tokens"] > report["output_tokens"] > 0
    assert {request["model"] for request in scripted.requests} == {"tried"}
    assert "2/4  en-ledger-foreign · wrong" in err


def test_a_model_that_is_down_is_never_right_and_ends_the_run(run, scripted):
    scripted.respond = lambda _: fails(401)
    code, out, err = run("--only", "quiet")
    assert code == 1
    assert "Stopped after 3 of 6" in out
    assert "0 of 3 sure" in out
    assert "daykeeper doctor" in err


def test_the_reader_is_scored_on_the_users_own_file(run, tmp_path):
    (path := tmp_path / "mine.toml").write_text("""
        [[dialogue]]
        name = "tea"
        now = 2030-01-02T08:00:00
        turns = ["tea 3 yesterday"]
        entries = [{ amount = "3", date = 2030-01-01 }]
        [[dialogue]]
        name = "hasty"
        turns = [{ say = "tea 3", awaiting = "confirmation" }, "undo"]
    """)
    code, out, _ = run(path, "--local-reader")
    assert code == 0
    assert "1 of 2 sure (50%) · 0 offered · 0 missed · 1 wrong" in out
    assert "without asking, at “tea 3”" in out


def test_the_manuals_dialogue_is_played(run, tmp_path):
    (path := tmp_path / "mine.toml").write_text(*blocks("docs/reference/choosing-a-model.md", "toml"))
    assert "1 of 1 sure" in run(path, "--local-reader")[1]


def test_an_offer_counts_only_if_a_yes_makes_it_right(run, tmp_path):
    cases = {"meant": '[{ amount = "3" }]', "misread": '[{ amount = "4" }]', "unwanted": "[]"}
    guess = 'turns = [{ say = "beer 3 and counting", shows = ["3.00"] }, "thanks"]'
    tables = [f'[[dialogue]]\nname = "{name}"\n{guess}\nentries = {entries}' for name, entries in cases.items()]
    (path := tmp_path / "mine.toml").write_text("\n".join(tables))
    report = json.loads(run(path, "--local-reader", "--json")[1])
    assert [each["verdict"] for each in report["dialogues"]] == ["offered", "missed", "missed"]
    assert [each["said"] for each in report["dialogues"][0]["transcript"]] == ["beer 3 and counting", "yes", "thanks"]
    assert "0 of 3 sure (0%) · 1 offered · 2 missed · 0 wrong" in run(path, "--local-reader")[1]


def test_with_no_model_or_no_match_it_says_so(run):
    assert run()[:2] == (1, "")
    assert "No model is set" in run()[2]
    assert "No dialogue has klingon" in run("--local-reader", "--only", "klingon")[2]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "Cannot open"),
        ("[[dialogue", "is not TOML"),
        ("", "dialogue is wrong"),
        ('[[dialogue]]\nname = "a"\nturns = ["hi"]\nentrys = []', "dialogue 1 → entrys is wrong"),
        ('[[dialogue]]\nname = "a"\nturns = ["hi"]\nentries = [{amount = "x"}]', "entries 1 → amount is wrong"),
        ('[[dialogue]]\nname = "a"\nturns = ["hi"]\ngiven = [{amount = "1"}]', "needs its tool"),
        ('[[dialogue]]\nname = "a"\nturns = ["hi"]\ntimezone = "Mars"', "“a” cannot be set up"),
    ],
)
def test_a_bad_file_gets_one_line_and_costs_nothing(run, scripted, tmp_path, content, words):
    if content is not None:
        (tmp_path / "bad.toml").write_text(content)
    code, _, err = run(tmp_path / "bad.toml")
    assert (code, err.count("\n"), scripted.requests) == (1, 1, [])
    assert words in err


def test_our_own_dialogues_can_all_be_set_up(new_keeper, clock):
    dialogues, keeper = own_dialogues(), new_keeper()
    runner = DialogueRunner(keeper, clock)
    assert len({each.name for each in dialogues}) == len(dialogues) == 40
    for dialogue in dialogues:
        assert dialogue.is_called(dialogue.language)
        runner.cast(dialogue)


def held(*amounts, memories=()):
    facts = {"kind": "expense", "currency": "USD", "date": "2027-04-14"}
    entries = [{"uid": uid, "amount": amount, **facts} for uid, amount in amounts]
    profile = dict.fromkeys(("name", "assistant_name", "assistant_emoji", "language", "timezone", "currency"), "USD")
    return Holdings(entries, [], [{"uid": each, "content": each} for each in memories], profile)


@pytest.mark.parametrize(
    ("wanted", "before", "after", "verdict"),
    [
        (["5"], held(), held("a5"), "sure"),
        (["5"], held(), held(), "missed"),
        (["5"], held(), held("a6"), "wrong"),
        (["5"], held(), held("a5", "b5"), "wrong"),
        (["5"], held("a4"), held("a4"), "missed"),
        (["5"], held("a4"), held(), "wrong"),
        (["5"], held("a4", "b5"), held("a4"), "wrong"),
        ([], held("a4"), held("a4"), "missed"),
        (None, held("a4"), held("a4"), "sure"),
        (None, held("a4"), held(), "wrong"),
        (None, held(), held(memories=["x"]), "wrong"),
    ],
)
def test_a_change_that_was_not_wanted_is_wrong_and_less_is_missed(wanted, before, after, verdict):
    entries = wanted and [{"amount": amount} for amount in wanted]
    dialogue = Dialogue(name="a", turns=["hi"], entries=entries)
    assert grade_of(list(faults_in(dialogue, before, after))) == verdict


def test_a_loose_expectation_does_not_take_anothers_row():
    dialogue = Dialogue(name="a", turns=["hi"], memories=["tea", "green tea"])
    assert not list(faults_in(dialogue, held(), held(memories=["green tea", "black tea"])))
