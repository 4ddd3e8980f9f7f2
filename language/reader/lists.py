"""Lists: "add rice and limes to my shopping list", "got the limes", "待办：周五前交报告", "清空行李清单"."""

import re
from dataclasses import replace

from ...tool_call import ToolCall
from .certainty import doubted
from .clause import Clause, plain_words
from .inert import AMOUNTS, core_of, is_order
from .list_items import is_on_lines, items_in, list_name, named_items, same_list, usual_kind
from .parts import part, tool_call
from .reading import Doubt, Listed, Part, Reading, Situation
from .targets import find_target, touched
from .timing import find_when

_AFTER_HEADING = re.compile(r"[:：\r\n]")
_OTHER_STORES = ("edits.ledger_noun", "edits.schedule_noun", "edits.memory_noun", "ledger.noun", "notes.noun")
_PRIORITIES = ("high", "low", "normal")
_LONGEST_FOLLOW_UP = 3


def read_list(clause: Clause, situation: Situation) -> Part | None:
    core = core_of(clause)
    if core.match("lists.show_all"):
        return part("schedule", clause, tool_call("todo_list", every=True))
    hit = core.match("lists.show") or clause.match("lists.show")
    if hit and (name := _known_list(hit, situation)) is not None:
        return part("schedule", clause, tool_call("todo_list", list_name=name))
    if core.match("lists.to_buy") and (own := [each for each in situation.lists() if usual_kind(each) == "shopping"]):
        return part("schedule", clause, tool_call("todo_list", list_name=own[0]))
    if not is_order(clause):
        return None
    readings = (read(core, situation) for read in (_clear, _remove, _add, _tick, _change))
    found = next(filter(None, readings), None)
    return found and replace(found, text=clause.text)


def read_list_dictation(message: Clause, situation: Situation) -> Reading | None:
    """A list's name, a colon or a new line, and then its items. It is read before a message is split into requests."""
    colon = _AFTER_HEADING.search(message.source, message.tokens[0].end) if message else None
    head = message[: sum(token.end <= colon.start() for token in message.tokens)] if colon else message[:0]
    hit, text = head.match("lists.heading"), message - head
    if not (hit and text) or message.asks or (name := _list_in(hit, situation)) is None:
        return None
    is_plain = hit.slot("list").size <= _LONGEST_FOLLOW_UP and not text.marked(*AMOUNTS)
    if not (is_plain or head.has("lists.making") or _is_known(name, situation)):
        return None
    found = _additions(text - _attributes(text), message, name, situation, may_run_on=True)
    return found and Reading((replace(found, text=message.source.strip(), rule="read_list_dictation"),))


def leading_addition(message: Clause) -> Clause | None:
    """The start of a message, if it adds to a list and another request follows: "put eggs on my list, taxi 30"."""
    for place in message.find_all("lists.onto"):
        rest = message.after(place)
        goes_on = rest.pause or rest.opening("cues.joiner") or rest.opening("cues.firm_joiner")
        if goes_on and core_of(rest - _attributes(rest)) and core_of(message - rest).match("lists.add"):
            return message - rest
    return None


def _list_in(hit: Clause, situation: Situation) -> str | None:
    """Its name: empty for the to-do list, and None for a list of something else, such as expenses."""
    words = hit.slot("list")
    if words.match("lists.unnamed"):
        return _last_list(situation)
    name = list_name(words.text)
    return None if name and not usual_kind(name) and words.has(*_OTHER_STORES) else name


def _last_list(situation: Situation) -> str:
    call = situation.focus.last_call
    return call.arguments.get("list_name", "") if call and call.tool.startswith("todo_") else ""


def _is_known(name: str, situation: Situation) -> bool:
    return not name or bool(usual_kind(name)) or any(same_list(name, each) for each in situation.lists())


def _known_list(hit: Clause, situation: Situation) -> str | None:
    name = _list_in(hit, situation)
    return name if name is not None and _is_known(name, situation) else None


