"""Players' arms: a hand, drawn or photographed, on a forearm that is bare or in a sleeve."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from datasets.render.paint import Array, Paint, Rng, any_paint, clouds, hsv, pick
from engine.errors import BadInput
from engine.messages import Message

PX = 16  # per tile width, in the picture of an arm
WIDTH, LENGTH = 6 * PX, 40 * PX
GRIP = (WIDTH / 2, 0.9 * PX)  # the point of that picture that holds a tile
PHOTO_PX = 34  # per tile width, in a photo of a hand: 0.8 mm a pixel


def load_hands(folder: Path, px: int = PX) -> list[Array]:
    """Cut-outs of hands from above, with alpha, fingers up and ending at the wrist."""
    photos = (cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in sorted(folder.glob("*.*")))
    hands = [photo for photo in photos if photo is not None and photo.shape[2:] == (4,)]
    if not hands:
        raise BadInput(
            Message("no-hands", "{folder} has no pictures with alpha.", folder=str(folder))
        )
    share = px / PHOTO_PX
    return [cv2.resize(hand, None, None, share, share, cv2.INTER_AREA) for hand in hands]


@dataclass(frozen=True)
class Person:
    skin: Paint
    cloth: Paint
    bare: float  # tile widths of forearm below the sleeve
    watch: bool
    stripes: Paint | None
    pitch: tuple[float, float]  # of the stripes, in tile widths: along the sleeve and across it

    @classmethod
    def any(cls, rng: Rng) -> "Person":
        skin = hsv(rng.uniform(8, 30), rng.uniform(0.2, 0.62), rng.uniform(0.2, 0.97))
        bare = pick(rng, (0.0, rng.uniform(0, 3), rng.uniform(3, 14), 40.0))
        stripes, pitch = any_paint(rng) if rng.random() < 0.25 else None, rng.uniform(0.4, 2)
        pitches = pitch, pick(rng, (pitch, 100.0))
        return cls(skin, any_paint(rng), bare, rng.random() < 0.25, stripes, pitches)

    def arm(self, rng: Rng, hands: Sequence[Array] = ()) -> Array:
        """In a new pose, fingers up: floats, with colour multiplied by an alpha from 0 to 1."""
        hand = pick(rng, hands) if hands and rng.random() < 0.75 else _drawn_hand(rng)
        hand = _fitted(hand[:, :: pick(rng, (1, -1))].astype(np.float32))
        cover, tone = hand[..., 3] / 255, hand[..., :3]
        tone = tone / tone[cover > 0.9].mean(axis=0)
        paint, alpha = self._forearm(rng, cover[-3], LENGTH - len(hand))
        paint, alpha = np.vstack([tone * self.skin, paint]), np.vstack([cover, alpha])
        return np.dstack([np.clip(paint, 0, 255) * alpha[..., None], alpha]).astype(np.float32)

    def _forearm(self, rng: Rng, wrist: Array, length: int) -> tuple[Array, Array]:
        down, across = np.ogrid[:length, :WIDTH]
        sleeved = down > self.bare * PX
        swell = rng.uniform(0.3, 1) * PX * np.minimum(down / (rng.uniform(6, 14) * PX), 1)
        baggy = rng.uniform(0, 0.5) * PX * (1 + 0.4 * clouds(rng, 1, length, 1, 14))
        half = np.minimum(wrist.sum() / 2 + swell + baggy * sleeved, WIDTH / 2 - 2)
        start = np.average(np.arange(WIDTH), weights=wrist + 1e-6)
        middle = start + (WIDTH / 2 - start) * np.minimum(down / (4 * PX), 1)
        out = np.abs(across - middle) / half
        folds = 1 + rng.uniform(0.02, 0.2) * clouds(rng, WIDTH, length, 4, int(rng.integers(8, 50)))
        cloth = np.full((length, WIDTH, 3), self.cloth)
        if self.stripes:
            along, athwart = down / self.pitch[0] / PX, across / self.pitch[1] / PX
            cloth[(along % 1 < 0.4) | (athwart % 1 > 0.7)] = self.stripes
        paint = np.where(sleeved[..., None], cloth * folds[..., None], np.array(self.skin))
        if self.watch and self.bare > 1:
            paint[: round(0.8 * PX)] = self.cloth
        roundness = 1 - rng.uniform(0.05, 0.55) * np.minimum(out, 1) ** rng.uniform(1.5, 4)
        return paint * roundness[..., None], np.clip((1 - out) * half, 0, 1)


def _fitted(hand: Array) -> Array:
    """As wide as the picture of an arm, with the fingertips at its top."""
    spare = WIDTH - hand.shape[1]
    hand = np.pad(hand, ((0, 0), (max(spare, 0) // 2, WIDTH), (0, 0)))[:, max(-spare, 0) // 2 :]
    return hand[int((hand[..., 3] > 128).any(axis=1).argmax()) :, :WIDTH]


def _drawn_hand(rng: Rng) -> Array:
    """Each finger is stretched out or curled."""
    shape = np.zeros((7 * PX, WIDTH), np.uint8)
    palm = np.array([WIDTH / 2, 4.4 * PX])
    cv2.line(shape, palm.astype(int).tolist(), (WIDTH // 2, 8 * PX), (255,), 2 * PX)
    cv2.circle(shape, palm.astype(int).tolist(), round(1.45 * PX), (255,), -1)
    curled = rng.random()
    for finger in range(5):
        root = palm + np.array([(finger - 2) * 0.6, 0.6 if finger == 0 else -0.6]) * PX
        lean = (finger - 2) * rng.uniform(0, 0.2)
        reach = rng.uniform(1, 1.6) if rng.random() < curled else rng.uniform(2.4, 3.3)
        tip = root + np.array([np.sin(lean), -np.cos(lean)]) * reach * PX
        cv2.line(shape, root.astype(int).tolist(), tip.astype(int).tolist(), (255,), PX * 5 // 9)
    tone = 110 + 0.45 * cv2.blur(shape, (PX // 2,) * 2)
    return np.dstack([tone, tone, tone, cv2.blur(shape, (2, 2))])


def placed(arm: Array, grip: Array, back: Array, tile_px: float, size: tuple[int, int]) -> Array:
    """The arm in a picture of this size. `back` is one tile width along it, from the grip."""
    side = np.array([back[1], -back[0]]) * tile_px / np.linalg.norm(back)
    while tile_px < 0.6 * PX * arm.shape[1] / WIDTH:
        arm = cv2.resize(arm, None, None, 0.5, 0.5, cv2.INTER_AREA)
    share = arm.shape[1] / WIDTH
    axes = np.column_stack([side, back]) / (PX * share)
    return cv2.warpAffine(arm, np.column_stack([axes, grip - axes @ GRIP * share]), size)


def laid_over(picture: Array, layer: Array) -> Array:
    """Both are floats, the layer as `Person.arm` gives it."""
    clear = cv2.cvtColor(1 - layer[..., 3], cv2.COLOR_GRAY2BGR)
    return np.asarray(picture * clear + cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
