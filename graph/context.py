"""Finding a run's context, however the graph is run: by itself, as a node of another graph, or from within one."""

import re
from collections.abc import Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.runtime import Runtime
from pydantic import BaseModel

from ..tools.runtime.call import Context

_NAMES_A_USER = re.compile(r"user[_-]?(id|name)?", re.IGNORECASE)


def configurable_of(*configs: RunnableConfig | None) -> dict[str, Any]:
    """What an enclosing run and these configs make configurable. A later one's value stands."""
    enclosing = ensure_config().get("configurable", {})
    given = (ensure_config(each).get("configurable", {}) for each in configs if each)
    return {name: value for each in (enclosing, *given) for name, value in each.items()}


def context_of(configurable: Mapping[str, Any], given: Any) -> dict[str, Any]:
    """The context that was given, over that of an enclosing graph. `configurable.user_id` names the user too."""
    enclosing = next((each.context for each in configurable.values() if isinstance(each, Runtime)), None)
    context = _fields(enclosing) | _fields(given)
    if "user_id" not in configurable or authenticated_user(configurable):
        return context
    if context.setdefault("user_id", configurable["user_id"]) != configurable["user_id"]:
        raise ValueError("The context and `configurable` name different users. Name the user in the context alone.")
    return context


def authenticated_user(configurable: Mapping[str, Any]) -> str | None:
    """Whom a LangGraph server found the run to be from. With no `auth`, Aegra gives everybody one anonymous name."""
    user = configurable.get("langgraph_auth_user")
    return getattr(user, "identity", None) if getattr(user, "is_authenticated", True) else None


def refuse_misplaced_user(**places: Any) -> None:
    """For a run that is about to be the local owner's: whoever names a user anywhere did not mean that."""
    for place, values in places.items():
        if name := next((each for each in _fields(values) if _NAMES_A_USER.fullmatch(str(each))), None):
            raise ValueError(f'`{name}` in the {place} does not choose the user. Pass context={{"user_id": ...}}.')


def _fields(values: Any) -> dict[str, Any]:
    """Another graph's context may be a mapping, a dataclass or a model."""
    if isinstance(values, Context):
        return {name: getattr(values, name) for name in values.model_fields_set}
    if isinstance(values, Mapping | BaseModel):
        return dict(values)
    names = (*Context.model_fields, *filter(_NAMES_A_USER.fullmatch, dir(values)))
    return {name: getattr(values, name) for name in names if hasattr(values, name)}
