"""Settling rows that may be entries the user already has."""

from collections.abc import Sequence

from ...domain.core.journal import Change
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger.imports.likeness import TYPED
from ...domain.ledger.imports.matches import Match, open_matches
from ...domain.ledger.imports.merging import settle
from ...language.reader.reading import Choice, Question
from ...tool_call import ToolCall
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Ids
from ..runtime.views import View
from .remarks import offer, remarks_on

_NAMED = 3


@tool(Toolset.LEDGER, risk=Risk.READ, title="List possible duplicates", tags=("import",), rare=True)
def ledger_duplicates(call: Call) -> View:
    """List rows that wait to be merged with an entry or kept."""
    found = open_matches(call.unit)
    return View([match for match, _ in found], offer(found, call.voice) if found else call.voice.say("match.none"))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Settle possible duplicates", tags=("import",), timeout=600, rare=True)
def ledger_merge(call: Call, ids: Ids = (), keep_both: bool = False) -> View:
    """Merge those rows (default: all) with the entries they resemble, or keep both."""
    voice, earlier = call.voice, len(call.unit.journal.changes)
    merged, added = settle(call.unit, ids, merge=not keep_both)
    lines = [voice.say("match.settled", merged=len(merged), added=len(added))]
    if len(merged) + len(added) <= _NAMED:
        lines = [f"{voice.say('match.merged_into')} {entry.line(voice)}" for entry in merged]
        lines += [f"{voice.say('entry.added')} {entry.line(voice)}" for entry in added]
    lines += remarks_on(call.unit, call.unit.journal.changes[earlier:])
    return View({"merged": len(merged), "added": len(added)}, "\n".join(lines))


def question_about(unit: UnitOfWork, changes: Sequence[Change]) -> Question | None:
    """For a payment that was just typed and has to wait. It goes on waiting if the question is passed over."""
    held = [each.after for each in changes if not (each.before or each.undone) and isinstance(each.after, Match)]
    if len(held) != 1 or held[0].source != TYPED:
        return None
    say, about = unit.voice.say, "match.ask_prepaid" if held[0].likeness == "prepaid" else "match.ask"
    choices = [Choice(label=say(f"{about}.merge"), value=False), Choice(label=say(f"{about}.keep"), value=True)]
    options = (f"{number}. {choice.label}" for number, choice in enumerate(choices, 1))
    text = "\n".join([say(f"{about}.question", note=held[0].details(unit.voice)[0], card=held[0].account), *options])
    call = ToolCall(tool="ledger_merge", arguments={"ids": [held[0].id]})
    return Question(domain="ledger", text=text, call=call, slot="keep_both", choices=choices)
