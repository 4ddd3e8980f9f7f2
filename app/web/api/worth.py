"""Net worth over time."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from ....domain.ledger.worth import MonthWorth, worth_by_month
from ..dependencies import Keeper, Visitor

router = APIRouter(prefix="/ledger/worth", tags=["Ledger"])


class WorthByMonth(BaseModel):
    items: list[MonthWorth]


@router.get("")
def list_net_worth(keeper: Keeper, visitor: Visitor, months: Annotated[int, Query(ge=1, le=120)] = 12) -> WorthByMonth:
    """As each month ended, oldest first. The last is today's. `worth.missing` names currencies with no rate."""
    with keeper.unit(visitor.context) as unit:
        return WorthByMonth(items=worth_by_month(unit, months))
