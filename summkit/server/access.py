"""Who may ask, and what browsers are told."""

import hmac
import ipaddress
import re
from collections.abc import Iterable

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from summkit.runtime.errors import SummkitError

TOKEN_VARIABLE = "SUMMKIT_TOKEN"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]
_HOST = re.compile(r"(?:\[(?P<six>[^\]]+)\]|(?P<name>[^:\[\]]+?)\.?)(?::\d*)?")


def is_loopback(host: str) -> bool | None:
    """None for anything but an IP address."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


class Doorkeeper:
    """Checks the Host header of every request, and adds the headers of every reply.

    A page elsewhere can point its own name at this machine, and the browser then lets it read the replies. That takes
    a name, so an IP address is always let through.
    """

    def __init__(self, app: ASGIApp, names: Iterable[str]) -> None:
        self.app = app
        self.names = {"localhost", *map(_host, names)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        app, host = self.app, _host(Headers(scope=scope).get("host", ""))
        if host not in self.names and is_loopback(host) is None:
            detail = f"This server does not answer to the host '{host[:100]}'. Start it with --allow-host NAME."
            app = JSONResponse({"detail": detail}, 400)
        await app(scope, receive, with_headers)


class Permission:
    """For all that reaches a model."""

    def __init__(self, token: str | None, no_token: bool) -> None:
        if token is not None and no_token:
            raise SummkitError(f"Give either a token (--token or ${TOKEN_VARIABLE}) or --no-token, and not both.")
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise SummkitError("A token is ASCII letters, digits and signs, with no spaces, and can't be empty.")
        self.token = token
        self.no_token = no_token

    def check(self, request: Request) -> None:
        headers = request.headers
        if self.token is not None:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), self.token.encode()):
                detail = "The token is wrong." if given else "Send the server's token as Authorization: Bearer TOKEN."
                raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        # Another program may run the app on any address.
        elif not self.no_token and request.client and is_loopback(request.client.host) is False:
            raise HTTPException(403, "This server has no token, so it answers only on its own machine.")
        elif _is_from_another_site(headers):
            raise HTTPException(403, "Requests from other sites' pages are refused.")


def _is_from_another_site(headers: Headers) -> bool:
    """A browser lets any page post a form here, though not read the reply."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def _host(header: str) -> str:
    found = _HOST.fullmatch(header.strip().lower())
    return (found["six"] or found["name"]) if found else ""
