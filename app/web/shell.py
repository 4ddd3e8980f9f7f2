"""Serving the page and its files. They hold nobody's data, so they need no sign-in."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from .assets import read_assets
from .errors import answer

router = APIRouter(include_in_schema=False)

_FOR_GOOD = "public, max-age=31536000, immutable"
_READING = ["GET", "HEAD"]


async def page(request: Request) -> Response:
    return _served(request, "index.html")


# Each page by name: a catch-all would hide the routes of a LangGraph server that this app is mounted in.
for _path in ["/", *(f"/{name}{rest}" for name in read_assets().pages for rest in ("", "/{parts:path}"))]:
    router.add_api_route(_path, page, methods=_READING)


@router.api_route("/sw.js", methods=_READING)
@router.api_route("/manifest.webmanifest", methods=_READING)
async def at_the_top(request: Request) -> Response:
    return _served(request, request.url.path.rpartition("/")[2])


@router.api_route("/static/version", methods=_READING)
async def version() -> Response:
    return PlainTextResponse(read_assets().version, headers={"Cache-Control": "no-store"})


@router.api_route("/static/icons/{name}", methods=_READING)
async def icon(request: Request, name: str) -> Response:
    """An installed app and a notification keep an icon's address, so it has no version."""
    return _served(request, f"icons/{name}")


@router.api_route("/static/{version}/{name:path}", methods=_READING)
async def file(request: Request, version: str, name: str) -> Response:
    if version != read_assets().version:
        raise HTTPException(404)
    return _served(request, name, _FOR_GOOD)


def missing(request: Request, raised: Exception) -> Response:
    """For a mistyped address, a browser gets the page, which says so and leads home. A program gets the error."""
    if "text/html" not in request.headers.get("accept", "") or request.url.path.startswith(("/api/", "/static/")):
        return answer(request, raised)
    response = _served(request, "index.html")
    response.status_code = 404
    return response


def _served(request: Request, name: str, caching: str = "no-cache") -> Response:
    asset = read_assets().files.get(name)
    if asset is None:
        raise HTTPException(404)
    headers = {"Cache-Control": caching, "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", "") and asset.media_type != "image/png":
        return Response(asset.zipped, media_type=asset.media_type, headers=headers | {"Content-Encoding": "gzip"})
    return Response(asset.content, media_type=asset.media_type, headers=headers)
