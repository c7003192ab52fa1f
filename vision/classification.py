"""What each candidate looks like on its own: the classifier, with a second look where in doubt."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.network import MOST_THREADS, Network
from vision.outputs import (
    COVERED,
    MIRRORED,
    NO_TILE,
    NUDGE_UNIT,
    SHAPES,
    SIDEWAYS,
    SYMBOLS,
    softmax,
)
from vision.palette import Faces
from vision.poses import (
    TALLNESS,
    distances,
    half_turned,
    mirrored,
    nudged,
    quarter_turned,
    sizes,
)
from vision.reading import Floats, Picture
from vision.teaching.profile import Profile

Chosen = NDArray[np.bool_] | NDArray[np.intp] | slice

CROP_WIDTH, CROP_HEIGHT = 40, 48
# A crop reaches a little past the tile, in half-axes, so that it shows the edges.
REACH = np.array([1.22, 1.16], np.float32)
# Sampling a tile wider than this, in pixels, would skip detail rather than average it.
_SHARPEST = 58
_SURE = 0.98  # probability at which one look is enough
_LIKELY = 0.5
_FAINT = 0.15  # score of a find, below which a neighbour's axes are not tried on it
_CENTRED = 0.2  # half-axes; a crop that is further off gets a second look
_MOST_NUDGE = 0.35  # half-axes
_HOPELESS = 0.005  # probability of being a tile at which a second look is not worth its time
_MIRROR_SHARE = 0.3  # of tiles, to try the picture mirrored: only lopsided numerals show it
_LEGIBLE = 12, 30  # pixels of a tile in deep ink, from the worst that is read to plainly seen
_HOTTEST = 1.5  # divides the logits of the worst
_DEEP_INK = 0.45  # share of the light that it takes
_WELL_LIT = 70  # level of a tile's body, below which a camera's noise tells
_LUMA = np.array([0.11, 0.59, 0.3], np.float32)
_CHUNK = 128  # crops in one run, which bounds the memory
_FEWEST_SHARED = 6  # crops for each thread
_TURNED = np.r_[SYMBOLS:NO_TILE, :SYMBOLS, NO_TILE:SHAPES]  # the shapes, a half turn on


@dataclass(frozen=True, eq=False)
class Classified:
    """Candidates as the classifier saw them: each array has a row for each."""

    poses: Floats
    moved: Floats  # half-axes: the most that the classifier nudged a centre or an axis
    scores: Floats  # the detector's
    shapes: Floats  # logits; see vision.outputs
    colours: Floats  # logits
    crops: Picture

    def __len__(self) -> int:
        return len(self.poses)

    def __getitem__(self, chosen: Chosen) -> "Classified":
        return Classified(*(part[chosen] for part in vars(self).values()))

    def put(self, chosen: Chosen, others: "Classified") -> None:
        for name, part in vars(self).items():
            part[chosen] = getattr(others, name)

    def tempered(self, faces: Faces) -> "Classified":
        """Less sure of numerals that are small, faint or ill lit, where the network is too sure."""
        wide, tall = np.hypot(*self.poses[:, 1:].T)
        pixels = 2 * np.minimum(wide, tall / TALLNESS)
        depth, light = faces.inks @ _LUMA / _DEEP_INK, faces.bodies @ _LUMA / _WELL_LIT
        legible = pixels * depth.clip(0.5, 1) * light.clip(0.5, 1)
        temperature = np.interp(legible, _LEGIBLE, (_HOTTEST, 1)).astype(np.float32)
        return replace(self, shapes=self.shapes / temperature[:, None])

    @property
    def tileness(self) -> Floats:
        """The probability that it is a tile's face at all."""
        return np.asarray(softmax(self.shapes)[:, :NO_TILE].sum(axis=1))

    @property
    def covered(self) -> Floats:
        """The probability that it is a tile, but too much hidden to tell which."""
        return softmax(self.shapes)[:, COVERED]

    @property
    def clarity(self) -> Floats:
        """The probability of the likeliest number or the joker, whichever way up it lies."""
        return np.asarray(self.symbols.sum(axis=1).max(axis=1) * self.tileness)

    @property
    def symbols(self) -> Floats:
        """N x 2 x 14 probabilities, if a tile: upright or upside down; joker or which number."""
        return softmax(self.shapes[:, :NO_TILE]).reshape(-1, 2, SYMBOLS)


