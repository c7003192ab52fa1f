"""A camera over a table, and the things that happen in front of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from datasets.film.lanes import LaidRow, Lanes
from datasets.film.props import Arm, under_lamp, with_mug, with_shadow
from datasets.film.studio import Studio
from datasets.render.camera import Camera
from datasets.render.paint import Array, Rng, pick
from datasets.render.scene import Placed
from engine.tiles import Table
from vision.live.frame import Frame
from vision.reading import Picture

FPS = 10
REACH_SECONDS = 0.5  # for an arm to come, and to go
AFTERWARDS = 1.6  # seconds of rest after a move, in which it should be reported
GRAIN = 3.0  # levels
GRAINS = 5  # pictures of noise, used in turn

Frames = Iterator[Frame]


@dataclass(frozen=True)
class Conditions:
    """What changes the picture, though no tile has moved."""

    knock: tuple[float, float, float, float] = (0, 0, 0, 1)  # across, down, degrees, zoom
    lamp: bool = False
    mug: tuple[float, float] | None = None  # on the table
    shadow: tuple[float, float] | None = None
    mirrored: bool = False
    hand_held: bool = False


class Sensor:
    """The camera's own part: its aim, exposure and noise, and the film's clock."""

    def __init__(self, camera: Camera, rng: Rng) -> None:
        self.conditions = Conditions()
        self.time = 0.0
        self._rng = rng
        self._size = camera.width, camera.height
        self._count = 0
        self._shot: tuple[Picture, Conditions, Picture] | None = None
        noise = rng.normal(0, GRAIN, (GRAINS, camera.height, camera.width, 3))
        self._grain = noise.round().astype(np.int8)

    def knock(self) -> None:
        across, down, turn, zoom = self._rng.uniform(-1, 1, 4) * (0.03, 0.025, 3, 0.03)
        self.change(knock=(across, down, turn, 1 + zoom))

    def change(self, **conditions: object) -> None:
        self.conditions = replace(self.conditions, **conditions)  # type: ignore[arg-type]

    def skip(self, frames: int) -> None:
        self._count += frames
        self.time = self._count / FPS

    def frame(self, scene: Picture) -> Frame:
        now = self.conditions
        if self._shot is None or self._shot[0] is not scene or self._shot[1] != now:
            self._shot = (
                scene,
                now,
                self._aimed(under_lamp(scene) if now.lamp else scene, now.knock),
            )
        shot = self._aimed(self._shot[2], self._sway()) if now.hand_held else self._shot[2]
        exposed = cv2.convertScaleAbs(shot, alpha=0.92 + 0.06 * np.sin(self.time / 9))
        grainy = cv2.add(exposed, self._grain[self._count % GRAINS], dtype=cv2.CV_8U)
        frame = Frame(np.asarray(cv2.flip(grainy, 1) if now.mirrored else grainy), self.time)
        self._count += 1
        self.time = self._count / FPS
        return frame

    def _sway(self) -> tuple[float, float, float, float]:
        slow = np.sin(self.time * np.array([1.3, 1.9, 0.9, 0.7])) * (0.015, 0.015, 1.2, 0.012)
        across, down, turn, zoom = slow + self._rng.normal(0, (0.001, 0.0015, 0.1, 0.0005))
        return across, down, turn, 1 + zoom

    def _aimed(self, picture: Picture, aim: tuple[float, float, float, float]) -> Picture:
        if aim == Conditions().knock:
            return picture
        (across, down, turn, zoom), (width, height) = aim, self._size
        pose = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), turn, zoom), np.float64)
        pose[:, 2] += across * width, down * height
        return np.asarray(
            cv2.warpAffine(picture, pose, self._size, borderMode=cv2.BORDER_REPLICATE)
        )


class Film:
    """Each method that gives frames does its work as they are taken, on the film's own clock."""

    def __init__(self, seed: int = 0, studio: Studio | None = None) -> None:
        self.studio = studio or Studio(seed=seed)
        self.hands_left = 0.0  # when an arm was last in the picture
        self.halfway: tuple[Placed, ...] = ()  # the tiles while an arm last stopped to think
        self._rng = np.random.default_rng(seed)
        self._lanes = Lanes(*self.studio.playing_area, self._rng)
        self._rows: list[LaidRow] = []
        self._still = self.studio.still(())
        self._scene: tuple[Picture, Conditions, Picture] | None = None
        self._sensor = Sensor(self.studio.camera, self._rng)

    @property
    def time(self) -> float:
        return self._sensor.time

    @property
    def conditions(self) -> Conditions:
        return self._sensor.conditions

    @property
    def table(self) -> Table:
        return tuple(laid.row for laid in self._rows)

    @property
    def tiles(self) -> tuple[Placed, ...]:
        return _tiles(self._rows)

    def lay(self, table: Table) -> None:
        """Have the table lie there, with no hand to be seen."""
        self._set(self._lanes.arrange(table, self._rows))

    def rest(self, seconds: float = AFTERWARDS) -> Frames:
        for _ in range(round(seconds * FPS)):
            yield self._frame()

    def move(self, table: Table, *, ponder: float = 0.0) -> Frames:
        """An arm comes and leaves this table. It may stop halfway for some seconds to think."""
        rows = self._lanes.arrange(table, self._rows)
        before, after = self.tiles, _tiles(rows)
        touched = [t for t in after if t not in before] + [t for t in before if t not in after]
        arm, aim = self._arm(), self._over(touched or before)
        yield from self._reach(arm, aim)
        if ponder:
            undone = touched[1::2]
            self.halfway = tuple(t for t in after if t not in undone)
            self._still = self.studio.still(self.halfway)
            yield from self._hover(arm, aim, ponder)
        onward = self._over(touched or before)
        yield from self._glide(arm, aim, onward, 0.3)
        self._set(rows)
        yield from self._leave(arm, onward)

    def rest_hand(self, seconds: float, on: Placed | None = None) -> Frames:
        arm, aim = self._arm(), self._over([on] if on else self.tiles)
        yield from self._reach(arm, aim)
        yield from self._hover(arm, aim, seconds)
        yield from self._leave(arm, aim)

    def put_mug(self, on: Placed | None) -> Frames:
        """Set a mug down on a tile, or with None take it away."""
        mug = (on.x + 0.3, on.y) if on else None
        arm, aim = self._arm(), self.studio.pixel(*(mug or self.conditions.mug or (0, 0)))
        yield from self._reach(arm, aim)
        self.change(mug=mug)
        yield from self._leave(arm, aim)

    def knock(self) -> None:
        self._sensor.knock()

    def change(self, **conditions: object) -> None:
        self._sensor.change(**conditions)

    def _set(self, rows: list[LaidRow]) -> None:
        self._rows, self._still = rows, self.studio.still(_tiles(rows))

    def _arm(self) -> Arm:
        return Arm(self._rng, self.studio.camera.scale)

    def _over(self, tiles: Sequence[Placed]) -> Array:
        tile = pick(self._rng, tiles) if tiles else Placed(None, 0, 0)
        return self.studio.pixel(tile.x, tile.y)

    def _reach(self, arm: Arm, aim: Array) -> Frames:
        return self._glide(arm, arm.way_out(aim, self._size), aim, REACH_SECONDS)

    def _leave(self, arm: Arm, aim: Array) -> Frames:
        yield from self._glide(arm, aim, arm.way_out(aim, self._size), REACH_SECONDS)
        self.hands_left = self.time - 2 / FPS  # it is out of the picture in the last frame
        yield from self.rest()

    def _glide(self, arm: Arm, start: Array, end: Array, seconds: float) -> Frames:
        for share in np.linspace(0, 1, round(seconds * FPS) + 1)[1:]:
            yield self._frame(arm.drawn(self._dressed(), start + share * (end - start)))

    def _hover(self, arm: Arm, aim: Array, seconds: float) -> Frames:
        """No hand keeps quite still."""
        for count in range(round(seconds * FPS)):
            if count % FPS == 0:
                picture = arm.drawn(self._dressed(), aim + self._rng.normal(0, 1, 2))
            yield self._frame(picture)

    @property
    def _size(self) -> tuple[int, int]:
        return self.studio.camera.width, self.studio.camera.height

    def _dressed(self) -> Picture:
        picture, now, scale = self._still, self.conditions, self.studio.camera.scale
        if now.mug:
            picture = with_mug(picture, self.studio.pixel(*now.mug), scale, self.studio.seed)
        return (
            with_shadow(picture, self.studio.pixel(*now.shadow), scale) if now.shadow else picture
        )

    def _frame(self, picture: Picture | None = None) -> Frame:
        if picture is not None:
            return self._sensor.frame(picture)
        now = self.conditions
        if self._scene is None or self._scene[0] is not self._still or self._scene[1] != now:
            self._scene = self._still, now, self._dressed()
        return self._sensor.frame(self._scene[2])


def _tiles(rows: Sequence[LaidRow]) -> tuple[Placed, ...]:
    return tuple(tile for laid in rows for tile in laid.tiles)
