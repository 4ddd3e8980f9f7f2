"""Which stored rows some words point at: "it", "the second one", "yesterday's taxi", "所有提醒"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ..keywords import keywords
from .clause import Clause
from .reading import Domain, Rows, Situation

STORES: tuple[Domain, ...] = ("ledger", "schedule", "memory")
_LISTS = ("_agenda", "_overdue", "_list", "_list_recent", "_get_latest", "_search")
_LONGEST_NAME = 5
_MOST_LOOKUPS = 12


@dataclass(frozen=True)
class Target:
    domain: Domain
    selection: dict[str, Any] = field(default_factory=dict)


def find_target(words: Clause, context: Clause, domains: tuple[Domain, ...], situation: Situation) -> Target | None:
    """`context` is the rest of the request, which may name what a pronoun stands for. `domains` are those that fit."""
    named: tuple[Domain, ...] = tuple(domain for domain in STORES if words.has(f"edits.{domain}_noun"))
    domains = tuple(domain for domain in named if domain in domains) if named else domains
    if domains and words.has("edits.number", "edits.position"):
        return _numbered(words, domains, situation)
    if not domains or words.without("edits.latest").has("edits.exception"):
        return None
    periods = words.marked("time")
    name = _name(words)
    if len(periods) > 1 or name.size > _LONGEST_NAME or words.marked("repeat", "duration"):
        return None
    scope = "all" if words.has("edits.all", "edits.plural") else "latest" if words.has("edits.latest") else ""
    selection = {"period": words.join(periods).text, "scope": scope}
    if name:
        pointed = bool(named or periods) or domains == ("schedule",) or words.has("edits.pointer", "edits.latest")
        return _by_name(name, selection, domains, situation, firm=len(named) == 1, pointed=pointed)
    if _name(context.without("edits.reason")) and not scope and not periods:
        target = _from_context(context, domains, situation)
        # "Called him already, cancel that" gives a reason; "my laptop has a virus, remove it" is about the laptop.
        if target or context.marked("thing") or not context.has("edits.reason") or not touched(domains, situation):
            return target
    return _unnamed(words, selection, domains, situation, firm=len(named) == 1)


def touched(domains: tuple[Domain, ...], situation: Situation) -> Rows | None:
    """The rows that the last reply was about."""
    focus = situation.focus
    listed = focus.last_call is not None and focus.last_call.tool.endswith(_LISTS)
    rows = focus.shown if listed else focus.touched or focus.shown
    return rows if rows and rows.ids and rows.domain in domains and focus.last_domain in (None, rows.domain) else None


def recent_rows(domain: Domain, situation: Situation) -> list[int]:
    """Those of the last few replies, the latest reply first."""
    return list(
        dict.fromkeys(number for rows in situation.focus.recent if rows.domain == domain for number in rows.ids)
    )


def named_rows(rows: Rows, words: Clause) -> Iterator[int]:
    """The rows that share the most of these words. One Chinese character alone is too little."""
    wanted = set(keywords(words.text))
    shared = [wanted.intersection(keywords(label)) for label in rows.labels]
    counts = [len(each) if any(len(term) > 1 for term in each) or each == wanted else 0 for each in shared]
    return (number for number, count in zip(rows.ids, counts, strict=False) if count and count == max(counts))


def held_part(name: Clause, domain: Domain, situation: Situation) -> Clause:
    """The name, or else the longest stretch of it that a row has, since its edges may be cut in the wrong place."""
    stretches = islice([name, *_stretches(name)] if name else [], _MOST_LOOKUPS)
    return next((each for each in stretches if situation.holds(domain, each.text)), name[:0])


def place_number(place: Clause) -> int:
    """Of "the second" or "number 2"; negative if counted from the end, and 0 if it has none."""
    last = place[-1:].text
    return next((int(ordinal.value) for ordinal in place.marked("ordinal")), int(last) if last.isdecimal() else 0)


def _name(words: Clause) -> Clause:
    cues = ("all", "latest", "padding", *(f"{domain}_noun" for domain in STORES))
    name = words.unmarked("time").without(*(f"edits.{cue}" for cue in cues))
    whole = words - words.before(name) - words.after(name)
    return whole if name and not whole.marked("time") and len(whole) - len(name) <= 1 else name


def _numbered(words: Clause, domains: tuple[Domain, ...], situation: Situation) -> Target | None:
    """Rows by their ids, or by their places in the last list."""
    numbers = words.find_all("edits.number")
    places = [] if numbers else words.find_all("edits.position")
    if _name((words - words.join(numbers + places)).without("cues.joiner")) or words.marked("time"):
        return None
    focus = situation.focus
    lists = [rows for rows in (touched(domains, situation), focus.shown) if rows and rows.domain in domains]
    if numbers:
        ids = [int(number.slot("id").text) for number in numbers if number.slot("id").text.isdecimal()]
        holders: Sequence[Domain] = (
            domains if len(domains) == 1 else [rows.domain for rows in lists if set(ids) <= set(rows.ids)]
        )
        holders = holders or [domain for domain in domains if domain == focus.last_domain]
        return Target(holders[0], {"ids": ids}) if holders and len(ids) == len(numbers) else None
    # An old list counts only if the words or the last reply lead to its domain.
    lists = [rows for rows in lists if len(domains) == 1 or focus.last_domain in (None, "conversation", rows.domain)]
    wanted = [number for place in places if (number := place_number(place))]
    rows = next((rows for rows in lists if len(rows.ids) > 1), lists[0] if lists else None)
    if rows and len(rows.ids) == 1:  # The places are then counted over the last few replies.
        rows = Rows(domain=rows.domain, ids=sorted({*rows.ids, *recent_rows(rows.domain, situation)}), labels=[])
    if rows is None or not wanted or not all(0 < abs(place) <= len(rows.ids) for place in wanted):
        return None
    return Target(rows.domain, {"ids": [rows.ids[place - (place > 0)] for place in wanted]})


def _by_name(
    name: Clause,
    selection: dict[str, Any],
    domains: tuple[Domain, ...],
    situation: Situation,
    *,
    firm: bool,
    pointed: bool,
) -> Target | None:
    wordings = [name.text, *([amount.text] if (amount := _amount_within(name)) and pointed else [])]
    found = [
        Target(domain, selection | {"match": wording})
        for wording in wordings
        for domain in domains
        if _holds(domain, name, wording, situation, loosely=pointed)
    ]
    # Memory matches on any shared word, so it yields to the others.
    exact = [target for target in found if target.domain != "memory"] or found
    if len({target.domain for target in exact}) > 1:
        exact = [target for target in exact if target.domain == situation.focus.last_domain]
    if exact:
        return None if exact[0].domain == "memory" and selection["period"] else exact[0]
    return Target(domains[0], selection | {"match": name.text}) if firm and domains != ("memory",) else None


def _amount_within(name: Clause) -> Clause | None:
    amounts = name.marked("money", "number")
    return amounts[0] if len(amounts) == 1 and len(name) > len(amounts[0]) else None


def _holds(domain: Domain, name: Clause, wording: str, situation: Situation, *, loosely: bool) -> bool:
    """A store also answers to words that merely include a row's name, and "my uber account" is not the ride."""
    if not situation.holds(domain, wording):
        return False
    if domain != "memory" and (loosely or not name.unmarked("thing", "money", "number")):
        return True
    return all(situation.holds(domain, end.text) for end in (name[:1], name[-1:]))


