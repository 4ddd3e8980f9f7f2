"""A tool loop, in chat and in the probe, against stand-ins that enforce each provider's rules."""

import time
from contextlib import closing

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_openai import ChatOpenAI

from daykeeper.adapters.chat import ChatModel, ModelError
from daykeeper.app.evaluation.probe import probe_models
from daykeeper.language.wording import Localizer
from daykeeper.settings import Settings
from daykeeper.tests.support import strict_providers as strict
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import answers, says

STORY = "tell me a story about multiplying big numbers"
HI = [HumanMessage("hi")]
KINDS = [
    *(strict.OpenAI, strict.OpenAIProxy, strict.Azure, strict.Anthropic, strict.Gemini, strict.OpenRouter),
    *(strict.Groq, strict.Cerebras, strict.Kimi, strict.DeepSeek, strict.Glm, strict.Qwen, strict.Ollama, strict.Vllm),
]


@pytest.fixture
def user_of(new_keeper):
    return lambda server, **more: Person.new(new_keeper(**server.settings | more, local_reader=False), timezone="UTC")


def probed(person):
    keeper = person.keeper
    [result] = probe_models(keeper, person.id, keeper.settings, Localizer("en", keeper.clock()))
    return result


@pytest.mark.parametrize("kind", KINDS)
def test_a_tool_loop_works_in_the_probe_and_in_chat(user_of, kind):
    with kind() as provider:
        ann = user_of(provider, model_output_limit=100 if kind is strict.Azure else None)
        assert (result := probed(ann)).ok, result.message
        for _ in range(2):  # The second has a reply in its history that no model's message stands behind.
            assert ann.say(STORY).startswith(strict.ANSWER)


@pytest.mark.parametrize("kind", [strict.Provider, strict.Gemini, strict.OpenRouter])
def test_the_probe_fails_at_the_second_step_as_chat_does_and_gives_the_providers_cause(user_of, kind):
    with kind() as provider:
        provider.fault = lambda body, answers: answers and "a rule of its own"
        ann = user_of(provider)
        assert probed(ann).message == "The model refused the request (HTTP 400 a rule of its own)."
        assert "HTTP 400 a rule of its own" in ann.say(STORY)


def test_the_probe_finds_ollamas_small_context(user_of):
    with strict.Ollama() as ollama:
        ollama.context = 4096
        result = probed(user_of(ollama))
    assert (result.ok, "OLLAMA_CONTEXT_LENGTH" in result.message) == (False, True)


def test_extra_fields_reach_either_api_and_openai_is_asked_to_store_nothing(user_of):
    fields = {"reasoning_effort": "none", "service_tier": "flex"}
    with strict.OpenAI() as openai:
        assert probed(user_of(openai, provider="generic", model_request_fields=fields)).ok
        assert fields.items() <= openai.requests[-1].items()
        assert probed(user_of(openai, model_request_fields=fields)).ok
    assert {"reasoning": {"effort": "none"}, "service_tier": "flex", "store": False}.items() <= openai.requests[
        -1
    ].items()
    with pytest.raises(ValueError, match="sets messages itself"):
        Settings(model_request_fields={"messages": []})


@pytest.mark.parametrize("on_text", [None, len])
def test_a_response_that_reached_its_limit_is_an_error_with_its_usage(on_text):
    with strict.OpenAI() as openai:
        model = ChatModel(Settings(**openai.settings, model_output_limit=16))
        with closing(model), pytest.raises(ModelError) as caught:
            model.ask(HI, on_text=on_text)
    assert (caught.value.reason, caught.value.usage["output_tokens"]) == ("at_limit", 19)


def test_a_response_whose_stream_breaks_is_an_error(user_of):
    with strict.OpenAI() as openai:
        whole = openai.events
        openai.events = lambda response: list(whole(response))[:-1]
        assert "cut off" in probed(user_of(openai)).message


def test_a_given_models_own_blocks_go_back_to_it(new_keeper):
    with strict.OpenAI() as openai:
        options = {"use_responses_api": True, "store": False, "include": ["reasoning.encrypted_content"]}
        given = ChatOpenAI(model=openai.model, base_url=f"{openai.url}/v1", api_key=strict.KEY, **options)
        assert Person.new(new_keeper(chat_model=given, local_reader=False)).say(STORY).startswith(strict.ANSWER)


def test_an_empty_answer_does_not_go_back_empty():
    tools = [{"type": "function", "function": {"name": "calculator", "parameters": {"type": "object"}}}]
    with strict.Kimi() as kimi, closing(ChatModel(Settings(**kimi.settings))) as model:
        assert model.ask([*HI, AIMessage(""), *HI], tools).tool_calls


def test_signed_calls_and_thinking_go_back_as_they_came_even_if_the_first_call_is_broken(model):
    first = {"id": "a", "function": {"name": "add", "arguments": "{"}, "extra_content": {"signature": "s"}}
    second = {"id": "b", "function": {"name": "add", "arguments": "{}"}}
    model.script(answers({"content": "<think>Hm.</think>Wait.", "tool_calls": [first, second]}), says("ok"))
    with closing(ChatModel(Settings(base_url=model.url, model="m"))) as chat:
        chat.ask([*HI, chat.ask(HI), *(ToolMessage("…", tool_call_id=each) for each in "ab")])
    sent = model.requests[1]["messages"][1]
    assert sent["content"] == "<think>Hm.</think>Wait."
    assert [(each["id"], each.get("extra_content")) for each in sent["tool_calls"]] == [
        ("a", {"signature": "s"}),
        ("b", None),
    ]


def test_a_note_of_the_stated_size_is_fixed_by_a_model_that_thinks_and_takes_its_time(with_model, model):
    text = "".join(f"第{number:04}天，锅炉又坏了。\n" for number in range(1400))
    fixed = text.replace("坏", "好", 1)

    def slowly(exchange):
        time.sleep(0.3)
        is_room = exchange.body.get("max_tokens", 65_536) > 30_000
        answers({"content": fixed, "reasoning_content": "Hm. " * 20_000}, "stop" if is_room else "length")(exchange)

    ann = with_model(model_timeout=0.1)
    ann.do("note_save", title="锅炉", text=text)
    model.script(slowly)
    assert ann.call("note_fix", instructions="改错").status == "proposed"
