"""Rows as a player has said they are, joined up with the rows that geometry finds."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

Chain = tuple[int, ...]  # the ids of a row's tracks


def overruled(found: Sequence[Chain], told: Sequence[Chain], ids: Collection[int]) -> list[Chain]:
    """Rows that hold each id once. Between two told tiles the player decides, elsewhere geometry,
    so that a corrected row can still be added to."""
    spoken = {each for row in told for each in row}
    links = [(a, b) for row in told for a, b in pairwise(row) if a in ids and b in ids]
    links += [(a, b) for row in found for a, b in pairwise(row) if not {a, b} <= spoken]
    return _linked(ids, links)


def _linked(ids: Iterable[int], links: Iterable[tuple[int, int]]) -> list[Chain]:
    """Join end to end, passing over any link that would branch or close a loop."""
    rows: dict[int, Chain] = {each: (each,) for each in ids}
    for a, b in links:
        left, right = rows[a], rows[b]
        if left is not right and a in (left[0], left[-1]) and b in (right[0], right[-1]):
            joined = (left if left[-1] == a else left[::-1]) + (
                right if right[0] == b else right[::-1]
            )
            rows.update(dict.fromkeys(joined, joined))
    return list(dict.fromkeys(rows.values()))
