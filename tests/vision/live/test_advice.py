import cv2
import numpy as np
import pytest

from tests.pictures import laid, picture_of, reader
from vision.live.advice import BLUR, CUT_OFF, GLARE, TOO_DARK, TOO_FAR, advise
from vision.live.geometry import stacked
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import Thumbnail

TILES = laid("r3 r4 r5 r6 | k9 b9 o9 | o10 o11 o12 | b1 b2 b3")


def advice_on(picture, seen_in=None):
    """The tiles may be known from an earlier, better picture, as they are to a tracker."""
    tiles = reader().read(picture if seen_in is None else seen_in).tiles
    thumbnail = Thumbnail(picture, TrackerSettings())
    return set(advise(picture, thumbnail, stacked(tile.corners for tile in tiles)))


def with_glare(picture):
    veil = np.zeros(picture.shape[:2], np.float32)
    veil = cv2.blur(cv2.circle(veil, (400, 140), 90, 0.75, -1), (31, 31))[..., None]
    return (picture + (255 - picture) * veil).astype(np.uint8)


def test_a_good_view_needs_no_advice():
    assert advice_on(picture_of(TILES)) == set()


def test_a_camera_that_is_too_far_is_told_so():
    assert advice_on(picture_of(TILES, scale=20)) == {TOO_FAR}


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda picture: picture // 5, TOO_DARK),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3.5), BLUR),
        (with_glare, GLARE),
    ],
    ids=["dark", "blur", "glare"],
)
def test_each_flaw_of_the_picture_gets_its_own_advice(spoil, advice):
    good = picture_of(TILES)
    assert advice_on(spoil(good), good) == {advice}


def test_a_row_that_runs_out_of_the_picture_is_pointed_out():
    assert advice_on(picture_of(TILES)[:, :490].copy()) == {CUT_OFF}
