"""The routes of the rating page. The browser knows the summaries only as the first and the second."""

from collections.abc import Sequence
from typing import Any, Literal

from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ValidationError

from summkit.api.ratings.file import Criterion, Rater, Rating, RatingsFile, first_problem
from summkit.api.ratings.pairs import Pair
from summkit.metrics.preferences import QUESTIONS, TIE
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import digest
from summkit.server.access import Limits
from summkit.server.app import guarded_app
from summkit.server.routes import PAGES

router = APIRouter(include_in_schema=False)


class Place(BaseModel):
    """A rater, and a document's number from 1. Any other number means the first that the rater has not finished."""

    rater: Rater
    number: int = 0


class Answer(Place):
    """`seen` is that of the view which was answered, in case the server has been restarted with other texts since."""

    criterion: Criterion
    choice: Literal["1", "2", "tie"]
    seen: str


def rating_app(
    pairs: Sequence[Pair], file: RatingsFile, token: str | None, no_token: bool, allow_hosts: Sequence[str]
) -> FastAPI:
    app = guarded_app(token, no_token, allow_hosts)
    app.state.pairs, app.state.file, app.state.limits = pairs, file, Limits(max_megabytes=0.01, max_queue=256)
    app.include_router(router)
    return app


@router.api_route("/", methods=["GET", "HEAD"])
async def page() -> HTMLResponse:
    return HTMLResponse(PAGES["rate"].render(questions=QUESTIONS))


@router.post("/view")
async def view(request: Request) -> dict[str, Any]:
    """Return a document with its summaries and the rater's answers. If none is left, return only the counts."""
    place, pairs, file = await _read(request, Place), request.app.state.pairs, request.app.state.file
    left = [n for n, pair in enumerate(pairs, start=1) if len(file.answers(place.rater, pair)) < len(QUESTIONS)]
    counts = {"count": len(pairs), "finished": len(pairs) - len(left)}
    if not (number := place.number if 1 <= place.number <= len(pairs) else next(iter(left), 0)):
        return counts | {"number": len(pairs) + 1}
    pair = pairs[number - 1]
    labels = dict(zip([*pair.order_for(place.rater), TIE], ["1", "2", TIE], strict=True))
    choices = {criterion: labels[preferred] for criterion, preferred in file.answers(place.rater, pair).items()}
    return counts | _blind(pair, place.rater) | {"number": number, "choices": choices}


@router.post("/answer")
async def answer(request: Request) -> dict[str, bool]:
    given, pairs = await _read(request, Answer), request.app.state.pairs
    pair = pairs[given.number - 1] if 1 <= given.number <= len(pairs) else None
    if pair is None or _blind(pair, given.rater)["seen"] != given.seen:
        raise HTTPException(409, "The server now has other texts than this page shows. Reload the page.")
    rating = Rating.blank(given.rater, "person", pair, given.criterion, pair.order_for(given.rater))
    try:
        request.app.state.file.add(rating.answered(given.choice))
    except (OSError, SummkitError) as error:  # It has the file's name, which may name the systems.
        console.error(f"An answer could not be saved: {error}")
        raise HTTPException(500, "The server can't write its file. Tell whoever runs it.") from None
    return {"saved": True}


async def _read(request: Request, schema: type[Place]) -> Any:
    request.app.state.permission.check(request)
    with request.app.state.limits.admit(request) as body:
        try:
            return schema.model_validate_json(b"".join([piece async for piece in body]))
        except ValidationError as error:
            raise SummkitError(first_problem(error)) from None


def _blind(pair: Pair, rater: str) -> dict[str, Any]:
    texts = {"document": pair.document, "summaries": pair.texts(pair.order_for(rater))}
    return texts | {"seen": digest(texts)}
