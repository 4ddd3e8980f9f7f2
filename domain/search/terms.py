"""What a text is indexed under."""

from collections.abc import Sequence
from hashlib import blake2b
from uuid import UUID

from ...language.facts import named_relations
from ...language.keywords import keywords
from ...language.normalise import fold

_LONGEST_TERM = 100  # An index entry has a size limit.
_LONGEST_STATEMENT = 80


def tag(relation: str) -> str:
    """A term that all words for one relation share, so that "my mum" finds "mother" and 我妈."""
    return f"~{relation}"[:_LONGEST_TERM]


def plain_terms(text: str) -> list[str]:
    return [term[:_LONGEST_TERM] for term in keywords(text)]


def index_terms(text: str, relations: Sequence[str] = ()) -> list[str]:
    named = [relation for relation, _ in named_relations(text)] if len(text) <= _LONGEST_STATEMENT else []
    return plain_terms(text) + [tag(relation) for relation in dict.fromkeys([*relations, *named])]


def digest_of(text: str) -> UUID:
    """The same for texts that differ only in case, spacing, width or a closing full stop."""
    plain = " ".join("".join(new if new != " " else old for old, new in zip(text, fold(text), strict=True)).split())
    return UUID(bytes=blake2b((plain.rstrip(".。! ") or plain).encode(), digest_size=16).digest())
