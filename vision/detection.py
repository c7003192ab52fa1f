"""Where tiles may be: the detector, run on the picture as it suits the detector best.

That is at the scale at which tiles are about 29 pixels wide, and where one scale can't suit them
all or they are seen from low down, warped to their plane.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from vision.network import Network
from vision.outputs import MARKS, PIECE, POSE, STRIDE, cell_centres, decode_poses, logit, sigmoid
from vision.plane import FINDABLE, Homography, Plane, carried, fit_plane, say_in_table
from vision.poses import TALLNESS, Floats, beside, distances, median, sizes
from vision.reading import Picture

_FIRST_PIXELS = 400_000  # pixels in the picture as the detector first sees it
_NEARLY = 0.15  # a first scale this near to a halving is taken as that, which saves a resize
_MOST_PIXELS = 2_400_000
_SCOUTING = (1 / 2.6, 1 / 6.8)  # further runs, for close-ups, as shares of the first one's scale
_EASY_WIDTHS = (20, 44)  # pixels; when tiles are outside these, it looks again at the best width
_BEST_WIDTH = 29
_OVERHEAD_WIDTH = 25  # a warped view has all its tiles one size, so it needs less margin
_OVERHEAD_PIXELS = 1_500_000
_EASY_SPANS = (13, 56)  # pixels across a tile's width, whichever way; beyond these it is warped
_SQUEEZED = 1.6  # one span over the other, from which a view is low: 51 degrees from overhead
_CROWD, _ALIKE = 20, 1.5  # tiles, and their longest span over their shortest
_NEARBY = 5  # tile widths from the tiles found, within which others are expected
_GLIMPSED, _FAINT, _STRONG = 0.015, 0.15, 0.7  # scores; a glimpse counts only where a row goes on
_MOST_GLIMPSES = 3  # in a row, beyond its last find
_CERTAIN = 0.99  # a higher score adds nothing to what a find is worth
_PLENTY = 6  # strong tiles that settle the scale with no further look
_FEW = 3  # fewer leave the scale in doubt
_REFIT = 0.2  # a plane that a quarter of the tiles misfit by this much is fitted again
_MOST_CELLS = 2500
_FAINT_PIECE = 0.1  # probability
_SAME_TILE = 1.0  # half-axes between two centres
_EXACT = 1.001  # so that a halving is made straight into the view
_ORIGIN = np.zeros(2, np.float32)
_PLUS = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8)
_BRIGHT = 200  # a darker picture is brightened until its lightest parts reach this
_GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, 33, dtype=np.float32)] * 2), -1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Detections:
    poses: Floats
    scores: Floats
    marks: Floats  # N x 2 probabilities: it lies on or under another tile; it stands on a rack
    pieces: Floats  # poses of what shows of tiles that lie under others, or that the frame cuts

    def __getitem__(self, chosen: np.ndarray) -> "Detections":
        return Detections(self.poses[chosen], self.scores[chosen], self.marks[chosen], self.pieces)

    @cached_property
    def strong(self) -> Floats:
        """The poses of those that are very likely tiles."""
        return self.poses[self.scores > _STRONG]

    @cached_property
    def width(self) -> float:
        """That of the usual strong one, in pixels."""
        return float(median(sizes(self.strong)))

    @property
    def worth(self) -> float:
        """The length of the row that the strong ones would make, weighed by how sure they are.

        Stray finds are small, or else lone and doubtful, like a knot in the wood.
        """
        scores = np.minimum(self.scores[self.scores > _STRONG], _CERTAIN)
        return float(sizes(self.strong) @ logit(scores))

    def plus(self, others: "Detections") -> "Detections":
        """These, and those of the others that lie where none of these does."""
        new = others[distances(self.poses, others.poses[:, 0]).min(axis=0, initial=9) > _SAME_TILE]
        return Detections(
            np.vstack([self.poses, new.poses]),
            np.r_[self.scores, new.scores],
            np.vstack([self.marks, new.marks]),
            self.pieces,
        )

    def plane(self, *, rack: bool) -> Plane:
        """That of the strong ones: of the table if any lie on it, unless the rack is wanted."""
        racked = self.marks[self.scores > _STRONG, 1]
        return fit_plane(self.strong, None if rack else say_in_table(racked), rack=rack)


_NOTHING = Detections(*(np.empty((0, *shape), np.float32) for shape in ((3, 2), (), (2,), (3, 2))))


def detect(
    network: Network, picture: Picture, plane: Plane | None = None, *, rack: bool = False
) -> Detections:
    """With the plane known, one look is enough."""
    pyramid = _Pyramid(picture)
    if plane:
        return _detect_in_plane(network, pyramid, plane)
    runs = _scout(network, pyramid)
    scale = max(runs, key=lambda each: runs[each].worth)
    found = _closer_look(network, pyramid, scale, runs[scale], rack)
    if len(runs[scale].strong) < _FEW:  # they may be fingers, and the tiles those of another scale
        for run in runs.values():
            found = found.plus(run[run.scores > _STRONG])
    return found


def _closer_look(
    network: Network, pyramid: "_Pyramid", scale: float, found: Detections, rack: bool
) -> Detections:
    """At the scale or in the plane that suits what was found at this scale."""
    if not len(found.strong):
        return found
    easy = _EASY_WIDTHS[0] <= found.width * scale <= _EASY_WIDTHS[1]
    if easy and _is_from_above(found.strong):
        return found[np.abs(np.log(sizes(found.poses) / found.width)) < math.log(_ALIKE)]
    plane = found.plane(rack=rack)
    best = scale if easy else min(_BEST_WIDTH / found.width, pyramid.scale_for(_MOST_PIXELS))
    if _is_even(plane.spans(_nearby(plane, found.strong, pyramid.size)) * best):
        return found if best == scale else _detect_scaled(network, pyramid, best)
    warped = _detect_warped(network, pyramid, plane)
    both = warped.plus(found)
    if len(both.strong) and np.percentile(plane.misfit(both.strong, rack=rack), 75) > _REFIT:
        warped = _detect_warped(network, pyramid, both.plane(rack=rack)).plus(warped)
    return warped.plus(found)


class _Pyramid:
    """The picture at 1, 1/2, 1/4 and so on, made as needed. Halving is both fast and clean."""

    def __init__(self, picture: Picture) -> None:
        self._halves = [picture]
        self.size = np.array(picture.shape[1::-1], np.float32)

    def scale_for(self, pixels: int) -> float:
        return min(float(pixels / self.size.prod()) ** 0.5, 1.5)

    def at_least(self, scale: float) -> Picture:
        halves, times = self._halves, max(0, int(-np.log2(scale)))
        while len(halves) <= times and min(halves[-1].shape[:2]) > 1:
            halves.append(np.asarray(cv2.resize(halves[-1], None, fx=0.5, fy=0.5)))
        return halves[min(times, len(halves) - 1)]

    def enlarging(self, small: Picture) -> Homography:
        """From the pixels of a scaled copy to the picture's."""
        x, y = self.size / small.shape[1::-1]
        return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _scout(network: Network, pyramid: _Pyramid) -> dict[float, Detections]:
    """What a picture of which nothing is known shows, at each scale that is worth trying."""
    first = pyramid.scale_for(_FIRST_PIXELS)
    if abs(first / (halved := 2.0 ** round(math.log2(first))) - 1) < _NEARLY:
        first = halved
    found = _detect_scaled(network, pyramid, first)
    runs = {first: found}
    if len(found.strong) >= _PLENTY and found.width * first <= _EASY_WIDTHS[1]:
        return runs
    runs |= {first * share: _detect_scaled(network, pyramid, first * share) for share in _SCOUTING}
    if any(len(run.strong) for run in runs.values()):
        return runs
    if pyramid.size.prod() <= 2 * _FIRST_PIXELS:
        return {first: found}
    scale = pyramid.scale_for(_MOST_PIXELS)
    return {scale: _detect_scaled(network, pyramid, scale)}


