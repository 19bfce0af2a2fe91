"""Building the app, and running it on a port until a signal ends it."""

import asyncio
import logging
import math
import os
import signal
import socket
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException
from starlette.requests import ClientDisconnect

from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.plugins import load_plugins, several
from summkit.runtime.version import __version__
from summkit.server.access import TOKEN_VARIABLE, Limits, Permission, check_hosts, is_loopback
from summkit.server.models import Models, Served
from summkit.server.routes import refuse, router, static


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
    """Build the app of `summkit serve`, for a server of your own. The keywords are that command's flags.

    Args:
        models: Names that `summkit.load` takes, the default first; or a dict from names of your own to such names
            or to loaded summarizers.
        token: What clients must send. By default it is $SUMMKIT_TOKEN.

    Returns:
        An ASGI app. Its lifespan loads each model in `workers` processes.

    Examples:
        >>> app = summkit.server.create_app({"quick": "lead", "best": "coverage"}, workers=1)
    """
    limits = {"workers": workers, "max_megabytes": max_megabytes, "max_queue": max_queue, "max_seconds": max_seconds}
    for name, value in limits.items():
        if not 0 < value < math.inf:
            raise SummkitError(f"{option(name)} must be above 0, not {value!r}.")
    app: FastAPI = guarded_app(token, no_token, allow_hosts, lambda _: app.state.models.loaded())
    app.state.limits = Limits(max_megabytes, max_queue)
    load_plugins(plugins)
    loading = {"overrides": overrides, "device": device, "precision": precision, "endpoint": endpoint}
    app.state.models = Models(models, loading, verifier, workers, max_seconds)
    app.include_router(router)
    return app


def guarded_app(token: str | None, no_token: bool, allow_hosts: Sequence[str], lifespan: Any = None) -> FastAPI:
    """Build an app that has only the pages' static files. Its routes must call `state.permission.check`."""
    app = FastAPI(
        title="summkit",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # Both load their scripts from other sites.
        redoc_url=None,
        telemetry={"logs": False},  # They would hold what exceptions say, which may quote a document.
        exception_handlers=dict.fromkeys((SummkitError, HTTPException, ClientDisconnect), refuse),
    )
    app.state.permission = Permission((os.environ.get(TOKEN_VARIABLE) or None) if token is None else token, no_token)
    app.add_middleware(check_hosts, allowed=several(allow_hosts))
    app.get("/static/{name}", include_in_schema=False)(static)
    return app


def serve(
    models: Served = (), *, host: str = "127.0.0.1", port: int = 8000, allow_hosts: Sequence[str] = (), **options: Any
) -> None:
    """Serve until SIGTERM or Ctrl-C, and then finish what was accepted. `options` are those of `create_app`."""
    app = create_app(models, allow_hosts=[host, *several(allow_hosts)], **options)
    run(app, host, port, "serve", ", ".join(app.state.models.queues))


def run(app: FastAPI, host: str, port: int, command: str, what: str) -> None:
    """Run a guarded app until a signal ends it. `command` and `what` name it in messages."""
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        raise SummkitError(f"A server can't run in a notebook's cell. Run `summkit {command}` in a terminal.")
    with _bound(host, port, app.state.permission.may_be_public) as listener, _ending_quietly():
        asyncio.run(_run(app, listener, what))


async def _run(app: FastAPI, listener: socket.socket, what: str) -> None:
    # An access log would hold whatever a client puts in its URL, and uvicorn's own set-up closes the program's logs.
    config = uvicorn.Config(app, lifespan="off", log_config=None, access_log=False, ws="none", proxy_headers=False)
    async with app.router.lifespan_context(app):  # Not by uvicorn, which would print a traceback for a mistyped name.
        listener.listen(config.backlog)
        address, port = listener.getsockname()[:2]
        where = f"[{address}]" if ":" in address else address
        console.note(f"Serving {what} at http://{where}:{port}/ (Ctrl-C stops it).")
        server = uvicorn.Server(config)
        try:
            await server.serve([listener])
        finally:
            if server.force_exit:  # It would log a traceback for each request that is cut off.
                logging.getLogger("uvicorn.error").disabled = True


@contextmanager
def _bound(host: str, port: int, may_be_public: bool) -> Iterator[socket.socket]:
    """Bind the port before the models load, so that one in use is reported at once."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not (may_be_public or is_loopback(str(address[0]))):
            raise SummkitError(
                f"On {host}, other machines can reach the server. Set ${TOKEN_VARIABLE} to a secret that clients must "
                f"send, or add {option('no_token', True)} to let anyone use it."
            )
        with socket.socket(family, kind, protocol) as listener:
            if hasattr(socket, "SO_REUSEPORT"):  # On Windows, this option would let two servers share the port.
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
            yield listener
    except (OSError, UnicodeError) as error:
        advice = f"Choose with {option('host')} and {option('port')}."
        raise SummkitError(f"Can't listen on {host}, port {port}: {error}. {advice}") from error


@contextmanager
def _ending_quietly() -> Iterator[None]:
    """uvicorn raises its signal again once it has finished. Neither default would leave time to stop the workers."""

    def interrupt(*_: object) -> None:  # Given Python's own handler, asyncio would put in one that only cancels.
        raise KeyboardInterrupt

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, interrupt) for number in signals}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
