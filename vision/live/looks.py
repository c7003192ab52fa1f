"""Pooling several readings of a table that is keeping still."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.tiles import FACES, Tile
from vision.live.geometry import Homography, carry, inverse, pair_up, stacked
from vision.reading import Floats, Reading, SeenTile

SAME_PLACE = 0.4  # tile widths


@dataclass(frozen=True, eq=False)
class Look:
    """One frame, read."""

    reading: Reading
    pose: Homography  # from the view in which the table last settled


@dataclass(frozen=True, eq=False)
class Sighting:
    """A tile that most looks found, in the pixels of the last."""

    corners: Floats
    odds: Floats
    looks: int
    unsure: bool  # in most of them
    unanimous: bool  # every look found it, and read it alike
    in_company: bool  # it lies in a meld, or beside a tile that is plain to see
    cut: bool

    @property
    def face(self) -> Tile:
        return FACES[int(self.odds.argmax())]

    @property
    def is_proof(self) -> bool:
        """That there is a tile here, whichever it is."""
        return self.in_company or not self.unsure


def pooled(looks: Sequence[Look]) -> tuple[list[Sighting], bool]:
    """The tiles that most looks found, and whether the looks agreed on all that counts."""
    places: list[list[tuple[SeenTile, Floats, bool]]] = []
    for look in looks:
        tiles = look.reading.tiles
        corners = carry(stacked(t.corners for t in tiles), looks[-1].pose @ inverse(look.pose))
        company = _in_company(look.reading)
        known = pair_up(corners, stacked(place[-1][1] for place in places), SAME_PLACE)
        for index, tile in enumerate(tiles):
            if index not in known:
                places.append([])
            places[known.get(index, -1)].append((tile, corners[index], index in company))
    every = [_sighting(place, len(looks)) for place in places]
    agreed = all(sighting.unanimous for sighting in every if sighting.is_proof)
    return [sighting for sighting in every if 2 * sighting.looks > len(looks)], agreed


def _in_company(reading: Reading) -> set[int]:
    return {
        index
        for row, fault in zip(reading.rows, reading.faults, strict=True)
        for index in row
        if not fault or any(other != index and not reading.tiles[other].unsure for other in row)
    }


def _sighting(place: list[tuple[SeenTile, Floats, bool]], looks: int) -> Sighting:
    tiles = [tile for tile, _, _ in place]
    trust = [tile.confidence + 0.05 for tile in tiles]
    # Looks may differ on which way up a tile lies; those that agree with the surest are averaged.
    surest = place[int(np.argmax(trust))][1]
    reach = np.linalg.norm(surest[1] - surest[0]) / 2
    outlines = [corners for _, corners, _ in place if np.abs(corners - surest).max() <= reach]
    return Sighting(
        corners=np.mean(outlines, axis=0, dtype=np.float32),
        odds=np.average([tile.odds for tile in tiles], axis=0, weights=trust).astype(np.float32),
        looks=len(place),
        unsure=2 * sum(tile.unsure for tile in tiles) > len(place),
        unanimous=len(place) == looks and len({tile.tile for tile in tiles}) == 1,
        in_company=2 * sum(company for _, _, company in place) > len(place),
        cut=tiles[-1].cut,
    )
