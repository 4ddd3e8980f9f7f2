"""The copies of a forgotten memory: in transcripts, titles, logs and other rows.

Turns are hidden at once, so that an undo can show them again, and erased when it no longer can. The other copies only
say where something came from, so they are erased at once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import BigInteger, Connection, Text, Uuid, any_, cast, delete, func, literal, select, update
from sqlalchemy.dialects.postgresql import ARRAY

from ...language.keywords import keywords, words
from ...language.normalise import fold
from ...storage.announcements import announce
from ..conversation.conversations import conversations, title_from
from ..conversation.notes.note import versions
from ..conversation.pending import pending_messages
from ..conversation.turns import steps, turns
from ..core.calls.audit import audit
from ..core.calls.outcomes import outcomes
from ..core.calls.proposals import proposals
from ..core.changes import changes
from ..core.unit_of_work import UnitOfWork
from ..people.models.log import erase_calls_about
from .memory import Memory, memories
from .mentions import mentions

_SHORTEST_QUOTE = 8
"""In bytes. A shorter memory, such as "tea", turns up in texts that are not about it."""
_TOOLS = "^(memory_|query_knowledge_graph)"
_NO_ANSWER = {"routes": [], "awaiting": None, "needs_model": False, "cards": [], "next_thread": None, "memo": {}}


class _Statements:
    """Finds which of some memories a text states: it has all of a memory's keywords, or quotes one that has few."""

    def __init__(self, forgotten: Sequence[Memory]) -> None:
        terms = [(memory, _terms(memory.content)) for memory in forgotten]
        counts: dict[str, int] = defaultdict(int)
        for term in (term for _, each in terms for term in each):
            counts[term] += 1
        self._by_rarest: dict[str, list[tuple[Memory, set[str]]]] = defaultdict(list)
        for memory, each in terms:
            self._by_rarest[min(each, key=counts.__getitem__, default="")].append((memory, each))

    def within(self, text: str) -> list[Memory]:
        found = {"", *keywords(text)}
        near = (pair for term in found & self._by_rarest.keys() for pair in self._by_rarest[term])
        return [memory for memory, terms in near if terms <= found and _is_telling(memory.content, terms, text)]


def _terms(content: str) -> set[str]:
    """Without the pairs of Chinese characters that hold a pronoun or the like, which a reply would put otherwise."""
    return {term for term in keywords(content) if term.isascii() or len(term) != 2 or all(map(keywords, term))}


def _is_telling(content: str, terms: set[str], text: str) -> bool:
    is_quoted = len(content.encode()) >= _SHORTEST_QUOTE and fold(content) in fold(text)
    return is_quoted or len(terms) > 3 or (len(terms) > 1 and len(words(content)) > 1)


def hide_copies(unit: UnitOfWork, forgotten: Sequence[Memory], turn_id: int | None) -> None:
    """After these memories were removed, in that turn if it was one."""
    statements, connection, user_id = _Statements(forgotten), unit.connection, unit.user.id
    by_turn, uids = defaultdict(set), {each.uid for each in forgotten}
    for turn, named in connection.execute(
        select(mentions.c.turn_id, mentions.c.memory_uids).filter_by(user_id=user_id)
    ):
        by_turn[turn] |= uids.intersection(named)
    for turn, text, reply in connection.execute(
        select(turns.c.id, turns.c.text, turns.c.reply).filter_by(user_id=user_id)
    ):
        by_turn[turn] |= {each.uid for said in (text, reply or "") for each in statements.within(said)}
    if turn_id:
        by_turn[turn_id] = uids
        connection.execute(update(turns).where(turns.c.id == turn_id).values(forgets=True))
    by_memories = defaultdict(list)
    for turn, named in by_turn.items():
        by_memories[frozenset(named)].append(turn)
    by_memories.pop(frozenset(), None)
    with _titles_following(unit):
        for named, ids in by_memories.items():
            marks = func.array_cat(turns.c.forgotten_with, literal(list(named), ARRAY(Uuid)))
            these = turns.c.id == any_(literal(ids, ARRAY(BigInteger)))
            connection.execute(update(turns).where(these).values(forgotten_with=marks))
    _erase_from_logs(unit)
    _erase_from_rows(unit, statements)


def show_copies(unit: UnitOfWork, restored: Sequence[Memory]) -> None:
    """After an undo has brought these memories back. A turn that names another forgotten one stays hidden."""
    uids = {each.uid for each in restored}
    marked = select(turns.c.id, turns.c.forgotten_with).filter_by(user_id=unit.user.id)
    with _titles_following(unit):
        for turn, named in unit.connection.execute(marked.where(turns.c.forgotten_with.overlap(list(uids)))).all():
            rest = [each for each in named if each not in uids]
            unit.connection.execute(update(turns).where(turns.c.id == turn).values(forgotten_with=rest or None))


