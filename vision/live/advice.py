"""What the user could do about the camera and the light, said only when it is needed."""

import cv2
import numpy as np

from engine.messages import Message
from vision.live.geometry import Mask, grown, top_edges
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import Thumbnail, brightest
from vision.reading import Floats, Picture

LOST = Message(
    "table-lost",
    "The table is out of view. Point the camera back at it, and switch off Center Stage or"
    " automatic framing. The game is kept.",
)
TOO_DARK = Message("too-dark", "It is too dark to read the tiles well. Switch on a lamp.")
TOO_FAR = Message("too-far", "The tiles look too small. Move the camera closer.")
BLUR = Message(
    "blur",
    "The picture is blurred. Wipe the lens, steady the camera or move it back to focus."
    " Switch off Portrait or Studio Effects.",
)
GLARE = Message("glare", "Glare is washing out some tiles. Move the lamp or tilt the camera.")
CUT_OFF = Message(
    "row-cut-off", "A row runs out of the picture. Slide it in, or move the camera back."
)

SAMPLE = 12  # tiles on which to measure blur
FACE = np.array([[-4, -4], [44, -4], [44, 60], [-4, 60]], np.float32)


def advise(picture: Picture, thumbnail: Thumbnail, outlines: Floats) -> tuple[Message, ...]:
    """What is wrong with this view of these tiles."""
    settings = thumbnail.settings
    if thumbnail.brightness < (settings.dark if len(outlines) else settings.blind):
        return (TOO_DARK,)
    if not len(outlines):
        return ()
    faces = np.array([_face(picture, each) for each in outlines[_inside(outlines, thumbnail)]])
    too_far = np.percentile(top_edges(outlines), 25) < settings.narrowest_tile_pixels
    found = {
        TOO_FAR: too_far,
        BLUR: len(faces) and not too_far and _edge_width(faces) > settings.blurred,
        GLARE: len(faces) and _has_glare(faces, settings),
        CUT_OFF: not _inside(grown(outlines, 0.05), thumbnail).all(),
    }
    return tuple(advice for advice, needed in found.items() if needed)


def _inside(outlines: Floats, thumbnail: Thumbnail) -> Mask:
    within = (outlines >= 0) & (outlines < thumbnail.size)
    return np.asarray(within.all(axis=(1, 2)))


def _face(picture: Picture, corners: Floats) -> Floats:
    """A tile's face without its edges, in the channel where each ink is darkest."""
    upright = cv2.getPerspectiveTransform(corners, FACE)
    face = np.asarray(cv2.warpPerspective(picture, upright, (40, 56)), np.uint8)
    return np.asarray(cv2.GaussianBlur(255 - brightest(255 - face), (3, 3), 0), np.float32)


def _edge_width(faces: Floats) -> float:
    """A numeral's contrast over its steepest slope."""
    faces = faces[:: max(1, len(faces) // SAMPLE)]
    slopes = np.hypot(*np.gradient(faces, axis=(1, 2))).max(axis=(1, 2))
    return float(np.median(np.ptp(faces, axis=(1, 2)) / (slopes + 1))) / 48


def _has_glare(faces: Floats, settings: TrackerSettings) -> bool:
    """Glare makes a tile brighter than the rest and its ink paler; a hand or a shadow doesn't."""
    body, ink = np.percentile(faces, [80, 2], axis=(1, 2))
    contrast = (body - ink) / (body + 1)
    washed = (contrast < settings.glare_contrast * np.median(contrast)) & (
        body > np.median(body) + 3
    )
    return bool(washed.sum() >= 2 or np.median(ink) > settings.washed_ink)
