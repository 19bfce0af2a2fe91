"""The routes."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from summkit.runtime.errors import SummkitError
from summkit.runtime.files import json_line
from summkit.runtime.plugins import load_plugins, several
from summkit.runtime.version import __version__
from summkit.server import schemas
from summkit.server.access import TOKEN_VARIABLE, Doorkeeper, Permission
from summkit.server.admission import Admission
from summkit.server.bodies import read_job
from summkit.server.jobs import Reply
from summkit.server.models import Models, Served
from summkit.text.document import TooLarge

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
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
_CLIENT_LEFT = 499


def create_app(
    models: Served = (),
    *,
    token: str | None = None,
    no_token: bool = False,
    allow_hosts: Sequence[str] = (),
    workers: int = 2,
    max_megabytes: float = 50,
    max_queue: int = 256,
    max_seconds: float = 600,
    overrides: Mapping[str, Any] | None = None,
    plugins: Sequence[str | Path] = (),
    device: str = "auto",
    precision: str = "auto",
    endpoint: str | None = None,
    verifier: str | None = None,
) -> FastAPI:
    """The ASGI app of `summkit serve`. It loads the models when it starts, each in `workers` processes.

    `models` are names that `summkit.load` takes, the default first, or a dict from names of your own to such names or
    to loaded summarizers. `token` is $SUMMKIT_TOKEN unless it is given.
    """
    limits = {"workers": workers, "max_megabytes": max_megabytes, "max_queue": max_queue, "max_seconds": max_seconds}
    for name, value in limits.items():
        if not 0 < value < float("inf"):
            raise SummkitError(f"{name} must be above 0, not {value!r}.")
    permission = Permission((os.environ.get(TOKEN_VARIABLE) or None) if token is None else token, no_token)
    load_plugins(plugins)
    served = Models(
        models, workers, verifier, endpoint, max_seconds, overrides=overrides, device=device, precision=precision
    )
    app = FastAPI(
        title="summkit",
        version=__version__,
        lifespan=lambda app: served.loaded(),
        docs_url=None,  # Both load their scripts from other sites.
        redoc_url=None,
        telemetry={"logs": False},  # They would hold what exceptions say, which may quote a document.
        exception_handlers={SummkitError: _refusal, HTTPException: _refusal, ClientDisconnect: _refusal},
    )
    app.state.models, app.state.permission = served, permission
    app.add_middleware(Doorkeeper, names=several(allow_hosts))
    _add_summaries(app, served, permission, Admission(max_megabytes, max_queue))
    _add_page(app)
    return app


def _add_summaries(app: FastAPI, served: Models, permission: Permission, admission: Admission) -> None:
    def require_models() -> None:
        if not served.ready:
            raise HTTPException(503, "The models are not loaded.")

    async def answer(request: Request, for_page: bool) -> Response:
        permission.check(request)
        if not served.descriptions:  # Later on, a request can wait for a worker that is being replaced.
            require_models()
        if request.scope["query_string"]:
            raise SummkitError("Options go in the body, and not in the URL.")
        with admission.admitted(request) as body:
            name, job = await read_job(request.headers, body, for_page)
            reply = await _unless_client_leaves(asyncio.ensure_future(served.queue(name).submit(job)), request)
        if reply.status != 200:
            raise HTTPException(reply.status, reply.content)
        return Response(reply.content, media_type="application/json")

    refusals: Any = {status: {"model": schemas.Problem, "description": text} for status, text in _REFUSALS.items()}

    @app.post("/summarize", response_model=schemas.Row, responses=refusals, openapi_extra=schemas.request_body())
    async def summarize(request: Request) -> Response:
        """Summarize a document, or make one digest of several. If the server has a token, send it as a bearer token."""
        return await answer(request, for_page=False)

    @app.post("/view", include_in_schema=False)
    async def view(request: Request) -> Response:
        return await answer(request, for_page=True)

    @app.get("/models", response_model=list[schemas.Model])
    async def models(request: Request) -> list[dict[str, Any]]:
        """The models that a request can name, the default first."""
        permission.check(request)
        require_models()
        return served.descriptions

    @app.head("/health", include_in_schema=False)
    @app.get("/health", responses={503: {"model": schemas.Problem, "description": "A model is not loaded."}})
    async def health() -> dict[str, str]:
        """Whether the models are loaded. It needs no token."""
        require_models()
        return {"status": "ok"}


def _add_page(app: FastAPI) -> None:
    """Its files are read once, here, so that no request names a path."""
    found = [*(files(__package__) / "static").iterdir(), files("summkit.api.report") / "look.css"]
    contents = {each.name: each.read_bytes() for each in found if Path(each.name).suffix in _MEDIA_TYPES}

    @app.get("/static/{name}", include_in_schema=False)
    async def static(name: str) -> Response:
        if name not in contents:
            raise HTTPException(404, "Not Found")
        return Response(contents[name], media_type=_MEDIA_TYPES[Path(name).suffix])

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return await static("index.html")


async def _unless_client_leaves(reply: "asyncio.Future[Reply]", request: Request) -> Reply:
    # Once the body is read, nothing else can come.
    left: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([reply, left], return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            raise ClientDisconnect
        return reply.result()
    finally:
        reply.cancel()
        left.cancel()


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, ClientDisconnect):
        return JSONResponse({"detail": "The client has left."}, _CLIENT_LEFT)
    if not isinstance(error, HTTPException):
        error = HTTPException(413 if isinstance(error, TooLarge) else 422, str(error))
    content = json_line({"detail": error.detail}).encode(errors="backslashreplace")
    return Response(content, error.status_code, error.headers, "application/json")
