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
FEWEST_TILES = 4  # by which a rack is first known
JUMBLE = 3  # breaks in a row; a mistaken meld has one or two
OWN_GROUND = 0.6  # share of what surrounds a row that is unlike the table


def with_racks(
    tracks: Sequence[Track], before: Collection[Track], glance: Glance
) -> tuple[Track, ...]:
    """Mark the tracks that stand on a rack. One that has been the table's stays the table's.

    Each sign alone can mislead, and hiding an illegal row would be worse than showing a rack. So a
    rack is known by tiles that are no melds, with two of three signs: they are at the rim, they lie
    on something unlike the table, they are a jumble. After that the second sign is enough, for
    what is left on a rack may well be a meld.
    """
    lying = {track.id for track in before if not track.racked}
    if all(track.id in lying for track in tracks):
        return tuple(tracks)
    outlines = stacked(track.corners for track in tracks)
    rows = [list(r) for r in find_rows(outlines) if lying.isdisjoint(tracks[i].id for i in r)]
    ground = _Ground(glance, outlines)
    shelves = stacked(track.corners for track in before if track.racked)
    racked: set[int] = set()
    for cluster in _clusters(rows, outlines):
        members = [index for row in cluster for index in row]
        faces = [tuple(tracks[index].face for index in row) for row in cluster]
        loose = [row for row in faces if not is_meld(row)]
        apart = ground.is_unlike(outlines[members])
        jumbled = any(_breaks(row) >= JUMBLE for row in loose)
        signs = _at_rim(outlines[members], glance) + apart + jumbled
        known = apart and (gaps(outlines[members], shelves) < SHELF_REACH).any()
        if known or (signs >= 2 and sum(map(len, loose)) >= FEWEST_TILES):
            racked.update(members)
    return tuple(replace(track, racked=index in racked) for index, track in enumerate(tracks))


def _clusters(rows: list[list[int]], outlines: Floats) -> list[list[list[int]]]:
    """Rows in groups that lie as close together as those of one rack."""
    near = gaps(outlines, outlines) < SHELF_REACH
    clusters: list[list[list[int]]] = []
    for row in rows:
        touched = [c for c in clusters if any(near[np.ix_(row, other)].any() for other in c)]
        clusters = [c for c in clusters if c not in touched]
        clusters.append([row, *(other for cluster in touched for other in cluster)])
    return clusters


class _Ground:
    """The table's colours, taken from the middle of the picture."""

    def __init__(self, glance: Glance, tiles: Floats) -> None:
        self._glance = glance
        self._bare = ~glance.mask(grown(tiles, 0.12))
        height, width = self._bare.shape
        middle = np.s_[height // 4 : -height // 4, width // 4 : -width // 4]
        self._colours: Picture = glance.small[middle][self._bare[middle]]

    def is_unlike(self, tiles: Floats) -> bool:
        around = self._glance.small[self._glance.mask(grown(tiles, 0.35)) & self._bare]
        return bool(len(around) and among(around, self._colours, 0.6).mean() < 1 - OWN_GROUND)


def _at_rim(row: Floats, glance: Glance) -> bool:
    place = centres(row).mean(axis=0) / glance.size
    return bool((np.abs(place - 0.5) > 0.5 - RIM).any())


def _breaks(row: Row) -> int:
    return sum(not _could_be_neighbours(*pair) for pair in pairwise(row))


def _could_be_neighbours(one: Tile, other: Tile) -> bool:
    if one.is_joker or other.is_joker:
        return True
    return abs(one.number - other.number) == (one.colour == other.colour)
