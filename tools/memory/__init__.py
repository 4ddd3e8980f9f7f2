"""The memory toolset, with the profile. The registry takes every tool that is named here."""

from .keeping import memory_append, memory_delete, memory_save, memory_update
from .learning import memory_learning, memory_reject
from .profile import profile_update, query_user_profile, update_user_profile
from .recalling import memory_explain, memory_history, memory_list, memory_search, query_knowledge_graph
from .triples import import_triples

__all__ = [
    "import_triples",
    "memory_append",
    "memory_delete",
    "memory_explain",
    "memory_history",
    "memory_learning",
    "memory_list",
    "memory_reject",
    "memory_save",
    "memory_search",
    "memory_update",
    "profile_update",
    "query_knowledge_graph",
    "query_user_profile",
    "update_user_profile",
]
