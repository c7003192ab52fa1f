"""Telling the tiles on a rack that is in view from those on the table."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.melds import is_meld
from engine.tiles import Row, Tile
from vision.live.geometry import centres, gaps, grown, stacked
from vision.live.glance import Glance
from vision.live.surface import among
from vision.live.track import Track
from vision.reading import Floats, Picture
from vision.rows import find_rows

RIM = 0.25  # share of the picture, on each side, where the players sit
SHELF_REACH = 1.8  # tile widths from a racked tile to one in the next row of the same rack
JUMBLE = 3  # breaks in a row; a mistaken meld has one or two
OWN_GROUND = 0.6  # share of what surrounds a row that is unlike the table
OWN_SLANT = 0.2  # how far a row's tiles are taller or squatter than the table's, as a logarithm


def with_racks(
    tracks: Sequence[Track], before: Collection[Track], glance: Glance
) -> tuple[Track, ...]:
    """Mark the newly arrived tracks that stand on a rack.

    Each sign alone can mislead, and hiding an illegal row would be worse than showing a rack, so
    it takes two of three: the row is at the rim, it stands apart from the table's surface, it is a
    jumble. After that its place is known for a rack, even when what is left on it makes a meld.
    """
    known = {track.id for track in before}
    if all(track.id in known for track in tracks):
        return tuple(tracks)
    outlines = stacked(track.corners for track in tracks)
    on_table = {index for index, t in enumerate(tracks) if t.id in known and not t.racked}
    rows = [list(row) for row in find_rows(outlines) if on_table.isdisjoint(row)]
    ground = _Ground(glance, outlines, outlines[sorted(on_table)])
    apart = [ground.is_unlike(outlines[row]) for row in rows]
    shelves = [track.corners for track in before if track.racked]
    racked: set[int] = set()
    for row, stands_apart in zip(rows, apart, strict=True):
        faces = tuple(tracks[index].face for index in row)
        signs = _at_rim(outlines[row], glance) + stands_apart + (_breaks(faces) >= JUMBLE)
        if signs >= 2 and not is_meld(faces):
            racked.update(row)
    shelves += list(outlines[sorted(racked)])
    for row, stands_apart in zip(rows, apart, strict=True):
        reach = SHELF_REACH if stands_apart else 1.2
        if (gaps(outlines[row], stacked(shelves)) < reach).any():
            racked.update(row)
    return tuple(replace(t, racked=True) if i in racked else t for i, t in enumerate(tracks))


class _Ground:
    """The table's colours, from the middle of the picture, and the shape of tiles that lie flat."""

    def __init__(self, glance: Glance, tiles: Floats, lying: Floats) -> None:
        self._glance = glance
        self._bare = ~glance.mask(grown(tiles, 0.12))
        self._lying = lying
        height, width = self._bare.shape
        middle = np.s_[height // 4 : -height // 4, width // 4 : -width // 4]
        self._colours: Picture = glance.small[middle][self._bare[middle]]

    def is_unlike(self, row: Floats) -> bool:
        around = self._glance.small[self._glance.mask(grown(row, 0.4)) & self._bare]
        if len(around) and among(around, self._colours, darkest=0.6).mean() < 1 - OWN_GROUND:
            return True
        if not len(self._lying):
            return False
        nearest = self._lying[gaps(row, self._lying).min(axis=0).argsort()[:3]]
        return bool(abs(np.log(_size(row) / _size(nearest))) > 2 * OWN_SLANT)


def _size(tiles: Floats) -> float:
    """The area of a face, which unlike its shape doesn't depend on which way it is turned."""
    across, down = tiles[:, 1] - tiles[:, 0], tiles[:, 3] - tiles[:, 0]
    return float(np.median(np.abs(across[:, 0] * down[:, 1] - across[:, 1] * down[:, 0])))


def _at_rim(row: Floats, glance: Glance) -> bool:
    place = centres(row).mean(axis=0) / glance.size
    return bool((np.abs(place - 0.5) > 0.5 - RIM).any())


def _breaks(row: Row) -> int:
    return sum(not _could_be_neighbours(*pair) for pair in pairwise(row))


def _could_be_neighbours(one: Tile, other: Tile) -> bool:
    if one.is_joker or other.is_joker:
        return True
    return abs(one.number - other.number) == (one.colour == other.colour)
