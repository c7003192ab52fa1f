"""Rows that are in a picture but not in play: on a rack, printed on the box, or behind the rack.

Hiding an illegal row would be worse than showing a rack, so it takes a row that is plainly out of
the plane, or one that is askew or a jumble and also lies on something unlike the melds' table.
"""

from itertools import pairwise
from statistics import median_low

import numpy as np

from engine.melds import SHORTEST_MELD, is_meld
from engine.tiles import Row
from vision.poses import Floats, clusters, distances
from vision.reading import Picture, Reading

# Misfits to the plane; see Plane.misfit.
_OFF_THE_TABLE, _OFF_THE_RACK, _ASKEW = 0.3, 0.24, 0.13
_JUMBLE = 3  # breaks in a row; a mistaken meld has one or two
_CLEAR = 1.1  # half-axes from every tile's middle, beyond which a spot is not on a tile
_OTHER_GROUND = 0.35  # natural logarithm of two levels' ratio, in the channel that differs most
_NOISE = 12  # levels added to each, as the ratio of two dark ones says little
_RARE = 0.15  # a colour is the table's if more than this share of the spots round melds have it
_OWN_GROUND = 0.6  # share of the spots round a row that are unlike the table
# Just above and below a tile, as weights on its centre and half-axes.
_AROUND = np.array([[1, x, y] for x in (-0.5, 0.5) for y in (-1.3, 1.45)], np.float32)


def set_aside(reading: Reading, picture: Picture, misfit: Floats) -> np.ndarray:
    """For each of the reading's tiles, whether it is out of play."""
    poses, rack = reading.poses, reading.is_rack
    aside, melded, askew, jumbled = np.zeros((4, len(poses)), bool)
    misfits = misfit.tolist()
    for row, faces in zip(map(list, reading.rows), reading.table, strict=True):
        usual = median_low(misfits[at] for at in row)
        if usual > _ASKEW:
            askew[row], aside[row] = True, usual > (_OFF_THE_RACK if rack else _OFF_THE_TABLE)
        if is_meld(faces, reading.high_one):
            melded[row] = True
        else:
            jumbled[row] = _breaks(faces) >= _JUMBLE
    table = melded & ~askew
    if not rack and table.any() and (suspect := askew | jumbled).any():
        spots, strange = _ground(picture, poses, table)
        others, labels = np.flatnonzero(~table), clusters(poses[~table])
        for group in (others[labels == label] for label in np.unique(labels)):
            own_ground = strange[group].sum() > _OWN_GROUND * spots[group].sum()
            aside[group] |= own_ground and suspect[group].sum() >= SHORTEST_MELD
    return np.asarray(aside & ~aside.all())


def _ground(picture: Picture, poses: Floats, table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each tile, how many spots around it are bare, and how many are unlike the table."""
    points = (_AROUND @ poses).reshape(-1, 2)
    inside = np.asarray(((points >= 0) & (points < picture.shape[1::-1])).all(axis=1))
    bare = inside & (distances(poses, points).min(axis=0) > _CLEAR)
    x, y = (points * inside[:, None]).astype(int).T
    colours = np.log(picture[y, x] + np.float32(_NOISE))
    known = colours[bare & np.repeat(table, len(_AROUND))]
    alike = np.abs(colours[:, None] - known).max(axis=2) < _OTHER_GROUND
    strange = bare & (alike.sum(axis=1) < _RARE * len(known))
    return bare.reshape(len(poses), -1).sum(axis=1), strange.reshape(len(poses), -1).sum(axis=1)


def _breaks(row: Row) -> int:
    """How many neighbours could not be so in any meld."""
    return sum(
        not (one.is_joker or other.is_joker)
        and abs(one.number - other.number) != (one.colour == other.colour)
        for one, other in pairwise(row)
    )
