"""The record in words: what a move was, what an undo would take back, what a correction changes."""

from collections.abc import Iterator

from engine.game import Game, Round, events
from engine.game.events import Source
from engine.messages import Message, joined, phrase, plural_phrase
from engine.tiles import tiles_of, without
from engine.words import tiles_in_words


def move_in_words(state: Round) -> Message:
    """The move that led to this state, with no full stop."""
    before = state.previous
    assert before is not None
    match state.move:
        case events.Played(player, overruled=True):
            return plural_phrase(
                "{player} played {count} tile, allowed by the players",
                "{player} played {count} tiles, allowed by the players",
                state.laid,
                player=player,
            )
        case events.Played(player):
            return plural_phrase(
                "{player} played {count} tile",
                "{player} played {count} tiles",
                state.laid,
                player=player,
            )
        case events.Discarded() as turn:
            deeds = joined(*_deeds(turn, state.laid), between=", ")
            return phrase("{player} {deeds}", player=turn.player, deeds=deeds)
        case events.Drew(player):
            return phrase("{player} drew a tile", player=player)
        case events.Passed(player):
            return phrase("{player} passed", player=player)
        case events.Penalised(player):
            return plural_phrase(
                "{player} put it back and drew {count} tile",
                "{player} put it back and drew {count} tiles",
                before.pool - state.pool,
                player=player,
            )
        case events.RackCounted(player, size):
            return phrase("{player}'s rack was counted: {size}", player=player, size=size)
        case events.PoolCounted(size):
            return phrase("The pool was counted: {size}", size=size)
        case events.TableCorrected(whole=whole, named=named) if whole or named:
            return phrase("The counted tiles were shown")
    return phrase("The table was tidied or corrected")


def _deeds(turn: events.Discarded, melded: int) -> Iterator[Message]:
    if turn.source is not Source.POOL:
        is_trump = turn.source is Source.TRUMP
        yield phrase("took the trump") if is_trump else phrase("took the discard")
    if melded:
        yield plural_phrase("melded {count} tile", "melded {count} tiles", melded)
    if turn.discard:
        yield phrase("discarded {tile}", tile=turn.discard)
    else:
        yield phrase("discarded nothing")


def last_event_in_words(game: Game) -> Message:
    """As in "Ann's draw", to follow "Undo" or "Redo"."""
    event = game.event
    if isinstance(event, events.MovesAmended) and game.round and event.moves:
        is_appended = event.start == event.stop == game.round.length - len(event.moves)
        event = event.moves[-1] if is_appended else event  # as for a draw after tidying the table
    match event:
        case events.Played(player):
            return phrase("{player}'s play", player=player)
        case events.Drew(player):
            return phrase("{player}'s draw", player=player)
        case events.Passed(player):
            return phrase("{player}'s pass", player=player)
        case events.Penalised(player):
            return phrase("{player}'s penalty", player=player)
        case events.Discarded(player):
            return phrase("{player}'s turn", player=player)
        case events.TableCorrected() if isinstance(game.event, events.MovesAmended):
            return phrase("the tiles that were laid unseen")
        case events.RackCounted() | events.PoolCounted():
            return phrase("the count")
        case events.MovesAmended() | events.TableCorrected():
            return phrase("the correction")
        case events.RoundStarted():
            return phrase("the start of round {number}", number=game.round_number)
        case events.RoundAbandoned():
            return phrase("giving up the round")
        case events.PlayersChanged():
            return phrase("the change of players")
        case events.TilesLost():
            return phrase("the lost tiles")
        case events.HandicapsSet():
            return phrase("the handicap")
        case events.GoalSet():
            return phrase("when the match ends")
        case (
            events.RoundScored(number) | events.TotalsEntered(number) | events.PointsEntered(number)
        ):
            return phrase("the scores of round {number}", number=number)
        case events.RoundLeftOpen(number):
            return phrase("the end of round {number}", number=number)
        case events.MatchEnded():
            return phrase("the end of the match")
    return phrase("the last change")


def effects(before: Round, after: Round, *, tiles: bool = True) -> tuple[Message, ...]:
    """Every difference that a correction makes to where the tiles are and whose turn it is."""
    counts = tuple(_counts_changed(before, after)) or (phrase("No count changes."),)
    return (*(_tiles_changed(before, after) if tiles else ()), *counts)


def _tiles_changed(before: Round, after: Round) -> Iterator[Message]:
    was, now = tiles_of(before.table), tiles_of(after.table)
    if gone := without(was, now):
        yield phrase("Off the table: {tiles}.", tiles=tiles_in_words(gone))
    if come := without(now, was):
        yield phrase("Onto the table: {tiles}.", tiles=tiles_in_words(come))


def _counts_changed(before: Round, after: Round) -> Iterator[Message]:
    for player, size in after.racks.items():
        if size != before.racks[player]:
            yield plural_phrase(
                "{player} has {count} tile, not {old}.",
                "{player} has {count} tiles, not {old}.",
                size,
                player=player,
                old=before.racks[player],
            )
        if player in before.opened - after.opened:
            yield phrase("{player} has not melded yet.", player=player)
    if after.pool != before.pool:
        yield plural_phrase(
            "The pool has {count} tile, not {old}.",
            "The pool has {count} tiles, not {old}.",
            after.pool,
            old=before.pool,
        )
    if after.gone_out and after.gone_out != before.gone_out:
        yield phrase("{player} is out.", player=after.gone_out)
    elif after.to_play != before.to_play or (before.is_over and not after.is_over):
        yield phrase("It is {player}'s turn.", player=after.to_play)
