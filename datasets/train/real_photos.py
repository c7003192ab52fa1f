"""Real photos with outlines, from a file with one JSON object a line (see the model card)."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from datasets.render.camera import Camera
from datasets.render.labels import Label, Labelled
from datasets.render.layout import Tabletop
from datasets.render.lens import odd_light, photograph
from datasets.render.paint import Array, Paint, Rng, blend, lit, log_uniform, pick
from datasets.render.style import IVORY, random_style
from datasets.render.surface import SURFACES, white, wood
from datasets.render.variety import SIDE, TILE_PX
from engine.errors import BadInput
from engine.notation import parse_tile
from engine.tiles import Colour
from vision.photo import load_photo
from vision.poses import TALLNESS, distances, poses_of, sizes
from vision.reading import Floats, Picture

_SQUARE = np.array([[0, 0], [48, 0], [48, 48], [0, 48]], np.float32)
_NUMERAL = np.array(
    [[1, across, down] for across in (-0.5, -0.2, 0.2, 0.5) for down in (-0.6, -0.35, -0.1)]
)


def load_photos(listing: Path) -> Iterator[Labelled]:
    """From a listing, or from the train.jsonl in a folder."""
    listing = listing / "train.jsonl" if listing.is_dir() else listing
    try:
        lines = listing.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise BadInput(f"{listing} cannot be read: {error}") from error
    if not any(map(str.strip, lines)):
        raise BadInput(f"{listing} lists no photos.")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            photo = json.loads(line)
            picture = load_photo(listing.parent / photo["image"])
            labels = tuple(
                Label(
                    parse_tile(tile["tile"]),
                    upright_corners(picture, np.array(tile["outline"])),
                    racked=photo.get("scene") == "rack",
                )
                for tile in photo["tiles"]
            )
        except (KeyError, TypeError, ValueError) as error:
            raise BadInput(f"{listing}, line {number}: missing or wrong: {error}") from error
        yield Labelled(picture, labels)


def upright_corners(picture: Picture, outline: Floats) -> Floats:
    """An outline has no "up": the side of the tile that holds the ink is its top."""
    hull = cv2.convexHull(outline.astype(np.float32))
    if len(hull) < len(_SQUARE):
        raise ValueError("an outline needs four corners")
    corners = np.asarray(cv2.approxPolyN(hull, 4), np.float32).reshape(4, 2)
    if cv2.contourArea(corners, oriented=True) < 0:
        corners = corners[::-1].copy()
    face = cv2.warpPerspective(picture, cv2.getPerspectiveTransform(corners, _SQUARE), (48, 48))
    darkest = face[6:-6, 6:-6].min(axis=2)
    ink = darkest < (np.median(darkest) + np.percentile(darkest, 2)) / 2
    down, across = np.argwhere(ink).mean(axis=0) - (len(ink) - 1) / 2 if ink.any() else (-1, 0)
    return np.roll(corners, -int(np.argmax([-down, across, down, -across])), axis=0)


def load_clutter(folder: Path) -> list[Labelled]:
    """Photos of anything but tiles."""
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() in (".jpg", ".png"))
    if not paths:
        raise BadInput(f"{folder} holds no JPEG or PNG photos.")
    return [Labelled(load_photo(path), ()) for path in paths]


def backdrop(photo: Labelled, rng: Rng, side: int) -> Array:
    """Any square of a photo, as a surface to render on."""
    height, width = photo.picture.shape[:2]
    span = round(min(height, width) * rng.uniform(0.55, 1))
    top, left = rng.integers(height - span + 1), rng.integers(width - span + 1)
    return cv2.resize(photo.picture[top : top + span, left : left + span], (side, side))


def window(photo: Labelled, seed: int) -> Labelled:
    """A part of a real photo, turned, scaled and relit to be like a rendered training picture."""
    rng = np.random.default_rng([2, seed])
    tile_px, size = log_uniform(rng, *TILE_PX), np.array(photo.picture.shape[1::-1])
    scale, centre = log_uniform(rng, 0.6, 3.2) * SIDE / size.max(), rng.uniform(0.3, 0.7, 2) * size
    if photo.labels:
        poses = poses_of(np.array([label.corners for label in photo.labels]))
        scale = tile_px / float(np.median(sizes(poses)))
        centre = rng.choice(poses)[0] if rng.random() < 0.85 else centre
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    small = cv2.resize(photo.picture, None, fx=scale, fy=scale, interpolation=how)
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)
    turn[:, 2] = SIDE / 2 + rng.uniform(-70, 70, 2) - turn[:, :2] @ (centre * scale)
    ground = cv2.mean(small)[:3]
    picture = np.asarray(cv2.warpAffine(small, turn, (SIDE, SIDE), borderValue=ground), np.uint8)
    labels = [
        replace(label, corners=cv2.transform((label.corners[None] + 0.5) * scale - 0.5, turn)[0])
        for label in photo.labels
    ]
    if labels and not labels[0].racked and rng.random() < 0.6:
        faces = [replace(each, corners=each.corners * np.float32(scale)) for each in photo.labels]
        picture, labels = _in_rows(small, faces, tile_px, rng)
    inside = [label for label in labels if ((label.corners > 0) & (label.corners < SIDE)).all()]
    if inside and not inside[0].racked and rng.random() < 0.55:
        labels = _with_dropped(picture, labels, inside, rng)
    if rng.random() < 0.4:
        _ink_anew(picture, labels, random_style(rng).inks)
    labels = [replace(label, shown=label.shown * _in_window(label)) for label in labels]
    if rng.random() < 0.4:
        picture = odd_light(picture, rng)
    return _from_low_down(Labelled(picture, tuple(labels)), tile_px, rng)


def _in_rows(
    photo: Array, faces: list[Label], tile_px: float, rng: Rng
) -> tuple[Picture, list[Label]]:
    """The photo's tiles laid side by side on a drawn table, as few photos show rows off a rack."""
    picture = pick(rng, (*SURFACES, wood, wood, white, white, white))(rng, SIDE)
    labels, size = list[tuple[Label, Label]](), (tile_px, tile_px * TALLNESS)
    table = Tabletop(Camera(SIDE, SIDE, tile_px), TALLNESS, rng, margin=-tile_px)
    heading, spread, light = rng.uniform(0, 360), pick(rng, (4, 20)), rng.normal(0, tile_px / 20, 2)
    for _ in range(rng.integers(4, 12)):
        row = [pick(rng, faces) for _ in range(rng.integers(2, 7))]
        laid = table.add_row([each.tile for each in row], heading + rng.normal(0, spread), 0.3, 1)
        for face, at in zip(row, laid, strict=False):
            centre = SIDE / 2 + at.x * tile_px, SIDE / 2 + at.y * tile_px
            corners = np.roll(cv2.boxPoints((centre, size, at.angle)), -1, axis=0).astype("f4")
            labels.append((face, replace(face, corners=corners)))
    shadow = sum((_face(new.corners + light) for _, new in labels), _face(np.zeros((1, 2))))
    picture = lit(picture, 1 - rng.uniform(0, 0.4) * cv2.blur((shadow > 0).astype("f4"), (5, 5)))
    for face, new in labels:
        # A little within the outline, lest the photo's own table draw the seams.
        middle = face.corners.mean(axis=0)
        inner = (middle + (face.corners - middle) * 0.94).astype(np.float32)
        warp = cv2.getPerspectiveTransform(inner, new.corners)
        cv2.copyTo(cv2.warpPerspective(photo, warp, (SIDE, SIDE)), _face(new.corners), picture)
    return np.asarray(picture, np.uint8), [new for _, new in labels]


