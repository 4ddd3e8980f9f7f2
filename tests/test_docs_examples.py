"""The manual's examples, run as they are written. Those that need a server are with that server's tests."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from daykeeper.tests.support.manual import PAGES, blocks, prose, rows
from daykeeper.tests.support.person import Person

WITH_A_SERVER = {"docs/reference/api.md", "docs/reference/deployment.md"}
SAID_BEFORE = {
    "docs/reference/ledger.md": "add a category called Garden; 新建分类 园艺; 借给小王500; lent Tom 50; "
    "visa balance is -200; rent 900 on the 1st of every month; tea 3; tea 4",
    "docs/reference/reminders.md": "remind me tomorrow at 3pm: dentist; remind me daily at 9am: standup; "
    "每天9点提醒我站会; "
    "remind me daily at 7pm: gym; 每天7点提醒我健身; 每天8点提醒我吃药; add buy milk to my to-do list; 待办：买牛奶; "
    "待办：交报告; add limes to my shopping list; 购物清单：青柠; remind me in 1 minute to stretch",
    "docs/reference/memory.md": "remember the tent is in the attic; 记住帐篷在阁楼; my sister's birthday is 3 May; "
    "我姐生日是5月3日; I live in Lima; I moved to Oslo",
    "docs/reference/background-work.md": "",
    "docs/reference/notes.md": "; ".join(f"save a note called {title}: text" for title in ("Boiler", "Trip", "Gifts")),
}
"""For each page whose table of sayings needs no model, what makes the rows that they speak of."""
JUST_BEFORE = {
    "the others too": "put that under garden",
    "其他的也改": "那笔改成园艺",
    "delete the ones you just showed": "list my entries",
    "把刚才列出的都删掉": "看看账本",
}


@pytest.fixture
def fresh(new_database_url, monkeypatch, tmp_path):
    monkeypatch.setenv("DAYKEEPER_DATABASE_URL", new_database_url())
    monkeypatch.setenv("DAYKEEPER_LANGUAGE", "en")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python") and page not in WITH_A_SERVER])
def test_a_pages_python_runs(page, fresh):
    examples = blocks(page, "python")
    assert any("assert" in example or ">>>" in example for example in examples)
    for example in examples:
        if example.startswith(">>>"):
            assert (
                not doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(example, {}, page, page, 0)).failed
            )
        else:
            exec(example, {})


@pytest.mark.processes
def test_the_terminals_messages_run(fresh, new_keeper):
    [script] = [block for block in blocks("docs/reference/terminal.md", "sh") if "daykeeper say" in block]
    subprocess.run(["sh", "-ec", script], check=True)
    ledger = new_keeper(database_url=os.environ["DAYKEEPER_DATABASE_URL"]).export("owner")["ledger"]
    assert [entry["note"] for entry in ledger] == ["午饭"]


def test_the_terminals_chat_reads_as_shown(keeper, clock):
    said, *replies = (line[2:] for line in blocks("docs/reference/terminal.md", "text")[0].splitlines())
    clock.set("2027-04-14T10:00", "America/Chicago")
    person = Person.new(keeper, timezone="America/Chicago", currency="USD")
    person.say("coffee 4")
    assert person.say(said).splitlines() == replies


@pytest.mark.parametrize("page", ["README.md", "README.zh.md"])
def test_the_readmes_first_message_is_booked_and_set(page, ann):
    ann.say(re.findall(r"`([^`]*18[^`]*)`", prose(page))[0])
    assert (ann.amounts(), [at for _, at in ann.reminders()]) == (["18.00"], ["2027-06-10T15:00"])


def test_the_triples_are_imported(ann, tmp_path):
    (path := tmp_path / "triples.csv").write_text(*blocks("docs/reference/memory.md", "csv"))
    assert ann.keeper.import_file(ann.id, path).ok
    assert len(ann.memories()) == 2


@pytest.mark.parametrize("page", SAID_BEFORE)
def test_what_a_page_says_to_say_needs_no_model(page, keeper, clock):
    def is_understood(saying):
        person = Person.new(keeper, timezone="Asia/Shanghai", currency="CNY")
        for earlier in filter(None, [*SAID_BEFORE[page].split("; "), JUST_BEFORE.get(saying)]):
            person.say(earlier)
        clock.advance(minutes=1)
        keeper.deliver_due()
        person.say(saying)
        return not person.state["needs_model"]

    cells = [row.get(column, "") for row in rows(page) for column in ("Say", "Or", "或者说")]
    sayings = [each for cell in cells for each in re.split(" · |; |；", cell) if each and "…" not in each]
    assert sayings
    assert " · ".join(saying for saying in sayings if not is_understood(saying)) == ""
