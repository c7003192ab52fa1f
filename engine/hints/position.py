"""What a player asks about, and the kinds of answer."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from engine.errors import BadInput
from engine.melds import in_order
from engine.referee import Verdict, Win, check_table, check_tiles_exist, set_aside
from engine.rules import Rules
from engine.solver import EACH_TILE, Move, Weights, best_move, points_of
from engine.steps import Step, steps_between
from engine.tiles import Row, Table, Tile, tiles_of


class IllegalTable(BadInput):
    """No move can be found from a table that is wrong already."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(" ".join(fault.message for fault in verdict.faults))
        self.verdict = verdict


class Goal(StrEnum):
    TILES = "tiles"
    POINTS = "points"

    def weights(self, rules: Rules) -> Weights:
        return points_of(rules) if self is Goal.POINTS else EACH_TILE


@dataclass(frozen=True, slots=True)
class Hint:
    played: Row  # empty if there is nothing to meld
    table: Table  # after the move
    steps: tuple[Step, ...] = ()
    discard: Tile | None = None
    win: Win | None = None  # in a discard game
    proven: bool = True  # False if the search for a better move was cut short


@dataclass(frozen=True, slots=True)
class Advice:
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
    melds: Table = field(init=False, repr=False, compare=False)  # the rows in play
    _aside: Table = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        verdict = check_table(self.table, self.rules, accepted=self.accepted)
        if not verdict.legal:
            raise IllegalTable(verdict)
        melds, aside = set_aside(self.table, self.accepted)
        object.__setattr__(self, "melds", tuple(melds.values()))
        object.__setattr__(self, "_aside", tuple(aside.values()))
        check_tiles_exist(tiles_of((*self.melds, self.rack)), self.rules, "The table and the rack")

    def holding(self, rack: Row) -> "Position":
        return replace(self, rack=rack)

    def solve(
        self, weights: Weights = EACH_TILE, *, rack: Row | None = None, tidy: bool = False
    ) -> Move:
        """The best move on the rows in play, with the rack or with only a part of it."""
        tiles = self.rack if rack is None else rack
        return best_move(
            self.melds, tiles, self.rules, opening=self.opening, weights=weights, tidy=tidy
        )

    def in_steps(self, move: Move) -> Hint:
        if not move.played:
            return Hint((), self.table, proven=move.proven)
        steps = steps_between(self.table, (*map(in_order, move.table), *self._aside))
        return Hint(move.played, steps[-1].table, steps, proven=move.proven)
