"""People round a table: whose hand is where, and which tile with it, at any moment.

Places are x + iy on the table, in tile widths from its middle, and times are seconds.
"""

import cmath
import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from datasets.film.lanes import LaidRow, Lanes
from datasets.render.paint import pick
from datasets.render.scene import Placed
from engine.tiles import Row, Table, Tile

AT_ONCE = 3  # tiles that a hand brings from its rack
RACK_ROW = 7  # tiles, when a rack is laid down
MELDS = 0.5, 0.52  # shares of the view's width and height


class PoolKind(StrEnum):
    HEAP = "heap"
    STACKS = "stacks"
    BAG = "bag"


@dataclass(frozen=True)
class Glide:
    start: float
    end: float
    origin: complex
    aim: complex
    bow: float  # how far it swings out sideways, as a share of its length

    def at(self, time: float) -> complex:
        t = min((time - self.start) / (self.end - self.start), 1)
        share = t**3 * (10 - 15 * t + 6 * t * t)  # the least jerk, as people move
        return self.origin + (self.aim - self.origin) * complex(
            share, self.bow * math.sin(math.pi * share)
        )


@dataclass
class Hand:
    home: complex
    shoulder: complex
    side: int  # the way in which its elbow swings out
    glides: list[Glide] = field(default_factory=list)

    @property
    def free(self) -> float:
        return self.glides[-1].end if self.glides else 0.0

    def at(self, time: float) -> tuple[complex, int]:
        """Where it grips, and how many times it has set out."""
        count = bisect_right(self.glides, time, key=lambda glide: glide.start)
        return (self.glides[count - 1].at(time) if count else self.home), count

    def elbow(self, grip: complex) -> complex:
        """It tucks in as the arm stretches."""
        way = grip - self.shoulder
        bend = math.sqrt(max(13**2 - abs(way / 2) ** 2, 0)) / 3
        return self.shoulder + way / 2 + 1j * self.side * bend * way / abs(way)


@dataclass(frozen=True)
class Carry:
    """Tiles that leave their places, go along with a hand, and lie in others."""

    glide: Glide
    lifted: tuple[Placed, ...]
    laid: tuple[Placed, ...]


