import asyncio

import pytest
from langchain_core.messages import HumanMessage

from daykeeper.adapters import chat
from daykeeper.settings import Settings
from daykeeper.tests.support.scripted_model import ScriptedModel


@pytest.fixture
def server():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def connect(server, monkeypatch):
    """Makes models that talk to the scripted server, whatever the environment or a .env file says."""
    monkeypatch.setattr(chat, "FIRST_BACKOFF", 0.001)
    models = []

    def connect(name=None, **given):
        settings = Settings.model_construct(**{"model": "scripted", "base_url": server.url, **given})
        models.append(chat.ChatModel(settings, name))
        return models[-1]

    yield connect
    for model in models:
        model.close()


@pytest.fixture(params=["plain", "streamed", "async plain", "async streamed"])
def ask(request, connect):
    """Asks in each of the four ways, and checks that the streamed pieces make up the content."""

    def ask(messages=None, tools=(), **settings):
        model, pieces = connect(**settings), []
        arguments = (messages or [HumanMessage("hi")], tools, pieces.append if "streamed" in request.param else None)
        answer = asyncio.run(model.aask(*arguments)) if "async" in request.param else model.ask(*arguments)
        if "streamed" in request.param:
            assert "".join(pieces) == answer.content
        return answer

    return ask
