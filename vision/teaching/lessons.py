"""Examples of the user's own tiles: from a set laid out in order, or from their corrections."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from engine.errors import BadInput
from engine.messages import Message, joined
from engine.tiles import FACES, JOKER, NUMBERS, Colour
from vision import warnings
from vision.classification import Classified, crop
from vision.detection import detect
from vision.palette import faces_in
from vision.poses import corners_of, half_turned, poses_of
from vision.reader import Reader
from vision.reading import Floats, Picture, Reading
from vision.rows import find_rows, upright
from vision.teaching.profile import Lessons

HOW_TO_LAY_OUT = Message(
    "how-to-lay-out",
    "Lay one tile of each kind face up, in four rows: each colour from 1 to 13. "
    "Put the two jokers side by side in a row of their own. Photograph them from above. "
    "If they don't fit in one photo, two will do, with two colours in each.",
)

# The detector's score and the classifier's. Either will do, as the other may not know these tiles.
_FOUND, _A_TILE = 0.5, 0.99
_PLAIN = 0.99  # probabilities of a number beyond which it is not the classifier that is wrong
_NUMBERED = 0.9  # the probability of one number, from which a tile is no joker
_BLANK = 0.2  # share of the light that ink takes, below which a face has none
_KEPT = 6  # lessons for each face
_ANCHORS = 2  # lessons for each face that may be tiles the user merely did not object to


def from_layout(reader: Reader, pictures: Sequence[Picture]) -> Lessons:
    """One picture of all four colours, or two that share them out."""
    crops, faces = [], []
    photos = [_rows_of(reader, picture) for picture in pictures]
    runs = [[row for row in rows if len(row) == len(NUMBERS)] for rows in photos]
    together = [run for photo in runs for run in photo]
    for some in [together] if len(together) <= len(Colour) else runs:
        if len(some) != len(Colour):
            raise _badly_laid(
                Message.plural(
                    "layout-rows",
                    "Found {count} full row, not one of each colour.",
                    "Found {count} full rows, not one of each colour.",
                    len(some),
                )
            )
        for run, colour in zip(some, _colours(some), strict=True):
            crops.append(run.crops)
            faces += [colour * len(NUMBERS) + number - 1 for number in _numbers(run)]
    for pair in (row for rows in photos for row in rows if len(row) == 2):
        if _are_jokers(pair):
            crops.append(pair.crops)
            faces += [JOKER.face] * 2
    return Lessons(np.concatenate(crops), np.array(faces, np.intp))


def from_corrections(picture: Picture, reading: Reading, known: Lessons | None) -> Lessons:
    """The corrected tiles, and enough of the undisputed ones to keep the rest steady."""
    _check_colour(picture)
    counts = np.bincount(known.faces if known else [], minlength=len(FACES))
    poses, faces = [], []
    for seen in reading.tiles:
        face, read = seen.tile.face, FACES[seen.probabilities.argmax()]
        if seen.unsure or seen.cut or (seen.tile == read and counts[face] >= _ANCHORS):
            continue
        pose = poses_of(seen.corners)
        poses.append(half_turned(pose) if {seen.tile.number, read.number} == {6, 9} else pose)
        faces.append(face)
        counts[face] += 1
    crops = crop(picture, np.array(poses, np.float32).reshape(-1, 3, 2))
    return Lessons(crops, np.array(faces, np.intp))


def merged(old: Lessons | None, new: Lessons) -> Lessons:
    """Both, less the oldest of any face that has many."""
    both = [old, new] if old else [new]
    faces = np.concatenate([lessons.faces for lessons in both])
    kept = np.sort(np.concatenate([np.flatnonzero(faces == f)[-_KEPT:] for f in range(len(FACES))]))
    return Lessons(np.concatenate([lessons.crops for lessons in both])[kept], faces[kept])


def _badly_laid(fault: Message) -> BadInput:
    return BadInput(joined(fault, HOW_TO_LAY_OUT))


def _check_colour(picture: Picture) -> None:
    if warnings.is_grey(picture):
        raise BadInput(warnings.GREY)


def _rows_of(reader: Reader, picture: Picture) -> list[Classified]:
    """Each row with its crops upright."""
    _check_colour(picture)
    found = detect(reader.detector, picture)
    if not (found.scores > _FOUND).any():
        raise _badly_laid(Message("layout-empty", "No tiles found."))
    seen = reader.classifier.classify(picture, found.poses, found.scores)
    seen = seen[(seen.scores > _FOUND) | (seen.tileness > _A_TILE)]
    rows = find_rows(corners_of(seen.poses))
    poses, _ = upright(seen.poses, seen.symbols, rows, rack=False)
    seen = reader.classifier.classify(picture, poses, seen.scores)
    for row in rows:
        if len(row) > 2 and len(row) != len(NUMBERS):
            raise _badly_laid(
                Message.plural(
                    "layout-row-length",
                    "Found a row of {count} tile, not 13.",
                    "Found a row of {count} tiles, not 13.",
                    len(row),
                )
            )
    return [seen[np.array(row)] for row in rows]


def _are_jokers(pair: Classified) -> bool:
    """An odd joker may be read as nothing much, but not as one number. Backs are passed over."""
    if faces_in(pair.crops).inks.max(axis=1).min() < _BLANK:
        return False
    numbers = pair.symbols.sum(axis=1)
    numbers[:, 6] += numbers[:, 9]  # alone, either may be the other
    if (numbers[:, 1:].max(axis=1) * pair.tileness > _NUMBERED).any():
        raise _badly_laid(
            Message("layout-pair", "Two tiles lie side by side that are not the jokers.")
        )
    return True


def _colours(runs: list[Classified]) -> tuple[int, ...]:
    """Each colour is there once, so even inks that the classifier confuses can be told apart."""
    fit = np.array([run.colours.mean(axis=0) for run in runs])
    return max(
        permutations(range(len(Colour))), key=lambda order: fit[range(len(runs)), order].sum()
    )


def _numbers(run: Classified) -> list[int]:
    probabilities: Floats = run.symbols.sum(axis=1)
    places = np.arange(len(run))
    numbers = max(
        (list(NUMBERS), list(NUMBERS)[::-1]), key=lambda way: probabilities[places, way].sum()
    )
    read = probabilities.argmax(axis=1).tolist()
    plain = {
        (due, got)
        for due, got, top in zip(numbers, read, probabilities.max(axis=1), strict=True)
        if top > _PLAIN
    }
    swapped = sorted(due for due, got in plain if due != got and (got, due) in plain)
    if swapped:
        raise _badly_laid(
            Message("layout-order", "A row has its {number} out of order.", number=swapped[0])
        )
    if np.mean(np.equal(numbers, read)) < 0.5:
        raise _badly_laid(Message("layout-run", "A row does not run from 1 to 13."))
    return numbers
