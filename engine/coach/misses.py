"""After a round: the turns on which the coach would have done better, what mattered most first."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from engine.coach.policy import advise, is_ending
from engine.hints import Hint, Position
from engine.messages import Message
from engine.scores import rack_value
from engine.tiles import Row, jokers_in, without
from engine.words import tiles_in_words


class Lapse(IntEnum):
    """The kinds of miss, from the one that matters most."""

    WIN = 1
    POINTS_KEPT = 2
    JOKER_SPENT = 3
    OPENING = 4
    PLAY = 5


@dataclass(frozen=True, slots=True)
class PlayedTurn:
    number: int
    position: Position  # as the player faced it; in a discard game, after the draw
    played: Row
    rack_sizes: tuple[int, ...] = ()  # the others', in turn order


@dataclass(frozen=True, slots=True)
class Miss:
    number: int
    text: str
    hint: Hint  # the coach's move, which plays nothing if it would have drawn
    position: Position
    was_win: bool
    lapse: Lapse = Lapse.PLAY


def review(turns: Iterable[PlayedTurn]) -> list[Miss]:
    """A move that merely differs from the coach's is no miss, and the coach's own never is."""
    misses: list[Miss] = []
    last: Miss | None = None
    for turn in turns:
        miss = _miss(turn)
        if miss and not (last and _is_repeat(miss, last)):
            misses.append(miss)
        last = miss
    return sorted(misses, key=lambda miss: (miss.lapse, -len(miss.hint.played)))


def _is_repeat(miss: Miss, last: Miss) -> bool:
    """A move that is overlooked turn after turn is one thing to learn."""
    is_same = miss.lapse is Lapse.OPENING or not set(miss.hint.played).isdisjoint(last.hint.played)
    return miss.lapse is last.lapse and is_same


def _miss(turn: PlayedTurn) -> Miss | None:
    position, played, rules = turn.position, turn.played, turn.position.rules
    if played and len(played) >= position.most_playable:
        return None
    best = advise(position, turn.rack_sizes, position.pool).hint or Hint((), position.table)
    tiles = tiles_in_words(best.played)
    if best.goes_out and best.played:
        lapse = Lapse.WIN
        text = Message("missed-win", "You could have gone out, by playing {tiles}.", tiles=tiles)
    elif is_ending(position, turn.rack_sizes):
        if (more := rack_value(best.played, rules) - rack_value(played, rules)) <= 0:
            return None
        lapse = Lapse.POINTS_KEPT
        text = Message.plural(
            "missed-points",
            "The round was nearly over, and playing {tiles} would have shed {count} more point.",
            "The round was nearly over, and playing {tiles} would have shed {count} more points.",
            more,
            tiles=tiles,
        )
    elif jokers_in(without(played, best.played)):
        lapse = Lapse.JOKER_SPENT
        text = Message("spent-joker", "You spent a joker that would have helped you go out later.")
    elif played or not best.played:
        return None
    elif position.opening:
        lapse = Lapse.OPENING
        text = Message("missed-opening", "You could have opened with {tiles}.", tiles=tiles)
    else:
        lapse = Lapse.PLAY
        text = Message("missed-play", "You could have played {tiles}.", tiles=tiles)
    return Miss(turn.number, text, best, position, lapse is Lapse.WIN, lapse)
