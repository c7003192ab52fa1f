"""Where tiles may be: the detector, run at the scale that suits the picture's tiles."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.network import Network
from vision.outputs import STRIDE, cell_centres, decode_poses, logit
from vision.poses import beside, distances, sizes
from vision.reading import Floats, Picture

_FIRST_LOOK = 400_000  # pixels in the picture as the detector first sees it
_CLOSEST_LOOK = 2_400_000
_SCOUTING = (1 / 2.6, 1 / 6.8)  # further looks, for close-ups, as shares of the first one's scale
_EASY_WIDTHS = (20, 44)  # pixels; when tiles are outside these, it looks again at the best width
_BEST_WIDTH = 29
_GLIMPSED, _FAINT, _STRONG = 0.04, 0.2, 0.7  # scores; a glimpse counts only beside a strong tile
_CERTAIN = 0.99  # a higher score adds nothing to what a find is worth
_PLENTY = 6  # strong tiles that settle the scale with no further look
_MOST_CELLS = 2500
_SAME_TILE = 1.0  # half-axes between two centres
_PLUS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_BRIGHT = 200  # a darker picture is brightened until its lightest parts reach this


@dataclass(frozen=True, eq=False)
class Candidates:
    poses: Floats
    scores: Floats

    @property
    def strong(self) -> Floats:
        """The sizes of those that are very likely tiles."""
        return sizes(self.poses[self.scores > _STRONG])

    @property
    def worth(self) -> float:
        """The length of the row that the strong ones would make, weighed by how sure they are.

        Stray finds are small, or else lone and doubtful, like a knot in the wood.
        """
        scores = np.minimum(self.scores[self.scores > _STRONG], _CERTAIN)
        return float(self.strong @ logit(scores))


def find_tiles(detector: Network, picture: Picture) -> Candidates:
    pixels = picture.shape[0] * picture.shape[1]
    first, closest = (min((most / pixels) ** 0.5, 1.5) for most in (_FIRST_LOOK, _CLOSEST_LOOK))
    halves = [picture]
    looks = {first: _look(detector, halves, first)}
    strong = looks[first].strong
    if len(strong) < _PLENTY or np.median(strong) * first > _EASY_WIDTHS[1]:
        looks |= {first * share: _look(detector, halves, first * share) for share in _SCOUTING}
    scale = max(looks, key=lambda each: looks[each].worth)
    if not len(looks[scale].strong):
        return _look(detector, halves, closest) if pixels > 2 * _FIRST_LOOK else looks[first]
    width = float(np.median(looks[scale].strong))
    if _EASY_WIDTHS[0] <= width * scale <= _EASY_WIDTHS[1]:
        return looks[scale]
    return _look(detector, halves, min(_BEST_WIDTH / width, closest))


def _scaled(halves: list[Picture], scale: float) -> Picture:
    """Halving is both fast and clean, so the list keeps the picture at 1, 1/2, 1/4 and so on."""
    times = max(0, int(-np.log2(scale)))
    while len(halves) <= times and min(halves[-1].shape[:2]) > 1:
        halves.append(np.asarray(cv2.resize(halves[-1], None, fx=0.5, fy=0.5)))
    size = [max(1, round(side * scale)) for side in halves[0].shape[1::-1]]
    return np.asarray(cv2.resize(halves[min(times, len(halves) - 1)], size))


def _look(detector: Network, halves: list[Picture], scale: float) -> Candidates:
    small = _scaled(halves, scale)
    height, width = small.shape[:2]
    lightest = float(cv2.blur(small[::6, ::6, 1], (2, 2)).max())
    if lightest < 0.7 * _BRIGHT:
        small = np.asarray(cv2.convertScaleAbs(small, alpha=_BRIGHT / max(lightest, 25)))
    padding = 0, -height % (2 * STRIDE), 0, -width % (2 * STRIDE)
    padded = np.asarray(cv2.copyMakeBorder(small, *padding, cv2.BORDER_CONSTANT), np.uint8)
    found = gathered(detector(padded[None])[0][0], _GLIMPSED)
    if not (kept := found.scores > _FAINT).all():
        kept[~kept] = beside(found.poses[found.scores > _STRONG], found.poses[~kept]).any(axis=0)
        found = Candidates(found.poses[kept], found.scores[kept])
    found.poses[:, 0] += 0.5
    found.poses[:] *= np.array(halves[0].shape[1::-1]) / (width, height)
    found.poses[:, 0] -= 0.5
    return found


def gathered(cells: Floats, least: float = _FAINT) -> Candidates:
    """Several cells fire on each tile; their votes, averaged, place it better than any one."""
    rows, columns = np.nonzero(cells[0] > np.log(least / (1 - least)))
    best = np.argsort(-cells[0, rows, columns])[:_MOST_CELLS]
    rows, columns = rows[best], columns[best]
    scores = 1 / (1 + np.exp(-cells[0, rows, columns]))
    codes = cells[1:, rows, columns].T
    poses = decode_poses(codes, cell_centres(rows, columns))
    codes[:, :2] = poses[:, 0] / STRIDE
    # Those that beat their four neighbours are few enough to be compared with all the rest.
    peaks = np.flatnonzero(cells[0, rows, columns] >= cv2.dilate(cells[0], _PLUS)[rows, columns])
    away = distances(poses[peaks], poses[:, 0])
    leading = ~np.triu(away[:, peaks] < _SAME_TILE, 1).any(axis=0)
    weights = (away[leading] < _SAME_TILE / 2) * scores**2
    agreed = weights @ codes / weights.sum(axis=1, keepdims=True)
    return Candidates(decode_poses(agreed, np.zeros_like(agreed[:, :2])), scores[peaks[leading]])