@contextmanager
def _titles_following(unit: UnitOfWork) -> Iterator[None]:
    """A conversation that is named after its first turn stays so, whichever turns are hidden or shown within."""
    said = (turns.c.thread_id == conversations.c.thread_id) & (turns.c.id > conversations.c.deleted_through)
    first = select(turns.c.text).where(said, turns.c.forgotten_with.is_(None)).order_by(turns.c.id).limit(1)
    titles = select(
        conversations.c.thread_id, conversations.c.title, func.coalesce(first.scalar_subquery(), "").label("first")
    )
    titles = titles.where(conversations.c.user_id == unit.user.id, ~conversations.c.hidden)
    following = {row.thread_id for row in unit.connection.execute(titles) if row.title == title_from(row.first)}
    yield
    for row in unit.connection.execute(titles).all():
        if row.thread_id in following and row.title != title_from(row.first):
            this = conversations.c.thread_id == row.thread_id
            unit.connection.execute(update(conversations).where(this).values(title=title_from(row.first)))
    announce(unit.connection, unit.user.id, turns.name)


def _erase_from_logs(unit: UnitOfWork) -> None:
    """Any prompt may have held a memory, and the audit log keeps too little of an argument to tell which."""
    own = select(turns.c.id).filter_by(user_id=unit.user.id)
    erase_calls_about(unit.connection, unit.user.id, own)
    hidden = own.with_only_columns("turn-" + cast(turns.c.id, Text)).where(turns.c.forgotten_with.is_not(None))
    about = (audit.c.tool.regexp_match(_TOOLS) | audit.c.trace_id.in_(hidden)) & (audit.c.arguments != "")
    unit.connection.execute(update(audit).filter_by(user_id=unit.user.id).where(about).values(arguments="", error=None))


def _erase_from_rows(unit: UnitOfWork, statements: _Statements) -> None:
    """Titles that the user gave, the messages that other memories came from, and what drafts were written from."""
    connection, user_id = unit.connection, unit.user.id
    for column in (conversations.c.title, memories.c.source):
        texts = connection.scalars(select(column).filter_by(user_id=user_id).distinct())
        if stating := [each for each in texts if statements.within(each)]:
            erasing = (
                update(column.table).filter_by(user_id=user_id).where(column == any_(literal(stating, ARRAY(Text))))
            )
            connection.execute(erasing.values({column.name: ""}))
    drafts = select(versions.c.note_id, versions.c.number, versions.c.snapshot).filter_by(user_id=user_id)
    for note_id, number, snapshot in connection.execute(drafts.where(versions.c.snapshot.is_not(None))).all():
        lines = {name: snapshot[name] for name in ("memories", "conversation") if name in snapshot}
        kept = {name: [line for line in each if not statements.within(line)] for name, each in lines.items()}
        if kept != lines:
            this = update(versions).filter_by(user_id=user_id, note_id=note_id, number=number)
            connection.execute(this.values(snapshot=snapshot | kept))


def erase_forgotten(connection: Connection) -> set[str]:
    """Erase the words of the turns that no undo can show again. Returns their threads, whose checkpoints must go too.

    A turn's row stays, so that its message is still known, and the turn before it is not taken for the latest.
    """
    journalled = (changes.c.user_id == turns.c.user_id) & (changes.c.table_name == memories.name)
    restorable = select(cast(changes.c.before["uid"].as_string(), Uuid)).where(journalled).correlate(turns)
    lapsed = ~turns.c.forgotten_with.contained_by(func.array(restorable.scalar_subquery()))
    blank = {"text": "", "reply": "", "answer": _NO_ANSWER, "routing": None, "forgotten_with": [], "forgets": False}
    erasing = update(turns).where(func.cardinality(turns.c.forgotten_with) > 0, lapsed).values(blank)
    erased = connection.execute(erasing.returning(turns.c.id, turns.c.thread_id)).all()
    ids, threads = literal([each.id for each in erased], ARRAY(BigInteger)), {each.thread_id for each in erased}
    for table in (steps, outcomes, proposals, pending_messages):
        connection.execute(delete(table).where(table.c.turn_id == any_(ids)))
    for thread_id in threads:
        _erase_from_focus(connection, thread_id)
    return threads


def _erase_from_focus(connection: Connection, thread_id: str) -> None:
    """Each turn hands on what "it" points at, with those rows' words, so later turns hold copies too."""
    pointing = cast(turns.c.answer["memo"], Text).contains("memory")
    query = select(turns.c.id, turns.c.answer, turns.c.routing).where(turns.c.thread_id == thread_id, pointing)
    for turn, answer, routing in connection.execute(query).all():
        focus = {name: value for name, value in answer["memo"].get("focus", {}).items() if not _is_of_memory(value)}
        focus["recent"] = [each for each in focus.get("recent", []) if not _is_of_memory(each)]
        kept = {"answer": answer | {"memo": answer["memo"] | {"focus": focus}}}
        kept["routing"] = routing and routing | {"memo": {}}
        connection.execute(update(turns).where(turns.c.id == turn).values(kept))


def _is_of_memory(value: Any) -> bool:
    """Whether a part of the focus is rows of memory, or a call of one of its tools."""
    named = isinstance(value, dict) and (value.get("tool") or ("labels" in value and value["domain"]))
    return str(named).startswith(("memory", "query_knowledge_graph"))
