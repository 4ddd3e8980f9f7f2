"""Messages for the conversation domain: small talk, undoing, conversations, the clock and sums."""

from ..normalise import fold
from ..numbers import calculate
from ..places import read_zone
from .clause import Clause
from .parts import part, set_reply, tool_call
from .reading import Part, Situation


def read_small_talk(clause: Clause, situation: Situation) -> Part | None:
    # Straight after a change, "never mind" may take it back, and a set reply would leave it standing.
    last = situation.focus.last_call
    if (
        last
        and situation.is_write(last.tool)
        and situation.focus.last_domain != "conversation"
        and clause.has("cues.dropping", "edits.unwanted")
    ):
        return None
    closed = clause - clause.ending("cues.closing")
    for words in (clause, closed, closed - closed.opening("cues.opening")):
        if reply := words.classify("conversation.replies")[0]:
            return set_reply("conversation", clause, reply)
    return None


def read_command(clause: Clause, situation: Situation) -> Part | None:
    core = clause.trim("edits.lead_in", "cues.closing")
    if core.match("conversation.undoing") or clause.match("conversation.undoing"):
        return read_undo(clause)
    tool, hit = core.classify("conversation.tools")
    if tool:
        return part("conversation", clause, tool_call(tool, **hit.slots))
    if hit := core.match("conversation.clock"):
        place = hit.slot("place")
        zone = read_zone(place.text) if place else None
        return part("conversation", clause, *([tool_call("now_time", timezone=zone)] if zone or not place else []))
    return None


def read_undo(clause: Clause) -> Part:
    """Of words that take something back: an undo, a redo, or putting back what was deleted."""
    if any(phrase.has("conversation.redo") for phrase in clause.phrases()):
        return part("conversation", clause, tool_call("redo"))
    restore = {"restore": True} if clause.has("conversation.restore") else {}
    return part("conversation", clause, tool_call("undo", **restore))


def read_calculation(clause: Clause, situation: Situation) -> Part | None:
    if not ("*" in fold(clause.source) or clause.has("conversation.sum_cue", "conversation.operator")):
        return None
    words = clause.trim("cues.opening", "cues.closing").match("conversation.sum").slot("sum")
    expression = _with_brackets(words)
    # "3-1" and "9/11" are a score and a date unless a result is asked for.
    asked = (clause - words).has("conversation.sum_cue") or words.has("conversation.operator") or "*" in expression
    if not words or not asked or words.only("number", "count"):
        return None
    try:
        calculate(expression)
    except ValueError:
        return None
    return part("conversation", clause, tool_call("calculator", expression=expression))


def _with_brackets(words: Clause) -> str:
    """Brackets are punctuation to the tokens, so those at the edges are taken back from the message."""
    if not words:
        return ""
    folded = fold(words.source)
    before, after = folded[: words.tokens[0].start], folded[words.tokens[-1].end :]
    return folded[len(before.rstrip("( ")) : len(folded) - len(after.lstrip(") "))].strip()