def _nearby(plane: Plane, poses: Floats, size: Floats) -> Floats:
    """Pixels that bound the part of the picture in which more tiles may well lie."""
    places = plane.to_plane(poses[:, 0])
    low, high = places.min(axis=0) - _NEARBY, places.max(axis=0) + _NEARBY
    corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])], np.float32)
    return np.asarray(np.clip(plane.to_picture(corners), 0, size), np.float32)


def _is_from_above(poses: Floats) -> bool:
    """Whether many tiles are so alike, whichever way they are measured, that no plane is needed."""
    spans = np.hypot(poses[:, 1:, 0], poses[:, 1:, 1]) / (1, TALLNESS)
    return len(poses) >= _CROWD and bool(spans.max() < _ALIKE * spans.min())


def _is_even(spans: Floats) -> bool:
    """Whether the detector can find tiles of all these sizes and shapes in one look."""
    least, most = spans.T
    within = least.min() >= _EASY_SPANS[0] and most.max() <= _EASY_SPANS[1]
    return bool(within and (most < _SQUEEZED * least).all())


def _detect_in_plane(network: Network, pyramid: _Pyramid, plane: Plane) -> Detections:
    spans = plane.spans(np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32) * pyramid.size)
    scale = _OVERHEAD_WIDTH / max(float(np.sqrt(spans.prod(axis=1)).mean()), 1)
    if _is_even(spans * scale):
        return _detect_scaled(network, pyramid, min(scale, pyramid.scale_for(_MOST_PIXELS)))
    return _detect_warped(network, pyramid, plane)


