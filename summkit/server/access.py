"""Who may ask, and how much the server takes on. A request is refused before its body is read."""

import asyncio
import hmac
import ipaddress
import re
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.server.worker import LONG_SIZE

TOKEN_VARIABLE = "SUMMKIT_TOKEN"
SILENT_SECONDS = 60

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    b"form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {b"content-security-policy": _POLICY, b"x-content-type-options": b"nosniff", b"cache-control": b"no-store"}


def is_loopback(host: str) -> bool | None:
    """Tell whether an IP address is this machine's own. Return None for anything but an address."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def check_hosts(app: ASGIApp, allowed: Iterable[str]) -> ASGIApp:
    """Wrap the app so that it refuses an unknown Host header, and adds the security headers to every reply.

    This stops DNS rebinding. That attack needs a name, so an IP address is always let through.
    """
    names = {"localhost", *map(_host, allowed)} - {""}

    @cache  # Once, so that no client can fill the log.
    def advise() -> None:
        console.warn(f"A request named an unknown host. To answer to a name, add {option('allow_hosts', 'NAME')}.")

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS.items()]
            await send(message)

        host = _host(Headers(scope=scope).get("host", "")) if scope["type"] == "http" else "localhost"
        if host in names or is_loopback(host) is not None:
            return await app(scope, receive, with_headers)
        advise()
        detail = f"This server does not answer to the host '{host[:100]}'. Start it with that among its allowed hosts."
        await JSONResponse({"detail": detail}, 400)(scope, receive, with_headers)

    return checked


def _host(header: str) -> str:
    found = re.fullmatch(r"(?:\[(?P<six>[^\]]+)\]|(?P<name>[^:\[\]]+?)\.?)(?::\d*)?", header.strip().lower())
    return (found["six"] or found["name"]) if found else ""


class Permission:
    """Guards every request that reaches a model."""

    def __init__(self, token: str | None, no_token: bool) -> None:
        if token is not None and no_token:
            either = f"a token ({option('token')} or ${TOKEN_VARIABLE}) or {option('no_token', True)}"
            raise SummkitError(f"Give either {either}, and not both.")
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise SummkitError("A token is ASCII letters, digits and signs, with no spaces, and can't be empty.")
        self.token = token
        self.may_be_public = bool(token or no_token)

    def check(self, request: Request) -> None:
        headers = request.headers
        if self.token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), self.token.encode()):
                detail = "The token is wrong." if given else "Send the server's token as Authorization: Bearer TOKEN."
                raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        # Another program may run the app on any address.
        elif not self.may_be_public and request.client and is_loopback(request.client.host) is False:
            raise HTTPException(403, "This server has no token, so it answers only on its own machine.")
        elif _is_from_another_site(headers):  # A browser lets any page post a form here, though not read the reply.
            raise HTTPException(403, "Requests from other sites' pages are refused.")


def _is_from_another_site(headers: Headers) -> bool:
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


class Limits:
    """Only an eighth of the places are for large bodies, which bounds memory and leaves room for the small ones."""

    def __init__(self, max_megabytes: float, max_queue: int) -> None:
        self.max_megabytes = max_megabytes
        self.places = {"requests": max_queue, "large requests": max(max_queue // 8, 1)}
        self._taken = Counter[str]()

    @contextmanager
    def admit(self, request: Request) -> Iterator[AsyncIterator[bytes]]:
        """Hold a place while the block runs, and yield the body's pieces."""
        declared = request.headers.get("content-length", "")
        size = int(declared) if declared.isdecimal() else None
        self._check_size(size or 0)
        kinds = ["requests"] if size is not None and size <= LONG_SIZE else list(self.places)
        for kind in kinds:
            if self._taken[kind] >= self.places[kind]:
                busy = f"The server has reached its limit of {kind} at a time, {self.places[kind]}. Try again shortly."
                raise HTTPException(429, busy, {"Retry-After": "1"})
        self._taken.update(kinds)
        try:
            yield self._pieces(request.stream())
        finally:
            self._taken.subtract(kinds)

    async def _pieces(self, stream: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        size = 0
        try:
            while piece := await asyncio.wait_for(anext(stream, b""), SILENT_SECONDS):
                self._check_size(size := size + len(piece))
                yield piece
        except TimeoutError:
            raise HTTPException(408, f"Nothing of the body came for {SILENT_SECONDS} seconds.") from None

    def _check_size(self, size: int) -> None:
        if size > self.max_megabytes * 1e6:
            limit = f"this server's limit of {self.max_megabytes:g} MB"
            raise HTTPException(413, f"The request passes {limit}. Split it into parts.")
