"""What the networks' outputs mean. Training and reading both go by this file."""

import numpy as np

from vision.poses import Floats

STRIDE = 8  # pixels between the detector's cells
USUAL_HALF_AXIS = 16.0  # pixels; lengths are coded as logarithms of their share of this
CELL_OUTPUTS = 8  # a score, then a coded pose

# The classifier's "shape": a joker or a number upright, the same upside down, then these.
SYMBOLS = 14
NO_TILE, SIDEWAYS, MIRRORED = 28, 29, 30
SHAPES = 31
NUDGE_UNIT = 0.1  # half-axes


def encode_poses(poses: Floats, cells: Floats) -> Floats:
    """N x 7. A pose and its half turn have one code, as the detector cannot always tell up."""
    right, down = poses[:, 1] @ (1, 1j), poses[:, 2] @ (1, 1j)
    doubled = (down / np.abs(down)) ** 2
    lengths = np.log(np.abs([right, down]) / USUAL_HALF_AXIS)
    shear = np.angle(right / down * 1j)
    offsets = (poses[:, 0] - cells).T / STRIDE
    return np.stack([*offsets, doubled.real, doubled.imag, *lengths, shear], axis=1, dtype="f4")


def decode_poses(codes: Floats, cells: Floats) -> Floats:
    """Of a pose and its half turn, the one that is more upright in the picture."""
    heading = np.exp(0.5j * np.angle(-codes[:, 2] - 1j * codes[:, 3]))
    lengths = USUAL_HALF_AXIS * np.exp(np.clip(codes[:, 4:6], -2, 2))
    shear = np.exp(1j * np.clip(codes[:, 6], -1, 1))
    axes = np.stack([heading * shear, heading * 1j], axis=1) * lengths
    centres = cells + codes[:, :2] * STRIDE
    halves = np.stack([axes.real, axes.imag], axis=2)
    return np.concatenate([centres[:, None], halves], axis=1, dtype=np.float32)


def cell_centres(rows: np.ndarray, columns: np.ndarray) -> Floats:
    return np.stack([columns, rows], axis=-1, dtype=np.float32) * np.float32(STRIDE)


def logit(probabilities: Floats) -> Floats:
    bounded = np.clip(probabilities, 1e-6, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))
