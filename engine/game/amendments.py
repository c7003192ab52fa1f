"""The ways in which players put the record of a round right, each as one event.

An amendment changes what it is about and nothing else: every other turn still plays the tiles that
it played. Where that can't be, it is refused with the reason. `state` is the round as it is now,
and `turn` the round just after the move in question.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.errors import BadInput
from engine.game import events
from engine.game.events import Move, MovesAmended, Source, Turn
from engine.game.provenance import as_shown, mended, rows_without
from engine.game.round import Round
from engine.melds import SHORTEST_MELD
from engine.messages import Message
from engine.tiles import Row, Table, without
from engine.words import row_in_words

Melding = events.Played | events.Discarded
WithTable = Melding | events.TableCorrected
Idle = events.Drew | events.Passed

NO_TURN_YET = Message("no-turn-yet", "No turn has been played yet.")
_SINCE_SHOWN = Message(
    "since-shown",
    "The whole table has been shown since then, and that would not add up to it. "
    "Mend the table instead.",
)


def idle_turn(state: Round, player: str | None = None) -> Turn:
    """The turn of a player who plays nothing."""
    return (events.Drew if state.pool else events.Passed)(player or state.to_play)


def check_count(state: Round, player: str, count: int) -> None:
    """Whether so many tiles, only counted, can be this player's whole play."""
    if count < 1:
        raise BadInput(Message("no-tiles-counted", "A play has at least one tile."))
    if count < SHORTEST_MELD and player not in state.opened:
        raise BadInput(
            Message(
                "opening-too-short",
                "An initial meld has at least three tiles. If {player} has melded already, "
                "tap their name and say so.",
                player=player,
            )
        )


def removed(state: Round, turn: Round) -> MovesAmended:
    """Without that move. Its tiles go back to where they came from."""
    return _rewritten(state, _before(turn), (), turn, _as_if_unplayed(state, turn))


def made_a_draw(state: Round, turn: Round) -> MovesAmended:
    before, move = _turn_of(turn)
    drew = idle_turn(before, move.player)
    return _rewritten(state, before, (drew,), turn, _as_if_unplayed(state, turn))


def counted(state: Round, turn: Round, count: int) -> MovesAmended:
    """The turn played this many tiles besides those seen, whatever was recorded of it."""
    before, move = _turn_of(turn)
    if isinstance(move, events.Discarded):
        return _rewritten(state, before, (replace(move, unseen=count),), turn)
    check_count(before, move.player, count + len(turn.played))
    play = move if isinstance(move, events.Played) else events.Played(move.player, before.table)
    return _rewritten(state, before, (replace(play, unseen=count),), turn)


def renamed(state: Round, turn: Round, player: str) -> MovesAmended:
    """That one turn was another's. The others were as recorded."""
    before, move = _turn_of(turn)
    return _rewritten(state, before, (replace(move, player=player),), turn)


def reassigned(state: Round, turn: Round, player: str, *, onward: bool = False) -> MovesAmended:
    """The turn was another's, and the turns after it follow on from them."""
    before, move = _turn_of(turn)
    later = _shifted(_moves(state, turn), state, move.player, player)
    if not isinstance(move, events.Played):
        return _rewritten(state, before, (replace(move, player=player),), turn, later)
    start, moves = handed_to(before, player, onward=onward)
    play = _continued(before, start, move, player)
    if play.unseen:
        check_count(start.followed_by(*moves), player, turn.down - start.down)
    return _rewritten(state, start, (*moves, play), turn, later)


def handed_to(state: Round, player: str, *, onward: bool = False) -> tuple[Round, tuple[Move, ...]]:
    """The state to go back to and the moves to add, for it to be this player's turn.

    If they had the last turn, that ended too early. Otherwise, or if told to go `onward`, those
    in between have drawn.
    """
    last = state.last_turn
    if last and isinstance(last.move, Turn) and last.move.player == player and not onward:
        if _before(last).unseen > state.unseen:  # it would hide those tiles again
            raise BadInput(_SINCE_SHOWN)
        return _before(last), counts_since(state, last, player)
    draws: list[Move] = []
    ahead = state
    while ahead.to_play != player and len(draws) < len(state.players):
        draws.append(idle_turn(ahead))
        ahead = ahead.after(draws[-1])
    return state, tuple(draws)


