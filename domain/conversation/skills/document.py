"""Reading and writing a SKILL.md file: YAML front matter, then the instructions."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from ...core.refusals import Refusal
from ...core.text import is_storable

MAX_NAME = 64
MAX_DESCRIPTION = 1024
MAX_FRONT_MATTER = 6000
MAX_INSTRUCTIONS = 30_000
MAX_ALIASES = 10

_PARTS = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
_NAME = re.compile(r"[^\W_]+(-[^\W_]+)*")
_PROSE = re.compile(r"^(description|compatibility):[ \t]+([^\s'\"|>].*)$", re.MULTILINE)
_TOOL = re.compile(r"[^\s,，()]+(?:\([^)]*\))?")


@dataclass(frozen=True)
class Document:
    name: str
    description: str
    instructions: str
    tools: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    """Other words by which a message may call for it."""


def read_document(text: str) -> Document:
    """Fields that Daykeeper has no use for are passed over. They stay in the text, which is what is stored."""
    if not is_storable(text):
        raise Refusal("input.unstorable")
    if len(text) > MAX_FRONT_MATTER + MAX_INSTRUCTIONS:
        raise Refusal("skill.too_long", limit=MAX_INSTRUCTIONS)
    if not (parts := _PARTS.match(tidy(text))):
        raise Refusal("skill.no_front_matter")
    fields, instructions = _fields(parts[1]), parts[2].strip()
    name = checked_name(_text(fields, "name"))
    description = " ".join(_text(fields, "description").split())
    if len(description) > MAX_DESCRIPTION:
        raise Refusal("skill.long_description", limit=MAX_DESCRIPTION)
    if not instructions:
        raise Refusal("skill.no_instructions")
    if len(instructions) > MAX_INSTRUCTIONS:
        raise Refusal("skill.too_long", limit=MAX_INSTRUCTIONS)
    metadata = fields.get("metadata")
    aliases = re.split("[,，、]", _joined(metadata.get("aliases"))) if isinstance(metadata, dict) else []
    aliases = [each for each in map(str.strip, aliases) if 2 <= len(each) <= 40][:MAX_ALIASES]
    tools = _TOOL.findall(_joined(fields.get("allowed-tools")))
    if not is_storable("".join([description, *aliases, *tools])):  # YAML has escapes for what Postgres cannot hold.
        raise Refusal("input.unstorable")
    return Document(name, description, instructions, tools, aliases)


def written(name: str, description: str, instructions: str, tools: list[str], *, over: str = "") -> str:
    """A SKILL.md. It keeps the other fields of the one that it is written `over`."""
    import yaml

    old = _PARTS.match(over)
    fields = (_fields(old[1]) if old else {}) | {"name": name, "description": description}
    fields |= {"allowed-tools": " ".join(tools)} if tools else {}
    return f"---\n{yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=2000)}---\n\n{instructions}\n"


def tidy(text: str) -> str:
    return re.sub(r"\r{1,2}\n|\r", "\n", text.lstrip("\ufeff"))


def checked_name(text: str) -> str:
    name = unicodedata.normalize("NFKC", text).strip()
    if len(name) > MAX_NAME or not _NAME.fullmatch(name) or name != name.lower():
        raise Refusal("skill.bad_name", name=ascii(name[:MAX_NAME]) if not name.isprintable() else name[:MAX_NAME])
    return name


def _fields(front: str) -> dict[str, Any]:
    import yaml

    if len(front) > MAX_FRONT_MATTER:
        raise Refusal("skill.long_front_matter", limit=MAX_FRONT_MATTER)
    front = front.replace("\N{NO-BREAK SPACE}", " ")  # From a web page that it was copied off.
    # People write "description: Use when: ..." and "... issue #4", which YAML would refuse or cut short.
    front = _PROSE.sub(lambda line: f"{line[1]}: >-\n {line[2]}" if re.search(": | #", line[2]) else line[0], front)
    try:
        for event in yaml.parse(front, Loader=yaml.BaseLoader):
            if isinstance(event, yaml.AliasEvent):  # A few of these can stand for gigabytes.
                raise yaml.MarkedYAMLError(problem_mark=event.start_mark)
        fields = yaml.load(front, Loader=yaml.BaseLoader)  # It makes only texts, lists and maps: "no" stays "no".
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise Refusal("skill.bad_yaml", line=mark.line + 2 if mark else 2) from None
    if not isinstance(fields, dict):
        raise Refusal("skill.no_front_matter")
    return fields


def _text(fields: dict[str, Any], name: str) -> str:
    if not isinstance(value := fields.get(name), str) or not value.strip():
        raise Refusal("skill.missing", field=name)
    return value


def _joined(value: Any) -> str:
    """The specification has one text where some clients write a list."""
    return ", ".join(each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))
