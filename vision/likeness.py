"""Tiles of one set are alike. A lone candidate, or one of another size or tint, may be none."""

import numpy as np

from vision.eye import Sightings
from vision.inks import bodies
from vision.outputs import logit
from vision.poses import beside, distances, sizes, widths
from vision.reading import Floats

# Beliefs are logits. Most tiles start above 10; keys and print that get this far, below 6.
_SURE, _PLAIN = 5, 7.5
_DETECTOR_SAY, _CLASSIFIER_SAY = 1.5, 0.7  # how much each one's own logit counts
_IN_ROW, _ALONE = 1, -3.5
_CERTAIN = 20
_NONE_PLAIN = -4  # a picture of tiles has at least one that is beyond doubt
_WITNESSES = 3  # sure tiles that it takes to say what is usual
# Both are natural logarithms of a ratio to what is usual; beyond them, doubt begins.
_SIZE_LEEWAY, _TINT_LEEWAY = 0.2, 0.3
_STEEPNESS = 30  # logits lost for each unit beyond the leeway
_MOST_FOR_TINT = 4  # logits; a tile from another set, standing in for a lost one, is still a tile
_OVERLAP = 1.15  # half-axes between centres; tiles that only touch are 2 apart


def presence(seen: Sightings, *, rack: bool) -> Floats:
    """For each candidate, the odds that it is one of this picture's tiles."""
    belief = logit(seen.scores) * _DETECTOR_SAY + logit(seen.tile_odds) * _CLASSIFIER_SAY
    sure = belief > _SURE
    in_row = beside(seen.poses[belief > _SURE - 1], seen.poses).any(axis=0)
    belief += np.where(in_row, _IN_ROW, _ALONE) + (0 if belief.max() > _PLAIN else _NONE_PLAIN)
    if sure.sum() >= _WITNESSES:
        misfit = np.maximum(np.abs(_size_misfit(seen.poses, sure, rack)) - _SIZE_LEEWAY, 0)
        tint = np.minimum(_STEEPNESS * _tint_misfit(seen, sure), _MOST_FOR_TINT)
        belief -= _STEEPNESS * misfit + tint
    close = distances(seen.poses, seen.poses[:, 0]) < _OVERLAP
    rank = np.argsort(np.argsort(belief))
    belief[((close | close.T) & (rank[None] > rank[:, None])).any(axis=1)] = -_CERTAIN
    return np.asarray(1 / (1 + np.exp(-np.clip(belief, -_CERTAIN, _CERTAIN))), np.float32)


def _size_misfit(poses: Floats, sure: np.ndarray, rack: bool) -> Floats:
    """Under perspective, size changes evenly across the picture: fit that, ignoring outliers.

    A rack is nearer than the table behind it, so there the largest tiles say what is usual.
    Its rows hide each other's feet, so there only width counts.
    """
    size = np.log(widths(poses) if rack else sizes(poses))
    usual = np.median(np.sort(size[sure])[-5:] if rack else size[sure])
    fitting = sure & (np.abs(size - usual) < (0.25 if rack else 0.45))
    if not fitting.any():
        return np.zeros_like(size)
    places = (poses[:, 0] - poses[fitting, 0].mean(axis=0)) / np.exp(usual)
    terms, weights = np.column_stack([np.ones(len(size)), places]), fitting.astype(float)
    for _ in range(3):
        weighted = terms.T * weights
        slope = np.linalg.solve(weighted @ terms + np.diag([1e-6, 3, 3]), weighted @ size)
        misfit = size - terms @ slope
        weights = (fitting if rack else sure) / (1 + (misfit / 0.1) ** 2)
    return np.asarray(misfit, np.float32)


def _tint_misfit(seen: Sightings, sure: np.ndarray) -> Floats:
    """Shadows change a body's brightness, but hardly its tint."""
    body = np.log(bodies(seen.crops))
    tint = body - body.mean(axis=1, keepdims=True)
    away = np.linalg.norm(tint - np.median(tint[sure], axis=0), axis=1)
    return np.asarray(np.maximum(away - _TINT_LEEWAY, 0), np.float32)
