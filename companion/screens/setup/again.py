"""Another match like the last, with no set-up."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from companion.match.commands import StartMatch
from companion.screens.host import Host

A_NIGHT = timedelta(hours=6)  # with nothing recorded; after it, people come for a new evening


def play_again(host: Host) -> None:
    """With the last match's players and end, and the rules and camera that were chosen last."""
    assert host.view.match is not None
    game = host.view.match.game
    chosen = replace(host.view.preferences, players=game.players)
    host.switch_match(partial(StartMatch, chosen, is_score_only=game.is_score_only, goal=game.goal))


def is_being_played(host: Host) -> bool:
    """Families seldom end a match, so one that is unfinished may be last week's."""
    match = host.view.unfinished
    if match is None:
        return False
    return datetime.now(UTC) - host.app.ledger(match.id).log[-1].at < A_NIGHT
