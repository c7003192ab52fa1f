"""Signs of the players, from films on which no table settles."""

import cmath
from dataclasses import replace

import numpy as np
import pytest

import models
from datasets.film import Studio
from datasets.film.acting import PoolKind
from datasets.film.rounds import RoundFilm
from datasets.render.camera import Camera
from datasets.render.surface import cloth, white, wood
from engine.notation import parse_table
from tests.pictures import reader
from vision.live.players import Lull, Observer, PoolReach, PoolSeen, Reach, Settings, ViewChanged
from vision.live.players.hands import Hands
from vision.live.players.reaches import Reaches, movers
from vision.live.players.segmenter import Hand, Marks
from vision.live.settled import NOTHING, Settled
from vision.network import Network

CAMERA = Camera(640, 400, 17, tilt=15, focal=1.4)


@pytest.fixture(scope="module")
def network():
    return Network(models.FOLDER / models.SEGMENTER, threads=1)


def read(picture):
    return reader().read(picture)


def filmed(seed=1, surface=wood, pool=PoolKind.HEAP):
    film = RoundFilm(3, Studio(CAMERA, surface=surface, pool=0, seed=seed), pool=pool, pace=1.2)
    film.acting.wait(1)
    return film


def signs_in(film, observer, kind):
    signs = [sign for frame in film.frames() for sign in observer.see(frame.picture, frame.time)]
    return [sign for sign in signs if isinstance(sign, kind)]


def seat_of(film, reach):
    bearing = cmath.phase(reach.sides[0])
    return int(np.argmax([np.cos(cmath.phase(seat) - bearing) for seat in film.acting.seats]))


@pytest.mark.parametrize(
    ("seed", "surface", "pool", "lamp"),
    [
        (1, wood, PoolKind.HEAP, False),
        (2, cloth, PoolKind.STACKS, True),
        (3, white, PoolKind.HEAP, False),
    ],
)
def test_each_draw_is_seen_with_the_side_that_it_came_from(network, seed, surface, pool, lamp):
    film = filmed(seed, surface, pool)
    film.sensor.change(lamp=lamp)
    film.acting.point(2, seconds=2)
    for seat in (0, 1, 2):
        film.acting.draw(seat)
    film.acting.wait(4)
    reaches = sorted(signs_in(film, Observer(network, read), PoolReach), key=lambda s: s.reach.time)
    assert [seat_of(film, each.reach) for each in reaches] == [0, 1, 2]


def test_the_pool_differs_after_a_draw_but_not_after_second_thoughts(network):
    film = filmed()
    film.acting.hover(0)
    film.acting.wait(1)
    film.acting.draw(0)
    film.acting.wait(2)
    hovered, drew = signs_in(film, Observer(network, read), PoolReach)
    assert hovered.reach.changed < Settings().least_change < drew.reach.changed


def test_a_knock_and_a_lamp_are_no_draws_and_do_not_hide_the_next(network):
    film, observer = filmed(), Observer(network, read)
    assert [each.in_view for each in signs_in(film, observer, PoolSeen)] == [True]
    film.sensor.knock()
    film.sensor.change(lamp=True)
    film.acting.wait(3)
    film.acting.draw(1)
    film.acting.wait(4)
    assert [seat_of(film, each.reach) for each in signs_in(film, observer, PoolReach)] == [1]


def test_with_a_bag_no_pool_is_seen_and_a_lull_follows(network):
    film = filmed(pool=PoolKind.BAG)
    film.acting.wait(1)
    seen, lull = signs_in(
        film, Observer(network, read, replace(Settings(), lull_seconds=1)), object
    )
    assert (seen.in_view, type(lull)) == (False, Lull)


