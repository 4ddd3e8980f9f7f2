"""One module or package for each area of the API. Each is found by itself, with whichever of these it has:

| Router | Where its paths are | Who gets in |
|---|---|---|
| `router` | Under /api/v1 | Any user |
| `admin_router` | Under /api/v1/admin | Administrators |
| `open_router` | As written | Anybody: each route authenticates its callers itself |
"""

from importlib import import_module
from pkgutil import iter_modules

from fastapi import APIRouter

PREFIX = "/api/v1"


def routers(name: str) -> list[APIRouter]:
    areas = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    return [router for area in areas if isinstance(router := getattr(area, name, None), APIRouter)]