def _detect_scaled(network: Network, pyramid: _Pyramid, scale: float) -> Detections:
    size = [max(1, round(side * scale)) for side in pyramid.size.tolist()]
    padded, view = _blank(*size)
    cv2.resize(pyramid.at_least(scale * _EXACT), size, view)
    return _found_in(network, padded, view, pyramid.enlarging(view))


def _detect_warped(network: Network, pyramid: _Pyramid, plane: Plane) -> Detections:
    """As much of the plane as has detail enough, turned so that its far side is at the top."""
    points = _GRID * pyramid.size
    detail = plane.detail(points)
    points = points[np.argsort(-detail)[: np.count_nonzero(detail > FINDABLE)]]
    away = np.exp(1j * np.angle(plane.inverse[2, :2] @ (1, 1j)))
    turn = np.array([[-away.imag, away.real, 0], [-away.real, -away.imag, 0], [0, 0, 1]])
    turn[:2] *= _OVERHEAD_WIDTH
    places = plane.to_plane(points) @ turn[:2, :2].T
    lows, highs = np.minimum.accumulate(places), np.maximum.accumulate(places)
    lows, highs = lows - _OVERHEAD_WIDTH / 2, highs + _OVERHEAD_WIDTH / 2
    fitting = np.count_nonzero((highs - lows).prod(axis=1) <= _OVERHEAD_PIXELS)
    if not fitting:
        return _NOTHING
    turn[:2, 2] = -lows[fitting - 1]
    width, height = np.ceil(highs[fitting - 1] - lows[fitting - 1]).astype(int).tolist()
    back = plane.inverse @ np.linalg.inv(turn)
    padded, view = _blank(width, height)
    _warp(pyramid, back, view)
    return _found_in(network, padded, view, back)


def _blank(width: int, height: int) -> tuple[Picture, Picture]:
    """A black picture of a size that the detector takes, and the part of it to draw a view in."""
    whole = 2 * STRIDE
    padded = np.zeros((height + -height % whole, width + -width % whole, 3), np.uint8)
    return padded, padded[:height, :width]