def test_with_a_bag_tiles_that_are_laid_are_no_draws_though_the_table_has_yet_to_settle(network):
    def reaches(read):
        camera = Camera(896, 560, 27, tilt=12, focal=1.4)
        film = RoundFilm(3, Studio(camera, pool=0, seed=1), pool=PoolKind.BAG, pace=1.2)
        film.acting.wait(1)
        film.acting.play(0, parse_table("r4"))
        film.acting.wait(4)
        return len(signs_in(film, Observer(network, read), PoolReach))

    assert (reaches(lambda picture: NOTHING), reaches(read)) == (1, 0)


@pytest.mark.parametrize(("settles", "seconds"), [(0, 7), (9, 10), (15, 13)])
def test_a_lull_comes_later_while_the_table_has_yet_to_settle(network, settles, seconds):
    picture, observer = next(filmed().frames()).picture, Observer(network, read)
    signs = (sign for at in range(15) for sign in observer.see(picture, at, moving=at < settles))
    assert [sign.time for sign in signs if isinstance(sign, Lull)] == [seconds]


def test_a_hand_that_came_from_nowhere_is_less_likely_to_have_laid_the_tiles():
    ghost, hand = Reach(2, 1, 0j, (), 0.5, has_travelled=False), Reach(1, 1, 0.02j, (), 0.5)
    assert [reach for reach, _ in movers(0j, 0.02, [ghost, hand], ())] == [hand, ghost]


@pytest.mark.parametrize("has_just_come", [False, True])
def test_an_old_reach_explains_a_tile_that_was_read_late_but_not_one_that_has_just_come(
    network, has_just_come
):
    film = RoundFilm(3, Studio(Camera(896, 560, 27, tilt=12, focal=1.4), pool=0, seed=1), pace=1.2)
    film.acting.wait(1)
    film.acting.play(0, parse_table("r4"))
    film.acting.wait(4)
    frames, observer = list(film.frames()), Observer(network, read)
    for frame in frames:
        observer.see(frame.picture, frame.time)
    empty, laid, end = frames[0].picture, frames[-1].picture, frames[-1].time
    observer.settle(Settled(end, NOTHING))
    for step, picture in enumerate([empty if has_just_come else laid] * 7 + [laid] * 2, 1):
        observer.see(picture, end + step)
    (change,) = observer.settle(Settled(end + 9, read(laid), ids=(0,)))[-1].changes
    assert (sum(p for reach, p in change.reaches if reach.time < end) > 0.5) != has_just_come


def test_a_table_reports_nothing_of_a_place_that_an_arm_hides():
    reaches, clear = Reaches(Settings()), np.zeros((36, 64), bool)
    left_half = clear | (np.arange(64) < 32)
    for time, covered in ((1, clear), (2, left_half)):
        reaches.follow(Marks((), covered, clear, clear * 0.0), np.zeros((360, 640), np.uint8), time)
        reaches.report(time)
    assert [reaches.reported_until(place) for place in (-0.2, 0.2)] == [1, 2]


def test_a_far_knock_changes_the_view_and_a_slight_one_does_not(network):
    picture, observer = next(filmed().frames()).picture, Observer(network, read)

    def is_changed(time, across):
        warp = np.array([[1, 0, across], [0, 1, 0], [0, 0, 1.0]])
        return any(isinstance(sign, ViewChanged) for sign in observer.see(picture, time, warp))

    assert [is_changed(time, x) for time, x in enumerate((0, 20, 200))] == [False, False, True]


def test_a_path_that_was_swapped_where_two_hands_crossed_does_not_give_the_side():
    hands, left, up = Hands(Settings()), -1 + 0j, -1j
    from_the_left = [(-0.5 + 0.1 * step, left, 0.1 * step) for step in range(5)]
    from_above = [(-0.06 + 0j, up, 0.28)] * 4
    (stop,) = [
        stop
        for frame, hand in enumerate(from_the_left + from_above)
        for stop in hands.follow([Hand(frame / 10, *hand)], frame / 10)
    ]
    assert stop.came_from.side == -0.5
    assert hands.sides(stop) == (pytest.approx(-0.06 - 0.28j),)
