"""What the user could do about the camera and the light, said only when it is needed."""

from enum import StrEnum

import cv2
import numpy as np

from vision.live.geometry import Mask, grown, widths
from vision.live.glance import Glance
from vision.reading import Floats, Picture

NARROWEST_TILE = 24.0  # pixels
DARK = 60  # grey level of the picture's brightest parts
BLIND = 30  # the same, below which nothing seen can be trusted
BLURRED = 0.12  # width of a numeral's edge, in tile widths
FAINT = 0.6  # a tile's contrast under glare, as a share of the others'
SAMPLE = 12  # tiles on which to measure blur
FACE = np.array([[-4, -4], [44, -4], [44, 60], [-4, 60]], np.float32)


class Advice(StrEnum):
    LOST = "The table is out of view. Point the camera back at it; the game is kept."
    TOO_DARK = "It is too dark to read the tiles well. Switch on a lamp."
    TOO_FAR = "The tiles look too small. Move the camera closer."
    BLUR = "The picture is blurred. Wipe the lens, steady the camera or move it back to focus."
    GLARE = "Glare is washing out some tiles. Move the lamp or tilt the camera."
    CUT_OFF = "A row runs out of the picture. Slide it in, or move the camera back."
    RESTLESS = "Something keeps moving near the tiles, so the table can't be read."


def brightness(glance: Glance) -> float:
    return float(np.percentile(glance.small[::2, ::2].max(axis=2), 99.5))


def advise(picture: Picture, glance: Glance, outlines: Floats) -> set[Advice]:
    """What is wrong with this view of these tiles."""
    if brightness(glance) < DARK and (len(outlines) or brightness(glance) < BLIND):
        return {Advice.TOO_DARK}
    if not len(outlines):
        return set()
    inside = _inside(outlines, glance)
    faces = np.array([_face(picture, corners) for corners in outlines[inside]])
    too_far = np.percentile(widths(outlines), 25) < NARROWEST_TILE
    found = {
        Advice.TOO_FAR: too_far,
        Advice.CUT_OFF: not _inside(grown(outlines, 0.05), glance).all(),
        Advice.BLUR: len(faces) and not too_far and _edge_width(faces) > BLURRED,
        Advice.GLARE: len(faces) and _has_glare(faces),
    }
    return {advice for advice, needed in found.items() if needed}


def _inside(outlines: Floats, glance: Glance) -> Mask:
    within = (outlines >= 0) & (outlines < glance.size)
    return np.asarray(within.all(axis=(1, 2)))


def _face(picture: Picture, corners: Floats) -> Floats:
    """A tile's face without its edges, in the channel where each ink is darkest."""
    face = cv2.warpPerspective(picture, cv2.getPerspectiveTransform(corners, FACE), (40, 56))
    return np.asarray(cv2.GaussianBlur(face.min(axis=2), (3, 3), 0), np.float32)


def _edge_width(faces: Floats) -> float:
    """A numeral's contrast over its steepest slope."""
    faces = faces[:: max(1, len(faces) // SAMPLE)]
    slopes = np.hypot(*np.gradient(faces, axis=(1, 2))).max(axis=(1, 2))
    return float(np.median(np.ptp(faces, axis=(1, 2)) / (slopes + 1))) / 48


def _has_glare(faces: Floats) -> bool:
    """Glare makes a tile brighter than the rest and its ink paler; a hand or a shadow doesn't."""
    body, ink = np.percentile(faces, [80, 2], axis=(1, 2))
    contrast = (body - ink) / (body + 1)
    washed = (contrast < FAINT * np.median(contrast)) & (body > np.median(body) + 3)
    return bool(washed.sum() >= 2 or np.median(ink) > 170)