def _warp(pyramid: _Pyramid, back: Homography, view: Picture) -> None:
    """In bands, each from the copy whose pixels suit it: near tiles would otherwise alias."""
    height, width = view.shape[:2]
    for top, bottom in pairwise([*range(0, height, 4 * _OVERHEAD_WIDTH), height]):
        pixel = np.array([[[width / 2, top], [1, 0], [0, 1]]], np.float32)
        source = pyramid.at_least(
            1 / float(np.linalg.norm(carried(pixel, back)[0, 1:], axis=1).min())
        )
        lowered = np.array([[1, 0, 0], [0, 1, top], [0, 0, 1]])
        warp = np.linalg.inv(pyramid.enlarging(source)) @ back @ lowered
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cv2.warpPerspective(source, warp, (width, bottom - top), view[top:bottom], flags)


def _found_in(network: Network, padded: Picture, view: Picture, back: Homography) -> Detections:
    """What a view shows, carried back to the picture that it was made from."""
    lightest = float(cv2.blur(view[::6, ::6, 1], (2, 2)).max())
    if lightest < 0.7 * _BRIGHT:
        cv2.convertScaleAbs(padded, padded, _BRIGHT / max(lightest, 25))
    cells = network(padded[None])[0][0]
    if cells[0].max() <= _logit(_FAINT):
        return _NOTHING
    found = gathered(cells, _GLIMPSED)
    if not (kept := found.scores > _FAINT).all():
        glimpsed = ~kept
        neighbours = beside(found.poses, found.poses[glimpsed])
        for _ in range(_MOST_GLIMPSES):
            kept[glimpsed] = neighbours[kept].any(axis=0)
        found = found[kept]
    return replace(found, poses=carried(found.poses, back), pieces=carried(found.pieces, back))


def gathered(cells: Floats, least: float = _FAINT) -> Detections:
    """Several cells fire on each tile; their votes, averaged, place it better than any one."""
    logits = cells[0].ravel()
    firing = np.flatnonzero(logits > _logit(least))
    if not len(firing):
        return _NOTHING
    firing = firing[np.argsort(-logits[firing])[:_MOST_CELLS]]
    votes = cells.reshape(len(cells), -1).take(firing, axis=1)
    scores, codes = sigmoid(votes[0]), votes[POSE].T
    # From here on, the codes give a centre from the view's origin, not from their own cell.
    codes[:, :2] += cell_centres(*np.divmod(firing, cells.shape[2])) / STRIDE
    # Those that beat their four neighbours are few enough to be compared with all the rest.
    peaks = np.flatnonzero(votes[0] >= cv2.dilate(cells[0], _PLUS).take(firing))
    away = distances(decode_poses(codes[peaks], _ORIGIN), codes[:, :2] * STRIDE)
    leading = _are_first(away[:, peaks])
    voters = (away < _SAME_TILE / 2)[leading].astype(np.float32)
    means = voters @ (votes * scores**2).T / (voters @ scores**2)[:, None]
    poses, marks = decode_poses(means[:, POSE], _ORIGIN), sigmoid(means[:, MARKS])
    return Detections(poses, scores[peaks[leading]], marks, _pieces(cells[PIECE]))


def _logit(score: float) -> float:
    return math.log(score / (1 - score))


def _pieces(logits: Floats) -> Floats:
    """A square for each cell that may show one, whose area is the cell's by that probability."""
    cells = np.nonzero(logits > _logit(_FAINT_PIECE))
    pieces = np.zeros((len(cells[0]), 3, 2), np.float32)
    pieces[:, 0] = cell_centres(*cells)
    pieces[:, 1, 0] = pieces[:, 2, 1] = STRIDE / 2 * np.sqrt(sigmoid(logits[cells]))
    return pieces[:_MOST_CELLS]


def _are_first(away: Floats) -> np.ndarray:
    """Given the distances among finds, those that lie on no earlier one."""
    return np.asarray((away < _SAME_TILE).argmax(axis=0) == np.arange(len(away)))
