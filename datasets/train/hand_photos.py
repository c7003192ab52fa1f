"""Real hands to learn from: cut-outs with alpha, and frames in which hands are outlined."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from datasets.film.people import load_hands
from datasets.render.paint import Array

PX = 28  # per tile width, in a cut-out
HAND_AREA = 14  # square tile widths
GREY = 110  # a cut-out's mean, so that a skin can be multiplied in


@dataclass(frozen=True, eq=False)
class Cutout:
    """A hand, fingers up. Points are in its pixels."""

    picture: Array  # bytes, with the colour multiplied by the alpha
    wrist: complex
    wrist_width: float  # tile widths
    grip: complex


@dataclass(frozen=True, eq=False)
class OutlinedFrame:
    picture: Array
    outlines: tuple[Array, ...]  # each hand up to its wrist; the arms are not marked
    own: tuple[bool, ...]  # which hands are those of whoever wears the camera


def load_cutouts(folder: Path) -> list[Cutout]:
    return [_cutout(hand) for hand in load_hands(folder, PX)]


def load_frames(listing: Path) -> list[OutlinedFrame]:
    frames = []
    for line in map(json.loads, listing.read_text(encoding="utf-8").splitlines()):
        picture = np.asarray(cv2.imread(str(listing.parent / line["file"])))
        hands = [hand for hand in line["hands"] if len(hand["polygon"]) > 2]
        outlines = (np.array(hand["polygon"]) * picture.shape[1::-1] for hand in hands)
        own = (hand["which"].startswith("my") for hand in hands)
        frames.append(OutlinedFrame(picture, tuple(outlines), tuple(own)))
    return frames


def cut_out(frame: OutlinedFrame) -> Iterator[Cutout]:
    """The whole hands of a frame. They grasp and are seen from the side, unlike the photos."""
    size = np.array(frame.picture.shape[1::-1])
    for outline, own in zip(frame.outlines, frame.own, strict=True):
        points = outline.astype(np.float32)
        area = cv2.contourArea(points)
        whole = (points > 2).all() and (points < size - 3).all()
        if not whole or area < 700 or area < 0.7 * cv2.contourArea(cv2.convexHull(points)):
            continue
        start, end = _wrist(points, own)
        wrist, scale = (start + end) / 2, PX * (HAND_AREA / area) ** 0.5
        inwards = complex(*points.mean(axis=0)) - wrist
        normal = 1j * (end - start)
        normal *= np.sign((normal / inwards).real)
        turn = -1j * scale * abs(normal) / normal
        shift = complex(4 * PX, 7 * PX - 3) - turn * wrist
        warp = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        colour = cv2.warpAffine(frame.picture, warp, (8 * PX, 7 * PX), flags=cv2.INTER_CUBIC)
        alpha = np.zeros(colour.shape[:2], np.uint8)
        cv2.fillPoly(alpha, [cv2.transform(points[None], warp).astype(np.int32)], (255,))
        alpha = cv2.blur(cv2.erode(alpha, np.ones((3, 3))), (3, 3))
        if 1.3 * PX < abs(end - start) * scale < 3.4 * PX:
            yield _cutout(np.dstack([colour, alpha])[:-5])


def _wrist(outline: Array, own: bool) -> tuple[complex, complex]:
    """An outline crosses the wrist in a long straight line, on the side of the hand's owner."""
    corners = cv2.approxPolyDP(outline, 0.9, True)[:, 0] @ np.array([1, 1j])
    ends, middle = np.roll(corners, -1), corners.mean()
    outwards = (corners + ends) / 2 - middle
    along = outwards / np.abs(outwards)
    across = np.abs(((ends - corners) / along).imag)
    best = (across * np.abs(outwards) * (2 + along.imag * (1 if own else -1))).argmax()
    return complex(corners[best]), complex(ends[best])


def _cutout(photo: Array) -> Cutout:
    alpha = photo[..., 3] / np.float32(255)
    across = np.arange(alpha.shape[1])
    foot, top = alpha[-8:].max(axis=0) + 1e-6, int((alpha > 0.5).any(axis=1).argmax())
    wrist = complex(np.average(across, weights=foot), len(alpha) - 8)
    grip = complex(np.average(across, weights=alpha[top : top + PX].sum(axis=0)), top + 0.7 * PX)
    colour = np.minimum(photo[..., :3] * (GREY / photo[alpha > 0.9, :3].mean(axis=0)), 255)
    alpha[-8:] *= np.linspace(1, 0, 8)[:, None]  # fades into the forearm
    picture = np.dstack([colour * alpha[..., None], alpha * 255]).astype(np.uint8)
    return Cutout(picture, wrist, float(np.clip(foot.sum() / PX, 1.6, 2.7)), grip)