@dataclass(frozen=True)
class Classifier:
    network: Network
    profile: Profile | None = None
    threads: int = 1  # each cuts and reads its own crops, as one crop is too small to share

    def classify(self, picture: Picture, poses: Floats, scores: Floats) -> Classified:
        seen = self._once(picture, poses, scores)
        shapes = seen.shapes.argmax(axis=1)
        if (shapes == MIRRORED).sum() > _MIRROR_SHARE * (shapes != NO_TILE).sum():
            in_mirror = self._once(picture, mirrored(poses), scores)
            if in_mirror.tileness.sum() > seen.tileness.sum() + 1:
                poses, seen = mirrored(poses), in_mirror
        if (sideways := seen.shapes.argmax(axis=1) == SIDEWAYS).any():
            turned = quarter_turned(poses[sideways])
            seen.put(sideways, self._once(picture, turned, scores[sideways]))
        self._like_their_neighbours(picture, seen)
        hope = seen.tileness * np.minimum(scores / _LIKELY, 1)
        again = ((seen.clarity < _SURE) | (seen.moved > _CENTRED)) & (hope > _HOPELESS)
        if again.any():
            seen.put(again, self._both_ways(picture, seen.poses[again], scores[again]))
        return seen

    def _like_their_neighbours(self, picture: Picture, seen: Classified) -> None:
        """The detector may find a tile and be wrong about its axes, as when it looks square."""
        is_read = seen.tileness + seen.covered > _LIKELY
        lost = np.flatnonzero(~is_read & (seen.scores > _FAINT))
        if len(lost) and is_read.any():
            poses, centres = seen.poses[is_read], seen.poses[lost, 0]
            poses = poses[distances(poses, centres).argmin(axis=0)]
            poses[:, 0] = centres
            anew = self._once(picture, poses, seen.scores[lost])
            seen.put(lost[anew.tileness > _SURE], anew[anew.tileness > _SURE])

    def _both_ways(self, picture: Picture, poses: Floats, scores: Floats) -> Classified:
        twice = np.concatenate([poses, half_turned(poses)]), np.concatenate([scores, scores])
        both = self._once(picture, *twice)
        one, other = both[: len(poses)], both[len(poses) :]
        return replace(
            one,
            poses=(one.poses + half_turned(other.poses)) / 2,
            shapes=(one.shapes + other.shapes[:, _TURNED]) / 2,
            colours=(one.colours + other.colours) / 2,
        )

    def _once(self, picture: Picture, poses: Floats, scores: Floats) -> Classified:
        def look(part: Floats) -> list[np.ndarray]:
            own = crop(picture, part)
            return [own, *self.outputs(own)]

        first, *rest = np.array_split(
            poses, max(min(self.threads, len(poses) // _FEWEST_SHARED), 1)
        )
        others = [_helpers().submit(look, part) for part in rest]
        looks = look(first), *(each.result() for each in others)
        crops, shapes, colours, nudges, features = map(np.concatenate, zip(*looks, strict=True))
        if self.profile:
            shapes, colours = self.profile.adjust(shapes, colours, features)
        nudges = (nudges * NUDGE_UNIT).clip(-_MOST_NUDGE, _MOST_NUDGE)
        centred, moved = nudged(poses, nudges.reshape(-1, 3, 2)), np.abs(nudges).max(axis=1)
        return Classified(centred, moved, scores.copy(), shapes, colours, crops)

    def outputs(self, crops: Picture) -> list[Floats]:
        """The network's own shapes, colours, nudges and features."""
        if len(crops) <= _CHUNK:
            return self.network(crops)
        runs = [self.network(crops[at : at + _CHUNK]) for at in range(0, len(crops), _CHUNK)]
        return [np.concatenate(output) for output in zip(*runs, strict=True)]


@cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_THREADS - 1, "classifier")


def crop(picture: Picture, poses: Floats) -> Picture:
    """N x height x width x 3 upright crops. What lies outside the picture is black."""
    crops = np.empty((len(poses), CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
    fineness = 2 ** np.searchsorted((_SHARPEST, 2 * _SHARPEST), sizes(poses))
    for times in set(fineness.tolist()):
        own = fineness == times
        x, y = np.ascontiguousarray(poses[own].transpose(2, 0, 1)) @ _samples(times)
        column = cv2.remap(picture, x, y, cv2.INTER_LINEAR).reshape(-1, CROP_WIDTH * times, 3)
        if times > 1:
            size = CROP_WIDTH, len(column) // times
            column = cv2.resize(column, size, interpolation=cv2.INTER_AREA)
        crops[own] = column.reshape(-1, *crops.shape[1:])
    return crops


@cache
def _samples(times: int) -> Floats:
    """Weights on a pose's centre and half-axes, for each pixel of a crop so many times as fine."""
    down, across = np.indices((CROP_HEIGHT * times, CROP_WIDTH * times)).reshape(2, -1) + 0.5
    places = (np.c_[across, down] / (CROP_WIDTH * times, CROP_HEIGHT * times) * 2 - 1) * REACH
    return np.ascontiguousarray([np.ones(len(places)), *places.T], np.float32)
