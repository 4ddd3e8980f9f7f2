"""Stand-ins for model providers. Each answers in its provider's shape, and refuses what that provider refuses.

The model behind them all calls the calculator, and then says its result.
docs/reference/providers.md has each rule's source.
"""

import json

from daykeeper.tests.support.loopback import Loopback

THOUGHT, SIGNATURE, ANSWER = "I should multiply.", "c2lnbmVk", "It is 668614."
KEY = "sk-made-up"
_SUM = {"name": "calculator", "arguments": '{"expression": "1847*362"}'}
_ROUTE = {"name": "route", "arguments": '{"tasks": [{"domain": "conversation", "goal": "talk"}]}'}
_EVENTS = {"Content-Type": "text/event-stream"}


class Provider(Loopback):
    """Chat Completions, with no rule but the key."""

    name = "generic"
    model = "plain"
    key = KEY
    thought_field = None
    thought_tokens = 0
    """How many tokens of the output limit its thinking takes."""
    usual_limit = 65_536

    def __init__(self):
        super().__init__()
        self.requests = []

    @property
    def settings(self):
        return {"provider": self.name, "base_url": f"{self.url}/v1", "model": self.model, "api_key": KEY}

    def fault(self, body, answers):
        """Why the request is refused. `answers` are its assistant messages."""

    def error(self, message):
        return {"error": {"message": message}}

    def thoughts(self):
        """The deltas that come before a call."""
        return [{self.thought_field: THOUGHT[:5]}, {self.thought_field: THOUGHT[5:]}] if self.thought_field else []

    def whole_thought(self):
        return {self.thought_field: THOUGHT} if self.thought_field else {}

    def call(self, function):
        return {"id": "call_1", "type": "function", "function": function}

    def answer(self, request):
        if self.key and request.headers["Authorization"] != f"Bearer {self.key}":
            return 401, self.error("Incorrect API key")
        self.requests.append(body := request.json)
        if not request.path.endswith("/v1/chat/completions"):
            return 404, self.error("no such path")
        if fault := self.fault(body, [each for each in body["messages"] if each["role"] == "assistant"]):
            return 400, self.error(fault)
        thoughts, whole, finish = self.thoughts(), self.whole_thought(), "stop"
        if body.get("max_tokens", self.usual_limit) <= self.thought_tokens:
            said, finish = {"content": ""}, "length"
        elif body["messages"][-1]["role"] == "tool":
            said = {"content": ANSWER}
        else:
            said = {"tool_calls": [self.call(_function_for([each["function"] for each in body["tools"]]))]}
        if not body.get("stream"):
            return 200, {"choices": [{"message": {"role": "assistant", **whole, **said}, "finish_reason": finish}]}
        choices = [*({"delta": each} for each in (*thoughts, said)), {"delta": {}, "finish_reason": finish}]
        return 200, _stream({"choices": [each]} for each in choices), _EVENTS


class OpenAI(Provider):
    """Its newer models take tools only through the Responses API, and want their reasoning back."""

    name, model = "openai", "gpt-6-luna"

    def fault(self, body, answers):
        if "max_tokens" in body:
            return "Unsupported parameter: 'max_tokens'"
        if body["model"].startswith("gpt-6") and body.get("tools") and body.get("reasoning_effort") != "none":
            return "Function tools with reasoning_effort are not supported"
        return None

    def answer(self, request):
        if not request.path.endswith("/v1/responses"):
            return super().answer(request)
        self.requests.append(body := request.json)
        items = body["input"]
        for before, item in zip([{}, *items], items, strict=False):
            if item["type"] == "function_call" and before.get("encrypted_content") != SIGNATURE:
                return 400, self.error("A function_call was provided without its required reasoning item")
        if body.keys() & {"max_tokens", "max_completion_tokens", "reasoning_effort", "messages", "stream_options"}:
            return 400, self.error("Unsupported parameter")
        thought = {"type": "reasoning", "id": "rs_1", "summary": []}
        if "reasoning.encrypted_content" in body.get("include", ()):
            thought["encrypted_content"] = SIGNATURE
        is_cut = body.get("max_output_tokens", self.usual_limit) < 20
        if is_cut or items[-1]["type"] == "function_call_output":
            text = {"type": "output_text", "text": ANSWER[:8] if is_cut else ANSWER, "annotations": []}
            said = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [text]}
        else:
            said = {"type": "function_call", "id": "fc_1", "call_id": "call_1", **_function_for(body["tools"])}
        response = {"id": "resp_1", "object": "response", "created_at": 0, "model": body["model"]}
        response |= {"status": "incomplete" if is_cut else "completed", "output": [thought, said]}
        response |= {"incomplete_details": {"reason": "max_output_tokens"} if is_cut else None}
        response |= {"usage": {"input_tokens": 70, "output_tokens": 19, "total_tokens": 89}}
        return (200, _stream(self.events(response)), _EVENTS) if body.get("stream") else (200, response)

    def events(self, response):
        yield {"type": "response.created", "response": response | {"status": "in_progress", "output": []}}
        for index, item in enumerate(response["output"]):
            place = {"output_index": index, "item_id": item["id"]}
            empty = {key: type(item[key])() for key in ("arguments", "content", "encrypted_content") if key in item}
            yield {"type": "response.output_item.added", "item": item | empty, **place}
            if item["type"] == "function_call":
                yield {"type": "response.function_call_arguments.delta", "delta": item["arguments"], **place}
            for part in item.get("content", ()):
                yield {"type": "response.output_text.delta", "delta": part["text"], "content_index": 0, **place}
                yield {"type": "response.output_text.done", "text": part["text"], "content_index": 0, **place}
            yield {"type": "response.output_item.done", "item": item, **place}
        yield {"type": f"response.{response['status']}", "response": response}