def counts_since(state: Round, turn: Round, player: str) -> tuple[Move, ...]:
    """The counts that were made after a turn, as they were before it: `player` will play it again.

    Tables corrected since then hold that turn's tiles, so they are left out.
    """
    before, move = _turn_of(turn)
    start = turn if isinstance(move, Idle | events.Penalised) else before  # a draw is just dropped
    counts: list[Move] = []
    for later in _moves(state, turn):
        if isinstance(later, events.PoolCounted):
            counts.append(events.PoolCounted(later.size + start.pool - turn.pool))
        elif isinstance(later, events.RackCounted) and later.player == player:
            size = later.size + start.racks[move.player] - turn.racks[move.player]
            opened = later.opened and player not in turn.opened - start.opened
            counts.append(events.RackCounted(player, size, opened))
        elif not isinstance(later, events.TableCorrected):
            counts.append(later)
    return tuple(counts)


def draw_added(state: Round, turn: Round, player: str) -> MovesAmended:
    """A draw that nobody recorded, just before this move."""
    before = _before(turn)
    return _rewritten(state, before, (idle_turn(before, player),), before)


def split(state: Round, turn: Round, later_tiles: Row, player: str) -> MovesAmended:
    """Some of the play's tiles were a later play, by this player."""
    before, play = _turn_of(turn)
    is_part = later_tiles and not without(later_tiles, turn.played)
    if not (isinstance(play, events.Played) and is_part and len(later_tiles) < len(turn.played)):
        raise BadInput(
            Message("bad-split", "To split a turn, choose some of its tiles, but not all.")
        )
    first = events.Played(play.player, _lifted(play.table, later_tiles, before.table), play.unseen)
    second = events.Played(player, play.table, overruled=play.overruled)
    _, draws = handed_to(before.followed_by(first), player, onward=True)
    later = _shifted(_moves(state, turn), state, play.player, player)
    return _rewritten(state, before, (first, *draws, second), turn, later)


def table_mended(state: Round, table: Table, *, is_whole: bool = False) -> MovesAmended:
    """The table was really this. Each tile more or fewer is that of whoever laid it.

    Where some were only counted, a table with more tiles shows all of those if it `is_whole`, as a
    picture is, or has that many more. With fewer in a new row it shows some, and the rest stay
    counted.
    """
    more = sum(map(len, table)) - sum(map(len, state.table))
    is_whole |= more >= state.unseen
    goes_on_naming = isinstance(state.move, events.TableCorrected) and state.move.named > 0
    if state.unseen and more > 0 and (is_whole or len(table) > len(state.table) or goes_on_naming):
        return _revealed(state, table, is_whole=is_whole)
    return retabled(state, mended(state.tables, state.length, table))


def retabled(state: Round, tables: Sequence[Table]) -> MovesAmended:
    """The same moves with other tables: the deal's, and then one for each move."""
    steps = state.history
    moves: list[Move] = []
    if tables[0] != steps[0].table:  # of a round joined halfway, whose deal can't be amended
        moves.append(events.TableCorrected(tables[0]))
    for step, earlier, table in zip(steps[1:], tables, tables[1:], strict=False):
        assert step.move is not None
        if isinstance(step.move, events.TableCorrected) and step.move.whole:
            moves = _recounted(steps[0], moves, table)
        if isinstance(step.move, WithTable):
            moves.append(replace(step.move, table=table))
        else:
            moves += [events.TableCorrected(table)] * (table != earlier) + [step.move]
    return _amendment(state, steps[0], moves)


def _revealed(state: Round, table: Table, *, is_whole: bool) -> MovesAmended:
    """The table with tiles that were only counted. If it is whole, it settles how many they are."""
    deal, lying = state.history[0], as_shown(state.table, table)
    mend = retabled(state, mended(state.tables, state.length, lying))
    moves = _moves(state.amended(mend.start, mend.stop, mend.moves), deal)
    if is_whole:
        shown = events.TableCorrected(table, whole=True)
        return _amendment(state, deal, (*_recounted(deal, moves, table), shown))
    named = sum(map(len, table)) - sum(map(len, lying))
    return _amendment(state, deal, (*moves, events.TableCorrected(table, named=named)))


def _recounted(deal: Round, moves: Sequence[Move], table: Table) -> list[Move]:
    """The moves, with the latest counted plays made to add up to what this table shows."""
    state, fitted = deal.followed_by(*moves), list(moves)
    more = sum(map(len, table)) - state.down
    for index, move in reversed(list(enumerate(moves))):
        if isinstance(move, events.TableCorrected) and move.whole:
            break
        if isinstance(move, Melding) and move.unseen:
            unseen = max(move.unseen + more, 0)
            fitted[index], more = replace(move, unseen=unseen), more - (unseen - move.unseen)
    return fitted


