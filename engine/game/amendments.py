"""The ways in which players put the record of a round right, each as one event."""

from engine.errors import BadInput
from engine.game import events
from engine.game.events import MovesAmended, Turn
from engine.game.round import Round
from engine.tiles import Row, Table, without


def idle_turn(state: Round) -> Turn:
    """The turn of a player who plays nothing."""
    return (events.Drew if state.pool else events.Passed)(state.to_play)


def draws_until(state: Round, player: str) -> tuple[Turn, ...]:
    """The turns that must have gone unrecorded, if the next to play is really this player."""
    turns: list[Turn] = []
    while state.to_play != player and len(turns) < len(state.players):
        turns.append(idle_turn(state))
        state = state.after(turns[-1])
    return tuple(turns)


def removed(turn: Round) -> MovesAmended:
    """Without the move that led to this state."""
    return MovesAmended(turn.length - 1, turn.length)


def reopened(state: Round) -> MovesAmended:
    """The latest turn is not over. Tables corrected since then hold its tiles, so they go too."""
    turn = state.last_turn
    if turn is None:
        raise BadInput("No turn has been played yet.")
    later = [s.move for s in state.back() if s.length > turn.length and s.move][::-1]
    kept = tuple(move for move in later if not isinstance(move, events.TableCorrected))
    return MovesAmended(turn.length - 1, state.length, kept)


def reassigned(turn: Round, player: str) -> MovesAmended:
    """The play was another's, and those in between drew."""
    before, play = _play_of(turn)
    theirs = events.Played(player, play.table, play.unseen, play.overruled)
    return MovesAmended(before.length, turn.length, (*draws_until(before, player), theirs))


def draw_added(turn: Round, player: str) -> MovesAmended:
    """A draw that nobody recorded, just before this move."""
    return MovesAmended(turn.length - 1, turn.length - 1, (events.Drew(player),))


def joined(turn: Round) -> MovesAmended:
    """The play was the rest of the play before it."""
    before, second = _play_of(turn)
    start, first = _play_of(before.last_turn)
    whole = events.Played(
        first.player,
        second.table,
        first.unseen + second.unseen,
        first.overruled or second.overruled,
    )
    between = [s.move for s in before.back() if s.length > start.length + 1 and s.move][::-1]
    kept = (move for move in between if not isinstance(move, events.TableCorrected))
    return MovesAmended(start.length, turn.length, (*kept, whole))


def split(turn: Round, later_tiles: Row, player: str) -> MovesAmended:
    """Some of the play's tiles were a later play, by this player."""
    before, play = _play_of(turn)
    if not later_tiles or without(later_tiles, turn.played) or len(later_tiles) == len(turn.played):
        raise BadInput("To split a turn, choose some of its tiles, but not all.")
    first = events.Played(play.player, _lifted(play.table, later_tiles, before.table), play.unseen)
    second = events.Played(player, play.table, overruled=play.overruled)
    draws = draws_until(before.amended(before.length, before.length, (first,)), player)
    return MovesAmended(before.length, turn.length, (first, *draws, second))


def _play_of(turn: Round | None) -> tuple[Round, events.Played]:
    if not (turn and turn.previous and isinstance(turn.move, events.Played)):
        raise BadInput("That can only be done with a turn in which tiles were played.")
    return turn.previous, turn.move


def _lifted(table: Table, tiles: Row, old_rows: Table) -> Table:
    """The table less these tiles, which are sought first in the rows that changed."""
    rows = list(table)
    for index in sorted(range(len(rows)), key=lambda index: rows[index] in old_rows):
        rows[index], tiles = without(rows[index], tiles), without(tiles, rows[index])
    return tuple(row for row in rows if row)