def _clear(words: Clause, situation: Situation) -> Part | None:
    if not (hit := words.match("lists.clear")) or (name := _known_list(hit, situation)) is None:
        return None
    return part("schedule", words, tool_call("todo_delete", list_name=name, scope="all"))


def _remove(words: Clause, situation: Situation) -> Part | None:
    if not (hit := words.match("lists.remove")) or (name := _known_list(hit, situation)) is None:
        return None

    def removal(item: Clause) -> ToolCall:
        target = find_target(item, item[:0], ("schedule",), situation)
        chosen = target.selection if target else {}
        if ids := chosen.get("ids"):
            return tool_call("todo_delete", ids=ids)
        return tool_call("todo_delete", match=chosen.get("match", item), list_name=name)

    return part("schedule", words, *map(removal, items_in(hit.slot("target"), are_things=bool(name))))


def _add(words: Clause, situation: Situation) -> Part | None:
    plain = words - _attributes(words)
    for rule in ("add", "add_after"):
        if (hit := plain.match(f"lists.{rule}")) and (name := _list_in(hit, situation)) is not None:
            return _additions(hit.slot("text"), words, name, situation, may_run_on=rule == "add_after")
    # With no word for a list, an amount makes it a matter for the ledger.
    if plain.marked("money") or any(map(_is_priced, plain.phrases())):
        return None
    if hit := plain.match("lists.add_by_name"):
        name, text = hit.slot("list").text, hit.slot("text")
        if text.only("number") or not any(same_list(name, each) for each in situation.lists()):
            return None
        found = _additions(text, words, name, situation, may_run_on=False)
        # "Add Uber to shopping" may file a merchant under a category.
        return found and doubted(found, *[Doubt("second reading", name)] * situation.holds("ledger", text.text))
    text = plain.match("lists.add_more").slot("text")
    if not text or text.marked("time", "repeat") or text.has(*_OTHER_STORES) or not (name := _last_list(situation)):
        return None
    is_short = all(each.size <= _LONGEST_FOLLOW_UP for each in items_in(text, are_things=True))
    return _additions(text, words, name, situation, may_run_on=True) if is_short else None


def _attributes(words: Clause) -> Clause:
    """The words that give a deadline or a priority."""
    return words.join(hit for hit, _ in _attribute_values(words))


def _attribute_values(words: Clause) -> list[tuple[Clause, dict[str, str]]]:
    """The "by" of "by Friday" is within the time's own mark, where no sentence shape sees it."""
    dated = [(hit, hit.slot("due")) for hit in words.find_all("lists.due")]
    dated = dated or [(time, time) for time in words.marked("time") if plain_words(time.text).opening("lists.by")]
    ranked = [(hit, {"priority": rank}) for rank in ("high", "low") for hit in words.find_all(f"lists.{rank}")]
    return [*((hit, {"due": due.text}) for hit, due in dated), *ranked]


def _additions(text: Clause, whole: Clause, name: str, situation: Situation, *, may_run_on: bool) -> Part | None:
    """A call for each item in `text`. Their deadlines and priorities are elsewhere in `whole`."""
    is_no_item = not text.unmarked("money") or text.match("edits.it") or text.match("cues.me")
    if is_no_item or text.has("schedule.firm_trigger", "lists.onto"):
        return None
    if not (name or is_on_lines(text)) and (timed := _reminder(text, situation)) != []:
        return part("schedule", whole, *timed) if timed else None
    items = items_in(text, are_things=bool(name))
    priced = [each for each in items if _is_priced(each)] if may_run_on and len(items) > 1 else []
    if (priced and not (name or is_on_lines(text))) or (len(priced) > 1 and all(x.marked("money") for x in items)):
        return None  # They may be payments.
    calls = []
    for item, given in zip(items, _attributes_of(items, whole), strict=True):
        timed = None if name or given or not is_on_lines(text) else _reminder(item, situation)
        calls += timed or [tool_call("todo_insert", text=item, list_name=name, **given)]
    doubts = [Doubt("second reading", each.text) for each in priced[:1]]
    return doubted(part("schedule", whole, *calls), *doubts) if calls else None