class Acting:
    """Each method adds to the script, from `time` on."""

    def __init__(
        self, players: int, view: tuple[float, float], seed: int, pool: PoolKind, pace: float = 1.0
    ) -> None:
        """The view is the width and height of the table that the camera sees."""
        self.time = 0.0
        self.carries: list[Carry] = []
        self._rng = rng = np.random.default_rng([2, seed])
        self._view, self._pace, self._pool_kind = view, pace, pool
        self._lanes = Lanes(MELDS[0] * view[0], MELDS[1] * view[1], rng)
        self._rows: list[LaidRow] = []
        self._loose: list[Placed] = []  # laid racks and discards
        first = rng.uniform(0, 1)
        turns = first + (np.arange(players) + rng.uniform(-0.12, 0.12, players)) / players
        self.seats = [self._rim(turn) for turn in turns.tolist()]
        self.hands = [[self._hand(seat, side) for side in (1, -1)] for seat in self.seats]
        self._usual = [int(rng.random() < 0.2) for _ in self.seats]
        self._pool_at = max(
            (complex(x * view[0], y * view[1]) for x in (-0.33, 0.33) for y in (-0.2, 0, 0.2)),
            key=lambda at: min(abs(at - seat) for seat in self.seats) + rng.uniform(0, 2),
        )
        self.discard_at = -self._pool_at
        self._pool = self._fresh_pool()
        self.first_tiles = tuple(self._pool)

    @property
    def table(self) -> Table:
        return tuple(laid.row for laid in self._rows)

    def wait(self, seconds: float) -> None:
        self.time += seconds

    def draw(self, seat: int, by: int | None = None) -> None:
        """Someone else may fetch the tile, and hand it over."""
        if self._pool and by is not None:
            helper, own = self._any_hand(by), self._any_hand(seat)
            self._carry(helper, [self._pool.pop()], [], to=0.6 * own.home)
            self._go(own, 0.65 * own.home)
            now = self.time
            self._go(helper, helper.home)
            self.time = now
            self._go(own, own.home)
        elif self._pool:
            self._carry(self._any_hand(seat), [self._pool.pop()], [])
        else:  # from a bag, out of sight
            self.wait(2)

    def play(self, seat: int, table: Table, *, pause: Callable[[], float] = float) -> None:
        """Make the table so. Between two moves there may be a `pause`, hand on rack."""
        rows = self._lanes.arrange(table, self._rows)
        before, after = ([t for laid in each for t in laid.tiles] for each in (self._rows, rows))
        spare, moves = [t for t in before if t not in after], []
        for laid in rows:
            fresh = []
            for placed in (t for t in laid.tiles if t not in before):
                if source := next((t for t in spare if t.tile == placed.tile), None):
                    spare.remove(source)
                    moves.append(([source], [placed]))
                else:
                    fresh.append(placed)
            moves += [([], fresh[at : at + AT_ONCE]) for at in range(0, len(fresh), AT_ONCE)]
        moves = [([placed], []) for placed in spare] + moves
        hand = self._any_hand(seat)
        for at, (lifted, placed_now) in enumerate(moves):
            if at and (seconds := pause()):
                self._go(hand, hand.home)
                self.wait(seconds)
            self._carry(hand, lifted, placed_now)
        self._go(hand, hand.home)
        self._rows = rows

    def straighten(self, seat: int) -> None:
        at, hand = int(self._rng.integers(len(self._rows))), self._any_hand(seat)
        row, (across, down) = self._rows[at], self._rng.normal(0, 0.25, 2).clip(-0.3, 0.3)
        tiles = tuple(replace(each, x=each.x + across, y=each.y + down) for each in row.tiles)
        self._carry(hand, row.tiles, tiles)
        self._go(hand, hand.home)
        self._rows[at] = replace(row, tiles=tiles)

    def deal(self) -> None:
        """Everyone stirs the pool, and then takes handfuls from it, or tile after tile."""
        if not self._pool:
            return
        start, size = self.time, pick(self._rng, (1, 2, AT_ONCE))
        until = start + self._rng.uniform(2, 12)
        for hand, _ in self.hands:
            self.time = start
            while self.time < until:
                self._go(hand, self._pool_at + complex(*self._rng.normal(0, 2, 2)))
                self.wait(self._rng.uniform(0, 0.3))
            self._go(hand, hand.home)
        for count in range(2 * len(self.seats)):
            handful = [self._pool.pop() for _ in range(size)]
            self._carry(self._any_hand(count % len(self.seats)), handful, [])
            self.wait(self._rng.uniform(-1, 1.5))

    def discard(self, seat: int, tile: Tile) -> None:
        count = len(self._loose)
        at = self.discard_at + complex(count % 3 - 1, count // 3 - 1) * 2
        self._lay_loose(self._any_hand(seat), (tile,), at, 1)

    def take_discard(self, seat: int) -> None:
        self._carry(self._any_hand(seat), [self._loose.pop()], [])

    def hover(self, seat: int) -> None:
        """Reach for the pool, and think better of it."""
        hand = self._any_hand(seat)
        self._go(hand, self._pool_at)
        self.wait(self._rng.uniform(0.4, 1.2))
        self._go(hand, hand.home)

    def point(self, seat: int, seconds: float) -> None:
        """At a meld, or rest a hand on the table, while the game goes on."""
        hand, now = self.hands[seat][1 - self._usual[seat]], self.time
        tiles = [t for laid in self._rows for t in laid.tiles]
        aim = _middle([pick(self._rng, tiles)]) if tiles else 0.35 * hand.home
        while self.time < now + seconds:
            self._go(hand, aim + complex(*self._rng.normal(0, 0.4, 2)))
            self.wait(self._rng.uniform(0.3, 1))
        self._go(hand, hand.home)
        self.time = now

    def show(self, racks: Sequence[Row], *, tipped: bool = False) -> None:
        """The losers lay their racks face up, all at about the same time."""
        start = end = self.time
        for seat, rack in enumerate(racks):
            self.time, hand = start + self._rng.uniform(0, 2), self._any_hand(seat)
            at = self.seats[seat]
            is_side = abs(at.real) / self._view[0] > abs(at.imag) / self._view[1]
            out = math.copysign(1, at.real) if is_side else 1j * math.copysign(1, at.imag)
            along = out / 1j
            at -= out * 3.6 + along * (at / along).real * 0.35
            for first in range(0, len(rack), RACK_ROW):
                line = at + out * (2 if tipped else 1.7) * (first // RACK_ROW)
                self._lay_loose(hand, rack[first : first + RACK_ROW], line, along, tipped=tipped)
            end = max(end, self.time)
        self.time = end

    def sweep_and_deal(self) -> None:
        """Everyone turns tiles over into the pool, and then takes handfuls from it."""
        rows = [list(laid.tiles) for laid in self._rows]
        rows += [self._loose[at : at + RACK_ROW] for at in range(0, len(self._loose), RACK_ROW)]
        jobs = [(row, list[Placed]()) for row in rows]
        fresh = self._fresh_pool(len(self.seats) * AT_ONCE)
        jobs.append((self._pool, fresh))
        self._together(jobs)
        dealt = [fresh[len(fresh) - AT_ONCE * (n + 1) :][:AT_ONCE] for n in range(len(self.seats))]
        self._together([(handful, []) for handful in dealt if handful])
        self._rows, self._loose, self._pool = [], [], fresh[: len(self.first_tiles)]

    def _together(self, jobs: Sequence[tuple[list[Placed], list[Placed]]]) -> None:
        start = end = self.time
        for count, (lifted, laid) in enumerate(jobs):
            hand = self._any_hand(count % len(self.seats))
            self.time = start + self._rng.uniform(0, 0.6)
            if lifted or laid:
                self._carry(hand, lifted, laid)
                self._go(hand, hand.home)
            end = max(end, self.time)
        self.time = end

    def _lay_loose(
        self, hand: Hand, tiles: Row, middle: complex, along: complex, *, tipped: bool = False
    ) -> None:
        steps = np.arange(len(tiles)) - (len(tiles) - 1) / 2
        places = middle + along * (1.75 if tipped else 1.1) * steps
        angles = math.degrees(cmath.phase(along)) + tipped * self._rng.uniform(0, 360, len(tiles))
        laid = [self._placed(*each) for each in zip(tiles, places, angles, strict=True)]
        self._carry(hand, [], laid)
        self._go(hand, hand.home)
        self._loose += laid

    def _carry(
        self,
        hand: Hand,
        lifted: Sequence[Placed],
        laid: Sequence[Placed],
        to: complex | None = None,
    ) -> None:
        self._go(hand, _middle(lifted) if lifted else hand.home)
        self.wait(self._rng.uniform(0.2, 0.6) * bool(lifted))
        glide = self._go(hand, _middle(laid) if laid else to or hand.home)
        self.wait(self._rng.uniform(0.2, 0.5) * bool(laid))
        self.carries.append(Carry(glide, tuple(lifted), tuple(laid)))

    def _go(self, hand: Hand, aim: complex) -> Glide:
        start, origin = max(self.time, hand.free), hand.glides[-1].aim if hand.glides else hand.home
        seconds = 0.01 + 0.22 * math.sqrt(abs(aim - origin)) * self._rng.uniform(0.85, 1.3)
        self.time = start + seconds / self._pace
        hand.glides.append(Glide(start, self.time, origin, aim, self._rng.normal(0, 0.08)))
        return hand.glides[-1]

    def _any_hand(self, seat: int) -> Hand:
        """Now and then the other, if that is free."""
        usual, other = self.hands[seat][:: 1 - 2 * self._usual[seat]]
        return other if other.free < self.time and self._rng.random() < 0.15 else usual

    def _rim(self, turn: float) -> complex:
        """The view's edge, so many turns round it clockwise."""
        way = cmath.rect(1, math.tau * turn)
        way = complex(way.real * 1.3, way.imag)
        return way / max(abs(way.real) / self._view[0], abs(way.imag) / self._view[1]) / 2

    def _hand(self, seat: complex, side: int) -> Hand:
        out = seat / abs(seat)
        home = seat + out * complex(self._rng.uniform(0, 3), side * self._rng.uniform(1.5, 3))
        return Hand(home, seat + out * complex(15, side * 6), -side)

    def _fresh_pool(self, more: int = 0) -> list[Placed]:
        """The tile to be drawn first comes last."""
        rng, tiles = self._rng, []
        for count in range(
            0 if self._pool_kind is PoolKind.BAG else 106 - 14 * len(self.seats) + more
        ):
            if self._pool_kind is PoolKind.STACKS:
                stack, level = divmod(count, 7)
                at = complex(stack % 3 - 1, 1.4 * (stack // 3 - 1)) * 1.6 - 0.09j * level
                tiles.append(self._placed(None, self._pool_at + at, 0))
            else:
                at = complex(rng.uniform(-2, 2), rng.uniform(-3.5, 3.5))
                tiles.append(self._placed(None, self._pool_at + at, rng.uniform(0, 180)))
        return tiles

    def _placed(self, tile: Tile | None, at: complex, angle: float) -> Placed:
        seed = int(self._rng.integers(2**31))
        return Placed(tile, at.real, at.imag, angle + self._rng.normal(0, 2), seed)


def carried(carry: Carry, time: float) -> list[Placed]:
    """The tiles on their way."""
    tiles = carry.laid or carry.lifted
    by = carry.glide.at(time) - _middle(tiles)
    return [replace(each, x=each.x + by.real, y=each.y + by.imag) for each in tiles]


def _middle(tiles: Sequence[Placed]) -> complex:
    return sum(complex(each.x, each.y) for each in tiles) / len(tiles)
