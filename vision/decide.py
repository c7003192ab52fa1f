"""From probabilities to tiles. The rules may settle a doubt, but never overrule what is plain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.melds import CLASSIC, SHORTEST_MELD, Melds
from engine.tiles import FACES, JOKER, Tile
from vision.jokers import looks_otherwise
from vision.poses import Floats

SURE = 0.9  # confidence below which a tile is unsure
_MELD_FAVOUR = 20.0  # a meld wins over a reading that looks less than this much likelier
_SPARE_COPY = 0.1  # on the probability of a copy beyond what the set holds
_FAINTEST = 1e-3  # of a row's likeliest reading; fainter readings are not weighed
_MOST_READINGS = 64

_Options = list[tuple[float, int]]  # probabilities and faces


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
    melds: Melds = CLASSIC,
) -> list[Decision]:
    """Probabilities are N x FACES. Rows are those that ought to be melds: none, for a rack."""
    decisions = _by_rows(probabilities, probabilities, rows, melds)
    # The big set has three of each tile, but four jokers.
    held = dict.fromkeys(FACES, copies) | {JOKER: 2 * copies - 2}
    if all(count <= held[tile] for tile, count in Counter(each.tile for each in decisions).items()):
        return decisions
    seen: Counter[Tile] = Counter()
    doubted = probabilities.copy()
    for index in sorted(range(len(probabilities)), key=lambda index: -decisions[index].confidence):
        tile = decisions[index].tile
        seen[tile] += 1
        if seen[tile] > held[tile]:
            doubted[index, tile.face] *= _SPARE_COPY
            doubted[index] /= doubted[index].sum()
    return _by_rows(probabilities, doubted, rows, melds)


def _by_rows(
    alone: Floats, probabilities: Floats, rows: Sequence[Sequence[int]], melds: Melds
) -> list[Decision]:
    faces, best = probabilities.argmax(axis=1).tolist(), probabilities.max(axis=1).tolist()
    chosen = list(zip(best, faces, strict=True))

    def options(at: int) -> _Options:
        if best[at] >= 1 - _FAINTEST:
            return [chosen[at]]
        rivals = (probabilities[at] > _FAINTEST * best[at]).nonzero()[0].tolist()
        return [(probabilities.item(at, face), face) for face in rivals]

    for row in rows:
        if len(row) >= SHORTEST_MELD and any(best[at] < 1 - _FAINTEST for at in row):
            for at, option in zip(row, _likeliest([*map(options, row)], melds), strict=True):
                chosen[at] = option
    each = zip(chosen, alone.argmax(axis=1).tolist(), strict=True)
    return [
        Decision(FACES[face], confidence, looks_otherwise(FACES[face], FACES[own]))
        for (confidence, face), own in each
    ]


def _likeliest(tiles: list[_Options], melds: Melds) -> _Options:
    """A row's likeliest faces, each with the share of all the row's readings that agree."""
    readings: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    for options in tiles:
        grown = [(so_far * p, (*row, face)) for so_far, row in readings for p, face in options]
        readings = sorted(grown, reverse=True)[:_MOST_READINGS]
    unweighed = max(0.0, 1 - sum(weight for weight, _ in readings))
    weighed = [(weight * _favour(row, melds), row) for weight, row in readings]
    best, total = max(weighed)[1], unweighed + sum(weight for weight, _ in weighed)
    agreeing = (sum(w for w, row in weighed if row[at] == face) for at, face in enumerate(best))
    return [(weight / total, face) for weight, face in zip(agreeing, best, strict=True)]


def _favour(faces: Sequence[int], melds: Melds) -> float:
    """A run that lies out of order is legal, but as rare as a mistake."""
    row = tuple(FACES[face] for face in faces)
    return _MELD_FAVOUR if melds.is_meld(row) and not melds.is_out_of_order(row) else 1
