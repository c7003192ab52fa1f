"""The segmenter's training samples: real hands on drawn arms over a table, and real frames."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from datasets.render.paint import (
    Array,
    Paint,
    Rng,
    any_paint,
    clouds,
    dimmed,
    filled,
    hsv,
    log_uniform,
    pale_paint,
    pick,
)
from datasets.render.surface import checked, cloth, patterned
from datasets.train.hand_photos import GREY, PX, Cutout, OutlinedFrame
from datasets.train.tabletops import SIDE, Tabletop, corners_of, tan_paint
from vision.live.arms import CELL, Output

Size = tuple[int, int]  # width and height

LIMB = (48, 192)  # pixels of a forearm's or an upper arm's picture
_GRAIN = np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)


@dataclass(frozen=True, eq=False)
class Person:
    """The pictures have their colour multiplied by their alpha, and the wrist's end at the top."""

    skin: Paint
    cloth: Paint
    forearm: Array
    upper_arm: Array


@dataclass(frozen=True, eq=False)
class Sample:
    picture: Array
    wanted: Array  # cells x outputs
    weights: Array  # the same shape; nothing where the truth is not known


@dataclass(eq=False)
class _Hand:
    shown: Array  # alpha
    area: float  # pixels, if all of it showed
    grip: complex | None = None
    to_elbow: complex = 0j


