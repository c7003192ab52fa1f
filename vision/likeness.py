"""Tiles of one set are alike. A candidate of another size or body colour is likely no tile."""

import numpy as np

from vision.eye import Sightings
from vision.inks import bodies
from vision.poses import distances, sizes
from vision.reading import Floats

_WITNESSES = 3  # sure tiles that it takes to say what is usual
# Both are natural logarithms of a ratio to what is usual; beyond them, doubt begins.
_SIZE_LEEWAY, _TINT_LEEWAY = 0.2, 0.3
_STEEPNESS = 30  # logits lost for each unit beyond the leeway
_OVERLAP = 1.15  # half-axes between centres; tiles that only touch are 2 apart


def presence(seen: Sightings, *, rack: bool) -> Floats:
    """For each candidate, the odds that it is one of this picture's tiles."""
    belief = _logit(seen.scores) * 1.5 + _logit(seen.tile_odds) * 0.7
    sure = belief > 3
    if sure.sum() >= _WITNESSES:
        misfit = np.maximum(np.abs(_size_misfit(seen.poses, sure, rack)) - _SIZE_LEEWAY, 0)
        belief -= _STEEPNESS * misfit + np.minimum(_STEEPNESS * _tint_misfit(seen, sure), 4)
    close = distances(seen.poses, seen.poses[:, 0]) < _OVERLAP
    belief[((close | close.T) & (belief[None] > belief[:, None])).any(axis=1)] = -20
    return np.asarray(1 / (1 + np.exp(-np.clip(belief, -20, 20))), np.float32)


def _logit(odds: Floats) -> Floats:
    bounded = np.clip(odds, 1e-6, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))


def _size_misfit(poses: Floats, sure: np.ndarray, rack: bool) -> Floats:
    """Under perspective, size changes evenly across the picture: fit that, ignoring outliers.

    A rack is nearer than the table behind it, so there the largest tiles say what is usual.
    """
    size = np.log(sizes(poses))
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
