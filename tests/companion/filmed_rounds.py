"""Two short rounds on film, and what they come to."""

from datasets.film import Studio
from datasets.film.rounds import RoundFilm
from datasets.render.camera import Camera
from engine.notation import parse_row, parse_table

PLAYERS = ("Ann", "Ben", "Cy")
HOUSE = {"rack_size": 3}
ANN, BEN, CY = range(3)


def small_film(seed=0, **options):
    camera = Camera(896, 560, 27, tilt=12, focal=1.4)
    return RoundFilm(len(PLAYERS), Studio(camera, pool=0, seed=seed), pace=1.3, **options)


def first_round(film):
    """Ann -21, Ben 47, Cy -26."""
    acting = film.acting
    acting.wait(2)
    for seat in (ANN, BEN, CY, ANN):
        acting.draw(seat)
        acting.wait(6)
    acting.point(CY, 2)
    acting.play(BEN, parse_table("r10 r11 r12 r13"), pause=lambda: 1)
    acting.wait(2)
    acting.show([parse_row("k1 b7 o7 k2 r4"), (), parse_row("o2 k4 b12 k8")])
    acting.wait(6)
    return film.frames()


def second_round(film):
    """Ann -19, Ben -15, Cy 34."""
    acting = film.acting
    acting.sweep_and_deal()
    acting.wait(12)
    acting.draw(BEN)
    acting.wait(6)
    acting.play(CY, parse_table("k11 b11 o11"))
    acting.wait(2)
    acting.show([parse_row("r7 b3 k9"), parse_row("o1 o6 b5 k3"), ()])
    acting.wait(6)
    return film.frames()
