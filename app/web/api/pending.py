"""Offers and unread messages that wait for the user."""

from fastapi import APIRouter
from pydantic import BaseModel

from ..dependencies import Keeper, Visitor
from ..pending import ShownPending, all_pending

router = APIRouter(prefix="/pending", tags=["Chat"])


class PendingMessages(BaseModel):
    items: list[ShownPending]


@router.get("")
def list_pending(keeper: Keeper, visitor: Visitor) -> PendingMessages:
    """The latest 50, the latest first. To settle one, send one of its `say` messages to `POST /chat/messages`."""
    with keeper.unit(visitor.context) as unit:
        return PendingMessages(items=all_pending(unit))
