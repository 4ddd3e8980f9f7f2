"""A LangGraph server with tokens: whatever Bob asks of it, Ann's threads stay hers."""

import json
import secrets
from uuid import uuid4

import httpx
import pytest

from daykeeper import Daykeeper
from daykeeper.tests.app.platform.dev_server import STUDIO, DevServer, message, say, texts
from daykeeper.tests.support.manual import blocks

pytestmark = pytest.mark.platform

TOKENS = {user: secrets.token_urlsafe(32) for user in ("ann", "bob", "owner")}
PRIVATE = "remember that my locker is by the window"
RUN = {"assistant_id": "daykeeper", "input": message("lunch 99")}


def bearer(user):
    return {"authorization": f"Bearer {TOKENS[user]}"}


def refusal(action, *arguments, **options):
    with pytest.raises(httpx.HTTPStatusError) as raised:
        action(*arguments, **options)
    return raised.value.response.status_code


@pytest.fixture(scope="module")
def terminal(new_database_url):
    """Another way in to the server's database."""
    with Daykeeper(database_url=new_database_url()) as keeper:
        yield keeper


@pytest.fixture(scope="module")
def server(tmp_path_factory, terminal):
    settings = {"DATABASE_URL": terminal.settings.database_url.get_secret_value(), "TOKENS": json.dumps(TOKENS)}
    variables = {f"DAYKEEPER_{name}": value for name, value in settings.items()}
    with DevServer(tmp_path_factory.mktemp("users"), "--no-reload", **variables) as server:
        yield server
    assert "Blocking call" not in server.log
    assert not any(token in server.log for token in TOKENS.values())


@pytest.fixture(scope="module")
def ann(server):
    return server.client(**bearer("ann"))


@pytest.fixture(scope="module")
def bob(server):
    return server.client(**bearer("bob"))


@pytest.fixture(scope="module")
def hers(ann):
    thread = ann.threads.create()["thread_id"]
    say(ann, thread, PRIVATE)
    return thread


@pytest.fixture
def his(bob):
    return bob.threads.create()["thread_id"]


def said_in_terminal(terminal, thread_id):
    terminal.graph.invoke(message(PRIVATE), {"configurable": {"thread_id": thread_id}}, context={"user_id": "ann"})
    return thread_id


def amounts(terminal, user):
    return [entry["amount"] for entry in terminal.export(user)["ledger"]]


@pytest.mark.parametrize("headers", [{}, STUDIO, {"authorization": "Bearer wrong"}, {"authorization": TOKENS["ann"]}])
def test_without_a_token_nobody_is_admitted(server, headers):
    assert server.request("POST", "/threads/search", json={}, headers=headers).status_code == 401


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/threads/{thread}", None),
        ("PATCH", "/threads/{thread}", {"metadata": {"owner": "bob"}}),
        ("DELETE", "/threads/{thread}", None),
        ("POST", "/threads/{thread}/copy", None),
        ("GET", "/threads/{thread}/state", None),
        ("POST", "/threads/{thread}/state", {"values": message("hello"), "as_node": "reply"}),
        ("POST", "/threads/{thread}/state/checkpoint", {"checkpoint": {}}),
        ("GET", "/threads/{thread}/history", None),
        ("POST", "/threads/{thread}/history", {}),
        ("GET", "/threads/{thread}/stream", None),
        ("POST", "/threads/{thread}/stream/events", {"channels": ["values"], "since": 0}),
        ("POST", "/threads/{thread}/commands", {"id": 1, "method": "run.start", "params": RUN}),
        ("GET", "/threads/{thread}/runs", None),
        ("POST", "/threads/{thread}/runs", RUN),
        ("POST", "/threads/{thread}/runs/wait", RUN | {"if_not_exists": "create"}),
        ("POST", "/threads/{thread}/runs/stream", RUN),
        ("GET", "/threads/{thread}/runs/{run}", None),
        ("GET", "/threads/{thread}/runs/{run}/join", None),
        ("GET", "/threads/{thread}/runs/{run}/stream", None),
        ("POST", "/threads/{thread}/runs/{run}/cancel?action=rollback", None),
        ("DELETE", "/threads/{thread}/runs/{run}", None),
        ("DELETE", "/threads/{his}/runs/{run}", None),
        ("POST", "/threads", {"thread_id": "{thread}", "if_exists": "do_nothing"}),
        ("POST", "/threads/prune", {"thread_ids": ["{thread}"]}),
        ("POST", "/threads/search", {"ids": ["{thread}"], "metadata": {"owner": "ann"}}),
        ("GET", "/internal/debug/thread/{thread}", None),
        ("POST", "/internal/truncate", None),
    ],
)
def test_no_route_shows_or_changes_anothers_thread(server, ann, hers, his, method, path, body):
    def as_she_sees_it():
        return ann.threads.get(hers), ann.threads.get_history(hers), ann.runs.list(hers)

    before = as_she_sees_it()
    path = path.format(thread=hers, run=before[2][0]["run_id"], his=his)
    content = None if body is None else json.dumps(body).replace("{thread}", hers)
    answer = server.request(method, path, content=content, headers=bearer("bob"))
    assert answer.status_code < 500 and answer.status_code != 422
    assert "locker" not in answer.text
    assert as_she_sees_it() == before


