"""Rows as a player sees them: tiles side by side, at any slant, until a gap that stands out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

import numpy as np

from engine.melds import CLASSIC, Melds
from engine.tiles import Tile
from vision.chains import Chain, linked
from vision.outputs import logit
from vision.plane import Plane
from vision.poses import TALLNESS, Floats, half_turned, offsets, poses_of

Rows = tuple[tuple[int, ...], ...]

# Gaps are in tile widths.
_WIDEST_GAP = 1.0  # beyond this, two tiles are never neighbours
_BREAK = 0.36  # a gap this much wider than the row's usual one ends the row
_LOOSEST = 0.5  # the widest that a row's usual gap can be
_DOUBT = 0.2  # within this of a break, the reading that gives melds wins
_RAGGED = 0.4  # a step up or down that is nothing unusual
_ASKEW = 0.25  # likewise a turn, as its sine
_STRAIGHT = 0.5  # the cosine of the sharpest bend in a row
_ON_ITS_SIDE = 0.9  # the sine of a turn
_CROSSWISE = 0.38  # counts as a gap: a tile laid on its side is in a row only to complete a meld
_TURNED_ROUND = 0.03  # the probability that a tile lies the other way up from its row
_RACK_UPRIGHT = 2.0  # logits in favour of a rack being the right way up in its photo


def find_rows(
    corners: Floats,
    tiles: Sequence[Tile] | None = None,
    *,
    plane: Plane | None = None,
    melds: Melds = CLASSIC,
) -> Rows:
    """Rows of indices, each in reading order, from the top of the picture down.

    Given the tiles, a gap that could be taken either way is taken so as to make melds.
    """
    poses = poses_of(corners)
    if not len(poses):
        return ()
    return rows_in(find_lines(plane.flattened(poses) if plane else poses), poses, tiles, melds)


@dataclass(frozen=True)
class Line:
    """Tiles that follow one another, whichever way up: one row, or several end to end."""

    tiles: list[int]
    gaps: list[float]  # between each tile and the next


def find_lines(poses: Floats) -> list[Line]:
    gaps = _gaps(poses)
    chains = _chains(poses[:, 0], gaps)
    return [Line(list(chain), [gaps.item(pair) for pair in pairwise(chain)]) for chain in chains]


def rows_in(
    lines: list[Line], poses: Floats, tiles: Sequence[Tile] | None = None, melds: Melds = CLASSIC
) -> Rows:
    """As `find_rows`, for lines already found and poses now turned the right way up."""
    usual = median_low([gap for line in lines for gap in line.gaps] or [0.0])
    centres, rights, downs = (poses @ (1, 1j)).T.tolist()
    rows = []
    for row in (row for line in lines for row in _split(line, usual, tiles, melds)):
        along = (centres[row[-1]] - centres[row[0]]) / (sum(rights[index] for index in row) or 1)
        rows.append(tuple(row if along.real >= 0 else row[::-1]))
    return _top_down(rows, centres, median_low(map(abs, downs)))


def _gaps(poses: Floats) -> Floats:
    """N x N: how far each two tiles are from lying side by side and touching."""
    along, across = offsets(poses, poses[:, 0])
    along, across = along / 2, across * (TALLNESS / 2)  # both in tile widths
    x, y = poses[:, 2].T / np.hypot(*poses[:, 2].T)
    askew = np.abs(x[:, None] * y - y[:, None] * x)
    step = np.maximum((across + across.T) / 2 - _RAGGED, 0)
    apart = (along + along.T) / 2 - 1
    gaps = np.maximum(apart, 0) + 1.2 * step + np.maximum(askew - _ASKEW, 0)
    gaps[apart < -0.45] = np.inf  # one above the other, or the tile itself
    if askew.max() <= _ON_ITS_SIDE:
        return np.asarray(gaps, np.float32)
    crosswise = np.abs(along - 1.2) + np.maximum(across - _RAGGED, 0) + _CROSSWISE
    crosswise = np.where(askew > _ON_ITS_SIDE, np.minimum(crosswise, crosswise.T), np.inf)
    return np.asarray(np.minimum(gaps, crosswise), np.float32)


def _chains(centres: Floats, gaps: Floats) -> list[Chain]:
    """Link the closest pairs first, but not round a sharp bend."""
    places = (centres @ (1, 1j)).tolist()

    def is_straight(before: int, middle: int, after: int) -> bool:
        turn = (places[after] - places[middle]) * (places[middle] - places[before]).conjugate()
        return bool(turn.real >= _STRAIGHT * abs(turn))

    def carries_on(left: Chain, right: Chain) -> bool:
        return (len(left) == 1 or is_straight(left[-2], left[-1], right[0])) and (
            len(right) == 1 or is_straight(left[-1], right[0], right[1])
        )

    near = np.flatnonzero(gaps < _WIDEST_GAP)
    near = near[np.argsort(gaps.take(near), kind="stable")].tolist()
    pairs = (divmod(at, len(gaps)) for at in near)
    closest_first = [(one, other) for one, other in pairs if one < other]
    return linked(range(len(places)), closest_first, carries_on)


def _split(line: Line, usual: float, tiles: Sequence[Tile] | None, melds: Melds) -> list[list[int]]:
    """Cut a line where that costs least: a wide gap pays for a cut, an illegal row costs."""
    chain, usual = line.tiles, median_low(line.gaps) if len(line.gaps) > 1 else usual
    costs = [0.0, *(min(usual, _LOOSEST) + _BREAK - gap for gap in line.gaps)]
    starts = [at for at, cost in enumerate(costs) if cost < _DOUBT]
    if len(starts) == 1:
        return [chain]

    def flaw(row: list[int]) -> float:
        """By length, so that two illegal rows cost no more than one. A lone tile pays all."""
        if tiles is None or melds.is_meld(tuple(tiles[index] for index in row)):
            return 0
        return _DOUBT * (len(row) / len(chain) if len(row) > 1 else 1)

    best: dict[int, tuple[float, list[list[int]]]] = {0: (0.0, [])}
    for end in [*starts[1:], len(chain)]:
        best[end] = min(
            (cost + costs[start] + flaw(chain[start:end]), [*rows, chain[start:end]])
            for start, (cost, rows) in best.items()
        )
    return best[len(chain)][1]


def _top_down(rows: list[tuple[int, ...]], centres: list[complex], half_height: float) -> Rows:
    """Rows whose middles are within half a tile's height of each other go left to right."""
    middles = {row: (centres[row[0]] + centres[row[-1]]) / 2 for row in rows}
    level, order = -np.inf, {}
    for row in sorted(rows, key=lambda row: middles[row].imag):
        level = middles[row].imag if middles[row].imag - level > half_height else level
        order[row] = level, middles[row].real
    return tuple(sorted(rows, key=order.__getitem__))


