"""Real photos with outlines, from a file with one JSON object a line (see the model card)."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from datasets.render.labels import Label, Labelled
from datasets.render.lens import photograph
from datasets.render.paint import log_uniform
from datasets.render.variety import SIDE, TILE_PX
from engine.errors import BadInput
from engine.notation import parse_tile
from vision.photo import load_photo
from vision.poses import poses_of, sizes
from vision.reading import Floats, Picture

_SQUARE = np.array([[0, 0], [48, 0], [48, 48], [0, 48]], np.float32)
_NUMERAL = np.array([[1, across, down] for across in (-0.5, 0, 0.5) for down in (-0.6, -0.3, 0)])


def load_photos(listing: Path) -> Iterator[Labelled]:
    try:
        lines = listing.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise BadInput(f"{listing} cannot be read: {error}") from error
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            photo = json.loads(line)
            picture = load_photo(listing.parent / photo["image"])
            labels = tuple(
                Label(parse_tile(tile["tile"]), upright_corners(picture, np.array(tile["outline"])))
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


def window(photo: Labelled, seed: int) -> Labelled:
    """A part of a real photo, turned and scaled to be like a rendered training picture."""
    rng = np.random.default_rng([2, seed])
    poses = poses_of(np.array([label.corners for label in photo.labels]))
    tile_px = log_uniform(rng, *TILE_PX)
    if photo.labels:
        scale, centre = tile_px / float(np.median(sizes(poses))), rng.choice(poses)[0]
    else:
        scale, centre = rng.uniform(0.5, 1.2), np.array(photo.picture.shape[1::-1]) / 2
    small = cv2.resize(photo.picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    warp = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)
    flattest = 0.4 if tile_px > 34 else 0.7  # as from low down, if the numerals can bear it
    warp[1] = warp[1] * (rng.uniform(flattest, 1) if rng.random() < 0.5 else 1)
    warp[:, 2] = SIDE / 2 + rng.uniform(-70, 70, 2) - warp[:, :2] @ (centre * scale)
    backdrop = cv2.mean(small)[:3]
    picture = np.asarray(cv2.warpAffine(small, warp, (SIDE, SIDE), borderValue=backdrop), np.uint8)
    labels = []
    for label in photo.labels:
        corners = (((label.corners + 0.5) * scale - 0.5) @ warp[:, :2].T + warp[:, 2]).astype("f4")
        numeral = _NUMERAL @ poses_of(corners)[0]
        shown = ((numeral >= 0) & (numeral < SIDE)).all(axis=1).mean()
        labels.append(Label(label.tile, corners, float(shown)))
    return Labelled(photograph(picture, rng, tile_px, 0.7 * rng.random()), tuple(labels))
