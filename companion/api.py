"""The JSON API, which docs/api.md describes. Handlers are async, to stay on the event loop."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, StrictInt, ValidationError

from companion.languages import browser_language
from companion.match import report
from companion.match.app_state import AppState, Outdated
from companion.match.commands import EndTurn
from companion.match.report import Json
from companion.screens.scoring import printed_sheet
from companion.server.bodies import read_body
from companion.storage import exchange
from companion.storage.database import NotSaved
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.notation import row_as_list

MOST_COMMAND_BYTES = 1000
USUALLY_LISTED, MOST_LISTED = 50, 200  # matches in one answer

_STATUSES = {Outdated: 409, exchange.Diverged: 409, NotSaved: 507}


class _Press(BaseModel):
    revision: StrictInt


class _Route(APIRoute):
    """A malformed request is refused in a sentence, as any other is, not in FastAPI's list."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handled(request: Request) -> Response:
            try:
                return await handle(request)
            except RequestValidationError as error:
                faults = (f'"{e["loc"][-1]}" is wrong: {e["msg"].lower()}.' for e in error.errors())
                raise HTTPException(422, " ".join(faults)) from None

        return handled


MatchNumber = Annotated[int, Path(ge=1, lt=2**63)]


def host_routes(app: AppState) -> APIRouter:
    routes = APIRouter(prefix="/api", route_class=_Route)

    def ledger(match: int) -> Ledger:
        with _refused_as(404):
            return app.ledger(match)

    @routes.get("/match")
    async def state() -> Json:
        return report.match_state(app.view)

    @routes.post("/match/end-turn")
    async def end_turn(request: Request) -> Json:
        revision = _revision(await read_body(request, MOST_COMMAND_BYTES, "The request"))
        with _refused_as(400):
            app.submit(
                EndTurn(), replace(app.view.stamp, revision=revision) if app.view.match else None
            )
        return report.match_state(app.view)

    @routes.get("/matches")
    async def history(
        limit: Annotated[int, Query(ge=1, le=MOST_LISTED)] = USUALLY_LISTED,
        offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    ) -> Json:
        with _refused_as(400):
            summaries = app.store.summaries(limit, offset)
        return {"matches": [report.match_summary(summary) for summary in summaries]}

    @routes.post("/matches")
    async def add(request: Request, keep: exchange.Keep | None = None) -> Json:
        content = await read_body(request, exchange.MOST_BYTES, "That match")
        with _refused_as(400):
            parsed = await asyncio.to_thread(exchange.parse_match, content)
            return {"id": app.import_match(*parsed, keep)}

    @routes.get("/matches/{match}")
    async def export(match: MatchNumber) -> Response:
        return Response(exchange.match_json(ledger(match)), media_type="application/json")

    @routes.get("/matches/{match}/scores.csv")
    async def scores(match: MatchNumber) -> Response:
        return Response(exchange.scores_csv(ledger(match).game), media_type="text/csv")

    @routes.get("/matches/{match}/sheet")
    async def sheet(match: MatchNumber, lang: str = "") -> Response:
        return Response(
            printed_sheet.page(ledger(match), browser_language(lang)), media_type="text/html"
        )

    return routes


def player_routes(app: AppState) -> APIRouter:
    """The server lets a browser reach only the seat whose secret it holds."""
    routes = APIRouter(prefix="/api", route_class=_Route)

    @routes.get("/rack")
    async def rack(seat: int, response: Response) -> Json:
        response.headers["Cache-Control"] = "no-store"
        with _refused_as(403):
            learner = app.learner_rack(app.in_seat(seat) or "", on_phone=True)
        state = app.view.match and app.view.match.game.round
        tiles = learner.rack(state).layout.tiles if state else ()
        return {"player": learner.player, "rack": row_as_list(tiles)}

    return routes


def _revision(body: bytes) -> int:
    try:
        return _Press.model_validate_json(body).revision
    except ValidationError:
        words = 'Send {"revision": N}, with the number from the state that you saw.'
        raise HTTPException(422, words) from None


@contextmanager
def _refused_as(status: int) -> Iterator[None]:
    try:
        yield
    except BadInput as refusal:
        status = next((n for kind, n in _STATUSES.items() if isinstance(refusal, kind)), status)
        raise HTTPException(status, str(refusal)) from None