@dataclass(eq=False)
class _Scene:
    picture: Array
    face_down: Array
    arms: Array
    cover: Array
    hands: list[_Hand] = field(default_factory=list)

    def lay(self, layer: Array, *, is_arm: bool) -> None:
        alpha = cv2.extractChannel(layer, 3)
        clear = cv2.bitwise_not(alpha)
        self.shade(clear)
        self.picture = cv2.add(self.picture, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
        for mask in (self.face_down, self.arms, *(hand.shown for hand in self.hands)):
            cv2.multiply(mask, clear, mask, 1 / 255)
        self.cover = cv2.max(self.cover, alpha)
        if is_arm:
            cv2.add(self.arms, alpha, self.arms)

    def shade(self, light: Array) -> None:
        light = cv2.cvtColor(light, cv2.COLOR_GRAY2BGR)
        self.picture = cv2.multiply(self.picture, light, scale=1 / 255)


def person(rng: Rng) -> Person:
    skin = hsv(
        rng.normal(16, pick(rng, (7, 7, 22))), rng.uniform(0.1, 0.62), rng.uniform(0.2, 0.97)
    )
    paint = pick(rng, (any_paint(rng), any_paint(rng), dimmed(any_paint(rng), 0.25)))
    width, length = LIMB
    weave = pick(rng, (None, None, None, None, cloth, checked, patterned))
    fabric = cv2.resize(weave(rng, length), LIMB) if weave else filled(width, length, paint)
    down, across = np.ogrid[:length, :width]

    def limb(bare: float, taper: float) -> Array:
        sleeved = down >= bare * length
        folds = 1 + rng.uniform(0.02, 0.25) * clouds(rng, *LIMB, 4, int(rng.integers(5, 30)))
        flesh = 1 + rng.uniform(0.01, 0.09) * clouds(rng, *LIMB, 3, int(rng.integers(2, 16)))
        flesh += rng.uniform(0, 0.05) * clouds(rng, *LIMB, 24, 80)
        flush = 1 + 0.02 * np.dstack([clouds(rng, *LIMB, 2, 5) for _ in range(3)])
        colour = np.where(
            sleeved[..., None], fabric * folds[..., None], flesh[..., None] * flush * skin
        )
        if taper < 1 and rng.random() < 0.2:
            colour[8 : rng.integers(14, 28)] = any_paint(rng)  # a watch
        swell = np.minimum(down / length / rng.uniform(0.5, 1), 1)
        baggy = rng.uniform(0, 0.2) * (1 + 0.4 * clouds(rng, 1, length, 1, 9)) * sleeved
        half = np.minimum(taper + (1 - taper) * swell + baggy, 1.18) * width / 2.4
        side = (across - width / 2 + 0.5) / half
        light = 1 - rng.uniform(0.05, 0.55) * np.minimum(np.abs(side), 1) ** rng.uniform(1.5, 4)
        light = light * (1 + rng.normal(0, 0.15) * side)
        alpha = np.clip((1 - np.abs(side)) * half, 0, 1) * np.minimum((down + 1) / 5, 1)
        colour = np.clip(colour * light[..., None], 0, 255) * alpha[..., None]
        return np.dstack([colour, alpha * 255]).astype(np.uint8)

    bare = pick(rng, (0.0, rng.uniform(0, 0.2), rng.uniform(0.2, 1), 1.0, 1.0))
    return Person(skin, paint, limb(bare, 0.68), limb(rng.uniform(0, 0.5) * (bare == 1), 1))


def staged(
    table: Tabletop, people: Sequence[Person], hands: Sequence[Cutout], size: Size, rng: Rng
) -> Sample:
    angle = rng.uniform(0, 360) if rng.random() < 0.25 else rng.normal(0, 4)
    zoom = rng.uniform(0.85, 1.2)
    view = _view(rng.uniform(0.3, 0.7, 2) * SIDE, angle, zoom, size, rng)
    top = cv2.warpAffine(table.picture, view, size, borderMode=cv2.BORDER_REFLECT)
    face_down = cv2.extractChannel(top, 3)
    arms, cover = np.zeros((2, *face_down.shape), np.uint8)
    scene = _Scene(cv2.cvtColor(top, cv2.COLOR_BGRA2BGR), face_down, arms, cover)
    unit = table.tile_px * zoom
    for _ in range(pick(rng, (0, 0, 1, 2))):  # the shadows of heads
        light, axes = np.full_like(arms, 255), rng.uniform(5, 12, 2) * unit
        outline = (rng.random(2) * size).tolist(), axes.tolist(), rng.uniform(0, 180)
        cv2.ellipse(light, outline, (rng.uniform(100, 220),), -1)
        scene.shade(cv2.blur(light, (int(log_uniform(rng, 1.5, 14)),) * 2))
    if rng.random() < 0.35:
        _put_mug(scene, unit, rng)
    unit = log_uniform(rng, 10, 32) if rng.random() < 0.35 else unit * rng.uniform(0.9, 1.6)
    for _ in range(pick(rng, (0, 1, 1, 2, 2, 3) if unit < 14 else (0, 1, 1, 1, 2))):
        _reach(scene, pick(rng, people), pick(rng, hands), unit * rng.uniform(0.85, 1.15), rng)
    if rng.random() < 0.15:
        _lean_in(scene, pick(rng, people), unit, rng)
    return _sample(scene, np.ones_like(face_down), rng)


def filmed(frame: OutlinedFrame, size: Size, rng: Rng) -> Sample:
    """Arms are not outlined, so nothing is asked of the arm mask near a hand."""
    height, width = frame.picture.shape[:2]
    centre = rng.uniform(0.15, 0.85, 2) * (width, height)
    if frame.outlines and rng.random() < 0.6:
        centre = pick(rng, frame.outlines).mean(axis=0) + rng.normal(0, 35, 2)
    angle = pick(rng, (0, 90, 180, 270, rng.uniform(0, 360))) + rng.normal(0, 8)
    view = _view(centre, angle, log_uniform(rng, 0.55, 2), size, rng)
    picture = cv2.warpAffine(frame.picture, view, size, borderValue=any_paint(rng))
    empty = np.zeros(size[::-1], np.uint8)
    scene, known = _Scene(picture, empty, empty.copy(), empty), empty + 1
    for outline in frame.outlines:
        points = cv2.transform(outline[None], view)[0].astype(np.int32)
        hand = _Hand(cv2.fillPoly(empty.copy(), [points], (255,)), cv2.contourArea(points))
        scene.hands.append(hand)
        scene.arms |= hand.shown
        reach = round(4.5 * max(hand.area**0.5, 25))
        cv2.circle(known, points.mean(axis=0).astype(int).tolist(), reach, (0,), -1)
    scene.cover = scene.arms
    sample = _sample(scene, known | (scene.arms > 0), rng)
    sample.weights[Output.COVER] = sample.wanted[Output.COVER] > 0.5  # nor are bodies outlined
    return sample


def _view(centre: Array, angle: float, zoom: float, size: Size, rng: Rng) -> Array:
    view = np.asarray(cv2.getRotationMatrix2D((0, 0), angle, zoom), np.float64)
    view[0] *= pick(rng, (1, -1))
    view[:, 2] = np.array(size) / 2 - view[:, :2] @ centre
    return view


def _reach(scene: _Scene, who: Person, hand: Cutout, unit: float, rng: Rng) -> None:
    """An arm with its shadow, or the shadow alone."""
    size = scene.arms.shape[1], scene.arms.shape[0]
    heading = np.exp(2j * np.pi * rng.random())
    fingers = heading * np.exp(1j * rng.normal(0, 0.25))  # like `heading`, towards the elbow
    shortened = pick(rng, (1, rng.uniform(0.45, 1.1)))
    middle = complex(*(rng.uniform(-0.03, 1.03, 2) * size))
    if rng.random() < 0.25:  # it has only just come in
        edge = heading * np.exp(1j * rng.normal(0, 0.6))
        edge /= max(abs(edge.real), abs(edge.imag))
        middle = complex((1 + edge.real) * size[0], (1 + edge.imag) * size[1]) / 2
        middle -= heading * unit * rng.uniform(-1, 2)
    wrist = middle + fingers * 2.5 * unit
    elbow = wrist + heading * unit * shortened * rng.uniform(8, 15)
    bend = np.exp(1j * pick(rng, (0, rng.normal(0, 0.5))))
    has_body = rng.random() < 0.35
    is_facing = has_body and rng.random() < 0.6  # a low camera sees the arm against the chest
    elbow = wrist + (elbow - wrist) * (rng.uniform(0.5, 1) if is_facing else 1)
    shoulder = elbow + heading * bend * unit * (rng.uniform(2, 9) if has_body else 40)

    axes = 1j * fingers * pick(rng, (1, -1)) * rng.uniform(0.65, 1.1), fingers * shortened
    across, along = (axis * unit / PX for axis in axes)
    origin = wrist - across * hand.wrist.real - along * hand.wrist.imag
    warp = np.array([across, along, origin])
    source = cv2.blur(hand.picture, (max(1, round(PX / unit)),) * 2)
    palm = cv2.warpAffine(source, np.array([warp.real, warp.imag]), size)
    tone = np.array(who.skin) * np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.015, 3)) / GREY
    # Flat light and a video's compression leave a hand with little of its shading and colour.
    shading, colour = rng.uniform(0.35, 1.25), rng.random()
    flatter = np.eye(4)
    flatter[:3, :3] = shading * (colour * np.eye(3) + (1 - colour) / 3)
    flatter[:3, 3] = (1 - shading) * GREY / 255
    palm = cv2.transform(palm, np.diag([*tone, 1]) @ flatter)

    slim = hand.wrist_width * abs(across) * PX * 1.2 / 0.68
    stout = slim * rng.uniform(0.85, 1.35)
    layer = _limb(who.upper_arm, elbow - heading * unit, shoulder, stout, stout * 1.4, size)
    forearm = _limb(who.forearm, wrist - heading * unit * 0.6, elbow, slim, stout, size)
    layer = _over(_over(layer, forearm), palm)
    light = cv2.convertScaleAbs(clouds(rng, *size, 3, 3), None, rng.uniform(0, 28), 120)
    layer = cv2.multiply(layer, cv2.merge([light] * 3 + [np.full_like(light, 128)]), scale=1 / 128)

    fall = rng.normal(0, pick(rng, (0.5, 2, 4)), 2) * unit
    cast = cv2.getRotationMatrix2D((wrist.real, wrist.imag), rng.normal(0, 15), rng.uniform(1, 1.3))
    cast = cast + np.column_stack([np.zeros((2, 2)), fall])
    shadow = cv2.warpAffine(cv2.extractChannel(layer, 3), cast, size, None, 1, cv2.BORDER_REPLICATE)
    shadow = cv2.blur(shadow, (int(log_uniform(rng, 1.5, 16)),) * 2)
    scene.shade(cv2.convertScaleAbs(shadow, None, -rng.uniform(0.05, 0.75), 255))
    if rng.random() < 0.12:
        return
    grip = origin + across * hand.grip.real + along * hand.grip.imag
    if has_body:
        chest = (wrist if is_facing else shoulder) + heading * unit * rng.uniform(2, 6)
        chest += 1j * heading * unit * rng.uniform(-7, 7)
        box = (
            (chest.real, chest.imag),
            (rng.uniform(12, 18) * unit, 15 * unit),
            np.degrees(np.angle(heading)),
        )
        body = np.zeros_like(layer)
        scene.lay(cv2.fillConvexPoly(body, corners_of(box), (*who.cloth, 255)), is_arm=False)
    if rng.random() < 0.2:  # it holds a tile
        held = corners_of(((grip.real, grip.imag), (unit, 1.4 * unit), rng.uniform(0, 180)))
        cv2.fillConvexPoly(scene.picture, held, pale_paint(rng), cv2.LINE_AA)
    if rng.random() < 0.35:
        layer = cv2.blur(layer, (1 + rng.random(2) ** 3 * unit * 1.8).astype(int).tolist())
    scene.lay(layer, is_arm=True)
    area = cv2.sumElems(hand.picture)[3] / 255 * abs(across) * abs(along)
    scene.hands.append(_Hand(cv2.extractChannel(palm, 3), area, grip, complex(heading)))


