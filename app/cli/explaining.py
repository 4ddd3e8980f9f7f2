"""`daykeeper explain`: what the local reader makes of a message. It opens no database and asks no model."""

from collections.abc import Iterator
from datetime import UTC, datetime
from json import dumps
from typing import Any
from zoneinfo import ZoneInfo

from ...domain.core.text import MAX_MESSAGE, is_storable
from ...graph import DOMAINS, tools_of
from ...language.keywords import language_of
from ...language.places import region_of
from ...language.reader import Part, Situation, read_message
from ...language.reader.marking import read_clause
from ...language.reader.message import LONGEST
from ...language.reader.splitting import requests_in
from ...language.reader.tagger import Request, Word
from ...language.wording import Localizer
from ...tools.runtime.call import Context
from ...tools.runtime.declaration import Risk
from ...tools.runtime.registry import Registry
from .errors import CommandError
from .launch import Launch
from .screen import Screen, Tone

_ACTS_SHOWN = 3
_TONES: dict[str, Tone] = {"sure": "done", "guessed": "asking", "lost": "problem"}

Facts = dict[str, Any]


def explain(launch: Launch, text: str, *, as_json: bool) -> None:
    """As a new user's first message, in the default time zone."""
    zone = launch.defaults.timezone
    language = launch.defaults.language if launch.settings.language else language_of(text) or launch.defaults.language
    voice = Localizer(language, datetime.now(UTC).astimezone(ZoneInfo(zone)), region_of(zone))
    if fault := _fault_in(text):
        raise CommandError(voice.say(f"terminal.explain.{fault}", limit=MAX_MESSAGE))
    facts = _facts(text, voice)
    launch.loaded()
    if as_json:
        Screen().json(facts)
    else:
        _report(Screen(), voice, facts)


def _fault_in(text: str) -> str | None:
    if len(text) > MAX_MESSAGE:
        return "too_long"
    return "empty" if not text.strip() else None if is_storable(text) else "broken"


def _facts(text: str, voice: Localizer) -> Facts:
    tools, looked_up = Registry(tools_of(DOMAINS)).assemble(Context()), []

    def holds(_: str, words: str) -> bool:
        looked_up.append(words)
        return False

    def is_write(name: str) -> bool:
        return name not in tools or tools[name].risk != Risk.READ

    situation = Situation(voice.now, voice.region, holds=holds, is_write=is_write)
    parts, clause = read_message(text, situation).parts, read_clause(text, voice.now, voice.region)
    requests = requests_in(clause, situation) if 0 < len(clause) <= LONGEST else []
    if len(requests) == len(parts):  # A word's role depends on the act, which may not have been the likeliest.
        requests = [each.read_as(_act_of(part) or each.act) for each, part in zip(requests, parts, strict=True)]
    return {
        "requests": [_of_request(each) for each in requests],
        "parts": [_of_part(each) for each in parts],
        "looked_up": list(dict.fromkeys(filter(None, looked_up))),
    }


def _act_of(part: Part) -> str | None:
    return part.rule.removeprefix("tagger:") if part.rule.startswith("tagger:") else None


def _of_request(request: Request) -> Facts:
    likeliest = list(request.chances)[:_ACTS_SHOWN]
    return {
        "text": request.clause.text,
        "words": [
            {"word": word.clause.text, "marks": _marks(word), "role": role, "chance": round(chances[role], 3)}
            for word, role, chances in zip(request.words, request.roles, request.role_chances, strict=True)
        ],
        "acts": {act: round(request.chances[act], 3) for act in (*likeliest, request.act)},
    }


def _marks(word: Word) -> list[str]:
    """Its kind and the word lists that it is in. A trait with a colon is only the shape of its value."""
    return [each for each in (word.kind, *word.traits) if each and ":" not in each]


def _of_part(part: Part) -> Facts:
    act = _act_of(part)
    return {
        "text": part.text,
        "outcome": part.outcome,
        "rule": None if act else part.rule or None,
        "act": act,
        "doubts": [each._asdict() for each in part.doubts],
        "calls": [{"tool": each.tool, "arguments": each.arguments} for each in part.calls],
        "reply": part.reply,
        "choices": list(part.readings),
        "is_talk": part.is_talk,
    }


def _report(screen: Screen, voice: Localizer, facts: Facts) -> None:
    columns = {name: voice.say(f"terminal.explain.columns.{name}") for name in ("word", "text", "role")}
    for request in facts["requests"]:
        rows = [[w["word"], ", ".join(w["marks"]), f"{w['role']} {w['chance']:.0%}"] for w in request["words"]]
        acts = " · ".join(f"{act} {chance:.1%}" for act, chance in request["acts"].items())
        screen.table(request["text"], columns, rows)
        screen.write(voice.say("terminal.explain.acts", acts=acts))
        screen.gap()
    for part in facts["parts"]:
        outcome = part["outcome"]
        screen.write(voice.say(f"terminal.explain.outcomes.{outcome}", text=part["text"]), _TONES[outcome])
        for line in _lines(voice, part):
            screen.write(line)
    if words := [dumps(each, ensure_ascii=False) for each in facts["looked_up"]]:
        screen.write(voice.say("terminal.explain.looked_up", words=voice.listing(words)), "quiet")


def _lines(voice: Localizer, part: Facts) -> Iterator[str]:
    def say(key: str, **values: object) -> str:
        return voice.say(f"terminal.explain.{key}", **values)

    yield from (say(name, **{name: part[name]}) for name in ("rule", "act", "reply") if part[name])
    for doubt in part["doubts"]:
        yield say(f"doubts.{doubt['kind']}", about=doubt["about"] and say("doubts.about", words=doubt["about"]))
    for call in part["calls"]:
        arguments = (f"{name}={dumps(each, ensure_ascii=False)}" for name, each in call["arguments"].items())
        yield say("call", call=f"{call['tool']}({', '.join(arguments)})")
    if part["choices"]:
        yield say("choices", acts=voice.listing(part["choices"]))
    if part["outcome"] != "sure":
        yield say("guessed" if part["calls"] else "talk" if part["is_talk"] else "unread")
