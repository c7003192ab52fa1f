"""Pooling what several frames show of a place that is keeping still."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.tiles import FACES, Tile
from vision.live.geometry import Grid, Homography, Mask, carry, inverse, pair_up, stacked
from vision.live.settings import TrackerSettings
from vision.reading import Floats, Reading, SeenTile

_LEAST_TRUST = 0.05  # added to a confidence, so that doubtful readings can still be averaged


@dataclass(frozen=True, eq=False)
class Observation:
    """One frame, read all or in part."""

    reading: Reading
    warp: Homography  # from the reference view
    cells: Mask  # of the grid: where it was read, and nothing has moved or been settled since
    differences: Floats  # outlines of the tiles on which it differs from the settled table


@dataclass(frozen=True, eq=False)
class Detection:
    """A tile as several observations found it, in the pixels of the last."""

    corners: Floats
    probabilities: Floats
    observations: int
    usual: bool  # most of those that read its place found it
    unanimous: bool  # all did, and read it alike
    unsure: bool  # in most of them
    in_company: bool  # it lies in a meld, or beside a tile that is plain to see
    aside: bool  # in most of them it was on a rack, or printed on the box
    cut: bool

    @property
    def face(self) -> Tile:
        return FACES[int(self.probabilities.argmax())]

    @property
    def is_proof(self) -> bool:
        """That there is a tile here, whichever it is."""
        return self.in_company or not self.unsure


@dataclass(frozen=True, eq=False)
class _Find:
    tile: SeenTile
    corners: Floats  # in the last observation's pixels
    in_company: bool
    aside: bool


def pooled(
    observations: Sequence[Observation], within: Mask, grid: Grid, settings: TrackerSettings
) -> list[Detection]:
    """Whatever any of the observations found in these cells."""
    places: list[dict[Observation, _Find]] = []
    for observation in observations:
        tiles = observation.reading.tiles
        to_last = observations[-1].warp @ inverse(observation.warp)
        corners = carry(stacked(tile.corners for tile in tiles), to_last)
        company = _in_company(observation.reading)
        chosen = np.flatnonzero(grid.at(within & observation.cells, corners)).tolist()
        latest = stacked([*place.values()][-1].corners for place in places)
        known = pair_up(corners[chosen], latest, settings.same_place)
        for at, index in enumerate(chosen):
            if at not in known:
                places.append({})
            find = _Find(
                tiles[index],
                corners[index],
                index in company,
                tiles[index] in observation.reading.aside,
            )
            places[known.get(at, -1)][observation] = find
    latest = stacked([*place.values()][-1].corners for place in places)
    chances = sum(grid.at(each.cells, latest).astype(int) for each in observations)
    each = zip(places, np.broadcast_to(chances, len(places)).tolist(), strict=True)
    return [_detection([*place.values()], chance) for place, chance in each]


def _in_company(reading: Reading) -> set[int]:
    return {
        index
        for row, fault in zip(reading.rows, reading.faults, strict=True)
        for index in row
        if not fault or any(other != index and not reading.tiles[other].unsure for other in row)
    }


def _detection(finds: Sequence[_Find], chances: int) -> Detection:
    tiles = [find.tile for find in finds]
    trust = [tile.confidence + _LEAST_TRUST for tile in tiles]
    # They may differ on which way up a tile lies; those that agree with the surest are averaged.
    surest = finds[int(np.argmax(trust))].corners
    reach = np.linalg.norm(surest[1] - surest[0]) / 2
    outlines = [find.corners for find in finds if np.abs(find.corners - surest).max() <= reach]
    probabilities = np.average([tile.probabilities for tile in tiles], axis=0, weights=trust)
    return Detection(
        corners=np.mean(outlines, axis=0, dtype=np.float32),
        probabilities=probabilities.astype(np.float32),
        observations=len(finds),
        usual=2 * len(finds) > chances,
        unanimous=len(finds) >= chances and len({tile.tile for tile in tiles}) == 1,
        unsure=2 * sum(tile.unsure for tile in tiles) > len(finds),
        in_company=2 * sum(find.in_company for find in finds) > len(finds),
        aside=2 * sum(find.aside for find in finds) > len(finds),
        cut=tiles[-1].cut,
    )