def _limb(
    limb: Array, start: complex, end: complex, first: float, last: float, size: Size
) -> Array:
    """From one point to another, with the first width at one and the last at the other."""
    side = 0.5j * (start - end) / abs(end - start)
    quad = np.array(
        [start - side * first, start + side * first, end + side * last, end - side * last]
    )
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * LIMB
    warp = cv2.getPerspectiveTransform(
        corners.astype(np.float32), np.column_stack([quad.real, quad.imag]).astype(np.float32)
    )
    return cv2.warpPerspective(limb, warp, size)


def _over(under: Array, over: Array) -> Array:
    clear = cv2.bitwise_not(cv2.extractChannel(over, 3))
    return cv2.add(cv2.multiply(under, cv2.merge([clear] * 4), scale=1 / 255), over)


def _put_mug(scene: _Scene, unit: float, rng: Rng) -> None:
    layer = np.zeros((*scene.arms.shape, 4), np.uint8)
    at = rng.uniform(-0.25, 1.25, 2).clip(0, 1) * layer.shape[1::-1]  # often cut by the frame
    glaze = pick(rng, (any_paint(rng), tan_paint(rng), pale_paint(rng)))
    drink = pick(rng, (dimmed(tan_paint(rng), 0.5), any_paint(rng)))
    size = rng.uniform(2.4, 4.5) * unit * np.array([1, min(1, rng.uniform(0.35, 1.3))])
    lean = np.array([rng.normal(0, 0.8), -rng.uniform(0, 3.5)]) * unit
    discs = [(at + lean * share, size, dimmed(glaze, 0.75)) for share in np.linspace(0, 1, 8)]
    discs += [(at + lean, size, glaze), (at + lean, size * rng.uniform(0.7, 0.9), drink)]
    for centre, axes, paint in discs:
        cv2.ellipse(layer, (centre.tolist(), axes.tolist(), 0), (*paint, 255), -1, cv2.LINE_AA)
    scene.lay(layer, is_arm=False)


