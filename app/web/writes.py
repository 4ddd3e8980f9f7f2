"""Every write over HTTP: it takes a request to the executor, and words what comes back as a response."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Header, Request
from pydantic import BaseModel, Field
from starlette.concurrency import iterate_in_threadpool

from ...domain.core.calls.outcomes import kept_outcome
from ...domain.core.journal import R
from ...domain.core.unit_of_work import UnitOfWork
from ...tool_call import ToolCall
from ...tools.runtime.call import Context
from ...tools.runtime.outcome import Outcome
from ..keeper import Daykeeper
from .dependencies import Keeper, Visitor
from .errors import Problem
from .rows import find_row, no_such_row

T = TypeVar("T")
Arguments = Mapping[str, Any]

_STATUSES = {
    "call.not_permitted": 403,
    "call.off": 403,
    "call.retired": 403,
    "call.unknown": 404,
    "knowledge.no_such_base": 404,
    "call.stale": 412,
    "call.crashed": 500,
    "call.unavailable": 503,
    "call.timed_out": 504,
    "call.uncertain": 504,
}


class Receipt(BaseModel):
    receipt: str = Field(description="What was done, in the user's language, worded from the committed rows.")
    change_id: str | None = Field(description="For `POST /undo`. Null if there is nothing to undo.")

    @classmethod
    def of(cls, outcome: Outcome) -> "Receipt":
        return Receipt(receipt=outcome.text, change_id=outcome.change_id)


class Written(Receipt, Generic[T]):
    item: T | None = Field(description="The row as it stands. Null only on a replay, if it has been deleted since.")


@dataclass(frozen=True)
class RequestWriter:
    keeper: Daykeeper
    context: Context
    key: str | None
    digest: str | None
    revision: int | None

    @property
    def user_id(self) -> str:
        return self.context.user_id

    def write(
        self, tool: str, arguments: Mapping[str, Any] = {}, *, expects: Mapping[str, int] = {}, keyed: bool = True
    ) -> Outcome:
        """Returns only what was done; anything else is raised. A key names one call, so a route makes only one."""
        if self.revision is not None and not expects:
            raise Problem(400, "http.no_revision")
        keys = {"key": self.key, "digest": self.digest} if keyed else {}
        tool_call = ToolCall.model_validate({"tool": tool, "arguments": arguments, "expects": expects} | keys)
        return done(self.keeper.submit(self.context, tool_call))

    def change(
        self, kind: type[R], id: int, tool: str, arguments: Arguments | Callable[[R], Arguments] | None = None
    ) -> Outcome:
        """Write to one row, which must have the revision in `If-Match`.

        The tool is given `ids`. For one that goes by something else, pass a function from the row to its arguments.
        """
        with self.keeper.unit(self.context) as unit:
            row = find_row(unit, kind, id)
            if row is None and not self._was_done(unit):
                raise no_such_row(unit, kind, id)
        if row is None:
            return replace(self, revision=None).write(tool)
        given = arguments(row) if callable(arguments) else {"ids": [id], **(arguments or {})}
        expects = {} if self.revision is None else {f"{kind.table.name}/{id}": self.revision}
        return self.write(tool, given, expects=expects)

    def written(self, outcome: Outcome, kind: type[R], show: Callable[[UnitOfWork, R], T]) -> Written[T]:
        """The receipt, with the first row in the tool's result."""
        first = outcome.data[0] if isinstance(outcome.data, list) else outcome.data
        with self.keeper.unit(self.context) as unit:
            row = find_row(unit, kind, first["id"])
            return Written(receipt=outcome.text, change_id=outcome.change_id, item=row and show(unit, row))

    def _was_done(self, unit: UnitOfWork) -> bool:
        return bool(self.key and kept_outcome(unit.connection, unit.user.id, self.key))


def done(outcome: Outcome) -> Outcome:
    """A proposal and a question are errors too, so that success always means that it was done."""
    if outcome.proposal_id:
        preview = outcome.text.rpartition("\n")[0]  # The last line asks for a typed yes.
        raise Problem.worded(409, "proposal.needed", preview, proposal_id=outcome.proposal_id)
    if outcome.status == "question" and (question := outcome.question):
        choices = [each.model_dump(mode="json") for each in question.choices]
        raise Problem.worded(422, "call.question", outcome.text, option=question.slot, choices=choices)
    if not outcome.ok:
        raise Problem.worded(_status(outcome.code), outcome.code, outcome.text)
    return outcome


def _status(code: str) -> int:
    if code.endswith(".no_such_id"):
        return 404
    return 409 if code.startswith(("undo.", "proposal.")) else _STATUSES.get(code, 422)


async def _writer(
    request: Request,
    keeper: Keeper,
    visitor: Visitor,
    idempotency_key: Annotated[
        str | None,
        Header(pattern=r"^[ -~]{1,200}$", description="Requests with one key have one effect, for 7 days."),
    ] = None,
    if_match: Annotated[
        str | None,
        Header(pattern=r'^(\*|(W/)?"?[0-9]{1,18}"?)$', description="The `revision` that the row must still have."),
    ] = None,
) -> RequestWriter:
    revision = None if if_match in (None, "*") else int(str(if_match).strip('W/"'))
    if idempotency_key is None:
        return RequestWriter(keeper, visitor.context, None, None, revision)
    digest = sha256(repr((request.method, request.url.path, request.url.query)).encode())
    if upload := getattr(request.state, "upload", None):
        async for block in iterate_in_threadpool(upload.blocks()):
            digest.update(block)
    else:
        digest.update(await request.body())
    return RequestWriter(keeper, visitor.context, f"http/{idempotency_key}", digest.hexdigest(), revision)


Writer = Annotated[RequestWriter, Depends(_writer)]
"""For a route with a JSON body, a raw one or none. It goes after an `Upload` among the parameters."""
