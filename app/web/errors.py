"""The one shape of an error, worded in the caller's language, and which exception becomes which."""

import errno
import logging
from typing import Any, Self

import psycopg
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from sqlalchemy.exc import DataError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse

from ...domain.conversation.conversations import NotYourThread
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable
from ...domain.people.users import Erased
from ...language.wording import Invalid, Localizer
from ...storage.errors import Abandoned, DiskFull, LockTimeout, StorageError
from .identity import voice_of

logger = logging.getLogger(__name__)

MAX_FAULTS = 10

_UNFIT = (DataError, psycopg.DataError, OverflowError, UnicodeEncodeError)
"""A value of the right type that a column or the calendar has no room for, such as an id of thirty digits."""
_BY_STATUS = {401: "signed_out", 403: "forbidden", 404: "not_found", 405: "wrong_method"}


class Fault(BaseModel):
    field: str
    message: str


class Error(BaseModel):
    code: str = Field(description="For programs. It is the same in every language.")
    message: str = Field(description="For people, in the caller's language.")
    fields: list[Fault] = Field(default=[], description="The parts of the request that are at fault.")
    details: dict[str, Any] = {}


class ErrorBody(BaseModel):
    error: Error


class Problem(HTTPException):
    """Raise one to answer with an error. `key` names its wording in the replies, and is its code."""

    def __init__(self, status: int, key: str, /, **values: Any) -> None:
        super().__init__(status, key)
        self.key, self.values = key, values
        self._error: Error | None = None

    @classmethod
    def worded(cls, status: int, code: str, message: str, /, **details: Any) -> Self:
        """One whose message is in the user's language already, as a tool's is."""
        problem = cls(status, code)
        problem._error = Error(code=code, message=message, details=details)
        return problem

    def retry_after(self, seconds: int) -> Self:
        self.headers = {"Retry-After": str(seconds)}
        return self

    def error(self, voice: Localizer) -> Error:
        return self._error or Error(code=self.key, message=made_storable(voice.say(self.key, **self.values)))


EXPECTED = (HTTPException, RequestValidationError, Refusal, NotYourThread, StorageError, *_UNFIT)


def answer(request: HTTPConnection, raised: Exception) -> JSONResponse:
    """It runs in a thread, because the first wording in a language reads files."""
    voice = voice_of(request)
    problem = _problem(raised, voice)
    error, headers = problem.error(voice), dict(problem.headers or {})
    if isinstance(raised, RequestValidationError):
        # A place begins with the part of the request, such as "body".
        faults = [Invalid(each | {"loc": each["loc"][1:]}) for each in raised.errors()[:MAX_FAULTS]]
        error.fields = [_fault(each, voice) for each in faults]
        sentences = dict.fromkeys([error.message, *(each.worded(voice) for each in faults)])
        error.message = made_storable(voice.say("format.space").join(sentences))
    if problem.status_code == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return JSONResponse(ErrorBody(error=error).model_dump(mode="json"), problem.status_code, headers)


def _problem(raised: Exception, voice: Localizer) -> Problem:
    match raised:
        case Problem():
            return raised
        case HTTPException(status_code=status):
            problem = Problem(status, f"http.{_BY_STATUS.get(status, 'unreadable')}")
            problem.headers = dict(raised.headers or {})
            return problem
        case RequestValidationError():
            return Problem(422, "http.invalid")
        case Refusal():
            status = 404 if raised.key.endswith(".no_such_id") else 422
            return Problem.worded(status, raised.key, made_storable(raised.worded(voice)))
        case NotYourThread():
            return Problem(404, "http.not_found")
        case StorageError():
            return _of_storage(raised)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return _of_storage(DiskFull())
        case _ if isinstance(raised, _UNFIT):
            logger.warning("A request held a value out of range: %s", type(raised).__name__)
            return Problem(422, "http.out_of_range")
    logger.error("A request failed", exc_info=raised)
    return Problem(500, "http.failed")


def _of_storage(raised: StorageError) -> Problem:
    match raised:
        case Erased():
            return Problem(401, "http.signed_out")
        case LockTimeout():
            return Problem(409, "http.busy").retry_after(1)
        case Abandoned():  # Nobody reads this. 499 is what proxies count it as.
            return Problem(499, "http.unreadable")
        case DiskFull(kept=kept):
            logger.error("A request found a disk full")
            return Problem(507, "disk.full_after" if kept else "disk.full", receipts="\n".join(kept))
    logger.warning("A request found no database: %s", raised)
    return Problem(503, "http.unavailable").retry_after(5)


def _fault(fault: Invalid, voice: Localizer) -> Fault:
    return Fault(field=made_storable(fault.path)[:100] or "body", message=made_storable(fault.reason(voice)))
