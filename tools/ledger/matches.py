"""Settling imported rows that may be entries the user already has."""

from collections.abc import Sequence

from ...domain.ledger.entries import Entry
from ...domain.ledger.imports.matches import Match, open_matches, settle
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Ids
from ..runtime.views import View

_SHOWN = 10


@tool(Toolset.LEDGER, risk=Risk.READ, title="List possible duplicates", tags=("import",), rare=True)
def ledger_duplicates(call: Call) -> View:
    """List imported rows that wait to be merged with an entry or kept."""
    found = open_matches(call.unit)
    return View([match for match, _ in found], offer(found, call.voice) if found else call.voice.say("match.none"))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Settle possible duplicates", tags=("import",), timeout=600, rare=True)
def ledger_merge(call: Call, ids: Ids = (), keep_both: bool = False) -> View:
    """Merge those rows (default: all) with the entries they resemble, or keep both."""
    voice = call.voice
    merged, added = settle(call.unit, ids, merge=not keep_both)
    lines = [f"{voice.say('match.merged_into')} {entry.line(voice)}" for entry in merged[:_SHOWN]]
    lines += [f"{voice.say('entry.added')} {entry.line(voice)}" for entry in added[: _SHOWN - len(lines)]]
    if more := len(merged) + len(added) - len(lines):
        lines.append(voice.say("list.more", count=more))
    return View({"merged": len(merged), "added": len(added)}, "\n".join(lines))


def offer(found: Sequence[tuple[Match, Entry | None]], voice: Localizer) -> str:
    def line(match: Match, entry: Entry | None) -> str:
        row = " · ".join(match.details(voice)[:2])
        return voice.say(
            "match.pair", id=match.id, row=row, entry=entry.line(voice) if entry else voice.say("match.gone")
        )

    more = [voice.say("list.more", count=len(found) - _SHOWN)] if len(found) > _SHOWN else []
    how = voice.say("match.how", count=len(found), id=found[0][0].id)
    return "\n".join(
        [voice.say("match.offer", count=len(found)), *(line(*each) for each in found[:_SHOWN]), *more, how]
    )
