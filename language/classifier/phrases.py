"""Expands the templates in `data/<language>/phrases_*.toml` into labelled phrases."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..lexicon import LANGUAGES, load
from .features import entries
from .model import DOMAINS, DomainName

DRAWS = 16
_INNERMOST = re.compile(r"\{(\w+)\}|\(([^(){}\[\]]*)\)|\[([^(){}\[\]]*)\]")
_TRIMMINGS = (("{opening} %s", 0.2), ("%s {closing}", 0.1), ("%s?", 0.1))


@dataclass(frozen=True)
class Phrase:
    text: str
    domain: DomainName
    template: str


def phrases() -> Iterator[Phrase]:
    for language in LANGUAGES:
        slots = {name: entries(text) for name, text in load(language, "phrases_slots").items()}
        for domain in DOMAINS:
            for lines in load(language, f"phrases_{domain}").values():
                for template in lines.strip().splitlines():
                    # Seeded by the template, so that editing one leaves the others' phrases as they were.
                    chance = random.Random(template)
                    for _ in range(DRAWS):
                        yield Phrase(expand(_trimmed(template, chance), slots, chance), domain, template)


def expand(template: str, slots: Mapping[str, Sequence[str]], chance: random.Random) -> str:
    """Fill each `{slot}`, choose in each `(a|b)`, and keep each `[a|b]` half of the time."""

    def choose(match: re.Match[str]) -> str:
        slot, required, optional = match.groups()
        if optional is not None and chance.random() < 0.5:
            return ""
        options = slots[slot] if slot else (required or optional or "").split("|")
        # random() is the one method whose sequence Python keeps from version to version.
        return options[int(chance.random() * len(options))]

    changes = 1
    while changes:
        template, changes = _INNERMOST.subn(choose, template)
    return " ".join(template.split())


def _trimmed(template: str, chance: random.Random) -> str:
    for trimming, share in _TRIMMINGS:
        if chance.random() < share:
            template = trimming % template
    return template
