from pathlib import Path

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from pydantic import SecretStr

from daykeeper.adapters.chat import ModelError
from daykeeper.adapters.providers import PROVIDERS, choose_provider
from daykeeper.adapters.replay import thoughts_of
from daykeeper.tests.support.scripted_model import answers, says

HI = [HumanMessage("hi")]


@pytest.mark.parametrize(
    ("name", "url", "chosen"),
    [
        (None, None, "openai"),
        (None, "https://api.deepseek.com/v1", "deepseek"),
        (None, "https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "qwen"),
        (None, "https://ours.openai.azure.com/", "azure"),
        (None, "https://api.moonshot.ai/v1", "kimi"),
        (None, "https://open.bigmodel.cn/api/paas/v4", "glm"),
        (None, "http://box:11434/v1", "ollama"),
        (None, "https://example.com/api.deepseek.com", "generic"),
        ("LlamaCpp", "http://box:11434/v1", "llama.cpp"),
    ],
)
def test_the_provider_is_chosen_by_name_then_address(name, url, chosen):
    assert choose_provider(name, url).name == chosen


@pytest.mark.parametrize("name", [name for name in PROVIDERS if name != "responses"])
def test_each_provider_gets_its_own_request(server, connect, name):
    provider = PROVIDERS[name]
    server.script(says("ok"))
    assert connect(provider=provider.name).ask(HI).content == "ok"
    [request] = server.requests
    limit = {provider.limit_parameter: provider.token_limit} if provider.token_limit else {}
    assert {key: request[key] for key in request if "max_" in key} == limit
    assert bool(request.get("stream")) == provider.always_stream
    assert f"| `{provider.name}` |" in (Path(__file__).parents[2] / "docs/reference/providers.md").read_text()


def test_the_name_is_the_override_then_the_setting_then_the_default(connect):
    assert connect("small").name == "small"
    assert connect(provider="qwen").name == "scripted"
    assert connect(provider="qwen", model=None).name == "qwen3.7-plus"


def test_an_unknown_server_is_not_switched_to_the_responses_api_by_langchain(server, connect):
    server.script(says("ok"))
    assert connect("gpt-5-pro").ask(HI).content == "ok"


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"model": None}, "DAYKEEPER_MODEL"),
        ({"provider": "nobody"}, "DAYKEEPER_PROVIDER"),
        ({"base_url": "no-scheme/v1"}, "OPENAI_BASE_URL"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "OPENAI_BASE_URL"),
        ({"base_url": None, "provider": "generic"}, "OPENAI_BASE_URL"),
        ({"api_key": SecretStr("你的密钥")}, "OPENAI_API_KEY"),
    ],
)
def test_a_bad_setting_is_named_at_the_first_call(server, connect, settings, advice):
    model = connect(**settings)
    with pytest.raises(ModelError, match=advice):
        model.ask(HI)
    assert not server.requests


@pytest.mark.parametrize("field", ["reasoning_content", "reasoning"])
def test_reasoning_goes_back_in_the_field_it_came_in(server, ask, field):
    server.script(says("Yes", **{field: "Let me see."}), says("ok"))
    answer = ask()
    assert thoughts_of(answer) == "Let me see."
    ask([*HI, answer, *HI])
    assert server.requests[1]["messages"][1] == {"role": "assistant", "content": "Yes", field: "Let me see."}


def test_deepseek_gets_the_field_on_replies_no_model_wrote_and_reports_its_cache(server, ask):
    usage = {"prompt_tokens": 9, "completion_tokens": 1, "prompt_cache_hit_tokens": 8}
    server.script(answers({"content": "ok"}, usage=usage))
    answer = ask([*HI, AIMessage("Booked."), *HI], provider="deepseek")
    assert server.requests[0]["messages"][1]["reasoning_content"] == ""
    assert answer.usage_metadata["input_token_details"]["cache_read"] == 8
