"""A scene, and its picture with the truth about every tile in it."""

from dataclasses import dataclass

import cv2
import numpy as np

from datasets.render.camera import Camera
from datasets.render.clutter import Thing, hand
from datasets.render.face import paint_face
from datasets.render.labels import Label, Labelled
from datasets.render.paint import Array, dimmed
from datasets.render.rack import Rack
from datasets.render.slab import Canvas, Slab, lying
from datasets.render.style import Style
from datasets.render.surface import Surface, wood
from engine.tiles import Tile

_FACE_DETAIL = 1.35  # faces are painted this much larger than they are seen
_GRID = np.stack(np.meshgrid(*[np.linspace(0.04, 0.96, 6)] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Placed:
    """A tile that lies flat on the table."""

    tile: Tile | None  # None lies face down
    x: float
    y: float
    angle: float = 0.0  # degrees, clockwise
    seed: int = 0  # for its own small flaws
    style: Style | None = None  # if it is from another set
    on_top: bool = False  # it lies on other tiles


@dataclass(frozen=True)
class Scene:
    """The same scene always gives the same picture, and moving a tile changes nothing else."""

    style: Style
    camera: Camera
    tiles: tuple[Placed, ...] = ()
    racks: tuple[Rack, ...] = ()
    clutter: tuple[tuple[Thing, float, float], ...] = ()  # each thing and its x and y
    hands: tuple[tuple[float, float], ...] = ()
    surface: Surface = wood
    seed: int = 0  # for the surface, the light and the clutter


@dataclass(frozen=True)
class _Drawn:
    tile: Tile | None
    slab: Slab
    numeral: tuple[float, ...]
    racked: bool


def render(scene: Scene) -> Labelled:
    """The scene in even light through a perfect lens; `lens.photograph` spoils it."""
    rng = np.random.default_rng(scene.seed)
    light = rng.normal(0, 0.6, 2)
    canvas = Canvas(scene.camera, _ground(scene, rng), light, rng.uniform(0.1, 0.6))
    side = rng.uniform(0.6, 0.95)

    def make(tile: Tile | None, style: Style, pose: list[Array], seed: int, racked: bool) -> _Drawn:
        centre, right, down = pose
        towards = complex(*light) / complex(right[0], right[1]) / 2
        width = max(32, round(scene.camera.scale * _FACE_DETAIL))
        own = np.random.default_rng(seed)
        face = paint_face(style, tile, width, (towards.real, towards.imag), own)
        paint = dimmed(style.body, side)
        slab = Slab(face.picture, face.alpha, centre, right, down, style.thickness, paint)
        return _Drawn(tile, slab, face.numeral, racked)

    things = [thing(rng, x, y) for thing, x, y in scene.clutter]
    for layer in things:
        canvas.draw(layer)
    drawn = []
    for on_top in (False, True):
        height, lying_here = scene.style.thickness * (1 + on_top), []
        for placed in (each for each in scene.tiles if each.on_top == on_top):
            pose = lying(placed.x, placed.y, height, placed.angle, 1, scene.style.aspect)
            style = placed.style or scene.style
            lying_here.append(make(placed.tile, style, pose, placed.seed, False))
        canvas.draw([each.slab for each in lying_here])
        drawn += lying_here
    for rack in scene.racks:
        for number, row in enumerate(rack.rows):
            canvas.draw([rack.board(scene.style, number)])
            standing = [
                make(tile, scene.style, rack.pose(scene.style, number, place), place, True)
                for place, tile in enumerate(row)
                if tile
            ]
            canvas.draw([each.slab for each in standing])
            drawn += standing
        canvas.draw([rack.board(scene.style, len(rack.rows))])
    for x, y in scene.hands:
        canvas.draw(hand(rng, x, y))

    labels = tuple(_label(canvas, each.tile, each) for each in drawn if each.tile)
    decoys = [each.slab for each in drawn if not each.tile] + [s for t in things for s in t]
    outlines = tuple(scene.camera.project(slab.corners) for slab in decoys)
    return Labelled(canvas.picture, labels, outlines)


def _ground(scene: Scene, rng: np.random.Generator) -> Array:
    camera = scene.camera
    side = min(max(camera.width, camera.height), 1280)
    units = rng.uniform(0.8, 1.5) * max(camera.width, camera.height) / camera.scale / side
    place = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), units), [0, 0, 1]])
    place[:2, 2] = -place[:2, :2] @ [side / 2, side / 2]
    size = camera.width, camera.height
    top = scene.surface(rng, side)
    return cv2.warpPerspective(top, camera.homography @ place, size, borderMode=cv2.BORDER_REFLECT)


def _label(canvas: Canvas, tile: Tile, drawn: _Drawn) -> Label:
    """A racked tile's outline ends where the row in front hides it."""
    left, top, width, height = drawn.numeral
    shown = canvas.shows(drawn.slab, (_GRID * (width, height) + (left, top)) * 2 - 1)
    foot = 1.0
    if drawn.racked:
        heights = np.linspace(0, 0.96, 25)
        line = np.stack([np.zeros_like(heights), heights], axis=1)
        x, y = canvas.camera.project(drawn.slab.at(line)).T
        beyond = (
            (np.minimum(x, y) < 0) | (x > canvas.camera.width - 1) | (y > canvas.camera.height - 1)
        )
        foot = 0.04 + float(heights[canvas.shows(drawn.slab, line) | beyond].max(initial=0))
    outline = drawn.slab.at(np.array([[-1, -1], [1, -1], [1, foot], [-1, foot]]))
    return Label(tile, canvas.camera.project(outline), float(shown.mean()), drawn.racked)
