"""What a player asks about, and the kinds of answer."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from functools import singledispatch, update_wrapper
from typing import Concatenate, Generic, ParamSpec, TypeVar

from engine.errors import BadInput
from engine.messages import Message, joined, phrase
from engine.referee import Verdict, Win, check_table, check_tiles_exist, set_aside
from engine.rules import Rules
from engine.solver import EACH_TILE, Move, Weights, best_move, points_of
from engine.steps import Step, steps_between
from engine.tiles import Row, Table, Tile, sorted_tiles, tiles_of
from engine.variants import Turn

TRACINGS = 4  # of a hint; three times as many save one step in a hundred
WINS = Message("wins", "That wins the round.")

_P = ParamSpec("_P")
_R = TypeVar("_R")


class IllegalTable(BadInput):
    """No move can be found from a table that is wrong already."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(joined(*(fault.message for fault in verdict.faults)))
        self.verdict = verdict


class Goal(StrEnum):
    TILES = "tiles"
    POINTS = "points"

    def weights(self, rules: Rules) -> Weights:
        return points_of(rules) if self is Goal.POINTS else EACH_TILE


@dataclass(frozen=True, slots=True)
class Hint:
    """A move, with the steps that make it."""

    played: Row  # empty if there is nothing to meld
    table: Table  # after the move
    steps: tuple[Step, ...] = ()
    discard: Tile | None = None
    win: Win | None = None  # in a discard game
    proven: bool = True  # False if the search for a better move was cut short
    goes_out: bool = False  # in any game


@dataclass(frozen=True, slots=True)
class Advice:
    """What is said to a learner who has asked."""

    text: str
    tiles: Row = ()  # to point at
    hint: Hint | None = None


@dataclass(frozen=True)
class Position:
    """A legal table and a rack. Rows that the players have `accepted` are left alone."""

    table: Table
    rack: Row
    rules: Rules
    opening: bool = False  # the player has not made the initial meld
    accepted: tuple[Row, ...] = ()
    _: KW_ONLY
    unshown: int = 0  # tiles that the player holds besides `rack`
    pool: int | None = None  # its number of tiles, if that is known
    melds: Table = field(init=False, repr=False, compare=False)  # the rows in play
    _aside: Table = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        verdict = check_table(self.table, self.rules, accepted=self.accepted)
        if not verdict.legal:
            raise IllegalTable(verdict)
        melds, aside = set_aside(self.table, self.accepted)
        object.__setattr__(self, "melds", tuple(melds.values()))
        object.__setattr__(self, "_aside", tuple(aside.values()))
        where = phrase("The table and the rack")
        check_tiles_exist(tiles_of((*self.melds, self.rack)), self.rules, where)

    @property
    def rack_size(self) -> int:
        return len(self.rack) + self.unshown

    @property
    def most_playable(self) -> int:
        """How many tiles a player melds to go out."""
        return self.rack_size - self.rules.turn.kept_back

    def offering(self, tiles: Row) -> "Position":
        """With only these tiles of the rack to play. The player still holds the others."""
        return replace(self, rack=tiles, unshown=self.rack_size - len(tiles))

    def holding(self, rack: Row) -> "Position":
        return replace(self, rack=rack)

    def laying(self, melds: Table) -> Move:
        """The move that lays these melds from the rack, and leaves the table alone."""
        return Move(sorted_tiles(tiles_of(melds)), self.melds + melds)

    def solve(
        self, weights: Weights = EACH_TILE, *, rack: Row | None = None, tidy: bool = False
    ) -> Move:
        """The best move on the rows in play, with the rack or with only a part of it."""
        tiles = self.rack if rack is None else rack
        return best_move(
            self.melds, tiles, self.rules, opening=self.opening, weights=weights, tidy=tidy
        )

    def in_steps(self, move: Move, *, quick: bool = False) -> Hint:
        """Unless `quick`, look-alike tiles are told apart in the way of fewest steps."""
        if not move.played:
            return Hint((), self.table, proven=move.proven)
        melds = self.rules.melds
        goal = tuple(map(melds.in_order, move.table)) + self._aside
        *steps, last = steps_between(self.table, goal, melds, 1 if quick else TRACINGS)
        goes_out = len(move.played) == self.rack_size == self.most_playable
        if goes_out:
            last = replace(last, text=joined(last.text, WINS))
        return Hint(move.played, last.table, (*steps, last), proven=move.proven, goes_out=goes_out)


def as_far_as_shown(position: Position, advice: Advice) -> Advice:
    """A move can be made whatever else is on the rack. Any other claim may be overturned by it."""
    if not position.unshown:
        return advice
    if not (advice.hint and advice.hint.played):
        return not_all_shown(position)
    text = Message.plural(
        "play-of-shown",
        "Of the tiles that you have shown, you can play {count} tile.",
        "Of the tiles that you have shown, you can play {count} tiles.",
        len(advice.hint.played),
    )
    return replace(advice, text=text)


def not_all_shown(position: Position) -> Advice:
    text = Message.plural(
        "depends-on-unshown",
        "That depends on the {count} tile that you have not shown.",
        "That depends on the {count} tiles that you have not shown.",
        position.unshown,
    )
    return Advice(text)


class ByTurn(Generic[_P, _R]):
    """A question about a position, which games with another kind of turn answer otherwise."""

    def __init__(self, answer: Callable[Concatenate[Position, _P], _R]) -> None:
        self._answers = singledispatch(answer)
        update_wrapper(self, answer)

    def __call__(self, position: Position, /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
        return self._answers.dispatch(type(position.rules.turn))(position, *args, **kwargs)

    def register(self, turn: type[Turn], answer: Callable[Concatenate[Position, _P], _R]) -> None:
        self._answers.register(turn, answer)
