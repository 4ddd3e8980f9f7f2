"""Word lists and sentence patterns, kept as TOML with one folder per language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_DATA = Path(__file__).parent / "data"

LANGUAGES: tuple[str, ...] = tuple(sorted({file.parent.name for file in _DATA.glob("*/*.toml")}))


@cache
def load(language: str, name: str) -> dict[str, Any]:
    """The contents of `data/<language>/<name>.toml`. The result is shared, so callers must not change it."""
    return tomllib.loads((_DATA / language / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def load_shared(name: str) -> dict[str, Any]:
    """The contents of `data/<name>.toml`, which holds what is the same in every language."""
    return tomllib.loads((_DATA / f"{name}.toml").read_text(encoding="utf-8"))


def load_all(name: str) -> list[dict[str, Any]]:
    """The shared file of this name, then each language's, leaving out those that do not exist."""
    shared = [load_shared(name)] if (_DATA / f"{name}.toml").exists() else []
    return shared + [load(language, name) for language in LANGUAGES if (_DATA / language / f"{name}.toml").exists()]
