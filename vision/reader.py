"""From a picture to a Reading: find tiles, read each, then let the whole picture have its say."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import models
from engine.melds import CLASSIC, Melds
from engine.messages import Message
from engine.tiles import FACES, Colour
from vision import warnings
from vision.aside import set_aside
from vision.classification import Classified, Classifier
from vision.covered import overlaps
from vision.decide import SURE, decide
from vision.detection import detect
from vision.jokers import kinds_by_ink
from vision.network import Network, usual_threads
from vision.palette import Faces, Palette, match_inks, name_inks
from vision.plane import Plane
from vision.poses import Floats, corners_of, distances, leave, median, sizes
from vision.presence import Presence, presence
from vision.reading import Picture, Reading, SeenTile
from vision.rows import Line, find_lines, rows_in, upright
from vision.teaching.profile import Profile

_PRESENT, _POSSIBLE = 0.5, 0.1  # probabilities of being a tile: reported, or else warned of
_APART = 1.2  # half-axes from every reported tile, beyond which a doubtful find is another
_PART_SEEN = 0.85  # on the confidence in a tile that may be partly covered: half of a 12 is a 1
_SMALL = 19  # pixels of tile width
# See Plane.detail. Below the first, tiles may be missed; below the second, it explains a guess.
_TOO_FAR, _FAR = 8.0, 15.0
_GUESSED = 0.7  # confidence
_WHITE = 248  # the level from which a camera has run out of range
_PALE_INK = 0.27  # share of the light that it takes, in the channel where it takes most
_INSET = np.array([[1], [0.88], [0.88]], np.float32)  # a tile is cut if the frame cuts this part
# Points that nearly every numeral covers, as weights on a pose's centre and half-axes.
_NUMERAL = np.array([[1, -0.3, -0.3], [1, 0.3, -0.3], [1, 0, -0.5], [1, 0, -0.1]], np.float32)


class Reader:
    """Safe to share between threads."""

    def __init__(self, *, threads: int = 0, folder: Path = models.FOLDER) -> None:
        """With no threads named, it takes one for each core, up to four."""
        threads = threads or usual_threads()
        self.detector = Network(folder / models.DETECTOR, threads)
        self.classifier = Classifier(Network(folder / models.CLASSIFIER), threads=threads)

    @property
    def profile(self) -> Profile | None:
        return self.classifier.profile

    @profile.setter
    def profile(self, profile: Profile | None) -> None:
        self.classifier = replace(self.classifier, profile=profile)

    @property
    def seconds_in_networks(self) -> float:
        return self.detector.seconds + self.classifier.network.seconds

    def read(
        self,
        picture: Picture,
        *,
        rack: bool = False,
        copies: int = 2,
        melds: Melds = CLASSIC,
        plane: Plane | None = None,
        palette: Palette | None = None,
    ) -> Reading:
        """A rack's rows are not melds, so nothing is inferred from them. Copies: of each tile.

        A caller that watches one table can pass on the plane and the palette of earlier readings.
        With the plane, the detector looks only once; for a part of a picture, see `Plane.moved`.
        """
        height, width = picture.shape[:2]
        empty = Reading(width, height, (), (), (), rack, melds, plane, palette)
        found = detect(self.detector, picture, plane, rack=rack)
        if not len(found.poses):
            return replace(empty, warnings=(warnings.nothing_found(picture),))
        seen = self.classifier.classify(picture, found.poses, found.scores)
        stacked, racked = found.marks.T
        present = presence(seen, racked, plane, rack=rack)
        cut = leave(picture.shape, corners_of(seen.poses * _INSET))
        kept = present.probability > _PRESENT
        if cut.any():
            kept[cut] &= ~_unreadable(picture, seen[cut])
        if not kept.any():
            return replace(empty, warnings=(warnings.nothing_found(picture),))

        # A part of a picture may have no colour in it, but a palette shows that the camera has.
        grey = palette is None and warnings.is_grey(picture)
        blank = replace(empty, plane=present.plane)
        piled, goes_on = np.zeros((2, len(seen)), bool)
        piled[kept], goes_on[kept] = overlaps(
            picture.shape, seen.poses[kept], stacked[kept] * (not rack), found.pieces
        )
        present.probability[piled] *= _PART_SEEN
        reading, chosen = self._named(blank, seen, present, cut, np.flatnonzero(kept), copies, grey)
        aside = set_aside(reading, picture, present.misfit[chosen], racked[chosen])
        if aside.any():
            blank = replace(blank, aside=tuple(reading.tiles[at] for at in np.flatnonzero(aside)))
            reading, _ = self._named(blank, seen, present, cut, chosen[~aside], copies, grey)
        left_out = _left_out(picture, seen, present, kept, cut, piled, goes_on)
        washed_out = _washed_out(picture, seen.poses[kept], present.faces[kept])
        said = [warnings.GREY] * grey + left_out + washed_out
        return replace(reading, warnings=(*said, *_doubts(picture, reading)))

    def _named(
        self,
        blank: Reading,
        seen: Classified,
        present: Presence,
        cut: np.ndarray,
        chosen: np.ndarray,
        copies: int,
        grey: bool,
    ) -> tuple[Reading, np.ndarray]:
        """The blank reading with the chosen finds as its tiles, and those finds in its order."""
        inks, rack, palette = present.faces.inks[chosen], blank.is_rack, blank.palette
        poses, symbols = seen.poses[chosen], seen.tempered(present.faces).symbols[chosen]
        lines = find_lines(blank.plane.flattened(poses) if blank.plane else poses)
        neighbours = [range(len(poses))] if rack else [line.tiles for line in lines]
        poses, symbols = upright(poses, symbols, neighbours, rack=rack)
        colours = drawn = np.full((len(poses), len(Colour)), 1 / len(Colour), np.float32)
        if not grey:
            logits, taught = seen.colours[chosen], (profile := self.profile) is not None
            if profile:
                logits = logits + profile.lessons.colour_logits(inks)
            grouped, numbered = _grouped([] if rack else lines, symbols), 1 - symbols[:, 0]
            colours, palette = name_inks(
                present.faces[chosen], logits, numbered, grouped, palette, taught
            )
            if len(blank.melds.jokers) > 1:
                drawn = match_inks(inks, palette)
        faces = (colours[:, :, None] * symbols[:, None, 1:]).reshape(len(poses), -1)
        kinds = kinds_by_ink(drawn, blank.melds)
        probabilities = np.column_stack([faces, symbols[:, :1] * kinds])
        if self.profile and palette:
            answers = self.profile.lessons.joker_answers(palette, blank.melds)
            probabilities = np.array([answers.applied(each) for each in probabilities])
        likeliest = (
            None if rack else [FACES[face] for face in probabilities.argmax(axis=1).tolist()]
        )
        rows = rows_in(lines, poses, likeliest, blank.melds)
        decisions = decide(probabilities, () if rack else rows, copies, blank.melds)
        corners, presences = corners_of(poses), present.probability[chosen].tolist()
        cuts = cut[chosen].tolist()

        def seen_tile(at: int) -> SeenTile:
            tile, inferred = decisions[at].tile, decisions[at].inferred
            confidence = decisions[at].confidence * presences[at]
            unsure = decisions[at].unsure or confidence < SURE
            return SeenTile(
                tile, confidence, unsure, corners[at], probabilities[at], inferred, cuts[at]
            )

        order = [at for row in rows for at in row]
        numbers = iter(range(len(order)))
        rows = tuple(tuple(next(numbers) for _ in row) for row in rows)
        tiles = tuple(map(seen_tile, order))
        return replace(blank, tiles=tiles, rows=rows, palette=palette), chosen[order]


def _grouped(lines: list[Line], symbols: Floats) -> np.ndarray:
    """N x N: whether two tiles have one number, and are in one line short enough for a group."""
    short = {
        at: line.tiles[0] for line in lines if len(line.tiles) <= len(Colour) for at in line.tiles
    }
    line_of = np.array([short.get(at, at) for at in range(len(symbols))])
    kinds = line_of * symbols.shape[1] + symbols.argmax(axis=1)
    return np.asarray(kinds == kinds[:, None])


def _left_out(
    picture: Picture,
    seen: Classified,
    present: Presence,
    kept: np.ndarray,
    cut: np.ndarray,
    piled: np.ndarray,
    goes_on: np.ndarray,
) -> list[Message]:
    """Warnings of whatever looks like a tile and is not reported as one."""
    if kept.all() and not (piled | goes_on).any():
        return []
    centres = seen.poses[:, 0]
    away = distances(seen.poses[kept], centres)
    nearest, is_told = away.min(axis=0), piled[kept][away.argmin(axis=0)]
    hidden = ~kept & (seen.covered * seen.scores > _POSSIBLE)
    possible = (nearest > _APART) & (hidden | (present.resemblance > _POSSIBLE))
    beyond = cut & (possible | ((nearest > _APART) & (seen.scores > _PRESENT)))
    kinds = (
        (warnings.cut_off, centres[beyond | goes_on]),
        (warnings.covered, centres[piled]),
        (warnings.unread, centres[possible & ~cut & ~(hidden & is_told)]),
    )
    return [warning(picture, places) for warning, places in kinds if len(places)]


def _washed_out(picture: Picture, poses: Floats, faces: Faces) -> list[Message]:
    """Where overexposure has all but taken one numeral, it may have taken others whole."""
    pale = (faces.bodies.min(axis=1) >= _WHITE) & (faces.inks.max(axis=1) < _PALE_INK)
    return [warnings.too_bright(picture, poses[pale, 0])] if pale.any() else []


def _doubts(picture: Picture, reading: Reading) -> list[Message]:
    """Warnings about the tiles that were read."""
    said, poses = [], reading.poses
    if reading.aside:
        warning = warnings.off_the_rack if reading.is_rack else warnings.off_the_table
        said.append(warning(picture, np.array([tile.centre for tile in reading.aside])))
    if median(sizes(poses)) < _SMALL:
        said.append(warnings.SMALL)
    elif reading.plane:
        detail = reading.plane.detail(poses[:, 0])
        least = [_FAR if tile.confidence < _GUESSED else _TOO_FAR for tile in reading.tiles]
        if (far := detail < least).any():
            said.append(warnings.too_far(picture, poses[far, 0]))
    return said


def _unreadable(picture: Picture, seen: Classified) -> np.ndarray:
    """Half of a 12 reads as a 1, so a tile that the frame cuts is reported only if plain."""
    poses, _ = upright(seen.poses, seen.symbols, (), rack=False)
    return np.asarray(leave(picture.shape, _NUMERAL @ poses) | (seen.clarity < SURE))
