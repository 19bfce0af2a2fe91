"""The routes. They find the models, the permission and the limits in the app's `state`."""

import asyncio
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from starlette.requests import ClientDisconnect

from summkit.api.report.summary_page import MODEL_LABELS
from summkit.documents.formats.base import DOCUMENT_SUFFIXES
from summkit.documents.tables.reading import TABLE_SUFFIXES
from summkit.runtime.errors import Caller, SummkitError, called_from
from summkit.runtime.files import json_line
from summkit.server import schemas
from summkit.server.bodies import read_task
from summkit.server.worker import Reply, failure

_UNLOADED = "The models are not loaded. Try again shortly."
_REFUSALS = {
    400: "The Host header is not this server's, or the form is broken.",
    401: "The token is missing or wrong.",
    403: "The request comes from another site's page.",
    413: "The body or a document is too large.",
    415: "The body is neither JSON nor a multipart form.",
    422: "A field or a file is wrong, or the model can't do what is asked.",
    429: "The queue is full.",
    504: "The request ran past the server's time limit.",
}
_RESPONSES: Any = {status: {"model": schemas.Problem, "description": text} for status, text in _REFUSALS.items()}
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# The page's files are read once, here, so that no request names a path.
_FILES = [*(files("summkit.server") / "static").iterdir(), files("summkit.api.report") / "look.css"]
_STATIC = {each.name: each.read_bytes() for each in _FILES if Path(each.name).suffix in _MEDIA_TYPES}
PAGES = {name: jinja2.Template(_STATIC.pop(f"{name}.html").decode(), autoescape=True) for name in ("index", "rate")}

router = APIRouter()


@router.post("/view", include_in_schema=False)  # For the page.
@router.post(
    "/summarize", response_model=schemas.SummaryRow, responses=_RESPONSES, openapi_extra=schemas.request_body()
)
async def summarize(request: Request) -> Response:
    """Summarize a document, or make one digest of several. If the server has a token, send it as a bearer token."""
    state = request.app.state
    caller: Caller = "page" if request.scope["path"].endswith("/view") else "http"
    state.permission.check(request)
    if not state.models.descriptions:  # Later on, a request can wait for a worker that is being replaced.
        raise HTTPException(503, _UNLOADED)
    if request.scope["query_string"]:
        raise SummkitError("Options go in the body, and not in the URL.")
    with called_from(caller), state.limits.admit(request) as body:
        name, task = await read_task(request.headers.get("content-type", ""), body, caller)
        reply = await _unless_client_leaves(asyncio.create_task(state.models.queue(name).submit(task)), request)
    if reply.status != 200:
        raise HTTPException(*reply)
    return Response(reply.content, media_type="application/json")


@router.get("/models", response_model=list[schemas.ServedModel])
async def models(request: Request) -> list[dict[str, Any]]:
    """The models that a request can name, the default first."""
    request.app.state.permission.check(request)
    await health(request)
    return request.app.state.models.descriptions


@router.head("/health", include_in_schema=False)
@router.get("/health", responses={503: {"model": schemas.Problem, "description": "A model is not loaded."}})
async def health(request: Request) -> dict[str, str]:
    """Whether the models are loaded. It needs no token."""
    if not request.app.state.models.ready:
        raise HTTPException(503, _UNLOADED)
    return {"status": "ok"}


async def static(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404, "Not Found")
    return Response(_STATIC[name], media_type=_MEDIA_TYPES[Path(name).suffix])


@router.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
async def page(request: Request) -> Response:
    """The page lists the formats that are registered by now, so a plugin's are among them."""
    suffixes, limit = sorted({*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES}), request.app.state.limits.max_megabytes
    return HTMLResponse(PAGES["index"].render(suffixes=suffixes, max_megabytes=limit, labels=MODEL_LABELS))


async def _unless_client_leaves(reply: asyncio.Task[Reply], request: Request) -> Reply:
    left: asyncio.Future[Any] = asyncio.ensure_future(request.receive())  # After the body, nothing else can come.
    try:
        await asyncio.wait([reply, left], return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            raise ClientDisconnect
        return reply.result()
    finally:
        reply.cancel()
        left.cancel()


async def refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, ClientDisconnect):
        error = HTTPException(499, "The client has left.")
    if not isinstance(error, HTTPException):
        error = HTTPException(*failure(error))
    content = json_line({"detail": error.detail}).encode(errors="backslashreplace")
    return Response(content, error.status_code, error.headers, "application/json")