def _lean_in(scene: _Scene, who: Person, unit: float, rng: Rng) -> None:
    """A head and shoulders, from above."""
    layer = np.zeros((*scene.arms.shape, 4), np.uint8)
    at, turn = rng.uniform(0, 1, 2) * layer.shape[1::-1], rng.uniform(0, 2 * np.pi)
    back, width = np.array([np.cos(turn), np.sin(turn)]), min(unit, 12) * rng.uniform(5, 11)
    box = at + back * width * 1.7, (2.6 * width, 2.2 * width), np.degrees(turn)
    cv2.fillConvexPoly(layer, corners_of(box), (*who.cloth, 255), cv2.LINE_AA)
    hair = pick(rng, (who.skin, hsv(rng.uniform(15, 45), rng.uniform(0, 0.7), rng.uniform(0, 0.8))))
    drift = rng.normal(0, 0.12, 2) * width
    for step, share in enumerate((0.9, 1, 0.85, 0.6)):
        paint = dimmed(pick(rng, (who.skin, hair)) if step == 0 else hair, 0.75 + 0.1 * step)
        centre = (at + drift * step).astype(int).tolist()
        cv2.circle(layer, centre, round(width * share / 2), (*paint, 255), -1, cv2.LINE_AA)
    scene.lay(cv2.blur(layer, (int(rng.integers(1, 5)),) * 2), is_arm=False)


