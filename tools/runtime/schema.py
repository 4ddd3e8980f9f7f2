"""A tool as a model sees it, in as few characters as say it all. Limits are left to validation."""

from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from .declaration import Tool

_KEPT = ("type", "enum", "items", "properties", "required", "description")


@lru_cache(maxsize=512)
def described(tool: Tool) -> dict[str, Any]:
    schema = function_schema(tool.name, tool.description, tool.parameters)
    if tool.help:
        schema["function"]["description"] += " help=true explains more."
        schema["function"]["parameters"]["properties"]["help"] = {"type": "boolean"}
    return schema


def function_schema(name: str, description: str, parameters: type[BaseModel]) -> dict[str, Any]:
    schema = parameters.model_json_schema()
    compact = _compact(schema, schema.get("$defs", {}))
    return {"type": "function", "function": {"name": name, "description": description, "parameters": compact}}


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Without references and unions with null, which several local servers cannot turn into a grammar."""
    if reference := schema.get("$ref"):
        schema = definitions[reference.rpartition("/")[2]] | schema
    if options := schema.get("anyOf"):
        schema = _compact(next(each for each in options if each.get("type") != "null"), definitions) | schema
    compact = {key: schema[key] for key in _KEPT if key in schema}
    if "items" in compact:
        compact["items"] = _compact(compact["items"], definitions)
    if "properties" in compact:
        compact.pop("description", None)  # A class's docstring is for programmers.
        compact["properties"] = {name: _compact(each, definitions) for name, each in compact["properties"].items()}
    return compact