def _continued(before: Round, start: Round, play: events.Played, player: str) -> events.Played:
    """The play as this player's, with whatever they had played in a turn that it goes on with."""
    first = before.history[start.length + 1].move if start is not before else None
    overruled = play.overruled or (isinstance(first, events.Played) and first.overruled)
    return events.Played(player, play.table, before.unseen - start.unseen + play.unseen, overruled)


def _as_if_unplayed(state: Round, turn: Round) -> list[Move]:
    """The moves after the turn, with the rows that it changed as they were before it."""
    before = _before(turn)
    made, unmade = rows_without(turn.table, before.table), rows_without(before.table, turn.table)
    moves: list[Move] = []
    discard_lies = isinstance(turn.move, events.Discarded)
    for step in state.history[turn.length + 1 :]:
        move = step.move
        assert move is not None
        if isinstance(move, events.Discarded):
            if discard_lies and move.source is Source.DISCARD:
                raise BadInput(
                    Message(
                        "discard-taken",
                        "That can't be taken back, because {player} took its discard.",
                        player=move.player,
                    )
                )
            discard_lies = False
        if changed := rows_without(made, step.table):
            raise BadInput(_built_on(move, changed[0]))
        if isinstance(move, WithTable):
            move = replace(move, table=(*rows_without(move.table, made), *unmade))
        moves.append(move)
    return moves


def _built_on(move: Move, row: Row) -> Message:
    if not isinstance(move, Turn):
        return Message(
            "row-changed",
            "That can't be taken back, because {row} has since been rearranged.",
            row=row_in_words(row),
        )
    return Message(
        "built-on",
        "That can't be taken back, because {player} has since built on {row}.",
        player=move.player,
        row=row_in_words(row),
    )


def _rewritten(
    state: Round,
    start: Round,
    new: Sequence[Move],
    end: Round,
    later: Sequence[Move] | None = None,
) -> MovesAmended:
    """With new moves between two states. The `later` ones must lay as many tiles as they did."""
    later = _moves(state, end) if later is None else later
    amendment = _amendment(state, start, (*new, *later))
    after = state.amended(amendment.start, amendment.stop, amendment.moves)
    old, fresh = state.history[end.length + 1 :], after.history[start.length + len(new) + 1 :]
    if [step.laid for step in old] != [step.laid for step in fresh]:
        raise BadInput(_SINCE_SHOWN)
    return amendment


def _amendment(state: Round, start: Round, moves: Iterable[Move]) -> MovesAmended:
    """These moves for all that followed `start`, leaving out those that stay as they are.

    The pool may now run out sooner or later, so draws and passes are told apart anew.
    """
    old, new, ahead = _moves(state, start), list[Move](), start
    for move in moves:
        new.append(idle_turn(ahead, move.player) if isinstance(move, Idle) else move)
        ahead = ahead.followed_by(new[-1])
    same = 0
    while same < min(len(old), len(new)) and old[same] == new[same]:
        same += 1
    return MovesAmended(start.length + same, state.length, tuple(new[same:]))


def _shifted(moves: Iterable[Move], state: Round, was: str, now: str) -> list[Move]:
    """Each turn given to the player who sits as far on from its own as `now` does from `was`."""
    seats = state.players
    by = seats.index(now) - seats.index(was)
    heirs = {name: seats[(seat + by) % len(seats)] for seat, name in enumerate(seats)}
    return [replace(m, player=heirs[m.player]) if isinstance(m, Turn) else m for m in moves]


def _moves(state: Round, since: Round) -> list[Move]:
    return [step.move for step in state.history[since.length + 1 :] if step.move]


def _before(turn: Round) -> Round:
    if turn.previous is None:
        raise BadInput(NO_TURN_YET)
    return turn.previous


def _turn_of(turn: Round) -> tuple[Round, Turn]:
    if not isinstance(turn.move, Turn):
        raise BadInput(Message("not-a-turn", "That can only be done with a turn."))
    return _before(turn), turn.move


def _lifted(table: Table, tiles: Row, old_rows: Table) -> Table:
    """The table less these tiles, which are sought first in new rows that they would empty."""
    rows = list(table)
    order = [(row in old_rows, len(without(row, tiles)), index) for index, row in enumerate(rows)]
    for *_, index in sorted(order):
        rows[index], tiles = without(rows[index], tiles), without(tiles, rows[index])
    return tuple(row for row in rows if row)
