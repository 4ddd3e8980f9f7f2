"""Facts told without an order that change what was known, will soon pass, or are about someone else."""

from ..places import read_zone
from .clause import Clause
from .inert import is_question, is_unreal
from .parts import part, tool_call
from .reading import Part, Situation

_LONGEST = 16


def read_news(clause: Clause, situation: Situation) -> Part | None:
    content = clause.trim("memory.fact_opening", "memory.content_ending")
    if not 0 < content.size <= _LONGEST or not content[:1].unquoted or is_question(clause) or is_unreal(clause):
        return None
    if content.marked("money", "repeat") or content.has("news.not_news"):
        return None
    told = _is_change(content, situation) or _is_stay(content) or _is_about_others(content, situation)
    return part("memory", clause, tool_call("memory_save", content=content)) if told else None


def _is_change(content: Clause, situation: Situation) -> bool:
    """Each phrase tells of a change that has happened, or only leads up to one."""
    if any(time.value.start > situation.now for time in content.marked("time")) and not content.has("facts.done"):
        return False
    phrases = [each.unmarked("time").trim("memory.fact_opening", "facts.closing") for each in content.phrases()]
    telling = [each for each in phrases if each and not each.match("news.lead")]
    changes = [each for each in telling if _tells_change(each, situation)]
    led = len(telling) < len(list(filter(None, phrases)))
    return bool(changes or (led and telling)) and all(each in changes or each.match("memory.fact") for each in telling)


def _tells_change(phrase: Clause, situation: Situation) -> bool:
    if hit := phrase.match("news.moved"):
        place = hit.slot("place")
        return _is_proper(place) or (phrase.has("cues.me") and not place.has("cues.empty", "news.not_place"))
    if hit := phrase.match("news.ended"):
        return situation.holds("memory", hit.slot("what").text)
    return bool(phrase.match("news.change"))


def _is_stay(content: Clause) -> bool:
    hit = content.trim("memory.fact_opening", "facts.closing").match("news.stay")
    days = [time for time in hit.marked("time") if time.value.has_day]
    lasts = any(time.value.is_period or time.match("facts.bounded") for time in days) or (
        days and hit.has("facts.until")
    )
    return bool(lasts) and (_is_proper(hit.slot("place")) or hit.has("news.away"))


def _is_about_others(content: Clause, situation: Situation) -> bool:
    hit = content.trim("memory.fact_opening", "facts.closing").match("news.others")
    if not hit or (content.marked("time") and not content.has("memory.dated")) or content.has("memory.passing"):
        return False
    name = hit.slot("name")
    if name and (name.has("facts.not_name") or not (hit.has("news.kin") or situation.holds("memory", name.text))):
        return False
    return not hit.slot("proper") or _is_proper(hit.slot("proper"))


def _is_proper(words: Clause) -> bool:
    return bool(words) and (
        words.text[0].isupper() or read_zone(words.text) is not None or bool(words.match("news.city"))
    )
