"""What is observed of the players, from films."""

import cmath

import numpy as np
import pytest

from companion.cameras.session import TableSession
from datasets.film import Studio
from datasets.film.acting import PoolKind
from datasets.film.rounds import RoundFilm
from datasets.render.camera import Camera
from datasets.render.surface import cloth, wood
from engine.notation import parse_row, parse_table
from tests.pictures import reader
from vision.live.observing.observations import Gap, Reach
from vision.live.observing.paths import Paths, Sighting, shoulder_of

CAMERA = Camera(896, 560, 24, tilt=15, focal=1.4)


def filmed(seed=1, surface=wood, pool=PoolKind.HEAP):
    film = RoundFilm(3, Studio(CAMERA, surface=surface, pool=0, seed=seed), pool=pool, pace=1.2)
    film.acting.wait(1)
    return film


def observed(film, kind, session=None, every=1):
    session = session or TableSession(reader)
    film.acting.wait(2)
    reports = (each for frame in film.frames(every) for each in session.see(frame, observe=True))
    return [each for each in reports if isinstance(each, kind)]


def draws_in(reaches):
    return [each for each in reaches if each.face_down > 0.2 and (each.changed or 0) > 0.03]


def seat_of(film, reach):
    bearing = cmath.phase(reach.entry)
    return int(np.argmax([np.cos(cmath.phase(seat) - bearing) for seat in film.acting.seats]))


@pytest.mark.parametrize(
    ("seed", "surface", "pool", "every"),
    [(1, wood, PoolKind.HEAP, 1), (2, cloth, PoolKind.STACKS, 2)],
)
def test_each_draw_is_seen_with_the_seat_that_it_came_from(seed, surface, pool, every):
    film = filmed(seed, surface, pool)
    for seat in (0, 2, 1):
        film.acting.draw(seat)
        film.acting.wait(1.5)
    seats = [seat_of(film, each) for each in draws_in(observed(film, Reach, every=every))]
    assert list(dict.fromkeys(seats)) == [0, 2, 1]


def test_the_pool_differs_after_a_draw_but_not_after_second_thoughts():
    film, session = filmed(), TableSession(reader)
    film.acting.hover(0)
    assert draws_in(observed(film, Reach, session)) == []
    film.acting.draw(0)
    assert draws_in(observed(film, Reach, session))


def test_the_look_after_a_reach_shows_the_tiles_that_it_laid():
    film = filmed(2, cloth, PoolKind.BAG)
    film.acting.play(1, parse_table("r10 r11 r12"))
    looks = {
        (seat_of(film, r), *sorted(t.tile.number for t in r.tiles or ()))
        for r in observed(film, Reach)
    }
    assert (1, *(tile.number for tile in parse_row("r10 r11 r12"))) in looks


def test_time_with_no_frames_is_a_gap():
    film, session = filmed(), TableSession(reader)
    assert observed(film, Gap, session) == []
    film.sensor.skip(100)
    film.acting.wait(10)
    (gap,) = observed(film, Gap, session)
    assert gap.time - gap.start == pytest.approx(10, abs=1)


def test_an_arm_that_reaches_across_is_nearer_its_owner_than_where_it_enters_the_picture():
    shoulder, hand = cmath.rect(0.5, -1.3), -0.25 + 0j
    entry = hand + (shoulder - hand) * -0.28 / shoulder.imag  # the top edge of a wide picture
    assert entry.real < 0 < shoulder.real
    assert shoulder_of(hand, entry) == pytest.approx(shoulder)
    assert shoulder_of(hand, -0.5 + 0.2j) == -0.5 + 0.2j


def test_at_three_frames_a_second_a_hand_that_turns_back_has_stopped():
    paths, places = Paths(), (-0.4, -0.2, 0.0, -0.15, -0.4)
    frames = ((at / 3, [Sighting(at / 3, place, -0.5, -0.5)]) for at, place in enumerate(places))
    assert [stop.place for time, seen in frames for stop in paths.follow(seen, time)] == [0.0]
