"""The rules that file a payee under a category."""

from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.ledger.categories import Lesson, learned_categories
from ..dependencies import Keeper, Visitor
from ..rows import Body, Row, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/ledger/rules", tags=["Ledger"])


class FilingRule(Row):
    payee: str
    category: str

    @classmethod
    def of(cls, unit: UnitOfWork, record: Lesson) -> Self:
        return cls(**dict(record), payee=record.label)


class FilingRules(BaseModel):
    items: list[FilingRule]


class NewFilingRule(Body):
    payee: str = Field(min_length=1, description="Words of a merchant or a note. Order numbers are ignored.")
    category: str

    def arguments(self) -> dict[str, str]:
        return {"name": self.category, "payee": self.payee}


@router.get("")
def list_filing_rules(keeper: Keeper, visitor: Visitor) -> FilingRules:
    with keeper.unit(visitor.context) as unit:
        return FilingRules(items=[FilingRule.of(unit, each) for each in learned_categories(unit).rules])


@router.post("", status_code=201)
def add_filing_rule(rule: NewFilingRule, writer: Writer) -> Written[FilingRule]:
    """It overrules any other for that payee. Entries that are there already stay as they are."""
    return writer.written(writer.write("ledger_category_save", rule.arguments()), Lesson, FilingRule.of)


@router.patch("/{id}")
def change_filing_rule(id: RowId, rule: NewFilingRule, writer: Writer) -> Written[FilingRule]:
    """The rule that takes its place has a new `id`."""
    outcome = writer.change(Lesson, id, "ledger_category_save", lambda old: rule.arguments() | {"replaces": old.words})
    return writer.written(outcome, Lesson, FilingRule.of)


@router.delete("/{id}")
def delete_filing_rule(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Lesson, id, "ledger_category_delete", lambda old: {"payee": old.words}))
