"""`langgraph dev` as a newcomer runs it: no .env, no token, the private cluster. The requests are Studio's."""

import pytest

from daykeeper import Daykeeper
from daykeeper.domain.people.access.credentials import Credentials
from daykeeper.tests.app.platform.dev_server import STUDIO, DevServer, eventually, message, say, texts
from daykeeper.tests.support.scripted_model import ScriptedModel, calls, says

pytestmark = pytest.mark.platform

DOMAINS = {"ledger", "schedule", "memory", "conversation"}
STORY = "Once upon a time, there was a ledger. It balanced, and all was well."


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    def respond(request):
        routing = any(tool["function"]["name"] == "route" for tool in request.get("tools", []))
        task = {"domain": "conversation", "text": "tell me a story", "goal": "talk"}
        return calls("route", tasks=[task]) if routing else says(STORY)

    folder = tmp_path_factory.mktemp("dev")
    with ScriptedModel() as model:
        model.respond = respond
        # The home is inside the watched folder, the worst place for hot reloading.
        settings = {"DAYKEEPER_HOME": str(folder / "home"), "OPENAI_BASE_URL": model.url, "DAYKEEPER_MODEL": "scripted"}
        with DevServer(folder, **settings) as server:
            yield server
    assert "Blocking call" not in server.log
    assert "Reloading" not in server.log


@pytest.fixture
def studio(server):
    return server.client(**STUDIO)


@pytest.fixture
def thread(studio):
    return studio.threads.create()["thread_id"]


@pytest.fixture
def assistant(studio):
    return studio.assistants.search(graph_id="daykeeper", metadata={"created_by": "system"})[0]["assistant_id"]


@pytest.fixture
def terminal(server):
    """Another process on the same home, with no workers of its own."""
    with Daykeeper(home=server.folder / "home") as keeper:
        yield keeper


def test_studio_gets_a_chat_input_and_a_form_for_the_context(studio, assistant):
    schemas = studio.assistants.get_schemas(assistant)
    assert schemas["input_schema"]["required"] == ["messages"]
    for name in ("input_schema", "output_schema", "state_schema"):
        messages = schemas[name]["properties"]["messages"]
        assert messages["type"] == "array"
        assert {"$ref": "#/$defs/HumanMessage"} in messages["items"]["oneOf"]
    assert "disabled_tools" in schemas["context_schema"]["properties"]


def test_studio_draws_the_four_subgraphs_with_their_insides(studio, assistant):
    nodes = {node["id"] for node in studio.assistants.get_graph(assistant, xray=True)["nodes"]}
    assert nodes >= {"router", "reply", *(f"{domain}:{node}" for domain in DOMAINS for node in ("plan", "tools"))}
    assert studio.assistants.get_subgraphs(assistant, recurse=True).keys() == DOMAINS


def test_a_turn_is_studios_and_is_checkpointed_in_our_postgres(studio, thread, terminal):
    reply = say(studio, thread, "lunch 12.50")
    assert "12.50" in [entry["amount"] for entry in terminal.export("studio")["ledger"]]
    saved = terminal.graph.get_state({"configurable": {"thread_id": thread}}).values["messages"]
    assert [each.content for each in saved] == ["lunch 12.50", reply]


def test_the_owners_data_needs_the_owners_token(server, studio, thread, terminal):
    terminal.call("owner", "memory_save", content="my locker code is 4711")
    with terminal.unit("owner") as unit:
        _, token = Credentials(unit.connection, unit.moment).make_token("owner", "studio")
    owner = server.client(**STUDIO, authorization=f"Bearer {token}")
    own = owner.threads.create()["thread_id"]
    assert "4711" in say(owner, own, "what do you remember about me?")
    assert "4711" not in say(studio, thread, "what do you remember about me?")
    for path in (f"/threads/{own}/state", f"/internal/debug/thread/{own}"):
        assert server.request("GET", path).status_code == 404
    assert (server.folder / ".langgraph_api").stat().st_mode & 0o777 == 0o700


def test_the_context_that_studio_edits_reaches_the_run(studio, thread, terminal):
    edited = studio.assistants.create("daykeeper", context={"disabled_tools": ["memory_save"]})
    studio.runs.wait(thread, edited["assistant_id"], input=message("remember that I like tea"))
    assert terminal.export("studio")["memories"] == []
    say(studio, thread, "remember that I like tea")
    assert len(terminal.export("studio")["memories"]) == 1


def streamed(studio, thread, text):
    parts = studio.runs.stream(
        thread, "daykeeper", input=message(text), stream_mode=["messages-tuple", "debug"], stream_subgraphs=True
    )
    return [part.data[0]["content"] for part in parts if part.event.startswith("messages")]


def test_a_receipt_is_streamed_once(studio, thread):
    assert "".join(streamed(studio, thread, "taxi 35")) == texts(studio, thread)[-1]


def test_a_models_words_are_streamed_in_pieces(studio, thread):
    pieces = streamed(studio, thread, "tell me a story")
    assert len(pieces) > 1
    assert "".join(pieces) == STORY


def test_a_run_needs_no_thread(studio):
    assert "7.25" in say(studio, None, "coffee 7.25")


def test_the_server_fires_reminders(studio, thread, terminal):
    say(studio, thread, "remind me in 3 seconds to stretch")
    assert [each["text"] for each in eventually(lambda: terminal.export("studio")["notifications"])] == ["stretch"]


def test_only_studios_page_passes_cors(server):
    def preflight(origin):
        asking = {"origin": origin, "access-control-request-method": "POST"}
        return server.request("OPTIONS", "/threads", headers=asking).headers.get("access-control-allow-origin")

    assert preflight(STUDIO["origin"]) == STUDIO["origin"]
    assert preflight("https://elsewhere.example") is None


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://elsewhere.example", "content-type": "text/plain"},
        {"origin": "null"},
        {"origin": "http://localhost:3000"},
        {"host": "rebound.example", "origin": "http://rebound.example"},
        {"x-forwarded-for": "127.0.0.1"},
    ],
)
def test_another_page_or_a_proxy_is_not_admitted(server, headers):
    refusal = server.request("POST", "/threads/search", content="{}", headers=headers)
    assert refusal.status_code == 401
    assert "DAYKEEPER_TOKENS" in refusal.text
    assert server.request("POST", "/internal/truncate", headers=headers).status_code == 404


def test_the_cluster_stops_with_the_server_and_a_thread_outlives_both(server, studio, thread):
    reply = say(studio, thread, "dinner 48")
    running = server.folder / "home/postgres/data/postmaster.pid"
    assert running.exists()
    server.stop()
    assert not running.exists()

    server.start()
    studio = server.client(**STUDIO)
    assert texts(studio, thread) == ["dinner 48", reply]
    assert "48.00" in say(studio, thread, "undo")
