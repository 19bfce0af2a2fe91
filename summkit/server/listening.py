"""Running the app on a port, until a signal ends it."""

import asyncio
import logging
import signal
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import uvicorn
from fastapi import FastAPI

from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.plugins import several
from summkit.server.access import TOKEN_VARIABLE, is_loopback
from summkit.server.app import create_app
from summkit.server.models import Served


def serve(
    models: Served = (), *, host: str = "127.0.0.1", port: int = 8000, allow_hosts: Sequence[str] = (), **options: Any
) -> None:
    """Serve until SIGTERM or Ctrl-C, and then finish what was accepted. `options` are those of `create_app`."""
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        raise SummkitError("A server can't run in a notebook's cell. Run `summkit serve` in a terminal.")
    app = create_app(models, allow_hosts=[host, *several(allow_hosts)], **options)
    permission = app.state.permission
    with _bound(host, port, permission.token is not None or permission.no_token) as listener, _ending_quietly():
        asyncio.run(_run(app, listener))


async def _run(app: FastAPI, listener: socket.socket) -> None:
    # An access log would hold whatever a client puts in its URL, and uvicorn's own set-up closes the program's logs.
    config = uvicorn.Config(app, lifespan="off", log_config=None, access_log=False, ws="none", proxy_headers=False)
    async with app.state.models.loaded():  # Not by uvicorn, which would print a traceback for a mistyped name.
        listener.listen(config.backlog)
        address, port = listener.getsockname()[:2]
        where = f"[{address}]" if ":" in address else address
        console.note(f"Serving {', '.join(app.state.models.queues)} at http://{where}:{port}/ (Ctrl-C stops it).")
        server = uvicorn.Server(config)
        try:
            await server.serve([listener])
        finally:
            if server.force_exit:  # It would log a traceback for each request that is cut off.
                logging.getLogger("uvicorn.error").disabled = True


@contextmanager
def _bound(host: str, port: int, may_be_public: bool) -> Iterator[socket.socket]:
    """Before the models load, so that a port in use is said at once."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        if not (may_be_public or is_loopback(str(address[0]))):
            raise SummkitError(
                f"On {host}, other machines can reach the server. Set ${TOKEN_VARIABLE} to a secret that clients must "
                "send, or add --no-token to let anyone use it."
            )
        with socket.socket(family, kind, protocol) as listener:
            if hasattr(socket, "SO_REUSEPORT"):  # On Windows, this option would let two servers share the port.
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
            yield listener
    except (OSError, UnicodeError) as error:
        raise SummkitError(f"Can't listen on {host}, port {port}: {error}. Choose with --host and --port.") from error


@contextmanager
def _ending_quietly() -> Iterator[None]:
    """uvicorn raises its signal again once it has finished. Neither default would leave time to stop the workers."""

    def interrupt(*_: object) -> None:
        raise KeyboardInterrupt

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, interrupt) for number in signals}
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
