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

from companion.history import seasons, spreadsheets
from companion.history.seasons import Season
from companion.history.summary import Summary
from companion.languages import browser_language
from companion.match import report
from companion.match.app_state import AppState, Outdated
from companion.match.commands import EndTurn
from companion.match.report import Json
from companion.screens.history import printed_records
from companion.screens.scoring import printed_sheet
from companion.server.bodies import read_body
from companion.storage import exchange
from companion.storage.database import NotSaved
from companion.storage.ledger import Ledger
from companion.storage.matches import Keep, Outcome
from engine.errors import BadInput
from engine.messages import Message
from engine.notation import row_as_list

MOST_COMMAND_BYTES = 1000
USUALLY_LISTED, MOST_LISTED = 50, 200  # matches in one answer

_STATUSES = {Outdated: 409, NotSaved: 507}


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
SeasonName = Annotated[str, Query(alias="season")]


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
        return {"matches": list(map(_listed, summaries))}

    @routes.post("/matches")
    async def add(request: Request, keep: Keep | None = None) -> Json:
        content = await read_body(request, exchange.MOST_BYTES, "That match")
        with _refused_as(400):
            parsed = await asyncio.to_thread(exchange.parse_match, content)
            [added] = app.import_matches([parsed], keep)
        if added.outcome is Outcome.DIVERGED:
            words = Message(
                "match-diverged",
                "That match is in the history as number {match}, but it went on differently there.",
                match=added.id,
            )
            raise HTTPException(409, words)
        return added._asdict()

    @routes.get("/matches/{match}")
    async def export(match: MatchNumber) -> Response:
        return Response(exchange.match_json(ledger(match)), media_type="application/json")

    @routes.get("/matches/{match}/scores.csv")
    async def scores(match: MatchNumber) -> Response:
        return Response(spreadsheets.scores_csv(ledger(match).game), media_type="text/csv")

    @routes.get("/matches/{match}/sheet")
    async def sheet(match: MatchNumber, lang: str = "") -> Response:
        return Response(
            printed_sheet.page(ledger(match), browser_language(lang)), media_type="text/html"
        )

    def season(name: str) -> tuple[Season | None, list[Summary]]:
        """With no name, all that was ever played."""
        with _refused_as(400):
            history = app.store.summaries()
            found = seasons.named(name, seasons.restored(app.store.note(seasons.NOTE)))
        if name and not found:
            raise HTTPException(404, "There is no season of that name.")
        return found, found.matches(history) if found else history

    @routes.get("/rounds.csv")
    async def rounds(name: SeasonName = "") -> Response:
        return Response(spreadsheets.rounds_csv(season(name)[1]), media_type="text/csv")

    @routes.get("/records.csv")
    async def table(name: SeasonName = "") -> Response:
        return Response(spreadsheets.table_csv(seasons.table(*season(name))), media_type="text/csv")

    @routes.get("/records/sheet")
    async def printed_table(name: SeasonName = "", lang: str = "") -> Response:
        page = printed_records.page(*season(name), browser_language(lang))
        return Response(page, media_type="text/html")

    return routes


def player_routes(app: AppState) -> APIRouter:
    """The server lets a browser reach only the seat whose secret it holds."""
    routes = APIRouter(prefix="/api", route_class=_Route)

    @routes.get("/rack")
    async def rack(seat: int, response: Response) -> Json:
        response.headers["Cache-Control"] = "no-store"
        with _refused_as(403):
            learner = app.learner_rack(app.seats.holder(seat) or "", on_phone=True)
        state = app.view.match and app.view.match.game.round
        tiles = learner.rack(state).layout.tiles if state else ()
        return {"player": learner.player, "rack": row_as_list(tiles)}

    return routes


def _listed(match: Summary) -> Json:
    listed = match.model_dump(include={"id", "uid", "seconds", "rules", "rounds", "ended"})
    return listed | {"started": match.started.isoformat(), "points": match.points}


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
