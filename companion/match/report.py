"""The state of a match as JSON. It holds what everyone at the table can see, and no rack."""

from dataclasses import asdict

from companion.match.view import MatchView, Phase, View
from engine.game import standings
from engine.notation import row_as_list, table_as_lists
from engine.rules import settings_of

FORMAT = 1  # of the state, which is not that of stored matches

Json = dict[str, object]


def match_state(view: View) -> Json:
    return {"format": FORMAT, "match": _match(view.match) if view.match else None}


def _match(match: MatchView) -> Json:
    game = match.game
    return {
        "id": match.id,
        "revision": match.revision,
        "phase": match.phase,
        "rules": settings_of(game.rules),
        "players": game.players,
        "round": _round(match),
        "results": [{**asdict(each.score), "open": each.is_open} for each in game.results],
        "standings": [asdict(standing) for standing in standings(game)],
    }


def _round(match: MatchView) -> Json | None:
    if match.turn is None:
        return None
    play, state = match.turn.play, match.turn.play.round
    faults = play.verdict.faults if match.phase is Phase.FAULT else ()
    return {
        "number": match.game.round_number,
        "to_play": state.to_play,
        "seconds_left": match.turn.seconds_left,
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
