"""Fitting a profile to lessons, in numpy: a correction to the classifier's last layer."""

from dataclasses import dataclass

import cv2
import numpy as np

from engine.tiles import FACES, NUMBERS, Colour
from vision.classification import CROP_HEIGHT, CROP_WIDTH, Classifier
from vision.outputs import SHAPES, SYMBOLS, softmax
from vision.reading import Floats, Picture
from vision.teaching.profile import Lessons, Profile

_VIEWS = 20  # of each lesson, as other light and a worse camera would show it
_FOLDS = 3
_STEPS = 150
_RESTRAINT = 2e-3  # pulls the correction towards none
_NOISE = 0.002  # a loss of accuracy this small is chance
_NUMBERS = np.array([tile.number for tile in FACES])


@dataclass(frozen=True)
class Taught:
    """Accuracies are on spoilt views of tiles that were kept out of the fit."""

    profile: Profile
    before: float
    after: float

    @property
    def is_worse(self) -> bool:
        return self.after < self.before - _NOISE


@dataclass(frozen=True, eq=False)
class _Views:
    features: Floats
    logits: Floats  # shapes, then colours
    truth: Floats  # ones and zeros, likewise; a joker has no colour

    def __getitem__(self, chosen: np.ndarray) -> "_Views":
        return _Views(self.features[chosen], self.logits[chosen], self.truth[chosen])

    def probabilities(self, weights: Floats) -> Floats:
        logits = self.logits + self.features @ weights
        inked = self.truth[:, SHAPES:].sum(axis=1, keepdims=True)
        return np.hstack([softmax(logits[:, :SHAPES]), softmax(logits[:, SHAPES:]) * inked])

    def right(self, weights: Floats) -> int:
        return int((np.abs(self.probabilities(weights) - self.truth).max(axis=1) < 0.5).sum())

    def fit(self) -> Floats:
        """Gradient descent with momentum on the cross-entropy."""
        weights = np.zeros((self.features.shape[1], self.logits.shape[1]), np.float32)
        if not len(self.features):
            return weights
        speed, scale = weights.copy(), float((self.features**2).sum(axis=1).mean())
        for _ in range(_STEPS):
            slope = (
                self.features.T @ (self.probabilities(weights) - self.truth) / len(self.features)
            )
            speed = 0.9 * speed - 8 * (slope / scale + _RESTRAINT * weights)
            weights += speed
        return weights


def teach(classifier: Classifier, lessons: Lessons) -> Taught:
    views = _views(classifier, lessons)
    weights = views.fit()
    # Laid out in order, each number and each colour then has tiles in several folds.
    folds = np.repeat(np.arange(len(lessons)) % _FOLDS, _VIEWS)
    after = sum(views[folds == f].right(views[folds != f].fit()) for f in range(_FOLDS))
    before = views.right(np.zeros_like(weights))
    profile = Profile(lessons, weights, classifier.network.digest)
    return Taught(profile, before / len(folds), after / len(folds))


def _views(classifier: Classifier, lessons: Lessons) -> _Views:
    rng = np.random.default_rng(0)
    crops = np.stack([_spoilt(crop, rng) for crop in lessons.crops for _ in range(_VIEWS)])
    crops[1::2] = crops[1::2, ::-1, ::-1]
    shapes, colours, _, features = classifier.outputs(crops)
    faces, each = np.repeat(lessons.faces, _VIEWS), np.arange(len(crops))
    truth = np.zeros((len(crops), SHAPES + len(Colour)), np.float32)
    truth[each, _NUMBERS[faces] + SYMBOLS * (each % 2)] = 1
    numbered = _NUMBERS[faces] > 0
    truth[each[numbered], SHAPES + faces[numbered] // len(NUMBERS)] = 1
    return _Views(features, np.hstack([shapes, colours]), truth)


def _spoilt(crop: Picture, rng: np.random.Generator) -> Picture:
    middle = np.array([CROP_WIDTH - 1, CROP_HEIGHT - 1]) / 2
    bend = np.eye(2) + rng.normal(0, 0.04, (2, 2))
    warp = np.column_stack([bend, middle - bend @ middle + rng.normal(0, 0.9, 2)])
    bent = cv2.warpAffine(crop, warp, (CROP_WIDTH, CROP_HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    soft = cv2.GaussianBlur(bent, (0, 0), rng.uniform(0.2, 1.1)).astype(np.float32)
    grey = soft.mean(axis=2, keepdims=True)
    lamp = rng.uniform(0.6, 1.1) * np.exp(rng.uniform(-0.15, 0.3) * np.array([-1, -0.4, 0]))
    lit = (grey + (soft - grey) * rng.uniform(0.75, 1.2) + rng.uniform(0, 25)) * lamp
    return np.asarray(np.clip(lit + rng.normal(0, rng.uniform(0, 5), lit.shape), 0, 255), np.uint8)
