"""Trains the tagger and writes its weights: `python -m daykeeper.training.train`.

With `--hold-out` it writes nothing: it trains on nine tenths of the messages and scores the rest.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from itertools import pairwise
from random import Random

from ..language.reader.marking import read_clause
from ..language.reader.tagger import features
from ..language.reader.tagger.acts import ACTS, ROLES
from ..language.reader.tagger.features import Earlier
from ..language.reader.tagger.scorer import WEIGHTS, Scorer
from ..language.reader.tagger.words import Word, words_of
from .fitting import Example, Recipe, fit
from .messages import LabelledRequest, Message, messages

NOW = datetime(2027, 3, 10, 12, 30, tzinfo=UTC)
RECIPES = {
    "split": Recipe(epochs=8, rate=0.1, fewest=5, smallest=0.06),
    "act": Recipe(epochs=12, rate=0.08, fewest=4, smallest=0.12),
    "role": Recipe(epochs=4, rate=0.08, fewest=9, smallest=0.12),
    "category": Recipe(epochs=20, rate=0.2, fewest=1, smallest=0.16),
}
JOINED_MESSAGES = 2400
DOMAIN_WEIGHT = 6
"""Writers seldom ask about the world, so each of the messages made from templates counts as this many."""
_JOINED = ("entry", "remind", "remember", "question", "change")
_GLUE = {
    True: [", |", ", |", ". |", "\n|", " |and ", ", |and ", ". |Also ", " |also ", " |and then ", "; |", ". |oh and "],
    False: ["，|", "，|", " |", " |", "。|", "\n|", "，|另外", "，|还有", " |对了", "，|顺便", " |然后", "；|"],
}
"""By whether the script has spaces. The bar stands where the next request starts."""
_WITHOUT_ROLES = ("chat", "hard", "set_profile", "undo", "list_memories")
_STORING = ("entry", "remind", "remember")


def examples(every: Sequence[Message]) -> Iterator[tuple[int, str, Example]]:
    """Each with its message's number and the name of the model that it is for."""
    random, storing = Random(0), defaultdict(list)
    for message in every:
        if (earlier := _left_by(message)).stored:
            storing[earlier.domain].append(earlier)
    for number, message in enumerate(every):
        first = ACTS.get(message.requests[0].label)
        if message.follows:
            earlier = _left_by(every[number - 1])
        elif first and first.family in ("change", "delete") and first.domain in storing and random.random() < 0.8:
            earlier = Earlier(first.domain, f"{random.choice(storing[first.domain]).stored} {_subjects(message)}")
        elif first and first.family == "entry" and random.random() < 0.05:
            earlier = _left_by(message)  # The same words typed twice are two entries.
        else:
            earlier = _left_by(random.choice(every)) if random.random() < 0.4 else Earlier()
        for name, example in _examples_of(message, earlier):
            yield from [(number, name, example)] * (DOMAIN_WEIGHT if name == "act" and not message.has_roles else 1)


def _examples_of(message: Message, earlier: Earlier) -> Iterator[tuple[str, Example]]:
    words = words_of(read_clause(message.text, NOW), NOW)
    starts = [sum(word.clause.tokens[-1].end <= each.start for word in words) for each in message.requests]
    if any(start == end for start, end in pairwise([*starts, len(words)])):
        return
    last_act = ""
    for request, (start, end) in zip(message.requests, pairwise([*starts, len(words)]), strict=True):
        places = [at for at in range(start + 1, min(end + 3, len(words))) if features.may_start(words, at)]
        cut = min(places, key=lambda at: abs(at - end), default=0) if end < len(words) else len(words)
        for at in (at for at in places if at <= cut):
            shown = frozenset(features.split_features(words, start, at))
            yield "split", Example(shown, ["new" if at == cut and abs(at - end) <= 2 else "same"])
        act, own = request.label, words[start:end]
        acts = [act] if act in ACTS else [name for name, each in ACTS.items() if each.domain == act]
        if message.has_roles or len(message.requests) == 1:  # Nobody said the joined ones together.
            yield "act", Example(frozenset(features.act_features(words, start, end, last_act, earlier)), acts)
        last_act, roles = act, [_role(word, request) for word in own]
        if message.has_roles and act not in _WITHOUT_ROLES:
            for at, role in enumerate(roles):
                yield "role", Example(frozenset(features.role_features(own, at, act, roles[:at])), [role])
        if request.category:
            yield "category", Example(frozenset(features.category_features(own, roles)), [request.category])


