"""The servers in the admin's file, which are for every user."""

import os
import re
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ....charsets import decoded
from ...core.refusals import Refusal
from .config import ServerConfig, checked, entries_in

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)\}")


@dataclass(frozen=True)
class Shared:
    servers: dict[str, ServerConfig] = field(default_factory=dict)
    faults: list[Refusal] = field(default_factory=list)
    """One bad entry costs no other."""


def shared_servers(file: Path | None) -> Shared:
    """Read again whenever the file has changed."""
    if file is None:
        return Shared()
    try:
        return _read(file, file.stat().st_mtime_ns)
    except OSError:
        return Shared(faults=[Refusal("mcp.config.unreadable", file=file)])


@lru_cache(maxsize=4)
def _read(file: Path, _stamp: int) -> Shared:
    if (text := decoded(file.read_bytes())) is None:
        return Shared(faults=[Refusal("mcp.config.unreadable", file=file)])
    shared = Shared()
    try:
        entries = entries_in(text)
    except Refusal as refusal:
        return Shared(faults=[refusal])
    for name, entry in entries.items():
        try:
            shared.servers[name] = checked(name, _expanded(name, entry))
        except Refusal as refusal:
            shared.faults.append(refusal)
    return shared


def _expanded(name: str, value: Any) -> Any:
    """Only here: in a user's own entry, ${OPENAI_API_KEY} would send them the server's key."""
    if isinstance(value, dict):
        return {key: _expanded(name, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_expanded(name, each) for each in value]
    return _VARIABLE.sub(partial(_variable, name), value) if isinstance(value, str) else value


def _variable(name: str, found: re.Match[str]) -> str:
    if found[1] not in os.environ:
        raise Refusal("mcp.config.unset", name=name, variable=found[1])
    return os.environ[found[1]]