class OpenAIProxy(OpenAI):
    """At an address that says nothing, and with no provider named."""

    name = None


class Azure(OpenAI):
    """A deployment has whatever name its owner gave it."""

    name, model = "azure", "our-assistant"

    @property
    def settings(self):
        return super().settings | {"base_url": f"{self.url}/"}

    def answer(self, request):
        return super().answer(request) if request.path.startswith("/openai/v1/") else (404, self.error("not found"))


class Gemini(Provider):
    name, thought_tokens = "gemini", 8000

    def call(self, function):
        return super().call(function) | {"id": "", "extra_content": {"google": {"thought_signature": SIGNATURE}}}

    def fault(self, body, answers):
        firsts = [each["tool_calls"][0] for each in answers if "tool_calls" in each]
        if any(each.get("extra_content") != self.call({})["extra_content"] for each in firsts):
            return "Function call is missing a thought_signature"
        return None

    def error(self, message):
        return [super().error(message)]


class OpenRouter(Provider):
    name, thought_field = "openrouter", "reasoning"

    def thoughts(self):
        text, sealed = self.whole_thought()["reasoning_details"]
        pieces = [text | {"text": part, "signature": None} for part in (THOUGHT[:5], THOUGHT[5:])]
        return [{"reasoning_details": [each]} for each in (*pieces, text | {"text": ""}, sealed)]

    def whole_thought(self):
        text = {"type": "reasoning.text", "index": 0, "text": THOUGHT, "signature": SIGNATURE}
        return {"reasoning_details": [text, {"type": "reasoning.encrypted", "index": 0, "data": SIGNATURE}]}

    def fault(self, body, answers):
        wanted = self.whole_thought()["reasoning_details"]
        return any(each.get("reasoning_details") != wanted for each in _calling(answers)) and "Invalid signature"

    def error(self, message):
        raw = json.dumps(super().error(message))
        return {"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}


class Groq(Provider):
    name, thought_field = "groq", "reasoning"

    def thoughts(self):
        return [each | {"channel": "analysis"} for each in super().thoughts()]

    def fault(self, body, answers):
        unknown = {key for each in answers for key in each} - {"role", "content", "tool_calls", "reasoning"}
        return unknown and f"property '{min(unknown)}' is unsupported"


class Cerebras(Groq):
    name = "cerebras"


class Thinker(Provider):
    """It thinks by default, within the output limit, and needs the thought back under its own name."""

    thought_field, thought_tokens = "reasoning_content", 15_000

    def fault(self, body, answers):
        if any(not (each.get("content") or each.get("tool_calls")) for each in answers):
            return "the message with role 'assistant' must not be empty"
        lacking = any(each.get(self.thought_field) != THOUGHT for each in _calling(answers))
        return lacking and f"{self.thought_field} is missing in an assistant tool call message"


class Kimi(Thinker):
    name, usual_limit = "kimi", 1024


class DeepSeek(Thinker):
    name, usual_limit = "deepseek", 4096


class Glm(Thinker):
    name = "glm"


class Qwen(Thinker):
    name = "qwen"

    def fault(self, body, answers):
        return super().fault(body, answers) if body.get("stream") else "This model only supports stream mode"


class Anthropic(Provider):
    name = "anthropic"

    def fault(self, body, answers):
        return not 0 < body.get("max_tokens", 0) <= 64_000 and "max_tokens is missing or too large"


class Ollama(Thinker):
    name, model, key, thought_field = "ollama", "qwen3", None, "reasoning"
    context = 32_768

    def answer(self, request):
        if request.path == "/api/ps":
            return 200, {"models": [{"name": "qwen3:latest", "context_length": self.context}]}
        return super().answer(request)


class Vllm(Thinker):
    name, thought_field = "vllm", "reasoning"

    def fault(self, body, answers):
        return "max_tokens is too large" if body.get("max_tokens", 0) >= 32_768 else super().fault(body, answers)


def _calling(answers):
    return [each for each in answers if "tool_calls" in each]


def _function_for(tools):
    return _ROUTE if [each["name"] for each in tools] == ["route"] else _SUM


def _stream(events):
    return "".join(f"data: {json.dumps(each)}\n\n" for each in events).encode()
