"""Finding the names in a message: the user's own, and those of categories, currencies and tags."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ...categories import read_category
from ...money import read_currency
from ...normalise import fold
from ...tokens import Mark
from ..clause import Clause
from ..phrasing import keys_of
from ..reading import Situation

_LONGEST_PHRASE = 5
_LONGEST_NAME = 3
_HASHTAG = re.compile(r"(?<![a-z0-9])#[^\W\d_][\w-]*")


def find_names(clause: Clause, names: Iterable[str]) -> list[Clause]:
    """Where these names stand, left to right, the longest first. Each hit's value is the name."""
    wanted = {keys_of(fold(name)): name for name in names}
    longest = max(map(len, wanted), default=0)
    return _find(clause, lambda words: wanted.get(tuple(token.key for token in words.tokens)), longest)


def known_name(words: Clause, names: Iterable[str]) -> str:
    """The name that is all of these words."""
    return next((hit.value for hit in find_names(words, names) if len(hit) == len(words)), "")


def find_currencies(clause: Clause) -> list[Clause]:
    """Those named without an amount. Each hit's value is the ISO code."""
    return _find(clause.unmarked("money", "number", "time"), lambda words: read_currency(words.text), _LONGEST_PHRASE)


def find_category(clause: Clause, situation: Situation) -> Clause:
    """The first that is named; its value is what a tool calls it."""
    own = find_names(clause, situation.names("category"))
    found = own or _find(clause, lambda words: read_category(words.text), _LONGEST_PHRASE)
    return max(found, key=len, default=clause[:0])


def category_named(words: Clause, situation: Situation) -> str:
    """The category that is all of these words, as a tool calls it."""
    return (known_name(words, situation.names("category")) or read_category(words.text) or "") if words else ""


def find_periods(clause: Clause) -> list[Clause]:
    """Marked times, and months such as "May" that are times only in a question. Left to right."""
    found = clause.marked("time") + clause.unmarked("time").find_all("ledger.month")
    return sorted(found, key=lambda each: each.tokens[0].index)


def find_tags(clause: Clause) -> list[Clause]:
    """Hashtags, and phrases such as "tagged work". Each hit's value is the tag."""
    found = [replace(hit, value=hit.slot("tag").text) for hit in clause.find_all("books.tagged")]
    for hashtag in _HASHTAG.finditer(fold(clause.source)):
        tokens = tuple(token for token in clause.tokens if hashtag.start() <= token.start < hashtag.end())
        if tokens and not Clause(clause.source, tokens) & clause.join(found):
            found.append(Clause(clause.source, tokens, value=clause.source[hashtag.start() + 1 : hashtag.end()]))
    return found


def as_name(words: Clause) -> str:
    """The words if they could be a name, such as a person's or an account's."""
    words = words.trim("books.name_opening", "books.name_ending")
    unusual = words.without("books.account_kind")  # 支付宝 holds a verb.
    is_plain = not (words.marked("money", "number", "time", "repeat") or unusual.has("books.not_name"))
    return words.text if is_plain and words.size <= _LONGEST_NAME and len(words.phrases()) == 1 else ""


def with_things(clause: Clause, names: Iterable[str]) -> Clause:
    """The clause with these names marked as things that money is spent on."""
    marks = {
        hit.tokens[0].index: ((Mark("thing", hit.tokens[0].start, hit.tokens[-1].end), len(hit)),)
        for hit in find_names(clause, names)
        if not any(hit & thing for thing in clause.marked("thing"))
    }
    tokens = tuple(replace(t, marks=t.marks + marks.get(t.index, ())) for t in clause.tokens)
    return Clause.of(clause.source, tokens) if marks else clause


def _find(clause: Clause, meaning: Callable[[Clause], str | None], longest: int) -> list[Clause]:
    return [hit for run in clause.runs() for hit in _hits(run, meaning, longest)] if longest else []


def _hits(run: Clause, meaning: Callable[[Clause], str | None], longest: int) -> Iterator[Clause]:
    at = 0
    while at < len(run):
        stretches = (run[at:end] for end in range(min(at + longest, len(run)), at, -1))
        hit = next((replace(words, value=value) for words in stretches if (value := meaning(words))), None)
        if hit:
            yield hit
        at += len(hit) if hit else 1
