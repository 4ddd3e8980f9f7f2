import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.config import get_stream_writer
from langgraph.graph import START, MessagesState, StateGraph

from daykeeper.adapters.answer import VisibleText
from daykeeper.tests.support.scripted_model import answers, calls, calls_many, chunk, says, streams

HI = [HumanMessage("hi")]
TOOL = {"type": "function", "function": {"name": "add", "description": "Add.", "parameters": {"type": "object"}}}


def raw_call(arguments, **fields):
    return {"type": "function", "function": {"name": "add", "arguments": arguments}, **fields}


def test_text_comes_back_with_its_usage(server, ask):
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}}
    server.script(answers({"content": "你好, a < b <"}, usage=usage))
    answer = ask()
    assert type(answer) is AIMessage
    assert answer.content == "你好, a < b <"
    assert answer.usage_metadata["total_tokens"] == 11
    assert answer.usage_metadata["input_token_details"] == {"cache_read": 4}


def test_tools_are_bound_plainly(server, ask):
    server.script(calls("add", name="午饭", amount=28.5))
    answer = ask(tools=[TOOL])
    assert [(call["name"], call["args"]) for call in answer.tool_calls] == [("add", {"name": "午饭", "amount": 28.5})]
    assert server.requests[0]["tools"] == [TOOL]
    assert not {"tool_choice", "response_format"} & server.requests[0].keys()


@pytest.mark.parametrize("broken", ['{"amount": "12', '{"amount": 12', "[1]", '{"a": NaN}', '{"a": 1e999}', "{}{}"])
def test_broken_arguments_are_never_repaired(server, ask, broken):
    server.script(calls_many(("add", broken), ("add", "")))
    answer = ask()
    assert [call["args"] for call in answer.invalid_tool_calls] == [broken]
    assert [call["args"] for call in answer.tool_calls] == [{}]


@pytest.mark.parametrize("arguments", ["", '{"amount": "12"}'])
def test_a_call_cut_by_the_token_limit_is_invalid_even_if_it_parses(server, ask, arguments):
    server.script(answers({"tool_calls": [raw_call("{}"), raw_call(arguments)]}, finish="length"))
    answer = ask()
    assert (len(answer.tool_calls), len(answer.invalid_tool_calls)) == (1, 1)


def test_broken_arguments_are_not_sent_back(server, connect):
    server.script(calls_many(("add", '{"a'), ("add", {"a": 1})), says("ok"))
    model = connect()
    answer = model.ask(HI)
    results = [ToolMessage("…", tool_call_id=call["id"]) for call in answer.tool_calls + answer.invalid_tool_calls]
    model.ask([*HI, answer, *results])
    sent = server.requests[1]["messages"][1]["tool_calls"]
    assert [call["function"]["arguments"] for call in sent] == ['{"a": 1}', "{}"]


def test_call_ids_are_unique_in_the_whole_history(server, ask):
    earlier = AIMessage("", tool_calls=[{"id": "old", "name": "add", "args": {}}])
    ids = [{}, {"id": "same"}, {"id": "same"}, {"id": "old"}]
    server.script(answers({"tool_calls": [raw_call("{}", **fields) for fields in ids]}))
    answer = ask([*HI, earlier, ToolMessage("ok", tool_call_id="old")])
    assert len({call["id"] for call in answer.tool_calls} - {"old", "", None}) == 4


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize(
    "pieces",
    [
        [raw_call('{"a": 1}'), raw_call('{"a": 2}')],
        [raw_call({"a": 1}, index=0, id="x"), raw_call({"a": 2}, index=0, id="y")],
        [raw_call('{"a"', index=0, id="x"), raw_call(": 1}", index=0, id="x"), raw_call('{"a": 2}', index=1)],
        [raw_call('{"a"', index=0), raw_call('{"a": 2}', index=1), {"index": 0, "function": {"arguments": ":1}"}}],
    ],
    ids=["no index", "one index", "repeated name", "interleaved"],
)
def test_irregular_streams_keep_their_calls_apart(server, connect, pieces):
    server.script(streams([*(chunk({"tool_calls": [piece]}) for piece in pieces), chunk({}, "tool_calls")]))
    assert [call["args"] for call in connect().ask(HI, on_text=print).tool_calls] == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize(
    ("said", "seen"), [("<think>hm</think>\n\nYes", "Yes"), ("A<think>x</think>B<think>never closed", "AB")]
)
def test_thinking_is_hidden(server, ask, said, seen):
    server.script(says(said))
    assert ask().content == seen


def test_thinking_opened_by_the_chat_template_is_hidden(server, connect):
    server.script(says("hm</think>\nYes"))
    assert connect().ask(HI).content == "Yes"


@given(st.lists(st.sampled_from(["<think>", "</think>", "<", "</", "think", ">", " ", "a"])), st.integers(1, 9))
def test_visible_text_does_not_depend_on_where_pieces_end(parts, size):
    text, whole, split = "".join(parts), VisibleText(), VisibleText()
    whole.add(text)
    for start in range(0, len(text), size):
        split.add(text[start : start + size])
    assert (split.finish(), split.text) == (whole.finish(), whole.text)


def test_unstorable_characters_are_removed(server, ask):
    call = raw_call('{"n\\u0000": ["a\\ud800\\u0000😀"]}', id="i\x00d")
    server.script(says("a\x00b\ud83d!", reasoning_content="r\x00", tool_calls=[call]))
    answer = ask([HumanMessage("lone \udc00")])
    assert (answer.content, answer.additional_kwargs["reasoning_content"]) == ("ab!", "r")
    assert [(call["id"], call["args"]) for call in answer.tool_calls] == [("id", {"n": ["a😀"]})]


def test_one_model_serves_successive_event_loops_and_outlives_close(server, connect):
    server.respond = lambda _: says("ok")
    model = connect(model_retries=0)
    assert [asyncio.run(model.aask(HI)).content for _ in range(3)] == ["ok"] * 3
    model.close()
    assert model.ask(HI).content == "ok"


def test_calls_run_side_by_side(server, connect):
    all_arrived = threading.Barrier(8, timeout=30)

    def echo(request):
        all_arrived.wait()
        return says(request["messages"][0]["content"])

    server.respond = echo
    model = connect()
    with ThreadPoolExecutor(8) as pool:
        assert "".join(pool.map(lambda text: model.ask([HumanMessage(text)]).text, "abcdefgh")) == "abcdefgh"


@pytest.mark.parametrize("streamed", [False, True])
def test_a_graph_streams_only_what_its_node_passes_on(server, connect, streamed):
    server.script(says("Hello"))
    model = connect()

    def node(state):
        model.ask(state["messages"], on_text=(lambda text: get_stream_writer()(text)) if streamed else None)

    graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
    events = list(graph.stream({"messages": HI}, stream_mode=["messages", "custom"]))
    assert events == ([("custom", "Hell"), ("custom", "o")] if streamed else [])
    assert bool(server.requests[0].get("stream")) == streamed


def test_the_slow_import_waits_for_the_first_call():
    code = (
        "import sys; from daykeeper.adapters.chat import ChatModel, Settings;"
        "ChatModel(Settings.model_construct(model='m')).close(); sys.exit('openai' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