def _from_context(context: Clause, domains: tuple[Domain, ...], situation: Situation) -> Target | None:
    """The longest stretch of the other words that names a row, as in "piano is cancelled, drop the reminder"."""
    for name in islice(_stretches(_name(context.without("edits.reason"))), _MOST_LOOKUPS):
        for domain in domains:
            if domain != "memory" and _holds(domain, name, name.text, situation, loosely=False):
                return Target(domain, {"match": name.text})
    return None


def _stretches(words: Clause) -> Iterator[Clause]:
    runs = [run for phrase in words.phrases() for run in phrase.runs()]
    for length in range(min(len(words), 4), 0, -1):
        stretches = (run[at : at + length] for run in runs for at in range(len(run) - length + 1))
        yield from (stretch for stretch in stretches if stretch.size >= 1)


def _unnamed(
    words: Clause, selection: dict[str, Any], domains: tuple[Domain, ...], situation: Situation, *, firm: bool
) -> Target | None:
    rows, last = touched(domains, situation), situation.focus.last_domain
    if words.has("edits.them") and not selection["period"]:
        # A list may turn out to have one row. After one row was changed, "them" must mean something else.
        are_meant = rows and (len(rows.ids) > 1 or rows is situation.focus.shown)
        return Target(rows.domain, {"ids": rows.ids}) if rows and are_meant else None
    if selection["scope"] == "all" or selection["period"]:
        domain = domains[0] if firm or len(domains) == 1 else last if selection["period"] and last in domains else None
        return Target(domain, selection) if domain and not (domain == "memory" and selection["period"]) else None
    if selection["scope"] != "latest":
        if rows and len(rows.ids) == 1:
            return Target(rows.domain, {"ids": rows.ids})
        return Target(domains[0]) if firm else None
    # In a list of reminders or memories the last one is at the bottom; a ledger's is the newest.
    if rows and rows is situation.focus.shown and rows.domain != "ledger":
        return Target(rows.domain, {"ids": rows.ids[-1:]})
    domain = domains[0] if firm else last
    return Target(domain, selection) if domain and domain in domains else None