def _in_window(label: Label) -> float:
    numeral = _NUMERAL @ poses_of(label.corners)[0]
    return float(((numeral >= 0) & (numeral < SIDE)).all(axis=1).mean())


def _face(corners: Array) -> Array:
    return cv2.fillConvexPoly(np.zeros((SIDE, SIDE), np.uint8), np.rint(corners).astype("i4"), (1,))


def _with_dropped(
    picture: Picture, labels: list[Label], whole: list[Label], rng: Rng
) -> list[Label]:
    """Paste copies of whole tiles half over others, with a shadow."""
    source, tops = picture.copy(), list[Label]()
    for _ in range(min(4, len(whole))):
        top, under = pick(rng, whole), poses_of(pick(rng, whole).corners)[0]
        pose, way = poses_of(top.corners)[0], rng.normal(0, 1, 2)
        place = under[0] + way / np.abs(way).max() * rng.uniform(0.6, 1.5) @ under[1:]
        if any(distances(poses_of(each.corners), place[None]) < 3 for each in tops):
            continue
        angle = np.angle((pose[2] @ (1, 1j)) / (under[2] @ (1, 1j)), deg=True)
        angle += rng.normal(0, pick(rng, (3, 10, 50)))
        move = cv2.getRotationMatrix2D(pose[0].tolist(), float(angle), rng.uniform(1, 1.04))
        move[:, 2] += place - pose[0]
        corners = cv2.transform(top.corners[None], move)[0]
        shadow = _face(corners + rng.normal(0, 0.12, 2) @ pose[1:]).astype(np.float32)
        shaded = lit(picture, 1 - rng.uniform(0.1, 0.55) * cv2.blur(shadow, (5, 5)))
        alpha = cv2.GaussianBlur(_face(corners).astype(np.float32), (3, 3), 0.6)
        picture[:] = blend(shaded, cv2.warpAffine(source, move, (SIDE, SIDE)), alpha)
        numerals = [_NUMERAL @ poses_of(each.corners)[0] for each in labels]
        labels = [
            replace(each, shown=each.shown * (distances(poses_of(corners), spots) > 1).mean())
            for each, spots in zip(labels, numerals, strict=True)
        ]
        tops.append(replace(top, corners=corners))
    return labels + tops


