"""How much the server takes on. What is too much is refused before its body is read."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager

from fastapi import HTTPException, Request

from summkit.server.jobs import LONG_SIZE

_LARGE_SHARE = 8
_SILENT_SECONDS = 60


class Admission:
    """Only an eighth of the places are for large bodies, which bounds memory and leaves room for the small ones."""

    def __init__(self, max_megabytes: float, max_queue: int) -> None:
        self.most_bytes = int(max_megabytes * 1e6)
        self.too_large = f"The request passes this server's limit of {max_megabytes:g} MB. Split it into parts."
        self.places = {"requests": max_queue, "large requests": max(max_queue // _LARGE_SHARE, 1)}
        self._taken = Counter[str]()

    @contextmanager
    def admitted(self, request: Request) -> Iterator[AsyncGenerator[bytes, None]]:
        """Holds a place while the block runs, and yields the body's pieces."""
        declared = request.headers.get("content-length", "")
        size = int(declared) if declared.isdecimal() else None
        if size and size > self.most_bytes:
            raise HTTPException(413, self.too_large)
        kinds = ["requests"] if size is not None and size <= LONG_SIZE else list(self.places)
        for kind in kinds:
            if self._taken[kind] >= self.places[kind]:
                busy = f"The server has reached its limit of {kind} at a time, {self.places[kind]}. Try again shortly."
                raise HTTPException(429, busy, {"Retry-After": "1"})
        self._taken.update(kinds)
        try:
            yield self._pieces(request)
        finally:
            self._taken.subtract(kinds)

    async def _pieces(self, request: Request) -> AsyncGenerator[bytes, None]:
        size, stream = 0, request.stream()
        while True:
            try:
                async with asyncio.timeout(_SILENT_SECONDS):
                    piece = await anext(stream, None)
            except TimeoutError:
                raise HTTPException(408, f"Nothing of the body came for {_SILENT_SECONDS} seconds.") from None
            if piece is None:
                return
            if (size := size + len(piece)) > self.most_bytes:
                raise HTTPException(413, self.too_large)
            yield piece
