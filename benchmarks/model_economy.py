"""What six everyday messages cost in model calls and prompt characters: `uv run python benchmarks/model_economy.py`.

The model is a scripted server that answers as a capable one would. A prompt's size is that of its messages and tools
as compact JSON, with Chinese unescaped. Exits 1 if a budget is exceeded.
"""

import json
import sys
from datetime import datetime
from tempfile import TemporaryDirectory
from typing import Any
from zoneinfo import ZoneInfo

from daykeeper import Daykeeper
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.scripted_model import Answer, ScriptedModel, calls, calls_many, says

BUDGETS = {True: (1, 8_000), False: (7, 70_000)}
"""Calls and characters, with the local reader on and off."""

TASKS = {
    "午饭 28 元": calls("ledger_insert", amount="28 元", note="午饭", category="food"),
    "这个月餐饮花了多少": calls("ledger_summary", period="这个月", category="food", to_user=True),
    "明天下午3点提醒我开会": calls("schedule_insert", text="开会", when="明天下午3点"),
    "记住我对花生过敏": calls("memory_save", content="我对花生过敏"),
    "你好": says("你好！"),
    "打车35，另外明早8点提醒我交房租": calls_many(
        ("schedule_insert", {"text": "交房租", "when": "明早8点"}),
        ("route", {"tasks": [{"domain": "ledger", "goal": "change", "text": "打车35"}]}),
    ),
}
HANDED = {"打车35": calls("ledger_insert", amount="35", note="打车", category="transport")}


def respond(request: dict[str, Any]) -> Answer:
    return (TASKS | HANDED)[request["messages"][-1]["content"].splitlines()[-1]]


def measure(local_reader: bool) -> tuple[int, int]:
    now = datetime(2027, 6, 9, 12, tzinfo=ZoneInfo(SHANGHAI))
    with TemporaryDirectory() as home, ScriptedModel() as model:
        model.respond = respond
        settings = {"base_url": model.url, "model": "scripted", "api_key": None, "router_model": None}
        with Daykeeper(
            home=home, database_url=None, clock=lambda: now, local_reader=local_reader, **settings
        ) as keeper:
            person = Person.new(keeper, timezone=SHANGHAI, currency="CNY")
            for text in TASKS:
                person.say(text)
            stored = (person.amounts(), len(person.reminders()), len(person.memories()))
    assert stored == (["28.00", "35.00"], 2, 1), stored
    prompts = ([request["messages"], request["tools"]] for request in model.requests)
    return len(model.requests), sum(
        len(json.dumps(each, ensure_ascii=False, separators=(",", ":"))) for each in prompts
    )


def main() -> int:
    over = False
    for local_reader, (most_calls, most_characters) in BUDGETS.items():
        made, characters = measure(local_reader)
        over = over or made > most_calls or characters > most_characters
        print(
            f"local reader {'on' if local_reader else 'off'}: {made} calls (at most {most_calls}), "
            f"{characters:,} prompt characters (at most {most_characters:,})"
        )
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
