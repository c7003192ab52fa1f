"""From probabilities to tiles. The rules may settle a doubt, but never overrule what is plain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.melds import SHORTEST_MELD, is_meld
from engine.tiles import FACES, JOKER, Tile
from vision.poses import Floats

SURE = 0.9  # confidence below which a tile is unsure
_MELD_FAVOUR = 20.0  # a meld wins over a reading that looks less than this much likelier
_SPARE_COPY = 0.1  # on the probability of a copy beyond what the set holds
_FAINTEST = 1e-3  # of a row's likeliest reading; fainter readings are not weighed
_MOST_READINGS = 64


@dataclass(frozen=True)
class Decision:
    tile: Tile
    confidence: float
    inferred: bool  # alone it would have been read as another tile

    @property
    def unsure(self) -> bool:
        return self.inferred or self.confidence < SURE


def decide(
    probabilities: Floats,
    rows: Sequence[Sequence[int]] = (),
    copies: int = 2,
    high_one: bool = False,
) -> list[Decision]:
    """Probabilities are N x FACES. Rows are those that ought to be melds: none, for a rack."""
    decisions = _by_rows(probabilities, probabilities, rows, high_one)
    seen: Counter[Tile] = Counter()
    doubted = probabilities.copy()
    for index in sorted(range(len(probabilities)), key=lambda index: -decisions[index].confidence):
        tile = decisions[index].tile
        seen[tile] += 1
        # The big set has three of each tile, but four jokers.
        if seen[tile] > (2 * copies - 2 if tile == JOKER else copies):
            doubted[index, tile.face] *= _SPARE_COPY
            doubted[index] /= doubted[index].sum()
    return (
        decisions
        if np.array_equal(doubted, probabilities)
        else _by_rows(probabilities, doubted, rows, high_one)
    )


def _by_rows(
    alone: Floats, probabilities: Floats, rows: Sequence[Sequence[int]], high_one: bool
) -> list[Decision]:
    faces, confidences = probabilities.argmax(axis=1), probabilities.max(axis=1)
    doubted = set(np.flatnonzero(confidences < 1 - _FAINTEST).tolist())
    for row in map(list, rows):
        if len(row) >= SHORTEST_MELD and not doubted.isdisjoint(row):
            faces[row], confidences[row] = _likeliest(probabilities[row], high_one)
    each = zip(faces.tolist(), confidences.tolist(), alone.argmax(axis=1).tolist(), strict=True)
    return [Decision(FACES[face], confidence, face != own) for face, confidence, own in each]


def _likeliest(probabilities: Floats, high_one: bool) -> tuple[list[int], list[float]]:
    """A row's likeliest faces, and for each the share of all the row's readings that agree."""
    readings: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for tile in probabilities:
        faces = np.flatnonzero(tile > _FAINTEST * tile.max()).tolist()
        grown = [(so_far * float(tile[f]), (*row, f)) for so_far, row in readings for f in faces]
        readings = sorted(grown, reverse=True)[:_MOST_READINGS]
    unweighed = max(0.0, 1 - sum(weight for weight, _ in readings))
    weighed = [
        (
            weight * (_MELD_FAVOUR if is_meld(tuple(FACES[face] for face in row), high_one) else 1),
            row,
        )
        for weight, row in readings
    ]
    best, total = max(weighed)[1], unweighed + sum(weight for weight, _ in weighed)
    agreeing = (sum(w for w, row in weighed if row[at] == face) for at, face in enumerate(best))
    return list(best), [weight / total for weight in agreeing]
