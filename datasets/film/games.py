"""Whole self-played games, filmed with the accidents of an evening."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from datasets.film.film import Film, Frames
from datasets.render.paint import Rng, pick
from engine.hints import hint
from engine.rules import preset
from engine.selfplay.rounds import SelfPlayedRound
from engine.tiles import Table

PLAYERS = 3
RULES = preset("relaxed")


@dataclass(frozen=True)
class Take:
    """A stretch of film, and the table at its end. Take its frames before the next take."""

    kind: str
    frames: Frames
    table: Table


def self_played(seed: int) -> Iterator[Table]:
    """The table after each turn that plays, among players who always play the most tiles."""
    played = SelfPlayedRound(RULES, [lambda position, *_: hint(position)] * PLAYERS, seed)
    return (turn.move.table for turn in played.turns if turn.move.played)


def filmed_game(film: Film, seed: int) -> Iterator[Take]:
    """Takes of the kind "turn" are the game; the others come between its turns."""
    rng = np.random.default_rng([1, seed])
    yield Take("start", film.rest(), ())
    for table in self_played(seed):
        before, chance = film.table, rng.random()
        if chance < 0.08:
            yield Take("tried", film.move(table), table)
            yield Take("take-back", film.move(before), before)
        elif chance < 0.18:
            half = tuple(row if row in before else row[:-1] for row in table)
            yield Take("half-made", film.move(half), half)
        yield Take("turn", film.move(table, ponder=pick(rng, (0, 0, 0, 0, 2, 4))), table)
        if rng.random() < 0.35:
            kind = pick(rng, ("hand", "mug", "knock", "knock", "lamp", "shadow", "mirror"))
            yield Take(kind, _accident(kind, film, rng), table)


def _accident(kind: str, film: Film, rng: Rng) -> Frames:
    tile = pick(rng, film.tiles)
    match kind:
        case "hand":
            yield from film.rest_hand(10, tile)
        case "mug":
            yield from film.put_mug(tile)
            yield from film.rest(3)
            yield from film.put_mug(None)
        case "knock":
            film.knock()
        case "lamp":
            film.change(lamp=not film.conditions.lamp)
        case "shadow":
            film.change(shadow=None if film.conditions.shadow else (tile.x, tile.y))
        case "mirror":
            film.change(mirrored=not film.conditions.mirrored)
    yield from film.rest(pick(rng, (0.5, 2)))
