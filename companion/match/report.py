"""The state of a match as JSON. It holds what everyone at the table can see, and no rack."""

import math
from dataclasses import asdict

from companion.match.phase import Phase
from companion.match.umpire import Umpire
from companion.storage.codec import FORMAT
from companion.storage.store import Summary
from engine.game import standings
from engine.notation import row_as_list, table_as_lists
from engine.rules import settings_of

Json = dict[str, object]


def match_state(umpire: Umpire | None) -> Json:
    return {"format": FORMAT, "match": _match(umpire) if umpire else None}


def match_summary(summary: Summary) -> Json:
    return asdict(summary) | {"started": summary.started.isoformat()}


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
        "table": table_as_lists(state.table),
        "table_now": table_as_lists(play.layout.table),
        "unseen": state.unseen,
        "discards": row_as_list(state.discards),
        "trump": str(state.trump) if state.trump else None,
        "faults": [{"code": fault.code, "message": fault.message} for fault in faults],
        "gone_out": state.gone_out,
        "blocked": state.is_blocked,
    }
