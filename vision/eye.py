"""What each candidate looks like on its own: the classifier, with a second look where in doubt."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from vision.crops import crop
from vision.network import Network
from vision.outputs import MIRRORED, NO_TILE, NUDGE_UNIT, SIDEWAYS, SYMBOLS
from vision.poses import half_turned, mirrored, nudged, quarter_turned
from vision.profile import Profile
from vision.reading import Floats, Picture

Chosen = NDArray[np.bool_] | NDArray[np.intp]

_SURE = 0.995  # odds at which one look is enough
_CENTRED = 0.2  # half-axes; a crop that is further off gets a second look
_MOST_NUDGE = 0.35  # half-axes
_HOPELESS = 0.005  # odds of being a tile at which a second look is not worth its time
_MIRROR_SHARE = 0.3  # of tiles, to try the picture mirrored: only lopsided numerals show it
_CHUNK = 128  # crops in one run, which bounds the memory
_TURNED = np.r_[SYMBOLS:NO_TILE, :SYMBOLS, NO_TILE : MIRRORED + 1]  # the shapes, a half turn on


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Sightings:
    """Candidates as the classifier saw them: each array has a row for each."""

    poses: Floats
    scores: Floats  # the detector's
    shapes: Floats  # logits; see vision.outputs
    colours: Floats  # logits
    crops: Picture

    def __len__(self) -> int:
        return len(self.poses)

    def __getitem__(self, chosen: Chosen) -> "Sightings":
        return Sightings(*(getattr(self, part.name)[chosen] for part in fields(self)))

    def joined(self, *others: "Sightings") -> "Sightings":
        columns = ([getattr(each, part.name) for each in (self, *others)] for part in fields(self))
        return Sightings(*map(np.concatenate, columns))

    def put(self, chosen: Chosen, others: "Sightings") -> None:
        for part in fields(self):
            getattr(self, part.name)[chosen] = getattr(others, part.name)

    @property
    def tile_odds(self) -> Floats:
        """That it is a tile's face at all."""
        return np.asarray(softmax(self.shapes)[:, :NO_TILE].sum(axis=1))

    @property
    def clarity(self) -> Floats:
        """The odds of the likeliest face, whichever way up it lies."""
        symbols = self.symbols.sum(axis=1)
        numbered = symbols[:, 1:].max(axis=1) * softmax(self.colours).max(axis=1)
        return np.asarray(np.maximum(symbols[:, 0], numbered) * self.tile_odds)

    @property
    def symbols(self) -> Floats:
        """N x 2 x 14 odds, if it is a tile: upright or upside down, and joker or which number."""
        return softmax(self.shapes[:, :NO_TILE]).reshape(-1, 2, SYMBOLS)


@dataclass(frozen=True)
class Eye:
    classifier: Network
    profile: Profile | None = None

    def look(self, picture: Picture, poses: Floats, scores: Floats) -> Sightings:
        seen = self._glance(picture, poses, scores)
        shapes = seen.shapes.argmax(axis=1)
        if (shapes == MIRRORED).sum() > _MIRROR_SHARE * (shapes != NO_TILE).sum():
            in_mirror = self._glance(picture, mirrored(poses), scores)
            if in_mirror.tile_odds.sum() > seen.tile_odds.sum() + 1:
                poses, seen = mirrored(poses), in_mirror
        if (sideways := seen.shapes.argmax(axis=1) == SIDEWAYS).any():
            poses = poses.copy()
            poses[sideways] = quarter_turned(poses[sideways])
            seen.put(sideways, self._glance(picture, poses[sideways], scores[sideways]))
        off = np.abs((seen.poses - poses) @ np.linalg.inv(poses[:, 1:])).max(axis=(1, 2))
        again = ((seen.clarity < _SURE) | (off > _CENTRED)) & (seen.tile_odds > _HOPELESS)
        if again.any():
            seen.put(again, self._both_ways(picture, seen.poses[again], scores[again]))
        return seen

    def _both_ways(self, picture: Picture, poses: Floats, scores: Floats) -> Sightings:
        both = self._glance(picture, np.vstack([poses, half_turned(poses)]), np.tile(scores, 2))
        one, other = both[np.arange(len(poses))], both[np.arange(len(poses), len(both))]
        return replace(
            one,
            poses=(one.poses + half_turned(other.poses)) / 2,
            shapes=(one.shapes + other.shapes[:, _TURNED]) / 2,
            colours=(one.colours + other.colours) / 2,
        )

    def _glance(self, picture: Picture, poses: Floats, scores: Floats) -> Sightings:
        crops = crop(picture, poses)
        shapes, colours, nudges, features = self.classify(crops)
        if self.profile:
            shapes, colours = self.profile.adjust(shapes, colours, features)
        centred = nudged(
            poses, np.clip(nudges.reshape(-1, 3, 2) * NUDGE_UNIT, -_MOST_NUDGE, _MOST_NUDGE)
        )
        return Sightings(centred, scores.copy(), shapes, colours, crops)

    def classify(self, crops: Picture) -> list[Floats]:
        """The network's own shapes, colours, nudges and features."""
        runs = [self.classifier(crops[at : at + _CHUNK]) for at in range(0, len(crops), _CHUNK)]
        return [np.concatenate(output) for output in zip(*runs, strict=True)]
