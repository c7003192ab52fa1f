"""What the classifier trains on, and its loss."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from datasets.render.paint import Array, Rng
from datasets.train.shards import DECOY, Sample
from engine.tiles import FACES, NUMBERS
from vision.classification import crop
from vision.outputs import MIRRORED, NO_TILE, NUDGE_UNIT, SIDEWAYS, SYMBOLS
from vision.poses import half_turned, mirrored, nudged, quarter_turned

BATCH = 48  # pictures
_CROPS = 4  # from each
_ANY = -100  # cross_entropy ignores this class
# Shares of the numeral: above the first a tile must be read, below the second it is no tile.
_SHOWN, _HIDDEN = 0.8, 0.55
_NUMBERS = np.array([tile.number for tile in FACES])
_LOPSIDED = (2, 3, 4, 5, 6, 7, 9, 10, 12, 13)  # numbers that a mirror changes


def _stray(sample: Sample, rng: Rng) -> Array:
    """A pose that holds no tile: a false find, a decoy, a covered tile, a seam, or just table."""
    unread = np.flatnonzero((sample.faces == DECOY) | (sample.shown < _HIDDEN))
    unread = unread[(np.abs(sample.poses[unread, 0] / len(sample.picture) - 0.5) < 0.5).all(axis=1)]
    tiles = sample.poses[sample.shown >= _HIDDEN]
    for _ in range(5):
        kind = rng.random()
        if len(sample.hard_negatives) and rng.random() < 0.7:
            pose = sample.hard_negatives[rng.integers(len(sample.hard_negatives))]
        elif kind < 0.35 and len(unread):
            pose = sample.poses[rng.choice(unread)].copy()
            if np.abs(pose[1:]).max() > 45:  # a tile-sized part of a large thing
                pose = _anywhere(pose[0] + rng.uniform(-0.9, 0.9, 2) @ pose[1:], rng)
        elif kind < 0.6 and len(tiles):
            pose = tiles[rng.integers(len(tiles))].copy()
            pose[0] += pose[rng.integers(1, 3)] * rng.uniform(0.8, 1.2) * rng.choice((-1, 1))
        else:
            pose = _anywhere(rng.uniform(0, len(sample.picture), 2), rng)
        places = (tiles[:, 0] - pose[0]) @ np.linalg.inv(pose[1:])
        if not (np.abs(places).max(axis=1) < 0.7).any():
            return np.asarray(pose)
    return _anywhere(np.full(2, -100), rng)


def _anywhere(centre: Array, rng: Rng) -> Array:
    right = rng.uniform(8, 28) * np.exp(1j * rng.uniform(0, 2 * np.pi))
    down = right * 1j * rng.uniform(1, 1.6)
    return np.array([centre, (right.real, right.imag), (down.real, down.imag)], np.float32)


def _misplaced(poses: Array, rng: Rng) -> Array:
    """As the detector would give them: most nearly right, some well off."""
    count = len(poses)
    spread = np.where(rng.random(count) < 0.75, 0.05, 0.13)[:, None, None]
    nudges = np.clip(rng.normal(0, 1, (count, 3, 2)), -2.3, 2.3) * spread * [[1.3], [1], [0.9]]
    turn = rng.normal(0, 1, count) * spread[:, 0, 0]
    nudges[:, 1, 1] += turn * 0.7
    nudges[:, 2, 0] -= turn * 1.4
    return nudged(poses, nudges.astype(np.float32))


def examples(samples: Sequence[Sample], rng: Rng) -> tuple[Array, Array, Array, Array]:
    """Crops, and for each its shape, its colour and the nudge that would centre it."""
    chosen, faces_seen = [], []
    for sample in samples:
        readable = np.flatnonzero(sample.shown >= _SHOWN)
        tile_share = 0.82 if len(sample.hard_negatives) else 0.95
        count = min(len(readable), int(rng.binomial(_CROPS, tile_share)))
        picks = rng.choice(readable, count, replace=False)
        chosen += [*sample.poses[picks], *(_stray(sample, rng) for _ in range(_CROPS - count))]
        faces_seen += [*sample.faces[picks], *[DECOY] * (_CROPS - count)]
    poses, faces = np.array(chosen, np.float32), np.array(faces_seen)
    is_tile, odd = faces != DECOY, rng.random(len(faces))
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
    shapes = np.select([~is_tile, sideways, backwards], [NO_TILE, SIDEWAYS, MIRRORED], upright)
    colours = np.where(is_tile & (_NUMBERS[faces] > 0), faces // len(NUMBERS), _ANY)
    placed = _misplaced(poses, rng)
    nudges = ((poses - placed) @ np.linalg.inv(placed[:, 1:])).reshape(-1, 6) / NUDGE_UNIT
    each = zip(samples, placed.reshape(-1, _CROPS, 3, 2), strict=True)
    return (
        np.concatenate([crop(sample.picture, own) for sample, own in each]),
        shapes,
        colours,
        nudges,
    )


def _glossy(crops: Tensor, rng: Rng) -> Tensor:
    """Ink is glossy, so black takes a tinge of blue from a window and of brown from a lamp."""
    count, height, width, _ = crops.shape
    warmth = rng.uniform(-0.42, 0.42, (count, 1))
    tinge = 1 + warmth * (-1, -0.1, 1) + rng.normal(0, 0.04, (count, 3))
    strength = 0.42 * rng.random((count, 1)) ** 2 * (rng.random((count, 1)) < 0.7)
    patches = torch.from_numpy(rng.uniform(0.3, 1.5, (count, 1, 5, 4))).float()
    uneven = functional.interpolate(patches, (height, width), mode="bilinear")[:, 0, :, :, None]
    pixels = crops.float()
    body = pixels[:, 8:-8:4, 8:-8:4].amax(dim=(1, 2), keepdim=True)
    sheen = torch.from_numpy(strength * tinge).float()[:, None, None] * uneven
    return torch.addcmul(pixels, sheen, (body - pixels).clamp(min=0))


def _faded(pixels: Tensor, rng: Rng) -> Tensor:
    """Vary saturation and contrast, so that a crop seen again is not the same crop."""
    vivid, contrast = torch.from_numpy(rng.uniform(0.8, 1.15, (2, len(pixels), 1, 1, 1))).float()
    grey = pixels[..., 1:2]
    level = grey.mean(dim=(1, 2), keepdim=True)
    return torch.clamp((grey + (pixels - grey) * vivid - level) * contrast + level, 0, 255)


def loss(network: nn.Module, samples: Sequence[Sample], rng: Rng) -> Tensor:
    crops, shapes, colours, nudges = map(torch.from_numpy, examples(samples, rng))
    shape, colour, nudge, _ = (
        output.float() for output in network(_faded(_glossy(crops, rng), rng))
    )
    centring = functional.smooth_l1_loss(nudge, nudges.float(), reduction="none", beta=0.3)
    inks = functional.cross_entropy(colour, colours, reduction="none")
    rest = inks + 0.4 * centring.mean(dim=1) * (shapes < NO_TILE)
    total: Tensor = functional.cross_entropy(shape, shapes) + rest.mean()
    return total