def joined(every: Sequence[Message]) -> Iterator[Message]:
    """Messages with several requests, made of those with one, since too few were written so."""
    random, single = Random(1), defaultdict(list)
    for each in every:
        act = ACTS.get(each.requests[0].label)
        if each.has_roles and len(each.requests) == 1 and act and act.family in _JOINED and len(each.text) < 60:
            is_short = len(each.text) < (25 if each.text.isascii() else 11)
            single[each.text.isascii(), "list" if act.family == "entry" and is_short else "any"].append(each)
    for _ in range(JOINED_MESSAGES):
        spaced, is_list = random.random() < 0.5, random.random() < 0.4
        pool = single[spaced, "list"] if is_list else single[spaced, "list"][::2] + single[spaced, "any"]
        glue = random.choice(_GLUE[spaced] + ([" |" if spaced else "|"] * 3 if is_list else []))
        text, requests = "", []
        for each in random.sample(pool, random.choice((2, 3, 3) if is_list else (2, 2, 2, 3))):
            # A word such as "also" opens the next request, and punctuation closes the last.
            closing, opening = glue.split("|") if text else ("", "")
            requests.append(replace(each.requests[0], start=len(text) + len(closing), spans=[], category=None))
            text += closing + opening + each.text
        yield Message(text, requests, follows=False, has_roles=False)


def _role(word: Word, request: LabelledRequest) -> str:
    start, end = word.clause.tokens[0].start, word.clause.tokens[-1].end
    role = next((role for first, last, role in request.spans if first < end and start < last), "remark")
    return (
        "length"
        if role == "when" and word.kind == "duration" and request.label == "move_reminder"
        else role
        if role in ROLES
        else "remark"
    )


def _subjects(message: Message) -> str:
    spans = (span for request in message.requests for span in request.spans)
    return " ".join(message.text[start:end] for start, end, role in spans if role == "subject")


def _left_by(message: Message) -> Earlier:
    label = message.requests[-1].label
    act = ACTS.get(label)
    stores = act is not None and act.family in (*_STORING, "change")
    return Earlier(act.domain if act else label, (_subjects(message) or "-") if stores else "")


def fingerprint() -> str:
    """Of the features of some of the messages, and the text of all. A test finds by it that the weights are stale."""
    every = list(messages())
    shown = [sorted(example.features) for each in every[::100] for _, example in _examples_of(each, Earlier())]
    return sha256(repr((every, shown)).encode()).hexdigest()[:16]


def _report(name: str, scorer: Scorer, held_out: Sequence[Example]) -> None:
    guesses = [(*next(iter(scorer.chances(each.features).items())), each.labels) for each in held_out]
    print(f"{name}: {len(scorer.weights)} features, {len(guesses)} held out", end="")
    for least in (0, 0.8, 0.9, 0.97):
        sure = [label in labels for label, chance, labels in guesses if chance >= least]
        print(f"; from {least}: {len(sure) / len(guesses):.1%}, {sum(sure) / max(len(sure), 1):.1%} right", end="")
    print()


def main() -> None:
    holds_out = "--hold-out" in sys.argv
    every = list(messages())
    taught, held_out = defaultdict(list), defaultdict(list)
    for number, name, example in examples(
        [*every, *joined([x for n, x in enumerate(every) if not (holds_out and n // 50 % 10 == 0)])]
    ):
        # Runs of 50, because one person's messages stand together and are alike.
        (held_out if holds_out and number < len(every) and number // 50 % 10 == 0 else taught)[name].append(example)
    scorers = {name: fit(taught[name], recipe) for name, recipe in RECIPES.items()}
    for name, some in held_out.items():
        _report(name, scorers[name], some)
    if not holds_out:
        content = {"fingerprint": fingerprint(), "scorers": {name: vars(each) for name, each in scorers.items()}}
        WEIGHTS.write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
