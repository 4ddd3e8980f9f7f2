"""The table of domains. The router's choices, the subgraphs and the registry of tools are all built from it.

To add a domain, write its tools and its prompt, and give it a row.
"""

from collections.abc import Sequence

from ..nodes.domain import Domain
from ..nodes.models.prompting import prompt
from ..tools import common, conversation, ledger, memory, schedule
from ..tools.conversation.tasks import delegate_to
from ..tools.memory.knowledge import search_tools
from ..tools.runtime.registry import ToolSource

DOMAINS = (
    Domain(
        "ledger",
        toolset=[ledger],
        prompt=prompt("ledger"),
        covers="their own spending, income",
    ),
    Domain(
        "schedule",
        toolset=[schedule],
        prompt=prompt("schedule"),
        covers="reminders, appointments",
    ),
    Domain(
        "memory",
        toolset=[memory],
        prompt=prompt("memory"),
        covers="facts about them, profile settings",
        writes_alone=True,
    ),
    Domain(
        "conversation",
        toolset=[conversation, search_tools],
        prompt=prompt("conversation"),
        covers="undo, chat history, notes, all else: wishes, prices, others' spending, quotes",
        writes_alone=True,
        waits=True,
    ),
)


def tools_of(domains: Sequence[Domain]) -> list[ToolSource]:
    """Every toolset, the three tools that they share, and the one that hands any of them to a sub-agent."""
    toolsets = [source for domain in domains for source in domain.toolset]
    return [*toolsets, delegate_to([domain.name for domain in domains]), common]
