"""Checking a call's arguments against the schema that a server gave for its tool."""

import json
import logging
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from referencing import Registry

from ....domain.core.text import shortened

logger = logging.getLogger(__name__)

MOST_FAULTS = 3


def faults_of(arguments: dict[str, Any], schema: dict[str, Any]) -> str:
    """What is wrong with them. Empty if nothing is, or if the schema is unusable: the server then decides."""
    try:
        schema = json.loads(json.dumps(schema), object_hook=_without_patterns)
        # With an empty registry, a reference to another address is never fetched.
        validator = validator_for(schema, Draft202012Validator)(schema, registry=Registry())
        errors = list(islice(validator.iter_errors(arguments), MOST_FAULTS))
    except Exception:  # A broken schema fails in any way at all.
        logger.debug("An MCP tool's schema is unusable", exc_info=True)
        return ""
    return "; ".join(f"{each.json_path}: {shortened(each.message, 200)}" for each in errors)


def _without_patterns(schema: dict[str, Any]) -> dict[str, Any]:
    """A stranger's regular expression could run for hours, and stall every other user meanwhile."""
    dropped = {"pattern"} if isinstance(schema.get("pattern"), str) else set()
    if "patternProperties" in schema:
        dropped |= {"patternProperties", "additionalProperties", "unevaluatedProperties"}
    return {name: value for name, value in schema.items() if name not in dropped}
