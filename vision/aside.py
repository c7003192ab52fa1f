"""Rows that are in a picture but not in play: on a rack, printed on the box, or behind the rack.

Hiding an illegal row would be worse than showing a rack. So a row must be plainly out of the plane,
or else lie on something unlike the melds' table and be a jumble or unlike their tiles as well.
"""

from itertools import pairwise
from statistics import median_low

import numpy as np

from engine.melds import SHORTEST_MELD, Melds
from engine.tiles import Row
from vision.plane import fit_plane
from vision.poses import Floats, clusters, distances, leave
from vision.reading import Picture, Reading
from vision.spots import ABOVE_AND_BELOW, levels_at

# Misfits to the plane; see Plane.misfit. On other ground less will do.
_OFF_THE_TABLE, _OFF_THE_RACK, _ODD_MELD, _ODD_ROW = 0.3, 0.24, 0.25, 0.15
_JUMBLE = 4  # faults among rows that lie together; a mistaken meld has two or three
_CLEAR = 1.1  # half-axes from every tile's middle, beyond which a spot is not on a tile
_OTHER_GROUND = 0.35  # natural logarithm of two levels' ratio, in the channel that differs most
_NOISE = 12  # levels added to each, as the ratio of two dark ones says little
_RARE = 0.12  # a colour is the table's if more than this share of the spots round melds have it
_OWN_GROUND = 0.4  # share of the spots round a row; above a rack's top row the table shows
_SAMPLES = 32  # spots round melds, which stand for the table


def set_aside(reading: Reading, picture: Picture, misfit: Floats) -> np.ndarray:
    """For each of the reading's tiles, whether it is out of play."""
    lengths, misfits = [len(row) for row in reading.rows], misfit.tolist()
    usual = np.repeat([median_low(misfits[at] for at in row) for row in reading.rows], lengths)
    aside = usual > (_OFF_THE_RACK if reading.is_rack else _OFF_THE_TABLE)
    if not reading.is_rack:
        aside |= _on_something_else(reading, picture, np.repeat(range(len(lengths)), lengths))
    return np.asarray(aside & ~aside.all())


def _on_something_else(reading: Reading, picture: Picture, row_of: np.ndarray) -> np.ndarray:
    poses, found = reading.poses, np.zeros(len(row_of), bool)
    faults = np.array([_faults(row, reading.melds) for row in reading.table])
    melded = faults[row_of] == 0
    spots, strange = _ground(picture, poses, row_of, melded)
    own_ground = np.bincount(row_of, strange) > _OWN_GROUND * np.bincount(row_of, spots)
    if not own_ground.any():
        return found
    suspects = np.flatnonzero(own_ground[row_of] | ~melded)
    labels = clusters(poses[suspects])
    for group in (suspects[labels == label] for label in np.unique(labels)):
        table = np.setdiff1d(np.flatnonzero(melded), group)
        on_table = strange[group].sum() <= _OWN_GROUND * spots[group].sum()
        if on_table or min(len(group), len(table)) < SHORTEST_MELD:
            continue
        # Fitted with the group, the plane could tilt to suit it.
        misfit = np.median(fit_plane(poses[table]).misfit(poses[group]))
        odd = len(table) > len(group) and misfit > (_ODD_MELD if melded[group].all() else _ODD_ROW)
        found[group] = odd or faults[np.unique(row_of[group])].sum() >= _JUMBLE
    return found


def _ground(
    picture: Picture, poses: Floats, row_of: np.ndarray, melded: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each tile, how many spots round it are bare, and how many unlike those of other melds."""
    points, rows = (ABOVE_AND_BELOW @ poses).reshape(-1, 2), np.repeat(row_of, len(ABOVE_AND_BELOW))
    bare = ~leave(picture.shape, points[:, None]) & (distances(poses, points).min(axis=0) > _CLEAR)
    colours = np.log(levels_at(picture, points[None])[0].T.copy() + _NOISE)
    known = np.flatnonzero(bare & np.repeat(melded, len(ABOVE_AND_BELOW)))
    known = known[:: 1 + len(known) // _SAMPLES]
    others = rows[known, None] != rows
    alike = (np.abs(colours.take(known, axis=1)[..., None] - colours[:, None]) < _OTHER_GROUND).all(
        axis=0
    )
    strange = bare & ((alike & others).sum(axis=0) < _RARE * others.sum(axis=0))
    return bare.reshape(len(poses), -1).sum(axis=1), strange.reshape(len(poses), -1).sum(axis=1)


def _faults(row: Row, melds: Melds) -> int:
    """One if it is no meld, and one more for each two neighbours that could be so in none."""
    if melds.is_meld(row):
        return 0
    return 1 + sum(
        not (one.is_joker or other.is_joker)
        and abs(one.number - other.number) != (one.colour == other.colour)
        for one, other in pairwise(row)
    )