def _sample(scene: _Scene, arms_known: Array, rng: Rng) -> Sample:
    def cells(mask: Array) -> Array:
        return cv2.resize(mask, None, None, 1 / CELL, 1 / CELL, cv2.INTER_AREA) / np.float32(255)

    arms = cells(scene.arms)
    wanted, weights = np.zeros((2, len(Output), *arms.shape), np.float32)
    wanted[Output.ARM], wanted[Output.FACE_DOWN] = arms, cells(scene.face_down)
    wanted[Output.COVER] = cells(scene.cover)
    weights[: Output.SIZE] = 1
    weights[Output.ARM] = cells(arms_known * np.uint8(255))
    down, across = np.indices(arms.shape)
    places = across + 1j * down
    for hand in scene.hands:
        shown = cells(hand.shown)
        wanted[Output.HAND] = np.maximum(wanted[Output.HAND], shown)
        share = shown.sum() * CELL**2 / max(hand.area, 1)
        if share < 0.25 or shown.sum() < 4:  # too little shows to insist either way
            weights[Output.CENTRE][shown > 0] = 0
            continue
        width, centre = shown.sum() ** 0.5, (places * shown).sum() / shown.sum()
        heat = np.exp(-0.5 * (np.abs(places - centre) / (0.5 + 0.22 * width)) ** 2)
        own = (heat > wanted[Output.CENTRE]) & (heat > 0.02)
        emphasis = np.clip(9 / width, 0.5, 2.5)  # so that a small hand counts too
        wanted[Output.CENTRE][own], weights[Output.CENTRE][own] = heat[own], max(emphasis, 1)
        wanted[Output.SIZE][own] = np.log(hand.area**0.5 / CELL / 8)
        weights[Output.SIZE][own] = (heat * emphasis**2)[own]
        weights[Output.GRIP_X :, own] = 0
        if hand.grip is not None:
            grip = ((hand.grip + 0.5 + 0.5j) / CELL - 0.5 - 0.5j - centre) / (hand.area**0.5 / CELL)
            ways = grip.real, grip.imag, hand.to_elbow.real, hand.to_elbow.imag
            wanted[Output.GRIP_X :, own] = np.array(ways)[:, None]
            weights[Output.GRIP_X :, own] = weights[Output.SIZE][own]
    return Sample(_exposed(scene, rng), wanted, weights)


def _exposed(scene: _Scene, rng: Rng) -> Array:
    """Under shadows and a coloured lamp, through a cheap camera."""
    height, width = scene.arms.shape
    if rng.random() < 0.35:
        edge = np.clip(clouds(rng, width, height, 2, 2) * log_uniform(rng, 0.7, 25), 0, 1)
        scene.shade(cv2.convertScaleAbs(edge, None, -255 * rng.uniform(0.1, 0.6), 255))
    warmth = rng.uniform(-0.2, 0.45) * rng.random() ** 0.5
    cast = np.array([-warmth, -0.4 * warmth, 0]) + rng.normal(0, 0.04, 3)
    automatic = np.clip(np.log(125 / (scene.picture[::8, ::8].mean() + 1)), -0.3, 1) * rng.random()
    gain = np.exp(cast + automatic + pick(rng, (rng.uniform(-0.2, 0.3), rng.uniform(-0.8, 0.3))))
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.2)) * gain
    picture = cv2.LUT(scene.picture, np.clip(255 * levels, 0, 255).astype(np.uint8)[None])
    vivid = rng.uniform(0.55, 1.3)
    picture = cv2.transform(picture, vivid * np.eye(3) + (1 - vivid) / 3)
    if rng.random() < 0.4:
        picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.3, 0.9))
    elif rng.random() < 0.4:
        picture = cv2.addWeighted(picture, 1.6, cv2.blur(picture, (3, 3)), -0.6, 0)
    left, top = rng.integers(0, 192, 2)
    grain = _GRAIN[top : top + height, left : left + width] * np.float32(5 * rng.random() ** 2)
    return cv2.add(picture, grain, dtype=cv2.CV_8U)
