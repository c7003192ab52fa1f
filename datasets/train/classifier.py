"""What the classifier trains on, and its loss."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.render.paint import Array, Rng, pick
from datasets.train.shards import DECOY, Sample
from engine.tiles import FACES, NUMBERS
from vision.classification import crop
from vision.network import Network
from vision.outputs import COVERED, MIRRORED, NO_TILE, NUDGE_UNIT, SIDEWAYS, SYMBOLS
from vision.poses import distances, half_turned, mirrored, nudged, quarter_turned

BATCH = 56  # pictures
_CROPS = 4  # from each; half as many from one with no tiles
_IN_A_STEP = 192  # crops. PyTorch plans anew for each size, so every step has the same.
_ANY = -100  # cross_entropy ignores this class
# Shares of the numeral: above the first a tile must be read, and below the second it must not be.
# With less than the third, there is no tile to be seen.
_SHOWN, _PARTLY, _HIDDEN = 0.82, 0.7, 0.2
_A_COVERED_TILE = -2  # in place of an index into FACES, like DECOY
_NUMBERS = np.array([tile.number for tile in FACES])
_LOPSIDED = (2, 3, 4, 5, 6, 7, 9, 10, 12, 13)  # numbers that a mirror changes
_SOFTENING = 3.0  # the temperature of distillation; reading relies on odds as long as 1 in 10,000
_TEACHER_SAY = 0.5  # in the loss, against the labels' 1


def _stray(sample: Sample, rng: Rng) -> tuple[Array, int]:
    """A pose with no tile to read: a false find, a decoy, a covered tile, a seam, or just table."""
    inside = (np.abs(sample.poses[:, 0] / len(sample.picture) - 0.5) < 0.5).all(axis=1)
    unread = np.flatnonzero((sample.shown < _PARTLY) & inside)
    covered = unread[sample.shown[unread] >= _HIDDEN]
    tiles = sample.poses[sample.shown >= _HIDDEN]
    for _ in range(5):
        kind, own = rng.random(), 0
        if len(covered) and rng.random() < 0.55:
            pose, own = sample.poses[pick(rng, covered.tolist())], 1
        elif len(sample.hard_negatives) and rng.random() < 0.55:
            pose = sample.hard_negatives[rng.integers(len(sample.hard_negatives))]
        elif kind < 0.6 and len(unread):
            pose = sample.poses[pick(rng, unread.tolist())]
            if np.abs(pose[1:]).max() > 45:  # a tile-sized part of a large thing
                pose = _anywhere(pose[0] + rng.uniform(-0.9, 0.9, 2) @ pose[1:], rng)
        elif kind < 0.85 and len(tiles):
            pose = tiles[rng.integers(len(tiles))].copy()
            pose[0] += pose[rng.integers(1, 3)] * rng.uniform(0.8, 1.2) * pick(rng, (-1, 1))
        else:
            pose = _anywhere(rng.uniform(0, len(sample.picture), 2), rng)
        if np.count_nonzero(distances(pose[None], tiles[:, 0]) < 0.7) == own:
            return np.asarray(pose), _A_COVERED_TILE if own else DECOY
    return _anywhere(np.full(2, -100), rng), DECOY


def _anywhere(centre: Array, rng: Rng) -> Array:
    right = rng.uniform(8, 28) * np.exp(1j * rng.uniform(0, 2 * np.pi))
    down = right * 1j * rng.uniform(1, 1.6)
    return np.array([centre, (right.real, right.imag), (down.real, down.imag)], np.float32)


def _misplaced(poses: Array, flipped: Array, rng: Rng) -> Array:
    """As the detector would give them: most nearly right, some well off.

    A line or a shadow across a tile's foot can pass for its edge. The numeral then seems to lie in
    the middle, and its place no longer tells a 6 from a 9.
    """
    count = len(poses)
    spread = np.where(rng.random(count) < 0.75, 0.05, 0.13)[:, None, None]
    nudges = np.clip(rng.normal(0, 1, (count, 3, 2)), -2.3, 2.3) * spread * [[1.3], [1], [0.9]]
    turn = rng.normal(0, 1, count) * spread[:, 0, 0]
    nudges[:, 1, 1] += turn * 0.7
    nudges[:, 2, 0] -= turn * 1.4
    foot_lost = rng.uniform(0.1, 0.28, count) * (rng.random(count) < 0.07)
    nudges[:, 0, 1] += np.where(flipped, foot_lost, -foot_lost)
    nudges[:, 2, 1] -= foot_lost
    return nudged(poses, nudges.astype(np.float32))


def examples(samples: Sequence[Sample], rng: Rng) -> tuple[Array, Array, Array, Array]:
    """Crops, and for each its shape, its colour and the nudge that would centre it."""
    chosen, ends = list[tuple[Array, int]](), []
    for sample in samples:
        readable = np.flatnonzero(sample.shown >= _SHOWN)
        tile_share = 0.84 if len(sample.hard_negatives) or (sample.shown < _PARTLY).any() else 0.95
        count = min(len(readable), int(rng.binomial(_CROPS, tile_share)))
        picks = rng.choice(readable, count, replace=False)
        chosen += zip(sample.poses[picks], sample.faces[picks], strict=True)
        chosen += (_stray(sample, rng) for _ in range(_CROPS - count if count else _CROPS // 2))
        ends.append(len(chosen))
    poses, faces = map(np.array, zip(*chosen, strict=True))
    is_tile, odd = faces >= 0, rng.random(len(faces))
    flipped = rng.random(len(faces)) < 0.5
    sideways = is_tile & (odd < 0.025)
    backwards = (odd > 0.965) & is_tile & np.isin(_NUMBERS[faces], _LOPSIDED)
    for where, change in (
        (flipped, half_turned),
        (sideways, quarter_turned),
        (backwards, mirrored),
    ):
        poses[where] = change(poses[where])
    upright = _NUMBERS[faces] + SYMBOLS * flipped
    kinds = faces == DECOY, faces == _A_COVERED_TILE, sideways, backwards
    shapes = np.select(kinds, [NO_TILE, COVERED, SIDEWAYS, MIRRORED], upright)
    colours = np.where(is_tile & (_NUMBERS[faces] > 0), faces // len(NUMBERS), _ANY)
    placed = _misplaced(poses, flipped, rng)
    nudges = ((poses - placed) @ np.linalg.inv(placed[:, 1:])).reshape(-1, 6) / NUDGE_UNIT
    each = zip(samples, np.split(placed, ends[:-1]), strict=True)
    return (
        np.concatenate([crop(sample.picture, own) for sample, own in each]),
        shapes,
        colours,
        nudges,
    )


def _relit(crops: Array, rng: Rng) -> Array:
    """So that a crop seen again is not the same crop: its saturation, contrast and colour vary.

    Ink is glossy, too, so black takes a tinge of blue from a window and of brown from a lamp.
    And a low sun yellows the body, while the engraved ink lies in shade and keeps its colour.
    """
    count = len(crops)
    tinge = (
        1 + rng.uniform(-0.42, 0.42, (count, 1)) * (-1, -0.1, 1) + rng.normal(0, 0.04, (count, 3))
    )
    sheen = tinge * 0.42 * rng.random((count, 1)) ** 2 * (rng.random((count, 1)) < 0.6)
    body = crops[:, 8:-8:4, 8:-8:4].max(axis=(1, 2))
    vivid, contrast = rng.uniform(0.8, 1.25, (count, 1, 1)), rng.uniform(0.85, 1.15, (count, 1))
    mixing = vivid * np.eye(3) + (1 - vivid) * np.array([0.11, 0.59, 0.3])
    kept, cast = (1 - sheen) * contrast, np.exp(rng.normal(0, 0.05, (count, 3)))
    # The body keeps its level, and the ink moves towards it.
    changes = np.dstack([mixing * kept[:, None], mixing @ (body * (1 - kept))[..., None]])
    changes *= cast[..., None]
    sunlit = (rng.random(count) < 0.14) & (body[:, 0] > 0.62 * body[:, 2])
    yellowing = rng.uniform(0.2, 0.75, (count, 1)) * sunlit[:, None]
    lost = yellowing * np.c_[np.ones(count), rng.uniform(0, 0.3, count), np.zeros(count)]
    changes *= 1 - lost[..., None]
    changes[:, :, 3] += lost * body * rng.uniform(0.1, 0.5, (count, 1))
    return np.stack([cv2.transform(*each) for each in zip(crops, changes, strict=True)])


def _smeared(crops: Array, rng: Rng) -> Array:
    """Some lose their detail, most of all along one side, as far tiles do in a low view."""
    for at in np.flatnonzero(rng.random(len(crops)) < 0.25):
        across, down = rng.permutation([rng.uniform(0.3, 1), rng.uniform(0.8, 2)])
        crops[at] = cv2.GaussianBlur(crops[at], (0, 0), sigmaX=across, sigmaY=down)
    return crops


def _batch(samples: Sequence[Sample], rng: Rng) -> list[Array]:
    crops, *truths = (
        np.resize(each, (_IN_A_STEP, *each.shape[1:])) for each in examples(samples, rng)
    )
    return [_smeared(_relit(crops, rng), rng), *truths]


def _taught_batch(samples: Sequence[Sample], rng: Rng, teacher: Network) -> list[Array]:
    """A batch and the teacher's answers. Half of it is what the teacher doubts most in two.

    The labels have no part in that choice, so it does not skew the confidence that is learnt.
    """
    both = zip(_batch(samples, rng), _batch(samples, rng), strict=True)
    pictures, *truths = map(np.concatenate, both)
    shape, colour, *_ = teacher(pictures)
    second, best = np.sort(shape)[:, -2:].T
    doubted, others = np.split(np.argsort(best - second), [_IN_A_STEP // 2])
    kept = np.r_[doubted, rng.choice(others, len(doubted), replace=False)]
    return [each[kept] for each in (pictures, *truths, shape, colour)]


def loss(
    network: nn.Module, samples: Sequence[Sample], rng: Rng, teacher: Network | None = None
) -> Tensor:
    """A teacher is a larger classifier, whose doubts tell more of each crop than its label does."""
    batch = _taught_batch(samples, rng, teacher) if teacher else _batch(samples, rng)
    pictures, shapes, colours, nudges, *taught = map(torch.from_numpy, batch)
    shape, colour, nudge, _ = (output.float() for output in network(pictures))
    centring = functional.smooth_l1_loss(nudge, nudges.float(), reduction="none", beta=0.3)
    inks = functional.cross_entropy(colour, colours, reduction="none")
    rest = inks + 0.4 * centring.mean(dim=1) * (shapes < NO_TILE)
    total: Tensor = functional.cross_entropy(shape, shapes) + rest.mean()
    if taught:
        unlike = _unlike(shape, taught[0], shapes) + _unlike(colour, taught[1], colours)
        total = total + _TEACHER_SAY * unlike.mean()
    return total


def _unlike(logits: Tensor, taught: Tensor, truth: Tensor) -> Tensor:
    """For each crop that the teacher reads rightly, the divergence between two softened answers."""
    ours, theirs = (functional.log_softmax(each / _SOFTENING, dim=1) for each in (logits, taught))
    divergence = functional.kl_div(ours, theirs, reduction="none", log_target=True)
    return _SOFTENING**2 * divergence.sum(dim=1) * (taught.argmax(dim=1) == truth)
