"""Through the official client, over HTTP and over stdio."""

import json
import sys
from contextlib import ExitStack, contextmanager
from functools import partial

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from daykeeper.tests.app.web.served import Served
from daykeeper.tools import Call, Risk, Toolset, tool
from daykeeper.tools.runtime.declaration import HOST


class Assistant:
    def __init__(self, portal, client):
        self.tools = lambda: {each.name: each for each in portal.call(client.list_tools).tools}
        self._call = partial(portal.call, client.call_tool)

    def call(self, tool, **arguments):
        result = self._call(tool, arguments)
        answer = json.loads(result.content[0].text)
        assert answer == result.structured_content
        assert result.is_error == (answer["status"] in ("failed", "question"))
        return answer


@contextmanager
def connected(transport, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(transport, **options)) as client:
        yield Assistant(portal, client)


@pytest.fixture
def connect(new_keeper):
    """Each connection is to a server of its own."""
    with ExitStack() as stack:

        def to(person, **options):
            server = stack.enter_context(Served(person.keeper))
            token = {"Authorization": server.client(person).headers["Authorization"]}
            http = httpx2.AsyncClient(headers=token, trust_env=False, timeout=120)
            return stack.enter_context(
                connected(streamable_http_client(f"{server.url}/mcp", http_client=http), **options)
            )

        yield to


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_assistant_keeps_the_ledger_the_schedule_and_memory(connect, ann, bob, mode):
    assistant = connect(ann, mode=mode)
    booked = assistant.call("ledger_insert", amount="412/4", note="dinner")
    assert "103.00" in booked["text"]
    assistant.call("schedule_insert", text="rent", when="tomorrow 8am")
    assistant.call("memory_save", content="I am allergic to peanuts")
    assert assistant.call("memory_search", query="peanuts")["data"][0]["content"] == "I am allergic to peanuts"
    assert (ann.amounts(), ann.reminders(), bob.amounts()) == (["103.00"], [("rent", "2027-06-10T08:00")], [])

    assert assistant.call("undo_change", change_id=booked["change_id"])["status"] == "done"
    assert (ann.amounts(), len(ann.reminders())) == ([], 1)
    assert ann.keeper.audit(ann.id)[-1].tool == "undo_change"


def test_annotations_are_honest_and_nothing_reaches_the_host(connect, new_keeper, ann):
    @tool(Toolset.LEDGER, risk=Risk.READ, title="A plug-in's", tags=("money",))
    def ledger_dump(call: Call) -> None: ...

    ann = ann.on(new_keeper(tools=[ledger_dump]))
    ann.do("ledger_insert", amount="28", note="lunch")
    assistant, ours = connect(ann), {each.name: each for each in ann.keeper.available(ann.id)}
    tools = assistant.tools()
    hints = {name: (each.annotations.read_only_hint, each.annotations.destructive_hint) for name, each in tools.items()}
    assert (hints["ledger_list"], hints["ledger_insert"]) == ((True, False), (False, False))
    assert hints["ledger_delete"] == hints["memory_save"] == hints["proposal_confirm"] == (False, True)
    assert tools["ledger_rate_fetch"].annotations.open_world_hint

    before = ann.export()
    for name, each in tools.items():
        if each.annotations.read_only_hint and not each.annotations.open_world_hint:
            assistant.call(name)
    assert ann.export() == before

    kept_back = {"ledger_dump", "knowledge_add", "import_attachment", "mcp_call_tool", "undo"}
    for name in kept_back | {name for name, each in ours.items() if HOST in each.tags}:
        assert name not in tools
        assert assistant.call(name)["code"] == "call.unknown"


def test_a_key_holds_across_servers_and_is_not_reused(connect, new_keeper, ann):
    first, second = connect(ann), connect(ann.on(new_keeper()))
    lunch = {"amount": "28", "note": "lunch", "idempotency_key": "a"}
    assert first.call("ledger_insert", **lunch) == second.call("ledger_insert", **lunch)
    assert first.call("ledger_insert", **lunch | {"amount": "29"})["code"] == "call.key_reused"
    assert first.call("ledger_insert", **lunch | {"idempotency_key": 7})["code"] == "call.bad_arguments"
    assert ann.amounts() == ["28.00"]


def test_questions_and_proposals_change_nothing_until_answered(connect, ann):
    for text in ("lunch 28", "lunch 30", "lunch 32"):
        ann.say(text)
    assistant = connect(ann)
    asked = assistant.call("ledger_delete", match="lunch")
    assert (asked["status"], len(ann.amounts())) == ("question", 3)
    assistant.call("ledger_delete", **{asked["argument"]: asked["choices"][0]["value"]})

    dropped, wanted = (assistant.call("ledger_delete", match="lunch", scope="all")["proposal_id"] for _ in range(2))
    assistant.call("proposal_reject", proposal_id=dropped)
    assert assistant.call("proposal_confirm", proposal_id=dropped)["code"] == "proposal.gone"
    assert ann.amounts() == ["30.00", "32.00"]
    assert [assistant.call("proposal_confirm", proposal_id=wanted)["status"] for _ in range(2)] == ["done", "done"]
    assert ann.amounts() == []


def test_an_assistant_cannot_say_yes_in_the_users_chat(connect, ann):
    for text in ("lunch 28", "lunch 30", "delete all lunch entries"):
        ann.say(text)
    assert ann.awaiting == "confirmation"
    in_chat = ann.keeper.audit(ann.id)[-1].trace_id
    assert connect(ann).call("proposal_confirm", proposal_id=in_chat)["code"] == "proposal.gone"
    assert len(ann.amounts()) == 2


def test_the_endpoint_takes_only_a_token(ann):
    with Served(ann.keeper) as server:
        asking = {"url": f"{server.url}/mcp", "json": {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}}
        callers = (server.stranger(), server.stranger(Authorization="Bearer wrong"), server.browser(ann))
        assert [each.post(**asking).status_code for each in callers] == [401] * 3
        assert server.client(ann).get(asking["url"], headers={"Accept": "text/event-stream"}).status_code == 405


def test_the_command_serves_on_standard_input_and_output(new_keeper, new_database_url, tmp_path):
    url = new_database_url()
    variables = {"DAYKEEPER_DATABASE_URL": url, "DAYKEEPER_HOME": str(tmp_path)}
    arguments = ["-m", "daykeeper", "mcp", "--user", "ann"]
    with connected(StdioServerParameters(command=sys.executable, args=arguments, env=variables)) as assistant:
        assert "ledger_insert" in assistant.tools()
        assistant.call("ledger_insert", amount="28", note="午饭")
    assert [each["note"] for each in new_keeper(database_url=url).export("ann")["ledger"]] == ["午饭"]