def test_a_search_finds_only_ones_own_threads(ann, bob, hers, his):
    assert hers in [each["thread_id"] for each in ann.threads.search(limit=1000)]
    assert {each["metadata"]["owner"] for each in bob.threads.search(limit=1000)} == {"bob"}
    assert bob.threads.count(metadata={"owner": "ann"}) == 0


def test_a_thread_cannot_be_pushed_on_another_user(ann, bob):
    thread = bob.threads.create(metadata={"owner": "ann"})["thread_id"]
    bob.threads.update(thread, metadata={"owner": "ann"})
    by_run = str(uuid4())
    say(bob, by_run, "what time is it", if_not_exists="create", metadata={"owner": "ann"})
    assert [refusal(ann.threads.get, each) for each in (thread, by_run)] == [404, 404]


def test_a_thread_that_only_our_tables_know_is_still_its_users(terminal, ann, bob):
    thread = said_in_terminal(terminal, str(uuid4()))
    assert refusal(bob.threads.create, thread_id=thread) == 409
    assert refusal(bob.runs.create, thread, "daykeeper", input=message("hello"), if_not_exists="create") == 404
    assert refusal(bob.threads.get_state, thread) == 404
    assert refusal(bob.threads.delete, thread) == 404

    ann.threads.create(thread_id=thread)
    assert texts(ann, thread)[0] == PRIVATE


@pytest.mark.parametrize("spell", [lambda id: id.hex, lambda id: str(id).upper()], ids=["hex", "upper case"])
def test_another_spelling_of_a_uuid_is_no_way_in(terminal, bob, spell):
    thread = said_in_terminal(terminal, spell(uuid4()))
    bob.threads.create(thread_id=thread, supersteps=[{"updates": [{"values": message("mine"), "as_node": "reply"}]}])
    assert texts(bob, thread) == ["mine"]
    assert "locker" not in str(bob.threads.get_history(thread))
    bob.threads.delete(thread)
    assert len(terminal.graph.get_state({"configurable": {"thread_id": thread}}).values["messages"]) == 2


def test_only_the_token_says_whose_run_it_is(server, terminal, hers, his):
    claims = {"user_id": "ann", "langgraph_auth_user": {"identity": "ann"}, "langgraph_auth_user_id": "ann"}
    bob = server.client(**bearer("bob"), **STUDIO)
    say(bob, his, "taxi 11", context=claims)
    say(bob, his, "taxi 12", config={"configurable": claims | {"thread_id": hers}})
    say(bob, None, "taxi 13", config={"configurable": claims | {"thread_id": hers}})
    assert {"11.00", "12.00", "13.00"} <= set(amounts(terminal, "bob"))
    assert not {"11.00", "12.00", "13.00"} & set(amounts(terminal, "ann") + amounts(terminal, "owner"))
    assert "locker" not in str(texts(bob, his))


def test_state_that_a_caller_writes_cannot_name_anothers_turn(ann, bob, hers, his):
    number = int(ann.threads.get_state(hers)["values"]["messages"][1]["id"].removeprefix("reply-"))
    turn = {"id": number, "thread_id": hers, "text": "", "received_at": "2027-01-01T00:00Z", "memo": {}, "routing": {}}
    command = {"update": {"turn": turn, "results": {}}, "goto": "reply"}
    assert "locker" not in str(bob.runs.wait(his, "daykeeper", command=command, raise_error=False))


def test_a_copy_is_its_users_and_goes_its_own_way(terminal, ann, bob, hers):
    copy = ann.threads.copy(hers)["thread_id"]
    assert refusal(bob.threads.get_state, copy) == 404
    with pytest.raises(PermissionError):
        terminal.graph.invoke(message("hello"), {"configurable": {"thread_id": copy}}, context={"user_id": "bob"})

    reply = say(ann, copy, "coffee 4")
    assert texts(ann, copy) == [*texts(ann, hers), "coffee 4", reply]
    assert amounts(terminal, "ann") == ["4.00"]


def test_a_user_deletes_their_own_run_and_thread(terminal, bob, his):
    say(bob, his, "what time is it")
    bob.runs.delete(his, bob.runs.list(his)[0]["run_id"])
    bob.threads.delete(his)
    assert terminal.graph.get_state({"configurable": {"thread_id": his}}).values == {}


def test_all_read_the_assistants_and_only_the_owner_changes_them(server, bob):
    shared = server.client(**bearer("owner")).assistants.create("daykeeper", name="Shared")["assistant_id"]
    assert bob.assistants.get(shared)["name"] == "Shared"
    assert refusal(bob.assistants.create, "daykeeper") == 403
    assert refusal(bob.assistants.update, shared, name="Mine") == 403
    assert refusal(bob.assistants.set_latest, shared, 1) == 403
    assert refusal(bob.assistants.delete, shared) == 403


def test_the_store_and_crons_are_closed(bob):
    assert refusal(bob.store.put_item, ["notes"], "key", {}) == 403
    assert refusal(bob.store.list_namespaces) == 403
    assert refusal(bob.crons.create, "daykeeper", schedule="0 9 * * *", input=message("hello")) == 403
    assert refusal(bob.crons.search) == 403


def test_the_manuals_client_runs(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    [example], names = blocks("docs/reference/deployment.md", "python"), {"url": server.url, "token": TOKENS["owner"]}
    exec(example, names)
    names["client"].close()
    assert "12.50" in names["state"]["messages"][-1]["content"]
