import numpy as np
import pytest

from vision.live.frame import Frame
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import Thumbnail


@pytest.mark.parametrize("shape", [(720, 1280), (575, 1024), (1024, 575), (240, 320)])
def test_a_thumbnail_is_the_same_whether_or_not_the_frame_was_halved_for_it(shape):
    frame = Frame(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8), 0)
    direct = Thumbnail(frame.picture, TrackerSettings())
    shared = Thumbnail(frame.picture, TrackerSettings(), frame.reduced)
    assert np.array_equal(direct.small, shared.small)
