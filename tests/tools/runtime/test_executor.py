import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from daykeeper.tests.support.person import Person
from daykeeper.tools import Call, Context, Risk, Toolset, TryAgain, tool


@pytest.fixture
def using(new_keeper):
    return lambda *tools: Person.new(new_keeper(tools=tools))


def spend(call, amount="5"):
    return call.ledger.add(amount, "tea", when="", kind="expense", category=None, currency="")


def test_a_call_returns_json_values_and_a_receipt(ann):
    outcome = ann.call("ledger_insert", amount=18.5, note="noodles")
    assert (outcome.ok, outcome.error) == (True, None)
    assert {key: outcome.data[key] for key in ("id", "amount", "date")} == {
        "id": 1,
        "amount": "18.50",
        "date": "2027-06-09",
    }
    assert outcome.text == "Recorded #1  noodles CN¥18.50 · Food · Jun 9"


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("no_such_tool", {}, "call.unknown"),
        ("bad\0name", {}, "call.unknown"),
        ("ledger_insert", {"amount": "5", "user_id": "someone else"}, "call.bad_arguments"),
        ("ledger_insert", {"amount": "5", "kind": "theft"}, "call.bad_arguments"),
        ("ledger_insert", {"amount": "5", "note": "x" * 201}, "call.bad_arguments"),
        ("ledger_insert", {"amount": ["5"]}, "call.bad_arguments"),
        ("ledger_insert", {"amount": "5", "note": "a\0b"}, "input.unstorable"),
        ("ledger_insert", {"amount": "5", "note": "\ud83d"}, "input.unstorable"),
        ("ledger_delete", {"ids": [2**40]}, "call.bad_arguments"),
        ("memory_save", {"content": "  "}, "call.bad_arguments"),
    ],
)
def test_a_bad_call_is_refused_and_audited(ann, name, arguments, code):
    outcome = ann.call(name, **arguments)
    assert (outcome.ok, outcome.code) == (False, code)
    assert ann.amounts() == ann.memories() == []
    assert ann.keeper.audit(ann.id)[-1].error == outcome.error


def test_null_and_empty_arguments_count_as_left_out(ann):
    assert ann.do("ledger_insert", amount=3, note=None, category="", kind=None)["kind"] == "expense"


def test_the_audit_row_describes_the_call(ann):
    ann.do("memory_save", content="z" * 500)
    row = ann.keeper.audit(ann.id)[-1]
    assert (row.tool, row.version, row.status, row.error) == ("memory_save", 1, "done", None)
    assert "zzz" in row.arguments
    assert len(row.arguments) < 120 < 500 < row.size
    assert row.latency_ms > 0


def test_one_key_has_one_effect_however_many_race(ann):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda n: ann.do("ledger_insert", amount=7, idempotency_key="k"), range(8)))
    assert ann.amounts() == ["7.00"]
    assert all(result == results[0] for result in results)
    assert sorted(row.status for row in ann.keeper.audit(ann.id, 8)) == ["done"] + ["replayed"] * 7


def test_a_key_is_its_users_own(ann, bob):
    for person in (ann, bob):
        person.do("ledger_insert", amount=7, idempotency_key="k")
    assert ann.amounts() == bob.amounts() == ["7.00"]


def test_only_an_admin_may_call_an_admins_tool(using):
    @tool(Toolset.CONVERSATION, risk=Risk.READ, title="Secret", role="admin")
    def secret(call: Call) -> int:
        return 42

    member = using(secret)
    assert member.call("secret").code == "call.not_permitted"
    assert member.keeper.call("owner", "secret").data == 42


def test_a_tool_can_be_switched_off_rolled_out_and_retired(using):
    @tool(Toolset.LEDGER, risk=Risk.READ, title="Forecast")
    def outlook(call: Call) -> str:
        return "sunny"

    keeper = using(outlook).keeper

    def holders(percent):
        keeper.switch("outlook", percent=percent)
        return {n for n in range(30) if keeper.call(f"rollout-{n}", "outlook").ok}

    nobody, some, more, everybody = map(holders, (0, 30, 70, 100))
    assert nobody == set()
    assert nobody < some < more < everybody == set(range(30))

    keeper.switch("outlook", successor="ledger_summary")
    assert keeper.call("rollout-0", "outlook").error == "“Forecast” has been retired in favour of ledger_summary."


