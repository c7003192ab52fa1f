"""What the networks' outputs mean. Training and reading both go by this file."""

import numpy as np

from vision.poses import Floats

STRIDE = 8  # pixels between the detector's cells
USUAL_HALF_AXIS = 16.0  # pixels; lengths are coded as logarithms of their share of this
# A cell gives a score and a coded pose; logits that the tile overlaps another and that it is on a
# rack; and the logit that the cell itself shows a piece of a tile that is covered or cut.
POSE, MARKS, PIECE = slice(1, 8), slice(8, 10), 10
CELL_OUTPUTS = 11

# The classifier's "shape": a joker or a number upright, the same upside down, then these.
SYMBOLS = 14
NO_TILE, SIDEWAYS, MIRRORED = 28, 29, 30
COVERED = 31  # a tile with too much of its numeral hidden to tell which
SHAPES = 32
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
    heading = np.arctan2(-codes[:, 3], -codes[:, 2]) / 2
    right = heading + codes[:, 6].clip(-1, 1)
    wide, tall = USUAL_HALF_AXIS * np.exp(codes[:, 4:6].T.clip(-2, 2))
    axes = (
        [wide * np.cos(right), wide * np.sin(right)],
        [-tall * np.sin(heading), tall * np.cos(heading)],
    )
    centres = (cells + codes[:, :2] * STRIDE).T
    return np.ascontiguousarray(np.array([centres, *axes]).transpose(2, 0, 1), np.float32)


def cell_centres(rows: np.ndarray, columns: np.ndarray) -> Floats:
    return np.stack([columns, rows], axis=-1, dtype=np.float32) * np.float32(STRIDE)


def logit(probabilities: Floats) -> Floats:
    bounded = probabilities.clip(1e-6, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))
