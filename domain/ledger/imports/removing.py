"""Removing an import whole, however long ago it was made and however its duplicates were settled."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from sqlalchemy import Column, ColumnElement, Uuid, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY

from ...core.unit_of_work import UnitOfWork
from ..entries import Entry, entries
from .history import Import
from .matches import Match, matches
from .merging import keep_apart, merge_into, rest_uid, unmerge


def remove_import(unit: UnitOfWork, made: Import) -> tuple[list[Entry], list[Entry]]:
    """The entries that went, and those that came back because they had been merged into one of these.

    A row that another import holds too stays.
    """
    uids = set(made.row_uids).difference(*(each.row_uids for each in unit.every(Import) if each.id != made.id))
    unit.journal.remove([made])
    with unit.journal.side_effects():
        own = unit.newest(Match, _among(matches.c.row_uid, uids), limit=None)
        others = unit.newest(Match, _among(matches.c.entry_uid, uids), ~_among(matches.c.row_uid, uids), limit=None)
        for match in (each for each in (*own, *others) if each.replaced):
            for entry in unit.newest(Entry, entries.c.uid == match.entry_uid, limit=1):
                unmerge(unit, entry, match)
        gone = unit.newest(Entry, _among(entries.c.uid, uids | set(map(rest_uid, [*own, *others]))), limit=None)
        for rows in filter(None, (own, gone)):
            unit.journal.remove(rows)
        live = {each.uid for each in gone}
        return gone, _brought_back(unit, [each for each in reversed(others) if each.entry_uid in live])


def _brought_back(unit: UnitOfWork, rows: list[Match]) -> list[Entry]:
    """Of the rows that stood behind one entry, the first takes its place."""
    by_entry: dict[UUID, list[Match]] = defaultdict(list)
    for each in rows:
        by_entry[each.entry_uid if each.likeness != "prepaid" else each.row_uid].append(each)
    back = keep_apart(unit, [first for first, *_ in by_entry.values()])
    for entry, (_, *rest) in zip(back, by_entry.values(), strict=True):
        for match in rest:
            match = unit.journal.change(match, entry_uid=entry.uid)
            entry = merge_into(unit, entry, match)[0] if match.merged else entry
    return back


def _among(column: Column[UUID], uids: Collection[UUID]) -> ColumnElement[bool]:
    return column.in_(select(func.unnest(literal(list(uids), ARRAY(Uuid)))))