def _is_priced(item: Clause) -> bool:
    return bool(item.marked("money")) or any(not item.after(number) for number in item.marked("number"))


def _reminder(text: Clause, situation: Situation) -> list[ToolCall] | None:
    """A to-do with a time is a reminder. Empty if it has no time, and None if its time is unclear."""
    when = find_when(text, text[:1], situation.now)
    if when is None or (when and len(when) == len(text)):
        return None
    if not when or (text.before(when) and text.after(when)):  # A time within the words is part of a name.
        return []
    rest = (text - when).trim("schedule.text_opening", "schedule.text_ending")
    return [tool_call("schedule_insert", text=rest, when=" ".join(run.text for run in when.runs()))]


def _attributes_of(items: list[Clause], whole: Clause) -> list[dict[str, str]]:
    """Each is for the item in its own phrase, or else the one before it on its line. After them all, it is for all."""
    given: list[dict[str, str]] = [{} for _ in items]
    for hit, value in _attribute_values(whole):
        own = [at for at, item in enumerate(items) if item & whole.phrase_of(hit)]
        earlier = [at for at, item in enumerate(items) if item.before(hit)]
        if len(earlier) == len(items) and not is_on_lines(whole.join(items)):
            touches = not whole.after(items[-1]).before(hit) and not hit.pause
            own = earlier[-1:] if touches else earlier
        for at in own or earlier[-1:] or range(len(items)):
            given[at] |= value
    return given


def _tick(words: Clause, situation: Situation) -> Part | None:
    """Only what is on a list can be ticked. With a price, it is a purchase to record."""
    hit = words.match("lists.tick")
    target = hit.slot("target")
    if not target or any(map(_is_priced, target.phrases())):
        return None
    name = _list_in(hit, situation) if hit.slot("list") else None
    listed = [each for each in situation.listed() if name is None or same_list(name, each.list_name)]
    if target.match("lists.everything") and name is not None and listed:
        return part("schedule", words, tool_call("schedule_done", ids=[each.id for each in listed]))
    is_one = named_items(target, listed, loosely=False)
    items = [target] if is_one else items_in(target, are_things=True)
    found = [(item, named_items(item, listed, loosely=False)) for item in items]
    calls = [tool_call("schedule_done", **_chosen(item, rows)) for item, rows in found if rows]
    unknown = [Doubt("left over", item.text) for item, rows in found if not rows]
    return doubted(part("schedule", words, *calls), *unknown) if calls else None


def _change(words: Clause, situation: Situation) -> Part | None:
    hit = words.match("lists.change")
    target, name = hit.slot("target"), _list_in(hit, situation) if hit.slot("list") else ""
    if not target or name is None or (hit.slot("dated") and not _attribute_values(hit.slot("dated"))):
        return None
    if target.match("edits.it"):
        last = touched(("schedule",), situation)
        rows = [each for each in situation.listed() if last and last.ids == [each.id]]
    else:
        rows = named_items(target, situation.listed(), loosely=True)
    if not rows:
        return None
    values = {
        "due": "none" if hit.slot("undated") else hit.slot("due") or hit.slot("dated"),
        "priority": next((each for each in _PRIORITIES if hit.slot(each)), ""),
        "list_name": name or hit.slot("list"),
    }
    return part("schedule", words, tool_call("todo_update", **_chosen(target, rows), **values))


def _chosen(words: Clause, rows: list[Listed]) -> dict[str, object]:
    """Given words that several rows have, a tool asks which is meant."""
    return {"ids": [rows[0].id]} if len(rows) == 1 else {"match": words.without("lists.article")}