def _ink_anew(picture: Picture, labels: list[Label], inks: tuple[Paint, ...]) -> None:
    """Give real numerals another set's inks, or the network would learn this set's alone."""
    faces = np.zeros((SIDE, SIDE), np.uint8)
    for number, label in enumerate(labels, 1):
        faces[_face(label.corners) > 0] = 0
        middle = label.corners.mean(axis=0)
        faces[_face(middle + 0.84 * (label.corners - middle)) > 0] = number
    for number, label in enumerate(labels, 1):
        if label.tile.colour and label.shown == 1 and _in_window(label) == 1:
            pixels = picture[own := faces == number].astype(np.float32)
            if len(pixels):
                body = np.percentile(pixels, 65, axis=0) + 1
                depth = (1 - pixels / body).max(axis=1, keepdims=True)
                cover = np.clip(depth / max(np.percentile(depth, 98), 0.2), 0, 1)
                ink = np.array(inks[list(Colour).index(label.tile.colour)]) / IVORY
                painted, share = body * (1 - cover * (1 - ink)), np.clip(5 * cover - 0.8, 0, 1)
                picture[own] = np.clip(pixels + share * (painted - pixels), 0, 255)


def _from_low_down(clean: Labelled, tile_px: float, rng: Rng) -> Labelled:
    """Half are squeezed as far as their numerals can bear, and some of those stretched back."""
    flattest = float(np.clip(10.5 / tile_px, 0.27, 1))
    rows = round(SIDE * log_uniform(rng, flattest, 1)) if rng.random() < 0.5 else SIDE
    low = cv2.resize(clean.picture, (SIDE, rows), interpolation=cv2.INTER_AREA)
    shot = photograph(np.asarray(low, np.uint8), rng, tile_px, 0.2 + 0.6 * rng.random())
    if rng.random() < 0.55:
        return replace(clean, picture=np.asarray(cv2.resize(shot, (SIDE, SIDE)), np.uint8))
    squeeze = np.array([1, rows / SIDE], np.float32)
    labels = (
        replace(each, corners=np.asarray((each.corners + 0.5) * squeeze - 0.5, np.float32))
        for each in clean.labels
    )
    return Labelled(np.pad(shot, ((0, SIDE - rows), (0, 0), (0, 0))), tuple(labels))
