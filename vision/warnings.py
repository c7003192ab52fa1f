"""What a player should know about a picture, in plain words."""

import cv2
import numpy as np

from engine.messages import Message, joined
from vision.poses import Floats
from vision.reading import Picture

_THUMBNAIL = 96  # pixels each way
_DARK, _LIT = 45, 0.005  # a picture is dark unless this level is reached in this share of it
_GREY = 3.0  # levels between a pixel's channels, at the most colourful parts
_THIRDS = (
    (
        Message("top-left", "top left"),
        Message("top", "top"),
        Message("top-right", "top right"),
    ),
    (Message("left", "left"), Message("middle", "middle"), Message("right", "right")),
    (
        Message("bottom-left", "bottom left"),
        Message("bottom", "bottom"),
        Message("bottom-right", "bottom right"),
    ),
)

GREY = Message(
    "photo-grey",
    "This photo is black and white, so the tiles' colours cannot be read. Take it in colour.",
)
SMALL = Message(
    "tiles-small", "The tiles are very small in this photo. Move closer if any is misread."
)


def nothing_found(picture: Picture) -> Message:
    if (_thumbnail(picture) >= _DARK).mean() < _LIT:
        return Message(
            "photo-dark",
            "No tiles found: the photo is very dark. Switch on a light and take it again.",
        )
    return Message(
        "no-tiles",
        "No tiles found. Lay them face up, hold the camera above them, "
        "and move closer until their numbers are sharp.",
    )


def is_grey(picture: Picture) -> bool:
    for side in (
        _THUMBNAIL // 12,
        _THUMBNAIL,
    ):  # a few pixels are enough to show most pictures' colour
        blue, green, red = cv2.split(_thumbnail(picture, side))
        if max(cv2.absdiff(blue, green).max(), cv2.absdiff(green, red).max()) > _GREY:
            return False
    return True


def cut_off(picture: Picture, centres: Floats) -> Message:
    return Message(
        "tiles-cut-off",
        "Tiles run out of the picture at the {places}. Step back to get whole rows in.",
        places=_places(picture, centres),
    )


def unread(picture: Picture, centres: Floats) -> Message:
    return Message(
        "tile-unread",
        "Something at the {places} may be a tile, but could not be read.",
        places=_places(picture, centres),
    )


def covered(picture: Picture, centres: Floats) -> Message:
    return Message(
        "tile-covered",
        "A tile at the {places} seems to lie under another. Spread them out.",
        places=_places(picture, centres),
    )


def too_far(picture: Picture, centres: Floats) -> Message:
    return Message(
        "tiles-too-far",
        "Tiles at the {places} are too far to read well. Move them closer, or raise the camera.",
        places=_places(picture, centres),
    )


def too_bright(picture: Picture, centres: Floats) -> Message:
    return Message(
        "tiles-too-bright",
        "The picture is so bright at the {places} that tiles may be missed. Use less light.",
        places=_places(picture, centres),
    )


def off_the_table(picture: Picture, centres: Floats) -> Message:
    return Message(
        "tiles-off-table",
        "Tiles at the {places} were left out: they seem to be on a rack or the box, not the table.",
        places=_places(picture, centres),
    )


def off_the_rack(picture: Picture, centres: Floats) -> Message:
    return Message(
        "tiles-off-rack",
        "Tiles at the {places} were left out: they don't seem to be on the rack.",
        places=_places(picture, centres),
    )


def _places(picture: Picture, centres: Floats) -> Message:
    thirds = np.clip(centres * 3 // picture.shape[1::-1], 0, 2).astype(int).tolist()
    *others, last = dict.fromkeys(_THIRDS[down][across] for across, down in thirds)
    if not others:
        return last
    return Message("list", "{first} and {final}", first=joined(*others, between=", "), final=last)


def _thumbnail(picture: Picture, side: int = _THUMBNAIL) -> Picture:
    return np.asarray(cv2.resize(picture, (side, side), interpolation=cv2.INTER_NEAREST))
