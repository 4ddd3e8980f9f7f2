"""Answering one user's MCP requests. It keeps nothing between them, so any process can take the next."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from mcp import types

from ...domain.core.calls.proposals import find_proposal
from ...domain.core.refusals import Refusal
from ...domain.core.text import MAX_ID, is_storable
from ...tool_call import ToolCall
from ...tools.runtime.checks import summary
from ...tools.runtime.declaration import Tool
from ...tools.runtime.failures import failure
from ...tools.runtime.outcome import Outcome, as_json
from ..keeper import Daykeeper, User
from .offered import CONFIRM, KEY, REJECT, VERDICTS, listed, offered

_NEXT = {
    "proposed": f"Nothing was changed yet. Show the user the text, then call {CONFIRM} or {REJECT} as they answer.",
    "question": "Nothing was changed. Ask the user, then call again with their answer.",
}


@dataclass(frozen=True)
class McpHandler:
    keeper: Daykeeper
    user: User

    def tools(self) -> list[types.Tool]:
        with self.keeper.unit(self.user) as unit:
            voice = unit.voice
        return [*(listed(each, voice.title(each.name, each.title)) for each in self._offered().values()), *VERDICTS]

    def call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            outcome = self._verdict(name, arguments) if name in (CONFIRM, REJECT) else self._run(name, arguments)
        except Refusal as refusal:
            with self.keeper.unit(self.user) as unit:
                outcome = failure(ToolCall(tool=name), None, refusal, unit.voice)
        answer = _answer(outcome.truncated())
        # A question is an error too, so that no assistant can take it for a receipt.
        return types.CallToolResult(
            content=[types.TextContent(text=as_json(answer))],
            structured_content=answer,
            is_error=outcome.status in ("failed", "question"),
        )

    def _offered(self) -> dict[str, Tool]:
        return offered(self.keeper.available(self.user))

    def _run(self, name: str, arguments: dict[str, Any]) -> Outcome:
        if name not in self._offered():
            raise Refusal("call.unknown", tool=summary(name))
        given = {each: value for each, value in arguments.items() if each != KEY}
        if arguments.get(KEY) in (None, ""):
            return self.keeper.submit(self.user, ToolCall(tool=name, arguments=given))
        digest = sha256(json.dumps([name, given], sort_keys=True).encode()).hexdigest()
        key = f"mcp/{_identifier(arguments, KEY)}"
        return self.keeper.submit(self.user, ToolCall(tool=name, arguments=given, key=key, digest=digest))

    def _verdict(self, name: str, arguments: dict[str, Any]) -> Outcome:
        proposal_id, tools = _identifier(arguments, "proposal_id"), self._offered()
        with self.keeper.unit(self.user) as unit:
            proposal, voice = find_proposal(unit.connection, unit.user.id, proposal_id), unit.voice
        # What was proposed in chat waits for the user's own yes.
        if not proposal or proposal.turn_id or any(each["tool"] not in tools for each in proposal.tool_calls):
            raise Refusal("proposal.gone")
        if name == CONFIRM:
            return self.keeper.confirm(self.user, proposal_id)
        if not self.keeper.reject(self.user, proposal_id):
            raise Refusal("proposal.applied")
        return Outcome(tool_call=ToolCall(tool=name), status="done", text=voice.say("proposal.rejected"))


def _identifier(arguments: dict[str, Any], name: str) -> str:
    value = arguments.get(name)
    if not (isinstance(value, str) and 0 < len(value) <= MAX_ID and is_storable(value)):
        raise Refusal("call.bad_arguments", faults=f"{name}: a text of 1 to {MAX_ID} characters")
    return value


def _answer(outcome: Outcome) -> dict[str, Any]:
    question = outcome.question if outcome.status == "question" else None
    answer = {
        "status": outcome.status,
        "text": outcome.text or None,
        "data": outcome.data,
        "code": outcome.code or None,
        "change_id": outcome.change_id,
        "proposal_id": outcome.proposal_id,
        "argument": question and question.slot,
        "choices": [each.model_dump(mode="json") for each in question.choices] if question else None,
        "next": _NEXT.get(outcome.status) or outcome.advice or None,
    }
    return {name: value for name, value in answer.items() if value is not None}
