"""What a remembered sentence states: its facts, its type, and how long it holds."""

from .discretion import holds_secret, own_words
from .names import (
    ME,
    asks_about_others,
    asks_of,
    is_role,
    named_relations,
    names_in,
    speaks_of_self,
    what_is_asked,
    words_said,
)
from .phrases import Fact, fact_of
from .statement import (
    Statement,
    Type,
    asks_for_fact,
    end_of,
    is_allergy,
    is_inquiry,
    is_supposed,
    read_language,
    read_statement,
)
from .topics import read_topic

__all__ = [
    "ME",
    "Fact",
    "Statement",
    "Type",
    "asks_about_others",
    "asks_for_fact",
    "asks_of",
    "end_of",
    "fact_of",
    "holds_secret",
    "is_allergy",
    "is_inquiry",
    "is_role",
    "is_supposed",
    "named_relations",
    "names_in",
    "own_words",
    "read_language",
    "read_statement",
    "read_topic",
    "speaks_of_self",
    "what_is_asked",
    "words_said",
]
