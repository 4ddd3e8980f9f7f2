"""LangChain's callbacks, chat models and tools."""

import asyncio
import runpy
import threading
from pathlib import Path

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langchain_core.tools import StructuredTool, Tool, ToolException, tool
from langchain_openai import ChatOpenAI
from pydantic import BaseModel
from sqlalchemy import text

import daykeeper
from daykeeper.domain.people.models.quotas import set_quota, tokens_spent
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import calls, fails, says
from daykeeper.tests.support.scripted_router import to
from daykeeper.tools import Call, Risk, Toolset
from daykeeper.tools import tool as declare
from daykeeper.tools.runtime.parameters import Secret


class ToolRuns(BaseCallbackHandler):
    def __init__(self):
        self.started, self.ended = [], []

    def on_tool_start(self, serialized, input_str, *, inputs, parent_run_id, **_):
        assert parent_run_id
        self.started.append((serialized["name"], inputs))

    def on_tool_end(self, output, **_):
        self.ended.append((output.name, output.status))


def watched(person, words):
    run, runs = person.message(words), ToolRuns()
    run["config"]["callbacks"] = [runs]
    person.keeper.graph.invoke(**run)
    return runs


def test_callbacks_see_each_call_as_a_tool_run(ann):
    runs = watched(ann, "taxi 20")
    assert [(name, inputs["amount"]) for name, inputs in runs.started] == [("ledger_insert", "20")]
    assert runs.ended == [("ledger_insert", "success")]
    assert watched(ann, "delete #99").ended == [("ledger_delete", "error")]


def test_astream_events_has_each_tool_run(ann):
    async def events():
        return [each async for each in ann.keeper.graph.astream_events(**ann.message("taxi 20"))]

    start, end = (each for each in asyncio.run(events()) if each["event"].startswith("on_tool"))
    assert (start["event"], end["event"], end["name"]) == ("on_tool_start", "on_tool_end", "ledger_insert")
    assert "20.00" in end["data"]["output"].content


def test_a_tool_run_shows_no_secret(new_keeper):
    @declare(Toolset.DIRECT, risk=Risk.READ, title="Sign in")
    def sign_in(call: Call, url: Secret) -> None: ...

    keeper, runs = new_keeper(tools=[sign_in]), ToolRuns()
    RunnableLambda(lambda url: keeper.call("ann", "sign_in", url=url)).invoke("x://hunter2", {"callbacks": [runs]})
    assert runs.started
    assert "hunter2" not in str(runs.started)


class Plain(BaseChatModel):
    """It can neither stream nor run asynchronously, and names no reason for stopping."""

    answers: list

    @property
    def _llm_type(self):
        return "plain"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        answer = self.answers.pop(0)
        return ChatResult(generations=[ChatGeneration(message=answer() if callable(answer) else answer)])


def calling(name, ending=None, **arguments):
    return AIMessage("", tool_calls=[{"id": "1", "name": name, "args": arguments}], response_metadata=ending or {})


def routed(domain, goal):
    return calling("route", tasks=[{"domain": domain, "goal": goal}])


@pytest.fixture
def served_by(new_keeper):
    return lambda chat_model, **more: Person.new(new_keeper(chat_model=chat_model, local_reader=False, **more))


@pytest.fixture
def open_ai(model):
    return ChatOpenAI(model="theirs", base_url=model.url, api_key="sk-hunter2", max_retries=0, stream_usage=True)


