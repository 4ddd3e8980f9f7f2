"""The built-in categories, and the user's own."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.ledger.categories import OwnCategory, learned_categories
from ....domain.ledger.entries import category_name
from ..dependencies import Keeper, Visitor
from ..rows import Body, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/ledger/categories", tags=["Ledger"])


class Category(BaseModel):
    key: str = Field(description="What an entry's `category` holds.")
    name: str
    id: int | None = Field(default=None, description="Null for a built-in one, which cannot be changed.")
    revision: int | None = None


class Categories(BaseModel):
    items: list[Category]


class CategoryName(Body):
    name: str


@router.get("")
def list_categories(keeper: Keeper, visitor: Visitor) -> Categories:
    with keeper.unit(visitor.context) as unit:
        built_in = [Category(key=key, name=category_name(key, unit.voice)) for key in learned_categories(unit).built_in]
        return Categories(items=built_in + [_own(unit, each) for each in unit.newest(OwnCategory, limit=None)[::-1]])


@router.post("", status_code=201)
def add_category(category: CategoryName, writer: Writer) -> Written[Category]:
    return writer.written(writer.write("ledger_category_save", category.model_dump()), OwnCategory, _own)


@router.patch("/{id}")
def rename_category(id: RowId, new: CategoryName, writer: Writer) -> Written[Category]:
    """If anything is filed under it, this is a proposal."""
    outcome = writer.change(OwnCategory, id, "ledger_category_update", lambda c: {"name": c.name, "new_name": new.name})
    return writer.written(outcome, OwnCategory, _own)


@router.delete("/{id}")
def delete_category(id: RowId, writer: Writer) -> Receipt:
    """Its entries move to `other`, as a proposal."""
    return Receipt.of(writer.change(OwnCategory, id, "ledger_category_delete", lambda old: {"name": old.name}))


def _own(unit: UnitOfWork, category: OwnCategory) -> Category:
    return Category(key=category.name, name=category.name, id=category.id, revision=category.revision)
