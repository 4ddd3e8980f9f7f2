"""Where the registry finds the tools that come with Daykeeper."""

from . import common, conversation, ledger, memory, schedule

BUILT_IN = (ledger, schedule, memory, conversation, common, memory.knowledge.search_tools)
