"""The shipped segmenter on drawn scenes, and how its outputs become hands."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from datasets.film.props import with_mug, with_shadow
from engine.notation import parse_table
from tests.vision.live.rig import CAMERA, NEXT, TABLE, Rig, rows, small_film
from vision.live.arms import Output, Segmenter

PICTURE = np.zeros((192, 320, 3), np.uint8)  # of 80 x 48 cells


def outputs(peaks, arm=np.s_[20:28, :40]):
    """An arm from the left, and at each column a hand that the network is so sure of."""
    cells = np.full((1, len(Output), 48, 80), -9, np.float32)
    cells[0, Output.SIZE :] = 0
    cells[0, Output.ELBOW_X], cells[0, Output.ELBOW_Y], cells[0, Output.GRIP_X] = -1, 0.5, 0.5
    cells[0, Output.ARM][arm] = 9
    for column, confidence in peaks.items():
        cells[0, Output.CENTRE, 24, column] = np.log(confidence / (1 - confidence))
    return [cells]


def seen(*frames):
    given = iter(frames)
    segmenter = Segmenter(lambda _: next(given))
    return [segmenter.see(PICTURE, number / 10) for number in range(len(frames))]


def test_a_hand_with_two_peaks_is_one_hand_whose_arm_says_where_it_enters():
    (arms,) = seen(outputs({36: 0.9, 33: 0.8}))
    (hand,) = arms.hands
    assert arms.pixel(hand.centre) == pytest.approx([146, 98], abs=1)
    assert arms.pixel(hand.grip) == pytest.approx([162, 98], abs=1)
    assert arms.pixel(hand.entry) == pytest.approx([0, 98], abs=12)
    assert arms.point(arms.pixel(hand.entry)) == pytest.approx(hand.entry, abs=1e-5)


def test_a_hand_counts_only_if_it_is_joined_to_an_arm():
    lone, joined = seen(outputs({36: 0.9}, np.s_[20:28, 33:40]), outputs({36: 0.9}))
    assert (len(lone.hands), lone.mask.any(), lone.cover.any()) == (0, False, True)
    assert (len(joined.hands), joined.mask.any()) == (1, True)


def test_a_hand_at_the_edge_of_the_picture_is_not_taken_to_be_on_the_move():
    at_edge, fidgeting, reaching = seen(*(outputs({column: 0.9}) for column in (3, 7, 20)))
    assert (len(fidgeting.hands), fidgeting.farthest_move(at_edge)) == (1, 0)
    assert reaching.farthest_move(fidgeting) == pytest.approx(13 / 80, abs=0.01)


def test_a_faint_hand_counts_only_after_a_plain_one_and_never_outlasts_its_peak():
    frames = seen(*(outputs({36: confidence}) for confidence in (0.5, 0.9, 0.5, 0.01, 0.5)))
    assert [len(arms.hands) for arms in frames] == [0, 1, 1, 0, 0]


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_tracker_shows_a_resting_hand_in_every_frame_the_right_way_round(mirrored):
    film = small_film()
    film.change(mirrored=mirrored)
    rig = Rig(film=film)
    assert rig.tracker.arms.hands == ()
    for frame in list(film.rest_hand(1, rig.placed("b9")))[:12]:
        rig.play([frame])
        assert rig.tracker.arms.time == frame.time
    arms = rig.tracker.arms
    (hand,) = arms.hands
    assert arms.pixel(hand.centre) == pytest.approx(rig.pixel("b9"), abs=2 * CAMERA.scale)


def test_a_mug_hides_the_table_and_a_shadow_does_not_and_neither_is_a_hand():
    film = small_film()
    film.lay(parse_table(TABLE))
    mug, shadow = np.array([120, 360]), np.array([560, 120])
    picture = with_mug(film.studio.still(film.tiles), mug, CAMERA.scale, seed=0)
    arms = Segmenter().see(with_shadow(picture, shadow, CAMERA.scale), 0)
    cover = cv2.resize(arms.cover.view(np.uint8), arms.size)
    assert arms.hands == ()
    assert (cover[mug[1], mug[0]], cover[shadow[1], shadow[0]]) == (1, 0)


def test_the_segmenter_rests_with_the_table_and_sees_every_frame_of_a_moving_hand():
    segmenter, times = Segmenter(), []
    counted = SimpleNamespace(see=lambda *frame: times.append(frame[1]) or segmenter.see(*frame))
    rig = Rig(segmenter=counted)
    times.clear()
    rig.play(rig.film.rest(2))
    assert 2 <= len(times) <= 5
    assert rig.move(NEXT) == [rows(NEXT)]
    assert np.count_nonzero(np.diff(times) < 0.15) >= 5
