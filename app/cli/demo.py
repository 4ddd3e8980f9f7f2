"""The demo: settings that keep it away from real data, and three months in the life of an invented person."""

import tomllib
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from ...domain.conversation.conversations import Conversations
from ...settings import Settings
from ..keeper import Daykeeper

DAYS = 92

_INHERITED = {
    *("home", "postgres_bin", "language", "timezone", "weather_url", "geocoding_url", "rates_url"),
    *("model", "router_model", "vision_model", "api_key", "base_url", "provider"),
    *("model_timeout", "model_retries", "model_output_limit", "model_request_fields"),
}


def isolating_settings() -> dict[str, Any]:
    """Defaults for all other settings, so that a demo neither opens the real database nor takes a bot's messages."""
    others = {name: field for name, field in Settings.model_fields.items() if name not in _INHERITED}
    return {name: field.get_default(call_default_factory=True) for name, field in others.items()} | {"backups_kept": 0}


def fill(settings: Settings, user: str, language: str, today: datetime) -> None:
    """Store the invented data through the ordinary tools, on a clock that runs through the days up to `today`."""
    people = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    person, chance = people.get(language, people["en"]), Random(0)
    now = today - timedelta(days=DAYS)
    with Daykeeper(clock=lambda: now, **dict(settings)) as keeper:
        _call_each(keeper, user, person["first"])
        while now < today:
            now += timedelta(days=1)
            due = [habit for habit in person["habits"] if chance.randrange(habit["every"]) == 0]
            _call_each(keeper, user, [_payment(habit, chance) for habit in due])
        keeper.deliver_due()
        _call_each(keeper, user, person["last"])
        with keeper.unit(user) as unit:
            thread = Conversations(unit).current(None).thread_id
        for text in person["chat"]:
            message = {"messages": [{"role": "user", "content": text}]}
            keeper.graph.invoke(message, {"configurable": {"thread_id": thread}}, context={"user_id": user})


def _payment(habit: dict[str, Any], chance: Random) -> dict[str, Any]:
    amount, note = f"{chance.uniform(*habit['between']):.1f}", chance.choice(habit["notes"])
    return {"tool": "ledger_insert", "amount": amount, "note": note, "category": habit["category"]}


def _call_each(keeper: Daykeeper, user: str, calls: list[dict[str, Any]]) -> None:
    for call in calls:
        outcome = keeper.call(user, call["tool"], **{name: value for name, value in call.items() if name != "tool"})
        if not outcome.ok:
            raise RuntimeError(f"The demo's {call} was not stored: {outcome.text}")
