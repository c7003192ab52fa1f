"""What a player should know about a picture, in plain words."""

import cv2
import numpy as np

from vision.poses import sizes
from vision.reading import Floats, Picture

_DARK = 45  # level of a picture's lightest parts
_SMALL = 19  # pixels of tile width
_GREY = 3.0  # levels between a pixel's channels, at the most colourful parts
_THIRDS = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)

GREY = "This photo is black and white, so the tiles' colours cannot be read. Take it in colour."
SMALL = "The tiles are very small in this photo. Move closer if any is misread."


def nothing_found(picture: Picture) -> str:
    if np.percentile(_thumbnail(picture), 99.5) < _DARK:
        return "No tiles found: the photo is very dark. Switch on a light and take it again."
    return (
        "No tiles found. Lay them face up, hold the camera above them, "
        "and move closer until their numbers are sharp."
    )


def is_grey(picture: Picture) -> bool:
    blue, green, red = cv2.split(_thumbnail(picture))
    return bool(max(cv2.absdiff(blue, green).max(), cv2.absdiff(green, red).max()) <= _GREY)


def are_small(poses: Floats) -> bool:
    return bool(np.median(sizes(poses)) < _SMALL)


def cut_off(picture: Picture, centres: Floats) -> str:
    where = _places(picture, centres)
    return f"Tiles run out of the picture at the {where}. Step back to get whole rows in."


def unread(picture: Picture, centres: Floats) -> str:
    return f"Something at the {_places(picture, centres)} may be a tile, but could not be read."


def _places(picture: Picture, centres: Floats) -> str:
    thirds = np.clip(centres * 3 // picture.shape[1::-1], 0, 2).astype(int).tolist()
    *others, last = dict.fromkeys(_THIRDS[down][across] for across, down in thirds)
    return f"{', '.join(others)} and {last}" if others else last


def _thumbnail(picture: Picture) -> Picture:
    return np.asarray(cv2.resize(picture, (96, 96), interpolation=cv2.INTER_NEAREST))
