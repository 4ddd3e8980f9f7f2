"""One payment across categories: "split that into 30 groceries and 20 pets", "山姆856 其中日用品356"."""

from typing import Any

from ....tool_call import ToolCall
from ...categories import guess_category
from ..clause import Clause
from ..entries import read_entry
from ..inert import AMOUNTS
from ..parts import tool_call
from ..reading import Situation
from ..targets import find_target
from .names import category_named

_LONGEST = 40


def read_split(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.marked(*AMOUNTS) or len(clause) > _LONGEST:
        return None
    if hit := clause.match("filing.part_of"):
        category = _category(hit.slot("category"), situation)
        return (
            _of_entry(hit.slot("target"), {"split": [f"{category}={hit.slot('amount').text}"]}, situation)
            if category
            else None
        )
    cue = clause.find("filing.of_which") or clause.find("filing.splitting")
    rest = clause.find("filing.rest")
    main, tail = _category(rest.slot("category"), situation), (clause - rest).after(cue)
    parts, listed = next(
        ((found, tail[at:]) for at in range(len(tail)) if (found := _parts(tail[at:], situation))), ([], tail)
    )
    if not parts or (rest and not main):
        return None
    head, values = clause - rest - listed, {"split": parts, "category": main}
    words = head.without("filing.split_word")
    if head.before(cue).marked(*AMOUNTS) and not head.has("edits.it", "ledger.reference"):
        entry = None if head.after(cue).without("filing.split_word") else read_entry(words, situation)
        return (
            tool_call("ledger_insert", **entry | values | {"category": main or entry.get("category")})
            if entry
            else None
        )
    # "Split dinner 60" shares a bill, so the verb needs an entry to point at.
    return _of_entry(words, values, situation) if words or len(parts) > 1 or cue.match("filing.of_which") else None


def _of_entry(words: Clause, values: dict[str, Any], situation: Situation) -> ToolCall | None:
    target = find_target(words, words[:0], ("ledger",), situation)
    return target and tool_call("ledger_update", **target.selection, **values)


def _parts(words: Clause, situation: Situation) -> list[str]:
    """Nothing unless the words are amounts that each have a category, all before them or all after."""
    amounts, gaps, rest = sorted(words.marked(*AMOUNTS), key=lambda each: each.tokens[0].index), [], words
    for amount in amounts:
        gaps.append(rest.before(amount))
        rest = rest.after(amount)
    names = gaps if not rest.without("filing.part_word") else [*gaps[1:], rest] if gaps and not gaps[0] else []
    categories = [_category(name, situation) for name in names]
    if not all(categories):
        return []
    return [f"{category}={amount.text}" for category, amount in zip(categories, amounts, strict=False)]


def _category(words: Clause, situation: Situation) -> str:
    """By its name, or by a thing that is filed under it."""
    bare = words.without("filing.part_word")
    named = category_named(words, situation) or category_named(bare, situation)
    return named or (guess_category(bare.text) if bare.only("thing") else "") or ""
