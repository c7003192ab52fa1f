"""The few moments of a round that mattered: chances that were certainly missed, and fine plays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from engine.game.match import Result
from engine.hints import Goal, Position, hint
from engine.messages import Message
from engine.puzzles import Aim, Puzzle
from engine.review import Held, ReviewedTurn
from engine.scores import rack_value
from engine.tiles import Row, jokers_in, tiles_of, without

MOST_MISSES = 4
FEWEST_IN_BIG_PLAY = 5  # tiles


class Kind(IntEnum):
    """From the one that matters most."""

    MISSED_WIN = auto()
    POINTS_KEPT = auto()
    MISSED_OPENING = auto()
    MISSED_PLAY = auto()
    BIG_PLAY = auto()


@dataclass(frozen=True, slots=True)
class Moment:
    kind: Kind
    turn: ReviewedTurn
    text: str
    puzzle: Puzzle | None = None  # None if nothing was missed, or the move depends on a draw

    @property
    def tiles(self) -> Row:
        """Those that could have been played, or else that were."""
        return self.puzzle.solution.played if self.puzzle else self.turn.played


def moments(result: Result, turns: Sequence[ReviewedTurn], coached: Sequence[str]) -> list[Moment]:
    """These players' misses, and anybody's big play, with what mattered most first.

    A move that merely differs from the best is no miss.
    """
    misses = [miss for name in coached for miss in _misses(result, name, turns)]
    misses.sort(key=lambda miss: (miss.kind, -len(miss.tiles), miss.turn.number))
    # Every player's worst comes before anybody's second.
    worst = {miss.turn.player: miss for miss in reversed(misses)}
    few = sorted(misses, key=lambda miss: miss is not worst[miss.turn.player])[:MOST_MISSES]
    return [*map(_tidied, sorted(few, key=lambda miss: miss.kind)), *_big_play(turns)]


def _tidied(miss: Moment) -> Moment:
    """The way to play the same tiles that breaks few melds is slow to find, so it comes last."""
    if not (puzzle := miss.puzzle):
        return miss
    at = puzzle.position
    move = hint(at if puzzle.solution.goes_out else at.offering(puzzle.solution.played))
    return replace(miss, puzzle=replace(puzzle, solution=move))


def _misses(result: Result, player: str, turns: Sequence[ReviewedTurn]) -> Iterator[Moment]:
    """A move that is overlooked turn after turn is one thing to learn."""
    own = [turn for turn in turns if turn.player == player]
    has_won = player in (*result.score.winners, result.round.gone_out)
    last: Moment | None = None
    for later, turn in zip(reversed(range(len(own))), own, strict=True):
        miss, at = None, turn.position
        if at and turn.best.goes_out and turn.after.racks[player]:
            miss = _missed_win(turn, at, later if result.round.gone_out == player else 0)
        elif at and result.round.is_over and not (later or has_won):
            miss = _points_kept(turn, at)
        if at and not miss and not turn.laid and at.rules.turn.idle(player, 0):
            miss = _missed_play(turn, at)
        if miss and not (last and _is_repeat(miss, last)):
            yield miss
        last = miss


def _is_repeat(miss: Moment, last: Moment) -> bool:
    tiles = [set(each.puzzle.solution.played) for each in (miss, last) if each.puzzle]
    is_other_play = miss.kind is Kind.MISSED_PLAY and tiles[1:] and tiles[0].isdisjoint(tiles[1])
    return miss.kind is last.kind and not is_other_play


def _missed_win(turn: ReviewedTurn, at: Position, turns_early: int) -> Moment:
    text = Message("missed-win", "{player} could have gone out.", player=turn.player)
    if turns_early:
        text = Message.plural(
            "missed-win",
            "{player} could have gone out {count} turn earlier.",
            "{player} could have gone out {count} turns earlier.",
            turns_early,
            player=turn.player,
        )
    return Moment(Kind.MISSED_WIN, turn, text, Puzzle(at, turn.best) if turn.best.played else None)


def _points_kept(turn: ReviewedTurn, at: Position) -> Moment | None:
    """In the last turn of a player who lost."""
    if len(turn.played) != turn.laid or not turn.best.played:
        return None
    move = hint(at, Goal.POINTS, quick=True)
    thrown = turn.after.discards[-1:] * at.rules.turn.kept_back
    more = rack_value(move.played, at.rules) - rack_value(turn.played + thrown, at.rules)
    if more <= 0:
        return None
    text = Message.plural(
        "missed-points",
        "In their last turn, {player} could have shed {count} more point.",
        "In their last turn, {player} could have shed {count} more points.",
        more,
        player=turn.player,
    )
    return Moment(Kind.POINTS_KEPT, turn, text, Puzzle(at, move, Aim.POINTS))


def _missed_play(turn: ReviewedTurn, at: Position) -> Moment | None:
    """To draw rather than spend a joker is no mistake."""
    rack, player = turn.rack, turn.player
    kind = Kind.MISSED_OPENING if at.opening else Kind.MISSED_PLAY
    numbered = at.offering(_numbered(rack.certain))
    if turn.best.played and (move := hint(numbered, quick=True)).played:
        if at.opening:
            text = Message(
                "missed-opening", "{player} could have made the initial meld.", player=player
            )
            return Moment(kind, turn, text, Puzzle(at, move, Aim.OPENING))
        text = Message.plural(
            "missed-play",
            "{player} played nothing, and could have played {count} tile.",
            "{player} played nothing, and could have played {count} tiles.",
            len(move.played),
            player=player,
        )
        return Moment(kind, turn, text, Puzzle(at, move))
    if rack.drawn_later == 1 and _plays_whichever_was_drawn(at, rack):
        text = Message("missed-a-move", "{player} played nothing, but had a move.", player=player)
        return Moment(kind, turn, text)
    return None


def _plays_whichever_was_drawn(at: Position, rack: Held) -> bool:
    tiles = rack.certain + rack.doubtful
    if not Counter(tiles_of(at.table) + tiles) <= at.rules.game.tile_set:  # one was misread
        return False
    played = at.solve(rack=_numbered(tiles)).played
    # Only the lack of one of its own tiles can spoil that move.
    racks = (without(_numbered(tiles), [tile]) for tile in set(played) & set(rack.doubtful))
    return bool(played) and all(at.solve(rack=each).played for each in racks)


def _numbered(tiles: Row) -> Row:
    return without(tiles, jokers_in(tiles))


def _big_play(turns: Sequence[ReviewedTurn]) -> Iterator[Moment]:
    turn = max(turns, key=lambda turn: turn.laid, default=None)
    if turn and turn.laid >= FEWEST_IN_BIG_PLAY:
        text = Message.plural(
            "big-play",
            "The biggest play: {player} laid {count} tile at once.",
            "The biggest play: {player} laid {count} tiles at once.",
            turn.laid,
            player=turn.player,
        )
        yield Moment(Kind.BIG_PLAY, turn, text)
