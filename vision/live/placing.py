"""Finding the settled table in a frame that has been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from vision.live.backdrop import Still
from vision.live.closeup import SIDES_AND_SHADOW
from vision.live.constellation import pose_between
from vision.live.geometry import UNMOVED, Homography, carry, grown, pair_up, stacked
from vision.live.glance import Glance, light_gain, relit
from vision.live.looks import SAME_PLACE
from vision.live.surface import likeness
from vision.reading import Reading

MANY_TILES = 10  # nobody slides this many at once, keeping their places: the camera has moved
SAME_TABLE = 0.6  # share of the bare table that looks as it did


@dataclass(frozen=True, eq=False)
class Placing:
    pose: Homography | None  # from the settled view; None if this is not that table
    firm: bool  # landmarks or tiles bore the pose out


def placed(
    glance: Glance, reading: Reading, settled: Still, known: Reading, guesses: Sequence[Homography]
) -> Placing:
    """Go by the table's own landmarks, failing that by the tiles, failing that by a guess."""
    pose = _by_landmarks(settled.glance, glance, guesses)
    in_place = 0 if pose is None else _in_place(known, reading, pose)
    # A checked cloth offers landmarks that agree on a pose one square out.
    if pose is None or max(MANY_TILES, 2 * in_place) <= min(len(known.tiles), len(reading.tiles)):
        by_tiles = pose_between(known.tiles, reading.tiles)
        least = 0 if pose is None else max(MANY_TILES, 2 * in_place)
        if by_tiles is not None and _in_place(known, reading, by_tiles) >= least:
            refined = settled.glance.pose_to(glance, by_tiles)
            fits = refined is not None and 2 * _in_place(known, reading, refined) > len(known.tiles)
            pose = refined if fits else by_tiles
    firm = pose is not None
    if not firm:
        pose = next((g for g in guesses if _looks_the_same(settled, glance, reading, g)), None)
    if pose is not None and not np.allclose(pose, UNMOVED):
        polished = settled.glance.polished(glance, pose)
        pose = max(polished, pose, key=partial(_in_place, known, reading))
    return Placing(pose, firm)


def _by_landmarks(
    settled: Glance, glance: Glance, guesses: Sequence[Homography]
) -> Homography | None:
    """Landmarks that all lie to one side bear out a wrong guess too; the table's grain does not."""
    poses = [pose for guess in guesses if (pose := settled.pose_to(glance, guess)) is not None]
    if len(poses) > 1:
        return max(poses, key=partial(settled.agreement, glance))
    return poses[0] if poses else None


def _in_place(known: Reading, seen: Reading, pose: Homography) -> int:
    here = carry(stacked(tile.corners for tile in known.tiles), pose)
    pairs = pair_up(here, stacked(tile.corners for tile in seen.tiles), SAME_PLACE)
    return sum(known.tiles[old].tile == seen.tiles[new].tile for old, new in pairs.items())


def _looks_the_same(settled: Still, glance: Glance, reading: Reading, guess: Homography) -> bool:
    """A plain table has no landmarks but its tiles, and those may all have been moved."""
    before, seen = settled.glance.seen_from(glance, guess)
    gain = light_gain(before, glance.small)
    # A covered lens is plain too, but not of this colour.
    if np.abs(np.log(gain)).max() > 0.7 or np.ptp(np.log(gain)) > 0.3:
        return False
    tiles = np.concatenate([carry(settled.tiles, guess), stacked(t.corners for t in reading.tiles)])
    table = seen & ~glance.mask(grown(tiles, SIDES_AND_SHADOW))
    alike = likeness(relit(before, gain), glance.small, table).shaded
    return bool(alike.sum() > SAME_TABLE * table.sum())
