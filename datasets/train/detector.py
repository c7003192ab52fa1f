"""What the detector trains on, and its loss."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.render.paint import Array, Rng, log_uniform
from datasets.train.shards import DECOY, Sample
from vision.outputs import MARKS, PIECE, POSE, STRIDE, cell_centres, encode_poses
from vision.poses import distances, mirrored, seen_from, sizes

BATCH = 16
_SIDE = 176  # pixels
_CELLS = cell_centres(*np.indices((_SIDE // STRIDE,) * 2)).reshape(-1, 2)
# In half-axes from a tile's middle: cells within the first must fire, those within the second may.
_CORE, _HALO = 0.48, 0.78
# Shares of the numeral: above the first a tile must be found, below the second it must not be.
_SHOWN, _HIDDEN = 0.8, 0.25
_COVERED = 0.7  # likewise; below it, what shows of a tile under another is a piece
_ON_TOP = 1.1  # half-axes to the middle of another tile, within which one find will do for both
_POSE_WEIGHTS = torch.tensor([1, 1, 1.5, 1.5, 3, 3, 2])
_MARK_WEIGHTS = torch.tensor([3, 1])  # stacked, racked
# Shares of a face under or over another: below the first they only touch; between the next two
# the overlap must be told of; beyond the last, too little of the lower one shows.
_TOUCHING, _OVERLAPPING = 0.08, (0.2, 0.86)
_SPOTS = np.array([[1, x, y] for x in (-0.8, -0.4, 0, 0.4, 0.8) for y in np.arange(-5, 6, 2) / 6])
_PIECING = 45.0  # in the loss
_PIECE_WEIGHT = 3  # more for a cell that shows one, as they are rare and easily missed
_RIM = 14  # pixels from a window's edge, within which the other tile may be out of sight
_ANY = -1


@cache
def _to_find(sample: Sample) -> tuple[Array, Array, Array]:
    """The poses, the share shown of each numeral, and N x 2 marks: stacked, racked."""
    is_tile = sample.faces != DECOY
    poses, shown, size = sample.poses[is_tile], sample.shown[is_tile], sizes(sample.poses)
    if not len(poses):
        return poses, shown, np.empty((0, 2))
    inside = distances(sample.poses, (_SPOTS @ poses).reshape(-1, 2)) < 1
    shares = inside.reshape(len(size), len(poses), -1).mean(axis=2)
    shares[is_tile] *= 1 - np.eye(len(poses))
    shares *= size[:, None] < 1.3 * size[is_tile]  # a tile on a score pad lies on no tile
    # A decoy of its own size may be a tile's back, which looks like the foot of a face.
    stacked = np.where(shares.max(axis=0) < _TOUCHING, 0, _ANY)
    most, racked = shares[is_tile].max(axis=0), sample.racked[is_tile]
    stacked[(most > _OVERLAPPING[0]) & (most < _OVERLAPPING[1]) & ~racked] = 1
    close = distances(poses, poses[:, 0]) + 9 * np.eye(len(poses)) < _ON_TOP
    shown = np.where(np.triu(close).any(axis=1), np.minimum(shown, 0.5), shown)
    return poses, shown, np.c_[stacked, racked]


def example(sample: Sample, rng: Rng) -> tuple[Array, ...]:
    """A window of the picture and, for each cell, its piece, score, pose, marks and weight."""
    scale, side = log_uniform(rng, 0.66, 1.1), len(sample.picture)
    span = min(round(_SIDE / scale), side)
    poses, shown, marks = (each.copy() for each in _to_find(sample))
    corner = rng.normal(0.5, 0.3, 2) * (side - span)
    if len(stacks := poses[marks[:, 0] == 1, 0]) and rng.random() < 0.7:  # they are few
        corner = rng.choice(stacks) - rng.uniform(0.25, 0.75, 2) * span
    left, top = corner.clip(0, side - span).astype(int)
    picture: Array = cv2.resize(
        sample.picture[top : top + span, left : left + span], (_SIDE, _SIDE)
    )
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
    if rng.random() < 0.15:
        picture = _under_a_dim_lamp(picture, rng)
    elif rng.random() < 0.1:  # as in a dithered picture, or from a sensor that is not cleaned up
        grain = rng.standard_normal((_SIDE, _SIDE, 3), np.float32) * np.float32(rng.uniform(3, 22))
        picture = cv2.add(picture, grain, dtype=cv2.CV_8U)
    mixing = np.eye(3) * rng.uniform(0.75, 1.15) + rng.normal(0, 0.025, (3, 3))
    pieces, found = _pieces(poses, shown, marks[:, 0] == 1), shown > _HIDDEN
    return (
        cv2.transform(picture, mixing),
        pieces,
        *_targets(poses[found], shown[found], marks[found]),
    )


def _under_a_dim_lamp(picture: Array, rng: Rng) -> Array:
    """And brightened again, as the reader does. The grain hides the seams between tiles."""
    warmth, level = rng.uniform(0, 0.8), rng.uniform(0.45, 0.9)
    dim = cv2.transform(picture, np.diag(level * np.exp([-warmth, -warmth / 2.6, 0])))
    grain = rng.standard_normal((_SIDE, _SIDE, 3), np.float32) * np.float32(rng.uniform(2, 7))
    dim = cv2.add(cv2.GaussianBlur(dim, (0, 0), rng.uniform(0.3, 0.9)), grain, dtype=cv2.CV_8U)
    jpeg = cv2.imencode(".jpg", dim, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(65, 95))])[1]
    return cv2.convertScaleAbs(np.asarray(cv2.imdecode(jpeg, 1)), alpha=rng.uniform(1, 1.2 / level))


def _pieces(poses: Array, shown: Array, stacked: Array) -> Array:
    """Cells x 2: how much of each shows a tile that lies under another, or mostly beyond the
    window; and its weight, which is none where a hand may hide one."""
    depths = (1 - distances(poses, _CELLS)) * sizes(poses)[:, None] / (2 * STRIDE)
    shares, whole = np.clip(depths + 0.5, 0, 1), shown >= _SHOWN
    beyond = (np.abs(poses[:, 0] - _SIDE / 2) > _SIDE / 2).any(axis=1)
    under = stacked & (shown < _COVERED)
    pieces, found = (
        np.minimum(shares[some].sum(axis=0), 1)
        for some in (under | whole & beyond, whole & ~beyond)
    )
    pieces *= 1 - found
    weights = (1 + _PIECE_WEIGHT * pieces) * ~shares[~whole & ~under].any(axis=0)
    return np.stack([pieces, weights], axis=1, dtype=np.float32)


def _targets(poses: Array, shown: Array, marks: Array) -> tuple[Array, ...]:
    scores, weights = np.zeros((2, len(_CELLS)), np.float32)
    if not len(poses):
        return scores, *(np.zeros((len(_CELLS), count), np.float32) for count in (7, 2)), weights
    marks[(np.abs(poses[:, 0] - _SIDE / 2) > _SIDE / 2 - _RIM).any(axis=1)] = _ANY
    away = np.linalg.norm(seen_from(poses, _CELLS), axis=0)
    whole = (shown >= _SHOWN) & ((poses[:, 0] >= 2) & (poses[:, 0] <= _SIDE - 6)).all(axis=1)
    away[np.flatnonzero(whole), away[whole].argmin(axis=1)] = 0  # every tile has a cell
    owner, nearest = away.argmin(axis=0), away.min(axis=0)
    scores[nearest < _HALO] = _ANY
    scores[(nearest < _CORE) & whole[owner]] = 1
    weights[nearest < _HALO] = 0.3
    weights[scores == 1] = 1
    weights /= np.maximum(np.bincount(owner, weights, len(poses)), 1)[owner]
    return scores, encode_poses(poses[owner], _CELLS), marks[owner].astype(np.float32), weights


def loss(network: nn.Module, samples: Sequence[Sample], rng: Rng) -> Tensor:
    examples = [example(sample, rng) for sample in samples]
    pictures, pieces, scores, codes, marks, weights = (
        torch.from_numpy(np.stack(part)) for part in zip(*examples, strict=True)
    )
    cells = network(pictures).float().flatten(2).transpose(1, 2)
    logits, truth = cells[..., 0], scores.clamp(min=0)
    surprise = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    focus = (logits.sigmoid() - truth).abs()
    finding = (surprise * focus * (scores >= 0)).sum() / truth.sum().clamp(min=20)
    error = functional.smooth_l1_loss(cells[..., POSE], codes, reduction="none", beta=0.05)
    marking = functional.binary_cross_entropy_with_logits(
        cells[..., MARKS], marks.clamp(min=0), (marks >= 0) * _MARK_WEIGHTS, reduction="none"
    )
    each = (error * _POSE_WEIGHTS).sum(dim=2) + marking.sum(dim=2)
    placing = (each * weights).sum() / weights.sum().clamp(min=10)
    piecing = functional.binary_cross_entropy_with_logits(
        cells[..., PIECE], pieces[..., 0], pieces[..., 1]
    )
    total: Tensor = 3 * finding + placing + _PIECING * piecing
    return total
