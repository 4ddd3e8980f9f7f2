"""Types that the ledger's tools share."""

from typing import Annotated

from pydantic import Field

from ...domain.ledger.entries import MAX_NAME, MAX_NOTE, MAX_TAGS
from ..runtime.parameters import ONE_OR_MORE, Phrase, Words

MONEY = ("money",)

Note = Annotated[Words, Field(max_length=MAX_NOTE)]
Name = Annotated[str, Field(max_length=MAX_NAME)]
"""Of a category, a merchant, an account, a person or a tag."""
RequiredName = Annotated[Name, Field(min_length=1)]
Names = Annotated[
    tuple[Name, ...],
    ONE_OR_MORE,
    Field(max_length=MAX_TAGS),
]
Parts = Annotated[tuple[Phrase, ...], ONE_OR_MORE, Field(max_length=MAX_TAGS, description="category=amount")]
