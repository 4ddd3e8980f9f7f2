from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from daykeeper.graph import DOMAINS, tools_of
from daykeeper.language.reader import Focus, Situation, read_message
from daykeeper.tools import Risk
from daykeeper.tools.runtime.call import Context
from daykeeper.tools.runtime.registry import Registry

TOOLS = Registry(tools_of(DOMAINS)).assemble(Context())
NOW = datetime(2026, 6, 17, 11, 0, tzinfo=ZoneInfo("Europe/London"))  # A Wednesday.
STORED = {
    "ledger": ["coffee 4", "taxi 19", "奶茶 15", "停车 12"],
    "schedule": ["call the vet", "piano lesson", "取快递", "体检"],
    "memory": ["the gate code is 7731", "护照在书房抽屉里"],
}


def holds(domain, words):
    return any(all(word in label for word in words.lower().split()) for label in STORED.get(domain, []))


def is_write(tool):
    return TOOLS[tool].risk != Risk.READ


@pytest.fixture
def read():
    def read(text, *, proposal_open=False, **focus):
        return read_message(text, Situation(NOW, "GB", Focus(**focus), proposal_open, holds, is_write=is_write))

    return read


@pytest.fixture
def calls(read):
    """A message's tool calls, each as its tool and arguments."""

    def calls(text, **focus):
        return [(call.tool, call.arguments) for part in read(text, **focus).parts for call in part.intents]

    return calls
