"""The table of domains. The router's choices, the subgraphs and the registry of tools are all built from it.

To add a domain, write its tools and its prompt, and give it a row.
"""

from collections.abc import Sequence

from ..domain.conversation.notes import Notes
from ..domain.ledger import Ledger
from ..domain.memory import Memories
from ..domain.memory.wordings import act_taught
from ..domain.schedule.lists import list_names, listed
from ..domain.schedule.progress import last_fired
from ..domain.schedule.schedule import Schedule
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
        covers="money that the user paid or got: spending, income, refunds, bills, balances, budgets, debts",
        holds=lambda unit, words: Ledger(unit).has(words),
        tells_reader={"amount_of": lambda unit, entry: Ledger(unit).amount_of(entry)},
    ),
    Domain(
        "schedule",
        toolset=[schedule],
        prompt=prompt("schedule"),
        covers="reminders, appointments, to-dos, shopping lists, what is on, holidays",
        holds=lambda unit, words: Schedule(unit).has(words),
        tells_reader={"last_fired": last_fired, "lists": list_names, "listed": listed},
    ),
    Domain(
        "memory",
        toolset=[memory],
        prompt=prompt("memory"),
        covers="lasting facts about the user and their people and things; their name, time zone and currency",
        holds=lambda unit, words: Memories(unit).has(words),
        tells_reader={"taught": act_taught},
        writes_alone=True,
    ),
    Domain(
        "conversation",
        toolset=[conversation, search_tools],
        prompt=prompt("conversation"),
        covers="undo, weather, the web, notes, chat history, and all talk that stores nothing",
        holds=lambda unit, words: Notes(unit).has(words),
        chats=True,
        writes_alone=True,
    ),
)


def tools_of(domains: Sequence[Domain]) -> list[ToolSource]:
    """Every toolset, the three tools that they share, and the one that hands any of them to a sub-agent."""
    toolsets = [source for domain in domains for source in domain.toolset]
    return [*toolsets, delegate_to([domain.name for domain in domains]), common]
