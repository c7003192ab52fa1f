"""What the detector trains on, and its loss."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.render.paint import Array, Rng, log_uniform
from datasets.train.shards import DECOY, Sample
from vision.outputs import STRIDE, cell_centres, encode_poses
from vision.poses import distances, mirrored, seen_from

BATCH = 16
_SIDE = 176  # pixels
_CELLS = cell_centres(*np.indices((_SIDE // STRIDE,) * 2)).reshape(-1, 2)
# In half-axes from a tile's middle: cells within the first must fire, those within the second may.
_CORE, _HALO = 0.48, 0.78
# Shares of the numeral: above the first a tile must be found, below the second it must not be.
_SHOWN, _HIDDEN = 0.8, 0.25
_HALF_COVERED = 0.95, 1.6  # half-axes from its middle to that of the tile on top
_POSE_WEIGHTS = torch.tensor([1, 1, 1.5, 1.5, 3, 3, 2])


def _to_find(sample: Sample) -> tuple[Array, Array]:
    """A tile that another half covers must be found, so that it can at least be warned of."""
    poses, shown = sample.poses[sample.faces != DECOY], sample.shown[sample.faces != DECOY]
    away = distances(poses, poses[:, 0]) + 9 * np.eye(len(poses))
    nearest = away.min(axis=1, initial=9)
    shown = np.where((nearest > _HALF_COVERED[0]) & (nearest < _HALF_COVERED[1]), 1, shown)
    return poses[shown > _HIDDEN], shown[shown > _HIDDEN]


def example(sample: Sample, rng: Rng) -> tuple[Array, Array, Array, Array]:
    """A window of the picture and, for each cell, its score (-1: any), pose and pose's weight."""
    scale, side = log_uniform(rng, 0.66, 1.1), len(sample.picture)
    span = min(round(_SIDE / scale), side)
    left, top = (np.clip(rng.normal(0.5, 0.3, 2), 0, 1) * (side - span)).astype(int)
    picture: Array = cv2.resize(
        sample.picture[top : top + span, left : left + span], (_SIDE, _SIDE)
    )
    poses, shown = _to_find(sample)
    poses[:, 0] += 0.5 - np.array([left, top])
    poses *= _SIDE / span
    poses[:, 0] -= _SIDE / 2
    for axis in (0, 1):
        if rng.random() < 0.3:
            picture, poses = cv2.flip(picture, 1 - axis), mirrored(poses)
            poses[:, :, axis] *= -1
    if rng.random() < 0.3:
        picture, poses = cv2.transpose(picture), mirrored(poses[:, :, ::-1])
    poses[:, 0] += _SIDE / 2 - 0.5
    mixing = np.eye(3) * rng.uniform(0.75, 1.15) + rng.normal(0, 0.025, (3, 3))
    return cv2.transform(picture, mixing), *_targets(poses, shown)


def _targets(poses: Array, shown: Array) -> tuple[Array, Array, Array]:
    scores, weights = np.zeros((2, len(_CELLS)), np.float32)
    if not len(poses):
        return scores, np.zeros((len(_CELLS), 7), np.float32), weights
    away = np.linalg.norm(seen_from(poses, _CELLS), axis=0)
    whole = (shown >= _SHOWN) & ((poses[:, 0] >= 2) & (poses[:, 0] <= _SIDE - 6)).all(axis=1)
    away[np.flatnonzero(whole), away[whole].argmin(axis=1)] = 0  # every tile has a cell
    owner, nearest = away.argmin(axis=0), away.min(axis=0)
    scores[nearest < _HALO] = -1
    scores[(nearest < _CORE) & whole[owner]] = 1
    weights[nearest < _HALO] = 0.3
    weights[scores == 1] = 1
    weights /= np.maximum(np.bincount(owner, weights, len(poses)), 1)[owner]
    return scores, encode_poses(poses[owner], _CELLS), weights


def loss(network: nn.Module, samples: Sequence[Sample], rng: Rng) -> Tensor:
    examples = [example(sample, rng) for sample in samples]
    pictures, scores, codes, weights = (
        torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True)
    )
    cells = network(pictures).float().flatten(2).transpose(1, 2)
    logits, truth = cells[..., 0], scores.clamp(min=0)
    surprise = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    focus = (logits.sigmoid() - truth).abs()
    finding = (surprise * focus * (scores >= 0)).sum() / truth.sum().clamp(min=20)
    error = functional.smooth_l1_loss(cells[..., 1:], codes, reduction="none", beta=0.05)
    placing = ((error * _POSE_WEIGHTS).sum(dim=2) * weights).sum() / weights.sum().clamp(min=10)
    total: Tensor = 3 * finding + placing
    return total
