"""Where the rows of a game lie. As players do, it leaves alone what a move does not touch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from datasets.render.paint import Rng
from datasets.render.scene import Placed
from engine.tiles import Row, Table, Tile

# In tile widths.
PITCH = 1.03  # from tile to tile
SPACE = 1.5  # between rows
LANE = 2.15  # from one line of rows to the next


@dataclass(frozen=True)
class LaidRow:
    lane: int
    tiles: tuple[Placed, ...]

    @property
    def row(self) -> Row:
        return tuple(placed.tile for placed in self.tiles if placed.tile)


class NoRoomError(ValueError):
    """The table does not fit in the playing area."""


class Lanes:
    def __init__(self, width: float, height: float, rng: Rng) -> None:
        """A playing area of this size, centred on the origin."""
        self._half_width = width / 2
        self._count = int(height / LANE)
        self._rng = rng

    def arrange(self, table: Table, before: Sequence[LaidRow]) -> list[LaidRow]:
        laid, spare, wanted = [], list(before), []
        for row in table:
            if same := next((old for old in spare if old.row == row), None):
                spare.remove(same)
                laid.append(same)
            else:
                wanted.append(row)
        homeless = []
        for row in wanted:
            if grown := self._in_place(row, spare, laid):
                laid.append(grown)
            else:
                homeless.append(row)
        try:
            return self._find_room(homeless, laid, tight=False)
        except NoRoomError:
            return self._find_room(table, [], tight=True)

    def _in_place(self, row: Row, spare: list[LaidRow], laid: list[LaidRow]) -> LaidRow | None:
        """The row built around two or more tiles that already lie side by side."""
        for old in spare:
            was, now, kept = SequenceMatcher(None, old.row, row).find_longest_match()
            left = old.tiles[was].x - now * PITCH
            if kept >= 2 and self._fits(old.lane, left, len(row), laid):
                spare.remove(old)
                tiles = self._placed(row, left, old.tiles[was].y, old.tiles[was].angle)
                return LaidRow(
                    old.lane, (*tiles[:now], *old.tiles[was : was + kept], *tiles[now + kept :])
                )
        return None

    def _find_room(self, rows: Iterable[Row], laid: list[LaidRow], *, tight: bool) -> list[LaidRow]:
        laid = list(laid)
        for row in sorted(rows, key=len, reverse=True):
            starts = [(lane, 0.5 - self._half_width) for lane in range(self._count)]
            starts += [(old.lane, old.tiles[-1].x + 1.01 + SPACE) for old in laid]
            if not tight:
                slack = self._rng.uniform(
                    0, 2 * self._half_width if len(laid) < 6 else 2, len(starts)
                )
                loose = [(lane, x + more) for (lane, x), more in zip(starts, slack, strict=True)]
                starts = [loose[at] for at in self._rng.permutation(len(loose))] + starts
            place = next((start for start in starts if self._fits(*start, len(row), laid)), None)
            if place is None:
                raise NoRoomError
            lane, left = place
            y = (lane - (self._count - 1) / 2) * LANE + self._rng.normal(0, 0.06)
            laid.append(LaidRow(lane, self._placed(row, left, y, 180 * (self._rng.random() < 0.2))))
        return laid

    def _fits(self, lane: int, left: float, count: int, laid: list[LaidRow]) -> bool:
        right = left + (count - 1) * PITCH
        return max(-left, right) <= self._half_width - 0.5 and all(
            old.tiles[0].x - right >= 1 + SPACE or left - old.tiles[-1].x >= 1 + SPACE
            for old in laid
            if old.lane == lane
        )

    def _placed(self, row: Row, left: float, y: float, angle: float) -> tuple[Placed, ...]:
        def place(at: int, tile: Tile) -> Placed:
            ragged = self._rng.normal(0, (0.005, 0.04, 1.2))
            straight = Placed(tile, left + at * PITCH + ragged[0], y + ragged[1])
            turned = 180 * round(angle / 180) + ragged[2]
            return replace(straight, angle=turned, seed=int(self._rng.integers(2**31)))

        return tuple(place(at, tile) for at, tile in enumerate(row))
