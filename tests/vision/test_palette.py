"""Inks are named against each other. They are given as shares of the body, in red, green, blue."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.pictures import PLAIN, laid, picture_of, reader, rows_in, rows_of
from vision.palette import Faces, faces_in, name_inks

BLACK, BLUE = (0.12, 0.12, 0.13), (0.03, 0.36, 0.68)
RED, DARK_ORANGE = (0.83, 0.12, 0.17), (0.89, 0.32, 0.19)
SETS = {
    "dark orange": (BLACK, BLUE, RED, DARK_ORANGE),
    "tomato and yellow": (BLACK, BLUE, (0.92, 0.3, 0.17), (0.97, 0.72, 0.12)),
    "worn": ((0.23, 0.15, 0.04), (0.3, 0.31, 0.28), (0.44, 0.15, 0.09), (0.7, 0.44, 0.11)),
}
MIXED = "o2 b5 r9 k12 | b1 o7 k3 r4 | r11 k8 o5 b13"  # no meld, so the rules can't help
SAYS_RED, TORN = (0, 0, 16, 14), (0, 0, 16, 16)


def read(text, inks, **known):
    paints = tuple(tuple(np.multiply(ink[::-1], PLAIN.body).tolist()) for ink in inks)
    return reader().read(picture_of(laid(text), style=replace(PLAIN, inks=paints)), **known)


def orange(inks, logits, known=None):
    """Each tile's probability of orange, and the palette."""
    count, taken = len(inks), 1 - np.array(inks, np.float32)[:, ::-1]
    hints, apart = np.tile(np.float32(logits), (count, 1)), np.zeros((count, count), bool)
    faces = Faces(np.full((count, 3), 200, np.float32), taken)
    colours, palette = name_inks(faces, hints, np.ones(count, np.float32), apart, known)
    return colours[:, 3], palette


@pytest.mark.parametrize("inks", SETS.values(), ids=SETS)
def test_a_set_with_unusual_inks_is_read_untaught(inks):
    assert rows_of(read(MIXED, inks)) == rows_in(MIXED)


def test_black_stays_black_in_a_low_sun_that_yellows_the_tiles_but_not_their_ink():
    picture = picture_of(laid(MIXED), style=replace(PLAIN, inks=((50, 45, 48), *PLAIN.inks[1:])))
    paleness = (picture.min(axis=2, keepdims=True) / 200).clip(0, 1)
    sunlit = picture * (1 + paleness * np.array([-0.5, 0.03, 0.05]))
    assert rows_of(reader().read(sunlit.clip(0, 255).astype(np.uint8))) == rows_in(MIXED)


def test_of_two_warm_inks_the_yellower_is_orange_though_the_classifier_says_red():
    probabilities, _ = orange([RED] * 3 + [DARK_ORANGE] * 3, SAYS_RED)
    assert probabilities[:3].max() < 0.02 < 0.9 < probabilities[3:].min()


def test_one_ambiguous_ink_stays_in_doubt_however_many_tiles_have_it():
    probabilities, _ = orange([DARK_ORANGE] * 13, TORN)
    assert 0.1 < probabilities.min() <= probabilities.max() < 0.9


def test_a_plain_red_alone_is_not_in_doubt():
    assert orange([RED] * 3, SAYS_RED)[0].max() < 0.01


def test_a_red_seen_earlier_in_the_evening_settles_a_dark_orange():
    _, palette = orange([RED] * 3, SAYS_RED)
    for _ in range(30):
        probabilities, palette = orange([DARK_ORANGE] * 3, TORN, palette)
        assert probabilities.min() > 0.95


def test_a_reading_hands_its_palette_on():
    palette = read(MIXED, SETS["dark orange"]).palette
    later = read("o4 o5 o6", SETS["dark orange"], palette=palette)
    assert (rows_of(later), any(seen.unsure for seen in later.tiles)) == (["o4 o5 o6"], False)


def test_a_colourless_part_of_a_colour_picture_keeps_its_black():
    palette = read(MIXED, SETS["dark orange"]).palette
    part = picture_of(laid("k4 k5 k6"))[..., [1, 1, 1]].copy()
    assert rows_of(later := reader().read(part, palette=palette)) == ["k4 k5 k6"]
    assert (later.warnings, any(seen.unsure for seen in later.tiles)) == ((), False)


@pytest.mark.parametrize("ink", [(20, 20, 20), (30, 140, 240)], ids=["black", "orange"])
def test_the_edge_of_a_blue_shadow_across_a_face_is_not_taken_for_ink(ink):
    face = cv2.putText(np.full((48, 40, 3), 235, np.uint8), "7", (11, 26), 0, 0.8, ink, 3)
    shaded = face.copy()
    shaded[:30] = shaded[:30] * (0.6, 0.45, 0.35)
    lit, in_shade = faces_in(np.stack([face, shaded])).inks
    assert in_shade == pytest.approx(lit, abs=0.06)
