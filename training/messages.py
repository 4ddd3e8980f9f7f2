"""Reads the labelled messages in `messages/`. docs/internals/classifier.md describes their markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).with_name("messages")

_OPENING = re.compile(r"(?:^|\|\| )([a-z_]+)(?:/([a-z]+))?: ")
_SPAN = re.compile(r"\[([^\[\]|]*)\|([a-z]+)\]")
_ROLES = {"note": "subject", "text": "subject", "fact": "subject", "target": "subject"}
_ROLES |= {"before": "length", "shift": "length"}


@dataclass(frozen=True)
class LabelledRequest:
    label: str
    """An act, or only a domain."""
    category: str | None
    start: int
    spans: list[tuple[int, int, str]]
    """The start, end and role of each."""


@dataclass(frozen=True)
class Message:
    text: str
    requests: list[LabelledRequest]
    follows: bool
    """The message before it is the same person's last."""
    has_roles: bool


def messages() -> Iterator[Message]:
    for path in sorted(FOLDER.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            yield parse(line, has_roles="domains" not in path.name)


def parse(line: str, *, has_roles: bool = True) -> Message:
    _, *pieces = _OPENING.split(line.removeprefix("> ").replace("⏎", "\n"))
    text, requests = "", []
    for label, category, marked in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        start, spans = len(text), []
        *inner, rest = _SPAN.split(marked)
        for plain, words, slot in zip(inner[::3], inner[1::3], inner[2::3], strict=True):
            text += plain + words
            spans.append((len(text) - len(words), len(text), _ROLES.get(slot, slot)))
        text += rest
        requests.append(LabelledRequest(label, category, start, spans))
    return Message(text, requests, line.startswith("> "), has_roles)
