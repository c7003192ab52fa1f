"""Whole rounds on film: players at their seats, who draw, play, dither and lay down their racks."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from datasets.film.acting import Acting, Carry, Hand, PoolKind, carried
from datasets.film.film import FPS, Frames, Sensor
from datasets.film.people import WIDTH, Person, placed
from datasets.film.studio import Studio
from datasets.render.face import paint_face
from datasets.render.paint import Array
from datasets.render.scene import Placed
from engine.tiles import Tile
from vision.live.zones import Polygon, rectangle
from vision.reading import Picture

POSES = 3  # of each hand
SETTLING = 1.5  # seconds after a movement
STILL_STEP = 8  # frames
SHADOW = 0.35  # of the light, taken by an arm


class RoundFilm:
    """Write the script with `acting`, and then take the frames. It can be carried on later."""

    def __init__(
        self,
        players: int,
        studio: Studio,
        *,
        pool: PoolKind = PoolKind.HEAP,
        hands: Sequence[Array] = (),
        pace: float = 1.0,
    ) -> None:
        rng = np.random.default_rng([3, studio.seed])
        self.acting = Acting(players, studio.in_view, studio.seed, pool, pace)
        self.sensor = Sensor(studio.camera, rng)
        self._studio = studio
        self._fall = complex(*rng.normal(0, 1.2, 2))  # of shadows, in tile widths
        self._arms = [
            (hand, [person.arm(rng, hands) for _ in range(POSES)])
            for pair in self.acting.hands
            for person in [Person.any(rng)]
            for hand in pair
        ]
        self._still: tuple[tuple[Placed, ...], Picture] | None = None
        self._face = cache(self._painted)

    @property
    def discard_area(self) -> Polygon:
        """With room for a dozen, in shares of the picture."""
        camera, corners = self._studio.camera, (-3 - 3j, 3 + 5.5j)
        first, last = (self._pixel(self.acting.discard_at + corner) for corner in corners)
        return rectangle(*np.divide([first, last], (camera.width, camera.height)).ravel().tolist())

    def frames(self, every: int = 1) -> Frames:
        """Up to the end of the script. While nothing moves they are fewer, which saves time."""
        while (time := self.sensor.time) < self.acting.time:
            picture = self._table(time).copy()
            for carry in self.acting.carries:
                if carry.glide.start <= time < carry.glide.end:
                    self._slide(picture, carry, time)
            for hand, poses in self._arms:
                self._reach(picture, hand, poses, time)
            yield self.sensor.frame(picture)
            glides = (glide for hand, _ in self._arms for glide in hand.glides)
            is_still = time > SETTLING and not any(
                g.start - STILL_STEP / FPS < time < g.end + SETTLING for g in glides
            )
            self.sensor.skip((STILL_STEP if is_still else every) - 1)

    def _table(self, time: float) -> Picture:
        tiles = list(self.acting.first_tiles)
        tiles += [t for c in self.acting.carries if c.glide.end <= time for t in c.laid]
        gone = {t for c in self.acting.carries if c.glide.start <= time for t in c.lifted}
        lying = tuple(t for t in tiles if t not in gone)
        if self._still is None or self._still[0] != lying:
            self._still = lying, self._studio.still(lying)
        return self._still[1]

    def _painted(self, tile: Tile | None) -> Array:
        rng, width = np.random.default_rng(0), round(self._studio.camera.scale)
        face = paint_face(self._studio.style, tile, width, (0, 0), rng)
        return np.dstack([face.picture * face.alpha[..., None], face.alpha]).astype(np.float32)

    def _slide(self, picture: Picture, carry: Carry, time: float) -> None:
        for each in carried(carry, time):
            face, at = self._face(each.tile), self._pixel(complex(each.x, each.y))
            side, middle = 2 * face.shape[1], (face.shape[1] / 2, face.shape[0] / 2)
            turn = np.asarray(cv2.getRotationMatrix2D(middle, -each.angle, 1), np.float64)
            turn[:, 2] += side / 2 - np.array(middle)
            _paste(picture, cv2.warpAffine(face, turn, (side, side)), (at - side / 2).astype(int))

    def _reach(self, picture: Picture, hand: Hand, poses: Sequence[Array], time: float) -> None:
        grip, count = hand.at(time)
        way = hand.elbow(grip) - grip
        at = self._pixel(grip)
        back = 1.1 * (self._pixel(grip + way / abs(way)) - at)
        scale, size = 1.1 * self._studio.camera.scale, np.array(picture.shape[1::-1])
        # Only the part of the picture that the arm can be in is worked on.
        steps = at + np.arange(-1, 40)[:, None] * back
        margin = scale * poses[0].shape[1] / WIDTH * 3.5
        steps = steps[((steps > -margin) & (steps < size + margin)).all(axis=1)]
        if not len(steps):
            return
        corner = np.maximum(steps.min(axis=0) - margin, 0).astype(int)
        box = np.maximum(np.minimum(steps.max(axis=0) + margin, size).astype(int) - corner, 1)
        layer = placed(poses[count % POSES], at - corner, back, scale, tuple(box.tolist()))
        shadow = np.zeros_like(layer)
        shadow[..., 3] = SHADOW * cv2.blur(layer[..., 3], (round(scale / 2),) * 2)
        _paste(picture, shadow, corner + (self._pixel(grip + self._fall) - at).astype(int))
        _paste(picture, layer, corner)

    def _pixel(self, place: complex) -> Array:
        return self._studio.pixel(place.real, place.imag)


def _paste(picture: Picture, layer: Array, corner: Array) -> None:
    left, top = np.maximum(corner, 0)
    layer = layer[top - corner[1] :, left - corner[0] :]
    under = picture[top : top + layer.shape[0], left : left + layer.shape[1]]
    if under.size:
        layer = layer[: under.shape[0], : under.shape[1]]
        clear = cv2.cvtColor(1 - layer[..., 3], cv2.COLOR_GRAY2BGR)
        dimmed = cv2.multiply(under, clear, dtype=cv2.CV_32F)
        under[:] = cv2.convertScaleAbs(dimmed + cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
