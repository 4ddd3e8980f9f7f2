"""What each of the tagger's four models is shown. After a change here, train them again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from ...categories import guess_category
from ...keywords import keywords
from .acts import ACTS
from .words import Word

_STRONG = ("ledger.paid", "cues.question", "schedule.firm_trigger", "memory.firm_opener", "edits.verb", "thing")
"""Cues that tell one request from the next."""
_OPENERS = ("cues.joiner", "cues.firm_joiner", "cues.interjection", "cues.request", *_STRONG[1:5])


@dataclass(frozen=True)
class Earlier:
    """What the message before was about."""

    domain: str = ""
    stored: str = ""
    """The words of the rows that it stored or changed."""


def may_start(words: Sequence[Word], at: int) -> bool:
    """A request begins after a pause or a value, or with a value or a word that opens one."""
    word = words[at]
    opens = any(each in word.traits and each not in words[at - 1].traits for each in _OPENERS)
    return bool(word.clause.pause or word.kind or words[at - 1].kind or opens)


def split_features(words: Sequence[Word], start: int, at: int) -> Iterator[str]:
    """Whether a request begins at `at`, where the one before began at `start`."""
    before, ahead = words[start:at], _phrase_from(words, at)
    pause, behind, coming = int(words[at].clause.pause), _contents(before), _contents(ahead)
    yield from _window(words, at)
    yield from (f"p{pause} {each}" for each in ("", f"<{words[at - 1].key}", f">{words[at].key}"))
    yield from (f"p{pause} behind {each}" for each in behind)
    yield from (f"p{pause} coming {each}" for each in coming)
    yield from (f"p{bool(pause)} {one} then {other}" for one in behind for other in coming)
    yield from (f"after {words[at - 1].key} coming {each}" for each in coming if words[at - 1].kind)
    yield from (f"{one} rest {other}" for one in behind for other in _contents(words[at:]))
    yield from (f"p{bool(pause)} ahead {each}" for word in ahead[:8] for each in (word.key, *word.traits))
    amounts = [n for n, word in enumerate(words) if word.is_amount]
    priced = "<amount>" in behind, min(sum(n >= at for n in amounts), 2), bool(amounts) and amounts[0] <= 1
    yield f"priced {priced} p{pause} {words[at - 1].is_amount} {words[at].is_amount}"
    yield f"sizes {min(len(before), 4)} {min(len(words) - at, 4)}"
    yield f"to amount {next((min(n - at, 8) for n in amounts if n >= at), None)} {words[at - 1].is_amount} p{pause}"


def act_features(words: Sequence[Word], start: int, end: int, last_act: str, earlier: Earlier) -> Iterator[str]:
    """What the request from `start` to `end` asks for. `last_act` is that of the one before it in the message."""
    own = words[start:end]
    keys = ["^", *(word.key for word in own), "?" if own[-1].clause.asks else "$"]
    traits = sorted({trait for word in own for trait in word.traits})
    cues = [each for each in traits if ":" not in each or each.startswith("time:d")]
    marks = sorted({word.key for word in own if word.kind})
    size = min(len(own).bit_length(), 5)
    yield from (*keys, *map(" ".join, pairwise(keys)), *map(" ".join, zip(keys, keys[1:], keys[2:], strict=False)))
    yield from (piece for word in own for piece in _pieces(word.key))
    yield from (f"has {each}" for each in traits)
    yield from (f"{one} & {other}" for one, other in combinations([*cues, *marks, keys[-1]], 2))
    yield from (f"first {each}" for each in own[0].traits)
    yield from (f"last {each}" for each in own[-1].traits)
    for one, other in pairwise(own):
        yield from (f"{each} {other.key}" for each in one.traits if other.kind and ":" not in each)
        yield from (f"{one.key} {each}" for each in other.traits if one.kind and ":" not in each)
    yield f"shape {_outline(own)}"
    yield from (f"size {size} {each}" for each in (marks, *cues))
    yield from (f"beside {trait}" for word in (*words[:start], *words[end:]) for trait in word.traits if "." in trait)
    yield from (f"follows {last_act} {each}" for each in ("", marks))
    named = not set(keywords(earlier.stored)).isdisjoint(keywords(own[0].clause.join(w.clause for w in own).text))
    state = f"earlier {earlier.domain} {bool(earlier.stored)}"
    yield from (f"{state} {each}" for each in ("", marks, f"{marks} {size}", f"{marks} {named}", *cues))
    yield from (f"named {earlier.domain} {each}" for each in (*keys, *cues) if named)


def role_features(words: Sequence[Word], at: int, act: str, roles: Sequence[str]) -> Iterator[str]:
    """What part a word plays in its request. `roles` are those of the words before it."""
    word, family = words[at], ACTS[act].family
    last, rest = roles[-1] if roles else "^", words[at + 1 :]
    local = list(_window(words, at))
    yield from local
    yield from (f"{family} {each}" for each in local)
    sort = f"{family} {word.kind or 'word'}"
    yield f"{act} {word.key}"
    yield from (f"{sort} after {last} {each}" for each in ("", word.key, f"p{int(word.clause.pause)}"))
    yield from (f"{sort} seen {each} {last == each}" for each in set(roles))
    yield f"{sort} to come {sorted({each.key for each in rest if each.kind})}"
    yield f"{sort} size {min(len(words).bit_length(), 5)} {min(at, 3)} {min(len(rest), 3)}"
    yield from (f"{sort} phrase {each}" for each in _contents(_phrase_around(words, at)))
    if word.kind:
        yield f"{sort} alike {min(sum(w.is_amount == word.is_amount and bool(w.kind) for w in words), 3)}"
        yield from (f"{sort} earlier {each}" for w in words[max(at - 6, 0) : at] for each in (w.key, *w.traits))
        yield from (f"{sort} later {each}" for w in rest[:6] for each in (w.key, *w.traits))


def category_features(words: Sequence[Word], roles: Sequence[str]) -> Iterator[str]:
    subject = [word for word, role in zip(words, roles, strict=True) if role == "subject"]
    for name, some in (("all", words), ("note", subject)):
        keys = [word.key for word in some]
        yield from (f"{name} {each}" for each in (*keys, *map(" ".join, pairwise(keys))))
        yield f"{name} listed {guess_category(words[0].clause.join(word.clause for word in some).text)}"
    yield from (piece for word in subject for piece in _pieces(word.key))
    yield from (f"head {word.key}" for word in subject[-1:])
    yield from (trait for word in words if word.is_amount for trait in word.traits if ":size" in trait)


def _window(words: Sequence[Word], at: int) -> Iterator[str]:
    near = {step: words[at + step] if 0 <= at + step < len(words) else None for step in range(-2, 3)}
    keys = {step: word.key if word else "|" for step, word in near.items()}
    yield from (f"{step} {key}" for step, key in keys.items())
    yield from (f"{step} {keys[step]} {keys[step + 1]}" for step in range(-2, 2))
    yield from (f"{step} is {trait}" for step in (-1, 0, 1) if (word := near[step]) for trait in word.traits)
    yield f"pauses {[int(word.clause.pause) if word else None for word in (near[0], near[1])]} {words[at].kind}"
    yield f"ends {keys[0][-2:]}"


def _pieces(key: str) -> list[str]:
    """A word's beginning and end stand in for a stemmer, and survive a typo in the other half."""
    return [f"{key[:4]}-", f"-{key[-3:]}"] if len(key) > 3 and key.isalpha() else []


def _outline(words: Sequence[Word]) -> str:
    """Such as "w <number>", for "lunch 12" and for "dry cleaning 12" alike."""
    signs = [word.key if word.kind else "w" for word in words]
    return " ".join(sign for last, sign in pairwise(["", *signs]) if sign != last or sign != "w")


def _contents(words: Sequence[Word]) -> list[str]:
    found = {"<amount>" if word.is_amount else word.key for word in words if word.is_amount or word.is_time}
    return sorted(found | {trait for word in words for trait in word.traits if trait in _STRONG}) or ["nothing"]


def _phrase_from(words: Sequence[Word], at: int) -> list[Word]:
    return [word for word in words[at : at + 14] if word.clause.tokens[0].phrase == words[at].clause.tokens[0].phrase]


def _phrase_around(words: Sequence[Word], at: int) -> list[Word]:
    near = words[max(at - 14, 0) : at + 14]
    return [word for word in near if word.clause.tokens[0].phrase == words[at].clause.tokens[0].phrase]