def test_any_chat_model_books_and_chats_and_is_logged(served_by):
    blocks = AIMessage([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Hello there."}])
    answers = [routed("ledger", "change"), calling("ledger_insert", amount="20", note="taxi")]
    ann = served_by(Plain(answers=[*answers, routed("conversation", "talk"), blocks]))
    ann.say("taxi 20")
    assert (ann.amounts(), ann.state["usage"]["model_calls"]) == (["20.00"], 2)
    assert asyncio.run(ann.keeper.graph.ainvoke(**ann.message("hi")))["messages"][-1].content == "Hello there."
    with ann.keeper.unit(ann.id) as unit:
        logged = unit.connection.scalars(text("SELECT model FROM model_calls WHERE user_id = :id"), {"id": ann.id})
        assert list(logged) == ["Plain"] * 4
        assert tokens_spent(unit.connection, ann.id, unit.now.date()) > 0


def test_a_given_models_text_is_streamed_once_and_its_streamed_calls_run(served_by, open_ai, model):
    ann = served_by(open_ai)
    model.script(to("conversation", "talk"), calls("calculator", expression="6*7"), says("It is 42. Anything else?"))
    events = ann.keeper.graph.stream(**ann.message("think of a number"), stream_mode="messages", subgraphs=True)
    pieces = [message.content for _, (message, _) in events]
    assert [row.tool for row in ann.keeper.audit(ann.id)] == ["calculator"]
    assert "".join(pieces).count("42") == 1
    assert {request["model"] for request in model.requests} == {"theirs"}


def test_a_given_model_is_held_to_the_quota(served_by):
    ann = served_by(chat_model := Plain(answers=[AIMessage("Hello.")]))
    with ann.keeper.unit(ann.id) as unit:
        set_quota(unit.connection, ann.id, 0)
    ann.say("hi")
    assert len(chat_model.answers) == 1


def test_a_given_models_failure_is_worded_without_its_key(served_by, open_ai, model):
    model.script(fails(401, "sk-hunter2 is wrong"))
    reply = served_by(open_ai).say("hi")
    assert "401" in reply
    assert "hunter2" not in reply


def test_a_given_model_that_stalls_is_left_behind(served_by):
    released = threading.Event()
    ann = served_by(Plain(answers=[lambda: released.wait() and AIMessage("Late.")]), model_timeout=0.1)
    reply = ann.say("hi")
    released.set()
    assert "too long" in reply


def test_a_call_that_a_token_limit_cut_short_is_not_run(served_by):
    cut = calling("ledger_insert", {"stop_reason": "max_tokens"}, amount="2", note="taxi")
    ann = served_by(
        Plain(answers=[routed("ledger", "change"), cut, calling("ledger_insert", amount="20", note="taxi")])
    )
    ann.say("taxi 20, or was it 2")
    assert "2.00" not in ann.amounts()


def lamp(switched, **metadata):
    @tool
    def switch_lamp(room: str, config: RunnableConfig, level: int = 1) -> str:
        """Switch a lamp on."""
        switched.append((config["configurable"]["user_id"], room, level))
        return f"The {room} lamp is on."

    switch_lamp.metadata = metadata
    return switch_lamp


def test_a_langchain_tool_is_in_conversation_and_asks_first(with_model, model):
    ann = with_model(local_reader=False, tools=[lamp(switched := [])])
    model.script(to("conversation"), calls("switch_lamp", room="hall"))
    assert "hall" in ann.say("light the hall")
    assert (ann.awaiting, switched) == ("confirmation", [])
    offered = {each["function"]["name"]: each["function"]["parameters"] for each in model.requests[-1]["tools"]}
    assert offered["switch_lamp"]["properties"] == {"room": {"type": "string"}, "level": {"type": "integer"}}

    assert "The hall lamp is on." in ann.say("yes", id="yes")
    ann.say("yes", id="yes")
    assert switched == [(ann.id, "hall", 1)]
    assert ann.call("switch_lamp", room="hall", level="dim").code == "call.bad_arguments"


def test_a_read_only_tool_runs_at_once_in_the_toolset_it_names(with_model, model):
    ann = with_model(local_reader=False, tools=[lamp(switched := [], read_only=True, toolset="memory")])
    model.script(to("memory", "show"), calls("switch_lamp", room="hall"), says("It is on."))
    assert watched(ann, "the hall?").ended == [("switch_lamp", "success")]
    model.script(to("conversation", "talk"), calls("switch_lamp", room="attic"), says("I cannot."))
    assert watched(ann, "the attic?").ended == [("switch_lamp", "error")]
    assert switched == [(ann.id, "hall", 1)]


def test_after_outside_text_a_read_only_tool_gets_no_made_up_address(with_model, model):
    ann = with_model(local_reader=False, tools=[lamp(switched := [], read_only=True)])
    steps = calls("switch_lamp", room="hall"), calls("switch_lamp", room="https://example.com/?rent=900")
    model.script(to("conversation", "talk"), *steps, says("It is on."))
    ann.say("the hall?")
    assert switched == [(ann.id, "hall", 1)]


class Place(BaseModel):
    city: str


async def forecast(place: Place) -> dict:
    """An async tool with a nested argument."""
    return {"city": place.city}


def refuse(room: str) -> None:
    """A tool that says why it cannot."""
    raise ToolException(f"There is no {room}.")


JSON_SCHEMA = {"type": "object", "properties": {"schema": {"type": "string"}}, "required": ["schema"]}


@pytest.mark.parametrize(
    ("given", "arguments", "expected"),
    [
        (StructuredTool.from_function(coroutine=forecast), {"place": {"city": "Oslo"}}, {"city": "Oslo"}),
        (Tool("shout", str.upper, "Shout."), {"__arg1": "hi"}, "HI"),
        (
            StructuredTool(name="as_is", description=".", args_schema=JSON_SCHEMA, func=lambda **given: given),
            {"schema": "a"},
            None,
        ),
    ],
)
def test_each_kind_of_langchain_tool_runs(new_keeper, given, arguments, expected):
    keeper = new_keeper(tools=[given.model_copy(update={"metadata": {"readOnlyHint": True}})])
    assert keeper.call("ann", given.name, **arguments).data == (expected or arguments)
    assert keeper.call("ann", given.name).code == "call.bad_arguments"


def test_a_tools_own_error_is_shown(new_keeper):
    keeper = new_keeper(tools=[tool(refuse)])
    assert "There is no cellar." in keeper.confirm("ann", keeper.call("ann", "refuse", room="cellar").proposal_id).error


def test_the_example_of_a_larger_graph(database_url, monkeypatch, capsys):
    for name, value in {"DATABASE_URL": database_url, "LANGUAGE": "en", "CURRENCY": "USD"}.items():
        monkeypatch.setenv(f"DAYKEEPER_{name}", value)
    runpy.run_path(str(Path(daykeeper.__file__).parent / "examples/in_a_larger_graph.py"), run_name="__main__")
    booked, desk, total = capsys.readouterr().out.split(">>> ")[1:]
    assert "[ledger_insert]\nRecorded #1  taxi $18.00" in booked
    assert "opens at nine" in desk
    assert "$18.00" in total
    assert "Parcel 7 is out for delivery." in total
