"""Who sits where, learnt from the sides that their arms came from."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from vision.live.players import Point

# In long sides of the picture, along its edge.
SAME_HAND, OTHER_HAND, EDGE = 0.045, 0.16, 3.1
ELBOW_ROOM = 0.13  # between two players
# Shares of a player's reaches that are by the other hand, and that seem to come from anywhere.
OTHER_HAND_SHARE, STRAY_SHARE = 0.12, 0.015
OUT_OF_ORDER = 0.002  # that a seat is not where clockwise play would have it
ANTICLOCKWISE = 0.04
REMEMBERED = 8  # sides for each player, so that seats follow a camera that is knocked
ANYONE = 1 / EDGE  # the likelihood of a side, with nothing known


@dataclass(frozen=True)
class Seating:
    players: tuple[str, ...]  # clockwise
    sides: tuple[tuple[Point, ...], ...]  # for each player, the latest last

    @classmethod
    def unknown(cls, players: tuple[str, ...]) -> "Seating":
        return cls(players, ((),) * len(players))

    @cached_property
    def seats(self) -> dict[str, Point]:
        """The most central side of each player who has been seen."""
        return {
            name: min(sides, key=lambda side: sum(abs(side - other) for other in sides))
            for name, sides in zip(self.players, self.sides, strict=True)
            if sides
        }

    def likelihood(self, player: str, sides: tuple[Point, ...]) -> float:
        """That a reach of this player's would come from these sides."""
        if not sides:
            return ANYONE
        if (player, sides) not in self._likelihoods:
            known = self.sides[self.players.index(player)]
            each = (_near(side, known) if known else self._free(player, side) for side in sides)
            self._likelihoods[player, sides] = sum(each) / len(sides)
        return self._likelihoods[player, sides]

    def likelihood_of_any(self, sides: tuple[Point, ...]) -> float:
        return sum(self.likelihood(name, sides) for name in self.players) / len(self.players)

    def learning(self, player: str, sides: Sequence[Point]) -> "Seating":
        """Nobody has two seats: a far side is a stray, unless the seat rests on a single reach."""
        seat, place = self.players.index(player), self.seats.get(player)
        near = [side for side in sides if place is None or abs(side - place) < 2 * OTHER_HAND]
        if near:
            return self._with(seat, (*self.sides[seat], *near)[-REMEMBERED:])
        return self._with(seat, tuple(sides)) if sides and len(self.sides[seat]) <= 2 else self

    @cached_property
    def _likelihoods(self) -> dict[tuple[str, tuple[Point, ...]], float]:
        return {}

    def told(self, player: str, side: Point) -> "Seating":
        """The players say whose seat that is. If it was another's, all the names move round."""
        seat, seats, sides = self.players.index(player), self.seats, self.sides
        taken = min(seats, key=lambda name: abs(seats[name] - side), default=None)
        if taken is None or abs(seats[taken] - side) > ELBOW_ROOM:
            return self._with(seat, (side,) * REMEMBERED)
        by = self.players.index(taken) - seat
        return replace(self, sides=(*sides[by:], *sides[:by]))

    def among(self, players: tuple[str, ...]) -> "Seating":
        """For another round. When somebody joins or leaves, the others shift their chairs."""
        return self if players == self.players else Seating.unknown(players)

    def _with(self, seat: int, sides: tuple[Point, ...]) -> "Seating":
        return replace(self, sides=(*self.sides[:seat], sides, *self.sides[seat + 1 :]))

    def _free(self, player: str, side: Point) -> float:
        """Most families play clockwise, but a mirrored picture has yet to be noticed."""
        seats = self.seats
        if not seats:
            return ANYONE
        if min(abs(side - each) for each in seats.values()) < ELBOW_ROOM:
            return OUT_OF_ORDER
        seat, mirrored = self.players.index(player), {n: s.conjugate() for n, s in seats.items()}
        others = self.players[seat + 1 :] + self.players[:seat]
        views = (1 - ANTICLOCKWISE, seats, side), (ANTICLOCKWISE, mirrored, side.conjugate())
        possible = [view for view in views if _is_clockwise(others, view[1])] or views
        total = sum(share for share, _, _ in possible)
        between = (share / total * _between(others, known, at) for share, known, at in possible)
        return OUT_OF_ORDER + sum(between)


def _is_clockwise(players: Sequence[str], seats: Mapping[str, Point]) -> bool:
    known = [seats[name] for name in players if name in seats]
    return sum(map(_clockwise, known, known[1:])) < 1


def _between(others: Sequence[str], seats: Mapping[str, Point], side: Point) -> float:
    """A new seat lies between its neighbours', and likeliest where it leaves room for all."""
    known = [at for at, name in enumerate(others) if name in seats]
    before, after = seats[others[known[-1]]], seats[others[known[0]]]
    arc = _clockwise(before, after) or 1.0
    share = _clockwise(before, side) / arc
    earlier, later = len(others) - 1 - known[-1], known[0]  # chairs to fit in on either side
    ways = (earlier + later + 1) * math.comb(earlier + later, earlier)
    return ANYONE / arc * ways * share**earlier * (1 - share) ** later if share < 1 else 0.0


@lru_cache(maxsize=4096)
def _near(side: Point, known: tuple[Point, ...]) -> float:
    def bell(width: float) -> float:
        heights = (math.exp(-((abs(side - each) / width) ** 2) / 2) for each in known)
        return sum(heights) / (len(known) * width * math.sqrt(math.tau))

    by_hand = (1 - OTHER_HAND_SHARE) * bell(SAME_HAND) + OTHER_HAND_SHARE * bell(OTHER_HAND)
    return by_hand + STRAY_SHARE * ANYONE


def _clockwise(start: Point, end: Point) -> float:
    """In whole turns."""
    return (cmath.phase(end) - cmath.phase(start)) / math.tau % 1
