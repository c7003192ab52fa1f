"""Telling the tiles of a rack, in view or shown to the camera, from those on the table."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.melds import Melds
from engine.tiles import Row, Tile
from vision.live.association.track import Track
from vision.live.geometry import centres, gaps, grown, pair_up, stacked
from vision.live.settings import TrackerSettings
from vision.live.surfaces import among
from vision.live.thumbnail import Thumbnail
from vision.reading import Floats, Picture, Reading
from vision.rows import find_rows

# The ground that a row lies on is the band between these two margins, in tile widths.
_EDGE, _AROUND = 0.12, 0.35


def shown_rack(everything: Reading, table: Reading | None, settings: TrackerSettings) -> Reading:
    """A picture's tiles, less those that are the table's. Both are in the same pixels."""
    seen, lying = everything.tiles, table.tiles if table else ()
    outlines = stacked(t.corners for t in seen), stacked(t.corners for t in lying)
    pairs = pair_up(*outlines, settings.same_place)
    for index in sorted(pairs, reverse=True):
        tile, there = seen[index], lying[pairs[index]]
        # A rack held over the table may put another tile in a table tile's place.
        looks_alike = there.probabilities.argmax() == tile.probabilities.argmax()
        if tile.unsure or there.tile == tile.tile or looks_alike:
            everything = everything.without(index)
    return everything


def with_racks(
    tracks: Sequence[Track], before: Collection[Track], thumbnail: Thumbnail, melds: Melds
) -> tuple[Track, ...]:
    """Mark the tracks that stand on a rack. One that has been the table's stays the table's.

    Each sign alone can mislead, and hiding an illegal row would be worse than showing a rack. So a
    rack is known by tiles that are no melds, with two of three signs: they are at the rim, they lie
    on something unlike the table, they are a jumble. After that the second sign is enough, for
    what is left on a rack may well be a meld.
    """
    settings = thumbnail.settings
    lying = {track.id for track in before if not track.racked}
    if all(track.id in lying for track in tracks):
        return tuple(tracks)
    outlines = stacked(track.corners for track in tracks)
    rows = [list(r) for r in find_rows(outlines) if lying.isdisjoint(tracks[i].id for i in r)]
    ground = _Ground(thumbnail, outlines)
    shelves = stacked(track.corners for track in before if track.racked)
    racked = {index for index, track in enumerate(tracks) if track.aside}
    for cluster in _clusters(rows, outlines, settings.shelf_reach):
        members = [index for row in cluster for index in row]
        faces = [tuple(tracks[index].face for index in row) for row in cluster]
        loose = [row for row in faces if not melds.is_meld(row)]
        apart = ground.is_unlike(outlines[members])
        jumbled = any(_breaks(row) >= settings.jumble for row in loose)
        signs = _at_rim(outlines[members], thumbnail) + apart + jumbled
        known = apart and (gaps(outlines[members], shelves) < settings.shelf_reach).any()
        if known or (signs >= 2 and sum(map(len, loose)) >= settings.fewest_racked):
            racked.update(members)
    return tuple(replace(track, racked=index in racked) for index, track in enumerate(tracks))


def _clusters(rows: list[list[int]], outlines: Floats, reach: float) -> list[list[list[int]]]:
    """Rows in groups that lie as close together as those of one rack."""
    near = gaps(outlines, outlines) < reach
    clusters: list[list[list[int]]] = []
    for row in rows:
        touched = [c for c in clusters if any(near[np.ix_(row, other)].any() for other in c)]
        clusters = [c for c in clusters if c not in touched]
        clusters.append([row, *(other for cluster in touched for other in cluster)])
    return clusters


class _Ground:
    """The table's colours, taken from the middle of the picture."""

    def __init__(self, thumbnail: Thumbnail, tiles: Floats) -> None:
        self._thumbnail = thumbnail
        self._bare = ~thumbnail.mask(grown(tiles, _EDGE))
        height, width = self._bare.shape
        middle = np.s_[height // 4 : -height // 4, width // 4 : -width // 4]
        self._colours: Picture = thumbnail.small[middle][self._bare[middle]]

    def is_unlike(self, tiles: Floats) -> bool:
        around = self._thumbnail.small[self._thumbnail.mask(grown(tiles, _AROUND)) & self._bare]
        settings = self._thumbnail.settings
        unlike = ~among(around, self._colours, settings)
        return bool(len(around) and unlike.mean() > settings.own_ground)


def _at_rim(row: Floats, thumbnail: Thumbnail) -> bool:
    place = centres(row).mean(axis=0) / thumbnail.size
    return bool((np.abs(place - 0.5) > 0.5 - thumbnail.settings.rack_rim).any())


def _breaks(row: Row) -> int:
    return sum(not _could_be_neighbours(*pair) for pair in pairwise(row))


def _could_be_neighbours(one: Tile, other: Tile) -> bool:
    if one.is_joker or other.is_joker:
        return True
    return abs(one.number - other.number) == (one.colour == other.colour)
