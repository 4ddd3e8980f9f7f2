"""The names of lists, cutting some words into a list's items, and finding the item that words name."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..keywords import stem
from ..tokens import Pause
from .clause import Clause, plain_words
from .reading import Listed

_SEPARATOR = re.compile(r"[,，、;；。\n]")
_BRACKETED = re.compile(r"[(（][^()（）\n]*[)）]")
_BULLET = re.compile(r"^[ \t]*(?:[-*•·+☐□]|\d{1,3}[.)、）](?!\d))", re.MULTILINE)
_LONGEST_THING = 2


def list_name(words: str) -> str:
    """Without "my" and "list". Empty for the to-do list itself."""
    clause = plain_words(words)
    if clause.match("progress.list") or clause.match("lists.unnamed") or clause.match("lists.task"):
        return ""
    return clause.trim("lists.lead", "lists.tail").text or words.strip()


def usual_kind(name: str) -> str | None:
    """Such as "shopping", whichever of its names this is, in any language."""
    return plain_words(name).classify("lists.kinds")[0]


def same_list(one: str, other: str) -> bool:
    return (usual_kind(one) or one.casefold()) == (usual_kind(other) or other.casefold())


def items_in(text: Clause, *, are_things: bool) -> list[Clause]:
    """Lines and commas part items. So does "and" between things, but not in "call Ann and Bob"."""
    bullets = [found.span() for found in _BULLET.finditer(text.source)]
    text -= text.join(text[at : at + 1] for at, token in enumerate(text.tokens) if _within(token.start, bullets))
    brackets = [found.span() for found in _BRACKETED.finditer(text.source)]
    has_lines = is_on_lines(text)

    def is_cut(at: int) -> bool:
        last, token = text.tokens[at - 1], text.tokens[at]
        gap = text.source[last.end : token.start]
        if has_lines and not are_things:
            return "\n" in gap
        # Chinese items are often parted by spaces alone, but so is a quantity from its item.
        is_spaced = token.pause == Pause.SPACE and are_things and not has_lines and _are_han(last.key, token.key)
        return (is_spaced or bool(_SEPARATOR.search(gap))) and not _within(token.start, brackets)

    cuts = [0, *filter(is_cut, range(1, len(text))), len(text)]
    pieces = [text[start:end] for start, end in pairwise(cuts)]
    pieces = [piece - _leading_joiner(piece) if at else piece for at, piece in enumerate(pieces)]
    return [each for piece in pieces for each in ([piece] if has_lines else _joined(piece, are_things)) if each]


def is_on_lines(text: Clause) -> bool:
    return bool(text) and "\n" in text.source[text.tokens[0].start : text.tokens[-1].end]


def named_items(words: Clause, listed: Sequence[Listed], *, loosely: bool) -> list[Listed]:
    """Those with these very words, or else those that end in them: "milk" is oat milk, and no milk frother.

    A to-do such as "write the report" is not done by getting the report, so it takes `loosely` to find that.
    """
    if not (wanted := _terms(words)):
        return []
    terms = {each: _terms(plain_words(each.text)) for each in listed}
    if exact := [each for each in listed if terms[each] == wanted]:
        return exact
    things = (each for each in listed if loosely or each.list_name or plain_words(each.text).opening("lists.fetch"))
    return [each for each in things if _before_quantity(terms[each])[-len(wanted) :] == wanted]


def _joined(piece: Clause, are_things: bool) -> list[Clause]:
    pairs = piece.join(piece.find_all("lists.pair"))
    joiners = [each for each in piece.find_all("lists.joiner") if not each & pairs]
    parts, rest = [], piece
    for joiner in joiners:
        if rest.before(joiner) and rest.after(joiner):
            parts.append(rest.before(joiner))
            rest = rest.after(joiner)
    parts.append(rest)
    verbs = [bool(each.opening("lists.verb")) for each in parts]
    are_short = all(each.size <= _LONGEST_THING for each in parts)
    return parts if are_things or all(verbs) or (are_short and not any(verbs)) else [piece]


def _leading_joiner(piece: Clause) -> Clause:
    return piece[:0] if piece.opening("lists.pair") else piece.opening("cues.joiner") or piece.opening("lists.last")


def _terms(words: Clause) -> list[str]:
    return [stem(token.key) for token in (words - words.opening("lists.fetch")).without("lists.article").tokens]


def _before_quantity(terms: list[str]) -> list[str]:
    """Without the "2 kg" of "rice 2 kg"."""
    return terms[: next((at for at, term in enumerate(terms) if at and term[0].isdigit()), None)]


def _within(position: int, spans: Sequence[tuple[int, int]]) -> bool:
    return any(start <= position < end for start, end in spans)


def _are_han(*keys: str) -> bool:
    return not any(key.isascii() for key in keys)
