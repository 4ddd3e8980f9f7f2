"""What a user's skills and MCP servers change about a turn: where it is routed, and what its model is told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from ...domain.conversation.mcp.servers import Servers
from ...domain.conversation.mcp.shared import shared_servers
from ...domain.conversation.skills.skills import Skills
from ...domain.core.unit_of_work import UnitOfWork
from ...language.keywords import keywords
from ...language.reader import is_list
from ...language.reader.addressing import Address, addressed
from ...language.reader.clause import plain_words
from ...language.reader.inert import only_asks
from ...language.reader.reading import Part, Reading
from ...settings import Settings
from ...tools.runtime.call import Context
from ...tools.runtime.declaration import UNLISTED, Tool
from ...tools.runtime.outcome import as_json
from ..state import Result, Step

SKILLS_ROOM, SERVERS_ROOM = 700, 300
"""Characters in a conversation's prompt, however many there are. The router gets half."""
DESCRIPTION_ROOM = 160

_KEEPING = ("skill_list", "skill_show", "skill_publish", "skill_disable", "skill_delete")


class Entry(NamedTuple):
    name: str
    description: str
    aliases: Sequence[str]

    def address_in(self, text: str) -> Address:
        return addressed(text, (self.name, *self.aliases))

    def shared_words(self, words: set[str]) -> int:
        return len(words.intersection(keywords(f"{self.name} {self.description}")))

    def may_fit(self, text: str) -> bool:
        return bool(self.address_in(text)) or self.shared_words(set(keywords(text))) >= 2


@dataclass(frozen=True)
class Extensions:
    skills: Sequence[Entry] = ()
    servers: Sequence[Entry] = ()
    any_kept: bool = False
    """The user has had a skill or a server, if only a draft."""

    @classmethod
    def of(cls, unit: UnitOfWork, context: Context, settings: Settings) -> Self:
        """It costs no query for a user who has never had one."""
        skills, servers = Skills(unit), Servers(unit, settings.mcp_config)
        return cls(
            [Entry(each.name, each.description, each.aliases) for each in skills.usable(context.skills)],
            [Entry(s.name, s.config.description, s.config.aliases) for s in servers.usable(context.mcp_servers)],
            any_kept=bool(unit.user.extension_names),
        )

    def for_task(self, text: str) -> list[str]:
        return list(self._catalogue(text, share=1))

    def for_router(self, text: str) -> str:
        listed = "; ".join(self._catalogue(text, share=2))
        return listed and f"A request for one of these is conversation. {listed}"

    def among(self, available: Sequence[Tool], steps: Sequence[Step]) -> list[Tool]:
        """The tools to offer. A skill can bring only such tools forward as are `available` anyway."""
        forward = {
            *(["skill_load"] if self.skills else []),
            *(["mcp_list_tools", "mcp_call_tool"] if self.servers else []),
            *(name for step in steps for name in _declared(step)),
        }
        named = {*(_KEEPING if self.any_kept else ()), *(["mcp_server_list"] if self.servers else [])}
        return [
            replace(each, rare=each.name not in forward) if each.name in forward | named else each
            for each in available
            if UNLISTED not in each.tags or each.name in forward | named
        ]

    def _catalogue(self, text: str, share: int) -> Iterator[str]:
        kinds = (("skills", self.skills, SKILLS_ROOM), ("MCP servers", self.servers, SERVERS_ROOM))
        return (f"{kind}: {_fitted(entries, text, room // share)}" for kind, entries, room in kinds if entries)


def with_extensions(reading: Reading, text: str, unit: UnitOfWork, context: Context, settings: Settings) -> Reading:
    """Send what is meant for a skill or a server to conversation, whatever else the reader made of it."""
    shared = shared_servers(settings.mcp_config).servers
    names = (*unit.user.extension_names, *(n for name, each in shared.items() for n in (name, *each.aliases)))
    if not names or reading.verdict or any(part.answers for part in reading.parts):
        return reading
    if all(part.understood for part in reading.parts) and addressed(text, names) <= Address.MENTIONED:
        return reading
    found = Extensions.of(unit, context, settings)
    entries = [*found.skills, *found.servers]
    if any(each.address_in(text) == Address.CALLED for each in entries):
        return Reading((Part("conversation", text, open_ended=True),))
    parts = tuple(
        Part("conversation", part.text, waits=part.waits, open_ended=True) if _is_meant(part, found) else part
        for part in reading.parts
    )
    if len(parts) == 1 and parts[0].open_ended and not is_list(text):
        return Reading(parts)
    # The tagger knows nothing of these, so its guess gives way to the model, which is told of them.
    guessed = [part.text for part in parts if not part.understood and part.domain != "conversation"]
    in_doubt = any(each.may_fit(words) for words in guessed for each in entries)
    return replace(reading, parts=parts, sure=reading.sure and not in_doubt)


def with_draws(result: Result) -> Result:
    """What was drawn is shown as it fell, since a model could report other cards."""
    draws = [each for each in result.lookups if each.tool_call.tool == "skill_draw"]
    return result.model_copy(update={"outcomes": [*result.outcomes, *draws]}) if draws else result


def _is_meant(part: Part, found: Extensions) -> bool:
    """Plain words keep their meaning: "paid 48 to Todoist" is an expense, and "remind me to translate" a reminder."""
    if part.understood and part.domain in ("ledger", "conversation"):
        return False
    is_unpriced = any(each.tool == "ledger_insert" and "amount" not in each.arguments for each in part.calls)
    is_unpriced |= not (part.calls or any(map(str.isdigit, part.text)) or only_asks(plain_words(part.text)))
    for_server = Address.ASKED if part.domain == "ledger" and not is_unpriced else Address.PLACED
    return any(each.address_in(part.text) >= Address.ASKED for each in found.skills) or any(
        each.address_in(part.text) >= for_server for each in found.servers
    )


def _declared(step: Step) -> Iterator[str]:
    for loaded in (each.data for each in step.outcomes if each.ok and each.tool_call.tool == "skill_load"):
        tools = loaded["tools"]
        yield from tools if isinstance(tools, list) else tools["first"]
        yield from ["skill_read"] if "files" in loaded else []


def _fitted(entries: Sequence[Entry], text: str, room: int) -> str:
    """Those closest to the message with their descriptions, then bare names, then a count of the rest."""
    words, listed = set(keywords(text)), []
    for each in sorted(entries, key=lambda each: (-each.address_in(text), -each.shared_words(words))):
        described = f"{each.name} {as_json(each.description[:DESCRIPTION_ROOM])}" if each.description else each.name
        if not (fitting := next((one for one in (described, each.name) if len(one) <= room), None)):
            break
        listed.append(fitting.replace("<", "‹"))
        room -= len(fitting) + 2
    return ", ".join(listed) + (f" and {len(entries) - len(listed)} more" if len(listed) < len(entries) else "")
