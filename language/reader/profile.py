"""Messages that change or ask for the user's name, language, time zone or currency."""

import unicodedata

from ...tool_call import ToolCall
from ..money import read_currency
from ..places import read_zone
from .clause import Clause
from .grammar import choices
from .inert import is_question, is_unreal
from .parts import part, tool_call
from .reading import Part, Situation
from .timing import TIMES

_LONGEST_NAME = 3


def read_profile(clause: Clause, situation: Situation) -> Part | None:
    core = clause.trim("memory.profile_opening", "cues.closing")
    if len(core.unquoted) < len(core) / 2 or is_unreal(core):
        return None
    if core.has("memory.emoji") and not is_question(core) and (emoji := _emoji(clause.source)):
        return part("memory", clause, tool_call("update_user_profile", assistant_emoji=emoji))
    if (values := _settings(core)) and not core.has("cues.question"):
        return part("memory", clause, tool_call("update_user_profile", **values), *_move(core, situation))
    if (field := core.which("memory.asks")) and not core.has("edits.verb"):
        return part("memory", clause, tool_call("query_user_profile", field="" if field == "all" else field))
    return None


def _settings(words: Clause) -> dict[str, str]:
    named = {field: words.match(f"memory.profile.{field}").slot("value") for field in choices("memory.profile")}
    for field, said in named.items():
        if said and (value := _value(field, said, words)):
            return {field: value}
    return _several(words) if any(named.values()) else {}


def _several(core: Clause) -> dict[str, str]:
    """They may share a verb: "set my time zone to Rome and my currency to EUR". Each must be understood."""
    pieces = [run for phrase in core.without("cues.joiner").phrases() for run in phrase.runs()]
    values: dict[str, str] = {}
    for piece in pieces if len(pieces) > 1 else ():
        found = _settings(piece) or (values and _settings(core[:1] + piece))
        if not found or found.keys() & values.keys():
            return {}
        values |= found
    return values


def _move(core: Clause, situation: Situation) -> list[ToolCall]:
    """After "I moved to Lisbon, change my time zone", the old home must not stay current."""
    told = core.phrases()[0]
    moved = told.unmarked("time").trim("memory.fact_opening", "facts.closing").match("news.moved")
    return [tool_call("memory_save", content=told)] if moved and situation.holds("memory", "home") else []


def _value(field: str, words: Clause, core: Clause) -> str | None:
    match field:
        case "language":
            return words.classify("memory.languages")[0]
        case "currency":
            return read_currency(words.text)
        case "timezone":
            # Said to be a time zone, an unknown name goes to the tool, which says that it is unknown.
            named = (core - words).has("memory.values.zone") and words.size <= _LONGEST_NAME
            return words.text if read_zone(words.text) or (named and not words.has("cues.empty")) else None
        case _:
            plain = words.size <= _LONGEST_NAME and not core.without("memory.values.henceforth").marked(
                *TIMES, "duration"
            )
            return words.text if plain and not words.has("memory.values.not_name") else None


def _emoji(text: str) -> str:
    return "".join(char for char in text if unicodedata.category(char) in ("So", "Sk") or char in "\u200d\ufe0f")
