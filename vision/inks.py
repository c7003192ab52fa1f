"""A set has four inks, so tiles whose ink looks alike in one picture have the same colour."""

import cv2
import numpy as np

from vision.crops import CROP_HEIGHT, CROP_WIDTH
from vision.eye import softmax
from vision.reading import Floats, Picture

_ALIKE = 0.09  # distance between two inks' hues, which are unit vectors
_UNSEEN = 0.25  # how well an ink is taken to match a colour that the picture does not show
_PRIOR = 0.3  # tiles' worth of votes for that
_INKED = 0.55  # share of a face's deepest colour from which a pixel counts as ink
_MOST_SWAY = 4.0  # logits
_ROUNDS = 4


def bodies(crops: Picture) -> Floats:
    """N x 3: each tile's body colour."""
    return _lightest(_middle(crops)).T


def colour_odds(crops: Picture, logits: Floats, numbered: Floats) -> Floats:
    """N x 4, from the classifier's logits and the odds that each tile is no joker."""
    hues = _hues(crops)
    alike = np.exp((hues @ hues.T - 1) / _ALIKE**2)
    np.fill_diagonal(alike, 0)
    odds = softmax(logits)
    for _ in range(_ROUNDS):
        votes = odds * numbered[:, None]
        match = (alike @ votes + _PRIOR * _UNSEEN) / (votes.sum(axis=0) - votes + _PRIOR)
        sway = np.log(match / match.max(axis=1, keepdims=True))
        odds = softmax(logits + np.maximum(sway, -_MOST_SWAY))
    return odds


def _middle(crops: Picture) -> Picture:
    """3 x N x pixels: the inside of each face, at half size."""
    half = cv2.resize(crops.reshape(-1, CROP_WIDTH, 3), None, fx=0.5, fy=0.5)
    planes = np.array(cv2.split(half), np.uint8).reshape(3, len(crops), CROP_HEIGHT // 2, -1)
    return planes[..., 4:-4, 4:-4].reshape(3, len(crops), -1)


def _lightest(middle: Picture) -> Floats:
    """The mean of the lighter half, which leaves out the ink and is not swayed by a glint."""
    light = middle >= middle.mean(axis=2, keepdims=True, dtype=np.float32)
    total = (middle * light).sum(axis=2, dtype=np.float32)
    return np.asarray(total / light.sum(axis=2, dtype=np.float32) + 1)


def _hues(crops: Picture) -> Floats:
    """What the ink takes from each channel, as a direction, which blur and glare keep."""
    middle = _middle(crops)
    taken = 1 - middle / _lightest(middle)[..., None]
    depth = taken.max(axis=0)
    hues = (taken * (depth > _INKED * depth.max(axis=1, keepdims=True))).sum(axis=2).T
    return np.asarray(hues / (np.linalg.norm(hues, axis=1, keepdims=True) + 1e-6), np.float32)
