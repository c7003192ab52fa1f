"""Tiles that lie partly under others. The detector seldom finds one, but those that were read give
it away: by a piece of tile where their row goes on, by a find too long for one, or by overlapping.
"""

from dataclasses import replace

import numpy as np

from vision.poses import Floats, distances, median, next_door
from vision.reading import Picture, Reading
from vision.spots import body_and_ink, is_like, levels_at

_WELL_UNDER = 0.8  # see _numeral_clearances; poor poses of tiles that only touch give more
_PART_SEEN = 0.85  # on the confidence in a numeral that may be cut: half of a 12 is a plain 1
_WITNESSES = 5  # tiles that it takes to say how long one is
_LONGER, _SCATTERS = 0.09, 4  # a natural logarithm, and so many of the usual tile's error in it
_PARTLY_TAKEN = 0.55, 1.5  # half-axes from a place's centre to the nearest tile's
_CLEAR = 1.08  # half-axes from every tile's centre, beyond which a spot is on none
_SAME_BODY = 0.17  # see is_like; the top tile's shadow falls here
_FEWEST_SPOTS = 10  # a sliver with fewer is judged as if the rest were not a tile's colour
_MOSTLY = 0.68  # share of a place's clear spots that must have that colour
_PARTLY = 0.3  # likewise, where the detector too sees a tile
_GROUND = 0.3  # share of those round it that may, or it is a pale table or a heap of tiles
# Weights on a pose's centre and half-axes: spots over a face, round it, and a numeral's corners.
_FACE = [[1, x, y] for x in np.linspace(-0.75, 0.75, 5) for y in np.linspace(-0.8, 0.8, 7)]
_AROUND = [[1, at, y] for at in (-0.6, 0, 0.6) for y in (-1.5, 1.5)]
_AROUND += [[1, x, at] for at in (-0.6, 0, 0.6) for x in (-1.6, 1.6)]
_SPOTS = np.array(_FACE + _AROUND, np.float32)
_NUMERAL = np.array([[1, x, y] for x in (-0.45, 0.45) for y in (-0.55, -0.1)], np.float32)


def with_overlaps(reading: Reading, picture: Picture) -> tuple[Reading, Floats]:
    """The reading, unsure of numerals that a tile may cut; and where tiles lie under others."""
    poses = reading.poses
    if reading.is_rack:  # its rows hide each other's feet
        return reading, poses[:0, 0]
    clearances = _numeral_clearances(poses)
    doubled = clearances < _WELL_UNDER
    if reading.plane and len(poses) >= _WITNESSES:
        doubled |= _too_long(reading.plane.flattened(poses))
    if clearances.min() < 1:
        tiles = (
            replace(tile, confidence=tile.confidence * _PART_SEEN, unsure=True) if cut else tile
            for tile, cut in zip(reading.tiles, clearances < 1, strict=True)
        )
        reading = replace(reading, tiles=tuple(tiles))
    return reading, np.concatenate([_pieces(picture, poses), poses[doubled, 0]])


def _too_long(flat: Floats) -> np.ndarray:
    """Two tiles, one on the other's foot, are found as one that is longer but no wider."""
    lengths = np.log(np.hypot(flat[:, 1:, 0], flat[:, 1:, 1]))
    wider, longer = (lengths - median(lengths)).T
    return np.asarray(longer - np.maximum(wider, 0) > _LONGER + _SCATTERS * median(np.abs(longer)))


def _pieces(picture: Picture, poses: Floats) -> Floats:
    """The centres of places beside the tiles where another seems to lie, partly under one."""
    places = next_door(poses)
    nearest = distances(poses, places[:, 0]).min(axis=0)
    chosen = np.flatnonzero((nearest > _PARTLY_TAKEN[0]) & (nearest < _PARTLY_TAKEN[1]))
    if not len(chosen):
        return poses[:0, 0]
    face, ground = _tile_coloured(picture, poses, places[chosen], poses[chosen % len(poses)])
    return np.asarray(places[chosen[(face >= _MOSTLY) & (ground <= _GROUND)], 0])


def stick_out(picture: Picture, poses: Floats, finds: Floats) -> np.ndarray:
    """Whether each of the detector's finds shows something of a tile's colour beside the tiles."""
    nearest = distances(poses, finds[:, 0]).argmin(axis=0)
    return np.asarray(_tile_coloured(picture, poses, finds, poses[nearest])[0] >= _PARTLY)


def _tile_coloured(
    picture: Picture, poses: Floats, places: Floats, samples: Floats
) -> tuple[Floats, Floats]:
    """Of what the poses leave clear on each place and round it, the shares like its sample tile."""
    spots = _SPOTS @ places
    clear = distances(poses, spots.reshape(-1, 2)).min(axis=0).reshape(len(places), -1) > _CLEAR
    bodies, _ = body_and_ink(picture, samples)
    alike = clear & is_like(levels_at(picture, spots), bodies[:, None], _SAME_BODY)
    face, around = np.s_[:, : len(_FACE)], np.s_[:, len(_FACE) :]
    return (
        alike[face].sum(axis=1) / np.maximum(clear[face].sum(axis=1), _FEWEST_SPOTS),
        alike[around].sum(axis=1) / np.maximum(clear[around].sum(axis=1), 1),
    )


def _numeral_clearances(poses: Floats) -> Floats:
    """For upright tiles: below 1, the numeral and another tile overlap. Either may be on top."""
    corners = (_NUMERAL @ poses).transpose(1, 0, 2).reshape(-1, 2)
    away = distances(poses, corners).reshape(len(poses), len(_NUMERAL), -1).min(axis=1)
    np.fill_diagonal(away, np.inf)
    return np.asarray(away.min(axis=0))
