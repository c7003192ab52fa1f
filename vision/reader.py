"""From a picture to a Reading: find tiles, read each, then let the whole picture have its say."""

from pathlib import Path

import numpy as np

import models
from engine.tiles import FACES
from vision import remarks
from vision.decide import SURE, decide
from vision.eye import Eye, Sightings, softmax
from vision.finder import find_tiles
from vision.likeness import presence
from vision.network import Network
from vision.poses import corners_of, seen_from
from vision.profile import Profile
from vision.reading import Floats, Picture, Reading, SeenTile
from vision.rows import find_rows
from vision.upright import upright

_PRESENT, _POSSIBLE = 0.5, 0.1  # odds of being a tile: reported, or else at least warned of
_INSET = np.array([[1], [0.88], [0.88]], np.float32)  # a tile is cut if the frame cuts this part
# Points that nearly every numeral covers, as weights on a pose's centre and half-axes.
_NUMERAL = np.array([[1, -0.3, -0.3], [1, 0.3, -0.3], [1, 0, -0.5], [1, 0, -0.1]], np.float32)


class Reader:
    """Safe to share between threads."""

    def __init__(
        self, *, threads: int = 0, profile: Profile | None = None, folder: Path = models.FOLDER
    ) -> None:
        self.detector = Network(folder / models.DETECTOR, threads)
        self.eye = Eye(Network(folder / models.CLASSIFIER, threads), profile)

    def read(self, picture: Picture, *, rack: bool = False, copies: int = 2) -> Reading:
        """A rack's rows are not melds, so nothing is inferred from them. Copies: of each tile."""
        height, width = picture.shape[:2]
        found = find_tiles(self.detector, picture)
        nothing = Reading(width, height, (), (), (remarks.nothing_found(picture),), rack)
        if not len(found.poses):
            return nothing
        seen = self.eye.look(picture, found.poses, found.scores)
        odds = presence(seen, rack=rack)
        cut = _beyond(picture, corners_of(seen.poses * _INSET))
        kept = (odds > _PRESENT) & ~(cut & _unreadable(picture, seen))
        if not kept.any():
            return nothing
        tiles, rows = _tiles_in_rows(seen[kept], odds[kept], cut[kept], rack, copies)

        warnings = [remarks.GREY] if remarks.is_grey(picture) else []
        alone = np.abs(seen_from(seen.poses[kept], seen.poses[:, 0])).max(axis=2).min(axis=0) > 1.2
        lost = alone & ((odds > _POSSIBLE) | (cut & (seen.scores > _PRESENT)))
        if (lost & cut).any():
            warnings.append(remarks.cut_off(picture, seen.poses[lost & cut, 0]))
        if (lost & ~cut).any():
            warnings.append(remarks.unread(picture, seen.poses[lost & ~cut, 0]))
        if remarks.are_small(seen.poses[kept]):
            warnings.append(remarks.SMALL)
        return Reading(width, height, tiles, rows, tuple(warnings), rack)


def _beyond(picture: Picture, points: Floats) -> np.ndarray:
    """For N x M x 2 points, whether any of each M lies outside the picture."""
    return np.asarray(((points < 0) | (points > picture.shape[1::-1])).any(axis=(1, 2)))


def _unreadable(picture: Picture, seen: Sightings) -> np.ndarray:
    """Half of a 12 reads as a 1, so a tile that the frame cuts is reported only if plain."""
    poses, _ = upright(seen.poses, seen.symbols, (), rack=False)
    return np.asarray(_beyond(picture, _NUMERAL @ poses) | (seen.clarity < SURE))


def _tiles_in_rows(
    seen: Sightings, present: Floats, cut: np.ndarray, rack: bool, copies: int
) -> tuple[tuple[SeenTile, ...], tuple[tuple[int, ...], ...]]:
    neighbours = [range(len(seen))] if rack else find_rows(corners_of(seen.poses))
    poses, symbols = upright(seen.poses, seen.symbols, neighbours, rack=rack)
    numbered = softmax(seen.colours)[:, :, None] * symbols[:, None, 1:]
    odds = np.column_stack([numbered.reshape(len(seen), -1), symbols[:, 0]])
    corners = corners_of(poses)
    rows = find_rows(corners, None if rack else [FACES[face] for face in odds.argmax(axis=1)])
    decisions = decide(odds, () if rack else rows, copies)
    tiles = tuple(
        SeenTile(
            decision.tile,
            confidence := decision.confidence * float(present[index]),
            decision.unsure or confidence < SURE,
            corners[index],
            odds[index],
            decision.inferred,
            bool(cut[index]),
        )
        for row in rows
        for index in row
        for decision in [decisions[index]]
    )
    numbers = iter(range(len(tiles)))
    return tiles, tuple(tuple(next(numbers) for _ in row) for row in rows)
