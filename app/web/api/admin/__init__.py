"""The admin console's API."""

from fastapi import APIRouter

from . import invitations, logs, model, tools, users

admin_router = APIRouter(tags=["Admin"])
for _part in (users, invitations, model, tools, logs):
    admin_router.include_router(_part.router)
