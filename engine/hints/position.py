"""What a player asks about, and the kinds of answer."""

from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum

from engine.errors import BadInput
from engine.melds import in_order
from engine.messages import Message, joined, phrase
from engine.referee import Verdict, Win, check_table, check_tiles_exist, judge, set_aside
from engine.rules import Rules
from engine.solver import EACH_TILE, Move, Weights, best_move, points_of
from engine.steps import NearestTable, Step, steps_between
from engine.tiles import Row, Table, Tile, sorted_tiles, tiles_of, without

WORK_FOR_FEWER_STEPS = 1_500  # melds tried, which take some milliseconds in all
WINS = Message("wins", "That wins the round.")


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
        """Unless `quick`, the same tiles are laid otherwise if that takes fewer steps."""
        if not move.played:
            return Hint((), self.table, proven=move.proven)
        goal = tuple(in_order(row, self.rules.high_one) for row in move.table)
        if not (quick or self.rules.has_discards):
            goal = self._plainest(goal)
        *steps, last = steps_between(self.table, goal + self._aside, quick=quick)
        goes_out = len(move.played) == self.rack_size and not self.rules.has_discards
        if goes_out:
            last = replace(last, text=joined(last.text, WINS))
        return Hint(move.played, last.table, (*steps, last), proven=move.proven, goes_out=goes_out)

    def _plainest(self, goal: Table) -> Table:
        def whole(table: Table) -> int:
            """How many old melds are in one row still, which holds no other."""
            rows = list(table)
            for old in sorted(self.melds, key=lambda old: old not in table):
                if homes := [row for row in rows if old[0] in row and not without(old, row)]:
                    rows.remove(min(homes, key=len))
            return len(table) - len(rows)

        def allowed(table: Table) -> bool:
            verdict = judge(self.melds, table, self.rules, opening=self.opening)
            return verdict.legal and whole(table) >= whole(goal)

        # More than two rows at a time costs ten times as much, and seldom saves a step.
        return NearestTable(
            self.melds,
            high_one=self.rules.high_one,
            most_work=WORK_FOR_FEWER_STEPS,
            most_rows=2,
            allowed=allowed,
        ).like(goal)
