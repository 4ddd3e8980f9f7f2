"""langgraph.json on two Aegra processes. Either may take a run, whichever of them was asked."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from uuid import uuid4

import httpx
import psycopg
import pytest

from daykeeper import Daykeeper
from daykeeper.tests.app.platform.aegra import Aegra, aegra_python, redis
from daykeeper.tests.app.platform.dev_server import copy_project, eventually, message, say, texts
from daykeeper.tests.support.locked import stopped_at
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import ScriptedModel, says

pytestmark = pytest.mark.platform

TOKENS = {name: name * 24 for name in ("ann", "bob", "cat", "dan")}
JOKE = "Knock knock. Who is there?"


@pytest.fixture(scope="module")
def url(new_database_url):
    aegra_python()
    return new_database_url(empty=True)


@pytest.fixture(scope="module")
def servers(url, tmp_path_factory):
    copy_project(folder := tmp_path_factory.mktemp("aegra"))
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel())
        model.respond = lambda _: says(JOKE)
        variables = {
            "DATABASE_URL": url,
            "REDIS_URL": stack.enter_context(redis(folder)),
            "LEASE_DURATION_SECONDS": "8",
            "HEARTBEAT_INTERVAL_SECONDS": "1",
            "REAPER_INTERVAL_SECONDS": "1",
            "SQLALCHEMY_POOL_SIZE": "3",
            "SQLALCHEMY_MAX_OVERFLOW": "10",
            "LANGGRAPH_MIN_POOL_SIZE": "1",
            "DAYKEEPER_TOKENS": json.dumps(TOKENS),
            "DAYKEEPER_TIMEZONE": "UTC",
            "DAYKEEPER_CURRENCY": "USD",
            "DAYKEEPER_MODEL": "scripted",
            "OPENAI_BASE_URL": model.url,
        }
        # One after the other: Aegra's own first migration takes no lock.
        yield [stack.enter_context(Aegra(folder, **variables)) for _ in range(2)]


@pytest.fixture(scope="module")
def terminal(url, servers):
    with Daykeeper(database_url=url, timezone="UTC", currency="USD") as keeper:
        yield keeper


@pytest.fixture
def ann(servers):
    return servers[0].client(TOKENS["ann"])


@pytest.fixture
def bob(servers):
    return servers[1].client(TOKENS["bob"])


def bearer(name):
    return {"Authorization": f"Bearer {TOKENS[name]}"}


def ask(url, query, *values):
    with psycopg.connect(url) as connection:
        return [row[0] for row in connection.execute(query, values)]


def checkpoints(url, thread):
    return ask(url, "SELECT count(*) FROM daykeeper.checkpoints WHERE thread_id = %s", thread)[0]


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer 口令".encode()}])
def test_without_a_token_nobody_is_admitted(servers, headers):
    refused = servers[0].http.post("/threads", json={}, headers=headers)
    assert (refused.status_code, "tokens" in refused.text) == (401, True)


def test_only_the_token_says_whose_run_it_is(terminal, bob):
    others = {"user_id": "ann"}
    say(bob, bob.threads.create()["thread_id"], "taxi 77", context=others, config={"configurable": others})
    assert ("77.00" in Person(terminal, "bob").amounts(), "77.00" in Person(terminal, "ann").amounts()) == (True, False)


def test_a_thread_is_only_its_users_even_if_aegra_does_not_know_it(servers, ann):
    known, unknown, http = ann.threads.create()["thread_id"], "begun-in-the-web-app", servers[1].http
    say(ann, known, "lunch 12")
    sent = {"text": "lunch 13", "thread": unknown}
    http.post("/api/v1/chat/messages", json=sent, headers=bearer("ann")).raise_for_status()

    for thread in (known, unknown):
        run = {"assistant_id": "daykeeper", "input": message("undo")}
        assert http.post("/threads", json={"thread_id": thread}, headers=bearer("bob")).status_code == 409
        assert http.post(f"/threads/{thread}/runs/wait", json=run, headers=bearer("bob")).status_code == 404
        for method, path in (("GET", "/state"), ("GET", "/history"), ("GET", "/runs"), ("DELETE", "")):
            assert http.request(method, f"/threads/{thread}{path}", headers=bearer("bob")).status_code == 404

    ann.threads.create(thread_id=unknown)
    assert (texts(ann, known)[0], texts(ann, unknown)[0]) == ("lunch 12", "lunch 13")


def test_the_store_and_crons_are_closed_and_assistants_are_read_only(ann):
    for refused in (
        lambda: ann.store.put_item(["notes"], "key", {}),
        lambda: ann.crons.create("daykeeper", schedule="0 9 * * *", input=message("lunch 1")),
        lambda: ann.assistants.create("daykeeper"),
    ):
        with pytest.raises(httpx.HTTPStatusError) as raised:
            refused()
        assert raised.value.response.status_code == 403
    [assistant] = ann.assistants.search()
    assert "messages" in ann.assistants.get_schemas(assistant["assistant_id"])["input_schema"]["properties"]


def test_the_web_app_is_served_ahead_of_aegras_cors_and_log(servers):
    http, studio = servers[0].http, {"Origin": "https://smith.langchain.com"}
    assert "<html" in http.get("/", headers={"Accept": "text/html"}).text
    assert http.get("/").json()["status"] == "running"
    assert http.get("/api/v1/account/export").status_code == 401
    assert "access-control-allow-origin" in http.get("/info", headers=studio).headers
    assert (
        "access-control-allow-origin" not in http.get("/api/v1/account/export", headers=studio | bearer("ann")).headers
    )


@pytest.mark.parametrize(("text", "reply", "least"), [("coffee 4", "4.00", 1), ("tell me a joke", JOKE, 2)])
def test_a_reply_is_streamed_once(ann, text, reply, least):
    options = {"input": message(text), "stream_mode": "messages-tuple", "stream_subgraphs": True}
    parts = ann.runs.stream(ann.threads.create()["thread_id"], "daykeeper", **options)
    pieces = [part.data[0]["content"] for part in parts if part.event.startswith("messages")]
    assert ("".join(pieces).count(reply), len(pieces) >= least) == (1, True), pieces


def test_a_proposal_is_answered_through_the_other_process(servers, terminal):
    first, second = (server.client(TOKENS["bob"]) for server in servers)
    thread = first.threads.create()["thread_id"]
    say(first, thread, "tea 3, cake 5")
    assert first.runs.wait(thread, "daykeeper", input=message("delete today's entries"))["awaiting"]
    say(second, thread, "yes")
    assert not {"3.00", "5.00"} & set(Person(terminal, "bob").amounts())


def test_an_export_is_a_download_whatever_the_context_says(ann):
    say(ann, thread := ann.threads.create()["thread_id"], "lunch 16")
    state = ann.runs.wait(thread, "daykeeper", input=message("export my ledger as Excel"), context={"remote": False})
    assert "/api/v1/ledger/export?format=xlsx" in json.dumps(state["cards"])


def test_the_workers_fire_a_reminder_once(terminal, ann):
    say(ann, ann.threads.create()["thread_id"], "remind me in 1 second to stretch")
    assert [text for text, _, _ in eventually(Person(terminal, "ann").notifications)] == ["stretch"]


def test_a_deleted_thread_and_a_run_without_one_leave_no_checkpoint(url, ann):
    def threads():
        return set(ask(url, "SELECT thread_id FROM daykeeper.checkpoints"))

    before = threads()
    say(ann, thread := ann.threads.create()["thread_id"], "lunch 14")
    assert threads() == before | {thread}
    ann.threads.delete(thread)
    assert "15" in say(ann, None, "lunch 15")
    eventually(lambda: threads() == before)


def test_runs_of_one_thread_at_once_lose_and_double_nothing(url, servers, terminal):
    clients, amounts = [server.client(TOKENS["cat"]) for server in servers], range(1, 31)
    thread = clients[0].threads.create()["thread_id"]

    def send(amount, client):
        sent = {"messages": [{"role": "user", "content": f"lunch {amount}", "id": f"m{amount}"}]}
        return client.runs.wait(thread, "daykeeper", input=sent)["messages"][-1]["content"]

    with ThreadPoolExecutor(8) as pool:
        replies = [[pool.submit(send, amount, client) for client in clients] for amount in amounts]
    for amount, (one, other) in zip(amounts, replies, strict=True):
        assert one.result() == other.result() and f"{amount}.00" in one.result()

    assert sorted(map(float, Person(terminal, "cat").amounts())) == list(amounts)
    assert all(thread in server.log and "Worker picked up run" in server.log for server in servers)
    # Each checkpoint follows from the one before it, so no turn was run beside another.
    history = clients[1].threads.get_history(thread, limit=100)
    ids = [each["checkpoint"]["checkpoint_id"] for each in history]
    assert [each["parent_checkpoint"]["checkpoint_id"] for each in history[:-1]] == ids[1:]
    assert (len(texts(clients[1], thread)), checkpoints(url, thread) < 30) == (20, True)
    assert ask(url, "SELECT count(*) FROM public.checkpoints") == [0]


def test_the_run_of_a_killed_process_is_finished_once_by_the_other_which_then_stops_cleanly(url, servers, terminal):
    """The message has no id, and Aegra starts its run again by itself."""
    dan, thread = Person(terminal, "dan"), str(uuid4())
    with stopped_at(url, "UPDATE", "turns", "NEW.reply IS NOT NULL") as reached:
        run = servers[0].client(TOKENS["dan"]).runs.create(thread, "daykeeper", input=message("lunch 28"))["run_id"]
        reached()
        assert dan.amounts() == ["28.00"]
        [worker] = ask(url, "SELECT claimed_by FROM runs WHERE run_id = %s", run)
        survivor, victim = sorted(servers, key=lambda server: f"-{server.process.pid}-" in worker)
        victim.process.kill()
        victim.process.wait()

    client = survivor.client(TOKENS["dan"])
    assert "28.00" in client.runs.join(thread, run)["messages"][-1]["content"]
    assert (dan.amounts(), len(texts(client, thread))) == (["28.00"], 2)
    survivor.process.terminate()
    survivor.process.wait(120)
    assert "Application shutdown complete" in survivor.log
