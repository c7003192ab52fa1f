"""Which finds are tiles. Those of one set lie in one plane, and mostly in rows."""

from dataclasses import dataclass

import numpy as np

from vision.classification import Classified
from vision.outputs import logit, sigmoid
from vision.palette import Faces, faces_in
from vision.plane import Plane, fit_plane, say_in_table
from vision.poses import Floats, beside, distances

# Beliefs are logits. Most tiles start above 10; keys, cards and print that get this far, below 9.
_SURE, _PLAIN = 5, 9
_DETECTOR_SAY, _CLASSIFIER_SAY = 1.0, 0.9  # how much each one's own logit counts
_IN_ROW, _ALONE = 1, -3.5
# The belief from which a find puts its neighbour in a row. In a far row none is sure, so less will
# do among so many plain tiles; elsewhere that would let the numbers on a score pad back each other.
_VOUCHES, _VOUCHES_AMONG_TILES, _MANY = 4, 2, 6
_CERTAIN = 20
_NONE_PLAIN = -4  # a picture of tiles has at least one that is beyond doubt
# Short of one such belief, what looks like a few tiles may all be print, so none of them is sure.
_CONVINCING, _UNCONVINCED = 10.5, 0.85
_WITNESSES = 3  # sure tiles that it takes to say what is usual
_FIT_LEEWAY = 0.2  # the misfit beyond which doubt begins; see Plane.misfit
_STEEPNESS = 30  # logits lost for each unit beyond the leeway
_MOST_IN_ROW = 4  # logits that misfit costs beside a sure tile: there the whole row is judged
_OVERLAP = 1.15  # half-axes between centres; tiles that only touch are 2 apart
_SAME_TILE = 0.8  # likewise; between the two, a plain tile may lie on one of another number
_MELDED = 4  # the say in the plane of a tile whose neighbour would suit a meld, against 1


@dataclass(frozen=True, eq=False)
class Presence:
    """Each array has a row for each find."""

    probability: Floats  # that it is one of this picture's tiles
    resemblance: Floats  # the same, however it fits the plane
    misfit: Floats  # see Plane.misfit
    faces: Faces
    plane: Plane | None


def presence(seen: Classified, racked: Floats, known: Plane | None, *, rack: bool) -> Presence:
    belief = logit(seen.scores) * _DETECTOR_SAY + logit(seen.tileness) * _CLASSIFIER_SAY
    ceiling = 1 if known or belief.max() > _CONVINCING else _UNCONVINCED
    sure, faces = belief > _SURE, faces_in(seen.crops)
    plain = np.count_nonzero(belief > _PLAIN)
    vouching = belief > (_VOUCHES_AMONG_TILES if plain >= _MANY else _VOUCHES)
    neighbours = beside(seen.poses, seen.poses) & vouching[:, None]
    in_row, numbers = neighbours.any(axis=0), seen.symbols.sum(axis=1).argmax(axis=1)
    belief += np.where(in_row, _IN_ROW, _ALONE) + (0 if plain else _NONE_PLAIN)
    resemblance, plane = sigmoid(belief), known
    if not plane and sure.any():
        say = None if rack else (_say(numbers, neighbours) * say_in_table(racked))[sure]
        plane = fit_plane(seen.poses[sure], say, rack=rack)
    misfit = np.zeros_like(belief)
    if plane and (known or sure.sum() >= _WITNESSES):
        misfit = plane.misfit(seen.poses, rack=rack)
        cost = _STEEPNESS * np.maximum(misfit - _FIT_LEEWAY, 0)
        belief -= np.where(in_row & sure, np.minimum(cost, _MOST_IN_ROW), cost)
    belief[_second_finds(seen.poses, numbers, belief)] = -_CERTAIN
    return Presence(np.minimum(sigmoid(belief), ceiling), resemblance, misfit, faces, plane)


def _say(numbers: np.ndarray, neighbours: np.ndarray) -> Floats:
    """How much each find counts towards the table's plane, where a rack is in view too."""
    melded = (neighbours & (np.abs(numbers - numbers[:, None]) <= 1)).any(axis=0)
    return np.where(melded, np.float32(_MELDED), np.float32(1))


def _second_finds(poses: Floats, numbers: np.ndarray, belief: Floats) -> np.ndarray:
    """Those that lie on a likelier find, and so are only another view of it."""
    away = distances(poses, poses[:, 0])
    if np.count_nonzero(away < _OVERLAP) == len(poses):  # each lies only on itself
        return np.zeros(len(poses), bool)
    another = (belief > _SURE)[:, None] & (numbers != numbers[:, None])
    close = np.minimum(away, away.T) < np.where(another, _SAME_TILE, _OVERLAP)
    rank = np.argsort(np.argsort(belief))
    return np.asarray((close & (rank[None] > rank[:, None])).any(axis=1))
