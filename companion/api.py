"""The JSON API, which docs/api.md describes. Handlers are async, to stay on the event loop."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response

from companion.match import report
from companion.match.evening import Evening
from companion.match.report import Json
from companion.match.umpire import Outdated
from companion.server.bodies import read_body
from companion.storage import exchange
from companion.storage.database import NotSaved
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.notation import row_as_list

MOST_COMMAND_BYTES = 1000

MatchNumber = Annotated[int, Path(ge=1, lt=2**63)]


def host_routes(evening: Evening) -> APIRouter:
    routes = APIRouter(prefix="/api")

    def ledger(match: int) -> Ledger:
        with _refused_as(404):
            return evening.ledger(match)

    @routes.get("/match")
    async def state() -> Json:
        return report.match_state(evening.umpire)

    @routes.post("/match/end-turn")
    async def end_turn(request: Request) -> Json:
        revision = _revision(await read_body(request, MOST_COMMAND_BYTES, "The request"))
        with _refused_as(400):
            evening.running().end_turn(revision)
        return report.match_state(evening.umpire)

    @routes.get("/matches")
    async def history(
        limit: Annotated[int, Query(ge=1, le=200)] = 50,
        offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    ) -> Json:
        with _refused_as(400):
            summaries = evening.store.summaries(limit, offset)
        return {"matches": [report.match_summary(summary) for summary in summaries]}

    @routes.post("/matches")
    async def add(request: Request) -> Json:
        content = await read_body(request, exchange.MOST_BYTES, "That match")
        with _refused_as(400):
            parsed = await asyncio.to_thread(exchange.parse_match, content)
            return {"id": exchange.add_match(evening.store, *parsed)}

    @routes.get("/matches/{match}")
    async def export(match: MatchNumber) -> Response:
        return Response(exchange.match_json(ledger(match)), media_type="application/json")

    @routes.get("/matches/{match}/scores.csv")
    async def scores(match: MatchNumber) -> Response:
        return Response(exchange.scores_csv(ledger(match).game), media_type="text/csv")

    return routes


def player_routes(evening: Evening) -> APIRouter:
    """The server lets a browser reach only the seat whose secret it holds."""
    routes = APIRouter(prefix="/api")

    @routes.get("/rack")
    async def rack(seat: int, response: Response) -> Json:
        response.headers["Cache-Control"] = "no-store"
        with _refused_as(403):
            desk = evening.desk(evening.in_seat(seat) or "", on_phone=True)
        state = evening.running().game.round
        tiles = desk.rack(state).layout.tiles if state else ()
        return {"player": desk.player, "rack": row_as_list(tiles)}

    return routes


def _revision(body: bytes) -> int:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        if type(revision := json.loads(body)["revision"]) is int:
            return revision
    raise HTTPException(422, 'Send {"revision": N}, with the number from the state that you saw.')


@contextmanager
def _refused_as(status: int) -> Iterator[None]:
    try:
        yield
    except BadInput as refusal:
        status = {Outdated: 409, NotSaved: 507}.get(type(refusal), status)
        raise HTTPException(status, str(refusal)) from None
