"""The state of a match as JSON. It holds what everyone at the table can see, and no rack."""

import math
from dataclasses import asdict

from companion.match.codec import FORMAT
from companion.match.phase import Phase
from companion.match.store import Summary
from companion.match.umpire import Umpire
from engine.game import standings
from engine.rules import settings_of
from engine.tiles import Row, Table

Json = dict[str, object]


def match_state(umpire: Umpire | None) -> Json:
    return {"format": FORMAT, "match": _match(umpire) if umpire else None}


def match_summary(summary: Summary) -> Json:
    return asdict(summary) | {"started": summary.started.isoformat()}


def named(row: Row) -> list[str]:
    return [str(tile) for tile in row]


def _match(umpire: Umpire) -> Json:
    game = umpire.game
    return {
        "id": umpire.ledger.id,
        "revision": umpire.ledger.revision,
        "phase": umpire.phase,
        "rules": settings_of(game.rules),
        "players": game.players,
        "round": _round(umpire),
        "results": [asdict(result.score) for result in game.results],
        "standings": [asdict(standing) for standing in standings(game)],
    }


def _round(umpire: Umpire) -> Json | None:
    if (play := umpire.play) is None:
        return None
    state, seconds = play.round, umpire.turn.seconds_left
    faults = play.verdict.faults if umpire.phase is Phase.FAULT else ()
    return {
        "number": umpire.game.round_number,
        "to_play": state.to_play,
        "seconds_left": None if seconds is None else math.ceil(seconds),
        "racks": dict(state.racks),
        "opened": [name for name in state.players if name in state.opened],
        "pool": state.pool,
        "table": _rows(state.table),
        "table_now": _rows(play.layout.table),
        "unseen": state.unseen,
        "discards": named(state.discards),
        "trump": str(state.trump) if state.trump else None,
        "faults": [{"code": fault.code, "message": fault.message} for fault in faults],
        "gone_out": state.gone_out,
        "blocked": state.is_blocked,
    }


def _rows(table: Table) -> list[list[str]]:
    return [named(row) for row in table]