def test_a_write_that_times_out_commits_nothing_even_when_it_goes_on(using):
    go_on, ended = threading.Event(), threading.Event()

    @tool(Toolset.LEDGER, risk=Risk.WRITE, title="Dawdle", timeout=0.2)
    def dawdle(call: Call) -> None:
        try:
            spend(call)
            go_on.wait(30)
            spend(call)
        finally:
            ended.set()

    person = using(dawdle)
    assert person.call("dawdle").code == "call.timed_out"
    go_on.set()
    assert ended.wait(30)
    person.do("ledger_insert", amount=1)
    assert person.amounts() == ["1.00"]


def test_a_query_that_outlasts_its_tool_is_cancelled(using):
    @tool(Toolset.LEDGER, risk=Risk.READ, title="Sleep", timeout=0.2)
    def sleep(call: Call) -> None:
        call.unit.connection.execute(text("SELECT pg_sleep(3600)"))

    assert using(sleep).call("sleep").code == "call.timed_out"


@pytest.mark.parametrize(
    ("risk", "failures", "tries", "ok"), [("read", 2, 3, True), ("read", 9, 3, False), ("write", 1, 1, False)]
)
def test_only_reads_are_retried(using, risk, failures, tries, ok):
    made = []

    @tool(Toolset.LEDGER, risk=Risk(risk), title="Flaky")
    def flaky(call: Call) -> str:
        made.append(1)
        if len(made) <= failures:
            raise TryAgain
        return "at last"

    assert (using(flaky).call("flaky").ok, len(made)) == (ok, tries)


def test_a_tool_that_crashes_leaves_nothing_behind(using, caplog):
    @tool(Toolset.LEDGER, risk=Risk.WRITE, title="Crash")
    def crash(call: Call) -> None:
        spend(call)
        raise KeyError("a private detail")

    person = using(crash)
    assert person.call("crash").error == "“Crash” failed, and nothing was saved. The log has the details."
    assert person.amounts() == []
    assert "a private detail" in caplog.text


def test_a_confirm_tool_runs_once_and_only_after_a_yes(using):
    sent = []

    @tool(Toolset.CONVERSATION, risk=Risk.CONFIRM, title="Send a postcard")
    def send_postcard(call: Call, to: str) -> None:
        sent.append(to)

    person = using(send_postcard)
    proposal = person.call("send_postcard", to="Oslo")
    assert (proposal.status, sent) == ("proposed", [])
    assert "Send a postcard  to: Oslo" in proposal.text
    for _ in range(2):
        assert person.keeper.confirm(person.id, proposal.proposal_id).ok
    assert sent == ["Oslo"]


def test_data_is_whole_but_a_model_sees_the_first_rows_and_the_total(using):
    @tool(Toolset.LEDGER, risk=Risk.READ, title="Count")
    def count(call: Call) -> list[int]:
        return list(range(100))

    outcome = using(count).call("count")
    assert len(outcome.data) == 100
    assert outcome.truncated().data == {"first": list(range(20)), "total": 100}


def test_a_provider_adds_tools_from_the_runs_context(using):
    def shelves(context):
        for shelf in context.options.get("shelves", []):

            @tool(Toolset.MEMORY, risk=Risk.READ, title="Search", name=f"search_{shelf}")
            def search(call: Call, shelf: str = shelf) -> str:
                return shelf

            yield search

    person = using(shelves)
    context = Context(user_id=person.id, options={"shelves": ["recipes"]}, disabled_tools=["memory_list"])
    assert person.keeper.call(context, "search_recipes").data == "recipes"
    assert person.keeper.call(context, "memory_list").code == "call.unknown"
    assert person.call("search_recipes").code == "call.unknown"


def test_an_effect_that_may_have_happened_is_owned_up_to_and_not_repeated(using):
    sent = []

    @tool(Toolset.CONVERSATION, risk=Risk.CONFIRM, title="Send a postcard")
    def send_postcard(call: Call) -> None:
        sent.append(1)
        raise ConnectionError

    person = using(send_postcard)
    proposal_id = person.call("send_postcard").proposal_id
    assert [person.keeper.confirm(person.id, proposal_id).code for _ in range(2)] == ["call.uncertain"] * 2
    assert sent == [1]


def test_a_refused_value_is_explained_in_the_users_words_and_to_a_model_in_its_own(ann):
    long = ann.call("memory_save", content="z" * 9000)
    assert long.error == "I can't use that, so I changed nothing. Text: Use at most 4000 characters."
    assert "content: String should have at most 4000" in long.for_model()
    assert ann.call("ledger_insert", amount="5", colour="red").error.endswith("colour: There is no such field.")

    ann.do("update_user_profile", language="zh")
    assert ann.call("memory_save", content=" ").error == "内容不符合要求，没有做改动。内容：此项必填。"
    assert ann.call("ledger_insert", amount="5", to_account="卡" * 300).error.endswith("转入账户：最多 60 个字符。")