def upright(
    poses: Floats, symbols: Floats, groups: Iterable[Sequence[int]], *, rack: bool
) -> tuple[Floats, Floats]:
    """The poses turned the right way up, and N x 14 probabilities of each symbol.

    Neighbours mostly agree, which is what tells a plain 6 from a 9. Symbols are as
    `Classified.symbols` has them, and each group's tiles are neighbours.
    """
    leader_of = {at: group[0] for group in groups for at in group}
    leaders = np.array([leader_of.get(at, at) for at in range(len(poses))], np.intp)
    own = _softened(symbols[:, 0].sum(axis=1))
    votes = logit(own)
    sides = np.sign((poses[:, 2] * poses[leaders, 2]).sum(axis=1))
    totals = np.bincount(leaders, votes * sides)[leaders]
    totals += rack * _RACK_UPRIGHT * np.sign(poses[leaders, 2, 1])
    prior = _softened(1 / (1 + np.exp(-(totals * sides - votes).clip(-20, 20))))
    prior = prior.astype(np.float32)[:, None]
    as_it_is, inverted = symbols[:, 0] * prior, symbols[:, 1] * (1 - prior)
    either = as_it_is + inverted
    total = either.sum(axis=1)
    turned = np.where((inverted.sum(axis=1) > total / 2)[:, None, None], half_turned(poses), poses)
    return turned, either / total[:, None]


def _softened(probabilities: Floats) -> Floats:
    return _TURNED_ROUND + (1 - 2 * _TURNED_ROUND) * probabilities
