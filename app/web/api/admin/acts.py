"""What an administrator changes goes into the audit log, in the same transaction."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any
from uuid import uuid4

from fastapi import Depends

from .....domain.core.calls.audit import AuditRow, write_audit
from .....domain.core.unit_of_work import UnitOfWork
from .....domain.people.oversight.traces import OF_ADMIN
from .....tools.runtime.checks import summary
from ....keeper import Daykeeper
from ...dependencies import Admin, Keeper
from ...identity import Identity


@dataclass(frozen=True)
class Acts:
    keeper: Daykeeper
    admin: Identity

    @contextmanager
    def doing(self, act: str, /, **facts: Any) -> Iterator[UnitOfWork]:
        """The log shows it as a call of `admin.<act>`. `facts` must hold no secret."""
        started = time.perf_counter()
        with self.keeper.unit(self.admin.context) as unit:
            yield unit
            row = AuditRow(
                user_id=self.admin.id,
                trace_id=f"{OF_ADMIN}{uuid4().hex}",
                tool=f"admin.{act}",
                version=None,
                writes=False,  # Not of the administrator's own data, which is what undo looks here for.
                arguments=summary(facts),
                status="done",
                size=0,
                latency_ms=1000 * (time.perf_counter() - started),
                error=None,
                made_at=unit.moment,
            )
            write_audit(unit.connection, row)


async def _acts(keeper: Keeper, admin: Admin) -> Acts:
    return Acts(keeper, admin)


Acting = Annotated[Acts, Depends(_acts)]
