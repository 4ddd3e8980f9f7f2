"""The user's guide as the web app shows it: each language's page of docs/guide, cut into chapters."""

import json
import re
from pathlib import Path
from typing import Any

from .markdown import parse

FOLDER = Path(__file__).parents[2] / "docs" / "guide"

_PICTURE = re.compile(r"^!\[(?P<caption>.*)\]\((?P<path>.*)\)$", re.MULTILINE)


def guide_files() -> dict[str, bytes]:
    """By their addresses among the static files."""
    pictures = {f"guide/pictures/{path.name}": path.read_bytes() for path in sorted(FOLDER.glob("pictures/*.png"))}
    pages = {f"guide/{path.stem}.json": _chapters(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.md"))}
    return pictures | {name: json.dumps(chapters, ensure_ascii=False).encode() for name, chapters in pages.items()}


def _chapters(page: str) -> list[dict[str, Any]]:
    chapters = []
    for chapter in page.split("\n## ")[1:]:
        title, _, text = chapter.partition("\n")
        pictures = [found.groupdict() for found in _PICTURE.finditer(text)]
        chapters.append({"title": title, "pictures": pictures, "tree": parse(_PICTURE.sub("", text))})
    return chapters
