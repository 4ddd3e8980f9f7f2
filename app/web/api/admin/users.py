"""Users, and their daily quotas of tokens."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path
from pydantic import Field

from .....domain.core.text import MAX_ID, made_storable
from .....domain.people.access.logins import check_governed, member, members, set_disabled, set_role
from .....domain.people.models.quotas import default_quota, follow_default, set_default_quota, set_quota
from .....domain.people.oversight.standing import Standing, check_not_last_admin, standing_of
from .....domain.people.users import OWNER, Role
from ...dependencies import InPerson, Keeper
from ...errors import Problem
from ...paging import Page, Paging
from ...rows import Body
from .acts import Acting

router = APIRouter()

UserId = Annotated[str, Path(max_length=MAX_ID)]
Tokens = Annotated[int, Field(ge=0, le=10**12)]


class UserChange(Body):
    role: Role | None = None
    disabled: bool | None = None
    quota: Tokens | Literal["default", "unlimited"] | None = Field(None, description="Tokens a day.")


class DefaultQuota(Body):
    daily_tokens: Tokens | None = Field(description="For every user without a quota of their own. Null is no limit.")


@router.get("/users")
def list_users(keeper: Keeper, paging: Paging) -> Page[Standing]:
    with keeper.database.transaction() as connection:
        found = members(connection, after=made_storable(paging.after(str) or ""), limit=paging.limit + 1)
        return paging.page([standing_of(connection, each, keeper.clock()) for each in found], lambda each: each.id)


@router.patch("/users/{user_id:path}")
def change_user(user_id: UserId, body: UserChange, acts: Acting) -> Standing:
    """What is left out stays as it is. A token may not make an administrator, who would outlast it."""
    if body.role == "admin" and not acts.admin.session:
        raise Problem(403, "http.sessions_only")
    with acts.doing("change_user", user=user_id, **body.model_dump(exclude_none=True)) as unit:
        connection = unit.connection
        member(connection, user_id)
        if body.role == "member" or body.disabled:
            check_governed(connection, user_id)
            check_not_last_admin(connection, user_id)
        if body.disabled and user_id == acts.admin.id:
            raise Problem(422, "admin.yourself")
        if body.role is not None:
            set_role(connection, user_id, body.role)
        if body.disabled is not None:
            set_disabled(connection, user_id, body.disabled)
        if body.quota == "default":
            follow_default(connection, user_id)
        elif body.quota is not None:
            set_quota(connection, user_id, None if body.quota == "unlimited" else body.quota)
        return standing_of(connection, member(connection, user_id), unit.moment)


@router.delete("/users/{user_id:path}", status_code=204)
def delete_user(user_id: UserId, _: InPerson, acts: Acting) -> None:
    """Erase the user and all that is theirs. It cannot be undone."""
    if user_id == acts.admin.id:
        raise Problem(422, "admin.yourself")
    if user_id != OWNER and user_id in acts.keeper.settings.tokens:
        raise Problem(422, "admin.fixed_token")
    # Shut out first, since erasing takes several transactions.
    with acts.doing("delete_user", user=user_id) as unit:
        check_not_last_admin(unit.connection, user_id)
        set_disabled(unit.connection, user_id, True)
    acts.keeper.delete_user(user_id)


@router.get("/quota")
def show_default_quota(keeper: Keeper) -> DefaultQuota:
    with keeper.database.transaction() as connection:
        return DefaultQuota(daily_tokens=default_quota(connection))


@router.put("/quota")
def change_default_quota(body: DefaultQuota, acts: Acting) -> DefaultQuota:
    with acts.doing("change_default_quota", **dict(body)) as unit:
        set_default_quota(unit.connection, body.daily_tokens)
    return body
