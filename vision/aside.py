"""Rows that are in a picture but not in play: on a rack, printed on the box, or behind the rack.

Hiding an illegal row would be worse than showing a rack, so a row must plainly be one of these.
"""

from statistics import median_low

import numpy as np

from engine.melds import SHORTEST_MELD
from vision.outputs import logit
from vision.plane import fit_plane
from vision.poses import Floats, clusters, distances, leave
from vision.reading import Picture, Reading

_OFF_THE_TABLE, _OFF_THE_RACK = 0.3, 0.24  # misfits to the plane; see Plane.misfit
_ON_OTHER_GROUND = 0.25  # less will do there
_STRAINED = 0.06  # with no worse misfit, the plane has not been tilted to suit a stray row
_MELD, _NO_MELD = -1.0, 1.0  # logits added to the detector's, that a row is on a rack
_ONLY_MELDS = -2.5  # more, if every row that lies with it is a meld too
_JUMBLE = 5  # tiles in a row; a hard shadow across a short one looks like a rack
_BY_MISFIT = (0.03, 0.18), (-1.5, 1.5)  # likewise, from a row that fits the plane to one that leans
_CLEAR = 1.1  # half-axes from every tile's middle, beyond which a spot is not on a tile
_OTHER_GROUND = 0.35  # natural logarithm of two levels' ratio, in the channel that differs most
_NOISE = 12  # levels added to each, as the ratio of two dark ones says little
_RARE = 0.12  # a colour is the table's if more than this share of the spots round melds have it
_OWN_GROUND = 0.4  # share of the spots round a row; above a rack's top row the table shows
_SAMPLES = 32  # spots round melds, which stand for the table
# Above and below a tile, as weights on its centre and half-axes.
_SPOTS = np.array([[1, 0, -1.3], [1, 0, 1.35]], np.float32)


def set_aside(reading: Reading, picture: Picture, misfit: Floats, racked: Floats) -> np.ndarray:
    """For each of the reading's tiles, whether it is out of play.

    `racked` is the detector's probability that each stands on a rack.
    """
    lengths, misfits = [len(row) for row in reading.rows], misfit.tolist()
    usual = np.repeat([median_low(misfits[at] for at in row) for row in reading.rows], lengths)
    aside = usual > (_OFF_THE_RACK if reading.is_rack else _OFF_THE_TABLE)
    if reading.is_rack:
        return np.asarray(aside & ~aside.all())
    rows = np.repeat(range(len(lengths)), lengths)
    faulty = np.repeat([fault is not None for fault in reading.faults], lengths)
    if usual.max() > _STRAINED:
        aside |= _on_the_box(reading.poses, picture, rows, ~faulty)
    if racked.max() > 0.5:
        # Against the table, a rack's top row looks like any row, so its neighbours have a say.
        # If it is no meld, a long jumble that is plainly on a rack speaks for them all.
        groups = clusters(reading.poses)
        own, shared = (logit(_means(racked, labels)) for labels in (rows, groups))
        speaks = (groups[:, None] == groups) & faulty & (np.repeat(lengths, lengths) >= _JUMBLE)
        shared = np.maximum(shared, np.where(speaks & faulty[:, None], own, -np.inf).max(axis=1))
        odds = np.where(faulty, _NO_MELD, _MELD) + _ONLY_MELDS * (_means(faulty, groups) == 0)
        odds += np.interp(usual, *_BY_MISFIT)
        on_a_rack = (own + 2 * shared) / 3 + odds > 0
        aside |= on_a_rack & ~on_a_rack.all()
    return np.asarray(aside & ~aside.all())


def _means(values: np.ndarray, labels: np.ndarray) -> Floats:
    """For each value, the mean of those with its label."""
    return np.asarray(np.bincount(labels, values)[labels] / np.bincount(labels)[labels], np.float32)


def _on_the_box(
    poses: Floats, picture: Picture, row_of: np.ndarray, melded: np.ndarray
) -> np.ndarray:
    """Tiles that lie on something unlike the melds' table, and are of another size than theirs."""
    found = np.zeros(len(row_of), bool)
    spots, strange = _ground(picture, poses, row_of, melded)
    own_ground = np.bincount(row_of, strange) > _OWN_GROUND * np.bincount(row_of, spots)
    if not own_ground.any():
        return found
    suspects = np.flatnonzero(own_ground[row_of] | ~melded)
    labels = clusters(poses[suspects])
    for group in (suspects[labels == label] for label in np.unique(labels)):
        table = np.setdiff1d(np.flatnonzero(melded), group)
        on_table = strange[group].sum() <= _OWN_GROUND * spots[group].sum()
        if on_table or not SHORTEST_MELD <= len(group) < len(table):
            continue
        # Fitted with the group, the plane could tilt to suit it.
        misfit = np.median(fit_plane(poses[table]).misfit(poses[group]))
        found[group] = misfit > _ON_OTHER_GROUND
    return found


def _ground(
    picture: Picture, poses: Floats, row_of: np.ndarray, melded: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each tile, how many spots round it are bare, and how many unlike those of other melds."""
    points, rows = (_SPOTS @ poses).reshape(-1, 2), np.repeat(row_of, len(_SPOTS))
    bare = ~leave(picture.shape, points[:, None]) & (distances(poses, points).min(axis=0) > _CLEAR)
    x, y = points.clip(0, np.subtract(picture.shape[1::-1], 1)).astype(int).T
    colours = np.log(picture[y, x].T + np.float32(_NOISE))
    known = np.flatnonzero(bare & np.repeat(melded, len(_SPOTS)))
    known = known[:: 1 + len(known) // _SAMPLES]
    others = rows[known, None] != rows
    alike = (np.abs(colours.take(known, axis=1)[..., None] - colours[:, None]) < _OTHER_GROUND).all(
        axis=0
    )
    strange = bare & ((alike & others).sum(axis=0) < _RARE * others.sum(axis=0))
    return bare.reshape(len(poses), -1).sum(axis=1), strange.reshape(len(poses), -1).sum(axis=1)
