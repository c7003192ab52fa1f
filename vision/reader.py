"""From a picture to a Reading: find tiles, read each, then let the whole picture have its say."""

from pathlib import Path

import numpy as np

import models
from engine.tiles import FACES
from vision import remarks
from vision.decide import SURE, decide
from vision.eye import Eye, Sightings
from vision.finder import find_tiles
from vision.inks import colour_odds
from vision.likeness import presence
from vision.network import Network
from vision.poses import corners_of, distances
from vision.profile import Profile
from vision.reading import Floats, Picture, Reading, SeenTile
from vision.row_ends import beyond_row_ends
from vision.rows import find_lines, rows_in
from vision.upright import upright

_PRESENT, _POSSIBLE = 0.5, 0.1  # odds of being a tile: reported, or else at least warned of
_APART = 1.2  # half-axes from every reported tile, beyond which a doubtful find is another
_INSET = np.array([[1], [0.88], [0.88]], np.float32)  # a tile is cut if the frame cuts this part
# Points that nearly every numeral covers, as weights on a pose's centre and half-axes.
_NUMERAL = np.array([[1, -0.3, -0.3], [1, 0.3, -0.3], [1, 0, -0.5], [1, 0, -0.1]], np.float32)


class Reader:
    """Safe to share between threads."""

    def __init__(self, *, threads: int = 0, folder: Path = models.FOLDER) -> None:
        self.detector = Network(folder / models.DETECTOR, threads)
        self.eye = Eye(Network(folder / models.CLASSIFIER, threads))

    @property
    def profile(self) -> Profile | None:
        return self.eye.profile

    @profile.setter
    def profile(self, profile: Profile | None) -> None:
        self.eye = Eye(self.eye.classifier, profile)

    @property
    def seconds_in_networks(self) -> float:
        return self.detector.seconds + self.eye.classifier.seconds

    def read(self, picture: Picture, *, rack: bool = False, copies: int = 2) -> Reading:
        """A rack's rows are not melds, so nothing is inferred from them. Copies: of each tile."""
        height, width = picture.shape[:2]
        found = find_tiles(self.detector, picture)
        if not len(found.poses):
            return _nothing(picture, rack)
        seen = self.eye.look(picture, found.poses, found.scores)
        odds = presence(seen, rack=rack)
        if any(missed := beyond_row_ends(self.eye, picture, seen.poses[odds > _PRESENT])):
            seen = seen.joined(*missed)
            odds = presence(seen, rack=rack)
        cut = _beyond(picture, corners_of(seen.poses * _INSET))
        kept = odds > _PRESENT
        if cut.any():
            kept[cut] &= ~_unreadable(picture, seen[cut])
        if not kept.any():
            return _nothing(picture, rack)
        grey = remarks.is_grey(picture)
        if grey:
            seen.colours[:] = 0
        tiles, rows = _tiles_in_rows(seen[kept], odds[kept], cut[kept], rack, copies)

        warnings = [remarks.GREY] if grey else []
        alone = distances(seen.poses[kept], seen.poses[:, 0]).min(axis=0) > _APART
        lost = alone & ((odds > _POSSIBLE) | (cut & (seen.scores > _PRESENT)))
        if (lost & cut).any():
            warnings.append(remarks.cut_off(picture, seen.poses[lost & cut, 0]))
        if (lost & ~cut).any():
            warnings.append(remarks.unread(picture, seen.poses[lost & ~cut, 0]))
        if remarks.are_small(seen.poses[kept]):
            warnings.append(remarks.SMALL)
        return Reading(width, height, tiles, rows, tuple(warnings), rack)


def _nothing(picture: Picture, rack: bool) -> Reading:
    height, width = picture.shape[:2]
    return Reading(width, height, (), (), (remarks.nothing_found(picture),), rack)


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
    lines = find_lines(seen.poses)
    neighbours = [range(len(seen))] if rack else [line.tiles for line in lines]
    poses, symbols = upright(seen.poses, seen.symbols, neighbours, rack=rack)
    colours = colour_odds(seen.crops, seen.colours, 1 - symbols[:, 0])
    numbered = colours[:, :, None] * symbols[:, None, 1:]
    odds = np.column_stack([numbered.reshape(len(seen), -1), symbols[:, 0]])
    corners = corners_of(poses)
    rows = rows_in(lines, poses, None if rack else [FACES[face] for face in odds.argmax(axis=1)])
    decisions = decide(odds, () if rack else rows, copies)

    def seen_tile(index: int) -> SeenTile:
        decision = decisions[index]
        confidence = decision.confidence * float(present[index])
        return SeenTile(
            decision.tile,
            confidence,
            decision.unsure or confidence < SURE,
            corners[index],
            odds[index],
            decision.inferred,
            bool(cut[index]),
        )

    tiles = tuple(seen_tile(index) for row in rows for index in row)
    numbers = iter(range(len(tiles)))
    return tiles, tuple(tuple(next(numbers) for _ in row) for row in rows)
